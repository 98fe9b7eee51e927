//! Reading and writing the registers of a stopped wave.

use std::ops::Range;

use wavetap_isa::scalar;

use crate::gfx90a::LANES;
use crate::gfx90a::control::{EXEC_ZERO, VCC_ZERO};
use crate::gfx90a::save_area::Home;
use crate::*;

fn part(register: Register, offset: usize, size: usize) -> Result<Range<usize>> {
    let end = offset.checked_add(size).filter(|&end| end <= register.size());
    Ok(offset..end.ok_or(Error::RegisterRange)?)
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

impl Wave {
    pub fn has(&self, register: Register) -> bool {
        self.record.home(register).is_some()
    }

    /// The register that an instruction means by a scalar operand's number, and its byte there.
    /// `None` for one that a kernel reads as zero and can't write.
    fn operand(&self, number: u8) -> Option<(Register, usize)> {
        let half = 4 * usize::from(number % 2);
        match number & !1 {
            0..Register::SCALARS => {
                let both = [Register::Scalar(number), Register::ScalarAlias(number)];
                both.into_iter().find(|&register| self.has(register)).map(|register| (register, 0))
            }
            scalar::FLAT_SCRATCH => Some((Register::FlatScratch, half)),
            scalar::XNACK_MASK => Some((Register::XnackMask, half)),
            scalar::VCC => Some((Register::Vcc, half)),
            scalar::EXEC => Some((Register::Exec, half)),
            _ => (number == scalar::M0).then_some((Register::M0, 0)),
        }
    }
}

impl<H: Host> Process<H> {
    /// The value of any register but a vector register.
    pub fn register(&mut self, id: WaveId, register: Register) -> Result<u64> {
        let mut bytes = [0; 8];
        self.read_register(id, register, 0, bytes.get_mut(..register.size()).ok_or(Error::RegisterRange)?)?;
        Ok(number(&bytes))
    }

    pub fn set_register(&mut self, id: WaveId, register: Register, value: u64) -> Result<()> {
        self.write_register(
            id,
            register,
            0,
            value.to_le_bytes().get(..register.size()).ok_or(Error::RegisterRange)?,
        )
    }

    /// Each lane's value of a vector or accumulation register.
    pub fn lanes(&mut self, id: WaveId, register: Register) -> Result<[u32; LANES]> {
        let mut lanes = [[0; 4]; LANES];
        self.read_register(id, register, 0, lanes.as_flattened_mut())?;
        Ok(lanes.map(u32::from_le_bytes))
    }

    /// What an instruction reads as `Place::Scalar(number)`.
    pub fn scalar_operand(&mut self, id: WaveId, number: u8) -> Result<u32> {
        let mut bytes = [0; 4];
        if let Some((register, offset)) = self.stopped_wave(id)?.operand(number) {
            self.read_register(id, register, offset, &mut bytes)?;
        }
        Ok(u32::from_le_bytes(bytes))
    }

    pub fn read_register(
        &mut self,
        id: WaveId,
        register: Register,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<()> {
        let wave = self.stopped_wave(id)?;
        let part = part(register, offset, bytes.len())?;
        let whole = match wave.record.home(register).ok_or(Error::RegisterAbsent)? {
            Home::Control(_) => self.load(id, register)?,
            Home::Memory(_) => self.on_wave(id, |process| process.load(id, register))?,
        };
        bytes.copy_from_slice(&whole[part]);
        Ok(())
    }

    pub fn write_register(
        &mut self,
        id: WaveId,
        register: Register,
        offset: usize,
        bytes: &[u8],
    ) -> Result<()> {
        self.wave(id)?;
        self.refuse_if_frozen()?;
        if self.stopped_wave(id)?.displaced_step.is_some() {
            return Err(Error::DisplacedStepActive);
        }
        let part = part(register, offset, bytes.len())?;
        self.on_wave(id, |process| process.store(id, register, part.start, bytes))
    }

    /// A register in memory needs its queue suspended.
    fn load(&mut self, id: WaveId, register: Register) -> Result<Vec<u8>> {
        let Wave { control, record, .. } = self.waves.find(id)?;
        Ok(match (register, record.home(register).ok_or(Error::RegisterAbsent)?) {
            (Register::Pc, _) => control.pc().to_le_bytes().into(),
            (Register::Status, _) => control.status().to_le_bytes().into(),
            (_, Home::Control(at)) => control.bytes()[at..][..register.size()].into(),
            (_, Home::Memory(address)) => {
                let mut bytes = vec![0; register.size()];
                self.target.read(address, &mut bytes)?;
                bytes
            }
        })
    }

    /// Needs the wave's queue suspended.
    fn store(&mut self, id: WaveId, register: Register, offset: usize, bytes: &[u8]) -> Result<()> {
        let mut whole = self.load(id, register)?;
        let read_only = register.read_only_bits().to_le_bytes().into_iter().chain(std::iter::repeat(0));
        for ((old, new), kept) in whole[offset..].iter_mut().zip(bytes).zip(read_only.skip(offset)) {
            *old = *old & kept | new & !kept;
        }
        let Wave { control, record, .. } = self.waves.find_mut(id)?;
        match (register, record.home(register).ok_or(Error::RegisterAbsent)?) {
            (Register::Pc, _) => control.set_pc(number(&whole)),
            (Register::Status, _) => control.set_status(number(&whole) as u32),
            (_, Home::Control(at)) if whole.len() == 8 => control.set_pair(at / 4, number(&whole)),
            (_, Home::Control(at)) => control.0[at / 4] = number(&whole) as u32,
            (_, Home::Memory(address)) => self.target.write(address, &whole)?,
        }
        // Branches test these flags, not the registers.
        let (flag, tested) = match register {
            Register::Exec => (EXEC_ZERO, register),
            Register::Vcc | Register::ScalarAlias(_) => (VCC_ZERO, Register::Vcc),
            _ => return Ok(()),
        };
        let is_zero = number(&self.load(id, tested)?) == 0;
        self.waves.find_mut(id)?.control.set(flag, is_zero);
        Ok(())
    }

    /// Reads a pair of scalar operands of a wave whose queue is suspended.
    pub(super) fn load_pair(&mut self, id: WaveId, first: u8) -> Result<u64> {
        let mut halves = [[0; 4]; 2];
        for (number, half) in (first..).zip(&mut halves) {
            if let Some((register, offset)) = self.waves.find(id)?.operand(number) {
                half.copy_from_slice(&self.load(id, register)?[offset..][..4]);
            }
        }
        Ok(number(halves.as_flattened()))
    }

    pub(super) fn store_pair(&mut self, id: WaveId, first: u8, value: u64) -> Result<()> {
        for (number, half) in (first..).zip(value.to_le_bytes().chunks(4)) {
            if let Some((register, offset)) = self.waves.find(id)?.operand(number) {
                self.store(id, register, offset, half)?;
            }
        }
        Ok(())
    }
}
