//! A tool's life: found, set up, and ended.
//!
//! # Safety
//! The SDK gives back, as `tool_data`, the pointer that [`configure`] gave it.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::sync::OnceLock;

use wavetap_abi::sdk::functions::rocprofiler_is_finalized;
use wavetap_abi::sdk::*;
use wavetap_preload::{boundary, report};

use crate::{Result, Setup};

/// A tracing tool. [`export_tool!`](crate::export_tool) makes it a library's tool.
pub trait Tool: Sized + Send + Sync + 'static {
    /// Names the tool to the SDK, and in messages.
    const NAME: &CStr;

    /// Asked first. A tool that declines costs the program nothing.
    fn is_wanted() -> bool {
        true
    }

    /// Runs once, as the program starts its first GPU runtime. After an error or a panic the tool's
    /// contexts are stopped, one line says so, and the program goes on without it.
    fn initialize(setup: &Setup) -> Result<Self>;

    /// Runs once at exit, with the tool's contexts stopped. Buffers are not flushed for it. An error
    /// gets one line. The tool is never dropped.
    fn finalize(&self) -> Result<()> {
        Ok(())
    }
}

/// Exports `rocprofiler_configure` for a type that implements [`Tool`]. A library holds one tool.
#[macro_export]
macro_rules! export_tool {
    ($tool:ty) => {
        const _: () = {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn rocprofiler_configure(
                _version: u32,
                _version_text: *const ::core::ffi::c_char,
                _priority: u32,
                client: *mut ::core::ffi::c_void,
            ) -> *mut ::core::ffi::c_void {
                // SAFETY: the SDK passes this tool's client id.
                unsafe { $crate::configure::<$tool>(client) }
            }
        };
    };
}

/// # Safety
/// `client` is null or a writable `rocprofiler_client_id_t`.
pub unsafe fn configure<T: Tool>(client: *mut c_void) -> *mut c_void {
    boundary(ptr::null_mut(), || {
        let mut finalized = 0;
        // SAFETY: the place is writable. This call is what ties a tool to the SDK: see `build.rs`.
        unsafe { rocprofiler_is_finalized(&mut finalized) };
        if finalized != 0 || !T::is_wanted() {
            return ptr::null_mut();
        }
        // SAFETY: the caller's promise.
        if let Some(client) = unsafe { client.cast::<rocprofiler_client_id_t>().as_mut() } {
            client.name = T::NAME.as_ptr();
        }
        let result = rocprofiler_tool_configure_result_t {
            size: size_of::<rocprofiler_tool_configure_result_t>(),
            initialize: Some(initialize::<T>),
            finalize: Some(finalize::<T>),
            tool_data: Box::into_raw(Box::new(OnceLock::<T>::new())).cast(),
        };
        Box::into_raw(Box::new(result)).cast()
    })
}

unsafe extern "C" fn initialize<T: Tool>(_: rocprofiler_client_finalize_t, tool_data: *mut c_void) -> c_int {
    // SAFETY: `configure` leaked this cell.
    let cell = unsafe { &*tool_data.cast::<OnceLock<T>>() };
    let setup = Setup::new();
    let Some(tool) = attempt::<T, _>("could not start", || T::initialize(&setup)) else {
        setup.abandon();
        return -1;
    };
    cell.get_or_init(|| tool);
    0
}

unsafe extern "C" fn finalize<T: Tool>(tool_data: *mut c_void) {
    // SAFETY: `configure` leaked this cell.
    if let Some(tool) = unsafe { &*tool_data.cast::<OnceLock<T>>() }.get() {
        attempt::<T, _>("could not finish", || tool.finalize());
    }
}

fn attempt<T: Tool, V>(failure: &str, step: impl FnOnce() -> Result<V>) -> Option<V> {
    let outcome = boundary(Err("it panicked".to_owned()), || step().map_err(|error| error.to_string()));
    outcome.inspect_err(|cause| report!("the tool {} {failure}: {cause}", T::NAME.to_string_lossy())).ok()
}
