//! Which edges of the code an input has reached, in a build that `scripts/fuzz` has given LLVM's counters.
//!
//! # Safety
//! The counters are static bytes. All code writes to them, so they are only ever copied, never borrowed.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicUsize};

static START: AtomicPtr<u8> = AtomicPtr::new(ptr::dangling_mut());
static LENGTH: AtomicUsize = AtomicUsize::new(0);

/// Such a build calls it before `main`.
#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_8bit_counters_init(start: *mut u8, end: *mut u8) {
    START.store(start, Relaxed);
    LENGTH.store(end.addr() - start.addr(), Relaxed);
}

pub fn clear() {
    // SAFETY: see the module.
    unsafe { START.load(Relaxed).write_bytes(0, LENGTH.load(Relaxed)) };
}

#[derive(Default)]
pub struct Seen {
    /// For each edge, a bit for each power of two that its count has had.
    magnitudes: Vec<u8>,
    counts: Vec<u8>,
}

impl Seen {
    /// Whether the counts since [`clear`] are new. `None` in an ordinary build.
    pub fn add(&mut self) -> Option<bool> {
        const BLOCK: usize = 32;
        let length = Some(LENGTH.load(Relaxed)).filter(|&length| length > 0)?;
        self.counts.resize(length.next_multiple_of(BLOCK), 0);
        self.magnitudes.resize(self.counts.len(), 0);
        // SAFETY: see the module. The copy has room.
        unsafe { START.load(Relaxed).copy_to_nonoverlapping(self.counts.as_mut_ptr(), length) };
        let mut is_new = false;
        let blocks = self.counts.as_chunks::<BLOCK>().0.iter().zip(self.magnitudes.chunks_mut(BLOCK));
        for (counts, magnitudes) in blocks.filter(|(counts, _)| **counts != [0; BLOCK]) {
            for (count, magnitudes) in counts.iter().zip(magnitudes) {
                let bit = count.checked_ilog2().map_or(0, |power| 1 << power);
                is_new |= *magnitudes & bit != bit;
                *magnitudes |= bit;
            }
        }
        Some(is_new)
    }

    pub fn edges(&self) -> Option<usize> {
        Some(self.magnitudes.iter().filter(|&&bits| bits != 0).count()).filter(|&edges| edges > 0)
    }
}
