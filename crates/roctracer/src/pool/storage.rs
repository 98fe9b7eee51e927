//! A pool's memory, and the client's functions that go with it.
//!
//! # Safety
//! Copies of a [`Storage`] share one allocation. The pool gives it to one thread at a time, and
//! frees it once.
#![allow(unsafe_code)]

use std::ffi::c_char;
use std::ptr;

use wavetap_abi::roctracer::roctracer_properties_t;

use crate::error::{Error, Result};
use crate::records::Activity;

#[derive(Clone, Copy)]
pub(crate) struct Storage {
    properties: roctracer_properties_t,
    start: *mut c_char,
}

// SAFETY: the client promised that its functions and their arguments serve any thread.
unsafe impl Send for Storage {}
// SAFETY: as above. Nothing in it changes.
unsafe impl Sync for Storage {}

impl Storage {
    /// # Safety
    /// The functions in `properties` keep roctracer's contract, on any thread, until the pool is closed.
    pub unsafe fn allocate(properties: roctracer_properties_t) -> Result<Self> {
        let mut storage = Self { properties, start: ptr::null_mut() };
        let bytes = storage.room() * size_of::<Activity>();
        // SAFETY: the caller's promise.
        unsafe {
            match properties.alloc_fun {
                Some(allocate) => allocate(&mut storage.start, bytes, properties.alloc_arg),
                None => storage.start = libc::malloc(bytes).cast(),
            }
        }
        if storage.start.is_null() { Err(Error::NoMemory(bytes)) } else { Ok(storage) }
    }

    /// How many records make it full.
    pub fn capacity(&self) -> usize {
        (self.properties.buffer_size / size_of::<Activity>()).max(1)
    }

    /// An external id is never parted from its call's record, however small the pool.
    fn room(&self) -> usize {
        self.capacity().max(2)
    }

    pub fn write(&self, index: usize, activities: &[Activity]) {
        assert!(index + activities.len() <= self.room());
        // SAFETY: the bytes lie in the allocation, which the client's allocator may not have aligned.
        unsafe {
            let place = self.start.add(index * size_of::<Activity>());
            ptr::copy_nonoverlapping(activities.as_ptr().cast(), place, size_of_val(activities));
        }
    }

    /// Gives the client the first `count` records.
    pub fn deliver(&self, count: usize) {
        if let Some(callback) = self.properties.buffer_callback_fun.filter(|_| count > 0) {
            let end = self.start.wrapping_add(count * size_of::<Activity>());
            // SAFETY: the promise made to `allocate`.
            unsafe { callback(self.start, end, self.properties.buffer_callback_arg) };
        }
    }

    pub fn free(mut self) {
        // SAFETY: the memory came from this allocator, and nothing uses it any more.
        unsafe {
            match self.properties.alloc_fun {
                Some(allocate) => allocate(&mut self.start, 0, self.properties.alloc_arg),
                None => libc::free(self.start.cast()),
            }
        }
    }
}
