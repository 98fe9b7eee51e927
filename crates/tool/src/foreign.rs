//! Reads what the SDK hands over, which may be an older or a newer one than this crate knows.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

/// Copies a C struct that starts with its own size. Fields that it lacks stay zero.
///
/// # Safety
/// `source` is null, or points to a version of `T` that is as long as its first word says.
pub(crate) unsafe fn versioned<T: Copy + Default>(source: *const c_void) -> T {
    let mut copy = T::default();
    if !source.is_null() {
        // SAFETY: the caller's promise covers the word and that many bytes, and `copy` has room.
        unsafe {
            let bytes = size_of::<T>().min(source.cast::<usize>().read_unaligned());
            ptr::copy_nonoverlapping(source.cast::<u8>(), (&raw mut copy).cast(), bytes);
        }
    }
    copy
}

/// # Safety
/// `text` is null, which reads as empty, or a C string that lives for `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char) -> &'a CStr {
    // SAFETY: the caller's promise.
    if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } }
}

/// # Safety
/// `first` is null, which reads as empty, or starts `count` elements that live for `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shorter_struct_is_filled_with_zeros_and_a_longer_one_is_cut() {
        // SAFETY: each array is at least as long as its first word says.
        let read = |words: [u64; 4]| unsafe { versioned::<[u64; 3]>(words.as_ptr().cast()) };
        assert_eq!(read([16, 1, 2, 3]), [16, 1, 0]);
        assert_eq!(read([32, 1, 2, 3]), [32, 1, 2]);
    }
}
