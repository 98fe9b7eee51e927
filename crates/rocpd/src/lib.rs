//! `librocprofiler-sdk-rocpd.so.1`, which clients name in order to load. It answers the version and
//! status queries, and has no SQL schema to give.
//!
//! # Safety
//! For every export: a pointer argument is null or valid for what the header says of it.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{self, NonNull};

use wavetap_abi::rocpd::*;

const VERSION: rocpd_version_triplet_t = rocpd_version_triplet_t {
    major: ROCPD_VERSION_MAJOR,
    minor: ROCPD_VERSION_MINOR,
    patch: ROCPD_VERSION_PATCH,
};

#[unsafe(no_mangle)]
unsafe extern "C" fn rocpd_get_version(major: *mut u32, minor: *mut u32, patch: *mut u32) -> rocpd_status_t {
    for (place, value) in [(major, VERSION.major), (minor, VERSION.minor), (patch, VERSION.patch)] {
        if let Some(place) = NonNull::new(place) {
            // SAFETY: it isn't null, so the caller promised a writable place.
            unsafe { place.write(value) };
        }
    }
    ROCPD_STATUS_SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rocpd_get_version_triplet(version: *mut rocpd_version_triplet_t) -> rocpd_status_t {
    let Some(place) = NonNull::new(version) else { return ROCPD_STATUS_ERROR_INVALID_ARGUMENT };
    // SAFETY: it isn't null, so the caller promised a writable place.
    unsafe { place.write(VERSION) };
    ROCPD_STATUS_SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn rocpd_get_status_name(status: rocpd_status_t) -> *const c_char {
    status.name().map_or(ptr::null(), CStr::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn rocpd_get_status_string(status: rocpd_status_t) -> *const c_char {
    let text = match status {
        ROCPD_STATUS_SUCCESS => c"Success",
        ROCPD_STATUS_ERROR_INVALID_ARGUMENT => c"A required pointer is null",
        ROCPD_STATUS_ERROR_SQL_INVALID_ENGINE => c"No such SQL engine",
        ROCPD_STATUS_ERROR_SQL_INVALID_SCHEMA_KIND => c"No such kind of schema",
        ROCPD_STATUS_ERROR_SQL_SCHEMA_NOT_FOUND => c"wavetap does not provide rocpd's SQL schemas",
        // This library never gives the others, so their names say enough.
        other => return other.name().map_or(ptr::null(), CStr::as_ptr),
    };
    text.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn rocpd_sql_load_schema(
    engine: rocpd_sql_engine_t,
    kind: rocpd_sql_schema_kind_t,
    _options: rocpd_sql_options_t,
    _variables: *const rocpd_sql_schema_jinja_variables_t,
    callback: rocpd_sql_load_schema_cb_t,
    _folders: *mut *const c_char,
    _folder_count: u64,
    _data: *mut c_void,
) -> rocpd_status_t {
    if engine != ROCPD_SQL_ENGINE_SQLITE3 {
        ROCPD_STATUS_ERROR_SQL_INVALID_ENGINE
    } else if !(1..ROCPD_SQL_SCHEMA_LAST.0).contains(&kind.0) {
        ROCPD_STATUS_ERROR_SQL_INVALID_SCHEMA_KIND
    } else if callback.is_none() {
        ROCPD_STATUS_ERROR_INVALID_ARGUMENT
    } else {
        ROCPD_STATUS_ERROR_SQL_SCHEMA_NOT_FOUND
    }
}
