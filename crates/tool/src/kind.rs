//! What can be traced, as events and as records, and the names of each kind's operations.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};
use std::ptr;

use wavetap_abi::calls;
use wavetap_abi::sdk::*;

use crate::error::sdk_call;
use crate::{Error, Result, foreign};

/// A family of traced functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Api {
    HsaCore,
    HsaAmdExt,
    HsaImageExt,
    HsaFinalizeExt,
    HipRuntime,
    /// The calls that HIP's compiler emits.
    HipCompiler,
    /// roctx's marks, and the calls that open and close its ranges.
    MarkerCore,
    /// roctx's pause and resume.
    MarkerControl,
    /// roctx's naming calls.
    MarkerName,
    /// roctx's marks and ranges, each range as one call that lasts as long as it is open.
    MarkerRange,
    Rccl,
    RocDecode,
    RocJpeg,
}

impl Api {
    /// The description of one of its functions, unless that is newer than this crate.
    pub(crate) fn function(self, operation: u32) -> Option<&'static calls::Call> {
        let (table, slot) = match self {
            Self::HsaCore => (&calls::HSA_CORE, operation),
            Self::HsaAmdExt => (&calls::HSA_AMD_EXT, operation),
            Self::HsaImageExt => (&calls::HSA_IMAGE_EXT, operation),
            Self::HsaFinalizeExt => (&calls::HSA_FINALIZE_EXT, operation),
            Self::HipRuntime => (&calls::HIP_RUNTIME, operation),
            Self::HipCompiler => (&calls::HIP_COMPILER, operation),
            Self::MarkerCore => (&calls::MARKER_CORE, operation),
            Self::MarkerControl => (&calls::MARKER_CONTROL, operation),
            Self::MarkerName => (&calls::MARKER_NAME, operation),
            Self::MarkerRange => (&calls::MARKER_CORE, RANGE_OPENERS.get(operation as usize)?.0 as u32),
            Self::Rccl => (&calls::RCCL, operation),
            Self::RocDecode => (&calls::ROCDECODE, operation),
            Self::RocJpeg => (&calls::ROCJPEG, operation),
        };
        table.calls.get(slot as usize)
    }
}

/// For each operation of [`Api::MarkerRange`], the function whose arguments and result it has.
const RANGE_OPENERS: [rocprofiler_marker_core_api_id_t; 4] = [
    ROCPROFILER_MARKER_CORE_API_ID_roctxMarkA,
    ROCPROFILER_MARKER_CORE_API_ID_roctxRangePushA,
    ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStartA,
    ROCPROFILER_MARKER_CORE_API_ID_roctxGetThreadId,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Gives [`Payload::CodeObject`](crate::Payload) and [`Payload::KernelSymbol`](crate::Payload).
    CodeObject,
    /// Gives [`Payload::Enqueue`](crate::Payload) and [`Payload::Complete`](crate::Payload).
    Dispatch,
    /// Gives [`Payload::Call`](crate::Payload). Each kind below gives the payload of its own name too.
    Call(Api),
    Copy,
    Allocation,
    Scratch,
    Stream,
    RuntimeStart,
}

/// Each kind gives the [`Record`](crate::Record) of its own name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RecordKind {
    Dispatch,
    Call(Api),
    /// Gives a larger [`Record::Call`](crate::Record), with the arguments and the result. Only HIP and
    /// rocDecode have it.
    CallWithArguments(Api),
    Copy,
    Allocation,
    Scratch,
    RuntimeStart,
    Retirement,
}

/// Converts between a kind and its value in one of the SDK's enums.
macro_rules! numbering {
    ($kind:ident, $raw:ty, $to:ident, $from:ident: $($variant:ident$(($api:ident))? = $value:ident,)*) => {
        impl $kind {
            #[allow(unreachable_patterns)]
            pub(crate) fn $to(self) -> Result<$raw> {
                match self {
                    $(Self::$variant$((Api::$api))? => Ok($value),)*
                    _ => Err(Error::UnsupportedKind(format!("{self:?}"))),
                }
            }

            #[inline]
            pub(crate) fn $from(raw: $raw) -> Option<Self> {
                match raw {
                    $($value => Some(Self::$variant$((Api::$api))?),)*
                    _ => None,
                }
            }
        }
    };
}

numbering! { EventKind, rocprofiler_callback_tracing_kind_t, raw, from_raw:
    Call(HsaCore) = ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API,
    Call(HsaAmdExt) = ROCPROFILER_CALLBACK_TRACING_HSA_AMD_EXT_API,
    Call(HsaImageExt) = ROCPROFILER_CALLBACK_TRACING_HSA_IMAGE_EXT_API,
    Call(HsaFinalizeExt) = ROCPROFILER_CALLBACK_TRACING_HSA_FINALIZE_EXT_API,
    Call(HipRuntime) = ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API,
    Call(HipCompiler) = ROCPROFILER_CALLBACK_TRACING_HIP_COMPILER_API,
    Call(MarkerCore) = ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API,
    Call(MarkerControl) = ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API,
    Call(MarkerName) = ROCPROFILER_CALLBACK_TRACING_MARKER_NAME_API,
    Call(MarkerRange) = ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API,
    Call(Rccl) = ROCPROFILER_CALLBACK_TRACING_RCCL_API,
    Call(RocDecode) = ROCPROFILER_CALLBACK_TRACING_ROCDECODE_API,
    Call(RocJpeg) = ROCPROFILER_CALLBACK_TRACING_ROCJPEG_API,
    Dispatch = ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH,
    Copy = ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY,
    Allocation = ROCPROFILER_CALLBACK_TRACING_MEMORY_ALLOCATION,
    Scratch = ROCPROFILER_CALLBACK_TRACING_SCRATCH_MEMORY,
    RuntimeStart = ROCPROFILER_CALLBACK_TRACING_RUNTIME_INITIALIZATION,
    CodeObject = ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT,
    Stream = ROCPROFILER_CALLBACK_TRACING_HIP_STREAM,
}

numbering! { RecordKind, rocprofiler_buffer_tracing_kind_t, raw, from_raw:
    Call(HsaCore) = ROCPROFILER_BUFFER_TRACING_HSA_CORE_API,
    Call(HsaAmdExt) = ROCPROFILER_BUFFER_TRACING_HSA_AMD_EXT_API,
    Call(HsaImageExt) = ROCPROFILER_BUFFER_TRACING_HSA_IMAGE_EXT_API,
    Call(HsaFinalizeExt) = ROCPROFILER_BUFFER_TRACING_HSA_FINALIZE_EXT_API,
    Call(HipRuntime) = ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API,
    Call(HipCompiler) = ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API,
    Call(MarkerCore) = ROCPROFILER_BUFFER_TRACING_MARKER_CORE_API,
    Call(MarkerControl) = ROCPROFILER_BUFFER_TRACING_MARKER_CONTROL_API,
    Call(MarkerName) = ROCPROFILER_BUFFER_TRACING_MARKER_NAME_API,
    Call(MarkerRange) = ROCPROFILER_BUFFER_TRACING_MARKER_CORE_RANGE_API,
    Call(Rccl) = ROCPROFILER_BUFFER_TRACING_RCCL_API,
    Call(RocDecode) = ROCPROFILER_BUFFER_TRACING_ROCDECODE_API,
    Call(RocJpeg) = ROCPROFILER_BUFFER_TRACING_ROCJPEG_API,
    CallWithArguments(HipRuntime) = ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API_EXT,
    CallWithArguments(HipCompiler) = ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API_EXT,
    CallWithArguments(RocDecode) = ROCPROFILER_BUFFER_TRACING_ROCDECODE_API_EXT,
    Dispatch = ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH,
    Copy = ROCPROFILER_BUFFER_TRACING_MEMORY_COPY,
    Allocation = ROCPROFILER_BUFFER_TRACING_MEMORY_ALLOCATION,
    Scratch = ROCPROFILER_BUFFER_TRACING_SCRATCH_MEMORY,
    RuntimeStart = ROCPROFILER_BUFFER_TRACING_RUNTIME_INITIALIZATION,
    Retirement = ROCPROFILER_BUFFER_TRACING_CORRELATION_ID_RETIREMENT,
}

numbering! { EventKind, rocprofiler_external_correlation_id_request_kind_t, request, from_request:
    Call(HsaCore) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_CORE_API,
    Call(HsaAmdExt) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_AMD_EXT_API,
    Call(HsaImageExt) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_IMAGE_EXT_API,
    Call(HsaFinalizeExt) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_FINALIZE_EXT_API,
    Call(HipRuntime) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HIP_RUNTIME_API,
    Call(HipCompiler) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HIP_COMPILER_API,
    Call(MarkerCore) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CORE_API,
    Call(MarkerControl) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CONTROL_API,
    Call(MarkerName) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_NAME_API,
    Call(MarkerRange) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CORE_RANGE_API,
    Call(Rccl) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_RCCL_API,
    Call(RocDecode) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_ROCDECODE_API,
    Call(RocJpeg) = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_ROCJPEG_API,
    Dispatch = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_KERNEL_DISPATCH,
    Copy = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MEMORY_COPY,
    Allocation = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MEMORY_ALLOCATION,
    Scratch = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_SCRATCH_MEMORY,
}

/// The queries that events and records each have a copy of.
macro_rules! operations {
    ($kind:ident, $query:ident, $iterate:ident) => {
        impl $kind {
            /// A function's own name, or one such as `MEMORY_COPY_HOST_TO_DEVICE`.
            pub fn operation_name(self, operation: u32) -> Result<&'static CStr> {
                let (kind, mut name) = (self.raw()?, ptr::null());
                // SAFETY: the place is writable, the length may be null, and the name lives for ever.
                unsafe {
                    sdk_call!($query(kind, operation as i32, &mut name, ptr::null_mut()))?;
                    Ok(foreign::text(name))
                }
            }

            /// The number and the name of each of its operations.
            pub fn operations(self) -> Result<Vec<(u32, &'static CStr)>> {
                let (kind, mut numbers) = (self.raw()?, Vec::<u32>::new());
                // SAFETY: `collect` is given the vector that it expects, which outlives the call.
                unsafe { sdk_call!($iterate(kind, Some(collect), (&raw mut numbers).cast())) }?;
                numbers.into_iter().map(|number| Ok((number, self.operation_name(number)?))).collect()
            }

            pub(crate) fn operations_named(self, names: &[&str]) -> Result<Vec<i32>> {
                let known = if names.is_empty() { Vec::new() } else { self.operations()? };
                let number = |&name: &&str| match known.iter().find(|entry| entry.1.to_str() == Ok(name)) {
                    Some(&(number, _)) => Ok(number as i32),
                    None => Err(Error::UnknownOperation { kind: format!("{self:?}"), name: name.to_owned() }),
                };
                names.iter().map(number).collect()
            }
        }
    };
}

operations!(
    EventKind,
    rocprofiler_query_callback_tracing_kind_operation_name,
    rocprofiler_iterate_callback_tracing_kind_operations
);
operations!(
    RecordKind,
    rocprofiler_query_buffer_tracing_kind_operation_name,
    rocprofiler_iterate_buffer_tracing_kind_operations
);

unsafe extern "C" fn collect<Kind>(_: Kind, operation: i32, numbers: *mut c_void) -> c_int {
    // SAFETY: the SDK passes back our vector.
    unsafe { &mut *numbers.cast::<Vec<u32>>() }.push(operation as u32);
    0
}
