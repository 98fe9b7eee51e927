//! How full a buffer is, and how much it has dropped.
//!
//! Producers draw bytes in small lots and spend them locally, so that they rarely share a cache
//! line. A lot is at most a thousandth of the buffer, and a small buffer is counted exactly.
//!
//! Drops are counted in the same word as the bytes. So a record that found the buffer full is
//! always in the count that goes with a batch still to be delivered, and the tool hears of it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crossbeam::utils::CachePadded;

const BYTES_BITS: u32 = 40;
const BYTES_MASK: u64 = (1 << BYTES_BITS) - 1;
const ONE_DROP: u64 = 1 << BYTES_BITS;
const MOST_RECENT_DROPS: u64 = u64::MAX >> BYTES_BITS;

pub(super) struct Budget {
    size: u64,
    watermark: u64,
    lossless: bool,
    lot: u64,
    /// Recent drops above, bytes in use below.
    state: CachePadded<AtomicU64>,
    earlier_drops: AtomicU64,
}

/// The state of the buffer after a record was taken or refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Low,
    AtWatermark,
    /// A lossless buffer holds more than its size.
    Overfull,
    Refused,
}

impl Budget {
    pub fn new(size: u64, watermark: u64, lossless: bool) -> Self {
        let size = size.min(BYTES_MASK / 4);
        let watermark = watermark.min(size);
        let lot = (watermark / 1024).min(16 << 10);
        Self {
            size,
            watermark,
            lossless,
            lot,
            state: CachePadded::default(),
            earlier_drops: AtomicU64::new(0),
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Pays for a record from the producer's `credit`, drawing more if need be.
    #[inline]
    pub fn spend(&self, credit: &mut u64, bytes: u64) -> Level {
        match credit.checked_sub(bytes) {
            Some(left) => {
                *credit = left;
                Level::Low
            }
            None => self.draw(credit, bytes),
        }
    }

    fn draw(&self, credit: &mut u64, bytes: u64) -> Level {
        let needed = bytes - *credit;
        let mut state = self.state.load(Relaxed);
        loop {
            let used = state & BYTES_MASK;
            let refused =
                bytes > self.size || used + needed > if self.lossless { BYTES_MASK } else { self.size };
            // The last lot before the watermark ends there, so that reaching it is noticed.
            let lot = match self.watermark.checked_sub(used + 1) {
                Some(before_watermark) => self.lot.min(before_watermark),
                // Bytes that one producer holds must not make a discarding buffer refuse another's record.
                None if self.lossless => self.lot.min(self.size.saturating_sub(used)),
                None => 0,
            };
            let drawn = needed.max(lot);
            let carry = refused && state >> BYTES_BITS == MOST_RECENT_DROPS;
            let new = if refused { state.wrapping_add(ONE_DROP) } else { state + drawn };
            match self.state.compare_exchange_weak(state, new, SeqCst, Relaxed) {
                Err(current) => state = current,
                Ok(_) if refused => {
                    self.earlier_drops.fetch_add(if carry { MOST_RECENT_DROPS + 1 } else { 0 }, SeqCst);
                    return Level::Refused;
                }
                Ok(_) => {
                    *credit = drawn - needed;
                    return match used + drawn {
                        used if used > self.size => Level::Overfull,
                        used if used >= self.watermark => Level::AtWatermark,
                        _ => Level::Low,
                    };
                }
            }
        }
    }

    /// Gives back the bytes of records that are on their way out.
    pub fn release(&self, bytes: u64) {
        self.state.fetch_sub(bytes, SeqCst);
    }

    /// Records that were lost after they had been taken, or for another reason than a full buffer.
    pub fn count_dropped(&self, records: u64) {
        self.earlier_drops.fetch_add(records, SeqCst);
    }

    pub fn used(&self) -> u64 {
        self.state.load(SeqCst) & BYTES_MASK
    }

    pub fn dropped(&self) -> u64 {
        self.earlier_drops.load(SeqCst) + (self.state.load(SeqCst) >> BYTES_BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spend(budget: &Budget, count: usize, bytes: u64) -> Vec<Level> {
        let mut credit = 0;
        (0..count).map(|_| budget.spend(&mut credit, bytes)).collect()
    }

    #[test]
    fn a_discarding_buffer_takes_what_fits_and_counts_the_rest() {
        use Level::*;
        let budget = Budget::new(350, 200, false);
        assert_eq!(spend(&budget, 5, 100), [Low, AtWatermark, AtWatermark, Refused, Refused]);
        budget.release(300);
        assert_eq!((spend(&budget, 1, 100), budget.dropped()), (vec![Low], 2));
    }

    #[test]
    fn a_lossless_buffer_takes_everything_but_a_record_larger_than_itself() {
        let budget = Budget::new(150, 1000, true);
        assert_eq!(spend(&budget, 2, 100), [Level::Low, Level::Overfull]);
        assert_eq!((spend(&budget, 1, 151), budget.dropped()), (vec![Level::Refused], 1));
    }

    #[test]
    fn lots_do_not_move_the_watermark_for_one_producer() {
        let levels = spend(&Budget::new(64 << 20, 184 * 50_000, true), 50_001, 184);
        assert_eq!(levels.iter().position(|&level| level != Level::Low), Some(49_999));
    }

    #[test]
    fn lots_that_are_never_spent_cannot_overfill_a_lossless_buffer() {
        let (budget, mut records) = (Budget::new(1 << 20, 1 << 19, true), 0);
        for _idle_producer in 0..10_000 {
            spend(&budget, 1, 64);
            records += 64;
        }
        budget.release(records);
        assert!(budget.used() <= budget.size(), "{}", budget.used());
    }

    #[test]
    fn the_drop_count_outgrows_its_share_of_the_word() {
        let budget = Budget::new(100, 100, false);
        budget.state.store((MOST_RECENT_DROPS - 1) << BYTES_BITS | 100, SeqCst);
        spend(&budget, 3, 8);
        assert_eq!((budget.dropped(), budget.used()), (MOST_RECENT_DROPS + 2, 100));
    }
}
