//! Tool code and tool data, behind safe types.
//!
//! # Safety
//! A tool promises that the functions it hands over have their declared types, may be called from
//! any thread with the data that came with them, and stay valid until it has been finalized.
#![allow(unsafe_code)]

use std::ffi::c_void;

use wavetap_abi::sdk::*;

use crate::kinds::RequestKind;

/// A pointer of the tool's, which we only hand back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Data(usize);

impl Data {
    pub fn new(pointer: *mut c_void) -> Self {
        Self(pointer.expose_provenance())
    }

    #[inline]
    pub fn pointer(self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.0)
    }
}

#[inline]
pub(crate) fn user_data(value: u64) -> rocprofiler_user_data_t {
    rocprofiler_user_data_t { value }
}

#[inline]
pub(crate) fn value_of(data: rocprofiler_user_data_t) -> u64 {
    // SAFETY: both members are one initialised word.
    unsafe { data.value }
}

/// A function of the tool's, with its data. `F` is the ABI's optional function pointer.
#[derive(Clone, Copy)]
pub(crate) struct Callback<F>(pub F, pub Data);

impl Callback<rocprofiler_callback_tracing_cb_t> {
    /// Of the function and its data.
    pub fn addresses(self) -> [u64; 2] {
        [self.0.map_or(0, |function| function as usize as u64), self.1.0 as u64]
    }

    /// `record.payload` must be of the type that its kind and operation promise.
    #[inline(always)]
    pub fn call(
        self,
        record: rocprofiler_callback_tracing_record_t,
        user_data: &mut rocprofiler_user_data_t,
    ) {
        let Some(function) = self.0 else { return };
        // SAFETY: see the module.
        unsafe { function(record, user_data, self.1.pointer()) };
    }
}

impl Callback<rocprofiler_buffer_tracing_cb_t> {
    pub fn call(
        self,
        context: u64,
        buffer: u64,
        headers: &mut [*mut rocprofiler_record_header_t],
        dropped: u64,
    ) {
        let (context, buffer) =
            (rocprofiler_context_id_t { handle: context }, rocprofiler_buffer_id_t { handle: buffer });
        let Some(function) = self.0 else { return };
        // SAFETY: see the module.
        unsafe { function(context, buffer, headers.as_mut_ptr(), headers.len(), self.1.pointer(), dropped) };
    }
}

impl Callback<rocprofiler_external_correlation_id_request_cb_t> {
    /// `None` if the tool has no id to give.
    pub fn call(
        self,
        thread: u32,
        context: u64,
        kind: RequestKind,
        operation: u32,
        internal: u64,
    ) -> Option<u64> {
        let (context, mut id) = (rocprofiler_context_id_t { handle: context }, user_data(0));
        // SAFETY: see the module.
        let refusal = unsafe {
            self.0?(thread.into(), context, kind, operation as i32, internal, &mut id, self.1.pointer())
        };
        (refusal == 0).then(|| value_of(id))
    }
}

impl Callback<rocprofiler_internal_thread_library_cb_t> {
    pub fn call(self) {
        let Some(function) = self.0 else { return };
        // SAFETY: see the module.
        unsafe { function(ROCPROFILER_LIBRARY, self.1.pointer()) };
    }
}

impl Callback<rocprofiler_intercept_library_cb_t> {
    /// `table` is the address of a runtime's table of this kind.
    pub fn call(self, kind: rocprofiler_intercept_table_t, edition: crate::tables::Edition, table: usize) {
        let Some(function) = self.0 else { return };
        let mut table = std::ptr::with_exposed_provenance_mut(table);
        // SAFETY: see the module.
        unsafe { function(kind, edition.version, edition.instance, &mut table, 1, self.1.pointer()) };
    }
}

/// A tool's `rocprofiler_configure`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Configure(usize);

/// C++ tools throw from their set-up, and expect to catch that around `rocprofiler_force_configure`.
type ConfigureFunction = unsafe extern "C-unwind" fn(
    u32,
    *const std::ffi::c_char,
    u32,
    *mut rocprofiler_client_id_t,
) -> *mut rocprofiler_tool_configure_result_t;

/// What a tool that takes part gave back.
#[derive(Clone, Copy)]
pub(crate) struct Hooks {
    initialize: rocprofiler_tool_initialize_t,
    finalize: rocprofiler_tool_finalize_t,
    data: Data,
    /// It is a part of wavetap, and leaves its priority to the next tool: some insist on being first.
    pub is_ours: bool,
}

impl Configure {
    pub fn new(function: rocprofiler_configure_func_t) -> Option<Self> {
        function.map(|function| Self(function as usize))
    }

    /// `address` is that of a symbol named `rocprofiler_configure`.
    pub fn at(address: wavetap_preload::library::Address) -> Self {
        Self(address.as_ptr().expose_provenance())
    }

    /// `None` if the tool opts out. The tool keeps the pointer to its id, so that is never freed.
    pub fn call(self, priority: u32, handle: u32) -> Option<Hooks> {
        let address = std::ptr::with_exposed_provenance::<c_void>(self.0);
        wavetap_preload::library::pin(address);
        let id = rocprofiler_client_id_t {
            size: size_of::<rocprofiler_client_id_t>(),
            handle,
            ..Default::default()
        };
        let version = format!(
            "{ROCPROFILER_SDK_VERSION_MAJOR}.{ROCPROFILER_SDK_VERSION_MINOR}.{ROCPROFILER_SDK_VERSION_PATCH}\0"
        );
        // SAFETY: see the module. A result that isn't null is a whole struct, whatever its `size` says.
        let (result, name) = unsafe {
            let function: ConfigureFunction = std::mem::transmute(address);
            let id = Box::into_raw(Box::new(id));
            let result =
                *function(ROCPROFILER_SDK_VERSION, version.leak().as_ptr().cast(), priority, id).as_ref()?;
            (result, (*id).name.as_ref().map(|name| std::ffi::CStr::from_ptr(name)))
        };
        let is_ours = name.is_some_and(|name| [c"roctracer", c"wavetap-capture"].contains(&name));
        Some(Hooks {
            initialize: result.initialize,
            finalize: result.finalize,
            data: Data::new(result.tool_data),
            is_ours,
        })
    }
}

impl Hooks {
    pub fn initialize(self, finalize: unsafe extern "C" fn(rocprofiler_client_id_t)) {
        type MayThrow =
            unsafe extern "C-unwind" fn(rocprofiler_client_finalize_t, *mut c_void) -> std::ffi::c_int;
        // SAFETY: see the module. The two types differ only in whether an exception may leave them.
        unsafe {
            let function =
                std::mem::transmute::<rocprofiler_tool_initialize_t, Option<MayThrow>>(self.initialize);
            function.map(|function| function(Some(finalize), self.data.pointer()));
        }
    }

    pub fn finalize(self) {
        let Some(function) = self.finalize else { return };
        // SAFETY: see the module.
        unsafe { function(self.data.pointer()) };
    }
}
