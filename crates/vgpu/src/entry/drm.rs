//! The few functions of libdrm that the runtimes call. Replacing them saves answering DRM's ioctls.
//! All GPUs are alike, so they share one device handle, which is never followed.
//!
//! # Safety
//! Each export has the contract of libdrm's function of that name.

use std::ffi::{c_char, c_int, c_void};
use std::os::fd::IntoRawFd;
use std::ptr::NonNull;

use wavetap_preload::boundary;

use super::files::Node;
use crate::Errno;
use crate::driver::Driver;
use crate::gpu::DEVICE_ID;

/// libdrm returns a negated error code.
fn open(node: Node<'_>) -> c_int {
    boundary(Err(Errno(libc::EIO)), || node.open()).map_or_else(|Errno(code)| -code, IntoRawFd::into_raw_fd)
}

#[unsafe(no_mangle)]
extern "C" fn drmOpenRender(minor: c_int) -> c_int {
    open(Node::Render { minor: minor as u32 })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn drmClose(fd: c_int) -> c_int {
    // SAFETY: the caller gives the descriptor up.
    unsafe { libc::close(fd) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_device_initialize(
    fd: c_int,
    major: *mut u32,
    minor: *mut u32,
    device: *mut *mut c_void,
) -> c_int {
    if major.is_null() || minor.is_null() || device.is_null() {
        return -libc::EINVAL;
    }
    let Some(driver) = Driver::behind(fd) else { return -libc::ENODEV };
    // SAFETY: none is null, so the caller promised writable places.
    unsafe {
        major.write(3);
        minor.write(57);
        device.write(NonNull::from(driver).as_ptr().cast());
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_deinitialize(_device: *mut c_void) -> c_int {
    0
}

/// The runtime closes its own descriptor after this call, so it gets another.
#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_get_fd(_device: *mut c_void) -> c_int {
    open(Node::Kfd)
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_get_marketing_name(_device: *mut c_void) -> *const c_char {
    c"Virtual gfx90a".as_ptr()
}

/// The start of `struct amdgpu_gpu_info`, as far as the runtimes read it.
#[repr(C)]
#[derive(Default)]
struct GpuInfo {
    asic_id: u32,
    revisions: [u32; 2],
    family_id: u32,
    unused: [u32; 14],
    counter_khz: u32,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_query_gpu_info(_device: *mut c_void, info: *mut GpuInfo) -> c_int {
    const FAMILY_AI: u32 = 141;
    let Some(info) = NonNull::new(info) else { return -libc::EINVAL };
    let Ok(counter_khz) = crate::settings().map(|settings| settings.tick_khz) else { return -libc::ENODEV };
    // SAFETY: it isn't null, so the caller promised room for the whole structure.
    unsafe {
        info.write(GpuInfo { asic_id: DEVICE_ID, family_id: FAMILY_AI, counter_khz, ..GpuInfo::default() })
    };
    0
}
