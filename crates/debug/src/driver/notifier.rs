//! The pipe that wakes a debugger. The driver and this crate both write to it.
//!
//! # Safety
//! The calls here pass only descriptors that they own, and memory on their own stack.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, FromRawFd};

use crate::{Error, Result};

pub(crate) struct Notifier {
    reader: File,
    writer: File,
}

impl Notifier {
    pub fn new() -> Result<Self> {
        let mut ends = [0; 2];
        // SAFETY: `ends` has room for both descriptors.
        if unsafe { libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC | libc::O_NONBLOCK) } != 0 {
            return Err(Error::System { action: "make a pipe", source: io::Error::last_os_error() });
        }
        // SAFETY: both are new, so nothing else owns them.
        let [reader, writer] = ends.map(|end| unsafe { File::from_raw_fd(end) });
        Ok(Self { reader, writer })
    }

    pub fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    pub fn writer(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    pub fn wake(&self) {
        // It fails only if the pipe is full, and then the reader wakes anyway.
        let _ = (&self.writer).write(b"+");
    }
}
