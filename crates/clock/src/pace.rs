//! Which samples are slow, and when the next one is due.

use crate::Sample;
use crate::bounds::since;
use crate::rate::Rate;

/// The time between samples once the rate is known.
const SETTLED_NS: f64 = 4e6;
/// Until then, a sample is due when doubt about the rate has added this much error.
const ALLOWANCE_NS: f64 = 1_000.0;
/// After this long without a sample, those before it say little about the offset.
pub(crate) const IDLE_NS: f64 = 50e6;
/// The samples to take at once when the offset is unknown.
const BURST: u32 = 3;

/// Whether a sample of `duration` was held up, where others take `quickest`.
pub(crate) fn is_slow(duration: f64, quickest: f64) -> bool {
    duration > 5.0 * quickest + 1_000.0
}

#[derive(Debug)]
pub(crate) struct Pace {
    /// Of the latest samples, so that a lasting slowness becomes the norm.
    durations: [f64; 16],
    /// The good samples still wanted at once.
    owed: u32,
    last_good_ns: u64,
    wait_ns: u64,
}

impl Pace {
    pub fn new() -> Self {
        Self { durations: [f64::INFINITY; 16], owed: BURST, last_good_ns: 0, wait_ns: 0 }
    }

    #[inline]
    pub fn is_due(&self, now_ns: u64) -> bool {
        self.owed > 0 || now_ns.saturating_sub(self.last_good_ns) >= self.wait_ns
    }

    pub fn is_slow(&self, sample: &Sample) -> bool {
        is_slow(sample.duration(), self.quickest())
    }

    /// Asks for a sample now.
    pub fn hurry(&mut self) {
        self.owed = self.owed.max(1);
    }

    pub fn note(&mut self, sample: &Sample, stepped: bool, rate: &Rate) {
        if stepped || since(self.last_good_ns, sample.before_ns) > IDLE_NS {
            self.owed = BURST;
        }
        if !self.is_slow(sample) {
            self.owed = self.owed.saturating_sub(1);
            self.last_good_ns = sample.after_ns;
        }
        self.durations.rotate_right(1);
        self.durations[0] = sample.duration();
        self.wait_ns = (ALLOWANCE_NS.max(self.quickest()) / rate.doubt()).min(SETTLED_NS) as u64;
    }

    fn quickest(&self) -> f64 {
        self.durations.into_iter().fold(f64::INFINITY, f64::min)
    }
}
