//! A debugger's reads and writes of `/proc/PID/mem`.
//!
//! The real driver lets these reach GPU memory that the target's CPU may not touch. Here such an
//! access is led to the device's own mapping, which is in the same address space.
//!
//! # Safety
//! Each export has the contract of libc's function of that name.

use std::ffi::{c_int, c_void};
use std::io::Write;

use wavetap_preload::boundary;

use crate::driver::Driver;

/// The process whose memory `fd` is. It allocates nothing, as the caller may be a signal handler.
fn process_behind(fd: c_int) -> Option<u32> {
    let (mut link, mut path) = ([0u8; 48], [0u8; 64]);
    write!(&mut link[..], "/proc/thread-self/fd/{fd}").ok()?;
    // SAFETY: zeros end the link's name, and `path` has that length.
    let length = unsafe { libc::readlink(link.as_ptr().cast(), path.as_mut_ptr().cast(), path.len()) };
    let path = str::from_utf8(path.get(..usize::try_from(length).ok()?)?).ok()?;
    path.strip_prefix("/proc/")?.strip_suffix("/mem")?.split('/').next()?.parse().ok()
}

/// Calls `access` with how much is done, a length and an offset, until all is done or it falls short.
#[inline(always)]
fn transfer(fd: c_int, bytes: usize, offset: i64, access: impl Fn(usize, usize, i64) -> isize) -> isize {
    let debugger = Driver::current().ok().filter(|driver| driver.targets.has_any() && offset >= 0);
    let Some((driver, pid)) = debugger.and_then(|driver| Some((driver, process_behind(fd)?))) else {
        return access(0, bytes, offset);
    };
    let mut done = 0;
    loop {
        let (address, left) = (offset as u64 + done as u64, bytes - done);
        let (at, length) = match boundary(None, || driver.targets.translate(pid, address)) {
            Some(stretch) => {
                (stretch.host + (address - stretch.start), left.min((stretch.end - address) as usize))
            }
            None => (address, left),
        };
        let moved = access(done, length, at as i64);
        if moved < 0 && done == 0 {
            return moved;
        }
        done += moved.max(0) as usize;
        if done == bytes || moved != length as isize {
            return done as isize;
        }
    }
}

macro_rules! transfers {
    ($($name:ident: $buffer:ty),+) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name(fd: c_int, buffer: $buffer, bytes: usize, offset: i64) -> isize {
            // SAFETY: libc's signature, and a part of the caller's buffer.
            transfer(fd, bytes, offset, |done, length, at| unsafe {
                next!($name: fn(c_int, $buffer, usize, i64) -> isize)(fd, buffer.wrapping_byte_add(done), length, at)
            })
        }
    )+};
}

transfers!(pread: *mut c_void, pread64: *mut c_void, pwrite: *const c_void, pwrite64: *const c_void);

/// What `_FORTIFY_SOURCE` turns a read into. libc deals with one that would overflow its buffer.
macro_rules! checked_reads {
    ($($name:ident),+) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name(fd: c_int, buffer: *mut c_void, bytes: usize, offset: i64, room: usize) -> isize {
            // SAFETY: libc's signature, and the caller's arguments.
            unsafe {
                match bytes <= room {
                    true => pread64(fd, buffer, bytes, offset),
                    false => next!($name: fn(c_int, *mut c_void, usize, i64, usize) -> isize)(fd, buffer, bytes, offset, room),
                }
            }
        }
    )+};
}

checked_reads!(__pread_chk, __pread64_chk);
