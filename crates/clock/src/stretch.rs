//! A time over which one straight line passes through every sample, however many there were.
//!
//! The truth passes through them too. So at a sample the line is off by less than its duration,
//! and in between by no more than the rate's range adds. That holds after the samples are forgotten.

use crate::Sample;
use crate::bounds::{Bounds, since};
use crate::lines::{Line, Lines};
use crate::rate::Rate;

/// How far a line may miss a sample, so that quick samples do not end a stretch at every wobble.
const TOLERANCE_NS: f64 = 100.0;
/// A stretch that knows its own rate to this share has no use for the longer-term one.
const SELF_RELIANT: f64 = 100e-6;

/// Counts the steps of the clock. Ticks compare only within one era.
pub(crate) type Era = u32;

/// When a tick was read, counted from some origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub time: f64,
    /// Holds the truth.
    pub bounds: Bounds,
    pub period: f64,
    /// The duration of the slowest sample behind `time`, which is how far a refit may move it.
    pub noise: f64,
    pub era: Era,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub era: Era,
    pub first: Sample,
    pub last: Sample,
    /// Of its samples.
    pub durations: Bounds,
    longest_gap_ticks: f64,
    /// Counts from the tick and the `before_ns` of `first`.
    line: Line,
    /// Of all the lines that fit.
    periods: Bounds,
}

impl Stretch {
    /// A stretch of one sample and the lines through it, still to be [fitted](Self::fit).
    pub fn begin(sample: Sample, era: Era, rate: &Rate) -> (Self, Lines) {
        let stretch = Self {
            era,
            first: sample,
            last: sample,
            durations: Bounds::at(sample.duration()),
            longest_gap_ticks: 0.0,
            line: Line::default(),
            periods: rate.periods(),
        };
        (stretch, Lines::new(stretch.bracket(&sample, margin(rate)), rate.periods()))
    }

    /// Those of `lines` that also pass through `sample`.
    pub fn narrow(&self, lines: &Lines, sample: &Sample, rate: &Rate) -> Option<Lines> {
        lines.within(rate.periods())?.through(self.ticks(sample.tick), self.bracket(sample, margin(rate)))
    }

    /// Those of `lines` that pass through `bracket` with nothing to spare.
    pub fn narrow_exactly(&self, lines: &Lines, bracket: &Sample) -> Option<Lines> {
        lines.through(self.ticks(bracket.tick), self.bracket(bracket, 0.0))
    }

    pub fn extend(&mut self, sample: Sample) {
        let gap = since(self.last.tick, sample.tick);
        self.longest_gap_ticks = self.longest_gap_ticks.max(gap);
        self.durations = self.durations.hull(Bounds::at(sample.duration()));
        if gap >= 0.0 {
            self.last = sample;
        }
    }

    /// Takes the likeliest of `lines`.
    pub fn fit(&mut self, lines: &Lines, rate: &Rate) {
        self.periods = lines.periods();
        self.line = lines.middle(if self.defers_to(rate) { rate.period() } else { self.periods.middle() });
    }

    /// The line's time for `tick`, counted from `origin_ns`.
    #[inline]
    pub fn time(&self, tick: u64, origin_ns: u64) -> f64 {
        since(origin_ns, self.first.before_ns) + self.line.at(self.ticks(tick))
    }

    #[inline]
    pub fn period(&self) -> f64 {
        self.line.period
    }

    /// How many ticks `tick` lies before the first sample (negative) or after the last.
    pub fn beyond(&self, tick: u64) -> f64 {
        self.ticks(tick).min(0.0) + since(self.last.tick, tick).max(0.0)
    }

    pub fn read(&self, tick: u64, origin_ns: u64, rate: &Rate) -> Reading {
        let (periods, beyond) = (rate.possible_periods(), self.beyond(tick));
        // More may be known of the rate by now than when the line was fitted.
        let outdated = self.defers_to(rate) || !rate.periods().contains(self.line.period);
        let period = if outdated { rate.period() } else { self.line.period };
        let (time, bounds) = if beyond == 0.0 {
            let time = self.time(tick, origin_ns);
            let between = periods.reach(self.line.period) * self.longest_gap_ticks / 2.0;
            (time, Bounds::at(time).padded(self.durations.high + TOLERANCE_NS + 2.0 * periods.high + between))
        } else {
            let edge = if beyond < 0.0 { self.first } else { self.last };
            (self.time(edge.tick, origin_ns) + beyond * period, edge.allows(tick, periods, origin_ns))
        };
        Reading { time, bounds, period, noise: self.durations.high, era: self.era }
    }

    fn defers_to(&self, rate: &Rate) -> bool {
        self.periods.width() > SELF_RELIANT * self.periods.low && self.periods.contains(rate.period())
    }

    #[inline]
    fn ticks(&self, tick: u64) -> f64 {
        since(self.first.tick, tick)
    }

    fn bracket(&self, sample: &Sample, margin: f64) -> Bounds {
        let origin = self.first.before_ns;
        Bounds { low: since(origin, sample.before_ns), high: since(origin, sample.after_ns) }.padded(margin)
    }
}

/// A line gives the middle of a tick, and a sample was read anywhere in one.
fn margin(rate: &Rate) -> f64 {
    TOLERANCE_NS + rate.period().min(rate.periods().low.max(TOLERANCE_NS)) / 2.0
}
