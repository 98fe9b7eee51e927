//! The call that a thread is in, whichever callback tells of it.
//!
//! HIP reports the calls that it makes to itself like the program's, and reports a call that came
//! through a dispatch table a second time. So only a thread's outermost call goes to the listener.
#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};
use std::ptr;

use wavetap_abi::hip_tracer::{ARGUMENTS_OFFSET, Release, TracerCall};
use wavetap_calls::{Api, Data};
use wavetap_preload::boundary;

use crate::Listener;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Place {
    Outside = 0,
    /// In a call that came through a table, and that HIP has not reported yet.
    InTable,
    InCallback,
}

struct Thread {
    /// Where the thread was before HIP reported its call.
    before: Cell<Place>,
    /// The call that the listener has been told of.
    open: Cell<Option<(Api, u32, Data<'static>)>>,
    words: UnsafeCell<[u64; Data::MOST_WORDS]>,
}

thread_local! {
    static THREAD: Thread = const {
        Thread { before: Cell::new(Place::Outside), open: Cell::new(None), words: UnsafeCell::new([0; _]) }
    };
}

wavetap_preload::local! { static PLACE: Cell<Place>; }

/// While it lives, the thread is in a call that came through a dispatch table.
pub struct InTable(Place);

/// Keeps the callback from telling of a call again that came through a dispatch table.
#[inline(always)]
pub fn enter_table() -> InTable {
    let before = PLACE.get();
    if before == Place::Outside {
        PLACE.set(Place::InTable);
    }
    InTable(before)
}

impl Drop for InTable {
    #[inline(always)]
    fn drop(&mut self) {
        PLACE.set(self.0);
    }
}

#[inline(always)]
pub(crate) fn place() -> Place {
    PLACE.get()
}

pub(crate) fn api_of(call: &TracerCall) -> Api {
    if call.compiler { Api::HipCompiler } else { Api::HipRuntime }
}

/// HIP has been asked to report this call's end.
#[inline]
pub(crate) fn begin() {
    THREAD.with(|thread| thread.before.set(PLACE.replace(Place::InCallback)));
}

/// HIP leaves the arguments of some calls as it finds them, and tools follow pointers.
///
/// # Safety
/// `hips` is a writable `hip_api_data_t` of that release.
#[inline]
pub(crate) unsafe fn clear_arguments(call: &TracerCall, release: Release, hips: *mut u8) {
    for (_, offset, size) in call.places(release) {
        // SAFETY: the description gives places inside the record.
        unsafe { hips.add(ARGUMENTS_OFFSET + offset).write_bytes(0, size) };
    }
}

/// # Safety
/// `hips` is a `hip_api_data_t` of that release, with the arguments of the call that has begun.
#[inline]
pub(crate) unsafe fn enter(listener: &dyn Listener, call: &TracerCall, release: Release, hips: *const u8) {
    THREAD.with(|thread| {
        let api = api_of(call);
        // SAFETY: a thread has one call at a time, and nothing keeps its data past `end`.
        let data = Data::new(api, unsafe { &mut *thread.words.get() });
        for (ours, theirs, size) in call.places(release) {
            // SAFETY: the description gives places inside both records.
            unsafe {
                let place = data.as_ptr().cast::<u8>().add(Data::ARGUMENTS + ours);
                ptr::copy_nonoverlapping(hips.add(ARGUMENTS_OFFSET + theirs), place, size);
            }
        }
        thread.open.set(Some((api, call.operation, data)));
        boundary((), || listener.enter(api, call.operation, data));
    });
}

#[inline]
pub(crate) fn end(listener: &dyn Listener) {
    THREAD.with(|thread| {
        if let Some((api, operation, data)) = thread.open.take() {
            boundary((), || listener.exit(api, operation, data));
        }
        PLACE.set(thread.before.get());
    });
}
