//! How many samples to take, and which of them to keep for hindsight.
//!
//! Samples come in rounds. At most two of a round say anything that the others don't, and only
//! rounds near a start or an end of some work are of use later.

use std::collections::VecDeque;

use crate::bounds::Bounds;
use crate::envelope::Envelope;
use crate::rate::SWING;
use crate::{Clock, Sample};

const MOST_IN_A_ROUND: u32 = 4;
/// A sample that is no wider than this needs no second try.
const QUICK_NS: u64 = 1_000;
/// After this long without a sample, hindsight needs `AFTER_A_PAUSE` close together.
const PAUSE_NS: u64 = 20_000_000;
const AFTER_A_PAUSE: u32 = 20;
/// Rounds are kept for this long after work has come or gone, and then ever more seldom.
const AFTERMATH_NS: u64 = 100_000_000;
const THINNING: u64 = 8;
/// The samples that are held in case some work ends.
const MOST_HELD: usize = 32;

/// A GPU's counter and the host's clock.
pub trait Counter {
    fn now_ns(&mut self) -> u64;
    fn sample(&mut self) -> Option<Sample>;
}

#[derive(Debug)]
pub struct Sampler {
    /// How long a sample takes at best, of late. 0 before the first.
    narrowest_ns: u64,
    sampled_ns: u64,
    /// The samples that only hindsight wants.
    owed: u32,
    worked_ns: u64,
    kept_ns: u64,
    /// The first `kept` are to be kept, and the rest are held.
    journal: VecDeque<Sample>,
    kept: usize,
}

impl Default for Sampler {
    fn default() -> Self {
        let journal = VecDeque::with_capacity(2 * MOST_HELD);
        Self { narrowest_ns: 0, sampled_ns: 0, owed: 0, worked_ns: 0, kept_ns: 0, journal, kept: 0 }
    }
}

impl Sampler {
    /// Some work was enqueued or seen to end at about this time.
    #[inline]
    pub fn note_work(&mut self, now_ns: u64) {
        (self.worked_ns, self.kept) = (self.worked_ns.max(now_ns), self.journal.len());
    }

    /// Whether the last work has no sample after it, which a step would need to show.
    pub fn is_behind(&self) -> bool {
        self.worked_ns > self.sampled_ns
    }

    /// Whether [`Self::round`] would take samples for hindsight's sake.
    pub fn is_owed(&self) -> bool {
        self.owed > 0
    }

    /// Has the next round at leisure take a sample, however recent the last one is.
    pub fn owe(&mut self) {
        self.owed = self.owed.max(1);
    }

    /// Takes the samples that `clock` wants and, `at_leisure`, some of those that hindsight wants.
    /// Returns false if the counter can't be read.
    #[inline]
    pub fn round(&mut self, clock: &mut Clock, counter: &mut impl Counter, at_leisure: bool) -> bool {
        let due = (at_leisure && self.is_owed()) || clock.wants_sample(counter.now_ns());
        !due || self.take_round(clock, counter, at_leisure)
    }

    #[cold]
    fn take_round(&mut self, clock: &mut Clock, counter: &mut impl Counter, at_leisure: bool) -> bool {
        let mut best = None::<Envelope>;
        for attempt in 0..MOST_IN_A_ROUND {
            let Some(sample) = counter.sample() else {
                (self.owed, self.sampled_ns) = (0, self.sampled_ns.max(self.worked_ns));
                break;
            };
            clock.add_sample(sample);
            let too_wide = self.note(&sample, attempt);
            let periods = Bounds::at(clock.period()).loosened(SWING);
            match &mut best {
                Some(best) if best.admits(&sample, periods) => _ = best.add(sample, periods),
                _ => best.replace(Envelope::new(sample)).into_iter().for_each(|best| self.enter(best)),
            }
            if !(too_wide || (at_leisure && self.is_owed()) || clock.wants_sample(counter.now_ns())) {
                break;
            }
        }
        best.inspect(|&best| self.enter(best)).is_some()
    }

    /// Tells whether the sample was preempted or found the caches cold, and so is too wide to help.
    fn note(&mut self, sample: &Sample, attempt: u32) -> bool {
        let width_ns = sample.after_ns.saturating_sub(sample.before_ns).max(1);
        if sample.before_ns.saturating_sub(self.sampled_ns) > PAUSE_NS {
            self.owed = AFTER_A_PAUSE;
        }
        self.owed = self.owed.saturating_sub(1);
        self.sampled_ns = sample.before_ns;
        // The first warms the caches for the second, so it counts only if it was quick anyway.
        let widest_ns = if attempt == 0 { QUICK_NS } else { (2 * self.narrowest_ns).max(QUICK_NS) };
        let relaxed = self.narrowest_ns + self.narrowest_ns.div_ceil(256);
        self.narrowest_ns = if relaxed == 0 { width_ns } else { width_ns.min(relaxed) };
        width_ns > widest_ns
    }

    fn enter(&mut self, best: Envelope) {
        let [mut first, mut second] = best.limits;
        if second.before_ns < first.before_ns {
            (first, second) = (second, first);
        }
        let quiet_ns = second.before_ns.saturating_sub(self.worked_ns);
        let overdue = second.before_ns.saturating_sub(self.kept_ns) > quiet_ns / THINNING;
        let keep = quiet_ns < AFTERMATH_NS || overdue || self.is_owed();
        if keep {
            self.journal.truncate(self.kept);
        }
        self.journal.extend([first].into_iter().chain((second != first).then_some(second)));
        if keep {
            (self.kept, self.kept_ns) = (self.journal.len(), second.before_ns);
        }
        while self.journal.len() > self.kept + MOST_HELD {
            self.journal.remove(self.kept);
        }
    }

    /// Hands over the samples to keep, in their order. Call it after each round.
    #[inline]
    pub fn kept(&mut self) -> impl Iterator<Item = Sample> {
        self.journal.drain(..std::mem::take(&mut self.kept))
    }
}
