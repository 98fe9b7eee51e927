//! Who and when this process is.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::parent_id;
use std::time::SystemTime;
use std::{fs, process};

use once_cell::race::OnceBox;
use wavetap_preload::{env, time};
use wavetap_trace::{Anchor, Identity, Job, folder};

/// As the process was started. Python's launchers set a worker's rank later, so that is asked first.
pub fn job() -> Option<Job> {
    static AT_START: OnceBox<Option<Job>> = OnceBox::new();
    let now = || Job::from_variables(|name| env::var(name)?.into_string().ok());
    let at_start = AT_START.get_or_init(|| Box::new(now()));
    now().or_else(|| at_start.clone())
}

/// The kernel's copy follows a program that gives itself another title. The loader's needs no file.
fn command() -> Vec<Vec<u8>> {
    let Ok(line) = fs::read("/proc/self/cmdline") else {
        return std::env::args_os().map(OsString::into_vec).collect();
    };
    line.strip_suffix(&[0]).unwrap_or(&line).split(|&byte| byte == 0).map(<[u8]>::to_vec).collect()
}

pub fn of_this_process() -> Identity {
    let job = job().unwrap_or_default();
    Identity {
        pid: process::id(),
        parent: parent_id(),
        host: folder::host(),
        boot_id: folder::boot_id(),
        recorder: env!("CARGO_PKG_VERSION").to_owned(),
        rank: job.rank,
        ranks: job.ranks,
        command: command(),
        start_ns: time::now_ns(),
    }
}

/// The tightest of a few readings of the wall clock, each between two of the host clock.
pub fn anchor() -> Anchor {
    let sample = |_| {
        let (before, wall, after) = (time::now_ns(), SystemTime::now(), time::now_ns());
        let realtime_ns = wall.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as u64;
        Anchor { boottime_ns: before.midpoint(after), realtime_ns, error_ns: (after - before).div_ceil(2) }
    };
    (0..4).map(sample).min_by_key(|anchor| anchor.error_ns).unwrap_or_default()
}

pub fn thread_name() -> Vec<u8> {
    let mut name = [0u8; 16];
    // SAFETY: the kernel writes at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    name.into_iter().take_while(|&byte| byte != 0).collect()
}
