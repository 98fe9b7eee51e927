//! The C interface. A function here only converts; the work is safe Rust that returns `Result`.
//!
//! # Safety
//! For every export: a pointer argument is null or valid for what the header says of it. So the
//! helpers below are sound for the arguments of an export, and are used for nothing else.
#![allow(unsafe_code)]

mod arguments;
mod buffers;
mod contexts;
mod counters;
mod life;
mod markers;
mod names;
mod queries;
mod unprovided;

use std::ffi::{CStr, c_char};
use std::ptr::{self, NonNull};

use crate::status::{INVALID_ARGUMENT, Result};

/// Defines exports. A body gives a `Result`, unless the function names its type and its value after
/// a panic. Each passes its calls to an earlier copy of the SDK, if there is one.
macro_rules! export {
    () => {};
    (fn $name:ident($($argument:ident: $type:ty),* $(,)?) $body:block $($rest:tt)*) => {
        export! {
            fn $name($($argument: $type),*) -> $crate::status::Status, wavetap_abi::sdk::ROCPROFILER_STATUS_ERROR, {
                let body = || -> $crate::status::Result { $body };
                body().err().unwrap_or(wavetap_abi::sdk::ROCPROFILER_STATUS_SUCCESS)
            }
            $($rest)*
        }
    };
    (fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> $result:ty, $after_panic:expr, $body:block $($rest:tt)*) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            static FORWARD: $crate::neighbours::Forward = $crate::neighbours::Forward::to(concat!(stringify!($name), "\0"));
            wavetap_preload::boundary($after_panic, || match FORWARD.target() {
                // SAFETY: the other copy's function of this name has this signature.
                Some(target) => unsafe {
                    std::mem::transmute::<*const std::ffi::c_void, unsafe extern "C" fn($($type),*) -> $result>(target)($($argument),*)
                },
                None => $body,
            })
        }
        export! { $($rest)* }
    };
}
use export;

/// A place for a result.
struct Out<T>(NonNull<T>);

impl<T: Copy> Out<T> {
    fn required(pointer: *mut T) -> Result<Self> {
        NonNull::new(pointer).map(Self).ok_or(INVALID_ARGUMENT)
    }

    /// For a place that the caller must have initialised.
    fn get(&self) -> T {
        // SAFETY: see the module.
        unsafe { self.0.read() }
    }

    fn set(self, value: T) -> Result {
        // SAFETY: see the module. `write` doesn't read the old value, which is often uninitialised.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// Sets a result that the caller may not want.
fn set_optional<T: Copy>(pointer: *mut T, value: T) {
    let _ = Out::required(pointer).map(|place| place.set(value));
}

/// A query that fails gives no name, so that a caller in a loop does not take the last one for it.
fn set_name(name: Result<&'static CStr>, text: *mut *const c_char, length: *mut u64) -> Result {
    set_optional(text, name.map_or(ptr::null(), CStr::as_ptr));
    set_optional(length, name.map_or(0, CStr::count_bytes) as u64);
    name.map(drop)
}

/// Nothing that a tool lists comes near this, so a larger count is garbage and must not be read.
const LONGEST_LIST: usize = 1 << 16;

fn list<'a, T>(items: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() || count > LONGEST_LIST => Err(INVALID_ARGUMENT),
        // SAFETY: see the module.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}
