//! Listing, stopping and resuming waves.

use bitflags::bitflags;

use crate::driver::{Raised, raised};
use crate::gfx90a::control::{Control, word};
use crate::gfx90a::save_area::Record;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveState {
    Running,
    Stepping,
    Stopped,
}

bitflags! {
    /// Empty for a wave that stopped because it was asked to. The values are those of the C interface.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct StopReasons: u32 {
        const BREAKPOINT = 1 << 0;
        const WATCHPOINT = 1 << 1;
        const SINGLE_STEP = 1 << 2;
        const FP_INPUT_DENORMAL = 1 << 3;
        const FP_DIVIDE_BY_ZERO = 1 << 4;
        const FP_OVERFLOW = 1 << 5;
        const FP_UNDERFLOW = 1 << 6;
        const FP_INEXACT = 1 << 7;
        const FP_INVALID_OPERATION = 1 << 8;
        const INT_DIVIDE_BY_ZERO = 1 << 9;
        const DEBUG_TRAP = 1 << 10;
        const ASSERT_TRAP = 1 << 11;
        const TRAP = 1 << 12;
        const MEMORY_VIOLATION = 1 << 13;
        const ADDRESS_ERROR = 1 << 14;
        const ILLEGAL_INSTRUCTION = 1 << 15;
    }

    /// What a runtime is told of a wave. The values are those of the driver and of the C interface.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Exceptions: u32 {
        const ABORT = 1 << 0;
        const TRAP = 1 << 1;
        const MATH_ERROR = 1 << 2;
        const ILLEGAL_INSTRUCTION = 1 << 3;
        const MEMORY_VIOLATION = 1 << 4;
        const ADDRESS_ERROR = 1 << 5;
    }
}

impl StopReasons {
    /// The faults among them, as the runtime would have heard of them with no debugger.
    pub fn faults(self) -> Exceptions {
        let arithmetic = Self::from_bits_retain(0x7f * Self::FP_INPUT_DENORMAL.bits());
        let rows = [
            (Self::ASSERT_TRAP, Exceptions::ABORT),
            (arithmetic, Exceptions::MATH_ERROR),
            (Self::ILLEGAL_INSTRUCTION, Exceptions::ILLEGAL_INSTRUCTION),
            (Self::MEMORY_VIOLATION, Exceptions::MEMORY_VIOLATION),
            (Self::ADDRESS_ERROR, Exceptions::ADDRESS_ERROR),
        ];
        rows.into_iter().filter(|row| self.intersects(row.0)).map(|row| row.1).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Visibility {
    Visible,
    /// It waits at its kernel's entry until waves may be created again.
    HeldAtLaunch,
    /// It was reported as ended, and is on its way to `s_endpgm`.
    Ending,
}

/// What is optional here is unknown when its [`Workgroup`]'s dispatch is.
#[derive(Debug)]
pub struct Wave {
    pub queue: QueueId,
    pub agent: AgentId,
    pub workgroup: WorkgroupId,
    pub dispatch: Option<DispatchId>,
    /// Its workgroup's.
    pub coordinates: Option<[u32; 3]>,
    pub place_in_group: Option<u32>,

    pub(super) state: WaveState,
    pub(super) visibility: Visibility,
    pub(super) reasons: StopReasons,
    pub(super) stop_event: Option<EventId>,
    pub(super) is_stop_requested: bool,
    pub(super) stays_stopped: bool,
    pub(super) stepped_from: u64,
    pub(super) displaced_step: Option<DisplacedStepId>,
    pub(super) record: Record,
    /// Good while its queue is suspended or it is stopped. It may be changed only in the first case,
    /// and is written back when the queue resumes if it then differs from `saved`.
    pub(super) control: Control,
    pub(super) saved: Control,
}

impl<H: Host> Process<H> {
    pub fn waves(&mut self) -> Result<Vec<WaveId>> {
        self.refresh().map(|()| self.waves.ids_where(|wave| wave.visibility == Visibility::Visible))
    }

    pub fn wave(&self, id: WaveId) -> Result<&Wave> {
        let wave = self.waves.find(id)?;
        (wave.visibility == Visibility::Visible).then_some(wave).ok_or(Error::Unknown(Object::Wave))
    }

    /// A wave counts as stopped once its stop event is reported.
    pub fn wave_state(&self, id: WaveId) -> Result<WaveState> {
        let wave = self.wave(id)?;
        Ok(match wave.stop_event {
            Some(event) if !self.events.is_reported(event) => {
                if wave.reasons.contains(StopReasons::SINGLE_STEP) {
                    WaveState::Stepping
                } else {
                    WaveState::Running
                }
            }
            _ => wave.state,
        })
    }

    pub fn stop_reasons(&self, id: WaveId) -> Result<StopReasons> {
        self.stopped_wave(id).map(|wave| wave.reasons)
    }

    /// A wave that is stopped, whether or not its event is reported yet.
    pub(super) fn stopped_wave(&self, id: WaveId) -> Result<&Wave> {
        let wave = self.wave(id)?;
        (wave.state == WaveState::Stopped).then_some(wave).ok_or(Error::WaveNotStopped)
    }

    /// Stops the wave at once, and queues one event for it. It may turn out to have ended.
    pub fn stop(&mut self, id: WaveId) -> Result<()> {
        if self.wave_state(id)? == WaveState::Stopped {
            return Err(Error::WaveStopped);
        }
        if self.wave(id)?.is_stop_requested {
            return Err(Error::StopOutstanding);
        }
        self.refuse_if_frozen()?;
        self.on_wave(id, |process| {
            let event = match process.wave(id)?.state {
                WaveState::Running => Event::WaveStop(id),
                WaveState::Stepping => Event::WaveCommandTerminated(id),
                // It has stopped by itself, and that event will do.
                WaveState::Stopped => return Ok(()),
            };
            process.halt(id)?;
            let wave = process.waves.find_mut(id)?;
            (wave.is_stop_requested, wave.stop_event) = (true, Some(process.events.push(event)));
            Ok(())
        })
    }

    /// Lets a wave run whose stop event is processed.
    pub fn resume(&mut self, id: WaveId) -> Result<()> {
        self.resume_with(id, false, Exceptions::empty())
    }

    /// Lets it run one instruction. A [`Event::WaveStop`] or [`Event::WaveCommandTerminated`] follows.
    pub fn step(&mut self, id: WaveId) -> Result<()> {
        self.resume_with(id, true, Exceptions::empty())
    }

    /// Any `exceptions` go to the runtime, which usually ends the process. The wave then stays halted.
    pub fn resume_with(&mut self, id: WaveId, step: bool, exceptions: Exceptions) -> Result<()> {
        let wave = self.wave(id)?;
        self.refuse_if_frozen()?;
        if self.wave_state(id)? != WaveState::Stopped {
            return Err(Error::WaveNotStopped);
        }
        if wave.stop_event.is_some_and(|event| !self.events.is_processed(event)) {
            return Err(Error::WaveNotResumable);
        }
        if wave.displaced_step.is_some() && !step {
            return Err(Error::DisplacedStepNeedsSingleStep);
        }
        self.on_wave(id, |process| match exceptions.is_empty() {
            true if step => process.start_step(id),
            true => process.release(id, false),
            false => process.release(id, step).and_then(|()| process.pass_on(id, exceptions)),
        })
    }

    /// Keeps detaching from resuming a stopped wave, unless it is resumed before.
    pub fn leave_stopped(&mut self, id: WaveId) -> Result<()> {
        self.stopped_wave(id)?;
        self.waves.find_mut(id)?.stays_stopped = true;
        Ok(())
    }

    fn pass_on(&mut self, id: WaveId, exceptions: Exceptions) -> Result<()> {
        let wave = self.waves.find_mut(id)?;
        wave.control.set_halted(true);
        let agent = self.agents.find_mut(wave.agent)?;
        let mut mask = u64::from(exceptions.bits());
        if exceptions.contains(Exceptions::MEMORY_VIOLATION) && std::mem::take(&mut agent.holds_violation) {
            mask |= raised::DEVICE_MEMORY_VIOLATION;
        }
        let queue_id = self.queues.find(wave.queue)?.driver_id();
        self.target.driver()?.pass_to_runtime(Raised { mask, gpu_id: agent.gpu_id(), queue_id })
    }

    /// Stops a wave of a suspended queue, with no event.
    pub(super) fn halt(&mut self, id: WaveId) -> Result<()> {
        let parking_place = self.parking_place(self.waves.find(id)?.queue)?;
        let wave = self.waves.find_mut(id)?;
        wave.control.stop(parking_place);
        (wave.state, wave.reasons) = (WaveState::Stopped, StopReasons::empty());
        Ok(())
    }

    /// Lets a wave of a suspended queue go on.
    pub(super) fn release(&mut self, id: WaveId, step: bool) -> Result<()> {
        let wave = self.waves.find_mut(id)?;
        if !std::mem::replace(&mut wave.reasons, StopReasons::empty()).is_empty() {
            wave.control.forget_reasons();
        }
        wave.control.resume(step);
        wave.stays_stopped = false;
        wave.state = if step { WaveState::Stepping } else { WaveState::Running };
        (wave.stepped_from, wave.stop_event, wave.is_stop_requested) = (wave.control.pc(), None, false);
        Ok(())
    }

    /// Leaves the waves of suspended queues as if there had been no debugger.
    pub(super) fn release_waves(&mut self) -> Result<()> {
        for id in self.waves.ids_where(|wave| self.queues[&wave.queue].is_suspended) {
            self.leave_displaced_step(id);
            let wave = self.waves.find_mut(id)?;
            wave.control.set_pair(word::WAVE_ID, 0);
            if wave.state != WaveState::Running && wave.reasons.faults().is_empty() && !wave.stays_stopped {
                self.release(id, false)?;
            }
        }
        self.write_back(|_| true)
    }
}
