//! The words of a ring, in pages that cost nothing until they are first written.
//!
//! # Safety
//! `words` points to `length` initialised words until the storage is dropped. Who may touch which
//! of them is the ring's business.
#![allow(unsafe_code)]

use std::ops::Range;
use std::{ptr, slice};

#[derive(Debug)]
pub(crate) struct Storage {
    words: *mut u64,
    length: usize,
}

// SAFETY: the mapping belongs to no thread.
unsafe impl Send for Storage {}
// SAFETY: the callers of `read` and `write` promise that their accesses do not race.
unsafe impl Sync for Storage {}

impl Storage {
    /// A mapping of its own, since `calloc` touches every page of a block that it reuses.
    pub(crate) fn new(length: usize) -> Option<Self> {
        let bytes = length.checked_mul(size_of::<u64>())?;
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping at an address of the kernel's choice disturbs nothing.
        let address = unsafe { libc::mmap(ptr::null_mut(), bytes, access, kind, -1, 0) };
        (address != libc::MAP_FAILED).then(|| Self { words: address.cast(), length })
    }

    /// # Safety
    /// `range` is in bounds, and nobody writes it while the slice lives.
    #[inline]
    pub(crate) unsafe fn read(&self, range: Range<usize>) -> &[u64] {
        debug_assert!(range.start <= range.end && range.end <= self.length);
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(self.words.add(range.start), range.end - range.start) }
    }

    /// # Safety
    /// `range` is in bounds, and nobody else reads or writes it while `fill` runs.
    #[inline]
    pub(crate) unsafe fn write(&self, range: Range<usize>, fill: impl FnOnce(&mut [u64])) {
        debug_assert!(range.start <= range.end && range.end <= self.length);
        // SAFETY: the caller's promise.
        fill(unsafe { slice::from_raw_parts_mut(self.words.add(range.start), range.end - range.start) });
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `new` made, and no slice outlives `self`.
        unsafe { libc::munmap(self.words.cast(), self.length * size_of::<u64>()) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resident_pages(storage: &Storage) -> usize {
        // One byte for each page, of which none is smaller than 4 KiB.
        let mut pages = vec![0u8; storage.length * 8 / 4096];
        // SAFETY: the range is the mapping, and `pages` is long enough.
        assert_eq!(unsafe { libc::mincore(storage.words.cast(), storage.length * 8, pages.as_mut_ptr()) }, 0);
        pages.iter().filter(|&&page| page & 1 == 1).count()
    }

    #[test]
    fn a_page_takes_no_memory_until_it_is_written() {
        let storage = Storage::new(1 << 17).unwrap();
        assert_eq!(resident_pages(&storage), 0);
        // SAFETY: the word is in bounds, and the storage is this test's own.
        unsafe { storage.write(0..1, |words| words[0] = 1) };
        assert_ne!(resident_pages(&storage), 0);
    }
}
