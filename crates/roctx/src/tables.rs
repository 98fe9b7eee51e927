//! The three dispatch tables, and the exports that call through them.
//!
//! # Safety
//! Tools may replace a slot at any time, with a function of the slot's signature. So no reference to
//! a table is ever made, and a slot is read with one atomic load.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ffi::{c_char, c_int, c_void};
use std::mem;
use std::sync::atomic::{AtomicPtr, Ordering::Acquire};

use wavetap_abi::register::functions::rocprofiler_register_library_api_table;
use wavetap_abi::roctx::*;
use wavetap_preload::thread::keeping_errno;

use crate::first_use;
use crate::plain::{self, Handle};

struct Table<T>(UnsafeCell<T>);

// SAFETY: see the module.
unsafe impl<T> Sync for Table<T> {}

/// Defines a table, and for each of its slots the export that calls it.
macro_rules! table {
    ($table:ident: $type:ident {
        $($name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? => $slot:ident = $plain:path;)*
    }) => {
        static $table: Table<$type> =
            Table(UnsafeCell::new($type { size: size_of::<$type>() as u64, $($slot: Some($plain)),* }));
        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $kind),*) $(-> $result)? {
                first_use::once(register);
                // SAFETY: see the module. The arguments are the program's own, unchanged.
                keeping_errno(|| unsafe {
                    let slot = AtomicPtr::<c_void>::from_ptr((&raw mut (*$table.0.get()).$slot).cast());
                    let function: Option<unsafe extern "C" fn($($kind),*) $(-> $result)?> =
                        mem::transmute(slot.load(Acquire));
                    function.unwrap_or($plain)($($argument),*)
                })
            }
        )*
    };
}

table! {
    CORE: roctxCoreApiTable_t {
        roctxMarkA(message: *const c_char) => roctxMarkA_fn = plain::mark;
        roctxRangePushA(message: *const c_char) -> c_int => roctxRangePushA_fn = plain::push;
        roctxRangePop() -> c_int => roctxRangePop_fn = plain::pop;
        roctxRangeStartA(message: *const c_char) -> roctx_range_id_t => roctxRangeStartA_fn = plain::start;
        roctxRangeStop(id: roctx_range_id_t) => roctxRangeStop_fn = plain::stop;
        roctxGetThreadId(id: *mut roctx_thread_id_t) -> c_int => roctxGetThreadId_fn = plain::thread_id;
    }
}

table! {
    CONTROL: roctxControlApiTable_t {
        roctxProfilerPause(thread: roctx_thread_id_t) -> c_int => roctxProfilerPause_fn = plain::control;
        roctxProfilerResume(thread: roctx_thread_id_t) -> c_int => roctxProfilerResume_fn = plain::control;
    }
}

table! {
    NAME: roctxNameApiTable_t {
        roctxNameOsThread(name: *const c_char) -> c_int => roctxNameOsThread_fn = plain::name_thread;
        roctxNameHsaAgent(name: *const c_char, agent: Handle) -> c_int => roctxNameHsaAgent_fn = plain::name;
        roctxNameHipDevice(name: *const c_char, device: c_int) -> c_int => roctxNameHipDevice_fn = plain::name;
        roctxNameHipStream(name: *const c_char, stream: Handle) -> c_int => roctxNameHipStream_fn = plain::name;
    }
}

#[unsafe(no_mangle)]
extern "C" fn rocprofiler_register_import_roctx() -> u32 {
    ROCTX_VERSION
}

/// The register library keeps the tables for a tool that comes later, and reports its own failures.
fn register() {
    let mut tables: [*mut c_void; 3] = [CORE.0.get().cast(), CONTROL.0.get().cast(), NAME.0.get().cast()];
    let mut id = Default::default();
    // SAFETY: the tables are writable, and this library is never unloaded.
    unsafe {
        rocprofiler_register_library_api_table(
            c"roctx".as_ptr(),
            Some(rocprofiler_register_import_roctx),
            ROCTX_VERSION,
            tables.as_mut_ptr(),
            tables.len() as u64,
            &mut id,
        )
    };
}
