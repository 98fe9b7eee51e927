//! Waits for whichever ends an attach first: a signal, the time, or the process.
//!
//! # Safety
//! The command has one thread, and installs no handler: the signals are blocked and read.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsRawFd, FromRawFd};
use std::time::{Duration, Instant};
use std::{mem, ptr};

pub struct Interrupts {
    signals: File,
    mask_before: libc::sigset_t,
}

impl Interrupts {
    pub fn hold() -> io::Result<Self> {
        // SAFETY: all zeros are an empty set, and the new descriptor is nobody else's.
        unsafe {
            let (mut held, mut mask_before) = (mem::zeroed(), mem::zeroed());
            libc::sigaddset(&mut held, libc::SIGINT);
            libc::sigaddset(&mut held, libc::SIGTERM);
            let fd = libc::signalfd(-1, &held, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK);
            if fd < 0 {
                return Err(io::Error::last_os_error());
            }
            libc::sigprocmask(libc::SIG_BLOCK, &held, &mut mask_before);
            Ok(Self { signals: File::from_raw_fd(fd), mask_before })
        }
    }

    /// Afterwards, another signal ends the command as usual.
    pub fn wait(mut self, socket: &impl AsRawFd, duration: Option<Duration>) {
        let end = duration.map(|duration| Instant::now() + duration);
        let mut wanted = [self.signals.as_raw_fd(), socket.as_raw_fd()].map(|fd| libc::pollfd {
            fd,
            events: libc::POLLIN,
            revents: 0,
        });
        loop {
            let left = end.map(|end| end.saturating_duration_since(Instant::now()));
            let left =
                left.map(|it| libc::timespec { tv_sec: it.as_secs() as _, tv_nsec: it.subsec_nanos() as _ });
            let timeout = left.as_ref().map_or(ptr::null(), ptr::from_ref);
            // SAFETY: there are two writable records, and the timeout is null or outlives the call.
            let ready = unsafe { libc::ppoll(wanted.as_mut_ptr(), 2, timeout, ptr::null()) };
            if ready >= 0 || io::Error::last_os_error().kind() != ErrorKind::Interrupted {
                break;
            }
        }
        let _ = self.signals.read(&mut [0; 2 * size_of::<libc::signalfd_siginfo>()]);
        // SAFETY: the set is initialised.
        unsafe { libc::sigprocmask(libc::SIG_SETMASK, &self.mask_before, ptr::null_mut()) };
    }
}
