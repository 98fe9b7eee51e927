//! Single steps, and steps over a breakpoint that stays in place for other waves.
//!
//! A displaced instruction runs from a copy in memory that the runtime sets aside in each queue.
//! One that reads or writes the pc can't run from a copy, so its effect is worked out here.

use wavetap_isa::{Instruction, Op, Place};

use super::waves::Visibility;
use crate::gfx90a::save_area::Header;
use crate::gfx90a::{
    ASSERT_TRAP, BREAKPOINT, END_PROGRAM, INSTRUCTION_ALIGNMENT, LARGEST_INSTRUCTION, decode,
};
use crate::*;

const BUFFER_SIZE: u64 = 32;

/// A queue's memory for instructions of the debugger's, in pieces.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// `None` until the first is needed.
    free: Option<Vec<u64>>,
    /// The addresses of [`ASSERT_TRAP`] and [`END_PROGRAM`].
    fixed: (u64, u64),
}

/// The waves of a queue that step over the same breakpoint share one.
pub(super) struct DisplacedStep {
    queue: QueueId,
    from: u64,
    instruction: Instruction,
    copy: Option<u64>,
    waves: usize,
}

/// What an instruction that depends on its address does.
struct Effect {
    next_pc: u64,
    /// The register pair that receives the address after the instruction.
    link: Option<u8>,
}

impl<H: Host> Process<H> {
    /// Prepares a stopped wave, whose pc is at a breakpoint, to run the instruction that the breakpoint
    /// replaced the first bytes of. Step it next, then call [`Self::complete_displaced_step`].
    pub fn start_displaced_step(
        &mut self,
        id: WaveId,
        replaced: [u8; BREAKPOINT.len()],
    ) -> Result<DisplacedStepId> {
        if self.stopped_wave(id)?.displaced_step.is_some() {
            return Err(Error::DisplacedStepActive);
        }
        self.refuse_if_frozen()?;
        self.on_wave(id, |process| {
            let wave = process.wave(id)?;
            let (queue, from) = (wave.queue, wave.control.pc());
            let step_id =
                match process.displaced_steps.first_where(|step| (step.queue, step.from) == (queue, from)) {
                    Some(shared) => shared,
                    None => process.displace(id, replaced)?,
                };
            let (step, wave) = (process.displaced_steps.find_mut(step_id)?, process.waves.find_mut(id)?);
            step.waves += 1;
            wave.control.set_pc(step.copy.unwrap_or(from));
            wave.displaced_step = Some(step_id);
            Ok(step_id)
        })
    }

    /// Moves a stopped wave back into its own code, whether or not it has taken the step.
    pub fn complete_displaced_step(&mut self, id: WaveId, step: DisplacedStepId) -> Result<()> {
        self.wave(id)?;
        self.refuse_if_frozen()?;
        let own = self.stopped_wave(id)?.displaced_step;
        self.displaced_steps.find(step)?;
        if own != Some(step) {
            return Err(Error::ForeignDisplacedStep);
        }
        self.on_wave(id, |process| {
            process.leave_displaced_step(id);
            Ok(())
        })
    }

    pub fn owns_displaced_step(&self, step: DisplacedStepId) -> bool {
        self.displaced_steps.contains_key(&step)
    }

    /// The instruction that is in memory now, which may be a breakpoint.
    pub fn instruction_at(&mut self, address: u64) -> Result<Instruction> {
        let mut bytes = [0; LARGEST_INSTRUCTION];
        let count = self.target.read_some(address, &mut bytes)?;
        decode(&bytes[..count])
    }

    fn displace(&mut self, id: WaveId, replaced: [u8; BREAKPOINT.len()]) -> Result<DisplacedStepId> {
        let wave = self.wave(id)?;
        let (queue, from) = (wave.queue, wave.control.pc());
        let mut bytes = [0; LARGEST_INSTRUCTION];
        let count = self.target.read_some(from, &mut bytes)?;
        bytes[..replaced.len()].copy_from_slice(&replaced);
        let instruction = decode(&bytes[..count])?;
        let copy = match gfx90a::flow(&instruction, from) {
            Flow::Terminate => None,
            _ if self.effect(id, &instruction, from)?.is_some() => None,
            flow if flow.falls_through() && instruction.op != Op::s_getpc_b64 => {
                let buffer = self.free_buffers(queue)?.pop().ok_or(Error::NoDisplacedStepBuffer)?;
                self.target.write(buffer, &[&bytes[..instruction.size.into()], &ASSERT_TRAP].concat())?;
                Some(buffer)
            }
            _ => return Err(Error::IllegalInstruction),
        };
        Ok(self.displaced_steps.add(DisplacedStep { queue, from, instruction, copy, waves: 0 }))
    }

    pub(super) fn leave_displaced_step(&mut self, id: WaveId) {
        if let (Some((from, copy)), Some(wave)) = (self.end_displaced_step(id), self.waves.get_mut(&id)) {
            wave.control.set_pc(wave.control.pc().wrapping_sub(copy).wrapping_add(from));
        }
    }

    /// Returns the addresses of the original and of the copy, if the wave was using one.
    pub(super) fn end_displaced_step(&mut self, id: WaveId) -> Option<(u64, u64)> {
        let step_id = self.waves.get_mut(&id)?.displaced_step.take()?;
        let step = self.displaced_steps.get_mut(&step_id)?;
        step.waves -= 1;
        let DisplacedStep { queue, from, copy, waves, .. } = *step;
        if waves == 0 {
            self.displaced_steps.remove(&step_id);
            self.queues.get_mut(&queue)?.buffers.free.as_mut()?.extend(copy);
        }
        Some((from, copy?))
    }

    /// Steps a stopped wave of a suspended queue.
    pub(super) fn start_step(&mut self, id: WaveId) -> Result<()> {
        let &Wave { control, displaced_step, .. } = self.wave(id)?;
        let next = match displaced_step.map(|step| &self.displaced_steps[&step]) {
            Some(step) => step.copy.is_none().then_some((step.instruction, step.from)),
            // The GPU itself reports code that is missing or illegal.
            None => self.instruction_at(control.pc()).ok().map(|instruction| (instruction, control.pc())),
        };
        let Some((instruction, address)) = next else { return self.release(id, true) };
        if instruction.op == Op::s_endpgm {
            return self.end(id);
        }
        let Some(effect) = self.effect(id, &instruction, address)?.filter(|_| !control.is_halted()) else {
            return self.release(id, true);
        };
        if let Some(pair) = effect.link {
            self.store_pair(id, pair, address + u64::from(instruction.size))?;
        }
        self.release(id, true)?;
        self.waves.find_mut(id)?.control.set_pc(effect.next_pc & !(INSTRUCTION_ALIGNMENT - 1));
        self.halt(id)?;
        self.report_stop(id, StopReasons::SINGLE_STEP)
    }

    /// A wave that ends raises nothing, so its end is reported first.
    fn end(&mut self, id: WaveId) -> Result<()> {
        let (_, end) = self.fixed_instructions(self.wave(id)?.queue)?;
        self.end_displaced_step(id);
        self.release(id, false)?;
        let wave = self.waves.find_mut(id)?;
        wave.control.set_pc(end);
        wave.visibility = Visibility::Ending;
        self.events.push(Event::WaveCommandTerminated(id));
        Ok(())
    }

    /// `None` for an instruction that is left to the GPU.
    fn effect(&mut self, id: WaveId, instruction: &Instruction, address: u64) -> Result<Option<Effect>> {
        let after = address + u64::from(instruction.size);
        let (next_pc, link) = match (gfx90a::flow(instruction, address), instruction.sdst.place) {
            (Flow::Branch { target }, _) => (target, None),
            (Flow::ConditionalBranch { target }, _) => match self.wave(id)?.control.takes(instruction.op) {
                Some(is_taken) => (if is_taken { target } else { after }, None),
                None => return Ok(None),
            },
            (Flow::Call { target, link }, _) => (target, Some(link)),
            (Flow::IndirectBranch { pair }, _) => (self.load_pair(id, pair)?, None),
            (Flow::IndirectCall { pair, link }, _) => (self.load_pair(id, pair)?, Some(link)),
            (_, Place::Scalar(pair)) if instruction.op == Op::s_getpc_b64 => (after, Some(pair)),
            _ => return Ok(None),
        };
        Ok(Some(Effect { next_pc, link }))
    }

    pub(super) fn parking_place(&mut self, queue: QueueId) -> Result<u64> {
        Ok(self.fixed_instructions(queue)?.0)
    }

    fn fixed_instructions(&mut self, queue: QueueId) -> Result<(u64, u64)> {
        self.free_buffers(queue)?;
        Ok(self.queue(queue)?.buffers.fixed)
    }

    fn free_buffers(&mut self, queue: QueueId) -> Result<&mut Vec<u64>> {
        let Queue { entry, buffers, .. } = self.queues.find_mut(queue)?;
        if buffers.free.is_none() {
            let mut words = [0; 2];
            self.target.words(entry.save_area + Header::DEBUGGER_MEMORY, &mut words)?;
            let [offset, size] = words.map(u64::from);
            let first = (entry.save_area + offset).next_multiple_of(BUFFER_SIZE);
            let count = (entry.save_area + offset + size).saturating_sub(first) / BUFFER_SIZE;
            if offset == 0 || count == 0 {
                return Err(Error::Corrupt("the runtime set no memory aside for a debugger"));
            }
            self.target.write(first, &[ASSERT_TRAP, END_PROGRAM, ASSERT_TRAP].concat())?;
            buffers.fixed = (first, first + ASSERT_TRAP.len() as u64);
            buffers.free = Some((1..count).rev().map(|index| first + index * BUFFER_SIZE).collect());
        }
        Ok(buffers.free.get_or_insert_default())
    }
}
