//! Whether descriptors 0 to 2 are still the standard streams. Once one is closed, the next file that the
//! program opens gets its number.
#![allow(unsafe_code)]

use std::os::fd::RawFd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static CLOSED_AT_LOAD: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

crate::constructor!(note_closed);

fn note_closed() {
    (0..).zip(&CLOSED_AT_LOAD).for_each(|(fd, closed)| closed.store(flags(fd) < 0, Relaxed));
}

fn flags(fd: RawFd) -> libc::c_int {
    // SAFETY: the request takes no pointer. `errno` is the thread's own, and may be the program's.
    unsafe {
        let errno = *libc::__errno_location();
        let flags = libc::fcntl(fd, libc::F_GETFD);
        *libc::__errno_location() = errno;
        flags
    }
}

/// Those that were closed when this library or program was loaded.
pub fn closed_at_load() -> impl Iterator<Item = RawFd> {
    (0..).zip(&CLOSED_AT_LOAD).filter_map(|(fd, closed)| closed.load(Relaxed).then_some(fd))
}

/// A stream that is inherited, or redirected by `dup2`, is never close-on-exec. Most other files are.
pub(crate) fn has_standard_error() -> bool {
    closed_at_load().all(|fd| fd != libc::STDERR_FILENO) && flags(libc::STDERR_FILENO) == 0
}
