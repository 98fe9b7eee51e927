//! What each call does with no tool. A message or a name means something only to tools.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wavetap_abi::roctx::{roctx_range_id_t, roctx_thread_id_t};
use wavetap_preload::thread;

thread_local!(static DEPTH: Cell<c_int> = const { Cell::new(0) });

pub(crate) extern "C" fn mark(_: *const c_char) {}

pub(crate) extern "C" fn push(_: *const c_char) -> c_int {
    DEPTH.with(|depth| depth.replace(depth.get().saturating_add(1)))
}

pub(crate) extern "C" fn pop() -> c_int {
    DEPTH.with(|depth| {
        let after = depth.get() - 1;
        depth.set(after.max(0));
        after
    })
}

pub(crate) extern "C" fn start(_: *const c_char) -> roctx_range_id_t {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

pub(crate) extern "C" fn stop(_: roctx_range_id_t) {}

/// # Safety
/// `id` is null or valid for a write.
pub(crate) unsafe extern "C" fn thread_id(id: *mut roctx_thread_id_t) -> c_int {
    let Some(id) = NonNull::new(id) else { return -1 };
    // SAFETY: it isn't null, so the caller promised a writable place.
    unsafe { id.write(thread::id().into()) };
    0
}

/// Pausing is a request to the tools, which stop and start their own contexts.
pub(crate) extern "C" fn control(_: roctx_thread_id_t) -> c_int {
    0
}

pub(crate) extern "C" fn name_thread(_: *const c_char) -> c_int {
    0
}

pub(crate) extern "C" fn name<T>(_: *const c_char, _: T) -> c_int {
    0
}

/// An agent or a stream.
pub(crate) type Handle = *const c_void;
