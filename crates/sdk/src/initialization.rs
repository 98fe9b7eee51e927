//! The event of a runtime's start.

use wavetap_abi::sdk::*;
use wavetap_preload::time;

use crate::buffer::{ThreadWriter, Writer};
use crate::context::{self, Context, Event, payload};
use crate::correlation;
use crate::foreign::user_data;
use crate::tables::Edition;

const CALLBACKS: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_RUNTIME_INITIALIZATION;
const RECORDS: rocprofiler_buffer_tracing_kind_t = ROCPROFILER_BUFFER_TRACING_RUNTIME_INITIALIZATION;

pub(crate) fn announce(
    runtime: rocprofiler_runtime_initialization_operation_t,
    Edition { version, instance }: Edition,
) {
    let listens = |context: &&Context| context.listens(CALLBACKS, RECORDS, runtime.0);
    let listeners: Vec<_> = context::running().filter(listens).collect();
    if listeners.is_empty() || runtime == ROCPROFILER_RUNTIME_INITIALIZATION_NONE {
        return;
    }
    let (cause, timestamp) = (correlation::fresh(), time::now_ns());
    for context in listeners {
        let external = context.external.top(cause.thread);
        let event =
            Event { kind: CALLBACKS, operation: runtime.0, thread: cause.thread, ids: cause.ids, external };
        let size = size_of::<rocprofiler_callback_tracing_runtime_initialization_data_t>() as u64;
        let mut data = rocprofiler_callback_tracing_runtime_initialization_data_t { size, version, instance };
        context.call(&event, ROCPROFILER_CALLBACK_PHASE_NONE, payload(&mut data), &mut user_data(0));
        if let Some(buffer) = context.buffer(RECORDS, runtime.0) {
            let record = rocprofiler_buffer_tracing_runtime_initialization_record_t {
                size: size_of::<rocprofiler_buffer_tracing_runtime_initialization_record_t>() as u64,
                kind: RECORDS,
                operation: runtime,
                correlation_id: cause.ids.with_external(external),
                thread_id: cause.thread.into(),
                timestamp,
                version,
                instance,
            };
            ThreadWriter.write(buffer, timestamp, RECORDS.0, record);
        }
    }
    correlation::release(&mut ThreadWriter, cause.ids.internal, cause.hold);
}
