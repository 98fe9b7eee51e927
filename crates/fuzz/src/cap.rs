//! Runs a test again in a process of its own, which may run out of memory, stack or time.
//!
//! # Safety
//! The two system calls only read what they are given.
#![allow(unsafe_code)]

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, ptr, thread};

const ADDRESS_SPACE: u64 = 256 << 20;
/// Not the wall clock's time, so a busy machine fails no test.
pub const CPU_TIME: Duration = Duration::from_secs(10);
/// In [`scratch`]. It is kept if the process fails.
pub const LAST_INPUT: &str = "last-input";
const FINISHED: &str = "finished";
const SCRATCH: &str = "WAVETAP_FUZZ_SCRATCH";

pub fn test_name() -> String {
    thread::current().name().expect("a test's thread has its name").to_owned()
}

/// A folder for the body of [`capped`].
pub fn scratch() -> PathBuf {
    env::var_os(SCRATCH).expect("this is not within `capped`").into()
}

/// The process ends once it has used this much more of the CPUs.
pub fn allow(time: Duration) {
    let it_value = libc::timeval { tv_sec: time.as_secs() as i64, tv_usec: time.subsec_micros().into() };
    let timer = libc::itimerval { it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 }, it_value };
    // SAFETY: see the module.
    assert_eq!(unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut()) }, 0);
}

/// Runs `body` with 256 MiB of address space and ten seconds of CPU time. A test may call it once.
pub fn capped(body: impl FnOnce()) {
    if env::var_os(SCRATCH).is_some() {
        let limit = libc::rlimit { rlim_cur: ADDRESS_SPACE, rlim_max: ADDRESS_SPACE };
        // SAFETY: see the module.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
        allow(CPU_TIME);
        body();
        return fs::write(scratch().join(FINISHED), "").unwrap();
    }

    // Exports wait for the disk, and memory has none.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([&test_name(), "--exact", "--nocapture", "--quiet"]).env(SCRATCH, folder.path());
    // As much stack as the command has.
    command.env("RUST_MIN_STACK", (8 << 20).to_string());
    // Each further arena of malloc's would reserve a quarter of the address space.
    let output = command.env("MALLOC_ARENA_MAX", "1").output().unwrap();
    let (said, complaint) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if folder.path().join(FINISHED).exists() {
        return said
            .lines()
            .filter(|line| line.starts_with(&test_name()))
            .for_each(|line| println!("{line}"));
    }
    let cause = match output.status.signal() {
        Some(libc::SIGPROF) => "it used up its CPU time".to_owned(),
        _ => output.status.to_string(),
    };
    let again = fs::read(folder.path().join(LAST_INPUT)).map(|input| {
        let path = env::temp_dir().join(format!("wavetap-{}", test_name().replace("::", "-")));
        let _ = fs::remove_file(&path);
        fs::File::create_new(&path)
            .and_then(|mut file| std::io::Write::write_all(&mut file, &input))
            .unwrap();
        format!("to repeat it, set WAVETAP_FUZZ_INPUT={}", path.display())
    });
    panic!("{cause}\n{complaint}{}", again.unwrap_or_default());
}
