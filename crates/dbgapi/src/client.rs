//! The client's callbacks.
//!
//! # Safety
//! The client vouched for each function, with the signature here, when it initialised the library.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};

use wavetap_abi::dbgapi::*;
use wavetap_debug::{BreakpointId, Host, Level};

use crate::status::{Result, Status};

pub static LOG_LEVEL: AtomicU32 = AtomicU32::new(AMD_DBGAPI_LOG_LEVEL_NONE.0);

/// `amd_dbgapi_callbacks_t`, with no null in it. A process is the client's own pointer for it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Client {
    allocate: unsafe extern "C" fn(usize) -> *mut c_void,
    deallocate: unsafe extern "C" fn(*mut c_void),
    process_info: unsafe extern "C" fn(usize, amd_dbgapi_client_process_info_t, usize, *mut c_void) -> Status,
    insert_breakpoint: unsafe extern "C" fn(usize, u64, u64) -> Status,
    remove_breakpoint: unsafe extern "C" fn(usize, u64) -> Status,
    transfer: unsafe extern "C" fn(usize, u64, *mut u64, *mut u8, *const u8) -> Status,
    log: unsafe extern "C" fn(amd_dbgapi_log_level_t, *const c_char),
}

pub type Callbacks = [*const c_void; size_of::<amd_dbgapi_callbacks_t>() / size_of::<usize>()];

/// Names a code address for the disassembler. The first argument is the client's own.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Symbolizer(unsafe extern "C" fn(usize, u64, *mut *mut c_char) -> Status);

impl Client {
    pub fn new(callbacks: Callbacks) -> Option<Self> {
        // SAFETY: none is null, and the module's header covers the rest.
        (!callbacks.contains(&null())).then(|| unsafe { std::mem::transmute::<Callbacks, Self>(callbacks) })
    }

    /// A copy that the client owns.
    pub fn copy<T: Copy>(self, items: &[T]) -> Result<*mut T> {
        // SAFETY: see the module's header.
        let memory = unsafe { (self.allocate)(size_of_val(items)) };
        if !items.is_empty() {
            if memory.is_null() {
                return Err(AMD_DBGAPI_STATUS_ERROR_CLIENT_CALLBACK);
            }
            // SAFETY: the memory is new, and of this size.
            unsafe { memory.copy_from_nonoverlapping(items.as_ptr().cast(), size_of_val(items)) };
        }
        Ok(memory.cast())
    }

    pub fn text(self, text: &str) -> Result<*mut u8> {
        self.copy(&[text.as_bytes(), &[0]].concat())
    }

    pub fn log(self, level: amd_dbgapi_log_level_t, message: impl FnOnce() -> String) {
        if level.0 <= LOG_LEVEL.load(Ordering::Relaxed) {
            let message = CString::new(message().replace('\0', "")).unwrap_or_default();
            // SAFETY: see the module's header.
            unsafe { (self.log)(level, message.as_ptr()) }
        }
    }

    /// `None` if the client has no name for the address.
    pub fn symbol(self, symbolizer: Symbolizer, id: usize, address: u64) -> Result<Option<String>> {
        let mut text = null_mut();
        // SAFETY: the caller passed this function for this use.
        match unsafe { symbolizer.0(id, address, &mut text) } {
            AMD_DBGAPI_STATUS_ERROR_SYMBOL_NOT_FOUND => return Ok(None),
            AMD_DBGAPI_STATUS_SUCCESS if text.is_null() => return Err(AMD_DBGAPI_STATUS_ERROR),
            AMD_DBGAPI_STATUS_SUCCESS => {}
            _ => return Err(AMD_DBGAPI_STATUS_ERROR_CLIENT_CALLBACK),
        }
        // SAFETY: on success it gives a string from its allocator, which is then ours to free.
        let name = unsafe {
            let name = CStr::from_ptr(text).to_string_lossy().into_owned();
            (self.deallocate)(text.cast());
            name
        };
        if name.is_empty() { Err(AMD_DBGAPI_STATUS_ERROR) } else { Ok(Some(name)) }
    }
}

/// One of the client's processes.
#[derive(Clone, Copy)]
pub struct ClientProcess {
    pub client: Client,
    pub id: usize,
}

impl ClientProcess {
    /// `None` if it has exited, or never ran.
    pub fn pid(self) -> Result<Option<u32>> {
        match self.ask::<u32>(AMD_DBGAPI_CLIENT_PROCESS_INFO_OS_PID) {
            Ok(pid) => Ok(Some(pid)),
            Err(AMD_DBGAPI_STATUS_ERROR_PROCESS_EXITED) => Ok(None),
            Err(AMD_DBGAPI_STATUS_ERROR_NOT_AVAILABLE) => {
                let Ok(core) =
                    self.ask::<amd_dbgapi_core_state_data_t>(AMD_DBGAPI_CLIENT_PROCESS_INFO_CORE_STATE)
                else {
                    return Ok(None);
                };
                // SAFETY: the client allocated it for the library to free.
                unsafe { (self.client.deallocate)(core.data.cast_mut()) };
                Err(AMD_DBGAPI_STATUS_ERROR_NOT_IMPLEMENTED)
            }
            Err(_) => Err(AMD_DBGAPI_STATUS_ERROR),
        }
    }

    fn ask<T: Default>(self, query: amd_dbgapi_client_process_info_t) -> Result<T> {
        let mut value = T::default();
        // SAFETY: the size is that of the place.
        match unsafe { (self.client.process_info)(self.id, query, size_of::<T>(), (&raw mut value).cast()) } {
            AMD_DBGAPI_STATUS_SUCCESS => Ok(value),
            status => Err(status),
        }
    }

    /// # Safety
    /// One buffer is null, and the other has `size` bytes.
    unsafe fn transfer(self, address: u64, size: usize, into: *mut u8, from: *const u8) -> usize {
        let mut size = size as u64;
        // SAFETY: as the caller promised.
        let status = unsafe { (self.client.transfer)(self.id, address, &mut size, into, from) };
        if status == AMD_DBGAPI_STATUS_SUCCESS { size as usize } else { 0 }
    }
}

impl Host for ClientProcess {
    fn insert_breakpoint(&mut self, id: BreakpointId, address: u64) -> bool {
        // SAFETY: see the module's header.
        unsafe { (self.client.insert_breakpoint)(self.id, address, id.0) == AMD_DBGAPI_STATUS_SUCCESS }
    }

    fn remove_breakpoint(&mut self, id: BreakpointId) {
        // SAFETY: see the module's header.
        let status = unsafe { (self.client.remove_breakpoint)(self.id, id.0) };
        if status != AMD_DBGAPI_STATUS_SUCCESS {
            self.log(
                Level::Warning,
                &format!("the client did not remove its breakpoint: status {}", status.0),
            );
        }
    }

    fn read_memory(&mut self, address: u64, bytes: &mut [u8]) -> usize {
        // SAFETY: the size is the buffer's.
        unsafe { self.transfer(address, bytes.len(), bytes.as_mut_ptr(), null()) }
    }

    fn write_memory(&mut self, address: u64, bytes: &[u8]) -> usize {
        // SAFETY: the size is the buffer's.
        unsafe { self.transfer(address, bytes.len(), null_mut(), bytes.as_ptr()) }
    }

    fn log(&mut self, level: Level, message: &str) {
        let level = match level {
            Level::Warning => AMD_DBGAPI_LOG_LEVEL_WARNING,
            Level::Info => AMD_DBGAPI_LOG_LEVEL_INFO,
        };
        self.client.log(level, || message.to_owned());
    }
}
