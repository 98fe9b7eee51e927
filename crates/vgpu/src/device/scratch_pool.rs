//! Keeps one GPU's queues from asking for more scratch memory than the runtime has.
//!
//! ROCr has 4 GiB, and a dispatch built at `-O0` can be lent most of it. A request that finds no room
//! should wait, but ROCr stops its queue. Kernels take so long here that any program with two streams
//! would meet that, so the packet processor holds the request back until there is room.

use std::collections::BTreeMap;

/// ROCr keeps an eighth for the small grants that last.
const POOL_BYTES: u64 = 3584 << 20;
/// A request up to this size finds a place beside any cached block that the pool can hold.
const SMALL_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy, Debug)]
struct Claim {
    bytes: u64,
    /// How far into the pool its block may end. ROCr reuses any cached block that is large enough.
    reach: u64,
}

#[derive(Debug, Default)]
pub struct ScratchPool {
    /// Open requests and single-use grants, by their queues' numbers.
    claims: BTreeMap<u64, Claim>,
    /// The most that was ever claimed at once.
    peak: u64,
}

impl ScratchPool {
    /// Whether the queue may ask now. A lone request always may: ROCr gives it what there is.
    pub fn claim(&mut self, queue: u64, bytes: u64) -> bool {
        self.release(queue);
        let claimed: u64 = self.claims.values().map(|claim| claim.bytes).sum();
        let in_the_way = match self.claims.values().map(|claim| claim.reach).max() {
            Some(reach) if bytes > SMALL_BYTES => reach,
            _ => claimed,
        };
        let fits = self.claims.is_empty() || in_the_way + bytes <= POOL_BYTES;
        if fits {
            self.peak = self.peak.max(claimed + bytes);
            self.claims.insert(queue, Claim { bytes, reach: self.peak });
        }
        fits
    }

    pub fn release(&mut self, queue: u64) {
        self.claims.remove(&queue);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;
    /// What a full chip asks for at `-O0`.
    const FULL: u64 = 3341 * MIB;

    #[test]
    fn large_requests_take_turns_and_small_ones_pass() {
        let mut pool = ScratchPool::default();
        assert!(pool.claim(0, FULL) && !pool.claim(1, FULL) && pool.claim(2, 32 * MIB));
        [0, 2].into_iter().for_each(|queue| pool.release(queue));
        assert!(pool.claim(1, 3 * FULL) && !pool.claim(2, 32 * MIB));
    }

    #[test]
    fn a_small_grant_blocks_large_ones_only_if_it_may_be_a_large_block() {
        let mut pool = ScratchPool::default();
        assert!(pool.claim(0, 8 * MIB));
        for _ in 0..2 {
            assert!(pool.claim(1, FULL));
            pool.release(1);
        }
        assert!(pool.claim(2, 8 * MIB) && !pool.claim(1, FULL));
    }
}
