//! What `/proc` says of a process. The device asks too, so this passes libc's `open` by.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;

pub struct Status(String);

impl Status {
    /// `None` once the process or thread has given up its memory, as a zombie has.
    pub fn of(id: u32) -> Option<Self> {
        let (path, flags) = (format!("/proc/{id}/status\0"), libc::O_RDONLY | libc::O_CLOEXEC);
        // SAFETY: the path is a C string.
        let fd = unsafe { libc::syscall(libc::SYS_openat, libc::AT_FDCWD, path.as_ptr(), flags) };
        // SAFETY: a new descriptor is ours alone.
        let mut file = (fd >= 0).then(|| unsafe { File::from_raw_fd(fd as i32) })?;
        // Through `take`, the file's size is not asked for.
        let mut text = Vec::with_capacity(4096);
        (&mut file).take(u64::MAX).read_to_end(&mut text).ok()?;
        let status = Self(String::from_utf8_lossy(&text).into_owned());
        status.field("VmSize:").is_some().then_some(status)
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(name)).map(str::trim)
    }

    /// The thread that traces it.
    pub fn tracer(&self) -> Option<u32> {
        self.field("TracerPid:")?.parse().ok().filter(|&id| id != 0)
    }
}

/// The process that has the thread which traces `pid`.
pub fn tracing_process(pid: u32) -> Option<u32> {
    Status::of(Status::of(pid)?.tracer()?)?.field("Tgid:")?.parse().ok()
}
