//! Passes signals on to a command that runs under the debugger.
//!
//! # Safety
//! As in the parent module: signals are blocked and waited for, and no handler is installed.

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::process::Command;

use libc::SIGTSTP;
use wavetap_inspect::Supervisor;

use super::front::Front;
use super::{SignalSet, Signals, must_forward};
use crate::error::Error;

/// The terminal's stop key signals both us and the command, which can't act on it without us. So ours
/// is held back until the command has stopped.
struct Relay<'s> {
    signals: &'s Signals,
    pending: OwnedFd,
    front: Option<Front>,
}

impl Signals {
    /// Has `debugger` run `command`, which gets the mask and the ignored signals that we were started with.
    /// One that `sets_breakpoints` runs in a child of ours, and only there does this return.
    pub fn debug<T>(
        &self,
        command: &mut Command,
        sets_breakpoints: bool,
        debugger: impl FnOnce(&mut Command, &mut dyn Supervisor) -> Result<T, wavetap_inspect::Error>,
    ) -> Result<T, Error> {
        let mut relay = self
            .relay_to(command)
            .map_err(|cause| Error::new(format!("cannot wait for signals: {cause}")))?;
        let front = sets_breakpoints.then(Front::split_off).transpose();
        relay.front = front.map_err(|cause| Error::new(format!("cannot start a process: {cause}")))?;
        debugger(command, &mut relay).map_err(|error| match error {
            wavetap_inspect::Error::CannotRun(cause) => Error::cannot_run(command.get_program(), &cause),
            error if error.is_for_lack_of_a_driver() => {
                Error::new(format!("{error}; on a machine with no AMD GPU, add --virtual-gpu"))
            }
            error => Error::new(error.to_string()),
        })
    }

    fn relay_to(&self, command: &mut Command) -> io::Result<Relay<'_>> {
        self.restore_in(command);
        // SAFETY: the set is initialised.
        let pending = unsafe { libc::signalfd(-1, &self.held.0, libc::SFD_CLOEXEC) };
        if pending < 0 {
            return Err(io::Error::last_os_error());
        }
        SignalSet::of([SIGTSTP]).apply(libc::SIG_BLOCK);
        // SAFETY: the descriptor is new, so it is nobody else's.
        Ok(Relay { signals: self, pending: unsafe { OwnedFd::from_raw_fd(pending) }, front: None })
    }
}

impl Supervisor for Relay<'_> {
    fn signals(&self) -> BorrowedFd<'_> {
        self.pending.as_fd()
    }

    fn forward_signals(&mut self, command: u32) {
        while let Some(info) = self.signals.held.take() {
            let sender = self.front.as_ref().and_then(|front| front.sender(&info));
            if must_forward(&info, command as libc::pid_t) && sender != Some(command as libc::pid_t) {
                // SAFETY: the command has not been reaped, so the id is still its own.
                unsafe { libc::kill(command as libc::pid_t, info.si_signo) };
            }
        }
    }

    fn command_begins(&mut self) {
        self.front.iter().for_each(Front::leave_job);
    }

    fn command_suspended(&mut self) {
        match &self.front {
            Some(front) => front.command_suspended(),
            None => SignalSet::of([SIGTSTP]).let_through(),
        }
    }

    fn is_killed(&self) -> bool {
        self.front.as_ref().is_some_and(Front::is_dead)
    }

    fn warn(&mut self, message: &str) {
        // A closed standard error must not end us.
        let _ = writeln!(io::stderr(), "wavetap: {message}");
    }
}

impl Drop for Relay<'_> {
    /// A stop that the command ignored must not hit us now.
    fn drop(&mut self) {
        SignalSet::of([SIGTSTP]).take();
    }
}
