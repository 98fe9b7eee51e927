//! One run of a kernel, as events and records both describe it.

use wavetap_abi::sdk::{rocprofiler_dim3_t, rocprofiler_kernel_dispatch_info_t};

use crate::AgentId;

/// A kernel on one GPU. A [`KernelSymbol`](crate::KernelSymbol) names it before its first dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KernelId(pub u64);

/// A hardware queue. Several HIP streams may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueueId(pub u64);

/// A span of `CLOCK_BOOTTIME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Interval {
    pub start_ns: u64,
    pub end_ns: u64,
}

impl Interval {
    pub(crate) fn if_ended(start_ns: u64, end_ns: u64) -> Option<Self> {
        (end_ns != 0).then_some(Self { start_ns, end_ns })
    }

    pub fn duration_ns(self) -> u64 {
        self.end_ns.saturating_sub(self.start_ns)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispatch {
    /// Counts from 1 across the process.
    pub id: u64,
    pub kernel: KernelId,
    pub agent: AgentId,
    pub queue: QueueId,
    /// `None` until the kernel has finished, and then if the GPU gave no times.
    pub time: Option<Interval>,
    /// In work-items, not in workgroups.
    pub grid_size: [u32; 3],
    pub workgroup_size: [u32; 3],
    pub private_segment_bytes: u32,
    pub group_segment_bytes: u32,
}

impl Dispatch {
    pub(crate) fn new(info: &rocprofiler_kernel_dispatch_info_t, start_ns: u64, end_ns: u64) -> Self {
        let array = |size: rocprofiler_dim3_t| [size.x, size.y, size.z];
        Self {
            id: info.dispatch_id,
            kernel: KernelId(info.kernel_id),
            agent: AgentId(info.agent_id.handle),
            queue: QueueId(info.queue_id.handle),
            time: Interval::if_ended(start_ns, end_ns),
            grid_size: array(info.grid_size),
            workgroup_size: array(info.workgroup_size),
            private_segment_bytes: info.private_segment_size,
            group_segment_bytes: info.group_segment_size,
        }
    }
}
