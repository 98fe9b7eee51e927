//! What the keys in a file name stand for, in each traced process.
//!
//! # Safety
//! The C calls write only to places of ours, whose sizes they are given.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::os::unix::process::parent_id;
use std::{env, fs, mem, process, ptr};

use wavetap_rocprofv3::Keys;
use wavetap_trace::{Identity, Process};

/// Those that are the same for every process of the run.
pub fn common(variables: &[(String, String)]) -> Keys {
    let variable = |name: &str, default: &str| env::var(name).unwrap_or(default.into());
    // SAFETY: both only read this process's ids.
    let (group, session) = unsafe { (libc::getpgrp(), libc::getsid(0)) };
    let siblings =
        fs::read_to_string(format!("/proc/{0}/task/{0}/children", parent_id())).unwrap_or_default();
    let plain = [
        ("pgid", group.to_string()),
        ("psid", session.to_string()),
        ("psize", siblings.split_whitespace().count().max(1).to_string()),
        ("cwd", env::current_dir().map_or(".".into(), |folder| folder.display().to_string())),
        ("job", variable("SLURM_JOB_ID", "0")),
        ("launch_date", local_time(&variable("ROCPROF_DATE_FORMAT", "%F"))),
        ("launch_time", local_time(&variable("ROCPROF_TIME_FORMAT", "%F_%H.%M"))),
    ];
    Keys { plain: plain.into(), command: Vec::new(), variables: variables.to_vec() }
}

/// `all` are the processes of the run.
pub fn of(identity: &Identity, all: &[Process], common: &Keys) -> Keys {
    let mut keys = common.clone();
    // Upstream becomes the command, so our own child has our parent and siblings.
    let parent = if identity.parent == process::id() { parent_id() } else { identity.parent };
    if parent == identity.parent {
        let siblings = all.iter().filter(|other| other.identity.parent == parent);
        keys.plain.insert("psize", siblings.count().to_string());
    }
    let numbers = [
        ("pid", identity.pid),
        ("ppid", parent),
        ("rank", identity.rank.unwrap_or(0)),
        ("size", identity.ranks.unwrap_or(1)),
        ("nid", identity.rank.unwrap_or(identity.pid)),
    ];
    keys.plain.extend(numbers.map(|(name, number)| (name, number.to_string())));
    keys.plain.insert("hostname", identity.host.clone());
    keys.command = identity.command.iter().map(|word| String::from_utf8_lossy(word).into()).collect();
    keys
}

fn local_time(format: &str) -> String {
    let (format, mut text) = (CString::new(format).unwrap_or_default(), [0_u8; 256]);
    // SAFETY: all zeros are a valid `tm`, the format is a C string, and the text's size is given.
    let length = unsafe {
        let mut time = mem::zeroed();
        libc::localtime_r(&libc::time(ptr::null_mut()), &mut time);
        libc::strftime(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), &time)
    };
    String::from_utf8_lossy(&text[..length]).into()
}
