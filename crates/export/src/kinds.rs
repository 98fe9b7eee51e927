//! The SDK's kinds and operations for a capture's events, and the groups that rocprofv3 files them in.

use wavetap_abi::sdk::*;
use wavetap_trace::{AllocationAction, Domain as Table, Event, MarkerKind, Outcome, Process};

use crate::Domain;

/// Records that share a CSV file, a JSON array and a table of statistics. In JSON's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    Kernel,
    Hip,
    Hsa,
    Marker,
    Rccl,
    Copy,
    Allocation,
    Scratch,
    RocDecode,
    RocJpeg,
    /// Calls whose function was lost to damage, or is from a later wavetap.
    Unknown,
}

impl Group {
    pub const ALL: [Self; 11] = [
        Self::Kernel,
        Self::Hip,
        Self::Hsa,
        Self::Marker,
        Self::Rccl,
        Self::Copy,
        Self::Allocation,
        Self::Scratch,
        Self::RocDecode,
        Self::RocJpeg,
        Self::Unknown,
    ];

    /// In lower case, it is also a JSON key and a Perfetto category.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kernel => "KERNEL_DISPATCH",
            Self::Hip => "HIP_API",
            Self::Hsa => "HSA_API",
            Self::Marker => "MARKER_API",
            Self::Rccl => "RCCL_API",
            Self::Copy => "MEMORY_COPY",
            Self::Allocation => "MEMORY_ALLOCATION",
            Self::Scratch => "SCRATCH_MEMORY",
            Self::RocDecode => "ROCDECODE_API",
            Self::RocJpeg => "ROCJPEG_API",
            Self::Unknown => "UNKNOWN_API",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub number: u32,
    pub name: &'static str,
    pub group: Group,
    pub domain: Option<Domain>,
}

macro_rules! kinds {
    ($($name:ident $constant:ident $group:ident $domain:expr;)*) => {$(
        pub const $name: &Kind = &Kind {
            number: $constant.0 as u32,
            name: stringify!($constant).split_at("ROCPROFILER_BUFFER_TRACING_".len()).1,
            group: Group::$group,
            domain: $domain,
        };
    )*};
}

kinds! {
    KERNEL ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH Kernel Some(Domain::Kernel);
    COPY ROCPROFILER_BUFFER_TRACING_MEMORY_COPY Copy Some(Domain::Copy);
    ALLOCATION ROCPROFILER_BUFFER_TRACING_MEMORY_ALLOCATION Allocation Some(Domain::Allocation);
    SCRATCH ROCPROFILER_BUFFER_TRACING_SCRATCH_MEMORY Scratch Some(Domain::Scratch);
    RANGE ROCPROFILER_BUFFER_TRACING_MARKER_CORE_RANGE_API Marker Some(Domain::Marker);
    CONTROL ROCPROFILER_BUFFER_TRACING_MARKER_CONTROL_API Marker Some(Domain::Marker);
    NAMING ROCPROFILER_BUFFER_TRACING_MARKER_NAME_API Marker Some(Domain::Marker);
    HIP ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API_EXT Hip Some(Domain::HipRuntime);
    COMPILER ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API_EXT Hip Some(Domain::HipCompiler);
    HSA ROCPROFILER_BUFFER_TRACING_HSA_CORE_API Hsa Some(Domain::HsaCore);
    AMD ROCPROFILER_BUFFER_TRACING_HSA_AMD_EXT_API Hsa Some(Domain::HsaAmd);
    IMAGE ROCPROFILER_BUFFER_TRACING_HSA_IMAGE_EXT_API Hsa Some(Domain::HsaImage);
    FINALIZER ROCPROFILER_BUFFER_TRACING_HSA_FINALIZE_EXT_API Hsa Some(Domain::HsaFinalizer);
    RCCL ROCPROFILER_BUFFER_TRACING_RCCL_API Rccl Some(Domain::Rccl);
    DECODE ROCPROFILER_BUFFER_TRACING_ROCDECODE_API_EXT RocDecode Some(Domain::RocDecode);
    JPEG ROCPROFILER_BUFFER_TRACING_ROCJPEG_API RocJpeg Some(Domain::RocJpeg);
    UNKNOWN ROCPROFILER_BUFFER_TRACING_NONE Unknown None;
}

pub fn of_table(table: Table) -> &'static Kind {
    match table {
        Table::HipRuntime => HIP,
        Table::HipCompiler => COMPILER,
        Table::HsaCore => HSA,
        Table::HsaAmdExt => AMD,
        Table::HsaImageExt => IMAGE,
        Table::HsaFinalizeExt => FINALIZER,
        Table::MarkerControl => CONTROL,
        Table::MarkerName => NAMING,
        Table::Rccl => RCCL,
        Table::RocDecode => DECODE,
        Table::RocJpeg => JPEG,
        Table::Unknown => UNKNOWN,
    }
}

#[inline]
pub fn of(event: &Event, process: &Process) -> &'static Kind {
    match event {
        Event::Call(call) => of_table(process.function(call.function).domain),
        Event::Marker(_) => RANGE,
        Event::Dispatch(_) => KERNEL,
        Event::Copy(_) => COPY,
        Event::Allocation(_) => ALLOCATION,
        Event::Scratch(_) => SCRATCH,
    }
}

/// The operations of the kinds that are not calls, by number.
pub fn operations(group: Group) -> &'static [&'static str] {
    match group {
        Group::Kernel => &["KERNEL_DISPATCH_NONE", "KERNEL_DISPATCH_ENQUEUE", "KERNEL_DISPATCH_COMPLETE"],
        Group::Marker => &["roctxMarkA", "roctxThreadRangeA", "roctxProcessRangeA"],
        Group::Copy => &[
            "MEMORY_COPY_NONE",
            "MEMORY_COPY_HOST_TO_HOST",
            "MEMORY_COPY_HOST_TO_DEVICE",
            "MEMORY_COPY_DEVICE_TO_HOST",
            "MEMORY_COPY_DEVICE_TO_DEVICE",
        ],
        Group::Allocation => &[
            "MEMORY_ALLOCATION_NONE",
            "MEMORY_ALLOCATION_ALLOCATE",
            "MEMORY_ALLOCATION_VMEM_ALLOCATE",
            "MEMORY_ALLOCATION_FREE",
            "MEMORY_ALLOCATION_VMEM_FREE",
        ],
        Group::Scratch => &[
            "SCRATCH_MEMORY_NONE",
            "SCRATCH_MEMORY_ALLOC",
            "SCRATCH_MEMORY_FREE",
            "SCRATCH_MEMORY_ASYNC_RECLAIM",
        ],
        _ => &[],
    }
}

pub fn operation(event: &Event, process: &Process) -> u32 {
    match event {
        Event::Call(call) => process.function(call.function).operation,
        Event::Marker(marker) => match marker.kind {
            MarkerKind::Mark => 0,
            MarkerKind::Nested => 1,
            MarkerKind::Free => 2,
        },
        Event::Dispatch(_) => 2,
        Event::Copy(copy) => copy.direction as u32,
        Event::Allocation(allocation) => match allocation.action {
            AllocationAction::Unknown => 0,
            AllocationAction::Allocate => 1,
            AllocationAction::AllocateVirtual => 2,
            AllocationAction::Free => 3,
            AllocationAction::FreeVirtual => 4,
        },
        Event::Scratch(scratch) => scratch.action as u32,
    }
}

/// `complete`, `unfinished` or `untimed`.
pub fn state(event: &Event) -> &'static str {
    match event {
        Event::Dispatch(it) if it.outcome == Outcome::Untimed => "untimed",
        Event::Copy(it) if it.outcome == Outcome::Untimed => "untimed",
        _ if event.in_flight() => "unfinished",
        _ => "complete",
    }
}
