//! The C interface. It checks and converts arguments, and does nothing else.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::slice;

use wavetap_abi::register::*;

use crate::api::Api;
use crate::error::{self, Code, Error};
use crate::handover::{self, REGISTRY, Replay};
use crate::registry::Offer;

/// No API has more than three, so a larger count is garbage and must not be read.
const MAX_TABLES: u64 = 1024;

fn boundary(body: impl FnOnce() -> Result<(), Error>) -> Code {
    wavetap_preload::boundary(Err(Error::Sdk), body).map_or_else(Code::from, |()| ROCP_REG_SUCCESS)
}

/// # Safety
/// Each pointer is null or valid: `name` a C string, `tables` for `table_count` pointers to tables
/// that live as long as their library, and `id` for a write.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rocprofiler_register_library_api_table(
    name: *const c_char,
    import_function: rocprofiler_register_import_func_t,
    version: u32,
    tables: *mut *mut c_void,
    table_count: u64,
    id: *mut rocprofiler_register_library_indentifier_t,
) -> Code {
    boundary(|| {
        if !(1..=MAX_TABLES).contains(&table_count) {
            return Err(Error::BadTableCount);
        }
        if name.is_null() || tables.is_null() || id.is_null() {
            return Err(Error::NullArgument);
        }
        // SAFETY: neither is null, so the caller promised a C string and that many pointers.
        let (name, tables) =
            unsafe { (CStr::from_ptr(name), slice::from_raw_parts(tables, table_count as usize)) };
        let api = Api::named(name)
            .ok_or(Error::UnknownApi)
            .inspect_err(|_| tracing::warn!("no API is named {name:?}"))?;
        if tables.iter().any(|table| table.is_null()) {
            return Err(Error::NullArgument);
        }
        let offer = Offer {
            api,
            import_function: import_function.map_or(0, |function| function as usize),
            version,
            tables: tables.iter().map(|table| table.expose_provenance()).collect(),
        };
        // SAFETY: `id` isn't null, so the caller promised a writable place.
        let tell_id = |handle| unsafe { id.write(rocprofiler_register_library_indentifier_t { handle }) };
        let result = handover::register(offer, tell_id);
        tracing::info!("{name:?} {version} registers: {result:?}");
        result
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn rocprofiler_register_error_string(code: Code) -> *const c_char {
    error::describe(code).as_ptr()
}

/// Visits the registrations in their order, until `callback` returns other than 0.
///
/// # Safety
/// `callback` is null, or may be called with `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rocprofiler_register_iterate_registration_info(
    callback: rocprofiler_register_registration_info_cb_t,
    data: *mut c_void,
) -> Code {
    boundary(|| {
        let callback = callback.ok_or(Error::NullArgument)?;
        for offer in REGISTRY.iter().map(|registration| &registration.offer) {
            let mut info = rocprofiler_register_registration_info_t {
                size: size_of::<rocprofiler_register_registration_info_t>(),
                common_name: offer.api.name().as_ptr(),
                lib_version: offer.version,
                api_table_length: offer.tables.len() as u64,
            };
            // SAFETY: these are the caller's own function and data, and `info` outlives the call.
            if unsafe { callback(&mut info, data) } != 0 {
                break;
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn rocprofiler_register_invoke_all_registrations() -> Code {
    boundary(|| handover::replay(Replay::All))
}

#[unsafe(no_mangle)]
pub extern "C" fn rocprofiler_register_invoke_nonpropagated_registrations() -> Code {
    boundary(|| handover::replay(Replay::NotHandedOver))
}

#[unsafe(no_mangle)]
pub extern "C" fn rocprofiler_register_attach(
    _environment: *const c_char,
    _tool_path: *const c_char,
) -> Code {
    Error::NoAttachment.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn rocprofiler_register_detach() -> Code {
    Error::NoAttachment.into()
}
