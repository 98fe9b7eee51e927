//! A process's memory in every address space, and breakpoints in its GPU code.

use std::ops::Range;

use crate::gfx90a::{self, BREAKPOINT, LANES, Scratch, field};
use crate::target::Target;
use crate::*;

/// Where `amd_queue_t` has them, counted from its read index.
const SCRATCH_SHAPE: u64 = 12;
const SCRATCH_BASE: u64 = 32;

/// An address with what it needs to name memory: see [`AddressSpace::scope`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub space: AddressSpace,
    pub offset: u64,
    pub wave: Option<WaveId>,
    pub lane: Option<u32>,
}

impl From<u64> for Address {
    /// A global address.
    fn from(offset: u64) -> Self {
        Self { space: AddressSpace::Global, offset, wave: None, lane: None }
    }
}

/// A breakpoint in GPU code. A wave that hits it stops with its pc 4 bytes past `address`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeBreakpoint {
    pub address: u64,
    pub replaced: [u8; BREAKPOINT.len()],
}

impl<H: Host> Process<H> {
    /// Reads up to the first byte that isn't there, and fails if that is the first.
    pub fn read_memory(&mut self, address: impl Into<Address>, bytes: &mut [u8]) -> Result<usize> {
        self.transfer(address.into(), bytes.len(), |target, at, part| target.read_some(at, &mut bytes[part]))
    }

    /// Writes as [`Self::read_memory`] reads.
    pub fn write_memory(&mut self, address: impl Into<Address>, bytes: &[u8]) -> Result<usize> {
        self.refuse_if_frozen()?;
        self.transfer(address.into(), bytes.len(), |target, at, part| target.write_some(at, &bytes[part]))
    }

    /// Running waves may miss it until [`Self::flush_instruction_caches`].
    pub fn insert_code_breakpoint(&mut self, address: u64) -> Result<CodeBreakpoint> {
        self.refuse_if_frozen()?;
        let replaced = self.target.bytes(address)?;
        self.target.write(address, &BREAKPOINT).map(|()| CodeBreakpoint { address, replaced })
    }

    pub fn remove_code_breakpoint(&mut self, breakpoint: CodeBreakpoint) -> Result<()> {
        self.refuse_if_frozen()?;
        super::unless_exited(self.target.write(breakpoint.address, &breakpoint.replaced))
    }

    /// The same location in another space, and how many bytes from there are adjacent in both.
    pub fn convert_address(&mut self, address: Address, to: AddressSpace) -> Result<(u64, u64)> {
        self.check(address)?;
        let from = address.space.resolve(address.offset).0;
        let is_private = |space| matches!(space, AddressSpace::PrivateLane | AddressSpace::PrivateWave);
        let scratch = match address.wave {
            Some(wave) if is_private(from) || is_private(to) => self.scratch(wave)?,
            None if (from, to) != (AddressSpace::Global, AddressSpace::Global) => {
                return Err(Error::WaveNeeded);
            }
            _ => Scratch::default(),
        };
        gfx90a::convert(scratch, address.lane, (address.space, address.offset), to)
    }

    fn check(&self, address: Address) -> Result<()> {
        address.wave.map(|wave| self.wave(wave)).transpose()?;
        match address.lane {
            Some(lane) if lane as usize >= LANES || address.wave.is_none() => Err(Error::InvalidLane),
            _ => Ok(()),
        }
    }

    /// `copy` moves a part of the caller's bytes from or to a global address.
    fn transfer(
        &mut self,
        address: Address,
        size: usize,
        mut copy: impl FnMut(&mut Target<H>, u64, Range<usize>) -> Result<usize>,
    ) -> Result<usize> {
        address.wave.map(|wave| self.stopped_wave(wave)).transpose()?;
        self.check(address)?;
        let (space, offset) = address.space.resolve(address.offset);
        let missing = Error::MemoryAccess(address.offset);
        match (space, address.wave) {
            (AddressSpace::Global, _) => self.operation(|process| copy(&mut process.target, offset, 0..size)),
            (AddressSpace::PrivateLane, _) if address.lane.is_none() => Err(Error::InvalidLane),
            (_, None) => Err(Error::WaveNeeded),
            (AddressSpace::Local, Some(wave)) => self.on_wave(wave, |process| {
                let (base, limit) = process.workgroup(process.wave(wave)?.workgroup)?.local_memory;
                match limit.saturating_sub(offset) as usize {
                    0 if size > 0 => Err(missing),
                    room => copy(&mut process.target, base + offset, 0..size.min(room)),
                }
            }),
            (_, Some(wave)) => self.operation(|process| {
                let (scratch, mut done) = (process.scratch(wave)?, 0);
                while done < size {
                    let from = (space, offset + done as u64);
                    let Ok((at, room @ 1..)) =
                        gfx90a::convert(scratch, address.lane, from, AddressSpace::Global)
                    else {
                        break;
                    };
                    match copy(&mut process.target, at, done..size.min(done + room as usize)) {
                        Err(Error::MemoryAccess(_)) => break,
                        count => done += count?,
                    }
                }
                if done == 0 && size > 0 { Err(missing) } else { Ok(done) }
            }),
        }
    }

    fn scratch(&mut self, id: WaveId) -> Result<Scratch> {
        let wave = self.wave(id)?;
        let Some((engine, slot)) = wave.record.scratch_slot() else { return Ok(Scratch::default()) };
        let (engines, read_index) =
            (self.agent(wave.agent)?.shader_engines(), self.queue(wave.queue)?.entry.read_index);
        let shape = self.target.u32(read_index + SCRATCH_SHAPE)?;
        let (slots, size) = (field(shape, 11, 0), 1024 * u64::from(field(shape, 24, 12)));
        if slots.checked_rem(engines) != Some(0) {
            self.target
                .warn("private memory can't be found: its slots don't divide among the shader engines");
            return Ok(Scratch::default());
        }
        let start = self.target.u64(read_index + SCRATCH_BASE)?;
        Ok(Scratch { base: start.wrapping_add(u64::from(slots / engines * engine + slot) * size), size })
    }
}
