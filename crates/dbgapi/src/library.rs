//! The library's state, and the boundary that every call goes through.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::c_char;
use std::sync::atomic::Ordering;

use parking_lot::{Mutex, ReentrantMutex};
use wavetap_abi::dbgapi::*;
use wavetap_debug::Object;

use crate::client::{Callbacks, Client, ClientProcess, LOG_LEVEL};
use crate::ffi::{In, Out};
use crate::status::{INVALID, OrStatus, Result, Status, TEXTS, unknown};

const PATCH_VERSION: u32 = 4;

pub type Process = wavetap_debug::Process<ClientProcess>;

pub struct Attached {
    pub process: Process,
    /// Each kind of list as it was when the client last asked whether it had changed; empty at first.
    pub listed: HashMap<Object, Vec<u64>>,
}

#[derive(Default)]
pub struct Processes(pub BTreeMap<u64, Attached>);

static CLIENT: Mutex<Option<Client>> = Mutex::new(None);
static PROCESSES: ReentrantMutex<RefCell<Processes>> =
    ReentrantMutex::new(RefCell::new(Processes(BTreeMap::new())));

pub fn client() -> Option<Client> {
    *CLIENT.lock()
}

/// Runs the body of an entry point.
pub fn call<F: FnOnce(Client) -> Result>(body: F) -> Status {
    wavetap_preload::boundary(AMD_DBGAPI_STATUS_FATAL, || {
        let Some(client) = client() else { return AMD_DBGAPI_STATUS_ERROR_NOT_INITIALIZED };
        let status = body(client).err().unwrap_or(AMD_DBGAPI_STATUS_SUCCESS);
        client.log(AMD_DBGAPI_LOG_LEVEL_TRACE, || {
            // The closure's path has the entry point's name after those of the crate and the module.
            let name = std::any::type_name::<F>().split("::").nth(2).unwrap_or_default();
            format!("amd_dbgapi_{name}: {}", status.name().unwrap_or_default().to_string_lossy())
        });
        status
    })
}

/// A callback that calls back in while the processes are in use gets an error.
pub fn with_processes<T>(body: impl FnOnce(&mut Processes) -> Result<T>) -> Result<T> {
    let lock = PROCESSES.lock();
    let mut processes = lock.try_borrow_mut().map_err(|_| AMD_DBGAPI_STATUS_ERROR)?;
    body(&mut processes)
}

pub fn with_process<T>(id: u64, body: impl FnOnce(&mut Process) -> Result<T>) -> Result<T> {
    with_processes(|all| {
        body(&mut all.0.get_mut(&id).ok_or(AMD_DBGAPI_STATUS_ERROR_INVALID_PROCESS_ID)?.process)
    })
}

/// Runs `body` on the process that an object is of, with that process's id.
pub fn with_owner<T>(
    object: Object,
    owns: impl Fn(&Process) -> bool,
    body: impl FnOnce(&mut Process, u64) -> Result<T>,
) -> Result<T> {
    with_processes(|all| {
        let (&id, owner) =
            all.0.iter_mut().find(|(_, attached)| owns(&attached.process)).ok_or(unknown(object))?;
        body(&mut owner.process, id)
    })
}

impl Processes {
    /// The process with this id, or all of them for `AMD_DBGAPI_PROCESS_NONE`.
    pub fn matching(&mut self, id: u64) -> Result<Vec<&mut Attached>> {
        match id {
            0 => Ok(self.0.values_mut().collect()),
            _ => Ok(vec![self.0.get_mut(&id).ok_or(AMD_DBGAPI_STATUS_ERROR_INVALID_PROCESS_ID)?]),
        }
    }
}

pub extern "C" fn initialize(callbacks: Option<In<Callbacks>>) -> Status {
    match (&mut *CLIENT.lock(), callbacks.map(In::get).and_then(Client::new)) {
        (Some(_), _) => AMD_DBGAPI_STATUS_ERROR_ALREADY_INITIALIZED,
        (None, None) => INVALID,
        (client, new) => {
            *client = new;
            AMD_DBGAPI_STATUS_SUCCESS
        }
    }
}

pub extern "C" fn finalize() -> Status {
    call(|_| {
        let all = with_processes(|all| Ok(std::mem::take(&mut all.0)))?;
        let results: Vec<_> =
            all.into_values().map(|attached| attached.process.detach().or_status()).collect();
        *CLIENT.lock() = None;
        results.into_iter().collect()
    })
}

pub extern "C" fn get_status_string(status: Status, text: Option<Out<*const c_char>>) -> Status {
    match (TEXTS.iter().find(|row| row.0 == status), text) {
        (Some((_, words)), Some(text)) => {
            text.set(words.as_ptr());
            AMD_DBGAPI_STATUS_SUCCESS
        }
        _ => INVALID,
    }
}

pub extern "C" fn get_version(major: Option<Out<u32>>, minor: Option<Out<u32>>, patch: Option<Out<u32>>) {
    for (place, value) in
        [(major, AMD_DBGAPI_VERSION_MAJOR), (minor, AMD_DBGAPI_VERSION_MINOR), (patch, PATCH_VERSION)]
    {
        place.inspect(|place| place.set(value));
    }
}

pub extern "C" fn get_build_name() -> *const c_char {
    concat!("wavetap-", env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

pub extern "C" fn set_log_level(level: amd_dbgapi_log_level_t) {
    LOG_LEVEL.store(level.0, Ordering::Relaxed);
}
