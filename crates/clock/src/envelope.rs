//! All that a run of samples says about its neighbours, if only the rate's range is known.

use crate::Sample;
use crate::bounds::{Bounds, since};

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

/// Drops each sample whose two limits both follow from others, unless it is the first or the last, or
/// next to a gap of more than `pause_ticks`. The samples are in the order of their ticks.
pub(crate) fn keep_informative(samples: &mut Vec<Sample>, periods: Bounds, pause_ticks: f64) {
    for run in samples.split_off(0).chunk_by(|a, b| since(a.tick, b.tick) <= pause_ticks) {
        let last = run.len() - 1;
        let (mut from_earlier, mut from_later) = (Envelope::new(run[0]), Envelope::new(run[last]));
        let beats_later: Vec<_> = run.iter().rev().map(|&sample| from_later.add(sample, periods)).collect();
        for (at, &sample) in run.iter().enumerate() {
            let ([low, high], later) = (from_earlier.add(sample, periods), beats_later[last - at]);
            if at == 0 || at == last || (low && later[0]) || (high && later[1]) {
                samples.push(sample);
            }
        }
    }
}
