//! All that a run of samples says about its neighbours, if only the rate's range is known.

use crate::Sample;
use crate::bounds::Bounds;

/// The sample that sets the lower limit of a run, and the one that sets the upper.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    pub limits: [Sample; 2],
}

impl Envelope {
    pub fn new(sample: Sample) -> Self {
        Self { limits: [sample; 2] }
    }

    fn allows(&self, sample: &Sample, periods: Bounds) -> Bounds {
        let [low, high] = self.limits.map(|limit| limit.allows(sample.tick, periods, sample.before_ns));
        Bounds { low: low.low, high: high.high }
    }

    /// Whether the clock can have reached `sample` without a step.
    pub fn admits(&self, sample: &Sample, periods: Bounds) -> bool {
        let allowed = self.allows(sample, periods);
        allowed.low <= sample.duration() && allowed.high >= 0.0
    }

    /// Tells which of the two limits the sample takes over.
    pub fn add(&mut self, sample: Sample, periods: Bounds) -> [bool; 2] {
        let (allowed, own) =
            (self.allows(&sample, periods), sample.allows(sample.tick, periods, sample.before_ns));
        let tighter = [own.low >= allowed.low, own.high <= allowed.high];
        for (limit, _) in self.limits.iter_mut().zip(tighter).filter(|(_, tighter)| *tighter) {
            *limit = sample;
        }
        tighter
    }
}

/// Drops each sample whose two limits both follow from others. The samples are in the order of their ticks.
pub(crate) fn keep_informative(samples: &mut Vec<Sample>, periods: Bounds) {
    let (Some(&first), Some(&last)) = (samples.first(), samples.last()) else { return };
    let mut from_later = Envelope::new(last);
    let mut beats_later: Vec<_> =
        samples.iter().rev().map(|&sample| from_later.add(sample, periods)).collect();
    let mut from_earlier = Envelope::new(first);
    samples.retain(|&sample| {
        let ([low, high], later) = (from_earlier.add(sample, periods), beats_later.pop().unwrap_or_default());
        (low && later[0]) || (high && later[1])
    });
}
