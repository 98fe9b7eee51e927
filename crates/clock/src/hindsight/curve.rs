//! Draws an era's curve: straight pieces that never turn back, each with its bounds.
//!
//! Posts stand at samples, some milliseconds apart. One piece spans as many posts as leave its
//! bounds tight. Where not even one gap is tight, as after an idle time, the nearest samples and
//! the rate's range bound it.

use super::fit::Knot;
use super::sides::{Bracket, Model, Sides, Tangents};
use crate::bounds::Bounds;

/// Any closer, and the noise of two posts would change the lengths between them.
const POST_NS: f64 = 3e6;
const MOST_GAPS_IN_A_PIECE: usize = 16;
/// A bound is tight if it reaches no farther than this share of the narrowest sample.
const TIGHT: f64 = 0.6;
const ALWAYS_TIGHT_NS: f64 = 150.0;
/// How far into a long gap the curve keeps the rate that it has at the gap's edge, in two pieces.
const SHOULDERS_NS: [f64; 2] = [4e6, 16e6];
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
    /// Extends `knots` up to the last `spared` brackets. With none, it completes the curve.
    pub fn draw(&mut self, brackets: &[Bracket], spared: usize, model: Model, knots: &mut Vec<Knot>) {
        let Some(ready @ [first, ..]) = brackets.get(..brackets.len().saturating_sub(spared)) else { return };
        let mut pen = Pen { brackets, model, knots };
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
    knots: &'a mut Vec<Knot>,
}

impl Pen<'_> {
    fn here(&self) -> Point {
        let knot = &self.knots[self.knots.len() - 1];
        Point { tick: knot.tick, time: knot.time }
    }

    fn tangents(&self, tick: f64) -> Tangents {
        Tangents::around(tick, self.brackets, &self.model)
    }

    fn lead_in(&mut self, tick: f64) {
        let tangents = self.tangents(tick);
        let (post, period) = (Point { tick, time: tangents.time() }, tangents.period(self.model.period));
        let back = |time_ns| post.ahead(-self.model.ticks(time_ns), period);
        let (start, shoulder) = (back(BEYOND_NS), back(SHOULDERS_NS[1]));
        self.knots.push(Knot::at(start.tick, start.time));
        self.line_near(shoulder, tick, None, true);
        self.line_near(post, tick, None, false);
    }

    fn lead_out(&mut self) {
        let post = self.here();
        let period = self.tangents(post.tick).period(self.model.period);
        for (time_ns, remote) in [(SHOULDERS_NS[0], false), (SHOULDERS_NS[1], false), (BEYOND_NS, true)] {
            self.line_near(post.ahead(self.model.ticks(time_ns), period), post.tick, None, remote);
        }
    }

    /// Goes from the first post, where the pen is, to the last.
    fn cover(&mut self, posts: &[f64]) {
        let (from, to) = (posts[0], posts[posts.len() - 1]);
        let sides = Sides::new(from, to, self.brackets, self.model);
        let widest = 2.0 * (TIGHT * self.model.narrowest_ns).max(ALWAYS_TIGHT_NS);
        let bounds = sides.as_ref().map(|sides| [sides.at(from), sides.at(to)]);
        match bounds.filter(|ends| ends.iter().all(|end| end.width() <= widest)) {
            Some(bounds) => self.line(Point { tick: to, time: self.tangents(to).time() }, bounds, false),
            None if posts.len() == 2 => self.bridge(to, sides.as_ref()),
            None => {
                self.cover(&posts[..=posts.len() / 2]);
                self.cover(&posts[posts.len() / 2..]);
            }
        }
    }

    /// Crosses one gap in several pieces, so that those near a post are nearly as certain as it is.
    fn bridge(&mut self, tick: f64, sides: Option<&Sides>) {
        let (from, arrival) = (self.here(), self.tangents(tick));
        let to = Point { tick, time: arrival.time() };
        let gap = to.tick - from.tick;
        let mean = Some((to.time - from.time) / gap).filter(|&mean| self.model.periods.contains(mean));
        let guess = mean.unwrap_or(self.model.period);
        let all = SHOULDERS_NS.map(|time_ns| self.model.ticks(time_ns));
        let shoulders = &all[..all.partition_point(|&ticks| 3.0 * ticks < gap)];
        let remote = shoulders.len() == all.len();

        if !shoulders.is_empty() {
            let period = self.tangents(from.tick).period(guess);
            shoulders
                .iter()
                .for_each(|&ticks| self.line_near(from.ahead(ticks, period), from.tick, sides, false));
        }
        let back = |ticks: f64| to.ahead(-ticks, arrival.period(guess));
        let (left, right) = (self.here(), back(shoulders.last().copied().unwrap_or(0.0)));
        let middle = Point { tick: left.tick.midpoint(right.tick), time: left.time.midpoint(right.time) };
        self.line_near(middle, from.tick, sides, remote);
        for (count, &ticks) in shoulders.iter().rev().chain(&[0.0]).enumerate() {
            self.line_near(back(ticks), to.tick, sides, remote && count == 0);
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
        self.knots.push(Knot {
            below: [0, 1].map(|end| (times[end] - bounds[end].low) as f32),
            above: [0, 1].map(|end| (bounds[end].high - times[end]) as f32),
            remote,
            ..Knot::at(to.tick, times[1])
        });
    }
}
