//! How a debugger wakes the device: the kernel signals it when one of its sockets has something.
//! So it neither polls them nor needs a thread for them.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};
use std::{io, mem, ptr};

use super::heap;
use super::lifeline::Lifeline;

static IS_WANTED: AtomicBool = AtomicBool::new(false);
static SLEEPER: AtomicPtr<Lifeline> = AtomicPtr::new(ptr::null_mut());

/// Installs the handler. Only the device's process may call this: its handlers are its own.
pub(super) fn ring_on_signal(sleeper: &'static Lifeline) {
    extern "C" fn on_signal(_: c_int) {
        ask();
    }
    SLEEPER.store(ptr::from_ref(sleeper).cast_mut(), SeqCst);
    // SAFETY: all zeros are a valid action and an empty set, and the handler has the plain type.
    unsafe {
        let (mut action, mut signals): (libc::sigaction, libc::sigset_t) = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(libc::SIGIO, &action, ptr::null_mut());
        libc::sigaddset(&mut signals, libc::SIGIO);
        libc::sigprocmask(libc::SIG_UNBLOCK, &signals, ptr::null_mut());
    }
}

/// Brings the device to its sockets after its next step at the latest.
pub fn ask() {
    IS_WANTED.store(true, SeqCst);
    // SAFETY: the pointer is null or a static reference.
    if let Some(sleeper) = unsafe { SLEEPER.load(SeqCst).as_ref() } {
        sleeper.ring();
    }
}

/// Whether a socket has had something since the last call.
pub(super) fn is_wanted() -> bool {
    IS_WANTED.load(SeqCst) && IS_WANTED.swap(false, SeqCst)
}

/// Not for a device that is a thread of the application.
pub fn is_available() -> bool {
    heap::catcher().is_some()
}

/// Has the kernel signal the device for a socket that doesn't block.
pub fn watch(socket: c_int) -> io::Result<()> {
    // SAFETY: both commands take a number.
    let failed = unsafe {
        libc::fcntl(socket, libc::F_SETOWN, std::process::id()) == -1
            || libc::fcntl(socket, libc::F_SETFL, libc::O_ASYNC | libc::O_NONBLOCK) == -1
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
