//! What the driver needs of the real kernel.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::{io, ptr};

use crate::Errno;

pub fn memory_file(name: &CStr) -> io::Result<File> {
    // SAFETY: the name is a C string.
    match unsafe { libc::memfd_create(name.as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => Err(io::Error::last_os_error()),
        // SAFETY: the descriptor is new, and so ours alone.
        fd => Ok(unsafe { File::from_raw_fd(fd) }),
    }
}

fn identity(fd: c_int) -> Option<(u64, u64)> {
    let mut status = MaybeUninit::<libc::stat>::uninit();
    // SAFETY: `fstat` takes any number, and fills `status` in when it succeeds.
    let status = unsafe { (libc::fstat(fd, status.as_mut_ptr()) == 0).then(|| status.assume_init())? };
    Some((status.st_dev, status.st_ino))
}

pub fn monotonic_raw_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place to write.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_RAW, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// One sparse file that stands for every device node, so the runtime's own `mmap` calls just work.
#[derive(Debug)]
pub struct Backing {
    file: File,
    identity: Option<(u64, u64)>,
}

impl Backing {
    pub const BYTES: u64 = 1 << 60;

    pub fn new() -> io::Result<Self> {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is a valid place to write.
        unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
        if limit.rlim_cur < Self::BYTES {
            // Growing the file would end the process with SIGXFSZ.
            return Err(io::Error::other("its memory is a sparse file, which needs `ulimit -f unlimited`"));
        }
        let file = memory_file(c"wavetap-vgpu")?;
        file.set_len(Self::BYTES)?;
        Ok(Self { identity: identity(file.as_raw_fd()), file })
    }

    pub fn open(&self) -> io::Result<OwnedFd> {
        self.file.try_clone().map(Into::into)
    }

    pub fn is_behind(&self, fd: c_int) -> bool {
        identity(fd) == self.identity
    }

    pub fn map(&self, offset: u64, bytes: u64) -> io::Result<Pages> {
        let (protection, flags) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_NORESERVE);
        let (fd, bytes) = (self.file.as_raw_fd(), bytes as usize);
        // SAFETY: the kernel picks the address, so nothing is replaced.
        match unsafe { libc::mmap(ptr::null_mut(), bytes, protection, flags, fd, offset as i64) } {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            address => Ok(Pages { address: address as usize, bytes }),
        }
    }
}

/// The device's own mapping of a buffer. The runtime's may be absent or forbid access.
#[derive(Debug)]
pub struct Pages {
    address: usize,
    bytes: usize,
}

impl Pages {
    pub fn address(&self) -> usize {
        self.address
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own, and no reference points into it.
        unsafe {
            libc::madvise(self.address as *mut c_void, self.bytes, libc::MADV_REMOVE);
            libc::munmap(self.address as *mut c_void, self.bytes);
        }
    }
}

/// A value that is made once, lives for ever, and can be forgotten in a forked child.
pub struct PerProcess<T>(AtomicPtr<T>);

impl<T: Sync> PerProcess<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null or a box that is never freed.
        unsafe { self.0.load(SeqCst).as_ref() }
    }

    /// Threads that race may each call `make`. All get the winner's value.
    pub fn get_or_make(&self, make: impl FnOnce() -> Result<T, Errno>) -> Result<&'static T, Errno> {
        if self.get().is_none() {
            let new = Box::into_raw(Box::new(make()?));
            if self.0.compare_exchange(ptr::null_mut(), new, SeqCst, SeqCst).is_err() {
                // SAFETY: the box was never shared.
                drop(unsafe { Box::from_raw(new) });
            }
        }
        self.get().ok_or(Errno(libc::EIO))
    }

    pub fn forget(&self) {
        self.0.store(ptr::null_mut(), SeqCst);
    }
}

pub fn in_forked_child(handler: extern "C" fn()) {
    // SAFETY: the handler is a safe function of this library, which a preload never unloads.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}
