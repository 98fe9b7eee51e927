//! PC sampling, thread trace and OMPT, none of which wavetap provides.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::mem;
use std::ptr::{self, NonNull};

use wavetap_abi::sdk::*;
use wavetap_preload::library::{self, Address};

use super::counters::{refuse, require_agent};
use super::export;
use crate::status::{INVALID_ARGUMENT, NOT_IMPLEMENTED, require};

type Agent = rocprofiler_agent_id_t;
type Context = rocprofiler_context_id_t;
type Decoder = rocprofiler_thread_trace_decoder_id_t;

export! {
    fn rocprofiler_query_pc_sampling_agent_configurations(
        agent: Agent,
        callback: rocprofiler_available_pc_sampling_configurations_cb_t,
        data: *mut c_void,
    ) {
        require_agent(agent)?;
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the tool's callback, with the tool's data and an empty list.
        let status = unsafe { callback(NonNull::dangling().as_ptr(), 0, data) };
        require(status == ROCPROFILER_STATUS_SUCCESS, status)
    }

    fn rocprofiler_configure_pc_sampling_service(
        _context: Context,
        _agent: Agent,
        _method: rocprofiler_pc_sampling_method_t,
        _unit: rocprofiler_pc_sampling_unit_t,
        _interval: u64,
        _buffer: rocprofiler_buffer_id_t,
        _flags: c_int,
    ) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_get_pc_sampling_instruction_type_name(
        instruction: rocprofiler_pc_sampling_instruction_type_t,
    ) -> *const c_char, ptr::null(), {
        instruction.name().map_or(ptr::null(), CStr::as_ptr)
    }

    fn rocprofiler_get_pc_sampling_instruction_not_issued_reason_name(
        reason: rocprofiler_pc_sampling_instruction_not_issued_reason_t,
    ) -> *const c_char, ptr::null(), {
        reason.name().map_or(ptr::null(), CStr::as_ptr)
    }

    fn rocprofiler_configure_device_thread_trace_service(
        _context: Context,
        _agent: Agent,
        _parameters: *mut rocprofiler_thread_trace_parameter_t,
        _count: usize,
        _callback: rocprofiler_thread_trace_shader_data_callback_t,
        _data: rocprofiler_user_data_t,
    ) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_configure_dispatch_thread_trace_service(
        _context: Context,
        _agent: Agent,
        _parameters: *mut rocprofiler_thread_trace_parameter_t,
        _count: usize,
        _dispatch_callback: rocprofiler_thread_trace_dispatch_callback_t,
        _shader_callback: rocprofiler_thread_trace_shader_data_callback_t,
        _data: *mut c_void,
    ) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_thread_trace_decoder_create(decoder: *mut Decoder, _path: *const c_char) {
        refuse(decoder, NOT_IMPLEMENTED)
    }

    fn rocprofiler_thread_trace_decoder_destroy(_decoder: Decoder) -> (), (), {}

    fn rocprofiler_thread_trace_decoder_codeobj_load(
        _decoder: Decoder,
        _id: u64,
        _address: u64,
        _loaded_size: u64,
        _bytes: *const c_void,
        _size: u64,
    ) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_thread_trace_decoder_codeobj_unload(_decoder: Decoder, _id: u64) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_trace_decode(
        _decoder: Decoder,
        _callback: rocprofiler_thread_trace_decoder_callback_t,
        _bytes: *mut c_void,
        _size: u64,
        _data: *mut c_void,
    ) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_thread_trace_decoder_info_string(
        _decoder: Decoder,
        info: rocprofiler_thread_trace_decoder_info_t,
    ) -> *const c_char, ptr::null(), {
        info.name().map_or(ptr::null(), CStr::as_ptr)
    }

    fn rocprofiler_ompt_is_initialized(answer: *mut c_int) {
        refuse(answer, NOT_IMPLEMENTED)
    }

    fn rocprofiler_ompt_is_finalized(answer: *mut c_int) {
        refuse(answer, NOT_IMPLEMENTED)
    }

    fn rocprofiler_ompt_start_tool(_version: c_uint, _runtime: *const c_char) -> *mut c_void, ptr::null_mut(), {
        ptr::null_mut()
    }
}

/// OpenMP calls only the first function of this name, so ours must not hide a real OMPT tool's. It
/// does not go to an earlier copy of the SDK, whose next definition may be this one.
#[unsafe(no_mangle)]
unsafe extern "C" fn ompt_start_tool(version: c_uint, runtime: *const c_char) -> *mut c_void {
    type StartTool = unsafe extern "C" fn(c_uint, *const c_char) -> *mut c_void;
    let Some(next) = library::next_symbol(c"ompt_start_tool") else { return ptr::null_mut() };
    // SAFETY: OpenMP fixes the signature of this name, and the arguments are its own.
    unsafe { mem::transmute::<Address, StartTool>(next)(version, runtime) }
}
