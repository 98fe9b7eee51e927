//! Callbacks for code objects and their kernels.
//!
//! Each context hears of each code object once. One that starts late is told of those that are
//! loaded already, so that it can name every kernel that it sees.

use std::time::Duration;

use wavetap_abi::sdk::*;
use wavetap_hsa_intercept::{self as intercept, CodeObject, Kernel, Storage};
use wavetap_preload::thread;

use crate::context::{self, Context, Event, Phase, payload};
use crate::correlation::Ids;
use crate::deferred;
use crate::foreign::user_data;
use crate::hip::host_functions;

const KIND: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT;
const OBJECT: u32 = ROCPROFILER_CODE_OBJECT_LOAD.0;
const KERNEL: u32 = ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER.0;

fn listens(context: &Context) -> bool {
    context.callback(KIND, OBJECT).is_some()
        || context.callback(KIND, KERNEL).is_some()
        || host_functions::listens(context)
}

pub(crate) fn loaded(object: &CodeObject) {
    context::running().for_each(|context| announce(context, object));
}

pub(crate) fn catch_up(context: &Context) {
    if listens(context) {
        intercept::code_objects().into_iter().for_each(|object| announce(context, object));
    }
}

pub(crate) fn unloading(object: &CodeObject) {
    // A tool may forget a kernel's name now, so its completions go first.
    deferred::catch_up(Duration::from_millis(100));
    context::running().for_each(|context| retract(context, object));
    host_functions::unloading(object);
}

/// The context's tool is about to be finalized.
pub(crate) fn retract_all(context: &Context) {
    intercept::code_objects().into_iter().for_each(|object| retract(context, object));
}

/// The word that a tool keeps from the load of an object, and of each of its kernels, to the unload.
pub(crate) type Kept = Vec<u64>;

fn announce(context: &Context, object: &CodeObject) {
    let is_new = |known: &mut std::collections::HashMap<u64, Kept>| {
        !known.contains_key(&object.id) && known.insert(object.id, Kept::new()).is_none()
    };
    if !listens(context) || !is_new(&mut context.code_objects.lock()) {
        return;
    }
    let phase = ROCPROFILER_CALLBACK_PHASE_LOAD;
    let mut kept = vec![call(context, OBJECT, phase, object_data(object), 0)];
    kept.extend(
        object.kernels.iter().map(|kernel| call(context, KERNEL, phase, kernel_data(object, kernel), 0)),
    );
    if let Some(entry) = context.code_objects.lock().get_mut(&object.id) {
        *entry = kept;
    }
    host_functions::announce(context, object);
}

fn retract(context: &Context, object: &CodeObject) {
    let Some(kept) = context.code_objects.lock().remove(&object.id) else { return };
    let (phase, mut kept) = (ROCPROFILER_CALLBACK_PHASE_UNLOAD, kept.into_iter());
    call(context, OBJECT, phase, object_data(object), kept.next().unwrap_or(0));
    for kernel in &object.kernels {
        call(context, KERNEL, phase, kernel_data(object, kernel), kept.next().unwrap_or(0));
    }
}

fn call<T>(context: &Context, operation: u32, phase: Phase, mut data: T, kept: u64) -> u64 {
    let thread = thread::id();
    let event =
        Event { kind: KIND, operation, thread, ids: Ids::default(), external: context.external.top(thread) };
    let mut kept = user_data(kept);
    context.call(&event, phase, payload(&mut data), &mut kept);
    crate::foreign::value_of(kept)
}

fn object_data(object: &CodeObject) -> rocprofiler_callback_tracing_code_object_load_data_t {
    // The descriptor of a file shares its place with the base of a block of memory.
    let (storage_type, memory_base, memory_size) = match object.storage {
        Storage::Unknown => (ROCPROFILER_CODE_OBJECT_STORAGE_TYPE_NONE, 0, 0),
        Storage::File { descriptor } => {
            (ROCPROFILER_CODE_OBJECT_STORAGE_TYPE_FILE, (descriptor as u32).into(), 0)
        }
        Storage::Memory { base, size } => (ROCPROFILER_CODE_OBJECT_STORAGE_TYPE_MEMORY, base, size),
    };
    rocprofiler_callback_tracing_code_object_load_data_t {
        size: size_of::<rocprofiler_callback_tracing_code_object_load_data_t>() as u64,
        code_object_id: object.id,
        agent_id: rocprofiler_agent_id_t { handle: object.agent },
        hsa_agent: hsa_agent_t { handle: object.hsa_agent },
        uri: object.uri.as_ptr(),
        load_base: object.load_base,
        load_size: object.load_size,
        load_delta: object.load_delta,
        storage_type,
        memory_base,
        memory_size,
    }
}

fn kernel_data(
    object: &CodeObject,
    kernel: &Kernel,
) -> rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t {
    rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t {
        size: size_of::<rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t>() as u64,
        kernel_id: kernel.id,
        code_object_id: object.id,
        kernel_name: kernel.name.as_ptr(),
        kernel_object: kernel.object,
        kernarg_segment_size: kernel.kernarg_size,
        kernarg_segment_alignment: kernel.kernarg_alignment,
        group_segment_size: kernel.group_segment_size,
        private_segment_size: kernel.private_segment_size,
        sgpr_count: kernel.scalar_registers,
        arch_vgpr_count: kernel.vector_registers,
        accum_vgpr_count: kernel.accumulation_registers,
        kernel_code_entry_byte_offset: kernel.entry_offset,
        kernel_address: rocprofiler_address_t {
            value: kernel.object.wrapping_add_signed(kernel.entry_offset),
        },
    }
}
