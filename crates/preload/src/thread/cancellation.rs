//! Keeps `pthread_cancel` from taking effect in our code.
//!
//! Opening a file or sleeping is a cancellation point, which the program's own call was not. The
//! unwinding would leave our state half changed, and aborts the process at a panic boundary.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::library::global_symbol;

const DISABLE: c_int = 1;

unsafe extern "C" {
    fn pthread_setcancelstate(state: c_int, before: *mut c_int) -> c_int;
}

/// While this lives, a request to cancel its thread stays pending.
pub struct Uncancellable(c_int);

impl Uncancellable {
    pub fn begin() -> Self {
        let mut before = DISABLE;
        // SAFETY: `before` is writable.
        unsafe { pthread_setcancelstate(DISABLE, &mut before) };
        Self(before)
    }
}

impl Drop for Uncancellable {
    fn drop(&mut self) {
        // SAFETY: the state is one that libc gave, and the place is writable.
        unsafe { pthread_setcancelstate(self.0, &mut 0) };
    }
}

/// The cancellation points that our libraries call on the program's threads.
const POINTS: [&CStr; 8] =
    [c"open64", c"close", c"read", c"write", c"nanosleep", c"clock_nanosleep", c"sigtimedwait", c"getrandom"];

static ADDRESSES: [AtomicUsize; POINTS.len()] = [const { AtomicUsize::new(0) }; _];

/// Ours are hidden, so this finds libc's, or whatever has been preloaded in its place.
fn address(point: usize) -> usize {
    if ADDRESSES[point].load(Relaxed) == 0 {
        let found = global_symbol(POINTS[point]).map_or(0, |address| address.as_ptr().expose_provenance());
        ADDRESSES[point].store(found, Relaxed);
    }
    ADDRESSES[point].load(Relaxed)
}

/// For a constructor: a lookup takes the loader's lock.
pub fn look_up_all() {
    (0..POINTS.len()).for_each(|point| _ = address(point));
}

/// # Safety
/// As for that function of libc's.
pub unsafe extern "C" fn call<const POINT: usize>(a: usize, b: usize, c: usize, d: usize) -> isize {
    let _pending = Uncancellable::begin();
    // SAFETY: libc has each of them, and they take and give only what goes in these registers.
    unsafe {
        std::mem::transmute::<usize, unsafe extern "C" fn(usize, ...) -> isize>(address(POINT))(a, b, c, d)
    }
}

/// Makes the library's own calls of libc, and those of Rust's standard library in it, no cancellation points.
#[macro_export]
macro_rules! no_cancellation_points {
    () => {
        $crate::constructor!($crate::thread::cancellation::look_up_all);
        $crate::no_cancellation_points!(
            open64 0, close 1, read 2, write 3, nanosleep 4, clock_nanosleep 5, sigtimedwait 6, getrandom 7
        );
    };
    ($($name:ident $point:literal),+) => {
        $($crate::replace_in_library!($name = $crate::thread::cancellation::call::<$point>);)+
    };
}
