//! Runs a command in a process group of its own, and leaves nothing of that group behind.
//!
//! # Safety
//! The group is signalled only while its leader is unreaped, so its id can't belong to anyone else.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io, mem, thread};

/// Returns the leader's id, and its status unless it had to be killed at `limit`.
pub fn run(command: &mut Command, limit: Duration) -> io::Result<(u32, Option<ExitStatus>)> {
    // SAFETY: the closure makes one system call, which is safe between fork and exec.
    unsafe {
        // A terminal's Ctrl-C doesn't reach another group, so the child dies with the test instead.
        command.process_group(0).pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    let mut child = command.spawn()?;
    let pid = child.id();
    let (exited, exit) = mpsc::channel();
    let in_time = thread::scope(|scope| {
        scope.spawn(move || {
            wait_without_reaping(pid);
            exited.send(())
        });
        let in_time = exit.recv_timeout(limit).is_ok();
        if !in_time {
            print_stacks(pid);
        }
        // SAFETY: the leader is our child and is not reaped yet, so this group is the one we made.
        unsafe { libc::killpg(pid as libc::pid_t, libc::SIGKILL) };
        // The leader may have left its group.
        child.kill().map(|()| in_time)
    })?;
    let status = child.wait()?;
    Ok((pid, in_time.then_some(status)))
}

/// Of a process that hangs and of its children, if there is a GDB. A hang may be hard to get again.
fn print_stacks(pid: u32) {
    let children = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    for pid in [pid.to_string().as_str()].into_iter().chain(children.split_whitespace()) {
        let gdb = ["20", "gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-p", pid];
        if let Ok(output) = Command::new("timeout").args(gdb).args(["-ex", "thread apply all bt 20"]).output()
        {
            eprint!("{}", String::from_utf8_lossy(&output.stdout));
        }
    }
}

fn wait_without_reaping(pid: u32) {
    // SAFETY: zeroes are a valid `siginfo_t`, and `waitid` writes only to that local.
    while unsafe { libc::waitid(libc::P_PID, pid, &mut mem::zeroed(), libc::WEXITED | libc::WNOWAIT) } != 0 {
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return;
        }
    }
}
