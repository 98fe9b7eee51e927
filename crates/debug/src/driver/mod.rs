//! The kernel driver's debug interface, as a trait so that tests can make it misbehave.
//!
//! Every call gives [`Error::Exited`](crate::Error::Exited) once the target is gone.

mod kfd;
mod notifier;

use std::os::fd::BorrowedFd;

pub(crate) use kfd::Kfd;
pub(crate) use notifier::Notifier;

use crate::{Result, WatchKind};

/// Masks of the driver's exception codes.
pub(crate) mod raised {
    /// Abort, trap, math, illegal instruction, memory violation and aperture violation.
    pub const WAVE: u64 = 0x3f;
    pub const NEW_QUEUE: u64 = 1 << 30;
    pub const DEVICE_MEMORY_VIOLATION: u64 = 1 << 32;
    pub const RUNTIME: u64 = 1 << 47;
}

/// Marks that suspending and resuming leave in a queue id.
pub(crate) const QUEUE_INVALID: u32 = 1 << 31;
pub(crate) const QUEUE_FAILED: u32 = 1 << 30;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RuntimeInfo {
    pub r_debug: u64,
    pub state: u32,
    pub ttmp_setup: u32,
}

impl RuntimeInfo {
    pub const DISABLED: u32 = 0;
    pub const ENABLED: u32 = 1;
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DeviceEntry {
    pub raised: u64,
    pub apertures: [u64; 6],
    pub gpu_id: u32,
    pub location_id: u32,
    pub vendor_id: u32,
    pub device_id: u32,
    pub revision_id: u32,
    pub subsystem: [u32; 2],
    pub firmware_version: u32,
    pub gfx_target_version: u32,
    pub simd_count: u32,
    pub max_waves_per_simd: u32,
    pub array_count: u32,
    pub arrays_per_engine: u32,
    pub xcc_count: u32,
    pub capability: u32,
    pub debug_properties: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct QueueEntry {
    pub raised: u64,
    pub ring: u64,
    pub write_index: u64,
    pub read_index: u64,
    pub save_area: u64,
    pub queue_id: u32,
    pub gpu_id: u32,
    pub ring_size: u32,
    pub kind: u32,
    pub save_area_size: u32,
    pub reserved: u32,
}

const _: () = assert!(size_of::<DeviceEntry>() == 120 && size_of::<QueueEntry>() == 64);

/// Exceptions, with the GPU and queue that they are of if they have any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Raised {
    pub mask: u64,
    pub gpu_id: u32,
    pub queue_id: u32,
}

impl Raised {
    pub const NOBODY: u32 = u32::MAX;
    pub const RUNTIME: Self = Self { mask: raised::RUNTIME, gpu_id: Self::NOBODY, queue_id: Self::NOBODY };
}

pub(crate) trait Driver: Send {
    /// Starts debugging, subscribed to the runtime's coming and going.
    fn enable(&mut self, notifier: BorrowedFd) -> Result<RuntimeInfo>;
    fn disable(&mut self) -> Result<()>;
    fn subscribe(&mut self, mask: u64) -> Result<()>;
    /// The next source with a subscribed exception. Those in `clear` are not reported again.
    fn next_raised(&mut self, clear: u64) -> Result<Option<Raised>>;
    /// Reads and clears the runtime's exception.
    fn take_runtime_info(&mut self) -> Result<RuntimeInfo>;
    /// What a GPU's memory violation was, while that is not cleared. `None` if the driver doesn't say.
    fn violation(&mut self, _gpu_id: u32) -> Option<crate::Violation> {
        None
    }
    fn pass_to_runtime(&mut self, raised: Raised) -> Result<()>;

    /// Fills what fits, and returns how many there are.
    fn devices(&mut self, entries: &mut [DeviceEntry]) -> Result<usize>;
    /// As [`Self::devices`]. A queue is marked new only in the first answer that holds it.
    fn queues(&mut self, entries: &mut [QueueEntry]) -> Result<usize>;
    /// Also clears the queues' wave exceptions. Ids that fail are marked in place.
    fn suspend(&mut self, ids: &mut [u32]) -> Result<()>;
    fn resume(&mut self, ids: &mut [u32]) -> Result<()>;

    fn halt_new_waves(&mut self, halt: bool) -> Result<()>;
    fn watch_in_new_waves(&mut self, watch: bool) -> Result<()>;
    fn set_precision(&mut self, memory: bool, arithmetic: bool) -> Result<()>;
    /// Returns the slot that it took.
    fn set_watch(&mut self, gpu_id: u32, address: u64, size: u64, kind: WatchKind) -> Result<u32>;
    fn clear_watch(&mut self, gpu_id: u32, slot: u32) -> Result<()>;

    /// Returns how many bytes there were, which may be none.
    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize>;
    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<usize>;
}
