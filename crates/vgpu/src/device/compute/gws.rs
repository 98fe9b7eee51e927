//! Global wave sync: the counters on which the workgroups of a cooperative dispatch meet.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use wavetap_isa::exec::Gws as Operation;

const COUNTERS: usize = 64;
/// A word has the count in its low half, and how often its waiters were released in the high half.
const RELEASE: u64 = 1 << 32;

/// A wave's place in the line at a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waiting {
    counter: usize,
    releases: u64,
    takes_one: bool,
}

#[derive(Debug)]
pub struct Gws([AtomicU64; COUNTERS]);

impl Default for Gws {
    fn default() -> Self {
        Self([const { AtomicU64::new(0) }; COUNTERS])
    }
}

impl Gws {
    /// Says what the wave has to wait for, if anything.
    pub fn apply(&self, operation: Operation, counter: u8, value: u32) -> Option<Waiting> {
        let counter = usize::from(counter) % COUNTERS;
        let change = |word: u64| {
            let (count, released) = match operation {
                Operation::Init => (value, false),
                Operation::Barrier if word as u32 == 0 => (value, true),
                Operation::Barrier => (word as u32 - 1, false),
                Operation::Signal => ((word as u32).wrapping_add(1), false),
                Operation::SignalMany => ((word as u32).wrapping_add(value), false),
                Operation::Wait => (word as u32, false),
                Operation::ReleaseAll => (0, true),
            };
            Some((word & !(RELEASE - 1)).wrapping_add(u64::from(released) * RELEASE) | u64::from(count))
        };
        let before = self.0[counter].fetch_update(SeqCst, SeqCst, change).ok()?;
        let takes_one = operation == Operation::Wait;
        let waits = takes_one || (operation == Operation::Barrier && before as u32 != 0);
        waits.then_some(Waiting { counter, releases: before / RELEASE, takes_one })
    }

    /// Whether [`pass`](Self::pass) would succeed just now.
    pub fn is_open(&self, waiting: Waiting) -> bool {
        let word = self.0[waiting.counter].load(SeqCst);
        word / RELEASE != waiting.releases || (waiting.takes_one && word as u32 != 0)
    }

    /// Lets the wave go on, if its wait is over.
    pub fn pass(&self, waiting: Waiting) -> bool {
        let is_released = |word: u64| word / RELEASE != waiting.releases;
        let take =
            |word: u64| (waiting.takes_one && !is_released(word) && word as u32 != 0).then(|| word - 1);
        self.0[waiting.counter].fetch_update(SeqCst, SeqCst, take).map_or_else(is_released, |_| true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_barrier_opens_for_all_with_its_last_wave_and_can_be_used_again() {
        let gws = Gws::default();
        gws.apply(Operation::Init, 5, 2);
        for _ in 0..2 {
            let early = [(); 2].map(|()| gws.apply(Operation::Barrier, 5, 2).unwrap());
            assert_eq!(early.map(|wave| gws.pass(wave)), [false; 2]);
            assert_eq!(gws.apply(Operation::Barrier, 5, 2), None);
            assert_eq!(early.map(|wave| gws.pass(wave)), [true; 2]);
        }
    }

    #[test]
    fn a_semaphore_lets_one_wave_pass_for_each_signal() {
        let gws = Gws::default();
        let waves = [(); 3].map(|()| gws.apply(Operation::Wait, 0, 0).unwrap());
        gws.apply(Operation::SignalMany, 0, 2);
        assert_eq!(waves.map(|wave| gws.pass(wave)), [true, true, false]);
        gws.apply(Operation::ReleaseAll, 0, 0);
        assert!(gws.pass(waves[2]));
    }
}
