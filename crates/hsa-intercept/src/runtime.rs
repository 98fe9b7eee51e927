//! Our own calls into the runtime. They go past every hook, so no tool sees them.
//!
//! # Safety
//! Each call gives the signature that `hsa.h` or `hsa_ext_amd.h` gives for its slot.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr;

use wavetap_abi::hsa::{amd_ext, core};

use crate::AgentFacts;
use crate::aql::RawQueue;
use crate::signal::Signal;

pub(crate) type Status = u32;
pub(crate) const SUCCESS: Status = 0;
pub(crate) const ERROR: Status = 0x1000;

/// Calls the runtime's own function. Gives `None` if it has no such function.
macro_rules! call {
    ($part:ident[$function:expr]($($argument:expr => $type:ty),*) -> $result:ty) => {
        $crate::table::original::<unsafe extern "C" fn($($type),*) -> $result>($crate::Part::$part, $function)
            .map(|function| function($($argument),*))
    };
}
pub(crate) use call;

/// An `hsa_*_get_info` function.
pub(crate) type Getter = unsafe extern "C" fn(u64, u32, *mut c_void) -> Status;

/// Reads an attribute.
///
/// # Safety
/// `object` is a live handle of the getter's kind, and the attribute is at most a `T`.
pub(crate) unsafe fn get<T>(getter: Option<Getter>, object: u64, attribute: u32, mut value: T) -> Option<T> {
    // SAFETY: the caller vouches for the handle and the size.
    (unsafe { getter?(object, attribute, (&raw mut value).cast()) } == SUCCESS).then_some(value)
}

/// Adds its handle to the `Vec<u64>` that `list` points to.
pub(crate) unsafe extern "C" fn collect(handle: u64, list: *mut c_void) -> Status {
    // SAFETY: every iteration that names this callback passes such a vector.
    unsafe { (*list.cast::<Vec<u64>>()).push(handle) };
    SUCCESS
}

/// An `hsa_agent_t` that the runtime has handed out or accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Agent(pub u64);

const DEVICE: u32 = 17;
const CPU: u64 = 0;
const GPU: u64 = 1;

impl Agent {
    /// The CPUs and GPUs. ROCr also lists a Ryzen AI's neural processor.
    pub fn all() -> Vec<Self> {
        let mut handles = Vec::<u64>::new();
        // SAFETY: see the module; `collect` gets its vector.
        unsafe {
            call!(Core[core::hsa_iterate_agents](
                collect => unsafe extern "C" fn(u64, *mut c_void) -> Status, (&raw mut handles).cast() => *mut c_void
            ) -> Status)
        };
        handles
            .into_iter()
            .map(Self)
            .filter(|agent| matches!(agent.number(DEVICE), Some(CPU | GPU)))
            .collect()
    }

    /// Its memory pools. A pool and the region of the same memory have one handle.
    pub fn pools(self) -> Vec<u64> {
        type Visitor = unsafe extern "C" fn(u64, *mut c_void) -> Status;
        let mut handles = Vec::<u64>::new();
        let list = (&raw mut handles).cast();
        // SAFETY: see the module; `collect` gets its vector.
        unsafe {
            call!(AmdExt[amd_ext::hsa_amd_agent_iterate_memory_pools](self.0 => u64, collect => Visitor, list => *mut c_void) -> Status)
        };
        handles
    }

    /// No attribute that we read is longer than 64 bytes; shorter ones are little-endian.
    fn attribute(self, attribute: u32) -> Option<[u8; 64]> {
        // SAFETY: the handle is the runtime's, and the room is enough for every attribute below.
        let words = unsafe {
            get(
                crate::table::original(crate::Part::Core, core::hsa_agent_get_info),
                self.0,
                attribute,
                [0u64; 8],
            )?
        };
        Some(std::array::from_fn(|index| words[index / 8].to_le_bytes()[index % 8]))
    }

    fn number(self, attribute: u32) -> Option<u64> {
        self.attribute(attribute)?.first_chunk().copied().map(u64::from_le_bytes)
    }

    fn text(self, attribute: u32) -> String {
        let bytes = self.attribute(attribute).unwrap_or([0; 64]);
        String::from_utf8_lossy(CStr::from_bytes_until_nul(&bytes).map_or(&bytes, CStr::to_bytes))
            .into_owned()
    }

    pub fn name(self) -> String {
        self.text(0)
    }

    pub fn facts(self) -> AgentFacts {
        const WAVEFRONT_SIZE: u32 = 6;
        const COMPUTE_UNIT_COUNT: u32 = 0xa002;
        const DRIVER_NODE_ID: u32 = 0xa004;
        const BDFID: u32 = 0xa006;
        const PRODUCT_NAME: u32 = 0xa009;
        const DOMAIN: u32 = 0xa00f;
        const DRIVER_UID: u32 = 0xa112;
        let number = |attribute| self.number(attribute).unwrap_or(0) as u32;
        AgentFacts {
            is_gpu: self.number(DEVICE) == Some(GPU),
            name: self.name(),
            product_name: self.text(PRODUCT_NAME),
            node: number(DRIVER_NODE_ID),
            pci_domain: number(DOMAIN),
            pci_location: number(BDFID),
            compute_units: number(COMPUTE_UNIT_COUNT),
            wavefront_size: number(WAVEFRONT_SIZE),
            driver_id: Some(number(DRIVER_UID)).filter(|&id| id != 0),
        }
    }

    pub fn ticks_per_second(self) -> Option<u64> {
        const TIMESTAMP_FREQUENCY: u32 = 0xa016;
        self.number(TIMESTAMP_FREQUENCY).filter(|&hz| hz != 0)
    }

    /// The runtime's own idea of a tick's host time.
    pub fn convert_tick(self, tick: u64) -> Option<u64> {
        let mut system_tick = 0;
        // SAFETY: see the module.
        let status = unsafe {
            call!(AmdExt[amd_ext::hsa_amd_profiling_convert_tick_to_system_domain](
                self.0 => u64, tick => u64, &mut system_tick => *mut u64
            ) -> Status)
        };
        let hz = system_ticks_per_second().filter(|_| status == Some(SUCCESS))?;
        u64::try_from(u128::from(system_tick) * 1_000_000_000 / u128::from(hz)).ok()
    }
}

fn system_number(attribute: u32) -> Option<u64> {
    let mut number = 0u64;
    // SAFETY: see the module; no attribute that we read is longer, and shorter ones are little-endian.
    let status = unsafe {
        call!(Core[core::hsa_system_get_info](attribute => u32, &mut number => *mut u64) -> Status)
    };
    (status == Some(SUCCESS)).then_some(number)
}

/// The clock on which the runtime times the copies that the CPU performs.
pub(crate) fn system_tick() -> Option<u64> {
    system_number(2)
}

/// `None` once the runtime has shut down.
pub(crate) fn system_ticks_per_second() -> Option<u64> {
    system_number(3).filter(|&hz| hz != 0)
}

/// As major * 10000 + minor * 100.
pub fn runtime_version() -> u64 {
    system_number(0).unwrap_or(0) * 10_000 + system_number(1).unwrap_or(0) * 100
}

/// A signal of value 1 that raises no interrupt.
pub(crate) fn create_quiet_signal() -> Option<Signal> {
    const GPU_ONLY: u64 = 1;
    let mut handle = 0;
    // SAFETY: see the module; the signal lives until `destroy_signal`.
    unsafe {
        let status = call!(AmdExt[amd_ext::hsa_amd_signal_create](
            1 => i64, 0 => u32, ptr::null() => *const u64, GPU_ONLY => u64, &mut handle => *mut u64
        ) -> Status);
        Signal::from_handle(handle).filter(|_| status == Some(SUCCESS))
    }
}

pub(crate) fn destroy_signal(signal: Signal) {
    // SAFETY: see the module.
    unsafe { call!(Core[core::hsa_signal_destroy](signal.handle() => u64) -> Status) };
}

/// Does what the GPU does to a completion signal: lowers it by one and wakes its waiters.
pub(crate) fn complete_signal(signal: Signal) {
    // SAFETY: see the module.
    unsafe { call!(Core[core::hsa_signal_subtract_screlease](signal.handle() => u64, 1 => i64) -> ()) };
}

#[inline]
pub(crate) fn ring_doorbell(queue: RawQueue, index: u64) {
    // SAFETY: see the module.
    unsafe {
        call!(Core[core::hsa_signal_store_screlease](queue.doorbell() => u64, index as i64 => i64) -> ())
    };
}

pub(crate) fn enable_queue_profiling(queue: RawQueue) {
    // SAFETY: see the module.
    unsafe {
        call!(AmdExt[amd_ext::hsa_amd_profiling_set_profiler_enabled](queue.address() => u64, 1 => i32) -> Status)
    };
}

pub(crate) fn enable_copy_profiling() {
    // SAFETY: see the module.
    unsafe { call!(AmdExt[amd_ext::hsa_amd_profiling_async_copy_enable](true => bool) -> Status) };
}

pub(crate) fn names_queues_agents() -> bool {
    // SAFETY: that slot holds a getter.
    unsafe { crate::table::original::<Getter>(crate::Part::AmdExt, amd_ext::hsa_amd_queue_get_info) }
        .is_some()
}

/// `None` before ROCm 6.2.
pub(crate) fn agent_of(queue: RawQueue) -> Option<Agent> {
    const AGENT: u32 = 0;
    // SAFETY: the queue is live, and this attribute is a handle.
    unsafe {
        get(
            crate::table::original(crate::Part::AmdExt, amd_ext::hsa_amd_queue_get_info),
            queue.address(),
            AGENT,
            0,
        )
        .map(Agent)
    }
}
