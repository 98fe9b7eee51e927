//! HSA's allocations, and changes in a queue's scratch memory.
#![allow(unsafe_code)]

use wavetap_abi::sdk::*;
use wavetap_preload::time;
use wavetap_tool::Result;
use wavetap_trace::record::{self, Record};
use wavetap_trace::settings::Traced;
use wavetap_trace::{AllocationAction, ScratchAction};

use crate::sdk::{Context, Event};
use crate::{gpu, recorder};

pub fn subscribe(recording: Context, traced: Traced) -> Result<()> {
    if traced.has(Traced::ALLOCATION) {
        recording.on(ROCPROFILER_CALLBACK_TRACING_MEMORY_ALLOCATION, &[], allocation)?;
    }
    if traced.has(Traced::SCRATCH) {
        recording.on(ROCPROFILER_CALLBACK_TRACING_SCRATCH_MEMORY, &[], scratch)?;
    }
    Ok(())
}

fn write(event: Event<'_>, beginning: impl Record, end: impl Record) {
    if event.enters() {
        *event.slot = gpu::fresh_id();
        recorder::begin(|lane, _, recorder| {
            recorder.define_agents();
            lane.push(time::now_ns(), *event.slot, beginning);
        });
    } else {
        recorder::end(|lane| lane.push(time::now_ns(), *event.slot, end));
    }
}

fn allocation(event: Event<'_>) {
    // SAFETY: this is the kind's payload.
    let data: &rocprofiler_callback_tracing_memory_allocation_data_t = unsafe { event.payload() };
    let action = match rocprofiler_memory_allocation_operation_t(event.operation()) {
        ROCPROFILER_MEMORY_ALLOCATION_ALLOCATE => AllocationAction::Allocate,
        ROCPROFILER_MEMORY_ALLOCATION_FREE => AllocationAction::Free,
        ROCPROFILER_MEMORY_ALLOCATION_VMEM_ALLOCATE => AllocationAction::AllocateVirtual,
        ROCPROFILER_MEMORY_ALLOCATION_VMEM_FREE => AllocationAction::FreeVirtual,
        _ => AllocationAction::Unknown,
    };
    // SAFETY: each member of the union fills it, and any bits are a number.
    let address = unsafe { data.address.value };
    let beginning = record::Allocation { correlation: event.correlation(), action: action as u64 };
    write(
        event,
        beginning,
        record::AllocationEnd { address, bytes: data.allocation_size, agent: data.agent_id.handle },
    );
}

fn scratch(event: Event<'_>) {
    /// HSA's `HSA_AMD_TOOL_EVENT_SCRATCH_ALLOC_END`.
    const ALLOCATION_END: u32 = 2;
    // SAFETY: this is the kind's payload.
    let data: &rocprofiler_callback_tracing_scratch_memory_data_t = unsafe { event.payload() };
    let action = match rocprofiler_scratch_memory_operation_t(event.operation()) {
        ROCPROFILER_SCRATCH_MEMORY_ALLOC => ScratchAction::Allocate,
        ROCPROFILER_SCRATCH_MEMORY_FREE => ScratchAction::Free,
        ROCPROFILER_SCRATCH_MEMORY_ASYNC_RECLAIM => ScratchAction::Reclaim,
        _ => ScratchAction::Unknown,
    };
    let bytes = match data.args_kind {
        // SAFETY: `args_kind` says which member of the union is set.
        ALLOCATION_END => unsafe { data.args.alloc_end.size as u64 },
        _ => 0,
    };
    let beginning = record::Scratch {
        correlation: event.correlation(),
        action: action as u64,
        agent: data.agent_id.handle,
        queue: data.queue_id.handle,
        flags: data.flags.0.into(),
    };
    write(event, beginning, record::ScratchEnd { bytes });
}
