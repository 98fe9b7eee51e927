//! The host clock of every record.
#![allow(unsafe_code)]

mod quick;

pub use self::quick::{QUICK_ERROR_NS, quick_ns};

/// `CLOCK_BOOTTIME` in nanoseconds. It makes no system call where the kernel's vDSO serves it.
#[inline]
pub fn now_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place to write, and this clock exists on every Linux.
    unsafe { libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
