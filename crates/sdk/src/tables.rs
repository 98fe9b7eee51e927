//! The function tables that runtimes hand over. Every way into a process ends here.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use wavetap_hsa_intercept::ApiTable;

use crate::status::{INVALID_ARGUMENT, NOT_IMPLEMENTED, Result};
use crate::{hsa, life};

/// # Safety
/// `tables` are the writable tables of the library called `name`.
pub(crate) unsafe fn set(name: &CStr, tables: &[*mut c_void]) -> Result {
    let first = tables.first().copied().and_then(NonNull::new).ok_or(INVALID_ARGUMENT)?;
    match name.to_bytes() {
        b"hsa" => {
            life::runtime_starts();
            // SAFETY: the caller vouches for the table.
            hsa::attach(unsafe { ApiTable::new(first) }, life::is_replaying());
            Ok(())
        }
        _ => {
            life::start();
            Err(NOT_IMPLEMENTED)
        }
    }
}
