//! The runtime's changes to a queue's scratch memory.
#![allow(unsafe_code)]

use std::cell::RefCell;

use wavetap_abi::sdk::*;
use wavetap_hsa_intercept::{Scratch, ScratchAction};
use wavetap_preload::time;

use crate::context::payload;
use crate::step::{Kinds, Step};

const KINDS: Kinds = (
    ROCPROFILER_CALLBACK_TRACING_SCRATCH_MEMORY,
    ROCPROFILER_BUFFER_TRACING_SCRATCH_MEMORY,
    ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_SCRATCH_MEMORY,
);

wavetap_preload::per_thread! {
    /// The changes that have begun. An allocation may free or reclaim to make room.
    static OPEN: RefCell<Vec<Option<Step>>>;
}

pub(crate) fn notice(scratch: &Scratch) {
    let operation = match scratch.action {
        ScratchAction::Allocate => ROCPROFILER_SCRATCH_MEMORY_ALLOC,
        ScratchAction::Free => ROCPROFILER_SCRATCH_MEMORY_FREE,
        ScratchAction::Reclaim => ROCPROFILER_SCRATCH_MEMORY_ASYNC_RECLAIM,
    };
    let data = rocprofiler_callback_tracing_scratch_memory_data_t {
        size: size_of::<rocprofiler_callback_tracing_scratch_memory_data_t>() as u64,
        agent_id: rocprofiler_agent_id_t { handle: scratch.agent },
        queue_id: rocprofiler_queue_id_t { handle: scratch.queue },
        flags: rocprofiler_scratch_alloc_flag_t(scratch.flags),
        args_kind: scratch.kind,
        // SAFETY: the union's largest member is these three words, and the others are its prefixes.
        args: unsafe { std::mem::transmute::<[u64; 3], rocprofiler_scratch_memory_args_t>(scratch.details) },
    };
    if scratch.begins {
        let step = Step::begin(KINDS, operation.0, payload(&mut { data }));
        return OPEN.with(|open| open.borrow_mut().push(step));
    }
    let Some(step) = OPEN.with(|open| open.borrow_mut().pop()).flatten() else { return };
    let (start_timestamp, end_timestamp) = (step.start_ns, time::now_ns());
    step.end(end_timestamp, payload(&mut { data }), |correlation_id, thread_id| {
        rocprofiler_buffer_tracing_scratch_memory_record_t {
            size: size_of::<rocprofiler_buffer_tracing_scratch_memory_record_t>() as u64,
            kind: KINDS.1,
            operation,
            correlation_id,
            agent_id: data.agent_id,
            queue_id: data.queue_id,
            thread_id,
            start_timestamp,
            end_timestamp,
            flags: data.flags,
            allocation_size: scratch.details[1],
        }
    });
}
