//! A lock between test processes.
//!
//! # Safety
//! `flock` is given only the descriptor of a file that is still open.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

/// Runs `work` while no other thread or process holds `path`.
pub fn with_lock<T>(path: &Path, work: impl FnOnce() -> T) -> T {
    fs::create_dir_all(path.parent().expect("a lock file is in a folder")).expect("the lock's folder");
    let file = File::create(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    // SAFETY: `file` keeps the descriptor open until this function returns.
    while unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX) } != 0 {
        let error = io::Error::last_os_error();
        assert_eq!(error.kind(), io::ErrorKind::Interrupted, "cannot lock {}: {error}", path.display());
    }
    work()
}
