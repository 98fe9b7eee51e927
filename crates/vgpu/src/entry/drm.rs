//! The few functions of libdrm that the runtimes call. Replacing them saves answering DRM's ioctls.
//! A device handle is its GPU's id, and is never followed.
//!
//! # Safety
//! Each export has the contract of libdrm's function of that name.

use std::ffi::{c_char, c_int, c_void};
use std::os::fd::IntoRawFd;
use std::ptr::NonNull;

use wavetap_preload::boundary;

use super::files::Node;
use crate::driver::Driver;
use crate::gpu::{Facts, Gpu};
use crate::{Errno, settings};

/// libdrm returns a negated error code.
fn number(body: impl FnOnce() -> Result<c_int, Errno>) -> c_int {
    boundary(Err(Errno(libc::EIO)), body).unwrap_or_else(|Errno(code)| -code)
}

pub fn status(body: impl FnOnce(&'static Driver) -> Result<(), Errno>) -> c_int {
    number(|| body(Driver::current()?).map(|()| 0))
}

pub fn gpu_of(device: usize) -> Result<Gpu, Errno> {
    Gpu::all(settings()?.gpus).find(|gpu| gpu.id() as usize == device).ok_or(Errno(libc::ENODEV))
}

fn facts_of(device: usize) -> Result<Facts, Errno> {
    Ok(gpu_of(device)?.facts(&settings()?.machine))
}

#[unsafe(no_mangle)]
extern "C" fn drmOpenRender(minor: c_int) -> c_int {
    number(|| Node::Render { minor: minor as u32 }.open().map(IntoRawFd::into_raw_fd))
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
    device: *mut usize,
) -> c_int {
    if major.is_null() || minor.is_null() || device.is_null() {
        return -libc::EINVAL;
    }
    let Some(gpu) = Driver::behind(fd).and_then(|driver| driver.gpu_behind(fd).ok()) else {
        return -libc::ENODEV;
    };
    // SAFETY: none is null, so the caller promised writable places.
    unsafe {
        major.write(3);
        minor.write(57);
        device.write(gpu.id() as usize);
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_deinitialize(_device: *mut c_void) -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_get_fd(device: usize) -> c_int {
    number(|| Driver::current()?.kept_descriptor(gpu_of(device)?))
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_get_marketing_name(device: usize) -> *const c_char {
    facts_of(device).map_or(std::ptr::null(), |facts| facts.product.as_ptr())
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
unsafe extern "C" fn amdgpu_query_gpu_info(device: usize, info: *mut GpuInfo) -> c_int {
    let Some(info) = NonNull::new(info) else { return -libc::EINVAL };
    let (Ok(facts), Ok(settings)) = (facts_of(device), settings()) else { return -libc::ENODEV };
    let (asic_id, family_id, counter_khz) = (facts.device_id, facts.family, settings.tick_khz);
    // SAFETY: it isn't null, so the caller promised room for the whole structure.
    unsafe { info.write(GpuInfo { asic_id, family_id, counter_khz, ..GpuInfo::default() }) };
    0
}
