//! glibc ends the process if it has no memory in which to note a thread-local's destructor, and a
//! thread may first use such a thread-local at any time: as when it first waits for a lock.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::mem::transmute;

use crate::library::{Address, global_symbol};

type Register = unsafe extern "C" fn(*mut c_void, *mut c_void, *mut c_void) -> c_int;

/// Too much for a thread's cache of freed blocks, in which `calloc` may not look.
const PROBE_BYTES: usize = 4096;

/// Takes the place of glibc's function within one library. Without memory, the value is leaked.
///
/// # Safety
/// As for `__cxa_thread_atexit_impl`.
pub unsafe extern "C" fn register_destructor(
    destructor: *mut c_void,
    value: *mut c_void,
    library: *mut c_void,
) -> c_int {
    match super::heap::malloc_gives(PROBE_BYTES).then(|| global_symbol(c"__cxa_thread_atexit_impl")).flatten()
    {
        // SAFETY: ours is hidden, so this is glibc's, and the arguments are the caller's.
        Some(glibcs) => unsafe { transmute::<Address, Register>(glibcs)(destructor, value, library) },
        None => -1,
    }
}
