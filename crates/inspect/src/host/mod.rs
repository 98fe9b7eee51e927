//! The host's side of a debugged program: its threads and processes, under ptrace.

mod family;
pub mod sys;
mod trap;

use std::fs;

pub use family::{Family, Happening};
pub use sys::Task;
pub use trap::{HostSide, Trap};

use crate::error::{Error, Result};

impl Task {
    /// A field of its status in `/proc`.
    fn status(self, field: &str) -> Option<String> {
        let text = fs::read(format!("/proc/{}/status", self.0)).ok()?;
        let text = String::from_utf8_lossy(&text);
        text.lines().find_map(|line| Some(line.strip_prefix(field)?.strip_prefix(':')?.trim().to_owned()))
    }

    /// The first thread of its process.
    pub fn leader(self) -> Option<Self> {
        self.status("Tgid")?.parse().ok().map(Self)
    }

    pub fn is_alive(self) -> bool {
        self.status("State").is_some_and(|state| !state.starts_with(['Z', 'X']))
    }

    fn has_pending(self, signal: i32) -> bool {
        let pending = self.status("SigPnd").and_then(|mask| u64::from_str_radix(&mask, 16).ok());
        pending.is_some_and(|mask| mask >> (signal - 1) & 1 != 0)
    }

    /// Whether its process has ROCr mapped.
    pub fn has_runtime(self) -> bool {
        let maps = fs::read(format!("/proc/{}/maps", self.0)).unwrap_or_default();
        String::from_utf8_lossy(&maps).contains("/libhsa-runtime64")
    }

    /// As [`Self::seize`], with the cause of a refusal.
    pub fn trace(self, options: i32) -> Result<()> {
        self.seize(options).map_err(|_| match self.status("TracerPid").and_then(|id| id.parse().ok()) {
            _ if !self.is_alive() => Error::Exited(self.0),
            Some(tracer @ 1..) => Error::AlreadyTraced(self.0, tracer),
            _ => Error::NotPermitted(self.0),
        })
    }
}
