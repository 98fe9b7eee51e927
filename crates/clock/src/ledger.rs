//! The error bounds of everything that was placed live, by the time of its end, in bounded memory.
//!
//! A batch of spans shares one entry, which has their widest bound. Old entries are joined in pairs,
//! so an old span's bound may grow, but it never shrinks and is never forgotten.

use crate::Interval;

const MOST_ENTRIES: usize = 1 << 14;

/// Covers the ends after the entry before it, up to `until_ns`.
#[derive(Clone, Copy, Debug)]
struct Entry {
    until_ns: u64,
    error_ns: u64,
}

#[derive(Debug, Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    first_ns: u64,
}

impl Ledger {
    pub const fn new() -> Self {
        Self { entries: Vec::new(), first_ns: 0 }
    }

    /// Enters one batch. It allocates only the first time.
    #[inline]
    pub fn enter(&mut self, batch: impl IntoIterator<Item = Interval>) {
        let (mut from_ns, mut until_ns, mut error_ns) = (u64::MAX, 0, 0);
        for interval in batch {
            (from_ns, until_ns) = (from_ns.min(interval.end_ns), until_ns.max(interval.end_ns));
            error_ns = error_ns.max(interval.error_ns);
        }
        if from_ns > until_ns {
            return;
        }
        if self.entries.is_empty() {
            self.entries.reserve_exact(MOST_ENTRIES);
            self.first_ns = from_ns;
        }
        self.first_ns = self.first_ns.min(from_ns);
        let overlapped = self.entries.iter_mut().rev().take_while(|entry| entry.until_ns >= from_ns);
        overlapped.for_each(|entry| entry.error_ns = entry.error_ns.max(error_ns));
        if self.entries.last().is_none_or(|last| last.until_ns < until_ns) {
            if self.entries.len() == MOST_ENTRIES {
                self.halve_the_older_half();
            }
            self.entries.push(Entry { until_ns, error_ns });
        }
    }

    #[cold]
    fn halve_the_older_half(&mut self) {
        for pair in 0..MOST_ENTRIES / 4 {
            let (first, second) = (self.entries[2 * pair], self.entries[2 * pair + 1]);
            self.entries[pair] = Entry { error_ns: first.error_ns.max(second.error_ns), ..second };
        }
        self.entries.drain(MOST_ENTRIES / 4..MOST_ENTRIES / 2);
    }

    /// A bound for the span that was placed to end at `end_ns`. `None` before the first end and after the last.
    pub fn error_ns(&self, end_ns: u64) -> Option<u64> {
        let entry = self.entries.get(self.entries.partition_point(|entry| entry.until_ns < end_ns))?;
        (end_ns >= self.first_ns).then_some(entry.error_ns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending(end_ns: u64, error_ns: u64) -> Interval {
        Interval { start_ns: 0, end_ns, error_ns }
    }

    #[test]
    fn a_span_has_the_widest_bound_of_its_batch_and_of_later_ones_that_overlap_it() {
        let mut ledger = Ledger::new();
        ledger.enter([ending(10, 1), ending(20, 3)]);
        ledger.enter([ending(30, 2), ending(40, 2)]);
        ledger.enter([]);
        ledger.enter([ending(35, 7), ending(50, 1)]);
        ledger.enter([ending(60, 4)]);
        let errors = [9, 10, 20, 30, 35, 50, 60, 61].map(|end_ns| ledger.error_ns(end_ns).unwrap_or(0));
        assert_eq!(errors, [0, 3, 3, 7, 7, 7, 4, 0]);
    }

    #[test]
    fn old_bounds_never_shrink_and_recent_ones_stay_exact() {
        let (mut ledger, count) = (Ledger::new(), 10 * MOST_ENTRIES as u64);
        let error_ns = |number: u64| number * 7919 % 1000;
        (1..=count).for_each(|number| ledger.enter([ending(number, error_ns(number))]));
        assert_eq!(ledger.entries.capacity(), MOST_ENTRIES);
        assert!((1..=count).all(|number| ledger.error_ns(number) >= Some(error_ns(number))));
        assert!((count - 8000..=count).all(|number| ledger.error_ns(number) == Some(error_ns(number))));
    }
}
