//! Markers as ranges: a push and its pop, or a start and its stop, are one event.
//!
//! A range lies between the two calls, which are events of their own kind. A pushed one is the
//! ancestor of the calls inside it.

mod open;
mod range;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data};
use wavetap_preload::{boundary, time};

use self::range::{Operation, Range};
use crate::{call, context, correlation, life};

const PUSHED: Operation = ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxThreadRangeA;
const STARTED: Operation = ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxProcessRangeA;

/// Whether roctx's calls come here at all.
static CONNECTED: AtomicBool = AtomicBool::new(false);

/// A call's part in an event of the range kind.
enum Part {
    Whole(Operation),
    Opens(Operation),
    Closes(Operation),
}

#[allow(non_upper_case_globals, reason = "the ABI's names")]
fn part_of(api: Api, operation: u32) -> Option<Part> {
    let call =
        matches!(api, Api::MarkerCore).then_some(rocprofiler_marker_core_api_id_t(operation as i32))?;
    Some(match call {
        ROCPROFILER_MARKER_CORE_API_ID_roctxMarkA => {
            Part::Whole(ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxMarkA)
        }
        ROCPROFILER_MARKER_CORE_API_ID_roctxGetThreadId => {
            Part::Whole(ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxGetThreadId)
        }
        ROCPROFILER_MARKER_CORE_API_ID_roctxRangePushA => Part::Opens(PUSHED),
        ROCPROFILER_MARKER_CORE_API_ID_roctxRangePop => Part::Closes(PUSHED),
        ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStartA => Part::Opens(STARTED),
        ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStop => Part::Closes(STARTED),
        _ => return None,
    })
}

/// Whether this module needs to see the call even if no context traces it. It is asked for every
/// function, under a lock, whenever a context changes.
pub(crate) fn wants(api: Api, operation: u32) -> bool {
    part_of(api, operation).is_some_and(|part| match part {
        Part::Whole(event) | Part::Opens(event) => context::running().any(|each| range::listens(each, event)),
        // A context that has stopped still gets the ends of the ranges that it saw open.
        Part::Closes(event) => context::all().any(|each| range::listens(each, event)),
    })
}

pub(crate) fn update_interest() {
    range::update_audiences();
}

/// Gets every wanted marker call.
#[inline]
pub(crate) fn trace(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    if !CONNECTED.load(Relaxed) {
        CONNECTED.store(true, Relaxed);
    }
    let mut run = || call::trace(api, operation, data, invoke);
    match part_of(api, operation).filter(|_| !life::is_inert()) {
        None => run(),
        Some(Part::Whole(event)) => {
            let range = boundary(None, || Range::open(event, data, false));
            run();
            boundary(None, || range.map(|range| range.end(time::quick_ns(), data)));
        }
        Some(Part::Opens(event)) => {
            run();
            boundary((), || open(event, data));
        }
        Some(Part::Closes(event)) => {
            let end_ns = time::quick_ns();
            run();
            boundary((), || close(event, data, end_ns));
        }
    }
}

fn open(event: Operation, data: Data) {
    let range = || Range::open(event, data, true);
    if event == PUSHED {
        open::push(i32::from_ne_bytes(data.result()), || {
            range().inspect(|range| {
                correlation::replace_innermost(range.cause.ids.ancestor, range.cause.ids.internal)
            })
        });
    } else {
        open::start(u64::from_ne_bytes(data.result()), range);
    }
}

fn close(event: Operation, data: Data, end_ns: u64) {
    let range = if event == PUSHED {
        open::pop(i32::from_ne_bytes(data.result())).inspect(|range| {
            correlation::replace_innermost(range.cause.ids.internal, range.cause.ids.ancestor)
        })
    } else {
        open::stop(u64::from_ne_bytes(data.argument(0)))
    };
    if let Some(range) = range {
        range.close(end_ns);
    }
}

/// Whether this thread's calls of a core roctx function reach a callback whose code is in `code`.
pub(crate) fn reaches(operation: u32, code: std::ops::Range<usize>) -> bool {
    let mut callbacks = context::running()
        .filter_map(|context| context.callback(ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API, operation)?.0);
    CONNECTED.load(Relaxed)
        && call::is_programs()
        && callbacks.any(|callback| code.contains(&(callback as usize)))
}
