//! The breakpoint on the empty function that the runtime calls when its code objects change.
//!
//! A thread that hits it is sent on to a `ret`. So the breakpoint never has to be lifted, and a shadow
//! stack stays in step.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use wavetap_debug::{BreakpointId, Host, Level};

use super::Task;

const INT3: u8 = 0xcc;
const RET: u8 = 0xc3;

#[derive(Clone, Copy, Debug)]
pub struct Trap {
    pub id: BreakpointId,
    address: u64,
    replaced: u8,
    ret: u64,
}

fn memory(task: Task) -> io::Result<File> {
    File::options().read(true).write(true).open(format!("/proc/{}/mem", task.0))
}

impl Trap {
    fn insert(memory: &File, id: BreakpointId, address: u64) -> Option<Self> {
        let mut code = [0; 4096];
        let count = memory.read_at(&mut code, address).ok()?;
        let (&replaced, rest) = code[..count].split_first()?;
        let ret = address + 1 + rest.iter().position(|&byte| byte == RET)? as u64;
        memory.write_all_at(&[INT3], address).ok()?;
        Some(Self { id, address, replaced, ret })
    }

    /// Whether a task that has stopped with SIGTRAP did so here. If so, it will return when resumed.
    pub fn catches(&self, task: Task) -> bool {
        let is_hit = task.pc() == Some(self.address + 1);
        if is_hit {
            task.set_pc(self.ret);
        }
        is_hit
    }

    fn remove(&self, memory: &File) {
        // It fails only if the process or the runtime is gone.
        let _ = memory.write_all_at(&[self.replaced], self.address);
    }
}

/// One process's host side, as the process layer sees it.
#[derive(Debug)]
pub struct HostSide {
    process: Task,
    follows_code: bool,
    /// The latest, even once it is removed: a thread may have hit it just before.
    pub trap: Option<Trap>,
    /// Held while the trap is in place. It can't reach the program that an `exec` brings.
    memory: Option<File>,
    pub warnings: Vec<String>,
}

impl HostSide {
    /// Without `follows_code`, the process's memory is left alone and there are no code object events.
    pub fn new(process: Task, follows_code: bool) -> Self {
        Self { process, follows_code, trap: None, memory: None, warnings: Vec::new() }
    }

    /// Takes the trap out of the copy of the process's memory that `child` was given.
    pub fn clean_fork(&self, child: Task) {
        if let (Some(trap), Some(_), Ok(copy)) = (self.trap, &self.memory, memory(child)) {
            trap.remove(&copy);
        }
    }
}

impl Host for HostSide {
    fn insert_breakpoint(&mut self, id: BreakpointId, address: u64) -> bool {
        if self.follows_code {
            self.memory = memory(self.process).ok();
            self.trap = self.memory.as_ref().and_then(|memory| Trap::insert(memory, id, address));
        }
        self.trap.is_some() || !self.follows_code
    }

    fn remove_breakpoint(&mut self, _: BreakpointId) {
        if let (Some(trap), Some(memory)) = (self.trap, self.memory.take()) {
            trap.remove(&memory);
        }
    }

    fn log(&mut self, level: Level, message: &str) {
        if level == Level::Warning && !self.warnings.iter().any(|known| known == message) {
            self.warnings.push(message.to_owned());
        }
    }
}
