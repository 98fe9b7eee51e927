//! libdrm's buffer objects. A handle is the object's id, and is never followed.
//!
//! # Safety
//! Each export has the contract of libdrm's function of that name.

use std::ffi::{c_int, c_ulong, c_void};
use std::ptr::NonNull;

use super::drm::{gpu_of, status};
use crate::Errno;
use crate::driver::{Driver, Metadata};

/// Values of `amdgpu_bo_handle_type`.
const GEM_HANDLE: c_int = 1;
const DMA_BUFFER: c_int = 2;

fn id(object: usize) -> Result<u32, Errno> {
    object.try_into().map_err(|_| Errno(libc::ENOENT))
}

/// # Safety
/// `place` is null or valid for a write.
unsafe fn put<T>(place: *mut T, make: impl FnOnce() -> Result<T, Errno>) -> Result<(), Errno> {
    let place = NonNull::new(place).ok_or(Errno(libc::EINVAL))?;
    // SAFETY: the caller's promise.
    make().map(|value| unsafe { place.write(value) })
}

#[repr(C)]
struct Imported {
    object: usize,
    bytes: u64,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_bo_import(device: usize, kind: c_int, fd: c_int, result: *mut Imported) -> c_int {
    let import = |driver: &Driver| {
        if kind != DMA_BUFFER {
            return Err(Errno(libc::EPERM));
        }
        let id = driver.import_object(gpu_of(device)?, fd)?;
        Ok(Imported { object: id as usize, bytes: driver.object_storage(id)?.bytes() })
    };
    // SAFETY: the caller passes a place for the result.
    status(|driver| unsafe { put(result, || import(driver)) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_bo_export(object: usize, kind: c_int, shared: *mut u32) -> c_int {
    let export = |driver: &Driver| match kind {
        GEM_HANDLE => driver.object_storage(id(object)?).and(id(object)),
        DMA_BUFFER => driver.export_object(id(object)?).map(|fd| fd as u32),
        _ => Err(Errno(libc::EINVAL)),
    };
    // SAFETY: the caller passes a place for the result.
    status(|driver| unsafe { put(shared, || export(driver)) })
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_bo_free(object: usize) -> c_int {
    status(|driver| driver.release_object(id(object)?))
}

/// libdrm ignores the flags here, and grants every right.
#[unsafe(no_mangle)]
extern "C" fn amdgpu_bo_va_op(
    object: usize,
    offset: u64,
    bytes: u64,
    address: u64,
    _flags: u64,
    operation: u32,
) -> c_int {
    const MAP: u32 = 1;
    const UNMAP: u32 = 2;
    status(|driver| match operation {
        MAP => driver.bind_object(id(object)?, offset, bytes, address),
        UNMAP => driver.unbind_object(id(object)?, address),
        _ => Err(Errno(libc::EINVAL)),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_bo_cpu_map(object: usize, address: *mut usize) -> c_int {
    // SAFETY: the caller passes a place for the result.
    status(|driver| unsafe { put(address, || Ok(driver.object_storage(id(object)?)?.host())) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_bo_set_metadata(object: usize, metadata: *const Metadata) -> c_int {
    // SAFETY: the caller passes the structure. Its padding comes from C, and is only copied.
    let metadata = unsafe { metadata.as_ref() }.ok_or(Errno(libc::EINVAL));
    status(|driver| {
        driver.object_storage(id(object)?)?.set_metadata(metadata?);
        Ok(())
    })
}

#[repr(C)]
struct Info {
    bytes: u64,
    alignment: u64,
    heap: u32,
    flags: u64,
    metadata: Metadata,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_bo_query_info(object: usize, info: *mut Info) -> c_int {
    const HOST_HEAP: u32 = 2;
    const VRAM_HEAP: u32 = 4;
    let query = |driver: &Driver| {
        let storage = driver.object_storage(id(object)?)?;
        let heap = if storage.is_vram() { VRAM_HEAP } else { HOST_HEAP };
        Ok(Info { bytes: storage.bytes(), alignment: 4096, heap, flags: 0, metadata: storage.metadata() })
    };
    // SAFETY: the caller passes a place for the result.
    status(|driver| unsafe { put(info, || query(driver)) })
}

/// The runtimes send one command, which turns a GEM handle into an offset for `mmap`, in place.
#[unsafe(no_mangle)]
unsafe extern "C" fn drmCommandWriteRead(
    fd: c_int,
    command: c_ulong,
    data: *mut c_void,
    bytes: c_ulong,
) -> c_int {
    const GEM_MMAP: c_ulong = 1;
    const FIRST_COMMAND: c_ulong = 0x40;
    if Driver::behind(fd).is_none() {
        let request = 3 << 30 | bytes << 16 | c_ulong::from(b'd') << 8 | (FIRST_COMMAND + command);
        // SAFETY: the caller passes the command's argument.
        let failed = unsafe { libc::ioctl(fd, request, data) } != 0;
        return if failed { -Errno::from(std::io::Error::last_os_error()).0 } else { 0 };
    }
    status(|driver| {
        if command != GEM_MMAP || bytes < 8 || data.is_null() {
            return Err(Errno(libc::EINVAL));
        }
        // SAFETY: the caller passes that many bytes, aligned for the command's structure.
        unsafe { put(data.cast(), || driver.object_mmap_offset(data.cast::<u32>().read())) }
    })
}
