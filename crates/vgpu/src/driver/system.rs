//! What the driver needs of the real kernel.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::SeqCst};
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

/// A file's device and inode.
pub type Identity = (u64, u64);

pub fn identity(fd: c_int) -> Option<Identity> {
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

pub fn file_size_limit() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is a valid place to write.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    limit.rlim_cur
}

fn checked(result: i64) -> io::Result<u64> {
    result.try_into().map_err(|_| io::Error::last_os_error())
}

pub fn position(fd: c_int) -> io::Result<u64> {
    // SAFETY: `lseek` takes any number, and this call moves nothing.
    checked(unsafe { libc::lseek(fd, 0, libc::SEEK_CUR) })
}

pub fn keep_across_exec(fd: &OwnedFd) -> io::Result<()> {
    // SAFETY: the descriptor is open, and the command takes a number.
    checked(unsafe { libc::fcntl(fd.as_raw_fd(), libc::F_SETFD, 0) }.into()).map(drop)
}

#[derive(Clone, Copy)]
pub enum Lock {
    Shared = libc::F_RDLCK as isize,
    Exclusive = libc::F_WRLCK as isize,
    None = libc::F_UNLCK as isize,
}

/// Locks one byte, or fails at once. The lock belongs to this opening of the file, not to the process.
pub fn lock(file: &File, offset: u64, lock: Lock) -> io::Result<()> {
    let whence = libc::SEEK_SET as i16;
    let byte =
        libc::flock { l_type: lock as i16, l_whence: whence, l_start: offset as i64, l_len: 1, l_pid: 0 };
    // SAFETY: the descriptor is open, and the command takes this structure.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &byte) }.into()).map(drop)
}

/// A shared mapping of at least a page of a file. A forked child does not inherit it.
#[derive(Debug)]
pub struct Pages {
    address: usize,
    bytes: usize,
}

impl Pages {
    pub fn map(file: &File, offset: u64, bytes: u64) -> io::Result<Self> {
        let (protection, flags) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_NORESERVE);
        let (fd, bytes) = (file.as_raw_fd(), bytes as usize);
        // SAFETY: the kernel picks the address, so nothing is replaced. A child forgets the driver,
        // and with it this value.
        unsafe {
            let address = libc::mmap(ptr::null_mut(), bytes, protection, flags, fd, offset as i64);
            checked(address as i64)?;
            libc::madvise(address, bytes, libc::MADV_DONTFORK);
            Ok(Self { address: address as usize, bytes })
        }
    }

    pub fn address(&self) -> usize {
        self.address
    }

    pub fn bytes(&self) -> u64 {
        self.bytes as u64
    }

    pub fn first_page(&self) -> &[AtomicU64; 512] {
        // SAFETY: the page is mapped while `self` lives, and whoever else maps it uses these atomics.
        unsafe { &*(self.address as *const _) }
    }

    pub fn words(&self) -> &[AtomicU64] {
        // SAFETY: as for the first page.
        unsafe { std::slice::from_raw_parts(self.address as *const _, self.bytes / size_of::<u64>()) }
    }

    /// Turns this part of the file into a hole, for all who map it.
    pub fn discard(&self) {
        // SAFETY: the mapping is this value's own, and zeros are valid in `first_page`.
        unsafe { libc::madvise(self.address as *mut c_void, self.bytes, libc::MADV_REMOVE) };
    }

    /// Maps all but the first `skip` bytes again, over a range that the runtime has set aside for them.
    pub fn duplicate(&self, skip: u64, address: u64) -> io::Result<()> {
        let (from, bytes) = ((self.address + skip as usize) as *mut c_void, self.bytes - skip as usize);
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
        // SAFETY: an old size of 0 leaves this mapping alone, and no Rust value lives in the other range.
        checked(unsafe { libc::mremap(from, 0, bytes, flags, address as *mut c_void) } as i64).map(drop)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own, and no reference into it outlives the value.
        unsafe { libc::munmap(self.address as *mut c_void, self.bytes) };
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
