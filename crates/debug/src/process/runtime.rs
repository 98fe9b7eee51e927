//! The coming and going of the process's runtime, which waits for the debugger each time.

use std::ops::RangeInclusive;

use crate::driver::{QueueEntry, Raised, RuntimeInfo, raised};
use crate::id::Id;
use crate::*;

const R_VERSIONS: RangeInclusive<u32> = 8..=11;
const R_BRK: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuntimeState {
    #[default]
    Unloaded,
    Loaded,
    /// It is up but can't be debugged. A warning has said why.
    Restricted,
}

#[derive(Default)]
pub(super) struct Runtime {
    pub state: RuntimeState,
    pub r_debug: u64,
    pub r_version: u32,
    pub breakpoint: Option<BreakpointId>,
    /// Whether every wave that isn't known yet was told its dispatch and workgroup at its launch.
    pub sets_up_waves: bool,
    /// Whether the code objects differ from what the last hit of the breakpoint announced.
    pub code_objects_changed: bool,
    /// The event whose processing lets the waiting runtime go on.
    pub awaited: Option<EventId>,
}

impl<H: Host> Process<H> {
    /// As of the last event, or of the last listing for a runtime too old to raise one.
    /// Queues and code objects are listed only while it is `Loaded`.
    pub fn runtime_state(&self) -> RuntimeState {
        self.runtime.state
    }

    pub(super) fn is_loaded(&self) -> bool {
        self.runtime.state == RuntimeState::Loaded
    }

    pub(super) fn runtime_changed(&mut self, info: RuntimeInfo, runtime_waits: bool) -> Result<()> {
        self.forget_runtime();
        // The event comes before those of the waves that loading finds, but its state is known only after.
        let event = self.events.push(Event::Runtime(RuntimeState::Unloaded));
        self.runtime.awaited = runtime_waits.then_some(event);
        if info.state != RuntimeInfo::DISABLED {
            match self.load_runtime(info) {
                Ok(None) => {}
                Err(Error::Exited) => {
                    self.forget_runtime();
                    self.events.withdraw(event);
                    return Err(Error::Exited);
                }
                Ok(Some(reason)) => self.restrict(&reason),
                Err(error) => self.restrict(&error.to_string()),
            }
        }
        self.events.replace(event, Event::Runtime(self.runtime.state));
        self.target.host.log(Level::Info, &format!("the GPU runtime is {:?}", self.runtime.state));
        if self.is_loaded() { Ok(()) } else { self.target.driver()?.subscribe(raised::RUNTIME) }
    }

    /// Returns the reason if this runtime can't be debugged.
    fn load_runtime(&mut self, info: RuntimeInfo) -> Result<Option<String>> {
        if info.state != RuntimeInfo::ENABLED {
            return Ok(Some(
                "the driver could not take the GPUs; another process may be debugging them".into(),
            ));
        }
        let r_version = self.target.u32(info.r_debug)?;
        if !R_VERSIONS.contains(&r_version) {
            let advice = if r_version < *R_VERSIONS.start() { "use ROCm 7" } else { "it is too new" };
            let (first, last) = R_VERSIONS.into_inner();
            return Ok(Some(format!(
                "its debug interface has version {r_version}, not {first} to {last}: {advice}"
            )));
        }
        self.target.driver()?.subscribe(raised::WAVE | raised::DEVICE_MEMORY_VIOLATION | raised::RUNTIME)?;
        let (breakpoint, address) = (BreakpointId::fresh(), self.target.u64(info.r_debug + R_BRK)?);
        if !self.target.host.insert_breakpoint(breakpoint, address) {
            return Ok(Some(format!("no host breakpoint could be put at {address:#x}")));
        }
        let awaited = self.runtime.awaited;
        self.runtime = Runtime {
            state: RuntimeState::Loaded,
            r_debug: info.r_debug,
            r_version,
            breakpoint: Some(breakpoint),
            sets_up_waves: info.ttmp_setup != 0,
            code_objects_changed: false,
            awaited,
        };
        self.update_code_objects()?;
        self.runtime.code_objects_changed = false;
        self.apply_settings()?;
        self.suspend_all()?;
        // The driver sets up every wave that starts under a debugger.
        self.runtime.sets_up_waves = true;
        self.arm_watchpoints()?;
        Ok(None)
    }

    /// A runtime from before the driver's debug interface raises no event, and shows only by its queues.
    pub(super) fn notice_silent_runtime(&mut self) -> Result<()> {
        let may_be_silent = self.runtime.state == RuntimeState::Unloaded && self.runtime.r_debug == 0;
        if may_be_silent && self.target.driver()?.queues(&mut [QueueEntry::default()])? > 0 {
            self.restrict("it is too old to announce itself to a debugger: use ROCm 7");
        }
        Ok(())
    }

    fn restrict(&mut self, reason: &str) {
        // Whatever a failed load suspended must run again. If that fails too, detaching does it.
        let _ = self.resume_where(|_| true);
        self.forget_runtime();
        self.runtime.state = RuntimeState::Restricted;
        self.target.warn(&format!("the GPU runtime cannot be debugged: {reason}"));
    }

    pub(super) fn forget_runtime(&mut self) {
        self.forget_queues();
        self.code_objects.clear();
        self.watchpoints.values_mut().for_each(|watchpoint| watchpoint.slots.clear());
        self.runtime.state = RuntimeState::Unloaded;
        if let Some(breakpoint) = self.runtime.breakpoint.take() {
            self.target.host.remove_breakpoint(breakpoint);
        }
    }

    /// Lets the runtime go on if it waits, whether or not its event has been fetched from the driver.
    pub(super) fn release_runtime(&mut self) -> Result<()> {
        let driver = self.target.driver()?;
        driver.subscribe(raised::RUNTIME)?;
        let is_unseen =
            driver.next_raised(raised::RUNTIME)?.is_some_and(|new| new.mask & raised::RUNTIME != 0);
        if self.runtime.awaited.take().is_some() || is_unseen {
            driver.pass_to_runtime(Raised::RUNTIME)?;
        }
        Ok(())
    }
}
