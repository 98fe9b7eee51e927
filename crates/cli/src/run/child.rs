//! Stands between the command and whoever started us, so that neither can tell.
//!
//! # Safety
//! The process has one thread, and installs no signal handler: signals are blocked and waited for.
#![allow(unsafe_code)]

mod front;
mod relay;

use std::ffi::c_int;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, mem};

use libc::{SIG_DFL, SIG_IGN, SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

const FORWARDED: [c_int; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];

/// Rust's start-up code overwrites what we inherited, and the command must inherit it too.
static SIGPIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);
wavetap_preload::constructor!(note_sigpipe);

fn note_sigpipe() {
    SIGPIPE_WAS_IGNORED.store(set_ignored(SIGPIPE, true), Relaxed);
}

/// Rust's start-up code puts `/dev/null` in the place of a standard stream that is closed.
fn close_streams_again() {
    for fd in wavetap_preload::streams::closed_at_load() {
        // SAFETY: the request takes only numbers.
        unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// Gives `signal` its default action or none, and tells whether it was ignored.
fn set_ignored(signal: c_int, ignored: bool) -> bool {
    // SAFETY: neither action runs code of ours.
    unsafe { libc::signal(signal, if ignored { SIG_IGN } else { SIG_DFL }) == SIG_IGN }
}

#[derive(Clone, Copy)]
struct SignalSet(libc::sigset_t);

impl SignalSet {
    fn of(signals: impl IntoIterator<Item = c_int>) -> Self {
        // SAFETY: all zeros are the empty set.
        let mut set = unsafe { mem::zeroed() };
        for signal in signals {
            // SAFETY: the set is initialised.
            unsafe { libc::sigaddset(&mut set, signal) };
        }
        Self(set)
    }

    /// Changes the thread's mask, and gives the one before.
    fn apply(&self, how: c_int) -> Self {
        let mut before = Self::of([]);
        // SAFETY: both sets are initialised.
        unsafe { libc::sigprocmask(how, &self.0, &mut before.0) };
        before
    }

    /// Lets those of its signals act that are pending, and goes on blocking them.
    fn let_through(&self) {
        self.apply(libc::SIG_UNBLOCK).apply(libc::SIG_SETMASK);
    }

    fn wait(&self) -> Option<libc::siginfo_t> {
        // SAFETY: all zeros are a valid `siginfo_t`, and the set is initialised.
        unsafe {
            let mut info = mem::zeroed();
            (libc::sigwaitinfo(&self.0, &mut info) > 0).then_some(info)
        }
    }

    /// One of its signals that is pending already.
    fn take(&self) -> Option<libc::siginfo_t> {
        // SAFETY: all zeros are a valid `siginfo_t` and a timeout of none, and the set is initialised.
        unsafe {
            let (mut info, now) = (mem::zeroed(), mem::zeroed());
            (libc::sigtimedwait(&self.0, &mut info, &now) > 0).then_some(info)
        }
    }
}

/// The signals that are meant for the command, held back from us.
pub struct Signals {
    held: SignalSet,
    inherited_mask: SignalSet,
}

impl Signals {
    pub fn hold() -> Self {
        let held = SignalSet::of(FORWARDED.into_iter().chain([SIGCHLD]));
        Self { held, inherited_mask: held.apply(libc::SIG_BLOCK) }
    }

    /// Gives `command` the mask and the ignored signals that we were started with.
    fn restore_in(&self, command: &mut Command) {
        // With SIGCHLD ignored, the kernel would throw the command's status away.
        let sigchld_was_ignored = set_ignored(SIGCHLD, false);
        let mask = self.inherited_mask;
        let restore = move || {
            set_ignored(SIGCHLD, sigchld_was_ignored);
            set_ignored(SIGPIPE, SIGPIPE_WAS_IGNORED.load(Relaxed));
            mask.apply(libc::SIG_SETMASK);
            close_streams_again();
            Ok(())
        };
        // SAFETY: `restore` makes only calls that are safe after a fork.
        unsafe { command.pre_exec(restore) };
    }

    /// Runs `command` to its end, and gives its pid too.
    pub fn run(&self, command: &mut Command) -> io::Result<(u32, ExitStatus)> {
        self.restore_in(command);
        let mut child = command.spawn()?;
        let pid = child.id() as libc::pid_t;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok((child.id(), status));
            }
            if let Some(info) = self.held.wait().filter(|info| must_forward(info, pid)) {
                // SAFETY: the child has not been reaped, so the id is still its own.
                unsafe { libc::kill(pid, info.si_signo) };
            }
        }
    }

    /// Lets signals end us again, when there has been no command.
    pub fn give_up(self) {
        self.inherited_mask.apply(libc::SIG_SETMASK);
    }

    /// Lets signals end us again. Those that came for the command as it ended are dropped.
    pub fn release(self) {
        while self.held.take().is_some() {}
        self.inherited_mask.apply(libc::SIG_SETMASK);
    }
}

/// The terminal's keys signal the whole process group, and so does a command that signals its own
/// group. Many programs take a second interrupt as an order to skip their clean-up.
fn must_forward(info: &libc::siginfo_t, command: libc::pid_t) -> bool {
    match (info.si_signo, info.si_code) {
        (SIGCHLD, _) | (SIGINT | SIGQUIT, libc::SI_KERNEL) => false,
        // SAFETY: a signal from `kill` carries its sender.
        (_, libc::SI_USER) => (unsafe { info.si_pid() }) != command,
        _ => true,
    }
}

/// Replaces us with `command`, which inherits what we did. It returns only why that failed.
pub fn become_it(command: &mut Command) -> io::Error {
    let mask = SignalSet::of([]).apply(libc::SIG_BLOCK);
    let restore = move || {
        set_ignored(SIGPIPE, SIGPIPE_WAS_IGNORED.load(Relaxed));
        mask.apply(libc::SIG_SETMASK);
        close_streams_again();
        Ok(())
    };
    // SAFETY: there is no fork, and `restore` only sets signals and flags.
    unsafe { command.pre_exec(restore) }.exec()
}

/// Gives the command's exit code, or dies of the signal that it died of.
pub fn end_like(status: ExitStatus) -> ExitCode {
    let Some(signal) = status.signal() else {
        return ExitCode::from(status.code().unwrap_or(1) as u8);
    };
    set_ignored(signal, false);
    SignalSet::of([signal]).apply(libc::SIG_UNBLOCK);
    // SAFETY: neither call takes a pointer. The first keeps our core from replacing the command's.
    unsafe {
        libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong);
        libc::raise(signal);
    }
    // A container's first process is immune to its own signals.
    ExitCode::from(128 + signal as u8)
}
