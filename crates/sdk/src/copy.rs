//! Memory copies: a callback at the submission, and another and a record on completion.

use wavetap_abi::sdk::*;
use wavetap_hsa_intercept::{Job, MemoryCopy, Submitter};
use wavetap_preload::time;

use crate::audience::Member;
use crate::buffer::Writer;
use crate::context::{self, Context, payload};
use crate::deferred;
use crate::foreign::user_data;
use crate::job::{self, Batch};

const CALLBACKS: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY;
const RECORDS: rocprofiler_buffer_tracing_kind_t = ROCPROFILER_BUFFER_TRACING_MEMORY_COPY;

pub(crate) fn has_late_callback(context: &Context) -> bool {
    context.has_service(CALLBACKS, [])
}

pub(crate) fn is_wanted(context: &Context) -> bool {
    context.has_service(CALLBACKS, [RECORDS])
}

fn direction(copy: &MemoryCopy) -> rocprofiler_memory_copy_operation_t {
    match (copy.from_gpu, copy.to_gpu) {
        (false, false) => ROCPROFILER_MEMORY_COPY_HOST_TO_HOST,
        (false, true) => ROCPROFILER_MEMORY_COPY_HOST_TO_DEVICE,
        (true, false) => ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST,
        (true, true) => ROCPROFILER_MEMORY_COPY_DEVICE_TO_DEVICE,
    }
}

/// Notes a context's id, its external id and the tool's own word for each listener.
#[inline(never)]
pub(crate) fn enqueue(job: &mut Job, copy: &MemoryCopy) -> bool {
    let operation = direction(copy).0;
    let member = |context| Member::new(context, CALLBACKS, RECORDS, operation);
    let mut members = context::running().map(member).filter(Member::listens).peekable();
    if members.peek().is_none() {
        return false;
    }
    job::open_note(job, Submitter::ThisThread, 0);
    for member in members {
        let (event, mut data) = (job::event(job, CALLBACKS, operation, 0), callback_data(job, copy));
        let kept =
            member.enter(ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MEMORY_COPY, event, payload(&mut data));
        job::add_listener(job, member.context, kept.external, kept.word);
    }
    job.enqueue_ns = time::quick_ns();
    true
}

/// The copy never began, so it gets its second callback at once, with no times, and no record.
pub(crate) fn refused(job: &Job, copy: &MemoryCopy) {
    for (context, external, kept) in job::listeners(job) {
        // The capture takes an exit for a completion.
        let direct = context.completes_directly.load(std::sync::atomic::Ordering::Relaxed);
        let phase = if direct { ROCPROFILER_CALLBACK_PHASE_NONE } else { ROCPROFILER_CALLBACK_PHASE_EXIT };
        let event = job::event(job, CALLBACKS, direction(copy).0, external);
        context.call(&event, phase, payload(&mut callback_data(job, copy)), &mut user_data(kept));
    }
}

/// Returns whether a callback is now due.
pub(crate) fn complete(batch: &mut Batch, job: &Job, copy: &MemoryCopy) -> bool {
    let (operation, data) = (direction(copy), callback_data(job, copy));
    let mut has_callback = false;
    for (context, external, kept) in job::listeners(job) {
        if let Some(buffer) = context.buffer(RECORDS, operation.0) {
            let record = rocprofiler_buffer_tracing_memory_copy_record_t {
                size: size_of::<rocprofiler_buffer_tracing_memory_copy_record_t>() as u64,
                kind: RECORDS,
                operation,
                correlation_id: job::ids(job).for_async(external),
                thread_id: job.thread.into(),
                start_timestamp: data.start_timestamp,
                end_timestamp: data.end_timestamp,
                dst_agent_id: data.dst_agent_id,
                src_agent_id: data.src_agent_id,
                bytes: data.bytes,
                dst_address: data.dst_address,
                src_address: data.src_address,
            };
            batch.writer.write(buffer, batch.time, RECORDS.0, record);
        }
        if context.callback(CALLBACKS, operation.0).is_some() {
            let (event, phase) =
                (job::event(job, CALLBACKS, operation.0, external), ROCPROFILER_CALLBACK_PHASE_EXIT);
            has_callback |= batch.call(job, deferred::Call { context, event, phase, kept, payload: data });
        }
    }
    has_callback
}

fn callback_data(job: &Job, copy: &MemoryCopy) -> rocprofiler_callback_tracing_memory_copy_data_t {
    let (start_timestamp, end_timestamp) = job::times(job);
    rocprofiler_callback_tracing_memory_copy_data_t {
        size: size_of::<rocprofiler_callback_tracing_memory_copy_data_t>() as u64,
        start_timestamp,
        end_timestamp,
        dst_agent_id: rocprofiler_agent_id_t { handle: copy.target_agent },
        src_agent_id: rocprofiler_agent_id_t { handle: copy.source_agent },
        bytes: copy.bytes,
        dst_address: rocprofiler_address_t { value: copy.target },
        src_address: rocprofiler_address_t { value: copy.source },
    }
}
