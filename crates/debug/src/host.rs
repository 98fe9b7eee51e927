//! The debugger's own side of a process: its threads.

use crate::BreakpointId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Warning,
    Info,
}

/// What a [`Process`](crate::Process) needs of whoever controls the target's host threads.
pub trait Host {
    /// Puts a breakpoint into host code, where the runtime announces code objects, and says whether
    /// that worked. Report each hit to [`Process::breakpoint_hit`](crate::Process::breakpoint_hit).
    fn insert_breakpoint(&mut self, id: BreakpointId, address: u64) -> bool;

    fn remove_breakpoint(&mut self, id: BreakpointId);

    /// Reads memory that `/proc/PID/mem` refused, and returns how many bytes there were.
    fn read_memory(&mut self, _address: u64, _bytes: &mut [u8]) -> usize {
        0
    }

    /// Writes as [`Self::read_memory`] reads.
    fn write_memory(&mut self, _address: u64, _bytes: &[u8]) -> usize {
        0
    }

    fn log(&mut self, _level: Level, _message: &str) {}
}

/// A host that leaves the target's threads alone. It gets no code object events, but the list is
/// still right whenever it asks.
impl Host for () {
    fn insert_breakpoint(&mut self, _: BreakpointId, _: u64) -> bool {
        true
    }

    fn remove_breakpoint(&mut self, _: BreakpointId) {}
}
