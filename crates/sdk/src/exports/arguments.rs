//! Iteration over the arguments of a traced call.

use std::ffi::{c_int, c_void};
use std::ops::ControlFlow;

use wavetap_abi::calls::Call;
use wavetap_abi::sdk::*;

use super::export;
use crate::arguments::{self, Argument};
use crate::status::{INVALID_ARGUMENT, Result, require};

/// Visits each argument, with its address, until `callback` returns something other than 0.
///
/// # Safety
/// `first` points to the arguments of `call`.
unsafe fn visit(
    call: &Call,
    first: *const c_void,
    depth: i32,
    callback: impl Fn(Argument, *const c_void) -> c_int,
) -> Result {
    let place = |offset| first.wrapping_byte_add(offset);
    arguments::visit(
        call,
        // SAFETY: the field is one of those arguments.
        |field| unsafe { std::slice::from_raw_parts(place(field.offset).cast(), field.ty.size) },
        depth,
        |argument| {
            let address = place(argument.field.offset);
            if callback(argument, address) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    Ok(())
}

export! {
    fn rocprofiler_iterate_callback_tracing_kind_operation_args(
        record: rocprofiler_callback_tracing_record_t,
        callback: rocprofiler_callback_tracing_operation_args_cb_t,
        depth: i32,
        data: *mut c_void,
    ) {
        let (kind, operation) = (record.kind, record.operation);
        let call = arguments::of_callback(kind, operation)?;
        let callback = callback.filter(|_| !record.payload.is_null()).ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the payload is that of its kind and operation. The tool's callback gets the tool's data.
        unsafe {
            visit(call, record.payload.byte_add(arguments::IN_PAYLOAD), depth, |argument, address| {
                let Argument { number, field, indirections, text, dereferences } = argument;
                let (ty, name, text) = (field.ty.text.as_ptr(), field.name.as_ptr(), text.as_ptr());
                callback(kind, operation, number, address, indirections, ty, name, text, dereferences, data)
            })
        }
    }

    fn rocprofiler_iterate_buffer_tracing_record_args(
        header: rocprofiler_record_header_t,
        callback: rocprofiler_buffer_tracing_operation_args_cb_t,
        data: *mut c_void,
    ) {
        require(header.category == ROCPROFILER_BUFFER_CATEGORY_TRACING.0, INVALID_ARGUMENT)?;
        let kind = rocprofiler_buffer_tracing_kind_t(header.kind);
        let api = arguments::of_records(kind)?;
        let callback = callback.filter(|_| !header.payload.is_null()).ok_or(INVALID_ARGUMENT)?;
        // SAFETY: the payload is a record of its kind. The tool's callback gets the tool's data.
        unsafe {
            let operation = header.payload.byte_add(arguments::OPERATION_IN_RECORD).cast::<i32>().read();
            // The call has returned, so what its pointers led to means nothing now: none is followed.
            visit(arguments::row(api, operation)?, header.payload.byte_add(arguments::IN_RECORD), 0, |argument, address| {
                let Argument { number, field, indirections, text, .. } = argument;
                let (ty, name, text) = (field.ty.text.as_ptr(), field.name.as_ptr(), text.as_ptr());
                callback(kind, operation, number, address, indirections, ty, name, text, data)
            })
        }
    }
}
