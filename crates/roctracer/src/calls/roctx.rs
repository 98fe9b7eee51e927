//! Marks and ranges, from either roctx library. A client hears of each call once, with no phase.
#![allow(unsafe_code)]

use wavetap_abi::roctracer::*;
use wavetap_abi::sdk::*;

use crate::domain::Domain;
use crate::error::Result;
use crate::sdk::{Context, Event};
use crate::switches;

pub(crate) fn trace(context: Context) -> Result {
    // The SDK's table starts with the same calls, in the same order.
    let operations: Vec<_> = (0..ROCTX_API_ID_NUMBER.0 as i32).collect();
    context.trace_events(ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API, &operations, on_call)
}

#[allow(non_upper_case_globals, reason = "these are the ABI's names")]
unsafe fn on_call(event: &Event, _: &mut u64) {
    let operation = roctx_api_id_t(event.operation as u32);
    let Some(callback) = switches::callback(Domain::Roctx, operation.0) else { return };
    // SAFETY: the payload is a marker call's.
    let call = unsafe { &*event.payload.cast::<rocprofiler_callback_tracing_marker_api_data_t>() };
    let argument = call.args.words[0];
    // A `roctx_api_data_t`: the message, and the range's id.
    let mut data = match (operation, event.phase) {
        (ROCTX_API_ID_roctxMarkA | ROCTX_API_ID_roctxRangePushA, ROCPROFILER_CALLBACK_PHASE_ENTER) => {
            [argument, 0]
        }
        (ROCTX_API_ID_roctxRangePop, ROCPROFILER_CALLBACK_PHASE_ENTER) => [0, 0],
        (ROCTX_API_ID_roctxRangeStop, ROCPROFILER_CALLBACK_PHASE_ENTER) => [0, argument],
        (ROCTX_API_ID_roctxRangeStartA, ROCPROFILER_CALLBACK_PHASE_EXIT) => {
            // SAFETY: this is the call's type of result.
            [argument, unsafe { call.retval.roctx_range_id_t_retval }]
        }
        _ => return,
    };
    callback.call(Domain::Roctx, operation.0, &mut data);
}
