//! The allocator: `malloc`, and the reserve for what that refuses.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::ptr;

use super::reserve::Reserve;

pub struct Heap<const BYTES: usize>(Reserve<BYTES>);

impl<const BYTES: usize> Heap<BYTES> {
    #[allow(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(Reserve::new())
    }

    #[cold]
    #[inline(never)]
    fn fall_back(&self, layout: Layout) -> *mut u8 {
        super::note_fallback();
        self.0.take(layout).unwrap_or(ptr::null_mut())
    }

    /// # Safety
    /// As for `realloc`.
    #[cold]
    #[inline(never)]
    unsafe fn relocate(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller's promise makes the new layout valid. The two blocks are distinct.
        unsafe {
            let new = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
            if !new.is_null() {
                ptr::copy_nonoverlapping(block, new, layout.size().min(bytes));
                self.dealloc(block, layout);
            }
            new
        }
    }
}

// SAFETY: both sources give blocks that fit the layout, and a block's address tells whose it is.
unsafe impl<const BYTES: usize> GlobalAlloc for Heap<BYTES> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise about `layout`.
        let block = unsafe { System.alloc(layout) };
        if block.is_null() { self.fall_back(layout) } else { block }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise about `layout`.
        let mut block = unsafe { System.alloc_zeroed(layout) };
        if block.is_null() {
            block = self.fall_back(layout);
            if !block.is_null() {
                // SAFETY: the block has that many bytes.
                unsafe { block.write_bytes(0, layout.size()) };
            }
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block goes back to where it came from.
        unsafe {
            if self.0.holds(block) { self.0.give_back(block, layout) } else { System.dealloc(block, layout) }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: `System` gets only its own blocks, and leaves one as it was if it refuses.
        unsafe {
            let new =
                if self.0.holds(block) { ptr::null_mut() } else { System.realloc(block, layout, bytes) };
            if new.is_null() { self.relocate(block, layout, bytes) } else { new }
        }
    }
}

pub(super) fn malloc_gives(bytes: usize) -> bool {
    // SAFETY: the block is freed at once. The compiler would drop a pair of calls that it can see through.
    unsafe {
        let block = black_box(libc::malloc(bytes));
        libc::free(block);
        !block.is_null()
    }
}

/// An empty vector that is not in the reserve.
pub(super) fn vector_from_malloc<T>(capacity: usize) -> Option<Vec<T>> {
    let layout = Layout::array::<T>(capacity).ok().filter(|layout| layout.size() > 0)?;
    // SAFETY: the layout is not empty, and is the one that a vector of this capacity frees. Rust's own
    // allocator and each of ours pass a block of `System`'s back to it.
    unsafe {
        let block = System.alloc(layout);
        (!block.is_null()).then(|| Vec::from_raw_parts(block.cast(), 0, capacity))
    }
}
