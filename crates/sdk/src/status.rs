//! The statuses that the SDK gives, and their descriptions.

use std::ffi::CStr;

use wavetap_abi::sdk::*;

pub(crate) type Status = rocprofiler_status_t;
pub(crate) type Result<T = ()> = std::result::Result<T, Status>;

pub(crate) const INVALID_ARGUMENT: Status = ROCPROFILER_STATUS_ERROR_INVALID_ARGUMENT;
pub(crate) const LOCKED: Status = ROCPROFILER_STATUS_ERROR_CONFIGURATION_LOCKED;
pub(crate) const NOT_IMPLEMENTED: Status = ROCPROFILER_STATUS_ERROR_NOT_IMPLEMENTED;

pub(crate) fn require(condition: bool, otherwise: Status) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn description(status: Status) -> Option<&'static CStr> {
    Some(match status {
        ROCPROFILER_STATUS_SUCCESS => c"Success",
        ROCPROFILER_STATUS_ERROR => c"The call failed inside the SDK",
        ROCPROFILER_STATUS_ERROR_CONTEXT_NOT_FOUND => c"No such context, or it is not running",
        ROCPROFILER_STATUS_ERROR_BUFFER_NOT_FOUND => c"No such buffer",
        ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND => c"No such kind",
        ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND => c"The kind has no such operation",
        ROCPROFILER_STATUS_ERROR_THREAD_NOT_FOUND => c"No such callback thread",
        ROCPROFILER_STATUS_ERROR_AGENT_NOT_FOUND => c"No such agent",
        ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND => c"No such counter",
        ROCPROFILER_STATUS_ERROR_CONTEXT_INVALID => c"The context's tool has been finalized",
        ROCPROFILER_STATUS_ERROR_CONTEXT_CONFLICT => {
            c"Another running context has a service that cannot be shared"
        }
        ROCPROFILER_STATUS_ERROR_CONTEXT_ID_NOT_ZERO => c"A context id must be zero before it is created",
        ROCPROFILER_STATUS_ERROR_BUFFER_BUSY => c"The buffer is being delivered",
        ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED => c"That has been configured already",
        LOCKED => c"This can be done only while a tool is being initialized",
        NOT_IMPLEMENTED => c"wavetap does not provide this",
        ROCPROFILER_STATUS_ERROR_INCOMPATIBLE_ABI => c"The caller was built against a newer interface",
        INVALID_ARGUMENT => c"An argument is null or out of range",
        ROCPROFILER_STATUS_ERROR_FINALIZED => c"The SDK has shut down in this process",
        ROCPROFILER_STATUS_ERROR_OUT_OF_RESOURCES => c"There is no memory or thread to be had",
        // The SDK never gives the others, so their names say enough.
        other => return other.name(),
    })
}
