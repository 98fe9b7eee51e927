//! A command and every thread and process that comes of it. Signals and job control work on them as
//! if they weren't traced.

use std::collections::{BTreeMap, BTreeSet};
use std::process::{Command, ExitStatus};

use super::Trap;
use super::sys::{self, Change, Task, Unstarted};
use crate::error::{Error, Result};

/// What the caller has to act on. A task that is named stands still until the caller resumes it.
#[derive(Clone, Copy, Debug)]
pub enum Happening {
    /// The process has a new program, which has not run yet.
    Executed(Task),
    /// `child` is a process with a copy of `parent`'s memory.
    Forked {
        parent: Task,
        child: Task,
    },
    /// A SIGTRAP, which may be the program's own.
    Trapped {
        process: Task,
        thread: Task,
    },
    /// The process's first thread is about to end, and its memory is still there.
    Ending(Task),
    Ended(Task),
    /// Job control has stopped the command itself.
    Suspended,
}

pub struct Family {
    command: Unstarted,
    /// Each task's process.
    tasks: BTreeMap<Task, Task>,
    /// New tasks whose first stop came before their parent told of them.
    early: BTreeSet<Task>,
    status: Option<ExitStatus>,
}

impl Family {
    /// With `dies_with_us`, the tasks are killed if this process is, as breakpoints would be left in them.
    pub fn start(command: &mut Command, dies_with_us: bool) -> Result<Self> {
        let mut command =
            Unstarted::fork(command).map_err(|cause| Error::System("start a process", cause))?;
        let root = command.task;
        let births = libc::PTRACE_O_TRACECLONE | libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK;
        let fate = if dies_with_us { libc::PTRACE_O_EXITKILL } else { 0 };
        if let Err(error) = root.trace(births | libc::PTRACE_O_TRACEEXEC | libc::PTRACE_O_TRACEEXIT | fate) {
            drop(command);
            root.wait();
            return Err(error);
        }
        command.start();
        Ok(Self { command, tasks: [(root, root)].into(), early: BTreeSet::new(), status: None })
    }

    pub fn root(&self) -> Task {
        self.command.task
    }

    /// The command's, once it has ended.
    pub fn status(&self) -> Option<ExitStatus> {
        self.status
    }

    /// Once the command has ended, why it could not be executed, if that was so.
    pub fn failure(self) -> Option<Error> {
        self.command.failure().map(Error::CannotRun)
    }

    /// Deals with one change of a task. `None` if there was none, and `Some(None)` if it needs no more.
    pub fn advance(&mut self) -> Option<Option<Happening>> {
        let (task, change) = sys::next_change(false)?;
        if let Change::Ended(status) = change {
            return Some(self.bury(task, status));
        }
        let Some(&process) = self.tasks.get(&task) else {
            match change {
                // It was killed before its parent could tell of it.
                Change::Ending => task.resume(0),
                _ => drop(self.early.insert(task)),
            }
            return Some(None);
        };
        let mut happening = None;
        match change {
            Change::Signal(libc::SIGTRAP) => happening = Some(Happening::Trapped { process, thread: task }),
            Change::Signal(signal) => task.resume(signal),
            Change::Suspended => {
                task.listen();
                happening = (task == self.root()).then_some(Happening::Suspended);
            }
            Change::Executed => {
                self.tasks.retain(|&thread, owner| *owner != process || thread == task);
                happening = Some(Happening::Executed(process));
            }
            Change::Forked | Change::Cloned => {
                match task.other().filter(|&child| self.adopt(child)) {
                    Some(child) if matches!(change, Change::Forked) => {
                        happening = Some(Happening::Forked { parent: process, child });
                    }
                    Some(child) => child.resume(0),
                    None => {}
                }
                task.resume(0);
            }
            Change::Ending if task == process => happening = Some(Happening::Ending(process)),
            _ => task.resume(0),
        }
        Some(happening)
    }

    /// Waits for a new task's first stop, and says whether it lived to see it.
    fn adopt(&mut self, child: Task) -> bool {
        let lives = self.early.remove(&child) || !matches!(child.wait(), None | Some(Change::Ended(_)));
        if lives {
            self.tasks.insert(child, child.leader().unwrap_or(child));
        }
        lives
    }

    fn bury(&mut self, task: Task, status: ExitStatus) -> Option<Happening> {
        if task == self.root() {
            self.status = Some(status);
        }
        self.early.remove(&task);
        (self.tasks.remove(&task) == Some(task)).then_some(Happening::Ended(task))
    }

    /// Lets every task go on untraced. `traps` are those that its process had, and has no longer.
    /// `held` are tasks that the caller has not resumed.
    pub fn release(&mut self, traps: &BTreeMap<Task, Trap>, held: &[Task]) {
        let mut released = std::mem::take(&mut self.early);
        released.extend(held);
        released.iter().for_each(|task| task.detach(0));
        // A first thread that has ended before the others never stops again.
        self.tasks.retain(|task, _| !released.contains(task) && task.interrupt() && task.is_alive());
        while !self.tasks.is_empty() {
            let Some((task, change)) = sys::next_change(true) else { break };
            let trap = self.tasks.get(&task).and_then(|process| traps.get(process));
            let signal = match change {
                Change::Ended(status) => {
                    self.bury(task, status);
                    continue;
                }
                // It has hit the trap, and would die of that.
                Change::Paused if trap.is_some() && task.has_pending(libc::SIGTRAP) => {
                    task.resume(0);
                    continue;
                }
                Change::Signal(libc::SIGTRAP) if trap.is_some_and(|trap| trap.catches(task)) => 0,
                Change::Signal(signal) => signal,
                Change::Forked | Change::Cloned => {
                    let child = task.other().filter(|child| !released.contains(child));
                    self.tasks.extend(child.map(|child| (child, child)));
                    0
                }
                Change::Executed => {
                    self.tasks.retain(|_, process| *process != task);
                    0
                }
                _ => 0,
            };
            task.detach(signal);
            self.tasks.remove(&task);
            released.insert(task);
        }
    }
}
