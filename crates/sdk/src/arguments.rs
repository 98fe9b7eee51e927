//! The arguments of a traced call, by name and as text.
//!
//! Tools keep the texts past their callback, so a thread reuses the memory of one iteration only after
//! `KEPT` more. What an argument points to is the program's, and is read only through `peek`.

mod peek;
mod print;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::CStr;
use std::mem::offset_of;
use std::ops::ControlFlow;

use smallvec::SmallVec;
use wavetap_abi::calls::{self, Api, Call, Class, Field, Type};
use wavetap_abi::sdk::*;

use crate::kinds::{self, BufferKind, CallbackKind};
use crate::status::{INVALID_ARGUMENT, NOT_IMPLEMENTED, Result};

const KEPT: usize = 32;
/// A buffer that has grown past this is freed instead of reused.
const LARGEST_REUSED: usize = 4096;

wavetap_preload::per_thread! {
    /// The texts of this thread's latest iterations, oldest first.
    static TEXTS: RefCell<VecDeque<Vec<u8>>>;
}

/// Where the arguments start in the payload of every API callback: after its size.
pub(crate) const IN_PAYLOAD: usize = offset_of!(rocprofiler_callback_tracing_hip_api_data_t, args);
/// Where the operation and the arguments are in the record of every `_EXT` kind.
pub(crate) const OPERATION_IN_RECORD: usize =
    offset_of!(rocprofiler_buffer_tracing_hip_api_ext_record_t, operation);
pub(crate) const IN_RECORD: usize = offset_of!(rocprofiler_buffer_tracing_hip_api_ext_record_t, args);

const _: () = {
    assert!(IN_PAYLOAD == offset_of!(rocprofiler_callback_tracing_hsa_api_data_t, args));
    assert!(IN_PAYLOAD == offset_of!(rocprofiler_callback_tracing_marker_api_data_t, args));
    assert!(IN_PAYLOAD == offset_of!(rocprofiler_callback_tracing_rccl_api_data_t, args));
    assert!(IN_PAYLOAD == offset_of!(rocprofiler_callback_tracing_rocdecode_api_data_t, args));
    assert!(IN_PAYLOAD == offset_of!(rocprofiler_callback_tracing_rocjpeg_api_data_t, args));
    assert!(IN_RECORD == offset_of!(rocprofiler_buffer_tracing_rocdecode_api_ext_record_t, args));
    assert!(
        OPERATION_IN_RECORD == offset_of!(rocprofiler_buffer_tracing_rocdecode_api_ext_record_t, operation)
    );
};

pub(crate) struct Argument<'a> {
    pub number: u32,
    pub field: &'static Field,
    /// The levels of pointer in its type. A handle that is a pointer counts as one.
    pub indirections: i32,
    pub text: &'a CStr,
    /// How many pointers were followed for `text`.
    pub dereferences: i32,
}

/// The function that a callback is about.
pub(crate) fn of_callback(kind: CallbackKind, operation: i32) -> Result<&'static Call> {
    match kinds::api_of_callback(kind) {
        Some(api) => row(api.description(), operation),
        None if kind == ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API => opener_of_range(operation),
        None if kind == ROCPROFILER_CALLBACK_TRACING_NONE || kind.name().is_none() => Err(INVALID_ARGUMENT),
        None => Err(NOT_IMPLEMENTED),
    }
}

/// The table of a kind whose records hold arguments.
pub(crate) fn of_records(kind: BufferKind) -> Result<&'static Api> {
    match kind {
        ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API_EXT => Ok(&calls::HIP_RUNTIME),
        ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API_EXT => Ok(&calls::HIP_COMPILER),
        ROCPROFILER_BUFFER_TRACING_ROCDECODE_API_EXT => Ok(&calls::ROCDECODE),
        _ if kind == ROCPROFILER_BUFFER_TRACING_NONE || kind.name().is_none() => Err(INVALID_ARGUMENT),
        _ => Err(NOT_IMPLEMENTED),
    }
}

pub(crate) fn row(api: &Api, operation: i32) -> Result<&'static Call> {
    let call = usize::try_from(operation).ok().and_then(|index| api.calls.get(index));
    call.ok_or(ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND)
}

/// A range has the arguments of the call that opens it.
#[allow(non_upper_case_globals)]
fn opener_of_range(operation: i32) -> Result<&'static Call> {
    let opener = match rocprofiler_marker_core_range_api_id_t(operation) {
        ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxMarkA => ROCPROFILER_MARKER_CORE_API_ID_roctxMarkA,
        ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxThreadRangeA => {
            ROCPROFILER_MARKER_CORE_API_ID_roctxRangePushA
        }
        ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxProcessRangeA => {
            ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStartA
        }
        ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxGetThreadId => {
            ROCPROFILER_MARKER_CORE_API_ID_roctxGetThreadId
        }
        _ => ROCPROFILER_MARKER_CORE_API_ID_NONE,
    };
    row(&calls::MARKER_CORE, opener.0)
}

/// Shows each argument to `visitor`, following at most `depth` pointers from it. `bytes_of` gives an
/// argument's own bytes.
pub(crate) fn visit<'a>(
    call: &Call,
    bytes_of: impl Fn(&Field) -> &'a [u8],
    depth: i32,
    mut visitor: impl FnMut(Argument) -> ControlFlow<()>,
) {
    // The buffer is out of the queue while it is in use, because the visitor may iterate too. All texts
    // are written before any is shown, because the buffer moves when it grows.
    let mut texts = spare_buffer();
    let printed: SmallVec<[(usize, i32); 16]> = (call.arguments.iter())
        .map(|field| {
            let start = texts.len();
            let dereferences = print::argument(&mut texts, field.ty, bytes_of(field), depth);
            texts.push(0);
            (start, dereferences)
        })
        .collect();
    let _ = call.arguments.iter().zip(printed).zip(0..).try_for_each(|((field, printed), number)| {
        let (start, dereferences) = printed;
        let text = CStr::from_bytes_until_nul(&texts[start..]).unwrap_or_default();
        visitor(Argument { number, field, indirections: indirections(field.ty), text, dereferences })
    });
    TEXTS.with(|kept| kept.borrow_mut().push_back(texts));
}

fn spare_buffer() -> Vec<u8> {
    let oldest = TEXTS.with(|kept| {
        let mut kept = kept.borrow_mut();
        if kept.len() > KEPT { kept.pop_front() } else { None }
    });
    let mut buffer = oldest.filter(|buffer| buffer.capacity() <= LARGEST_REUSED).unwrap_or_default();
    buffer.clear();
    buffer
}

fn indirections(ty: &Type) -> i32 {
    match ty.class {
        Class::Pointer(pointee) => 1 + indirections(pointee),
        Class::Address | Class::String => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests;
