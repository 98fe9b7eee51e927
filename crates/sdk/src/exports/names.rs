//! The names of statuses, kinds and operations.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use wavetap_abi::sdk::*;

use super::{export, set_name};
use crate::kinds::{self, BufferKind, CallbackKind, Kind, RequestKind};
use crate::status::{self, INVALID_ARGUMENT, Result, Status};

type Name = *mut *const c_char;

/// Visits each item until the tool's callback returns something other than 0.
fn visit<T>(mut items: impl Iterator<Item = T>, mut callback: impl FnMut(T) -> c_int) -> Result {
    items.any(|item| callback(item) != 0);
    Ok(())
}

/// `NONE` is a kind with no operations here, so that tools can fill tables by plain nested loops.
fn operations(kind: Result<Kind>, is_none: bool) -> Result<std::ops::Range<i32>> {
    Ok(0..if is_none { 0 } else { kind?.operation_count() as i32 })
}

export! {
    fn rocprofiler_get_status_name(status: Status) -> *const c_char, ptr::null(), {
        status.name().map_or(ptr::null(), CStr::as_ptr)
    }

    fn rocprofiler_get_status_string(status: Status) -> *const c_char, ptr::null(), {
        status::description(status).map_or(ptr::null(), CStr::as_ptr)
    }

    fn rocprofiler_query_callback_tracing_kind_name(kind: CallbackKind, name: Name, length: *mut u64) {
        set_name(kinds::callback_name(kind), name, length)
    }

    fn rocprofiler_query_buffer_tracing_kind_name(kind: BufferKind, name: Name, length: *mut u64) {
        set_name(kinds::buffer_name(kind), name, length)
    }

    fn rocprofiler_query_external_correlation_id_request_kind_name(kind: RequestKind, name: Name, length: *mut u64) {
        set_name(kinds::request_name(kind), name, length)
    }

    fn rocprofiler_query_callback_tracing_kind_operation_name(kind: CallbackKind, operation: i32, name: Name, length: *mut u64) {
        set_name(Kind::of_callback(kind).and_then(|kind| kind.operation_name(operation)), name, length)
    }

    fn rocprofiler_query_buffer_tracing_kind_operation_name(kind: BufferKind, operation: i32, name: Name, length: *mut u64) {
        set_name(Kind::of_buffer(kind).and_then(|kind| kind.operation_name(operation)), name, length)
    }

    fn rocprofiler_iterate_callback_tracing_kinds(callback: rocprofiler_callback_tracing_kind_cb_t, data: *mut c_void) {
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the tool's callback, with the tool's data.
        visit(0..ROCPROFILER_CALLBACK_TRACING_LAST.0, |kind| unsafe { callback(rocprofiler_callback_tracing_kind_t(kind), data) })
    }

    fn rocprofiler_iterate_buffer_tracing_kinds(callback: rocprofiler_buffer_tracing_kind_cb_t, data: *mut c_void) {
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the tool's callback, with the tool's data.
        visit(0..ROCPROFILER_BUFFER_TRACING_LAST.0, |kind| unsafe { callback(rocprofiler_buffer_tracing_kind_t(kind), data) })
    }

    fn rocprofiler_iterate_callback_tracing_kind_operations(
        kind: CallbackKind,
        callback: rocprofiler_callback_tracing_kind_operation_cb_t,
        data: *mut c_void,
    ) {
        let operations = operations(Kind::of_callback(kind), kind == ROCPROFILER_CALLBACK_TRACING_NONE)?;
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the tool's callback, with the tool's data.
        visit(operations, |operation| unsafe { callback(kind, operation, data) })
    }

    fn rocprofiler_iterate_buffer_tracing_kind_operations(
        kind: BufferKind,
        callback: rocprofiler_buffer_tracing_kind_operation_cb_t,
        data: *mut c_void,
    ) {
        let operations = operations(Kind::of_buffer(kind), kind == ROCPROFILER_BUFFER_TRACING_NONE)?;
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the tool's callback, with the tool's data.
        visit(operations, |operation| unsafe { callback(kind, operation, data) })
    }
}
