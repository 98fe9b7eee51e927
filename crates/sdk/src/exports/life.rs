//! The ways in, and the life of tools.

use std::ffi::{CStr, c_char, c_int, c_void};

use wavetap_abi::sdk::*;
use wavetap_preload::{boundary, env, log};

use super::{Out, export, list, set_name};
use crate::foreign::{Callback, Configure, Data};
use crate::status::{INVALID_ARGUMENT, Status};
use crate::tables::Edition;
use crate::{hsa, intercept, life, neighbours, tables, threads};

wavetap_preload::constructor!(on_library_load);
wavetap_preload::refer_to_tool_entry!();

fn on_library_load() {
    let verbosity = env::var("WAVETAP_VERBOSE").and_then(|level| level.to_str()?.trim().parse().ok());
    log::enable(verbosity.unwrap_or(0));
    if neighbours::first().is_none() {
        hsa::variable::watch();
        crate::exit::watch_main_thread();
        hsa::catch_up_at_start_up();
    }
}

/// ROCr 6 and later call `OnLoad` in every loaded library that has this, lowest value first.
#[unsafe(no_mangle)]
static HSA_AMD_TOOL_PRIORITY: u32 = 25;

/// Unlike the other exports, this lets an exception from the tool's own set-up pass back to the tool.
/// A panic boundary would abort on it, so `life` puts those around its own steps only.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn rocprofiler_force_configure(configure: rocprofiler_configure_func_t) -> Status {
    type Itself = unsafe extern "C-unwind" fn(rocprofiler_configure_func_t) -> Status;
    static FORWARD: neighbours::Forward = neighbours::Forward::to("rocprofiler_force_configure\0");
    match boundary(None, || FORWARD.target()) {
        // SAFETY: the other copy's function of this name has this signature.
        Some(target) => unsafe { std::mem::transmute::<*const c_void, Itself>(target)(configure) },
        None => life::force(Configure::new(configure)).err().unwrap_or(ROCPROFILER_STATUS_SUCCESS),
    }
}

export! {
    fn OnLoad(table: *mut c_void, _version: u64, _failed_count: u64, _failed_names: *const *const c_char) -> bool, false, {
        // SAFETY: ROCr passes its root table.
        unsafe { tables::set(c"hsa", Edition::default(), &[table]) }.is_ok()
    }

    fn rocprofiler_set_api_table(name: *const c_char, version: u64, instance: u64, tables: *mut *mut c_void, count: u64) -> c_int, -1, {
        let tables = list(tables, count as usize).and_then(|tables| (!name.is_null()).then_some(tables).ok_or(INVALID_ARGUMENT));
        // SAFETY: `name` is a C string, and the tables are those of the library that it names.
        let result = tables.and_then(|tables| unsafe { tables::set(CStr::from_ptr(name), Edition { version, instance }, tables) });
        result.map_or_else(|status| status.0 as c_int, |()| 0)
    }

    fn rocprofiler_at_intercept_table_registration(callback: rocprofiler_intercept_library_cb_t, kinds: c_int, data: *mut c_void) {
        intercept::subscribe(Callback(callback, Data::new(data)), kinds as u32)
    }

    fn rocprofiler_query_intercept_table_name(kind: rocprofiler_intercept_table_t, name: *mut *const c_char, length: *mut u64) {
        set_name(intercept::name(kind), name, length)
    }

    fn rocprofiler_is_initialized(status: *mut c_int) {
        Out::required(status)?.set(life::initialized())
    }

    fn rocprofiler_is_finalized(status: *mut c_int) {
        Out::required(status)?.set(life::finalized())
    }

    fn rocprofiler_at_internal_thread_create(
        before: rocprofiler_internal_thread_library_cb_t,
        after: rocprofiler_internal_thread_library_cb_t,
        libraries: c_int,
        data: *mut c_void,
    ) {
        // The runtimes do not announce their threads.
        if libraries as u32 & ROCPROFILER_LIBRARY.0 != 0 && !life::is_inert() {
            threads::add_notices(Callback(before, Data::new(data)), Callback(after, Data::new(data)));
        }
        Ok(())
    }
}
