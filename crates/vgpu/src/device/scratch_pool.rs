//! Keeps one GPU's queues from asking for more scratch memory than the runtime has.
//!
//! ROCr has 4 GiB, and a dispatch built at `-O0` can be lent most of it. A request that finds no room
//! should wait, but ROCr stops its queue. Kernels take so long here that any program with two streams
//! would meet that, so the packet processor holds the request back until there is room.
//!
//! ROCr lends from the pool's top, and may answer with any cached block that is large enough. So a
//! request can take up any room at all, and the next waits until the answer shows which.

use std::collections::BTreeMap;
use std::ops::Range;

/// ROCr keeps the lowest eighth for the small grants that last.
const POOL_BYTES: u64 = 3584 << 20;

#[derive(Debug, Default)]
pub struct ScratchPool {
    /// The queue whose request is open. Queues go by their numbers.
    asking: Option<u64>,
    /// The blocks of single-use grants.
    lent: BTreeMap<u64, Range<u64>>,
    /// The highest end that a block has had.
    top: u64,
}

impl ScratchPool {
    /// Whether the queue may ask now. A lone request always may: ROCr gives it what there is.
    pub fn claim(&mut self, queue: u64, bytes: u64) -> bool {
        self.release(queue);
        let fits = self.asking.is_none() && (self.lent.is_empty() || bytes <= self.widest_gap());
        if fits {
            self.asking = Some(queue);
        }
        fits
    }

    /// The queue has scratch memory. If that answers its request, `block` is asked where.
    pub fn note_grant(&mut self, queue: u64, block: impl FnOnce() -> Option<Range<u64>>) {
        if let Some(block) = self.asking.take_if(|asking| *asking == queue).and_then(|_| block()) {
            self.top = self.top.max(block.end);
            self.lent.insert(queue, block);
        }
    }

    pub fn release(&mut self, queue: u64) {
        self.asking.take_if(|asking| *asking == queue);
        self.lent.remove(&queue);
    }

    fn widest_gap(&self) -> u64 {
        let bottom = self.top.saturating_sub(POOL_BYTES);
        let ceilings = self.lent.values().map(|block| block.start).chain([self.top]);
        let gap_below = |ceiling: u64| {
            let floors = self.lent.values().map(|block| block.end).filter(|&end| end <= ceiling);
            ceiling.saturating_sub(floors.fold(bottom, u64::max))
        };
        ceilings.map(gap_below).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;
    const TOP: u64 = 1 << 40;
    /// What a full chip asks for at `-O0`.
    const FULL: u64 = 3341 * MIB;

    /// The block lies so far below the top.
    fn lend(pool: &mut ScratchPool, queue: u64, bytes: u64, depth: Range<u64>) {
        assert!(pool.claim(queue, bytes));
        pool.note_grant(queue, || Some(TOP - depth.end..TOP - depth.start));
    }

    #[test]
    fn large_requests_take_turns_and_small_ones_pass() {
        let mut pool = ScratchPool::default();
        lend(&mut pool, 0, FULL, 0..FULL);
        assert!(!pool.claim(1, FULL) && pool.claim(2, 32 * MIB));
        [0, 2].into_iter().for_each(|queue| pool.release(queue));
        lend(&mut pool, 1, 3 * FULL, 0..4000 * MIB);
        assert!(!pool.claim(2, 32 * MIB));
    }

    #[test]
    fn a_request_waits_for_the_answer_to_the_one_before() {
        let mut pool = ScratchPool::default();
        assert!(pool.claim(0, 8 * MIB) && !pool.claim(1, 8 * MIB));
        pool.note_grant(1, || panic!("it has not asked"));
        pool.note_grant(0, || Some(TOP - 8 * MIB..TOP));
        assert!(pool.claim(1, 8 * MIB));
    }

    #[test]
    fn the_block_that_was_lent_decides_what_fits_and_not_the_size_that_was_asked_for() {
        let mut pool = ScratchPool::default();
        for (depth, room) in [(0..8, 3576), (0..3341, 243), (1000..1008, 2576), (3000..3008, 3000)] {
            lend(&mut pool, 0, 8 * MIB, depth.start * MIB..depth.end * MIB);
            assert!(!pool.claim(1, (room + 1) * MIB) && pool.claim(1, room * MIB), "{depth:?}");
            pool.release(1);
        }
    }
}
