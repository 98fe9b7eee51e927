//! Statuses, and the one for each error of the process layer.

use std::ffi::CString;

use once_cell::sync::Lazy;
use wavetap_abi::dbgapi::*;
use wavetap_debug::{Error, Object};

pub type Status = amd_dbgapi_status_t;
pub type Result<T = ()> = std::result::Result<T, Status>;

pub const INVALID: Status = AMD_DBGAPI_STATUS_ERROR_INVALID_ARGUMENT;
pub const INCOMPATIBLE: Status = AMD_DBGAPI_STATUS_ERROR_INVALID_ARGUMENT_COMPATIBILITY;

/// Each status in words, which its name supplies.
pub static TEXTS: Lazy<Vec<(Status, CString)>> = Lazy::new(|| {
    let words = |name: &str| {
        let name = name.trim_start_matches("AMD_DBGAPI_STATUS_").trim_start_matches("ERROR_");
        CString::new(name.to_lowercase().replace('_', " ")).unwrap_or_default()
    };
    Status::NAMES
        .iter()
        .map(|(value, name)| (amd_dbgapi_status_t(*value), words(&name.to_string_lossy())))
        .collect()
});

pub trait OrStatus<T> {
    /// Also logs an error whose status doesn't say it all.
    fn or_status(self) -> Result<T>;
}

impl<T> OrStatus<T> for wavetap_debug::Result<T> {
    fn or_status(self) -> Result<T> {
        self.map_err(|error| {
            let status = status_of(&error);
            if let (AMD_DBGAPI_STATUS_ERROR | AMD_DBGAPI_STATUS_ERROR_RESTRICTION, Some(client)) =
                (status, crate::library::client())
            {
                client.log(AMD_DBGAPI_LOG_LEVEL_WARNING, || error.to_string());
            }
            status
        })
    }
}

pub fn unknown(object: Object) -> Status {
    match object {
        Object::Agent => AMD_DBGAPI_STATUS_ERROR_INVALID_AGENT_ID,
        Object::Breakpoint => AMD_DBGAPI_STATUS_ERROR_INVALID_BREAKPOINT_ID,
        Object::CodeObject => AMD_DBGAPI_STATUS_ERROR_INVALID_CODE_OBJECT_ID,
        Object::Dispatch => AMD_DBGAPI_STATUS_ERROR_INVALID_DISPATCH_ID,
        Object::DisplacedStep => AMD_DBGAPI_STATUS_ERROR_INVALID_DISPLACED_STEPPING_ID,
        Object::Event => AMD_DBGAPI_STATUS_ERROR_INVALID_EVENT_ID,
        Object::Queue => AMD_DBGAPI_STATUS_ERROR_INVALID_QUEUE_ID,
        Object::Watchpoint => AMD_DBGAPI_STATUS_ERROR_INVALID_WATCHPOINT_ID,
        Object::Wave => AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID,
        Object::Workgroup => AMD_DBGAPI_STATUS_ERROR_INVALID_WORKGROUP_ID,
    }
}

fn status_of(error: &Error) -> Status {
    match error {
        Error::NoDriver(_) | Error::NotTracer | Error::System { .. } | Error::Corrupt(_) => {
            AMD_DBGAPI_STATUS_ERROR
        }
        Error::DriverVersion(..) | Error::AlreadyDebugged => AMD_DBGAPI_STATUS_ERROR_RESTRICTION,
        Error::Exited => AMD_DBGAPI_STATUS_ERROR_PROCESS_EXITED,
        Error::NotSupported(_) => AMD_DBGAPI_STATUS_ERROR_NOT_SUPPORTED,
        Error::Unknown(object) => unknown(*object),
        Error::WaveStopped => AMD_DBGAPI_STATUS_ERROR_WAVE_STOPPED,
        Error::WaveNotStopped => AMD_DBGAPI_STATUS_ERROR_WAVE_NOT_STOPPED,
        Error::StopOutstanding => AMD_DBGAPI_STATUS_ERROR_WAVE_OUTSTANDING_STOP,
        Error::WaveNotResumable => AMD_DBGAPI_STATUS_ERROR_WAVE_NOT_RESUMABLE,
        Error::DisplacedStepActive => AMD_DBGAPI_STATUS_ERROR_DISPLACED_STEPPING_ACTIVE,
        Error::DisplacedStepNeedsSingleStep => AMD_DBGAPI_STATUS_ERROR_RESUME_DISPLACED_STEPPING,
        Error::ForeignDisplacedStep | Error::RegisterRange => INCOMPATIBLE,
        Error::NoDisplacedStepBuffer => AMD_DBGAPI_STATUS_ERROR_DISPLACED_STEPPING_BUFFER_NOT_AVAILABLE,
        Error::IllegalInstruction => AMD_DBGAPI_STATUS_ERROR_ILLEGAL_INSTRUCTION,
        Error::EmptyWatchpoint => INVALID,
        Error::NoWatchpointSlot => AMD_DBGAPI_STATUS_ERROR_NO_WATCHPOINT_AVAILABLE,
        Error::RegisterAbsent => AMD_DBGAPI_STATUS_ERROR_REGISTER_NOT_AVAILABLE,
        Error::WaveNeeded => AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID,
        Error::InvalidLane => AMD_DBGAPI_STATUS_ERROR_INVALID_LANE_ID,
        Error::MemoryAccess(_) => AMD_DBGAPI_STATUS_ERROR_MEMORY_ACCESS,
        Error::NoConversion => AMD_DBGAPI_STATUS_ERROR_INVALID_ADDRESS_SPACE_CONVERSION,
        Error::Frozen => AMD_DBGAPI_STATUS_ERROR_PROCESS_FROZEN,
        Error::AlreadyFrozen => AMD_DBGAPI_STATUS_ERROR_PROCESS_ALREADY_FROZEN,
        Error::NotFrozen => AMD_DBGAPI_STATUS_ERROR_PROCESS_NOT_FROZEN,
        Error::CannotFreeze => AMD_DBGAPI_STATUS_ERROR_INCOMPATIBLE_PROCESS_STATE,
    }
}
