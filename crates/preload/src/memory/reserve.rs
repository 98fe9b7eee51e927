//! The memory that is set aside. Blocks have sizes that are powers of two, and are kept for reuse when
//! freed. There is no lock, so a signal handler or a forked child can always use it.
//!
//! # Safety
//! A block lies in `bytes`, and is either lent to one owner or on its size's list.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

const PAGE_BYTES: usize = 4096;
const SMALLEST_BYTES: usize = 16;

#[repr(C, align(4096))]
pub(super) struct Reserve<const BYTES: usize> {
    bytes: UnsafeCell<MaybeUninit<[u8; BYTES]>>,
    /// No block above this offset has been lent yet.
    used: AtomicUsize,
    /// For each size: in the low half a link, which is the first free block's offset plus 1, or 0. That
    /// block starts with the next link. The high half counts changes, so that a stale link never fits.
    free: [AtomicU64; 32],
}

// SAFETY: see the module.
unsafe impl<const BYTES: usize> Sync for Reserve<BYTES> {}

fn changed(head: u64, link: u32) -> u64 {
    (head >> 32).wrapping_add(1) << 32 | u64::from(link)
}

impl<const BYTES: usize> Reserve<BYTES> {
    pub const fn new() -> Self {
        assert!(BYTES < 1 << 31);
        let free = [const { AtomicU64::new(0) }; _];
        Self { bytes: UnsafeCell::new(MaybeUninit::uninit()), used: AtomicUsize::new(0), free }
    }

    #[inline(always)]
    fn offset_of(&self, block: *mut u8) -> usize {
        block.addr().wrapping_sub(self.bytes.get().addr())
    }

    #[inline(always)]
    pub fn holds(&self, block: *mut u8) -> bool {
        self.offset_of(block) < BYTES
    }

    fn at(&self, offset: usize) -> *mut u8 {
        self.bytes.get().cast::<u8>().wrapping_add(offset)
    }

    fn link_in(&self, offset: usize) -> &AtomicU32 {
        // SAFETY: every block is aligned and large enough. If it has just been lent again, what is read
        // here is thrown away.
        unsafe { AtomicU32::from_ptr(self.at(offset).cast()) }
    }

    fn list(&self, layout: Layout) -> Option<(usize, &AtomicU64)> {
        let bytes = layout.size().max(layout.align()).max(SMALLEST_BYTES).checked_next_power_of_two()?;
        (bytes <= BYTES && layout.align() <= PAGE_BYTES).then(|| (bytes, &self.free[bytes.ilog2() as usize]))
    }

    pub fn take(&self, layout: Layout) -> Option<*mut u8> {
        let (bytes, list) = self.list(layout)?;
        let first = |head: u64| (head as u32 as usize).checked_sub(1);
        let pop = |head| Some(changed(head, self.link_in(first(head)?).load(Relaxed)));
        if let Ok(head) = list.fetch_update(AcqRel, Acquire, pop) {
            return first(head).map(|offset| self.at(offset));
        }
        let start = |used: usize| used.next_multiple_of(bytes.min(PAGE_BYTES));
        let cut = |used| Some(start(used) + bytes).filter(|&end| end <= BYTES);
        self.used.fetch_update(Relaxed, Relaxed, cut).ok().map(|used| self.at(start(used)))
    }

    /// # Safety
    /// [`take`](Self::take) gave the block for this layout, and nobody uses it any more.
    #[cold]
    pub unsafe fn give_back(&self, block: *mut u8, layout: Layout) {
        let (offset, Some((_, list))) = (self.offset_of(block), self.list(layout)) else { return };
        let _ = list.fetch_update(AcqRel, Acquire, |head| {
            self.link_in(offset).store(head as u32, Relaxed);
            Some(changed(head, offset as u32 + 1))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(bytes: usize, align: usize) -> Layout {
        Layout::from_size_align(bytes, align).unwrap()
    }

    #[test]
    fn it_lends_aligned_blocks_until_it_is_empty_and_then_those_that_come_back() {
        static RESERVE: Reserve<8192> = Reserve::new();
        assert_eq!([layout(8193, 1), layout(1, 8192)].map(|it| RESERVE.take(it)), [None; 2]);
        let small = RESERVE.take(layout(1, 1)).unwrap();
        let blocks: Vec<_> = std::iter::from_fn(|| RESERVE.take(layout(1000, 128))).collect();
        let offsets: Vec<_> = blocks.iter().map(|block| block.addr() - small.addr()).collect();
        assert_eq!((small.addr() % 4096, offsets), (0, (1..8).map(|n| n * 1024).collect()));
        assert!(RESERVE.holds(blocks[6]) && !RESERVE.holds(blocks[6].wrapping_add(1024)));
        for at in [2, 4] {
            // SAFETY: both were lent above, with this layout.
            unsafe { RESERVE.give_back(blocks[at], layout(1000, 128)) };
        }
        assert_eq!([0; 3].map(|_| RESERVE.take(layout(600, 8))), [Some(blocks[4]), Some(blocks[2]), None]);
    }

    #[test]
    fn no_two_threads_ever_hold_one_block() {
        static RESERVE: Reserve<4096> = Reserve::new();
        let churn = |mark: u64| {
            for _ in 0..100_000 {
                let blocks = [0; 2].map(|_| RESERVE.take(layout(16, 8)).unwrap());
                // SAFETY: the blocks are this thread's until it gives them back.
                unsafe {
                    blocks.iter().for_each(|block| block.cast::<[u64; 2]>().write_volatile([mark; 2]));
                    for block in blocks {
                        assert_eq!(block.cast::<[u64; 2]>().read_volatile(), [mark; 2]);
                        RESERVE.give_back(block, layout(16, 8));
                    }
                }
            }
        };
        std::thread::scope(|scope| (1..=4).for_each(|mark| _ = scope.spawn(move || churn(mark << 8))));
    }
}
