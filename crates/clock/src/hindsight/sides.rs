//! What the samples before a tick say of it, and what those after it say.
//!
//! A step or an abrupt change of rate spoils at most one of the two. So the truth is within their
//! hull, even where the change is too small to be found.

use crate::bounds::Bounds;
use crate::lines::{Line, Lines};
use crate::rate::SWING;

/// How fast the rate may wander: 100 ppm in a second, as a share for each nanosecond.
const WANDER: f64 = 100e-6 / 1e9;
/// How far a side looks. Two abrupt changes must be more than three times this apart.
const REACH_NS: f64 = 250e6;
const MOST_BRACKETS: usize = 64;
/// How far a longer view of the rate looks at least, and how well it is taken to know the present one.
const LONG_VIEW_NS: f64 = 100e6;
const GUESS: f64 = 30e-6;

/// A sample, counted from the origin of its era.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bracket {
    pub tick: f64,
    pub times: Bounds,
}

impl Bracket {
    /// As [`Sample::allows`](crate::Sample::allows).
    pub fn allows(&self, tick: f64, periods: Bounds) -> Bounds {
        let (slow, fast) = ((tick - self.tick) * periods.high, (tick - self.tick) * periods.low);
        Bounds { low: self.times.low + slow.min(fast), high: self.times.high + slow.max(fast) }
            .padded(periods.high)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Model {
    pub periods: Bounds,
    pub period: f64,
    pub narrowest_ns: f64,
}

impl Model {
    pub fn ticks(&self, time_ns: f64) -> f64 {
        time_ns / self.period
    }

    /// The mean period around `tick`, if the samples give it well.
    fn period_around(&self, tick: f64, brackets: &[Bracket]) -> f64 {
        let first_after = |tick: f64| brackets.partition_point(|it| it.tick < tick);
        let from = brackets[first_after(tick - self.ticks(LONG_VIEW_NS)).saturating_sub(1)];
        let to = brackets[first_after(tick + self.ticks(LONG_VIEW_NS)).min(brackets.len() - 1)];
        let elapsed = to.times.middle() - from.times.middle();
        let mean = elapsed / (to.tick - from.tick);
        let precise = from.times.width() + to.times.width() < 10.0 * GUESS * elapsed;
        if precise && self.periods.contains(mean) { mean } else { self.period }
    }

    /// How far a reading can be from the clock's tangent, `ticks` from where that touches.
    fn margin(&self, ticks: f64) -> f64 {
        WANDER / 2.0 * (ticks * self.period).powi(2) + self.periods.high / 2.0
    }
}

/// The tangents at `centre` that some samples allow.
pub(super) struct Tangents {
    centre: f64,
    lines: Lines,
    /// A sample within reach allowed none of them: the clock changed abruptly on the way there.
    broken: bool,
}

impl Tangents {
    fn new(centre: f64, nearest: &Bracket, model: &Model) -> Self {
        let periods = model.periods.loosened(SWING / 2.0);
        Self { centre, lines: Lines::new(nearest.allows(centre, periods), periods), broken: false }
    }

    /// Tells whether to go on to samples beyond this one.
    fn narrow(&mut self, bracket: &Bracket, model: &Model) -> bool {
        let ticks = bracket.tick - self.centre;
        if ticks.abs() > model.ticks(REACH_NS) {
            return false;
        }
        let (allowed, so_far) = (bracket.times.padded(model.margin(ticks)), self.lines.at(ticks));
        if allowed.overlap(so_far).is_none() {
            self.broken = true;
            return false;
        }
        if so_far.low < allowed.low || so_far.high > allowed.high {
            self.lines = self.lines.through(ticks, allowed).unwrap_or(self.lines);
        }
        true
    }

    /// `brackets` lead away from `centre`.
    fn of_side<'a>(centre: f64, brackets: impl Iterator<Item = &'a Bracket>, model: &Model) -> Option<Self> {
        let mut brackets = brackets.take(MOST_BRACKETS).peekable();
        let mut side = Self::new(centre, brackets.peek()?, model);
        brackets.all(|bracket| side.narrow(bracket, model));
        Some(side)
    }

    /// The likeliest one, from both sides and the nearest samples first. `brackets` is not empty.
    pub fn likeliest(centre: f64, brackets: &[Bracket], model: &Model) -> Line {
        let (mut before, mut after) = brackets.split_at(brackets.partition_point(|it| it.tick < centre));
        let mut all = Self::new(centre, after.first().unwrap_or(&brackets[brackets.len() - 1]), model);
        for _ in 0..2 * MOST_BRACKETS {
            let back = before.last().map_or(f64::INFINITY, |it| centre - it.tick);
            let on = after.first().map_or(f64::INFINITY, |it| it.tick - centre);
            let (next, side) = if back < on {
                (before.split_off_last(), &mut before)
            } else {
                (after.split_off_first(), &mut after)
            };
            let Some(next) = next else { break };
            if !all.narrow(next, model) {
                *side = &[];
            }
        }
        // Few samples leave the rate open, and a longer view then has the better guess.
        let periods = all.lines.periods();
        let guess = Bounds::at(periods.nearest(model.period_around(centre, brackets))).loosened(GUESS);
        let lines =
            all.lines.within(guess).filter(|_| periods.width() > 2.0 * guess.width()).unwrap_or(all.lines);
        Line { offset: lines.at(0.0).middle(), period: lines.periods().middle() }
    }

    fn at(&self, tick: f64, model: &Model) -> Bounds {
        self.lines.at(tick - self.centre).padded(model.margin(tick - self.centre))
    }
}

/// The two views of the ticks between two samples.
pub(super) struct Sides {
    before: Tangents,
    after: Tangents,
    model: Model,
}

impl Sides {
    /// `None` if the two ticks are out of each other's reach.
    pub fn new(from: f64, to: f64, brackets: &[Bracket], model: Model) -> Option<Self> {
        if to - from > model.ticks(REACH_NS) {
            return None;
        }
        let before = brackets[..brackets.partition_point(|it| it.tick <= from)].iter().rev();
        let after = brackets[brackets.partition_point(|it| it.tick < to)..].iter();
        Some(Self {
            before: Tangents::of_side(from, before, &model)?,
            after: Tangents::of_side(to, after, &model)?,
            model,
        })
    }

    /// Holds the truth. Its upper limit is convex in `tick` and its lower one concave, so what holds
    /// at two ticks holds in a straight line between them.
    pub fn at(&self, tick: f64) -> Bounds {
        let (before, after) = (self.before.at(tick, &self.model), self.after.at(tick, &self.model));
        match (self.before.broken, self.after.broken) {
            (true, false) => after,
            (false, true) => before,
            _ => before.hull(after),
        }
    }

    /// Whether the clock has been seen to change abruptly near these ticks.
    pub fn show_a_change(&self) -> bool {
        let differ =
            |tick| self.before.at(tick, &self.model).overlap(self.after.at(tick, &self.model)).is_none();
        self.before.broken || self.after.broken || differ(self.before.centre) || differ(self.after.centre)
    }
}
