//! The domains of calls, and which calls each thread is in.

pub(crate) mod hip;
pub(crate) mod hsa;
pub(crate) mod roctx;

use std::cell::RefCell;

use wavetap_abi::roctracer::{ACTIVITY_API_PHASE_ENTER, ACTIVITY_API_PHASE_EXIT};
use wavetap_abi::sdk::*;

use crate::domain::Domain;
use crate::gpu::Cause;
use crate::sdk::Event;
use crate::switches::{self, Callback};

/// One of the SDK's tables of calls, under its three names.
struct Table {
    callbacks: rocprofiler_callback_tracing_kind_t,
    records: rocprofiler_buffer_tracing_kind_t,
    requests: rocprofiler_external_correlation_id_request_kind_t,
}

struct Frame {
    correlation_id: u64,
    /// The client heard of the entry. Only then may it hear of the exit.
    announced: bool,
    cause: Option<Cause>,
}

wavetap_preload::per_thread! { static FRAMES: RefCell<Vec<Frame>>; }

/// Follows a call's entry or exit. Gives the callback that should hear of it, and roctracer's phase.
#[inline]
fn follow(
    event: &Event,
    domain: Domain,
    operation: u32,
    cause: impl FnOnce() -> Option<Cause>,
) -> Option<(&'static Callback, u32)> {
    let (correlation_id, callback) = (event.correlation_id.internal, switches::callback(domain, operation));
    if event.phase == ROCPROFILER_CALLBACK_PHASE_ENTER {
        let frame = Frame { correlation_id, announced: callback.is_some(), cause: cause() };
        FRAMES.with(|frames| frames.borrow_mut().push(frame));
        return Some((callback?, ACTIVITY_API_PHASE_ENTER.0));
    }
    let frame = FRAMES.with(|frames| {
        let mut frames = frames.borrow_mut();
        // A call that was left by a jump has had no exit.
        let depth = frames.iter().rposition(|frame| frame.correlation_id == correlation_id)?;
        frames.truncate(depth + 1);
        frames.pop()
    })?;
    frame.cause.inspect(|cause| cause.end(correlation_id));
    Some((callback.filter(|_| frame.announced)?, ACTIVITY_API_PHASE_EXIT.0))
}

/// Runs `body` on the HIP call with this id, if this thread is in it.
#[inline]
pub(crate) fn with_cause<R>(correlation_id: u64, body: impl FnOnce(&mut Cause) -> R) -> Option<R> {
    FRAMES.with(|frames| {
        let mut frames = frames.borrow_mut();
        frames.iter_mut().rfind(|frame| frame.correlation_id == correlation_id)?.cause.as_mut().map(body)
    })
}

/// The domain and the operation of a call's record.
pub(crate) fn of_record(record: &rocprofiler_buffer_tracing_hip_api_record_t) -> Option<(Domain, u32)> {
    let (is_its, operation) = (|table: &Table| table.records == record.kind, record.operation as u32);
    let hip = || Some((Domain::HipApi, hip::call(is_its, operation)?.id));
    hip().or_else(|| Some((Domain::HsaApi, hsa::id(is_its, operation)?)))
}
