//! The kinds of events: their names, their operations, and whether we provide them.

use std::ffi::CStr;

use wavetap_abi::sdk::*;

use crate::status::Result;

pub(crate) type CallbackKind = rocprofiler_callback_tracing_kind_t;
pub(crate) type BufferKind = rocprofiler_buffer_tracing_kind_t;
pub(crate) type RequestKind = rocprofiler_external_correlation_id_request_kind_t;

type Names = &'static [(u32, &'static CStr)];

/// What the callback and the buffer form of a kind have in common.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    operations: Names,
    pub provided: bool,
}

impl Kind {
    pub fn of_callback(kind: CallbackKind) -> Result<Self> {
        Self::named(callback_name(kind)?)
    }

    pub fn of_buffer(kind: BufferKind) -> Result<Self> {
        Self::named(buffer_name(kind)?)
    }

    fn named(name: &CStr) -> Result<Self> {
        let (operations, provided): (Names, bool) = match name.to_bytes() {
            b"NONE" => return Err(ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND),
            b"CODE_OBJECT" => (rocprofiler_code_object_operation_t::NAMES, true),
            b"KERNEL_DISPATCH" => (rocprofiler_kernel_dispatch_operation_t::NAMES, true),
            _ => (&[], false),
        };
        Ok(Self { operations, provided })
    }

    /// Operations are numbered from 0 with no gap.
    pub fn operation_count(self) -> usize {
        self.operations.len()
    }

    pub fn operation_name(self, operation: i32) -> Result<&'static CStr> {
        let entry = usize::try_from(operation).ok().and_then(|index| self.operations.get(index));
        entry
            .map(|&(_, name)| without(name, "ROCPROFILER_"))
            .ok_or(ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND)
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
