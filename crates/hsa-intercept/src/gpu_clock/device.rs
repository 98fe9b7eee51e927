//! Our descriptor of the driver. Every open of it by one process reaches that process's one context.
//!
//! The program may close any descriptor and get its number again for something else, so the file is
//! known by its inode too, and that is checked before each use.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::os::unix::fs::MetadataExt;

use parking_lot::Mutex;

enum State {
    Closed,
    Open(File, Option<(u64, u64)>),
    Refused,
}

/// This is used only under the harvest's lock.
static STATE: Mutex<State> = Mutex::new(State::Closed);

fn identity(file: &File) -> Option<(u64, u64)> {
    file.metadata().ok().map(|found| (found.dev(), found.ino()))
}

impl State {
    /// A number that has become the program's is left open.
    fn take(&mut self) -> Self {
        match std::mem::replace(self, Self::Closed) {
            Self::Open(file, ours) if identity(&file) != ours => {
                let _programs = file.into_raw_fd();
                Self::Closed
            }
            state => state,
        }
    }

    fn open() -> Self {
        let may_pass = |cause: &io::Error| {
            matches!(cause.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM))
        };
        match File::options().read(true).write(true).open("/dev/kfd") {
            Ok(file) => {
                let ours = identity(&file);
                Self::Open(file, ours)
            }
            Err(cause) if may_pass(&cause) => Self::Closed,
            Err(_) => Self::Refused,
        }
    }
}

pub(super) fn descriptor() -> Option<RawFd> {
    let mut state = STATE.lock();
    *state = match state.take() {
        State::Closed => State::open(),
        kept => kept,
    };
    if let State::Open(file, _) = &*state { Some(file.as_raw_fd()) } else { None }
}

/// The runtime has shut down. It may next start in a forked child, to which the driver refuses this file.
pub(crate) fn close() {
    drop(STATE.lock().take());
}
