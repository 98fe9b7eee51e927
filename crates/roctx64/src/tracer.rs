//! The one function that `roctxRegisterTracerCallback` has been given.
//!
//! Proton listens here and through the SDK, since it takes each way to miss the other's calls. So a
//! call that the SDK has brought to the tracer's library is not brought to it again.

use std::ffi::{c_char, c_int, c_void};
use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wavetap_preload::library::{self, Address, Library};
use wavetap_preload::map::StaticRef;

pub(crate) type Callback = unsafe extern "C" fn(domain: u32, operation: u32, data: *mut c_void) -> c_int;

/// The SDK's `wavetap_marker_reaches`.
type Reaches = unsafe extern "C" fn(operation: u32, code_start: usize, code_end: usize) -> bool;

/// `ACTIVITY_DOMAIN_ROCTX`.
const DOMAIN: u32 = 6;

/// roctracer and the SDK number these alike.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Mark,
    Push,
    Pop,
    Start,
    Stop,
}

/// `roctx_api_data_t`.
#[repr(C)]
struct Data {
    message: *const c_char,
    id: u64,
}

struct Tracer {
    callback: Callback,
    /// The code of the callback's library.
    code: Range<usize>,
    reaches: Option<Reaches>,
}

/// Another thread may be calling a tracer that has been replaced, so none is freed. The latest is
/// kept for reuse, because a profiler sets and clears the same one for each of its sessions.
static LATEST: StaticRef<Tracer> = StaticRef::none();
static LISTENING: AtomicBool = AtomicBool::new(false);

pub(crate) fn set(callback: Option<Callback>) {
    if let Some(callback) = callback {
        let reaches = LATEST.get().and_then(|latest| latest.reaches).or_else(find_reaches);
        let is_same = |latest: &Tracer| {
            latest.callback as usize == callback as usize && latest.reaches.is_some() == reaches.is_some()
        };
        if !LATEST.get().is_some_and(is_same) {
            library::pin(callback as *const c_void);
            let code = segment_of(callback as usize);
            LATEST.set(Some(Box::leak(Box::new(Tracer { callback, code, reaches }))));
        }
    }
    LISTENING.store(callback.is_some(), Relaxed);
}

#[inline]
pub(crate) fn tell(operation: Operation, message: *const c_char, id: u64) {
    let Some(tracer) = LATEST.get().filter(|_| LISTENING.load(Relaxed)) else { return };
    let (operation, Range { start, end }) = (operation as u32, &tracer.code);
    // SAFETY: the SDK's function takes only numbers, and the tracer's gets the data that it expects.
    unsafe {
        if !tracer.reaches.is_some_and(|reaches| reaches(operation, *start, *end)) {
            let mut data = Data { message, id };
            (tracer.callback)(DOMAIN, operation, (&raw mut data).cast());
        }
    }
}

fn find_reaches() -> Option<Reaches> {
    let address = Library::loaded("librocprofiler-sdk.so.1".as_ref())?.symbol(c"wavetap_marker_reaches")?;
    // SAFETY: that function has this signature.
    Some(unsafe { mem::transmute::<Address, Reaches>(address) })
}

/// The loaded segment that holds `address`. Empty for code that was made at run time.
fn segment_of(address: usize) -> Range<usize> {
    library::holding(address, |_, segment| segment.addresses).unwrap_or_default()
}
