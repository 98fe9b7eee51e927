//! Draws an era's curve: straight pieces that never turn back, each with its bounds.
//!
//! Posts stand at samples, some milliseconds apart. One piece spans as many posts as leave its
//! bounds tight. Where not even one gap is tight, as after an idle time, the nearest samples and
//! the rate's range bound it.

use super::fit::{Curve, Knot, Pause};
use super::sides::{Bracket, Model, Sides, Tangents};
use crate::bounds::Bounds;

/// Any closer, and the noise of two posts would change the lengths between them.
const POST_NS: f64 = 3e6;
const MOST_GAPS_IN_A_PIECE: usize = 16;
/// A bound is tight if it reaches no farther than this share of the narrowest sample.
const TIGHT: f64 = 0.6;
const ALWAYS_TIGHT_NS: f64 = 150.0;
/// Brackets from causality are as wide as a kernel is long, and yet say much more in pairs.
const NEVER_TIGHT_NS: f64 = 2_500.0;
/// How far into a long gap the curve keeps the rate that it has at the gap's edge, in two pieces.
const SHOULDERS_NS: [f64; 2] = [4e6, 16e6];
/// Over a longer gap than this, drift can hide a step of more than 10 µs.
pub(super) const PAUSE_NS: f64 = 9e6;
/// The samples that speak for a post.
const NEAR_NS: f64 = 20e6;
const NEAR_COUNT: usize = 12;
/// How far the curve goes on beyond its first and last samples: 13 days.
const BEYOND_NS: f64 = (1u64 << 50) as f64;

#[derive(Clone, Copy, Debug)]
struct Point {
    tick: f64,
    time: f64,
}

impl Point {
    fn ahead(self, ticks: f64, period: f64) -> Self {
        Self { tick: self.tick + ticks, time: self.time + ticks * period }
    }
}

/// Remembers where the curve stands between batches of samples.
#[derive(Debug, Default)]
pub(super) struct Draughtsman {
    post: Option<f64>,
}

impl Draughtsman {
    /// Extends `curve` up to the last `spared` brackets. With none, it completes the curve.
    pub fn draw(&mut self, brackets: &[Bracket], spared: usize, model: Model, curve: &mut Curve) {
        let Some(ready @ [first, ..]) = brackets.get(..brackets.len().saturating_sub(spared)) else { return };
        let mut pen = Pen { brackets, model, curve };
        let mut posts = vec![self.post.unwrap_or(first.tick)];
        if self.post.is_none() {
            pen.lead_in(first.tick);
        }
        for bracket in ready {
            if bracket.tick - posts[posts.len() - 1] >= model.ticks(POST_NS) {
                posts.push(bracket.tick);
            }
        }
        for from in (0..posts.len() - 1).step_by(MOST_GAPS_IN_A_PIECE) {
            pen.cover(&posts[from..posts.len().min(from + MOST_GAPS_IN_A_PIECE + 1)]);
        }
        self.post = posts.pop();
        if spared == 0 {
            pen.lead_out();
        }
    }
}

struct Pen<'a> {
    brackets: &'a [Bracket],
    model: Model,
    curve: &'a mut Curve,
}

impl Pen<'_> {
    fn here(&self) -> Point {
        let knot = &self.curve.knots[self.curve.knots.len() - 1];
        Point { tick: knot.tick, time: knot.time }
    }

    /// The likeliest point of the curve at `tick`, and its period there.
    fn tangent(&self, tick: f64) -> (Point, f64) {
        let line = Tangents::likeliest(tick, self.brackets, &self.model);
        (Point { tick, time: line.offset }, line.period)
    }

    fn lead_in(&mut self, tick: f64) {
        let (post, period) = self.tangent(tick);
        let back = |time_ns| post.ahead(-self.model.ticks(time_ns), period);
        let (start, shoulder) = (back(BEYOND_NS), back(SHOULDERS_NS[1]));
        self.curve.knots.push(Knot::at(start.tick, start.time));
        self.line_near(shoulder, tick, None, true);
        self.line_near(post, tick, None, false);
    }

    fn lead_out(&mut self) {
        let post = self.here();
        let (_, period) = self.tangent(post.tick);
        for (time_ns, remote) in [(SHOULDERS_NS[0], false), (SHOULDERS_NS[1], false), (BEYOND_NS, true)] {
            self.line_near(post.ahead(self.model.ticks(time_ns), period), post.tick, None, remote);
        }
    }

    /// Goes from the first post, where the pen is, to the last.
    fn cover(&mut self, posts: &[f64]) {
        let (from, to) = (posts[0], posts[posts.len() - 1]);
        let sides = Sides::new(from, to, self.brackets, self.model);
        let widest = 2.0 * (TIGHT * self.model.narrowest_ns).clamp(ALWAYS_TIGHT_NS, NEVER_TIGHT_NS);
        let bounds = sides.as_ref().map(|sides| [sides.at(from), sides.at(to)]);
        match bounds.filter(|ends| ends.iter().all(|end| end.width() <= widest)) {
            Some(bounds) => self.line(self.tangent(to).0, bounds, false),
            None if posts.len() == 2 => self.bridge(to, sides.as_ref()),
            None => {
                self.cover(&posts[..=posts.len() / 2]);
                self.cover(&posts[posts.len() / 2..]);
            }
        }
    }

    /// Crosses one gap in several pieces, so that those near a post are nearly as certain as it is.
    fn bridge(&mut self, tick: f64, sides: Option<&Sides>) {
        let (from, (to, arrival)) = (self.here(), self.tangent(tick));
        let gap = to.tick - from.tick;
        let all = SHOULDERS_NS.map(|time_ns| self.model.ticks(time_ns));
        let shoulders = &all[..all.partition_point(|&ticks| 3.0 * ticks < gap)];
        let remote = shoulders.len() == all.len();
        self.note_pause(tick, sides);

        if !shoulders.is_empty() {
            let (_, period) = self.tangent(from.tick);
            shoulders
                .iter()
                .for_each(|&ticks| self.line_near(from.ahead(ticks, period), from.tick, sides, false));
        }
        let back = |ticks: f64| to.ahead(-ticks, arrival);
        let (left, right) = (self.here(), back(shoulders.last().copied().unwrap_or(0.0)));
        let middle = Point { tick: left.tick.midpoint(right.tick), time: left.time.midpoint(right.time) };
        self.line_near(middle, from.tick, sides, remote);
        for (count, &ticks) in shoulders.iter().rev().chain(&[0.0]).enumerate() {
            self.line_near(back(ticks), to.tick, sides, remote && count == 0);
        }
    }

    /// Notes how large a step could hide between the sample at `tick` and the one before it.
    fn note_pause(&mut self, tick: f64, sides: Option<&Sides>) {
        let at = self.brackets.partition_point(|it| it.tick < tick);
        let Some([last, next]) = self.brackets.get(at.wrapping_sub(1)..=at) else { return };
        if next.tick - last.tick > self.model.ticks(PAUSE_NS) {
            let by_rate = last.allows(tick, self.model.periods).width() + next.times.width();
            let by_sides = sides.map(|sides| sides.at(last.tick).width().max(sides.at(tick).width()));
            let hidden_ns = by_sides.map_or(by_rate, |by_sides| by_sides.min(by_rate));
            self.curve.pauses.push(Pause { from: last.tick, to: tick, hidden_ns });
        }
    }

    /// A piece that is bounded by `sides`, or by the samples near `post` where they say more.
    fn line_near(&mut self, to: Point, post: f64, sides: Option<&Sides>, remote: bool) {
        let ticks = [self.here().tick, to.tick];
        let mut best = ticks.map(|tick| sides.map_or(Bounds::ALL, |sides| sides.at(tick)));
        // A single sample may be from the other side of a small step.
        if !sides.is_some_and(Sides::show_a_change) {
            let at = self.brackets.partition_point(|it| it.tick < post).min(self.brackets.len() - 1);
            let around =
                &self.brackets[at.saturating_sub(NEAR_COUNT)..self.brackets.len().min(at + NEAR_COUNT)];
            let near = around.iter().filter(|it| (it.tick - post).abs() <= self.model.ticks(NEAR_NS));
            for bracket in near.chain([&self.brackets[at]]) {
                let ends = ticks.map(|tick| bracket.allows(tick, self.model.periods));
                if ends[0].low + ends[1].low > best[0].low + best[1].low {
                    (best[0].low, best[1].low) = (ends[0].low, ends[1].low);
                }
                if ends[0].high + ends[1].high < best[0].high + best[1].high {
                    (best[0].high, best[1].high) = (ends[0].high, ends[1].high);
                }
            }
        }
        self.line(to, best, remote);
    }

    fn line(&mut self, to: Point, bounds: [Bounds; 2], remote: bool) {
        let from = self.here();
        let times = [from.time, to.time.max(from.time)];
        self.curve.knots.push(Knot {
            below: [0, 1].map(|end| (times[end] - bounds[end].low) as f32),
            above: [0, 1].map(|end| (bounds[end].high - times[end]) as f32),
            remote,
            ..Knot::at(to.tick, times[1])
        });
    }
}
