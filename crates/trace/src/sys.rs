//! The system calls behind a file that is written through memory.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicU64;

use crate::truncation::Range;

/// Marks the file as being recorded into. A mapping of it keeps the mark after it is closed, and
/// the mark goes when the process does, however that happens.
pub(crate) fn hold(file: &File) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) };
}

pub(crate) fn is_held(file: &File) -> bool {
    // SAFETY: the call takes no pointer.
    let refused = unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_SH | libc::LOCK_NB) } != 0;
    refused && io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock
}

/// Where the file next holds anything, from `offset` on: `None` if only a hole follows. It moves the
/// file's position. A file system that knows of no holes gives `offset`.
pub(crate) fn next_data(file: &File, offset: u64) -> Option<u64> {
    // SAFETY: the call takes no pointer.
    match unsafe { libc::lseek(file.as_raw_fd(), offset as libc::off_t, libc::SEEK_DATA) } {
        -1 if io::Error::last_os_error().raw_os_error() == Some(libc::ENXIO) => None,
        -1 => Some(offset),
        found => Some(found as u64),
    }
}

pub(crate) fn user() -> u32 {
    // SAFETY: the call takes nothing and can't fail.
    unsafe { libc::geteuid() }
}

/// Whether the process has only one user, and so can't act for another.
pub(crate) fn has_one_user() -> bool {
    let [mut real, mut effective, mut saved] = [0; 3];
    // SAFETY: the three places are writable.
    unsafe { libc::getresuid(&mut real, &mut effective, &mut saved) };
    real == effective && real == saved
}

/// It needs no `/proc`, and takes a zombie for alive.
pub(crate) fn process_exists(pid: u32) -> bool {
    // SAFETY: the call takes no pointer, and signal 0 is not sent.
    let found = |pid| unsafe { libc::kill(pid, 0) } == 0;
    i32::try_from(pid).is_ok_and(|pid| {
        pid > 0 && (found(pid) || io::Error::last_os_error().raw_os_error() == Some(libc::EPERM))
    })
}

/// For work on a thread of the program's, which may be about to read `errno`.
pub(crate) fn keeping_errno<R>(body: impl FnOnce() -> R) -> R {
    let (errno, result) = (io::Error::last_os_error().raw_os_error().unwrap_or(0), body());
    // SAFETY: `errno` is the thread's own.
    unsafe { libc::__errno_location().write(errno) };
    result
}

fn with_path(path: &Path, call: impl FnOnce(*const c_char) -> c_int) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    if call(path.as_ptr()) == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    // SAFETY: the path is a C string.
    with_path(path, |path| unsafe { libc::access(path, libc::W_OK) })
}

/// It takes no descriptor and no block of the disk, and never replaces a file.
pub(crate) fn create_empty(path: &Path) -> io::Result<()> {
    // SAFETY: the path is a C string.
    with_path(path, |path| unsafe { libc::mknod(path, libc::S_IFREG | 0o600, 0) })
}

/// A program whose standard stream is closed may still write to its number, from another thread.
pub(crate) fn above_standard_streams(file: File) -> File {
    // The copy's number is at least 3.
    if file.as_raw_fd() > libc::STDERR_FILENO { file } else { file.try_clone().unwrap_or(file) }
}

pub(crate) fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the buffer has that length, and its last byte stays 0.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    String::from_utf8_lossy(name.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

/// Whether a file may have this length. Trying would raise SIGXFSZ.
pub(crate) fn check_length(length: u64) -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` is writable.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    if length > limit.rlim_cur { Err(io::Error::from_raw_os_error(libc::EFBIG)) } else { Ok(()) }
}

/// A part of a file in memory. A forked child does not inherit it.
#[derive(Debug)]
pub(crate) struct Mapping {
    start: NonNull<u8>,
    length: usize,
    guarded: Option<&'static Range>,
}

// SAFETY: it is plain memory, reached only through atomics and raw pointers.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// Reserves the blocks first: writing to a page that the disk has no room for would raise SIGBUS.
    pub fn reserve(file: &File, offset: u64, length: usize) -> io::Result<Self> {
        check_length(offset + length as u64)?;
        let (fd, offset) = (file.as_raw_fd(), offset as libc::off_t);
        loop {
            // SAFETY: the call takes no pointer.
            match unsafe { libc::posix_fallocate(fd, offset, length as libc::off_t) } {
                0 => break,
                libc::EINTR => {}
                errno => return Err(io::Error::from_raw_os_error(errno)),
            }
        }
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the kernel chooses the address, so no other mapping is touched.
        let start = unsafe { libc::mmap(ptr::null_mut(), length, access, libc::MAP_SHARED, fd, offset) };
        let start = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED);
        let start = start.ok_or_else(io::Error::last_os_error)?;
        let mapping = Self { start, length, guarded: Range::note(start.addr().get(), length) };
        // SAFETY: the range is the new mapping, and the advice leaves its contents alone.
        unsafe { libc::madvise(mapping.start.as_ptr().cast(), length, libc::MADV_DONTFORK) };
        Ok(mapping)
    }

    /// Makes pages writable in one call, which is cheaper than a fault for each. Older kernels refuse.
    pub fn populate(&self, offset: usize, length: usize) {
        // SAFETY: `at` checks the range, and the advice leaves its contents alone.
        unsafe { libc::madvise(self.at(offset, length).as_ptr().cast(), length, libc::MADV_POPULATE_WRITE) };
    }

    /// Puts zeros of the process's own in the file's place. Other threads may go on writing there.
    pub fn let_go_of_file(&self) {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the range is ours, and is replaced at one stroke by memory that is as writable.
        unsafe { libc::mmap(self.start.as_ptr().cast(), self.length, access, kind | libc::MAP_FIXED, -1, 0) };
    }

    pub fn at(&self, offset: usize, length: usize) -> NonNull<u8> {
        assert!(offset + length <= self.length);
        // SAFETY: it is within the mapping.
        unsafe { self.start.add(offset) }
    }

    pub fn word(&self, offset: usize) -> &AtomicU64 {
        assert!(offset.is_multiple_of(8));
        // SAFETY: it is aligned and within the mapping, and any bits are a number.
        unsafe { self.at(offset, 8).cast().as_ref() }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.guarded.inspect(|range| range.forget());
        // SAFETY: the range is ours, and nothing borrows from it any more.
        unsafe { libc::munmap(self.start.as_ptr().cast(), self.length) };
    }
}
