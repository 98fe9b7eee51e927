//! Hooks on the start and end of the runtime and of executables.

use std::ffi::c_char;

use wavetap_preload::boundary;

use super::put;
use crate::runtime::{ERROR, SUCCESS, Status, call};
use crate::{ApiTable, code_object, session};

pub(super) fn install(table: ApiTable) {
    put!(table, Core, core, init: hsa_init);
    put!(table, Core, core, shut_down: hsa_shut_down);
    put!(table, Core, core, freeze: hsa_executable_freeze);
    put!(table, Core, core, destroy: hsa_executable_destroy);
    put!(table, AmdExt, amd_ext, enable_copy_profiling: hsa_amd_profiling_async_copy_enable);
}

unsafe extern "C" fn init<const SLOT: usize>() -> Status {
    let was_up = session::is_attached();
    // SAFETY: see `hooks`.
    let status = unsafe { call!(Core[SLOT]() -> Status) }.unwrap_or(ERROR);
    if status == SUCCESS && was_up {
        session::initialised_again();
    }
    status
}

unsafe extern "C" fn shut_down<const SLOT: usize>() -> Status {
    // SAFETY: see `hooks`.
    let original = || unsafe { call!(Core[SLOT]() -> Status) }.unwrap_or(ERROR);
    if session::is_attached() { boundary(ERROR, || session::shut_down(original)) } else { original() }
}

unsafe extern "C" fn freeze<const SLOT: usize>(executable: u64, options: *const c_char) -> Status {
    // SAFETY: see `hooks`.
    let status =
        unsafe { call!(Core[SLOT](executable => u64, options => *const c_char) -> Status) }.unwrap_or(ERROR);
    if status == SUCCESS && session::is_attached() {
        boundary((), || code_object::frozen(executable));
    }
    status
}

unsafe extern "C" fn destroy<const SLOT: usize>(executable: u64) -> Status {
    if session::is_attached() {
        boundary((), || code_object::destroying(executable));
    }
    // SAFETY: see `hooks`.
    unsafe { call!(Core[SLOT](executable => u64) -> Status) }.unwrap_or(ERROR)
}

/// The program may turn copy profiling on, but not off.
unsafe extern "C" fn enable_copy_profiling<const SLOT: usize>(enable: bool) -> Status {
    // SAFETY: see `hooks`.
    unsafe { call!(AmdExt[SLOT](enable || session::is_attached() => bool) -> Status) }.unwrap_or(ERROR)
}
