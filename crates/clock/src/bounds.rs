//! Interval arithmetic. Times and ticks are too large for an `f64`, so only differences become one.

use crate::Sample;

/// `value - origin`, with its sign.
#[inline]
pub(crate) fn since(origin: u64, value: u64) -> f64 {
    value.wrapping_sub(origin) as i64 as f64
}

/// The values from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    /// The start for a [`hull`](Self::hull) of many.
    pub const NONE: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    pub fn at(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn middle(self) -> f64 {
        (self.low + self.high) / 2.0
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The value within the bounds that is nearest to `value`.
    pub fn nearest(self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    /// The distance from `value` to the farther end.
    pub fn reach(self, value: f64) -> f64 {
        (value - self.low).max(self.high - value)
    }

    pub fn padded(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// Widens positive bounds by a share of their values.
    pub fn loosened(self, share: f64) -> Self {
        Self { low: self.low * (1.0 - share), high: self.high * (1.0 + share) }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }
}

impl Sample {
    pub(crate) fn duration(&self) -> f64 {
        since(self.before_ns, self.after_ns)
    }

    /// When `tick` can have been read, counted from `origin_ns`, if every tick since this sample
    /// lasted one of `periods`. A reading falls anywhere within its tick, hence one more each way.
    pub(crate) fn allows(&self, tick: u64, periods: Bounds, origin_ns: u64) -> Bounds {
        let ticks = since(self.tick, tick);
        let (slow, fast) = (ticks * periods.high, ticks * periods.low);
        Bounds {
            low: since(origin_ns, self.before_ns) + slow.min(fast) - periods.high,
            high: since(origin_ns, self.after_ns) + slow.max(fast) + periods.high,
        }
    }
}
