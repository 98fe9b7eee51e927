//! The kinds of events: their names, their operations, and whether we provide them.

use std::ffi::CStr;

use wavetap_abi::sdk::*;
use wavetap_calls::Api;

use crate::status::Result;

pub(crate) type CallbackKind = rocprofiler_callback_tracing_kind_t;
pub(crate) type BufferKind = rocprofiler_buffer_tracing_kind_t;
pub(crate) type RequestKind = rocprofiler_external_correlation_id_request_kind_t;

/// The kinds under which one table's calls appear.
#[derive(Clone, Copy)]
pub(crate) struct ApiKinds {
    pub callback: CallbackKind,
    pub record: BufferKind,
    /// Records that carry the arguments too. `NONE` if the table has none.
    pub extended_record: BufferKind,
    pub request: RequestKind,
}

#[inline]
pub(crate) fn of_api(api: Api) -> &'static ApiKinds {
    macro_rules! kinds {
        ($($callback:ident, $record:ident, $extended:ident, $request:ident;)*) => {
            [$(ApiKinds { callback: $callback, record: $record, extended_record: $extended, request: $request }),*]
        };
    }
    static KINDS: [ApiKinds; Api::ALL.len()] = kinds! {
        ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API, ROCPROFILER_BUFFER_TRACING_HSA_CORE_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_CORE_API;
        ROCPROFILER_CALLBACK_TRACING_HSA_AMD_EXT_API, ROCPROFILER_BUFFER_TRACING_HSA_AMD_EXT_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_AMD_EXT_API;
        ROCPROFILER_CALLBACK_TRACING_HSA_IMAGE_EXT_API, ROCPROFILER_BUFFER_TRACING_HSA_IMAGE_EXT_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_IMAGE_EXT_API;
        ROCPROFILER_CALLBACK_TRACING_HSA_FINALIZE_EXT_API, ROCPROFILER_BUFFER_TRACING_HSA_FINALIZE_EXT_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_FINALIZE_EXT_API;
        ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API, ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API,
            ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API_EXT, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HIP_RUNTIME_API;
        ROCPROFILER_CALLBACK_TRACING_HIP_COMPILER_API, ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API,
            ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API_EXT, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HIP_COMPILER_API;
        ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_API, ROCPROFILER_BUFFER_TRACING_MARKER_CORE_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CORE_API;
        ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API, ROCPROFILER_BUFFER_TRACING_MARKER_CONTROL_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CONTROL_API;
        ROCPROFILER_CALLBACK_TRACING_MARKER_NAME_API, ROCPROFILER_BUFFER_TRACING_MARKER_NAME_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_NAME_API;
        ROCPROFILER_CALLBACK_TRACING_RCCL_API, ROCPROFILER_BUFFER_TRACING_RCCL_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_RCCL_API;
        ROCPROFILER_CALLBACK_TRACING_ROCDECODE_API, ROCPROFILER_BUFFER_TRACING_ROCDECODE_API,
            ROCPROFILER_BUFFER_TRACING_ROCDECODE_API_EXT, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_ROCDECODE_API;
        ROCPROFILER_CALLBACK_TRACING_ROCJPEG_API, ROCPROFILER_BUFFER_TRACING_ROCJPEG_API,
            ROCPROFILER_BUFFER_TRACING_NONE, ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_ROCJPEG_API;
    };
    &KINDS[api as usize]
}

/// The table whose calls a callback kind reports.
pub(crate) fn api_of_callback(kind: CallbackKind) -> Option<Api> {
    Api::ALL.into_iter().find(|&api| of_api(api).callback == kind)
}

/// The table whose calls a buffer kind records, with or without arguments.
pub(crate) fn api_of_record(kind: BufferKind) -> Option<Api> {
    let records = |&api: &Api| [of_api(api).record, of_api(api).extended_record].contains(&kind);
    Api::ALL.into_iter().find(records).filter(|_| kind != ROCPROFILER_BUFFER_TRACING_NONE)
}

#[derive(Clone, Copy)]
enum Names {
    Functions(Api),
    /// An enumeration, and the prefix that its names lose.
    Values(&'static [(u32, &'static CStr)], &'static str),
    /// The same, for one that also has a negative value for "none".
    SignedValues(&'static [(i32, &'static CStr)], &'static str),
}

/// What the callback and the buffer form of a kind have in common.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    operations: Names,
    pub provided: bool,
}

impl Kind {
    pub fn of_callback(kind: CallbackKind) -> Result<Self> {
        Self::new(api_of_callback(kind), callback_name(kind)?)
    }

    pub fn of_buffer(kind: BufferKind) -> Result<Self> {
        Self::new(api_of_record(kind), buffer_name(kind)?)
    }

    fn new(api: Option<Api>, name: &CStr) -> Result<Self> {
        let values = |names| Names::Values(names, "ROCPROFILER_");
        let operations = match (api, name.to_bytes()) {
            (Some(api), _) => Names::Functions(api),
            (_, b"NONE") => return Err(ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND),
            (_, b"CODE_OBJECT") => values(rocprofiler_code_object_operation_t::NAMES),
            (_, b"KERNEL_DISPATCH") => values(rocprofiler_kernel_dispatch_operation_t::NAMES),
            (_, b"MEMORY_COPY") => values(rocprofiler_memory_copy_operation_t::NAMES),
            (_, b"MEMORY_ALLOCATION") => values(rocprofiler_memory_allocation_operation_t::NAMES),
            (_, b"SCRATCH_MEMORY") => values(rocprofiler_scratch_memory_operation_t::NAMES),
            (_, b"RUNTIME_INITIALIZATION") => values(rocprofiler_runtime_initialization_operation_t::NAMES),
            (_, b"HIP_STREAM") => values(rocprofiler_hip_stream_operation_t::NAMES),
            (_, b"MARKER_CORE_RANGE_API") => Names::SignedValues(
                rocprofiler_marker_core_range_api_id_t::NAMES,
                "ROCPROFILER_MARKER_CORE_RANGE_API_ID_",
            ),
            (_, b"CORRELATION_ID_RETIREMENT") => values(&[]),
            _ => return Ok(Self { operations: values(&[]), provided: false }),
        };
        Ok(Self { operations, provided: true })
    }

    /// Operations are numbered from 0 with no gap.
    pub fn operation_count(self) -> usize {
        match self.operations {
            Names::Functions(api) => api.description().calls.len(),
            Names::Values(names, _) => names.len(),
            Names::SignedValues(names, _) => names.iter().filter(|(value, _)| *value >= 0).count(),
        }
    }

    pub fn operation_name(self, operation: i32) -> Result<&'static CStr> {
        let name = usize::try_from(operation).ok().and_then(|index| match self.operations {
            Names::Functions(api) => Some(api.description().calls.get(index)?.name),
            Names::Values(names, prefix) => Some(without(names.get(index)?.1, prefix)),
            Names::SignedValues(names, prefix) => {
                Some(without(names.iter().find(|(value, _)| *value == operation)?.1, prefix))
            }
        });
        name.ok_or(ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND)
    }
}

fn without(name: &'static CStr, prefix: &str) -> &'static CStr {
    if name.to_bytes().starts_with(prefix.as_bytes()) { &name[prefix.len()..] } else { name }
}

fn short_name(name: Option<&'static CStr>, prefix: &str) -> Result<&'static CStr> {
    name.map(|name| without(name, prefix)).ok_or(ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND)
}

pub(crate) fn callback_name(kind: CallbackKind) -> Result<&'static CStr> {
    short_name(kind.name(), "ROCPROFILER_CALLBACK_TRACING_")
}

pub(crate) fn buffer_name(kind: BufferKind) -> Result<&'static CStr> {
    short_name(kind.name(), "ROCPROFILER_BUFFER_TRACING_")
}

pub(crate) fn request_name(kind: RequestKind) -> Result<&'static CStr> {
    short_name(kind.name(), "ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_")
}
