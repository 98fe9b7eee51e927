//! `libwavetap_kokkos.so`: the tool that `rocprofv3 --kokkos-trace` names in `KOKKOS_TOOLS_LIBS`.
//!
//! Every Kokkos kernel is an instance of a few templates, and only its label tells it from others.
//! This turns each label into a roctx range, which `--kernel-rename` then names the kernel after.
//!
//! # Safety
//! Kokkos passes C strings, and places that are writable, which last for the call.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wavetap_preload::boundary;

wavetap_preload::reserve_memory!(1 MiB);

unsafe extern "C" {
    fn roctxMarkA(message: *const c_char);
    fn roctxRangePushA(message: *const c_char) -> c_int;
    safe fn roctxRangePop() -> c_int;
    fn roctxRangeStartA(message: *const c_char) -> u64;
    safe fn roctxRangeStop(range: u64);
}

macro_rules! kernels {
    ($($begin:ident $end:ident)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $begin(label: *const c_char, _device: u32, _kernel: *mut u64) {
            // SAFETY: the label is a C string.
            unsafe { roctxRangePushA(label) };
        }

        #[unsafe(no_mangle)]
        extern "C" fn $end(_kernel: u64) {
            roctxRangePop();
        }
    )*};
}

kernels! {
    kokkosp_begin_parallel_for kokkosp_end_parallel_for
    kokkosp_begin_parallel_reduce kokkosp_end_parallel_reduce
    kokkosp_begin_parallel_scan kokkosp_end_parallel_scan
}

/// Left to itself, Kokkos would wait for the GPU around every kernel once a tool is loaded.
/// `requires_global_fencing` is the first field of the settings.
#[unsafe(no_mangle)]
extern "C" fn kokkosp_request_tool_settings(_count: u32, requires_global_fencing: Option<&mut bool>) {
    if let Some(setting) = requires_global_fencing {
        *setting = false;
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kokkosp_push_profile_region(label: *const c_char) {
    // SAFETY: the label is a C string.
    unsafe { roctxRangePushA(label) };
}

#[unsafe(no_mangle)]
extern "C" fn kokkosp_pop_profile_region() {
    roctxRangePop();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kokkosp_profile_event(label: *const c_char) {
    // SAFETY: the label is a C string.
    unsafe { roctxMarkA(label) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kokkosp_begin_fence(label: *const c_char, _device: u32, fence: *mut u64) {
    if !fence.is_null() {
        // SAFETY: the label is a C string, and the place is writable.
        unsafe { fence.write(roctxRangeStartA(label)) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn kokkosp_end_fence(fence: u64) {
    roctxRangeStop(fence);
}

/// A named stretch that may be entered many times, and need not nest.
struct Section {
    label: Arc<CStr>,
    range: Option<u64>,
}

/// By their ids. roctx is never called under this lock, since it runs tools' callbacks.
fn sections() -> MutexGuard<'static, Vec<Option<Section>>> {
    static SECTIONS: Mutex<Vec<Option<Section>>> = Mutex::new(Vec::new());
    SECTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_section<T>(id: u32, body: impl FnOnce(&mut Section) -> T) -> Option<T> {
    sections().get_mut(id as usize)?.as_mut().map(body)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kokkosp_create_profile_section(label: *const c_char, id: *mut u32) {
    if id.is_null() {
        return;
    }
    boundary((), || {
        let mut sections = sections();
        let place = sections.iter().position(Option::is_none).unwrap_or_else(|| {
            sections.push(None);
            sections.len() - 1
        });
        // SAFETY: the label is a C string, and the place is writable.
        unsafe {
            let label = if label.is_null() { c"" } else { CStr::from_ptr(label) };
            sections[place] = Some(Section { label: label.into(), range: None });
            id.write(place as u32);
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn kokkosp_start_profile_section(id: u32) {
    kokkosp_stop_profile_section(id);
    if let Some(label) = with_section(id, |section| Arc::clone(&section.label)) {
        // SAFETY: the label is a C string.
        let range = unsafe { roctxRangeStartA(label.as_ptr()) };
        with_section(id, |section| section.range = Some(range));
    }
}

#[unsafe(no_mangle)]
extern "C" fn kokkosp_stop_profile_section(id: u32) {
    if let Some(range) = with_section(id, |section| section.range.take()).flatten() {
        roctxRangeStop(range);
    }
}

#[unsafe(no_mangle)]
extern "C" fn kokkosp_destroy_profile_section(id: u32) {
    kokkosp_stop_profile_section(id);
    if let Some(section) = sections().get_mut(id as usize) {
        *section = None;
    }
}
