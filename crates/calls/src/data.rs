//! A call's arguments and result, laid out as the SDK's callbacks get them.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::Api;

/// A `rocprofiler_callback_tracing_*_api_data_t`: its size, the argument union, then the result.
///
/// Tool code may write to it during a callback, so it is never borrowed, only copied from.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    words: NonNull<u64>,
    api: Api,
    lifetime: PhantomData<&'a mut [u64]>,
}

impl<'a> Data<'a> {
    /// Enough for the data of any table.
    pub const MOST_WORDS: usize = 26;
    pub const ARGUMENTS: usize = 8;

    /// Lays zeroed data out in `words`.
    ///
    /// # Panics
    /// If they are too few for `api`.
    #[inline(always)]
    pub fn new(api: Api, words: &'a mut [u64]) -> Self {
        let (size, _) = api.data_layout();
        let words = &mut words[..size / 8];
        words.fill(0);
        words[0] = size as u64;
        Self { words: NonNull::from(words).cast(), api, lifetime: PhantomData }
    }

    /// The same, for code that knows the table at compile time.
    #[inline(always)]
    pub(crate) fn of(self, api: Api) -> Self {
        assert!(api == self.api);
        Self { api, ..self }
    }

    #[inline(always)]
    pub fn as_ptr(self) -> *mut c_void {
        self.words.as_ptr().cast()
    }

    #[inline(always)]
    fn place<T>(self, offset: usize) -> *mut T {
        assert!(offset + size_of::<T>() <= self.api.data_layout().0, "a value lies outside the call's data");
        self.as_ptr().wrapping_byte_add(offset).cast()
    }

    /// `offset` counts from the start of the argument union.
    #[inline(always)]
    pub fn set_argument<T: Copy>(self, offset: usize, value: T) {
        // SAFETY: `place` has checked the bounds, and the words are ours for `'a`.
        unsafe { self.place::<T>(Self::ARGUMENTS + offset).write_unaligned(value) };
    }

    #[inline(always)]
    pub fn set_result<T: Copy>(self, value: T) {
        // SAFETY: as in `set_argument`.
        unsafe { self.place::<T>(self.api.data_layout().1).write_unaligned(value) };
    }

    /// The `N` bytes at `offset` in the argument union.
    #[inline(always)]
    pub fn argument<const N: usize>(self, offset: usize) -> [u8; N] {
        // SAFETY: `place` has checked the bounds, and every byte is initialised.
        unsafe { self.place::<[u8; N]>(Self::ARGUMENTS + offset).read() }
    }

    /// The first `N` bytes of the result.
    #[inline(always)]
    pub fn result<const N: usize>(self) -> [u8; N] {
        // SAFETY: as in `argument`.
        unsafe { self.place::<[u8; N]>(self.api.data_layout().1).read() }
    }
}

const _: () = {
    let mut index = 0;
    while index < Api::ALL.len() {
        assert!(Api::ALL[index].data_layout().0 <= 8 * Data::MOST_WORDS);
        index += 1;
    }
};
