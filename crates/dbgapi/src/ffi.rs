//! The client's pointers, as types that are safe to use.
//!
//! # Safety
//! Only a C caller makes an [`Out`] or an [`In`], by passing a pointer that the interface obliges to be
//! valid, for the size that it passes along, until the call returns. Null arrives as `None`.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use wavetap_abi::dbgapi::*;

use crate::client::Client;
use crate::status::{INCOMPATIBLE, INVALID, Result};

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Out<T>(NonNull<T>);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct In<T>(NonNull<T>);

pub fn required<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(INVALID)
}

impl<T: Copy> Out<T> {
    pub fn set(self, value: T) {
        // SAFETY: see the module's header.
        unsafe { self.0.write_unaligned(value) }
    }

    /// For an argument that is an input too.
    pub fn get(self) -> T {
        In(self.0).get()
    }
}

impl Out<u8> {
    /// The caller must have promised room for them.
    pub fn fill_from(self, start: usize, bytes: &[u8]) {
        // SAFETY: see the module's header. `bytes` is ours, so the two don't overlap.
        unsafe { self.0.as_ptr().add(start).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

impl<T: Copy> In<T> {
    pub fn get(self) -> T {
        // SAFETY: see the module's header.
        unsafe { self.0.read_unaligned() }
    }
}

impl In<u8> {
    pub fn bytes(&self, size: usize) -> &[u8] {
        // SAFETY: see the module's header.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr(), size) }
    }
}

/// Where the answer of a `_get_info` call goes.
#[derive(Clone, Copy)]
pub struct Answer {
    client: Client,
    size: usize,
    place: Option<Out<u8>>,
}

impl Answer {
    pub fn new(client: Client, size: usize, place: Option<Out<u8>>) -> Self {
        Self { client, size, place }
    }

    /// Calls `make` only if its result will reach the client, so it may allocate.
    pub fn give_with<T: Copy>(self, make: impl FnOnce() -> Result<T>) -> Result {
        let place = required(self.place)?;
        if self.size != size_of::<T>() {
            return Err(INCOMPATIBLE);
        }
        Out(place.0.cast()).set(make()?);
        Ok(())
    }

    pub fn give<T: Copy>(self, value: T) -> Result {
        self.give_with(|| Ok(value))
    }

    /// Every id is a struct of one `uint64_t`.
    pub fn id(self, handle: u64) -> Result {
        self.give(handle)
    }

    pub fn if_known<T: Copy>(self, value: Option<T>) -> Result {
        self.give(value.ok_or(AMD_DBGAPI_STATUS_ERROR_NOT_AVAILABLE)?)
    }

    pub fn text(self, text: &str) -> Result {
        self.give_with(|| self.client.text(text))
    }
}

/// Where a list of ids goes.
#[derive(Clone, Copy)]
pub struct List {
    count: Out<usize>,
    ids: Out<*mut u64>,
}

impl List {
    pub fn new(count: Option<Out<usize>>, ids: Option<Out<*mut u64>>) -> Result<Self> {
        Ok(Self { count: required(count)?, ids: required(ids)? })
    }

    pub fn give(self, client: Client, ids: impl IntoIterator<Item = u64>) -> Result {
        let ids = Vec::from_iter(ids);
        self.ids.set(client.copy(&ids)?);
        self.count.set(ids.len());
        Ok(())
    }

    pub fn give_null(self) {
        self.ids.set(std::ptr::null_mut());
        self.count.set(0);
    }
}
