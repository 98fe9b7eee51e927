//! The system calls behind tracing a process, on x86-64.
//!
//! # Safety
//! Every pointer that is passed is to a local of the size that the call expects. A request on a task
//! that has been killed meanwhile fails, which is ignored here: waiting reports its end.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_uint, c_ulong};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::mem;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// A thread. That of a process's first thread is the process's id too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task(pub u32);

/// Why a task stands still, or that it is gone.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Ended(ExitStatus),
    /// The signal is delivered only if it is passed to [`Task::resume`] or [`Task::detach`].
    Signal(c_int),
    /// Job control has stopped its process.
    Suspended,
    /// It is new, was interrupted, or was continued.
    Paused,
    Forked,
    /// It has made a thread, or a process that shares its memory.
    Cloned,
    Executed,
    /// It is about to end.
    Ending,
}

const PC_OFFSET: usize = mem::offset_of!(libc::user_regs_struct, rip);

impl Task {
    fn request(self, request: c_uint, address: usize, data: usize) -> io::Result<()> {
        // SAFETY: each caller passes a number, or the address of a local that the request fills.
        let result = unsafe { libc::ptrace(request, self.0 as libc::pid_t, address, data) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// Becomes its tracer, without stopping it.
    pub fn seize(self, options: c_int) -> io::Result<()> {
        self.request(libc::PTRACE_SEIZE, 0, options as usize)
    }

    pub fn resume(self, signal: c_int) {
        let _ = self.request(libc::PTRACE_CONT, 0, signal as usize);
    }

    /// Leaves it suspended until it is sent SIGCONT.
    pub fn listen(self) {
        let _ = self.request(libc::PTRACE_LISTEN, 0, 0);
    }

    pub fn interrupt(self) -> bool {
        self.request(libc::PTRACE_INTERRUPT, 0, 0).is_ok()
    }

    pub fn detach(self, signal: c_int) {
        let _ = self.request(libc::PTRACE_DETACH, 0, signal as usize);
    }

    /// The task that it has just made, or the one that it was before it executed a program.
    pub fn other(self) -> Option<Self> {
        let mut id: c_ulong = 0;
        self.request(libc::PTRACE_GETEVENTMSG, 0, (&raw mut id).expose_provenance()).ok()?;
        Some(Self(id as u32))
    }

    pub fn pc(self) -> Option<u64> {
        // SAFETY: all zeros are valid registers.
        let mut registers: libc::user_regs_struct = unsafe { mem::zeroed() };
        self.request(libc::PTRACE_GETREGS, 0, (&raw mut registers).expose_provenance()).ok()?;
        Some(registers.rip)
    }

    pub fn set_pc(self, pc: u64) {
        let _ = self.request(libc::PTRACE_POKEUSER, PC_OFFSET, pc as usize);
    }

    /// Only for a task that has not been waited for to its end, so that the id is still its own.
    pub fn kill(self) {
        // SAFETY: it takes no pointer.
        unsafe { libc::kill(self.0 as libc::pid_t, libc::SIGKILL) };
    }

    /// The next change of this task.
    pub fn wait(self) -> Option<Change> {
        wait(self.0 as libc::pid_t, 0).map(|(_, change)| change)
    }
}

/// The next change of any task that this thread traces or has started.
pub fn next_change(blocking: bool) -> Option<(Task, Change)> {
    wait(-1, if blocking { 0 } else { libc::WNOHANG })
}

fn wait(which: libc::pid_t, flags: c_int) -> Option<(Task, Change)> {
    let mut status = 0;
    // SAFETY: `status` is a local. No signal has a handler, so the call is never interrupted.
    let id = unsafe { libc::waitpid(which, &mut status, flags | libc::__WALL | libc::__WNOTHREAD) };
    let change = match (status >> 16, libc::WSTOPSIG(status)) {
        _ if id <= 0 => return None,
        _ if !libc::WIFSTOPPED(status) => Change::Ended(ExitStatus::from_raw(status)),
        (0, signal) => Change::Signal(signal),
        (libc::PTRACE_EVENT_FORK, _) => Change::Forked,
        (libc::PTRACE_EVENT_CLONE | libc::PTRACE_EVENT_VFORK, _) => Change::Cloned,
        (libc::PTRACE_EVENT_EXEC, _) => Change::Executed,
        (libc::PTRACE_EVENT_EXIT, _) => Change::Ending,
        (_, libc::SIGTRAP) => Change::Paused,
        _ => Change::Suspended,
    };
    Some((Task(id as u32), change))
}

/// A child that executes its command once it is told to, so that it can be seized first.
pub struct Unstarted {
    pub task: Task,
    go: PipeWriter,
    failure: PipeReader,
}

impl Unstarted {
    /// The caller must have no other thread.
    pub fn fork(command: &mut Command) -> io::Result<Self> {
        let ((mut gate, go), (failure, mut report)) = (io::pipe()?, io::pipe()?);
        // SAFETY: with one thread, no lock is held in the child. It leaves by `exec` or `_exit`.
        match unsafe { libc::fork() } {
            ..0 => Err(io::Error::last_os_error()),
            0 => {
                drop(go);
                if gate.read_exact(&mut [0]).is_ok() {
                    let number = command.exec().raw_os_error().unwrap_or(libc::EINVAL);
                    let _ = report.write_all(&number.to_ne_bytes());
                }
                // SAFETY: it ends the child without running what the parent has registered.
                unsafe { libc::_exit(127) }
            }
            pid => Ok(Self { task: Task(pid as u32), go, failure }),
        }
    }

    pub fn start(&mut self) {
        // A child that is gone already is found by waiting.
        let _ = self.go.write_all(&[0]);
    }

    /// Why it could not execute its command. Ask only once it has ended.
    pub fn failure(mut self) -> Option<io::Error> {
        let mut number = [0; size_of::<c_int>()];
        self.failure.read_exact(&mut number).ok()?;
        Some(io::Error::from_raw_os_error(c_int::from_ne_bytes(number)))
    }
}

/// Waits until one of `sources` is readable or the time is up, and says which are.
pub fn poll(sources: &[BorrowedFd<'_>], timeout: Option<Duration>) -> Vec<bool> {
    let entry =
        |source: &BorrowedFd<'_>| libc::pollfd { fd: source.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    let mut entries: Vec<_> = sources.iter().map(entry).collect();
    let milliseconds = timeout.map_or(-1, |time| time.as_millis().try_into().unwrap_or(c_int::MAX));
    // SAFETY: as many entries are stated as there are.
    unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as libc::nfds_t, milliseconds) };
    entries.iter().map(|entry| entry.revents != 0).collect()
}

/// Empties a pipe that doesn't block.
pub fn drain(pipe: BorrowedFd<'_>) {
    let mut bytes = [0u8; 4096];
    // SAFETY: the buffer has the stated size.
    while unsafe { libc::read(pipe.as_raw_fd(), bytes.as_mut_ptr().cast(), bytes.len()) } == 4096 {}
}
