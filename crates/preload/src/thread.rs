//! Our own threads, and a way to wait that leaves nothing behind in a forked child.
#![allow(unsafe_code)]

pub mod cancellation;
pub mod destructors;
mod start;

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

pub use self::start::spawn;

crate::local! { static ID: Cell<u32>; }

/// The kernel's id of the calling thread. Only a thread's first call makes a system call.
#[inline(always)]
pub fn id() -> u32 {
    match ID.get() {
        0 => read_id(),
        id => id,
    }
}

#[cold]
fn read_id() -> u32 {
    extern "C" fn forget() {
        ID.set(0);
    }
    static FORK_HOOKED: AtomicBool = AtomicBool::new(false);
    if !FORK_HOOKED.swap(true, SeqCst) {
        crate::process::in_forked_child(forget);
    }
    // SAFETY: `gettid` takes no argument and cannot fail.
    ID.set(unsafe { libc::syscall(libc::SYS_gettid) } as u32);
    ID.get()
}

/// A thread that `create` makes inherits the mask.
pub fn with_signals_blocked<R>(create: impl FnOnce() -> R) -> R {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initialises `all` before it is read, and `before` is only written.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let created = create();
    // SAFETY: the call above initialised `before`.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    created
}

/// For work on a thread of the program's, which may be about to read `errno`.
pub fn keeping_errno<R>(body: impl FnOnce() -> R) -> R {
    // SAFETY: `errno` is the thread's own.
    let errno = unsafe { libc::__errno_location().read() };
    let result = body();
    // SAFETY: as above.
    unsafe { libc::__errno_location().write(errno) };
    result
}

/// Wakes threads that wait for some condition, with no lock on either side.
///
/// A waiter takes a [`ticket`](Self::ticket), tests its condition and then waits with the ticket,
/// so that a ring in between is not lost.
#[derive(Debug, Default)]
pub struct Bell {
    rings: AtomicU32,
    waiters: AtomicU32,
}

impl Bell {
    pub const fn new() -> Self {
        Self { rings: AtomicU32::new(0), waiters: AtomicU32::new(0) }
    }

    pub fn ticket(&self) -> u32 {
        self.rings.load(SeqCst)
    }

    /// Returns once the bell has rung since `ticket` was taken, after `timeout`, or for no reason.
    pub fn wait(&self, ticket: u32, timeout: Option<Duration>) {
        let timeout =
            timeout.map(|t| libc::timespec { tv_sec: t.as_secs() as _, tv_nsec: t.subsec_nanos() as _ });
        self.waiters.fetch_add(1, SeqCst);
        self.futex(libc::FUTEX_WAIT, ticket, timeout.as_ref());
        self.waiters.fetch_sub(1, SeqCst);
    }

    /// Wakes every waiter. It makes a system call only if there is one.
    pub fn ring(&self) {
        self.rings.fetch_add(1, SeqCst);
        if self.waiters.load(SeqCst) != 0 {
            self.futex(libc::FUTEX_WAKE, i32::MAX as u32, None);
        }
    }

    fn futex(&self, operation: libc::c_int, value: u32, timeout: Option<&libc::timespec>) {
        let timeout = timeout.map_or(ptr::null(), ptr::from_ref);
        let operation = operation | libc::FUTEX_PRIVATE_FLAG;
        // SAFETY: the word and the timeout outlive the call.
        keeping_errno(|| unsafe {
            libc::syscall(libc::SYS_futex, self.rings.as_ptr(), operation, value, timeout)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc;

    #[test]
    fn a_ring_between_ticket_and_wait_is_not_lost() {
        let bell = Bell::new();
        let ticket = bell.ticket();
        bell.ring();
        bell.wait(ticket, None);
        assert_ne!(bell.ticket(), ticket);
    }

    #[test]
    fn our_threads_block_signals_and_their_creator_does_not() {
        fn blocks_sigterm() -> bool {
            let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
            let mask = status.lines().find_map(|line| line.strip_prefix("SigBlk:")).unwrap();
            u64::from_str_radix(mask.trim(), 16).unwrap() >> (libc::SIGTERM - 1) & 1 == 1
        }
        let (sender, receiver) = mpsc::channel();
        spawn("test", move || sender.send(blocks_sigterm()).unwrap()).unwrap();
        assert!(receiver.recv().unwrap());
        assert!(!blocks_sigterm());
    }
}
