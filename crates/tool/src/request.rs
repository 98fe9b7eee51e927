//! External ids that a tool supplies as each operation starts.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

use wavetap_abi::sdk::*;
use wavetap_preload::boundary;

use crate::{EventKind, ThreadId};

/// An operation that is starting, and needs an external id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdRequest {
    pub thread: ThreadId,
    pub kind: EventKind,
    /// [`EventKind::operation_name`] names it.
    pub operation: u32,
    /// Its [`Correlation::internal`](crate::Correlation).
    pub internal: u64,
}

/// # Safety
/// `closure` is an `F`, and `id` is null or writable.
pub(crate) unsafe extern "C" fn deliver<F: Fn(IdRequest) -> Option<u64>>(
    thread: u64,
    _: rocprofiler_context_id_t,
    kind: rocprofiler_external_correlation_id_request_kind_t,
    operation: i32,
    internal: u64,
    id: *mut rocprofiler_user_data_t,
    closure: *mut c_void,
) -> c_int {
    // SAFETY: the caller's promise.
    let on_request = unsafe { &*closure.cast::<F>() };
    let answer = EventKind::from_request(kind).and_then(|kind| {
        let request = IdRequest { thread: ThreadId(thread), kind, operation: operation as u32, internal };
        boundary(None, || on_request(request))
    });
    let Some(value) = answer.filter(|_| !id.is_null()) else { return 1 };
    // SAFETY: the caller's promise.
    unsafe { id.write(rocprofiler_user_data_t { value }) };
    0
}
