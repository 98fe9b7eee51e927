//! A value that a process makes once, and that no forked child inherits.
//!
//! Its state is in a page that the kernel wipes in a child, so that even a `fork` which runs no
//! handlers leaves the child without it.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU8};

use once_cell::race::OnceRef;

const EMPTY: u8 = 0;
const MAKING: u8 = 1;
const MADE: u8 = 2;

/// All zeros is a valid, empty one.
struct State<T> {
    value: AtomicPtr<T>,
    stage: AtomicU8,
}

pub struct Unforked<T: 'static>(OnceRef<'static, State<T>>);

impl<T: Sync> Unforked<T> {
    pub const fn new() -> Self {
        Self(OnceRef::new())
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null or a leaked box.
        unsafe { self.0.get()?.value.load(Acquire).as_ref() }
    }

    /// Runs `make` once in each process. Other threads wait for it.
    #[cold]
    pub fn get_or_make(&self, make: impl FnOnce() -> Option<T>) -> Option<&'static T> {
        let state = self.0.get_or_init(wiped_state);
        if state.stage.compare_exchange(EMPTY, MAKING, Acquire, Relaxed).is_ok() {
            let made = wavetap_preload::boundary(None, make);
            state.value.store(made.map_or(ptr::null_mut(), |value| Box::into_raw(Box::new(value))), Release);
            state.stage.store(MADE, Release);
        }
        while state.stage.load(Acquire) == MAKING {
            std::thread::yield_now();
        }
        self.get()
    }

    /// The value that was there lives on, for those who are using it.
    pub fn replace(&self, value: Option<&'static T>) {
        self.get_or_make(|| None);
        let value = value.map_or(ptr::null(), ptr::from_ref);
        self.0.get_or_init(wiped_state).value.store(value.cast_mut(), Release);
    }

    /// For a fork handler, where the kernel is too old to wipe a page.
    pub fn forget(&self) {
        if let Some(state) = self.0.get() {
            state.value.store(ptr::null_mut(), Relaxed);
            state.stage.store(EMPTY, Relaxed);
        }
    }
}

fn wiped_state<T>() -> &'static State<T> {
    let (length, access) = (size_of::<State<T>>(), libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: the kernel chooses the address, and the new page is zeros that are never unmapped.
    unsafe {
        let page =
            libc::mmap(ptr::null_mut(), length, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        if page == libc::MAP_FAILED {
            return Box::leak(Box::new(State { value: AtomicPtr::default(), stage: AtomicU8::new(EMPTY) }));
        }
        libc::madvise(page, length, libc::MADV_WIPEONFORK);
        &*page.cast()
    }
}
