//! Runs a command with the GPU side of each of its processes under a debugger.
//!
//! Nothing here waits for one particular wave, as it may be at a barrier or wait for another. Each turn
//! takes all events with the queues held, so that a turn costs one suspension however many waves stopped.

use std::collections::BTreeMap;
use std::os::fd::BorrowedFd;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use wavetap_debug::{BreakpointAction, Event, Process, RuntimeState, WaveId};

use crate::error::{Error, Result, unless_gone};
use crate::host::{Family, Happening, HostSide, Task, sys};

/// Branches are stepped without the GPU, so a loop of them would otherwise keep a turn from ending.
const MOST_EVENTS_IN_A_TURN: usize = 1 << 16;

pub(crate) type Gpu = Process<HostSide>;

/// Whoever stands between the command and the user.
pub trait Supervisor {
    /// Readable while SIGCHLD, or a signal that is meant for the command, is pending.
    fn signals(&self) -> BorrowedFd<'_>;
    /// Takes those signals, and passes on the command's.
    fn forward_signals(&mut self, command: u32);
    /// The command is about to run its first instruction, and the observer has opened its files.
    fn command_begins(&mut self);
    /// Job control has stopped the command.
    fn command_suspended(&mut self);
    /// Whether the process that the user started is dead. [`Self::signals`] becomes readable when it dies.
    fn is_killed(&self) -> bool;
    fn warn(&mut self, message: &str);
}

/// What is done with the waves. `process` names the GPU side that a call is about.
pub(crate) trait Observer {
    /// Whether it puts breakpoints into GPU code, and so must hear of each code object in time.
    const SETS_BREAKPOINTS: bool;

    /// Debugging works, and the command has yet to run its first instruction.
    fn begin(&mut self) -> Result<()> {
        Ok(())
    }

    fn code_changed(&mut self, _process: Task, _gpu: &mut Gpu) -> Result<()> {
        Ok(())
    }

    /// Must let the wave go on in some way.
    fn wave_stopped(&mut self, process: Task, gpu: &mut Gpu, wave: WaveId) -> Result<()>;

    fn wave_ended(&mut self, _wave: WaveId) -> Result<()> {
        Ok(())
    }

    /// Takes its breakpoints out. The waves that have stopped so far are still reported.
    fn withdraw(&mut self, _process: Task, _gpu: &mut Gpu) -> Result<()> {
        Ok(())
    }

    /// The process's waves and code objects are gone.
    fn forget(&mut self, _process: Task) {}

    /// Called between turns. Returns how soon it must be called again.
    fn idle(&mut self) -> Result<Option<Duration>> {
        Ok(None)
    }
}

/// How a debugged command ended.
#[derive(Debug)]
pub struct Ending {
    pub pid: u32,
    pub status: ExitStatus,
    /// What kept its waves from being watched, or from being watched to the end.
    pub trouble: Option<Error>,
}

struct Session<'s, O> {
    family: Family,
    gpus: BTreeMap<Task, Gpu>,
    observer: &'s mut O,
    supervisor: &'s mut dyn Supervisor,
    /// Tasks that stand still until we say otherwise.
    held: Vec<Task>,
    has_begun: bool,
    is_leaving: bool,
    /// Why no runtime has been debugged so far. `None` once one is.
    why_none: Option<Error>,
}

/// Fails if the command never ran, or the supervisor was killed. After any failure it runs on undisturbed.
pub(crate) fn run<O: Observer>(
    command: &mut Command,
    observer: &mut O,
    supervisor: &mut dyn Supervisor,
) -> Result<Ending> {
    let mut session = Session {
        family: Family::start(command, O::SETS_BREAKPOINTS)?,
        gpus: BTreeMap::new(),
        observer,
        supervisor,
        held: Vec::new(),
        has_begun: false,
        is_leaving: false,
        why_none: Some(Error::NoGpuUsed),
    };
    let root = session.family.root();
    let followed = session.follow();
    if followed.is_err() && !session.has_begun {
        root.kill();
    }
    let trouble = followed.and(session.leave()).err();
    let status = session.await_end()?;
    match (session.has_begun, trouble) {
        (false, Some(error)) => Err(error),
        (false, None) => {
            session.family.failure().map_or(Ok(Ending { pid: root.0, status, trouble: None }), Err)
        }
        (true, trouble) => Ok(Ending { pid: root.0, status, trouble: trouble.or(session.why_none) }),
    }
}

impl<O: Observer> Session<'_, O> {
    fn follow(&mut self) -> Result<()> {
        while self.family.status().is_none() {
            if self.supervisor.is_killed() {
                return Err(Error::Killed);
            }
            let timeout = self.observer.idle()?;
            let mut sources = vec![self.supervisor.signals()];
            sources.extend(self.gpus.values().map(Process::notifier));
            let ready = sys::poll(&sources, timeout);
            let woken = self.gpus.keys().zip(&ready[1..]).filter(|(_, is_ready)| **is_ready);
            for process in woken.map(|(&process, _)| process).collect::<Vec<_>>() {
                self.turn(process)?;
            }
            if ready[0] {
                self.supervisor.forward_signals(self.family.root().0);
                while let Some(happening) = self.family.advance() {
                    happening.map_or(Ok(()), |happening| self.act_on(happening))?;
                }
            }
        }
        Ok(())
    }

    fn act_on(&mut self, happening: Happening) -> Result<()> {
        match happening {
            Happening::Executed(process) => {
                self.drop_gpu(process);
                self.attach(process)?;
            }
            Happening::Forked { parent, child } => {
                self.gpus.get(&parent).inspect(|gpu| gpu.host().clean_fork(child));
                self.attach(child)?;
            }
            Happening::Trapped { process, thread } => self.trapped(process, thread)?,
            Happening::Ending(process) => {
                if matches!(self.why_none, Some(Error::NoGpuUsed)) && process.has_runtime() {
                    self.why_none = Some(Error::SilentRuntime);
                }
                process.resume(0);
            }
            Happening::Ended(process) => self.drop_gpu(process),
            Happening::Suspended => self.supervisor.command_suspended(),
        }
        Ok(())
    }

    /// Attaches to a process that stands still, and resumes it.
    fn attach(&mut self, process: Task) -> Result<()> {
        self.held.push(process);
        match Process::attach(process.0, HostSide::new(process, O::SETS_BREAKPOINTS)) {
            Ok(gpu) => drop(self.gpus.insert(process, gpu)),
            Err(error) if self.has_begun => {
                self.supervisor.warn(&format!("process {} runs without the debugger: {error}", process.0));
            }
            Err(error) => return Err(error.into()),
        }
        if !self.has_begun {
            self.observer.begin()?;
            self.supervisor.command_begins();
            self.has_begun = true;
        }
        self.let_go(process);
        Ok(())
    }

    fn let_go(&mut self, task: Task) {
        self.held.retain(|&held| held != task);
        task.resume(0);
    }

    fn drop_gpu(&mut self, process: Task) {
        self.observer.forget(process);
        self.gpus.remove(&process);
    }

    fn trapped(&mut self, process: Task, thread: Task) -> Result<()> {
        let gpu = self.gpus.get_mut(&process);
        let caught = gpu.and_then(|gpu| gpu.host().trap.filter(|trap| trap.catches(thread)).zip(Some(gpu)));
        let Some((trap, gpu)) = caught else {
            thread.resume(libc::SIGTRAP);
            return Ok(());
        };
        self.held.push(thread);
        let action = gpu.breakpoint_hit(trap.id, thread.0.into());
        if !matches!(action, Ok(BreakpointAction::Halt)) {
            self.let_go(thread);
        }
        unless_gone(action.map(drop).map_err(Error::from))
    }

    fn turn(&mut self, process: Task) -> Result<()> {
        let Some(mut gpu) = self.gpus.remove(&process) else { return Ok(()) };
        sys::drain(gpu.notifier());
        let result = self.take_events(process, &mut gpu).and_then(|()| Ok(gpu.set_forward_progress(true)?));
        gpu.host_mut().warnings.drain(..).for_each(|warning| self.supervisor.warn(&warning));
        self.gpus.insert(process, gpu);
        // What fails in a process that is being killed is no failure of ours.
        unless_gone(result).or_else(|error| if process.is_alive() { Err(error) } else { Ok(()) })
    }

    fn take_events(&mut self, process: Task, gpu: &mut Gpu) -> Result<()> {
        gpu.set_forward_progress(false)?;
        for _ in 0..MOST_EVENTS_IN_A_TURN {
            let Some((id, event)) = gpu.next_event()? else { break };
            // The program waits for these two to be processed, and a wave can't go on before.
            let prepared = match event {
                _ if self.is_leaving => Ok(()),
                Event::Runtime(state) => self.runtime_changed(process, gpu, state),
                Event::CodeObjectsUpdated => self.observer.code_changed(process, gpu),
                _ => Ok(()),
            };
            gpu.event_processed(id)?;
            unless_gone(prepared)?;
            match event {
                Event::WaveStop(wave) => unless_gone(self.observer.wave_stopped(process, gpu, wave))?,
                Event::WaveCommandTerminated(wave) => self.observer.wave_ended(wave)?,
                Event::BreakpointResume { thread, .. } => self.let_go(Task(thread as u32)),
                Event::Runtime(_) | Event::CodeObjectsUpdated => {}
            }
        }
        Ok(())
    }

    fn runtime_changed(&mut self, process: Task, gpu: &mut Gpu, state: RuntimeState) -> Result<()> {
        self.observer.forget(process);
        match state {
            RuntimeState::Unloaded => {}
            RuntimeState::Restricted if self.why_none.is_none() => {}
            RuntimeState::Restricted => self.why_none = gpu.host_mut().warnings.pop().map(Error::Restricted),
            RuntimeState::Loaded => {
                self.why_none = None;
                // A fault would otherwise be noticed some instructions later.
                gpu.set_precise_memory(gpu.supports_precise_memory())?;
                self.observer.code_changed(process, gpu)?;
            }
        }
        Ok(())
    }

    /// Leaves every process that is still there as if it had never been debugged.
    fn leave(&mut self) -> Result<()> {
        self.is_leaving = true;
        let (mut result, mut traps) = (Ok(()), BTreeMap::new());
        while let Some((process, mut gpu)) = self.gpus.pop_first() {
            let withdrawn = self.withdraw(process, &mut gpu);
            traps.extend(gpu.host().trap.map(|trap| (process, trap)));
            let detached = gpu.detach().map_err(Error::from);
            self.observer.forget(process);
            result = result.and(unless_gone(withdrawn.and(detached)));
        }
        self.family.release(&traps, &self.held);
        result
    }

    fn withdraw(&mut self, process: Task, gpu: &mut Gpu) -> Result<()> {
        // No wave moves from here on, so each that has hit a breakpoint has its event.
        gpu.set_forward_progress(false)?;
        let suspended = gpu.waves().map(drop).map_err(Error::from);
        suspended.and(self.observer.withdraw(process, gpu)).and(self.take_events(process, gpu))
    }

    fn await_end(&mut self) -> Result<ExitStatus> {
        loop {
            while self.family.advance().is_some() {}
            if let Some(status) = self.family.status() {
                return Ok(status);
            }
            if self.supervisor.is_killed() {
                return Err(Error::Killed);
            }
            sys::poll(&[self.supervisor.signals()], None);
            self.supervisor.forward_signals(self.family.root().0);
        }
    }
}
