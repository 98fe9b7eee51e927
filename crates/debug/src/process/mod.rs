//! One debugged process: attaching, detaching, and the rule for when its queues run.
//!
//! A call suspends the queues that it needs and leaves them so. [`Process::operation`], which wraps
//! every such call, then resumes whatever may run.

pub(crate) mod agents;
pub(crate) mod code_objects;
pub(crate) mod dispatches;
pub(crate) mod events;
pub(crate) mod memory;
pub(crate) mod queues;
mod registers;
pub(crate) mod runtime;
mod scan;
mod settings;
mod stepping;
pub(crate) mod watchpoints;
pub(crate) mod waves;

use crate::driver::{Driver, Kfd, RuntimeInfo};
use crate::id::Table;
use crate::target::Target;
use crate::*;

/// A process whose GPU side is being debugged. Dropping it detaches.
pub struct Process<H: Host = ()> {
    pid: Option<u32>,
    target: Target<H>,
    settings: settings::Settings,
    runtime: runtime::Runtime,
    events: events::Events,
    agents: Table<AgentId, Agent>,
    code_objects: Table<CodeObjectId, CodeObject>,
    queues: Table<QueueId, Queue>,
    dispatches: Table<DispatchId, Dispatch>,
    workgroups: Table<WorkgroupId, Workgroup>,
    waves: Table<WaveId, Wave>,
    displaced_steps: Table<DisplacedStepId, stepping::DisplacedStep>,
    watchpoints: Table<WatchpointId, Watchpoint>,
}

/// Turns the target's exit into the answer that stands for nothing.
fn unless_exited<T: Default>(result: Result<T>) -> Result<T> {
    match result {
        Err(Error::Exited) => Ok(T::default()),
        result => result,
    }
}

impl<H: Host> Process<H> {
    /// Starts debugging. If the process's runtime is up, an [`Event::Runtime`] is waiting afterwards.
    /// A process that has exited can be attached to, and has nothing.
    pub fn attach(pid: u32, host: H) -> Result<Self> {
        let driver = unless_exited(Kfd::open(pid).map(|kfd| Some(Box::new(kfd) as Box<dyn Driver>)))?;
        Self::attach_through(Some(pid), driver, host)
    }

    /// A process that exited before its pid was known.
    pub fn exited(host: H) -> Result<Self> {
        Self::attach_through(None, None, host)
    }

    pub(crate) fn attach_through(
        pid: Option<u32>,
        mut driver: Option<Box<dyn Driver>>,
        host: H,
    ) -> Result<Self> {
        let events = events::Events::new()?;
        let enabled =
            driver.as_mut().map_or(Err(Error::Exited), |driver| driver.enable(events.pipe.writer()));
        let info = unless_exited(enabled.map(Some))?;
        // From here on, dropping the process undoes a failed attach.
        let mut process = Self {
            pid,
            target: Target { driver: driver.filter(|_| info.is_some()), host },
            settings: Default::default(),
            runtime: Default::default(),
            events,
            agents: Default::default(),
            code_objects: Default::default(),
            queues: Default::default(),
            dispatches: Default::default(),
            workgroups: Default::default(),
            waves: Default::default(),
            displaced_steps: Default::default(),
            watchpoints: Default::default(),
        };
        unless_exited(process.operation(|process| {
            process.find_agents()?;
            match info.filter(|info| info.state != RuntimeInfo::DISABLED) {
                Some(info) => process.runtime_changed(info, false),
                None => process.notice_silent_runtime(),
            }
        }))?;
        Ok(process)
    }

    /// Undoes every setting and lets every wave run, except those that faulted. Breakpoints in GPU
    /// code are the caller's to remove first. Each step is tried even if an earlier one failed.
    pub fn detach(mut self) -> Result<()> {
        self.leave()
    }

    fn leave(&mut self) -> Result<()> {
        let steps: [fn(&mut Self) -> Result<()>; 7] = [
            |process| process.apply_precision(false, false),
            |process| process.apply_wave_creation(false),
            Self::remove_all_watchpoints,
            Self::suspend_all,
            Self::release_waves,
            Self::release_runtime,
            // This resumes the queues too.
            |process| process.target.driver()?.disable(),
        ];
        let results = steps.map(|step| unless_exited(step(self)));
        self.forget_runtime();
        self.target.driver = None;
        results.into_iter().collect()
    }

    pub fn pid(&self) -> Option<u32> {
        self.pid
    }

    /// Whether some call has found the process gone.
    pub fn has_exited(&self) -> bool {
        self.target.driver.is_none()
    }

    pub fn host(&self) -> &H {
        &self.target.host
    }

    pub fn host_mut(&mut self) -> &mut H {
        &mut self.target.host
    }

    /// Runs `body`, then resumes the queues that may run, and takes note if the process is gone.
    fn operation<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = body(self);
        if matches!(result, Err(Error::Exited)) {
            self.note_exit();
            return result;
        }
        match self.resume_queues() {
            Err(Error::Exited) => self.note_exit(),
            Err(error) if result.is_ok() => return Err(error),
            _ => {}
        }
        result
    }

    /// As [`Self::operation`], on a wave whose queue is suspended, if the wave is still there then.
    fn on_wave<T>(&mut self, id: WaveId, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let queue = self.wave(id)?.queue;
        let result = self.operation(|process| {
            process.suspend(&[queue])?;
            process.wave(id)?;
            body(process)
        });
        result.map_err(
            |error| if matches!(error, Error::Exited) { Error::Unknown(Object::Wave) } else { error },
        )
    }

    fn note_exit(&mut self) {
        self.target.driver = None;
        self.forget_queues();
        self.code_objects.clear();
    }
}

impl<H: Host> Drop for Process<H> {
    fn drop(&mut self) {
        if let Err(error) = self.leave() {
            self.target.warn(&format!("while detaching: {error}"));
        }
    }
}
