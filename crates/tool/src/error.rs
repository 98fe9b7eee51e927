//! Why a call failed.

use std::{fmt, io};

use wavetap_abi::sdk::{ROCPROFILER_STATUS_SUCCESS, rocprofiler_status_t};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The SDK refused a call. `status` is a `rocprofiler_status_t`.
    Sdk { function: &'static str, status: u32 },
    /// The interface has no such service for this kind.
    UnsupportedKind(String),
    /// A filter names an operation that its kind lacks.
    UnknownOperation { kind: String, name: String },
    /// The record is not of a kind that holds arguments.
    ArgumentsNotRecorded,
    /// A failure of the tool's own.
    Tool(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// A failure of the tool's own, from a message or another error.
    pub fn tool(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Tool(cause.into())
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::tool(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sdk { function, status } => match rocprofiler_status_t(*status).name() {
                Some(name) => write!(out, "{function} gave {}", name.to_string_lossy()),
                None => write!(out, "{function} gave status {status}"),
            },
            Self::UnsupportedKind(kind) => write!(out, "this service does not exist for {kind}"),
            Self::UnknownOperation { kind, name } => write!(out, "{kind} has no operation called '{name}'"),
            Self::ArgumentsNotRecorded => out.write_str("only a CallWithArguments record holds arguments"),
            Self::Tool(cause) => cause.fmt(out),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn check(function: &'static str, status: rocprofiler_status_t) -> Result<()> {
    if status == ROCPROFILER_STATUS_SUCCESS { Ok(()) } else { Err(Error::Sdk { function, status: status.0 }) }
}

/// Calls a function of the SDK, and turns its status into a [`Result`].
macro_rules! sdk_call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::error::check(stringify!($function), wavetap_abi::sdk::functions::$function($($argument),*))
    };
}
pub(crate) use sdk_call;

#[cfg(test)]
mod tests {
    use super::*;
    use wavetap_abi::sdk::ROCPROFILER_STATUS_ERROR_BUFFER_BUSY;

    #[test]
    fn a_refusal_names_the_function_and_the_status_even_one_of_a_later_sdk() {
        let text = |status| check("flush", status).unwrap_err().to_string();
        assert_eq!(
            text(ROCPROFILER_STATUS_ERROR_BUFFER_BUSY),
            "flush gave ROCPROFILER_STATUS_ERROR_BUFFER_BUSY"
        );
        assert_eq!(text(rocprofiler_status_t(9999)), "flush gave status 9999");
    }
}
