//! The set of all straight lines, from ticks to host time, that pass through given brackets.
//!
//! A line is a point (offset, period), each side of a bracket cuts a half-plane off, and so the set
//! is a convex polygon. Unlike a least-squares fit it is not pulled by a slow sample, and it
//! becomes empty when the clock stops being straight.

use crate::bounds::Bounds;

/// Noise leaves about five corners. Only a clock that curves makes many.
const MAX_CORNERS: usize = 24;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    /// The time of tick 0.
    pub offset: f64,
    pub period: f64,
}

impl Line {
    #[inline]
    pub fn at(self, ticks: f64) -> f64 {
        self.offset + self.period * ticks
    }

    fn towards(self, other: Self, share: f64) -> Self {
        Self {
            offset: self.offset + (other.offset - self.offset) * share,
            period: self.period + (other.period - self.period) * share,
        }
    }
}

/// Never empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lines {
    corners: [Line; MAX_CORNERS],
    count: usize,
}

impl Lines {
    pub fn new(offsets: Bounds, periods: Bounds) -> Self {
        let mut corners = [Line::default(); MAX_CORNERS];
        corners[0] = Line { offset: offsets.low, period: periods.low };
        corners[1] = Line { offset: offsets.high, period: periods.low };
        corners[2] = Line { offset: offsets.high, period: periods.high };
        corners[3] = Line { offset: offsets.low, period: periods.high };
        Self { corners, count: 4 }
    }

    /// Those that put `ticks` within `times`.
    pub fn through(&self, ticks: f64, times: Bounds) -> Option<Self> {
        self.cut(|line| line.at(ticks) - times.low)?.cut(|line| times.high - line.at(ticks))
    }

    /// Those whose period is one of `periods`.
    pub fn within(&self, periods: Bounds) -> Option<Self> {
        self.cut(|line| line.period - periods.low)?.cut(|line| periods.high - line.period)
    }

    /// The times that they give `ticks`.
    pub fn at(&self, ticks: f64) -> Bounds {
        self.corners[..self.count]
            .iter()
            .fold(Bounds::NONE, |all, corner| all.hull(Bounds::at(corner.at(ticks))))
    }

    pub fn periods(&self) -> Bounds {
        self.edges().fold(Bounds::NONE, |all, (corner, _)| all.hull(Bounds::at(corner.period)))
    }

    /// The middle one of those with this period, which is one of [`Self::periods`].
    pub fn middle(&self, period: f64) -> Line {
        let mut offsets = Bounds::NONE;
        for (from, to) in self.edges() {
            if from.period == period {
                offsets = offsets.hull(Bounds::at(from.offset));
            } else if (from.period < period) != (to.period < period) {
                let share = (period - from.period) / (to.period - from.period);
                offsets = offsets.hull(Bounds::at(from.towards(to, share).offset));
            }
        }
        Line { offset: offsets.middle(), period }
    }

    fn edges(&self) -> impl Iterator<Item = (Line, Line)> {
        let corners = &self.corners[..self.count];
        corners.iter().copied().zip(corners[1..].iter().chain(&corners[..1]).copied())
    }

    /// Keeps the lines for which the linear function `slack` is not negative.
    fn cut(&self, slack: impl Fn(Line) -> f64) -> Option<Self> {
        let mut kept = Self { count: 0, ..*self };
        for (from, to) in self.edges() {
            let (here, there) = (slack(from), slack(to));
            if here >= 0.0 {
                kept.push(from)?;
            }
            if here * there < 0.0 {
                // From the nearer corner, since the other may be too far away for any precision.
                kept.push(if here.abs() < there.abs() {
                    from.towards(to, here / (here - there))
                } else {
                    to.towards(from, there / (there - here))
                })?;
            }
        }
        (kept.count > 0).then_some(kept)
    }

    fn push(&mut self, corner: Line) -> Option<()> {
        *self.corners.get_mut(self.count)? = corner;
        self.count += 1;
        Some(())
    }
}
