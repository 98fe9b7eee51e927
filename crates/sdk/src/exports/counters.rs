//! Hardware counters. No agent has any, so the only set of them is the empty one.

use std::ffi::{c_char, c_void};
use std::ptr::NonNull;

use wavetap_abi::sdk::*;

use super::contexts::configurable;
use super::{Out, export, list, set_optional};
use crate::status::{INVALID_ARGUMENT, NOT_IMPLEMENTED, Result, Status, require};
use crate::{agent, buffer, counting, handles};

type Agent = rocprofiler_agent_id_t;
type Context = rocprofiler_context_id_t;
type Counter = rocprofiler_counter_id_t;
type Config = rocprofiler_counter_config_id_t;

const EMPTY_SET: Config = Config { handle: handles::EMPTY_COUNTER_SET };
const NO_SUCH_COUNTER: Status = ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND;

pub(super) fn require_agent(id: Agent) -> Result {
    require(
        agent::all().iter().any(|agent| agent.id() == id.handle),
        ROCPROFILER_STATUS_ERROR_AGENT_NOT_FOUND,
    )
}

/// Fails with `status`, and leaves zeros for a caller that reads its result all the same.
pub(super) fn refuse<T: Copy + Default>(result: *mut T, status: Status) -> Result {
    Out::required(result)?.set(T::default())?;
    Err(status)
}

export! {
    fn rocprofiler_iterate_agent_supported_counters(agent: Agent, callback: rocprofiler_available_counters_cb_t, data: *mut c_void) {
        require_agent(agent)?;
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the tool's callback, with the tool's data and an empty list.
        let status = unsafe { callback(agent, NonNull::dangling().as_ptr(), 0, data) };
        require(status == ROCPROFILER_STATUS_SUCCESS, status)
    }

    fn rocprofiler_query_counter_info(_counter: Counter, _version: rocprofiler_counter_info_version_id_t, info: *mut c_void) {
        require(!info.is_null(), INVALID_ARGUMENT)?;
        Err(NO_SUCH_COUNTER)
    }

    fn rocprofiler_iterate_counter_dimensions(_counter: Counter, callback: rocprofiler_available_dimensions_cb_t, _data: *mut c_void) {
        require(callback.is_some(), INVALID_ARGUMENT)?;
        Err(NO_SUCH_COUNTER)
    }

    fn rocprofiler_query_counter_instance_count(_agent: Agent, _counter: Counter, count: *mut usize) {
        refuse(count, NO_SUCH_COUNTER)
    }

    fn rocprofiler_query_record_counter_id(_instance: u64, counter: *mut Counter) {
        refuse(counter, NO_SUCH_COUNTER)
    }

    fn rocprofiler_query_record_dimension_position(_instance: u64, _dimension: u64, position: *mut usize) {
        refuse(position, NO_SUCH_COUNTER)
    }

    fn rocprofiler_create_counter(
        _name: *const c_char,
        _name_length: usize,
        _expression: *const c_char,
        _expression_length: usize,
        _description: *const c_char,
        _description_length: usize,
        _agent: Agent,
        counter: *mut Counter,
    ) {
        refuse(counter, NOT_IMPLEMENTED)
    }

    fn rocprofiler_load_counter_definition(_yaml: *const c_char, _size: usize, _flags: rocprofiler_counter_flag_t) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_create_counter_config(agent: Agent, counters: *mut Counter, count: usize, config: *mut Config) {
        let config = Out::required(config)?;
        require_agent(agent)?;
        require(list(counters, count)?.is_empty(), NO_SUCH_COUNTER)?;
        config.set(EMPTY_SET)
    }

    fn rocprofiler_destroy_counter_config(config: Config) {
        require(config.handle == EMPTY_SET.handle, ROCPROFILER_STATUS_ERROR_PROFILE_NOT_FOUND)
    }

    fn rocprofiler_configure_buffer_dispatch_counting_service(
        context: Context,
        buffer: rocprofiler_buffer_id_t,
        callback: rocprofiler_dispatch_counting_service_cb_t,
        _data: *mut c_void,
    ) {
        let context = configurable(context)?;
        buffer::find(buffer.handle)?;
        require(callback.is_some(), INVALID_ARGUMENT)?;
        counting::add_to(context)
    }

    fn rocprofiler_configure_callback_dispatch_counting_service(
        context: Context,
        dispatch_callback: rocprofiler_dispatch_counting_service_cb_t,
        _dispatch_data: *mut c_void,
        record_callback: rocprofiler_dispatch_counting_record_cb_t,
        _record_data: *mut c_void,
    ) {
        let context = configurable(context)?;
        require(dispatch_callback.is_some() && record_callback.is_some(), INVALID_ARGUMENT)?;
        counting::add_to(context)
    }

    fn rocprofiler_configure_device_counting_service(
        _context: Context,
        _buffer: rocprofiler_buffer_id_t,
        _agent: Agent,
        _callback: rocprofiler_device_counting_service_cb_t,
        _data: *mut c_void,
    ) {
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_sample_device_counting_service(
        _context: Context,
        _data: rocprofiler_user_data_t,
        _flags: rocprofiler_counter_flag_t,
        _records: *mut rocprofiler_counter_record_t,
        count: *mut usize,
    ) {
        set_optional(count, 0);
        Err(NOT_IMPLEMENTED)
    }

    fn rocprofiler_configure_spm_service(_context: Context, _buffer: rocprofiler_buffer_id_t, _config: Config, _interval: u64) {
        Err(NOT_IMPLEMENTED)
    }
}
