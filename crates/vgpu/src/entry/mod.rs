//! The functions of libc and libdrm that this library stands in for.
//!
//! Every preloaded process calls these, for any file. So a call that is not ours goes straight to
//! libc, with no allocation, no lock and no frame that a thread's cancellation could not unwind.
#![allow(unsafe_code)]

/// The definition of a function that the loader would have found without this library.
macro_rules! next {
    ($name:ident: fn($($argument:tt)*) -> $result:ty) => {{
        static ADDRESS: once_cell::race::OnceNonZeroUsize = once_cell::race::OnceNonZeroUsize::new();
        let address = $crate::entry::find_next(&ADDRESS, concat!(stringify!($name), "\0"));
        std::mem::transmute::<usize, unsafe extern "C-unwind" fn($($argument)*) -> $result>(address)
    }};
}

mod directory;
mod drm;
mod files;
mod npu;
mod objects;
mod status;
mod target_memory;

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};
use std::num::NonZeroUsize;

use once_cell::race::OnceNonZeroUsize;
use wavetap_preload::boundary;

use crate::Errno;
use crate::driver::{self, Driver};

fn find_next(cache: &OnceNonZeroUsize, name: &str) -> usize {
    // SAFETY: `next!` ends the name with a zero. libloading has no handle for this search order.
    let look_up = || unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr().cast()) } as usize;
    cache.get_or_init(|| NonZeroUsize::new(look_up()).expect("libc has this function")).get()
}

/// Runs our side of a libc function. A failure sets `errno` and returns `failed`.
fn answer<T>(failed: T, body: impl FnOnce() -> Result<T, Errno>) -> T {
    boundary(Err(Errno(libc::EIO)), body).unwrap_or_else(|Errno(code)| {
        // SAFETY: this is the calling thread's own `errno`.
        unsafe { *libc::__errno_location() = code };
        failed
    })
}

/// # Safety
/// `pointer` is null or a C string that outlives the result.
unsafe fn text<'a>(pointer: *const c_char) -> Option<&'a str> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })?.to_str().ok()
}

/// On x86-64 a variadic argument is passed as a named one is, so the third can be declared.
///
/// # Safety
/// As for libc's.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn ioctl(fd: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    match driver::Request::new(request).and_then(|request| Some((request, Driver::behind(fd)?))) {
        // SAFETY: the caller passes the argument that the request describes.
        Some((request, driver)) => answer(-1, || unsafe { request.serve(driver, argument) }),
        // SAFETY: as above.
        None if npu::is_behind(fd) => answer(-1, || unsafe { npu::serve(request, argument) }),
        // SAFETY: libc's signature, and the caller's arguments.
        None => unsafe { next!(ioctl: fn(c_int, c_ulong, ...) -> c_int)(fd, request, argument) },
    }
}
