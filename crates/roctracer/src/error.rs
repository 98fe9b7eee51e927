//! Why a call failed: a status for the program, and a text for `roctracer_error_string`.

use std::cell::RefCell;
use std::fmt;

use wavetap_abi::roctracer::*;
use wavetap_abi::sdk::rocprofiler_status_t;

use crate::domain::Domain;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) enum Error {
    UnknownDomain(u32),
    /// The domain has none of these things.
    DomainLacks(Domain, &'static str),
    UnknownOperation(Domain, u32),
    UnknownName(Domain, String),
    Null(&'static str),
    UnknownPool,
    NoDefaultPool,
    DefaultPoolIsOpen,
    TooManyPools,
    NoMemory(usize),
    NoMemoryForId,
    NoThread(std::io::Error),
    NothingToPop,
    NoBarrierRecords,
    Sdk(&'static str, rocprofiler_status_t),
    Panicked,
}

wavetap_preload::per_thread! { static LAST: RefCell<String>; }

pub(crate) fn last() -> String {
    LAST.with(|last| last.borrow().clone())
}

impl Error {
    /// Makes this the thread's last error, and gives its status.
    pub fn leave(self, function: &str) -> roctracer_status_t {
        LAST.with(|last| last.replace(format!("{function}: {self}")));
        match self {
            Self::UnknownDomain(_) | Self::DomainLacks(..) => ROCTRACER_STATUS_ERROR_INVALID_DOMAIN_ID,
            Self::UnknownOperation(..) | Self::UnknownName(..) | Self::Null(_) | Self::UnknownPool => {
                ROCTRACER_STATUS_ERROR_INVALID_ARGUMENT
            }
            Self::NoDefaultPool => ROCTRACER_STATUS_ERROR_DEFAULT_POOL_UNDEFINED,
            Self::DefaultPoolIsOpen => ROCTRACER_STATUS_ERROR_DEFAULT_POOL_ALREADY_DEFINED,
            Self::TooManyPools | Self::NoMemory(_) | Self::NoMemoryForId => {
                ROCTRACER_STATUS_ERROR_MEMORY_ALLOCATION
            }
            Self::NothingToPop => ROCTRACER_STATUS_ERROR_MISMATCHED_EXTERNAL_CORRELATION_ID,
            Self::NoBarrierRecords => ROCTRACER_STATUS_ERROR_NOT_IMPLEMENTED,
            Self::NoThread(_) | Self::Sdk(..) | Self::Panicked => ROCTRACER_STATUS_ERROR,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownDomain(number) => write!(out, "there is no domain {number}"),
            Self::DomainLacks(domain, things) => write!(out, "{domain} has no {things}"),
            Self::UnknownOperation(domain, operation) => write!(out, "{domain} has no operation {operation}"),
            Self::UnknownName(domain, name) => write!(out, "{domain} has no operation called {name:?}"),
            Self::Null(argument) => write!(out, "`{argument}` is null"),
            Self::UnknownPool => write!(out, "that is not an open pool"),
            Self::NoDefaultPool => write!(out, "no default pool is open"),
            Self::DefaultPoolIsOpen => write!(out, "a default pool is open already"),
            Self::TooManyPools => write!(out, "{} pools are open already", crate::pool::PoolId::MOST),
            Self::NoMemory(bytes) => write!(out, "cannot allocate a pool of {bytes} bytes"),
            Self::NoMemoryForId => write!(out, "there is no memory for another external correlation id"),
            Self::NoThread(cause) => write!(out, "cannot start the pool's thread: {cause}"),
            Self::NothingToPop => write!(out, "this thread has no external correlation id to pop"),
            Self::NoBarrierRecords => write!(out, "HIP's barriers are not recorded"),
            Self::Sdk(function, status) => match status.name() {
                Some(name) => write!(out, "{function} gave {}", name.to_string_lossy()),
                None => write!(out, "{function} gave status {}", status.0),
            },
            Self::Panicked => write!(out, "an internal error occurred"),
        }
    }
}
