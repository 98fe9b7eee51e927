//! Copies, allocations and scratch memory, as events and records both describe them.
#![allow(unsafe_code)]

use wavetap_abi::sdk::*;

use crate::{AgentId, Correlation, Interval, QueueId, ThreadId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    HostToHost,
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
    Unknown,
}

/// An asynchronous copy of HSA's. One that HIP makes with a kernel is a dispatch instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryCopy {
    pub direction: Direction,
    pub source_agent: AgentId,
    pub source_address: u64,
    pub destination_agent: AgentId,
    pub destination_address: u64,
    pub bytes: u64,
    /// `None` until the copy has finished, and then if the GPU gave no times.
    pub time: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AllocationAction {
    Allocate,
    Free,
    /// Memory behind a handle of the virtual memory interface.
    AllocateVirtual,
    FreeVirtual,
    Unknown,
}

/// Memory taken from HSA, or given back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allocation {
    pub action: AllocationAction,
    /// Whose memory it is, where the SDK says.
    pub agent: Option<AgentId>,
    /// The address, or the handle of virtual memory. It is 0 until the allocation has succeeded.
    pub address: u64,
    pub bytes: u64,
    /// `None` until the call has returned.
    pub time: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScratchAction {
    Allocate,
    Free,
    /// The runtime takes it back from a queue that may be running.
    Reclaim,
    Unknown,
}

/// A change in the memory that a queue's kernels spill to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scratch {
    pub action: ScratchAction,
    pub agent: AgentId,
    pub queue: QueueId,
    /// Known once an allocation has ended, and 0 otherwise.
    pub bytes: u64,
    /// Only a record has it.
    pub time: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CopyRecord {
    /// The thread that submitted it.
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub copy: MemoryCopy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AllocationRecord {
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub allocation: Allocation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScratchRecord {
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub scratch: Scratch,
}

pub(crate) fn address(raw: rocprofiler_address_t) -> u64 {
    // SAFETY: each member of the union fills it, and any bits are a number.
    unsafe { raw.value }
}

/// A payload and a record name these fields alike.
macro_rules! copy {
    ($operation:expr, $raw:ident) => {
        MemoryCopy {
            direction: match $operation {
                ROCPROFILER_MEMORY_COPY_HOST_TO_HOST => Direction::HostToHost,
                ROCPROFILER_MEMORY_COPY_HOST_TO_DEVICE => Direction::HostToDevice,
                ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST => Direction::DeviceToHost,
                ROCPROFILER_MEMORY_COPY_DEVICE_TO_DEVICE => Direction::DeviceToDevice,
                _ => Direction::Unknown,
            },
            source_agent: AgentId($raw.src_agent_id.handle),
            source_address: address($raw.src_address),
            destination_agent: AgentId($raw.dst_agent_id.handle),
            destination_address: address($raw.dst_address),
            bytes: $raw.bytes,
            time: Interval::if_ended($raw.start_timestamp, $raw.end_timestamp),
        }
    };
}

macro_rules! allocation {
    ($operation:expr, $raw:ident) => {
        Allocation {
            action: match $operation {
                ROCPROFILER_MEMORY_ALLOCATION_ALLOCATE => AllocationAction::Allocate,
                ROCPROFILER_MEMORY_ALLOCATION_FREE => AllocationAction::Free,
                ROCPROFILER_MEMORY_ALLOCATION_VMEM_ALLOCATE => AllocationAction::AllocateVirtual,
                ROCPROFILER_MEMORY_ALLOCATION_VMEM_FREE => AllocationAction::FreeVirtual,
                _ => AllocationAction::Unknown,
            },
            agent: ($raw.agent_id.handle != 0).then_some(AgentId($raw.agent_id.handle)),
            address: address($raw.address),
            bytes: $raw.allocation_size,
            time: Interval::if_ended($raw.start_timestamp, $raw.end_timestamp),
        }
    };
}

impl MemoryCopy {
    pub(crate) fn new(operation: u32, raw: rocprofiler_callback_tracing_memory_copy_data_t) -> Self {
        copy!(rocprofiler_memory_copy_operation_t(operation), raw)
    }
}

impl CopyRecord {
    pub(crate) fn new(raw: rocprofiler_buffer_tracing_memory_copy_record_t) -> Self {
        Self {
            thread: ThreadId(raw.thread_id),
            correlation: Correlation::new(raw.correlation_id.internal, raw.correlation_id.external),
            copy: copy!(raw.operation, raw),
        }
    }
}

impl Allocation {
    pub(crate) fn new(operation: u32, raw: rocprofiler_callback_tracing_memory_allocation_data_t) -> Self {
        allocation!(rocprofiler_memory_allocation_operation_t(operation), raw)
    }
}

impl AllocationRecord {
    pub(crate) fn new(raw: rocprofiler_buffer_tracing_memory_allocation_record_t) -> Self {
        Self {
            thread: ThreadId(raw.thread_id),
            correlation: Correlation::nested(raw.correlation_id),
            allocation: allocation!(raw.operation, raw),
        }
    }
}

impl ScratchAction {
    fn new(operation: rocprofiler_scratch_memory_operation_t) -> Self {
        match operation {
            ROCPROFILER_SCRATCH_MEMORY_ALLOC => Self::Allocate,
            ROCPROFILER_SCRATCH_MEMORY_FREE => Self::Free,
            ROCPROFILER_SCRATCH_MEMORY_ASYNC_RECLAIM => Self::Reclaim,
            _ => Self::Unknown,
        }
    }
}

impl Scratch {
    pub(crate) fn new(operation: u32, raw: rocprofiler_callback_tracing_scratch_memory_data_t) -> Self {
        /// HSA's `HSA_AMD_TOOL_EVENT_SCRATCH_ALLOC_END`.
        const ALLOCATION_END: u32 = 2;
        Self {
            action: ScratchAction::new(rocprofiler_scratch_memory_operation_t(operation)),
            agent: AgentId(raw.agent_id.handle),
            queue: QueueId(raw.queue_id.handle),
            bytes: if raw.args_kind == ALLOCATION_END {
                // SAFETY: `args_kind` says which member of the union is set.
                unsafe { raw.args.alloc_end.size as u64 }
            } else {
                0
            },
            time: None,
        }
    }
}

impl ScratchRecord {
    pub(crate) fn new(raw: rocprofiler_buffer_tracing_scratch_memory_record_t) -> Self {
        Self {
            thread: ThreadId(raw.thread_id),
            correlation: Correlation::nested(raw.correlation_id),
            scratch: Scratch {
                action: ScratchAction::new(raw.operation),
                agent: AgentId(raw.agent_id.handle),
                queue: QueueId(raw.queue_id.handle),
                bytes: raw.allocation_size,
                time: Interval::if_ended(raw.start_timestamp, raw.end_timestamp),
            },
        }
    }
}
