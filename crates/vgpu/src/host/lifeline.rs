//! A word that one side sleeps on, and that the kernel zeroes when a task on the other side ends.
//! That holds for an exit, a kill and an exec alike, and needs no help from the task.

use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

/// Odd while the task lives, and 0 after.
#[derive(Debug)]
pub struct Lifeline(AtomicU32);

impl Lifeline {
    pub fn new() -> Self {
        Self(AtomicU32::new(1))
    }

    /// The address that the kernel is to zero.
    pub fn word(&'static self) -> *mut u32 {
        self.0.as_ptr()
    }

    /// What to pass to [`wait`](Self::wait), unless the line is cut.
    pub fn ticket(&self) -> Option<u32> {
        Some(self.0.load(SeqCst)).filter(|&word| word != 0)
    }

    pub fn is_cut(&self) -> bool {
        self.ticket().is_none()
    }

    pub fn cut(&self) {
        self.0.store(0, SeqCst);
    }

    /// Wakes the sleeper.
    pub fn ring(&self) {
        if self.0.fetch_update(SeqCst, SeqCst, |word| (word != 0).then(|| word.wrapping_add(2))).is_ok() {
            self.futex(libc::FUTEX_WAKE, 1, None);
        }
    }

    /// Returns once the line was rung or cut since `ticket`, after `timeout`, or for no reason.
    pub fn wait(&self, ticket: u32, timeout: Option<Duration>) {
        let timeout =
            timeout.map(|t| libc::timespec { tv_sec: t.as_secs() as _, tv_nsec: t.subsec_nanos() as _ });
        self.futex(libc::FUTEX_WAIT, ticket, timeout.as_ref());
    }

    /// Not a private futex: the kernel's own wake-up is not.
    fn futex(&self, operation: libc::c_int, value: u32, timeout: Option<&libc::timespec>) {
        let timeout = timeout.map_or(ptr::null(), ptr::from_ref);
        // SAFETY: the word and the timeout outlive the call.
        unsafe { libc::syscall(libc::SYS_futex, self.0.as_ptr(), operation, value, timeout) };
    }
}
