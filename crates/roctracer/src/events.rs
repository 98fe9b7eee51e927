//! The domain `HSA_EVT`, worked out from HSA's memory calls and the SDK's code object events.
#![allow(unsafe_code)]

mod queries;

use std::ffi::{CStr, c_void};
use std::{ptr, slice};

use wavetap_abi::hsa::{amd_ext, core};
use wavetap_abi::roctracer::*;
use wavetap_abi::sdk::*;

use self::queries::Hsa;
use crate::domain::Domain;
use crate::error::Result;
use crate::sdk::{Context, Event};
use crate::switches;

pub(crate) fn trace(context: Context) -> Result {
    let calls = [core::hsa_memory_allocate, core::hsa_memory_assign_agent, core::hsa_memory_copy];
    context.trace_events(
        ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API,
        &calls.map(|slot| slot as i32),
        on_core_call,
    )?;
    let calls = [
        amd_ext::hsa_amd_memory_pool_allocate,
        amd_ext::hsa_amd_memory_pool_free,
        amd_ext::hsa_amd_agents_allow_access,
    ];
    context.trace_events(
        ROCPROFILER_CALLBACK_TRACING_HSA_AMD_EXT_API,
        &calls.map(|slot| slot as i32),
        on_amd_call,
    )?;
    let load = [ROCPROFILER_CODE_OBJECT_LOAD.0 as i32];
    context.trace_events(ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, &load, on_code_object)
}

/// Tells the client of an event, if it wants that one. `fill` runs only then.
fn tell(event: hsa_evt_id_t, fill: impl FnOnce(&mut hsa_evt_data_t)) {
    if let Some(callback) = switches::callback(Domain::HsaEvents, event.0) {
        let mut data = hsa_evt_data_t::default();
        fill(&mut data);
        callback.call(Domain::HsaEvents, event.0, &mut data);
    }
}

fn pointer(word: u64) -> *const c_void {
    ptr::with_exposed_provenance(word as usize)
}

fn tell_allocation(address: u64, size: u64, segment_and_flags: impl FnOnce(&Hsa) -> (u32, u32)) {
    tell(HSA_EVT_ID_ALLOCATE, |data| {
        let (segment, global_flag) = Hsa::get().map(segment_and_flags).unwrap_or_default();
        let (ptr, size) = (pointer(address), size as usize);
        data.allocate = hsa_evt_data_t_allocate { ptr, size, segment, global_flag, is_code: 0 };
    });
}

fn tell_access(address: u64, agent: u64) {
    tell(HSA_EVT_ID_DEVICE, |data| {
        let (r#type, id) = Hsa::get().map(|hsa| hsa.type_and_id(agent)).unwrap_or_default();
        data.device =
            hsa_evt_data_t_device { r#type, id, agent: hsa_agent_t { handle: agent }, ptr: pointer(address) };
    });
}

/// The words of an HSA call's first four arguments, and whether it has returned with success.
///
/// # Safety
/// The payload is that of an HSA call that returns a status.
unsafe fn arguments(event: &Event) -> ([u64; 4], bool) {
    // SAFETY: the caller's promise.
    unsafe {
        let call = &*event.payload.cast::<rocprofiler_callback_tracing_hsa_api_data_t>();
        let succeeded = event.phase == ROCPROFILER_CALLBACK_PHASE_EXIT && call.retval.uint32_t_retval == 0;
        (std::array::from_fn(|index| call.args.words[index]), succeeded)
    }
}

unsafe fn on_core_call(event: &Event, _: &mut u64) {
    // SAFETY: only these calls are traced, and one that succeeded has valid pointers.
    unsafe {
        match (event.operation as usize, arguments(event)) {
            (core::hsa_memory_allocate, ([region, size, result, _], true)) => {
                tell_allocation(pointer(result).cast::<u64>().read(), size, |hsa| hsa.of_region(region));
            }
            (core::hsa_memory_assign_agent, ([address, agent, ..], true)) => tell_access(address, agent),
            (core::hsa_memory_copy, ([to, from, size, _], true)) => tell(HSA_EVT_ID_MEMCOPY, |data| {
                data.memcopy =
                    hsa_evt_data_t_memcopy { dst: pointer(to), src: pointer(from), size: size as usize };
            }),
            _ => {}
        }
    }
}

unsafe fn on_amd_call(event: &Event, _: &mut u64) {
    // SAFETY: only these calls are traced, and one that succeeded has valid pointers.
    unsafe {
        match (event.operation as usize, arguments(event)) {
            (amd_ext::hsa_amd_memory_pool_allocate, ([pool, size @ (1..), _, result], true)) => {
                let address = pointer(result).cast::<u64>().read();
                tell_allocation(address, size, |hsa| hsa.of_pool(pool));
                let wanted =
                    switches::callback(Domain::HsaEvents, HSA_EVT_ID_DEVICE.0).and_then(|_| Hsa::get());
                wanted
                    .into_iter()
                    .flat_map(|hsa| hsa.users_of(pool))
                    .for_each(|agent| tell_access(address, agent));
            }
            // Before the memory is gone, and another thread can be given its address.
            (amd_ext::hsa_amd_memory_pool_free, ([address, ..], _))
                if event.phase == ROCPROFILER_CALLBACK_PHASE_ENTER =>
            {
                tell_allocation(address, 0, |_| (0, 0));
            }
            (amd_ext::hsa_amd_agents_allow_access, ([count, agents @ (1..), _, address], true)) => {
                let agents = slice::from_raw_parts(pointer(agents).cast::<u64>(), count as u32 as usize);
                agents.iter().for_each(|&agent| tell_access(address, agent));
            }
            _ => {}
        }
    }
}

unsafe fn on_code_object(event: &Event, _: &mut u64) {
    // SAFETY: the payload is a code object's, whose URI is a C string.
    let (object, uri) = unsafe {
        let object = &*event.payload.cast::<rocprofiler_callback_tracing_code_object_load_data_t>();
        (object, CStr::from_ptr(object.uri))
    };
    // The descriptor of a file shares its place with the base of a block of memory.
    let (storage_file, memory_base, memory_size) = match object.storage_type {
        ROCPROFILER_CODE_OBJECT_STORAGE_TYPE_FILE => (object.memory_base as i32, 0, 0),
        _ => (-1, object.memory_base, object.memory_size),
    };
    tell(HSA_EVT_ID_CODEOBJ, |data| {
        data.codeobj = hsa_evt_data_t_codeobj {
            storage_type: object.storage_type.0,
            storage_file,
            memory_base,
            memory_size,
            load_base: object.load_base,
            load_size: object.load_size,
            load_delta: object.load_delta as u64,
            uri_length: uri.count_bytes() as u32,
            uri: uri.as_ptr(),
            unload: (event.phase == ROCPROFILER_CALLBACK_PHASE_UNLOAD).into(),
        };
    });
}
