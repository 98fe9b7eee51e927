//! Reads what the pointer arguments of HIP's calls point to.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use wavetap_calls::Data;

use super::shape::Word;

/// For an argument that HIP itself reads or writes as a `T`, which is plain numbers.
pub(super) fn pointee<T: Copy>(argument: Word, data: Data) -> Option<T> {
    member(argument, 0, data)
}

/// As [`pointee`], for the `T` at `offset` in the struct that the argument points to.
pub(super) fn member<T: Copy>(argument: Word, offset: usize, data: Data) -> Option<T> {
    let start = Some(argument.of(data) as usize).filter(|&start| start != 0)?;
    let pointer = ptr::with_exposed_provenance::<T>(start.wrapping_add(offset));
    // SAFETY: the program has promised HIP a `T` there, for the length of the call. An output may
    // not be set yet, which a volatile read of numbers bears.
    pointer.is_aligned().then(|| unsafe { pointer.read_volatile() })
}

/// For an argument that HIP itself reads as a C string.
pub(super) fn string(argument: Word, data: Data) -> Option<CString> {
    let pointer = ptr::with_exposed_provenance::<c_char>(argument.of(data) as usize);
    // SAFETY: the program has promised HIP a C string there, for the length of the call.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_owned())
}
