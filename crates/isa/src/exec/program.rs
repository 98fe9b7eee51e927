//! Decoded code, and the loop that runs it.
//!
//! Code is decoded a block at a time when a wave first reaches it, and never again. So data between
//! functions does no harm, and code can be anywhere.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::race::OnceBox;

use super::{
    Access, Fault, FaultKind, Memory, Stop,
    bus::{Bus, Violation},
    prepare,
    step::{Flow, Step},
    wave::{PC_MASK, Wave, mode, trapsts},
};
use crate::{Architecture, DecodeError, Instruction, decode};

const PAGE_BYTES: u64 = 2048;
const BUCKETS: usize = 1024;
const BLOCK_INSTRUCTIONS: u16 = 64;

/// All the code that waves have run since it was made. Workers share it without locks.
/// Replace it whenever code may have changed.
pub struct Program {
    buckets: Box<[OnceBox<Page>]>,
    /// A wave has invalidated the instruction cache, so no block can be trusted any more.
    stale: AtomicBool,
}

/// The blocks that start in one page of code.
struct Page {
    number: u64,
    blocks: Box<[OnceBox<Block>]>,
    /// The next page in the same bucket.
    next: OnceBox<Page>,
}

/// Consecutive instructions. Those that do nothing have no step.
struct Block {
    steps: Box<[(Step, Position)]>,
    bytes: u16,
    instructions: u16,
}

/// Where an instruction is in its block.
#[derive(Clone, Copy)]
struct Position {
    index: u16,
    offset: u16,
    size: u8,
}

impl Default for Program {
    fn default() -> Program {
        Program::new()
    }
}

impl Program {
    pub fn new() -> Program {
        Program { buckets: (0..BUCKETS).map(|_| OnceBox::new()).collect(), stale: AtomicBool::new(false) }
    }

    /// Runs `wave` until it stops by itself, or has run `budget` instructions and at most 63 more.
    /// `lds` is its workgroup's.
    pub fn run(&self, wave: &mut Wave, lds: &mut [u8], memory: &dyn Memory, budget: u64) -> Stop {
        if std::mem::take(&mut wave.step_pending) {
            return Stop::SingleStep;
        }
        wave.pc &= PC_MASK;
        let mut bus = Bus::new(memory, lds);
        bus.follow_mode(wave);
        let limit = wave.retired.saturating_add(budget);
        let mut page = self.page(wave.pc);
        loop {
            if wave.is_halted() {
                return Stop::Halt;
            }
            if wave.retired >= limit {
                return Stop::Budget;
            }
            let unusual = wave.mode & (mode::DEBUG | mode::GPR_INDEX | mode::VSKIP) != 0;
            let stop = if unusual || self.stale.load(Relaxed) {
                run_afresh(wave, &mut bus)
            } else {
                if page.number != wave.pc / PAGE_BYTES {
                    page = self.page(wave.pc);
                }
                let slot = &page.blocks[(wave.pc % PAGE_BYTES / 4) as usize];
                match slot.get_or_try_init(|| Block::decode(wave, &mut bus, BLOCK_INSTRUCTIONS).map(Box::new))
                {
                    Ok(block) => block.run(wave, &mut bus),
                    Err(violation) => Some(fault(wave, &mut bus, violation)),
                }
            };
            if bus.code_changed {
                self.stale.store(true, Relaxed);
            }
            if let Some(stop) = stop {
                return stop;
            }
        }
    }

    fn page(&self, pc: u64) -> &Page {
        let number = pc / PAGE_BYTES;
        let mut slot = &self.buckets[number as usize % BUCKETS];
        loop {
            let page = slot.get_or_init(|| {
                let blocks = (0..PAGE_BYTES / 4).map(|_| OnceBox::new()).collect();
                Box::new(Page { number, blocks, next: OnceBox::new() })
            });
            if page.number == number {
                return page;
            }
            slot = &page.next;
        }
    }
}

/// Decodes and runs one instruction, in whatever mode the wave is.
#[cold]
fn run_afresh(wave: &mut Wave, bus: &mut Bus<'_>) -> Option<Stop> {
    let stepping = wave.mode & mode::DEBUG != 0 && !wave.is_privileged();
    let stop = match Block::decode(wave, bus, 1) {
        Ok(block) => block.run(wave, bus),
        Err(violation) => Some(fault(wave, bus, violation)),
    };
    match stop {
        None | Some(Stop::Sleep { .. }) if stepping => Some(Stop::SingleStep),
        Some(Stop::Barrier | Stop::Message { .. } | Stop::Gws { .. }) => {
            wave.step_pending = stepping;
            stop
        }
        _ => stop,
    }
}

impl Block {
    /// Decodes from the wave's `pc` on, for its present mode. Only the first instruction can fail:
    /// a later one that would ends the block, and faults if it is ever reached.
    #[cold]
    fn decode(wave: &Wave, bus: &mut Bus<'_>, most: u16) -> Result<Block, Violation> {
        let (mut steps, mut bytes, mut instructions) = (Vec::new(), 0, 0);
        while instructions < most {
            let pc = wave.pc.wrapping_add(bytes.into());
            let prepared = fetch(bus, pc).and_then(|found| Ok((prepare::step(&found, pc, wave)?, found)));
            let (step, instruction) = match prepared {
                Ok(prepared) => prepared,
                Err(violation) if instructions == 0 => return Err(violation),
                Err(_) => break,
            };
            let position = Position { index: instructions, offset: bytes, size: instruction.size };
            steps.extend(step.map(|step| (step, position)));
            instructions += 1;
            bytes += u16::from(instruction.size);
            if prepare::ends_block(&instruction) {
                break;
            }
        }
        Ok(Block { steps: steps.into(), bytes, instructions })
    }

    #[inline(always)]
    fn run(&self, wave: &mut Wave, bus: &mut Bus<'_>) -> Option<Stop> {
        for (step, position) in &self.steps {
            match step.run(wave, bus) {
                Flow::Next => {}
                Flow::Jump => {
                    wave.retired += u64::from(position.index) + 1;
                    return None;
                }
                Flow::Stop => return Some(stopped(wave, bus, *position)),
            }
        }
        wave.pc = wave.pc.wrapping_add(self.bytes.into());
        wave.retired += u64::from(self.instructions);
        None
    }
}

/// Moves `pc` from the start of a block to where a step in it has stopped the wave.
fn stopped(wave: &mut Wave, bus: &mut Bus<'_>, position: Position) -> Stop {
    wave.pc = wave.pc.wrapping_add(position.offset.into());
    wave.retired += u64::from(position.index);
    match std::mem::replace(&mut bus.outcome, Ok(Stop::Budget)) {
        Err(violation) => fault(wave, bus, violation),
        Ok(trap @ Stop::Trap { .. }) => trap,
        Ok(stop) => {
            wave.pc = wave.pc.wrapping_add(position.size.into());
            wave.retired += 1;
            stop
        }
    }
}

fn fetch(bus: &mut Bus<'_>, pc: u64) -> Result<Instruction, Violation> {
    let mut bytes = [0; 8];
    let (first, second) = bytes.split_at_mut(4);
    bus.read(Access::Fetch, pc, first)?;
    // A mapping may end with a short instruction.
    let rest = bus.read(Access::Fetch, pc.wrapping_add(4), second);
    decode(Architecture::Gfx90a, &bytes[..if rest.is_ok() { 8 } else { 4 }]).map_err(|error| {
        match (error, rest) {
            (DecodeError::Truncated { .. }, Err(violation)) => violation,
            (DecodeError::Unsupported { .. }, _) => Violation::new(FaultKind::Unimplemented),
            _ => Violation::new(FaultKind::Illegal),
        }
    })
}

/// Records a fault of the instruction at `pc` in TRAPSTS, and describes it.
#[cold]
fn fault(wave: &mut Wave, bus: &mut Bus<'_>, violation: Violation) -> Stop {
    let Violation { kind, address, lane } = violation;
    wave.trapsts |= match kind {
        FaultKind::Unmapped(_) | FaultKind::ReadOnly => trapsts::MEMORY_VIOLATION | trapsts::XNACK_ERROR,
        FaultKind::Aperture(_) | FaultKind::Misaligned => trapsts::MEMORY_VIOLATION,
        FaultKind::Illegal | FaultKind::Unimplemented => trapsts::ILLEGAL_INSTRUCTION,
    };
    let (pc, mut word) = (wave.pc, [0; 4]);
    let instruction = match (fetch(bus, pc), bus.read(Access::Fetch, pc, &mut word)) {
        (Ok(instruction), _) => instruction.to_string(),
        (_, Ok(())) => format!(".long {:#010x}", u32::from_le_bytes(word)),
        _ => String::new(),
    };
    Stop::Fault(Box::new(Fault { kind, address: address.unwrap_or(pc), lane, pc, instruction }))
}
