//! The destructors of Rust's thread-locals, of which each new thread and each first wait for a lock has one.
//!
//! glibc notes them under the loader's lock, whose holder may be a constructor that waits for this very
//! thread, and it ends the process if it has no memory for the note. So a library keeps its own list.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{c_int, c_void};

type Destructor = unsafe extern "C" fn(*mut c_void);

#[derive(Default)]
struct Pending(RefCell<Vec<(Destructor, *mut c_void)>>);

impl Drop for Pending {
    fn drop(&mut self) {
        for (destructor, value) in self.0.take().into_iter().rev() {
            // SAFETY: the value's own thread is ending, and still has its thread-locals.
            unsafe { destructor(value) };
        }
    }
}

crate::per_thread! { static PENDING: Pending; }

/// Unlike glibc's, these destructors run only when their thread ends, and not at `exit`.
///
/// # Safety
/// As for `__cxa_thread_atexit_impl`.
pub unsafe extern "C" fn register(
    destructor: Destructor,
    value: *mut c_void,
    _library: *mut c_void,
) -> c_int {
    PENDING
        .with(|pending| pending.0.try_borrow_mut().map(|mut list| list.push((destructor, value))))
        .map_or(-1, |()| 0)
}

/// Has glibc run `hook` when the calling thread ends, or as the very first step of its call of `exit`.
pub fn before_exit_hooks(hook: extern "C" fn()) {
    type Register = unsafe extern "C" fn(extern "C" fn(), *mut c_void, *const c_void) -> c_int;
    let Some(glibcs) = crate::library::global_symbol(c"__cxa_thread_atexit_impl") else { return };
    // SAFETY: ours is hidden, so this is glibc's. The hook ignores its argument, and names its own library.
    unsafe {
        std::mem::transmute::<crate::library::Address, Register>(glibcs)(
            hook,
            std::ptr::null_mut(),
            hook as _,
        )
    };
}

/// Keeps the library's threads from needing the loader's lock. The library must never be unloaded.
#[macro_export]
macro_rules! own_thread_destructors {
    () => {
        $crate::replace_in_library!(__cxa_thread_atexit_impl = $crate::thread::destructors::register);
    };
}

/// Makes `$function` take the place of a function of libc's, for the code of this library alone.
#[doc(hidden)]
#[macro_export]
macro_rules! replace_in_library {
    ($name:ident = $function:path) => {
        ::std::arch::global_asm!(
            concat!(".globl ", stringify!($name)),
            concat!(".hidden ", stringify!($name)),
            concat!(".type ", stringify!($name), ", @function"),
            concat!(stringify!($name), ": jmp {function}"),
            function = sym $function,
        );
    };
}
