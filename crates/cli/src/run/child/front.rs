//! Splits us in two, so that SIGKILL does not leave breakpoints in the command.
//!
//! The process that the user started becomes the front, which only passes on signals and the status.
//! Its child is the debugger, which outlives a killed front for long enough to detach.
//!
//! # Safety
//! As in the parent module: there is one thread, and signals are blocked and waited for.

use std::os::unix::process::ExitStatusExt;
use std::process::{self, ExitStatus};
use std::{io, ptr};

use libc::{SIGCHLD, SIGTSTP, SIGURG, pid_t};

use super::{FORWARDED, SignalSet, end_like, must_forward};

/// The front, as the debugger sees it.
pub struct Front(pid_t);

impl Front {
    /// Returns only in the debugger. The front ends as that does.
    pub fn split_off() -> io::Result<Self> {
        let (front, awaited) = (process::id(), SignalSet::of(FORWARDED.into_iter().chain([SIGCHLD, SIGURG])));
        awaited.apply(libc::SIG_BLOCK);
        // SAFETY: with one thread, no lock is held in the child.
        match unsafe { libc::fork() } {
            ..0 => Err(io::Error::last_os_error()),
            0 => {
                // SAFETY: it takes no pointer. The debugger wakes for SIGCHLD in any case.
                unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, SIGCHLD as libc::c_ulong) };
                // A limit on file sizes must fail the write, not end the debugger.
                SignalSet::of([libc::SIGXFSZ]).apply(libc::SIG_BLOCK);
                Ok(Self(front as pid_t))
            }
            debugger => {
                let status = stand_in_for(debugger, &awaited);
                end_like(status);
                process::exit(status.code().unwrap_or(128 + status.signal().unwrap_or(0)))
            }
        }
    }

    pub fn is_dead(&self) -> bool {
        std::os::unix::process::parent_id() != self.0 as u32
    }

    /// Leaves the job to the front and the command, so that what is sent to all of it is passed on once.
    pub fn leave_job(&self) {
        // SAFETY: it takes no pointer.
        unsafe { libc::setsid() };
    }

    /// Has it stop if the stop key was pressed.
    pub fn command_suspended(&self) {
        if !self.is_dead() {
            // SAFETY: it takes no pointer, and any other process would ignore this signal.
            unsafe { libc::kill(self.0, SIGURG) };
        }
    }

    /// Who sent it the signal, if this is one that it has passed on.
    pub fn sender(&self, info: &libc::siginfo_t) -> Option<pid_t> {
        // SAFETY: a queued signal carries its sender and a value.
        (info.si_code == libc::SI_QUEUE && unsafe { info.si_pid() } == self.0)
            .then(|| unsafe { info.si_value() }.sival_ptr.addr() as pid_t)
    }
}

fn stand_in_for(debugger: pid_t, awaited: &SignalSet) -> ExitStatus {
    let mut status = 0;
    // SAFETY: `status` is a local.
    while unsafe { libc::waitpid(debugger, &mut status, libc::WNOHANG) } == 0 {
        match awaited.wait() {
            Some(info) if info.si_signo == SIGURG => SignalSet::of([SIGTSTP]).let_through(),
            Some(info) if must_forward(&info, debugger) => {
                // SAFETY: a signal from `kill` carries its sender.
                let sender = if info.si_code == libc::SI_USER { unsafe { info.si_pid() } } else { 0 };
                let value = libc::sigval { sival_ptr: ptr::without_provenance_mut(sender as usize) };
                // SAFETY: the debugger has not been reaped, so the id is still its own.
                unsafe { libc::sigqueue(debugger, info.si_signo, value) };
            }
            _ => {}
        }
    }
    ExitStatus::from_raw(status)
}
