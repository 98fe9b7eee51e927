//! The arguments of KFD's ioctls, as far as they are used here. Some have grown over time, and
//! only at the end.
#![allow(unsafe_code)]

/// # Safety
/// Any bytes are a valid value, and there is no padding.
pub unsafe trait Plain: Copy + Default {}

// SAFETY: it is an integer.
unsafe impl Plain for u32 {}

macro_rules! structures {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* })+) => {$(
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name { $(pub $field: $type),* }
        const _: () = assert!(size_of::<$name>() == 0 $(+ size_of::<$type>())*);
        // SAFETY: the fields are integers, and the assertion rules padding out.
        unsafe impl Plain for $name {}
    )+};
}

structures! {
    Nothing {}
    Version { major: u32, minor: u32 }
    /// The argument of the calls that name one queue or event.
    Id { id: u32 }
    Handle { handle: u64 }
    XnackMode { enabled: i32 }
    ClockCounters { gpu: u64, cpu: u64, system: u64, system_frequency: u64, gpu_id: u32, pad: u32 }
    Apertures { list: u64, count: u32, pad: u32 }
    Aperture { lds: [u64; 2], scratch: [u64; 2], gpuvm: [u64; 2], gpu_id: u32, pad: u32 }
    AvailableMemory { bytes: u64, gpu_id: u32, pad: u32 }
    Allocate { address: u64, bytes: u64, handle: u64, mmap_offset: u64, gpu_id: u32, flags: u32 }
    Map { handle: u64, gpu_ids: u64, count: u32, done: u32 }
    ExportDmaBuffer { handle: u64, flags: u32, fd: i32 }
    DmaBufferInfo { bytes: u64, metadata: u64, metadata_bytes: u32, gpu_id: u32, flags: u32, fd: i32 }
    ImportDmaBuffer { address: u64, handle: u64, gpu_id: u32, fd: i32 }
    ExportIpc { handle: u64, name: [u32; 4], gpu_id: u32, flags: u32 }
    ImportIpc { handle: u64, address: u64, mmap_offset: u64, name: [u32; 4], gpu_id: u32, flags: u32 }
    CreateQueue {
        ring: u64, write_pointer: u64, read_pointer: u64, doorbell_offset: u64,
        ring_bytes: u32, gpu_id: u32, kind: u32, percentage: u32, priority: u32, id: u32,
        end_of_pipe: [u64; 2], save_area: u64, save_area_bytes: u32, control_stack_bytes: u32
    }
    RuntimeEnable { r_debug: u64, mode: u32, capabilities: u32 }
    DebugTrap { pid: u32, operation: u32, fields: [u32; 6] }
    TrapHandler { code: u64, memory: u64, gpu_id: u32, pad: u32 }
    UpdateQueue { ring: u64, id: u32, ring_bytes: u32, percentage: u32, priority: u32 }
    CreateEvent { page_offset: u64, trigger_data: u32, kind: u32, auto_reset: u32, node: u32, id: u32, slot: u32 }
    WaitEvents { list: u64, count: u32, for_all: u32, timeout_ms: u32, result: u32 }
    /// `data` is a union. A signal has its age in the first word. A memory exception has four
    /// 32-bit flags (not present, read only, no execute, imprecise), the address, the GPU's id
    /// and an error type.
    EventData { data: [u64; 4], extension: u64, id: u32, pad: u32 }
}

pub mod memory_flag {
    pub const VRAM: u32 = 1 << 0;
    pub const HOST: u32 = 1 << 1;
    pub const USERPTR: u32 = 1 << 2;
    pub const PUBLIC: u32 = 1 << 29;
    /// The flags that an importer is told.
    pub const PLACE: u32 = VRAM | HOST | PUBLIC;
    pub const WRITABLE: u32 = 1 << 31;
}

pub mod queue_kind {
    pub const SDMA: u32 = 1;
    pub const AQL: u32 = 2;
    pub const SDMA_XGMI: u32 = 3;
    pub const SDMA_BY_ENGINE: u32 = 4;
}

pub mod event_kind {
    pub const SIGNAL: u32 = 0;
    pub const DEBUG: u32 = 5;
    pub const MEMORY: u32 = 8;
}

pub mod wait_result {
    pub const COMPLETE: u32 = 0;
    pub const TIMEOUT: u32 = 1;
    pub const FAILED: u32 = 2;
}
