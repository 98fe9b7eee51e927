//! The C functions. Each one only converts.
//!
//! # Safety
//! A pointer that a client passes is null or valid, and its functions keep the contract in the headers.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{self, NonNull};

use wavetap_abi::roctracer::*;
use wavetap_preload::{boundary, export_versioned, time};

use crate::domain::{Domain, Selection};
use crate::error::{self, Error, Result};
use crate::pool::{self, Pool, Storage};
use crate::switches::{self, Callback};
use crate::{external, names, sdk};

type Handle = *mut roctracer_pool_t;

fn attempt<T>(
    function: &str,
    body: impl FnOnce() -> Result<T>,
) -> std::result::Result<T, roctracer_status_t> {
    boundary(Err(ROCTRACER_STATUS_ERROR), || body().map_err(|error| error.leave(function)))
}

/// Exports functions that return a status, from bodies that give a [`Result`].
macro_rules! export {
    ($($version:literal fn $name:ident($($argument:ident: $type:ty),*) $body:block)*) => {$(
        unsafe extern "C" fn $name($($argument: $type),*) -> roctracer_status_t {
            attempt(stringify!($name), || $body).err().unwrap_or(ROCTRACER_STATUS_SUCCESS)
        }
        export_versioned!($version: $name = $name);
    )*};
}

fn required<T>(pointer: *const T, name: &'static str) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut()).ok_or(Error::Null(name))
}

/// Writes a result, unless the place is null.
///
/// # Safety
/// `place` is null or writable.
unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write(value) };
    }
}

fn handle_of(pool: Option<&'static Pool>) -> Handle {
    ptr::without_provenance_mut(pool.map_or(0, Pool::handle))
}

/// # Safety
/// As for the module.
unsafe fn open_pool(properties: *const roctracer_properties_t, handle: *mut Handle) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        let properties = required(properties, "properties")?.read();
        let pool = Pool::open(|| Storage::allocate(properties), handle.is_null())?;
        put(handle, handle_of(Some(pool)));
    }
    Ok(())
}

fn enable_activity(selection: Selection, pool: Handle) -> Result {
    let pool = pool::find(pool.addr())?;
    // External ids go wherever their calls do.
    if selection.domain == Domain::External {
        return Ok(());
    }
    switches::enable_activity(selection, pool.ok_or(Error::NoDefaultPool)?.id)
}

export! {
    "ROCTRACER_4.0" fn roctracer_op_code(domain: u32, name: *const c_char, op: *mut u32, kind: *mut u32) {
        let (domain, name, op) = (Domain::new(domain)?, required(name, "str")?, required(op, "op")?);
        // SAFETY: the module's promise.
        unsafe {
            op.write(names::operation(domain, CStr::from_ptr(name.as_ptr()))?);
            put(kind, 0);
        }
        Ok(())
    }

    "ROCTRACER_4.0" fn roctracer_set_properties(domain: u32, properties: *const roctracer_ext_properties_t) {
        match Domain::new(domain)? {
            // SAFETY: the module's promise.
            Domain::External => unsafe { switches::on_start_and_stop(required(properties, "properties")?.read()) },
            Domain::Roctx => return Err(Error::DomainLacks(Domain::Roctx, "properties")),
            _ => {}
        }
        Ok(())
    }

    "ROCTRACER_4.0" fn roctracer_get_timestamp(timestamp: *mut u64) {
        // SAFETY: the module's promise.
        required(timestamp, "timestamp").map(|place| unsafe { place.write(time::now_ns()) })
    }

    "ROCTRACER_4.0" fn roctracer_enable_op_callback(domain: u32, op: u32, callback: activity_rtapi_callback_t, arg: *mut c_void) {
        // SAFETY: the module's promise.
        switches::enable_callback(Selection::one(domain, op)?, unsafe { Callback::new(callback, arg) }?)
    }

    "ROCTRACER_4.0" fn roctracer_enable_domain_callback(domain: u32, callback: activity_rtapi_callback_t, arg: *mut c_void) {
        // SAFETY: the module's promise.
        switches::enable_callback(Selection::whole(domain)?, unsafe { Callback::new(callback, arg) }?)
    }

    "ROCTRACER_4.0" fn roctracer_enable_callback(callback: activity_rtapi_callback_t, arg: *mut c_void) {
        // SAFETY: the module's promise.
        let callback = unsafe { Callback::new(callback, arg) }?;
        Selection::every_domain().try_for_each(|selection| switches::enable_callback(selection, callback))
    }

    "ROCTRACER_4.0" fn roctracer_disable_op_callback(domain: u32, op: u32) {
        Selection::one(domain, op).map(switches::disable_callback)
    }

    "ROCTRACER_4.0" fn roctracer_disable_domain_callback(domain: u32) {
        Selection::whole(domain).map(switches::disable_callback)
    }

    "ROCTRACER_4.0" fn roctracer_disable_callback() {
        Selection::every_domain().for_each(switches::disable_callback);
        Ok(())
    }

    "ROCTRACER_4.0" fn roctracer_open_pool_expl(properties: *const roctracer_properties_t, pool: *mut Handle) {
        // SAFETY: the module's promise.
        unsafe { open_pool(properties, pool) }
    }

    "ROCTRACER_4.1" fn roctracer_open_pool(properties: *const roctracer_properties_t) {
        // SAFETY: the module's promise.
        unsafe { open_pool(properties, ptr::null_mut()) }
    }

    "ROCTRACER_4.0" fn roctracer_close_pool_expl(pool: Handle) {
        pool::find(pool.addr())?.map_or(Ok(()), Pool::close)
    }

    "ROCTRACER_4.1" fn roctracer_close_pool() {
        pool::find(0)?.map_or(Ok(()), Pool::close)
    }

    "ROCTRACER_4.0" fn roctracer_flush_activity_expl(pool: Handle) {
        pool::find(pool.addr())?.map_or(Ok(()), Pool::flush)
    }

    "ROCTRACER_4.1" fn roctracer_flush_activity() {
        pool::find(0)?.map_or(Ok(()), Pool::flush)
    }

    "ROCTRACER_4.1" fn roctracer_next_record(record: *const activity_record_t, next: *mut *const activity_record_t) {
        let (record, next) = (required(record, "record")?, required(next, "next")?);
        // SAFETY: the module's promise.
        unsafe { next.write(record.as_ptr().wrapping_add(1)) };
        Ok(())
    }

    "ROCTRACER_4.0" fn roctracer_enable_op_activity_expl(domain: u32, op: u32, pool: Handle) {
        enable_activity(Selection::one(domain, op)?, pool)
    }

    "ROCTRACER_4.1" fn roctracer_enable_op_activity(domain: u32, op: u32) {
        enable_activity(Selection::one(domain, op)?, ptr::null_mut())
    }

    "ROCTRACER_4.0" fn roctracer_enable_domain_activity_expl(domain: u32, pool: Handle) {
        enable_activity(Selection::whole(domain)?, pool)
    }

    "ROCTRACER_4.1" fn roctracer_enable_domain_activity(domain: u32) {
        enable_activity(Selection::whole(domain)?, ptr::null_mut())
    }

    "ROCTRACER_4.0" fn roctracer_enable_activity_expl(pool: Handle) {
        Selection::every_domain().try_for_each(|selection| enable_activity(selection, pool))
    }

    "ROCTRACER_4.1" fn roctracer_enable_activity() {
        Selection::every_domain().try_for_each(|selection| enable_activity(selection, ptr::null_mut()))
    }

    "ROCTRACER_4.0" fn roctracer_disable_op_activity(domain: u32, op: u32) {
        Selection::one(domain, op).map(switches::disable_activity)
    }

    "ROCTRACER_4.0" fn roctracer_disable_domain_activity(domain: u32) {
        Selection::whole(domain).map(switches::disable_activity)
    }

    "ROCTRACER_4.0" fn roctracer_disable_activity() {
        Selection::every_domain().for_each(switches::disable_activity);
        Ok(())
    }

    "ROCTRACER_4.0" fn roctracer_activity_push_external_correlation_id(id: u64) {
        external::push(id)
    }

    "ROCTRACER_4.0" fn roctracer_activity_pop_external_correlation_id(last_id: *mut u64) {
        let popped = external::pop();
        // SAFETY: the module's promise.
        unsafe { put(last_id, popped.as_ref().map_or(0, |&id| id)) };
        popped.map(drop)
    }
}

extern "C" fn version_major() -> u32 {
    ROCTRACER_VERSION_MAJOR
}

extern "C" fn version_minor() -> u32 {
    ROCTRACER_VERSION_MINOR
}

extern "C" fn error_string() -> *const c_char {
    // SAFETY: the text is a C string. The client frees the copy with `free`.
    boundary(ptr::null(), || unsafe {
        libc::strdup(CString::new(error::last()).unwrap_or_default().as_ptr())
    })
}

extern "C" fn op_string(domain: u32, op: u32, kind: u32) -> *const c_char {
    attempt("roctracer_op_string", || names::name(Domain::new(domain)?, op, kind))
        .map_or(ptr::null(), CStr::as_ptr)
}

extern "C" fn default_pool_expl(pool: Handle) -> Handle {
    // A handle that is no pool's changes nothing.
    let new = attempt("roctracer_default_pool_expl", || pool::find(pool.addr())).ok().flatten();
    handle_of(pool::swap_default(new.filter(|_| !pool.is_null())))
}

extern "C" fn default_pool() -> Handle {
    handle_of(pool::swap_default(None))
}

extern "C" fn start() {
    let _ = attempt("roctracer_start", || switches::set_stopped(false));
}

extern "C" fn stop() {
    let _ = attempt("roctracer_stop", || switches::set_stopped(true));
}

/// For a ROCr that was told to load this library, and so does not know of the SDK.
unsafe extern "C" fn on_load(table: *mut c_void, _: u64, _: u64, _: *const *const c_char) -> bool {
    // SAFETY: ROCr passes its root table.
    unsafe { sdk::offer_hsa_table(table) }
}

extern "C" fn load() -> c_int {
    1
}

/// What version 4.1 of the interface keeps only so that older programs still link.
extern "C" fn retired() {}

export_versioned! { "ROCTRACER_4.0":
    roctracer_version_major = version_major,
    roctracer_version_minor = version_minor,
    roctracer_error_string = error_string,
    roctracer_op_string = op_string,
    roctracer_default_pool_expl = default_pool_expl,
    roctracer_start = start,
    roctracer_stop = stop,
    roctracer_load = load,
    roctracer_unload = retired,
    roctracer_flush_buf = retired,
    roctracer_mark = retired,
    OnLoad = on_load,
    OnUnload = retired,
}
export_versioned!("ROCTRACER_4.1": roctracer_default_pool = default_pool);

// ROCr 6 and later call `OnLoad` in every loaded library that has this, lowest value first.
std::arch::global_asm!(
    ".pushsection .rodata.tool_priority, \"a\"",
    ".globl HSA_AMD_TOOL_PRIORITY",
    ".type HSA_AMD_TOOL_PRIORITY, @object",
    ".symver HSA_AMD_TOOL_PRIORITY, HSA_AMD_TOOL_PRIORITY@@@ROCTRACER_4.1",
    ".balign 4",
    "HSA_AMD_TOOL_PRIORITY: .long 50",
    ".size HSA_AMD_TOOL_PRIORITY, 4",
    ".popsection",
);
