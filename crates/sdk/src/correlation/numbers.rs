//! Where correlation ids come from.
//!
//! They count from 1 across the process, with no gap and in order of time. Only while several threads
//! each take over a million a second does each draw them in lots, or all would queue for one cache line.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;
use wavetap_preload::time;

const LOT: u64 = 256;
/// A thread is busy if it takes a lot's worth in this time.
const BUSY_NS: u64 = 256_000;

static LAST: CachePadded<AtomicU64> = CachePadded::new(AtomicU64::new(0));

/// One thread's supply.
#[derive(Default)]
pub(super) struct Numbers {
    /// How many are left of a lot, and the last one taken.
    left: Cell<u64>,
    last: Cell<u64>,
    /// How often another thread has come between two of ours, since when.
    meetings: Cell<u64>,
    since_ns: Cell<u64>,
}

impl Numbers {
    #[inline(always)]
    pub fn next(&self) -> u64 {
        let expected = self.last.get() + 1;
        if let Some(left) = self.left.get().checked_sub(1) {
            self.left.set(left);
            self.last.set(expected);
            return expected;
        }
        let id = LAST.fetch_add(1, Relaxed) + 1;
        self.last.set(id);
        if id != expected {
            self.meet(time::quick_ns);
        }
        id
    }

    #[cold]
    fn meet(&self, now_ns: impl FnOnce() -> u64) {
        self.meetings.update(|meetings| meetings + 1);
        if self.meetings.get() < LOT {
            return;
        }
        let now_ns = now_ns();
        let is_busy = now_ns - self.since_ns.replace(now_ns) < BUSY_NS;
        // After a lot, one more meeting is enough to ask again.
        self.meetings.set(if is_busy { LOT } else { 0 });
        if is_busy {
            self.last.set(LAST.fetch_add(LOT, Relaxed));
            self.left.set(LOT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_thread_that_meets_others_fast_draws_lots_and_ids_stay_unique() {
        let (slow, fast) = (Numbers::default(), Numbers::default());
        for meeting in 0..4 * LOT {
            slow.meet(|| 10 * BUSY_NS + meeting * 2000);
            assert_eq!(slow.left.get(), 0);
        }
        (0..2 * LOT).for_each(|meeting| fast.meet(|| 10 * BUSY_NS + meeting * 100));
        assert_eq!(fast.left.get(), LOT);

        let mut ids: Vec<_> = (0..3 * LOT).flat_map(|_| [slow.next(), fast.next()]).collect();
        assert!(ids.iter().skip(1).step_by(2).is_sorted());
        ids.sort_unstable();
        ids.dedup();
        assert_eq!(ids.len() as u64, 6 * LOT);
    }
}
