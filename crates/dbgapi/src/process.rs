//! Attaching, and a process's settings.

use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering};

use wavetap_abi::dbgapi::*;
use wavetap_debug::WatchSharing;

use crate::client::ClientProcess;
use crate::ffi::{Answer, Out, required};
use crate::library::{Attached, Process, call, with_process, with_processes};
use crate::status::{INVALID, OrStatus, Result, Status};

/// Reads an enum whose two values are 0 and 1.
pub fn flag(value: u32) -> Result<bool> {
    if value > 1 { Err(INVALID) } else { Ok(value == 1) }
}

pub extern "C" fn process_attach(client_id: usize, process_id: Option<Out<u64>>) -> Status {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    call(|client| {
        let process_id = required(process_id.filter(|_| client_id != 0))?;
        if with_processes(|all| Ok(all.0.values().any(|other| other.process.host().id == client_id)))? {
            return Err(AMD_DBGAPI_STATUS_ERROR_ALREADY_ATTACHED);
        }
        let host = ClientProcess { client, id: client_id };
        let process = host
            .pid()?
            .map_or_else(|| Process::exited(host), |pid| Process::attach(pid, host))
            .or_status()?;
        with_processes(|all| {
            let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
            all.0.insert(id, Attached { process, listed: Default::default() });
            process_id.set(id);
            Ok(())
        })
    })
}

pub extern "C" fn process_detach(id: u64) -> Status {
    call(|_| {
        let attached =
            with_processes(|all| all.0.remove(&id).ok_or(AMD_DBGAPI_STATUS_ERROR_INVALID_PROCESS_ID))?;
        attached.process.detach().or_status()
    })
}

pub extern "C" fn process_get_info(
    id: u64,
    query: amd_dbgapi_process_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| {
        let answer = Answer::new(client, size, value);
        with_process(id, |process| match query {
            AMD_DBGAPI_PROCESS_INFO_NOTIFIER => answer.give(process.notifier().as_raw_fd()),
            AMD_DBGAPI_PROCESS_INFO_WATCHPOINT_COUNT => answer.give(process.watchpoint_count()),
            AMD_DBGAPI_PROCESS_INFO_WATCHPOINT_SHARE => answer.give(match process.watchpoint_sharing() {
                WatchSharing::Unsupported => AMD_DBGAPI_WATCHPOINT_SHARE_KIND_UNSUPPORTED,
                WatchSharing::Shared => AMD_DBGAPI_WATCHPOINT_SHARE_KIND_SHARED,
                WatchSharing::Unshared => AMD_DBGAPI_WATCHPOINT_SHARE_KIND_UNSHARED,
            }),
            AMD_DBGAPI_PROCESS_INFO_PRECISE_MEMORY_SUPPORTED => {
                answer.give(u32::from(process.supports_precise_memory()))
            }
            AMD_DBGAPI_PROCESS_INFO_PRECISE_ALU_EXCEPTIONS_SUPPORTED => {
                answer.give(u32::from(process.supports_precise_arithmetic()))
            }
            AMD_DBGAPI_PROCESS_INFO_OS_ID => answer.if_known(process.pid()),
            AMD_DBGAPI_PROCESS_INFO_CORE_STATE => Err(match process.pid() {
                None => AMD_DBGAPI_STATUS_ERROR_NOT_AVAILABLE,
                Some(_) if !process.is_frozen() => AMD_DBGAPI_STATUS_ERROR_PROCESS_NOT_FROZEN,
                Some(_) => AMD_DBGAPI_STATUS_ERROR_NOT_IMPLEMENTED,
            }),
            _ => Err(INVALID),
        })
    })
}

pub extern "C" fn process_set_progress(id: u64, progress: amd_dbgapi_progress_t) -> Status {
    call(|_| {
        let is_needed = !flag(progress.0)?;
        with_processes(|all| {
            let chosen = all.matching(id)?;
            if chosen.iter().any(|attached| attached.process.is_frozen()) {
                return Err(AMD_DBGAPI_STATUS_ERROR_PROCESS_FROZEN);
            }
            chosen
                .into_iter()
                .try_for_each(|attached| attached.process.set_forward_progress(is_needed).or_status())
        })
    })
}

pub extern "C" fn process_set_wave_creation(id: u64, creation: amd_dbgapi_wave_creation_t) -> Status {
    call(|_| with_process(id, |process| process.set_wave_creation(!flag(creation.0)?).or_status()))
}

pub extern "C" fn set_memory_precision(id: u64, precision: amd_dbgapi_memory_precision_t) -> Status {
    call(|_| with_process(id, |process| process.set_precise_memory(flag(precision.0)?).or_status()))
}

pub extern "C" fn set_alu_exceptions_precision(
    id: u64,
    precision: amd_dbgapi_alu_exceptions_precision_t,
) -> Status {
    call(|_| with_process(id, |process| process.set_precise_arithmetic(flag(precision.0)?).or_status()))
}

pub extern "C" fn process_freeze(id: u64) -> Status {
    call(|_| with_process(id, |process| process.freeze().or_status()))
}

pub extern "C" fn process_unfreeze(id: u64) -> Status {
    call(|_| with_process(id, |process| process.unfreeze().or_status()))
}
