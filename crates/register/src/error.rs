//! The results of the ABI, and their texts.

use std::ffi::CStr;

use wavetap_abi::register::*;

pub type Code = rocprofiler_register_error_code_t;

/// Why a call did not reach a tool. Each is one of the ABI's codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    NoTools,
    Deadlock,
    BadTableCount,
    UnknownApi,
    WrongAddress,
    Sdk,
    TooManyInstances,
    NullArgument,
    NoAttachment,
}

impl From<Error> for Code {
    fn from(error: Error) -> Self {
        match error {
            Error::NoTools => ROCP_REG_NO_TOOLS,
            Error::Deadlock => ROCP_REG_DEADLOCK,
            Error::BadTableCount => ROCP_REG_BAD_API_TABLE_LENGTH,
            Error::UnknownApi => ROCP_REG_UNSUPPORTED_API,
            Error::WrongAddress => ROCP_REG_INVALID_API_ADDRESS,
            Error::Sdk => ROCP_REG_ROCPROFILER_ERROR,
            Error::TooManyInstances => ROCP_REG_EXCESS_API_INSTANCES,
            Error::NullArgument => ROCP_REG_INVALID_ARGUMENT,
            Error::NoAttachment => ROCP_REG_ATTACHMENT_NOT_AVAILABLE,
        }
    }
}

pub fn describe(code: Code) -> &'static CStr {
    match code {
        ROCP_REG_SUCCESS => c"Success",
        ROCP_REG_NO_TOOLS => c"No tool is present",
        ROCP_REG_DEADLOCK => c"Waiting for the registration in progress would deadlock",
        ROCP_REG_BAD_API_TABLE_LENGTH => c"The number of API tables is not from 1 to 1024",
        ROCP_REG_UNSUPPORTED_API => c"No API has this name",
        ROCP_REG_INVALID_API_ADDRESS => c"Secure mode: the import function is not code of the API's library",
        ROCP_REG_ROCPROFILER_ERROR => c"The SDK failed to load, or refused the tables",
        ROCP_REG_EXCESS_API_INSTANCES => c"This API is registered 8 times already",
        ROCP_REG_INVALID_ARGUMENT => c"A required pointer is null",
        ROCP_REG_ATTACHMENT_NOT_AVAILABLE => c"Attaching to a running process is not available",
        _ => c"Unknown rocprofiler-register result",
    }
}
