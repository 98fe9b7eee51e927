//! The addresses of flat, global and scratch instructions.

use super::{Addressing, Location, Pattern, active, common, differences, first_lane, lane_value};
use crate::{
    Encoding, Instruction,
    exec::{
        LDS_APERTURE, Row, SCRATCH_APERTURE, Vreg, Wave,
        source::{Source, vector_register},
        sreg,
        step::Step,
    },
};

const LDS: u32 = (LDS_APERTURE >> 32) as u32;
const SCRATCH: u32 = (SCRATCH_APERTURE >> 32) as u32;

struct Flat {
    /// The low dword of each lane's address, or its offset from `base`.
    low: Option<Vreg>,
    /// The high dword, if there is no `base`.
    high: Option<Vreg>,
    base: Source,
    offset: i32,
    segment: Encoding,
}

enum Space {
    Memory,
    Lds,
    Scratch,
}

impl Flat {
    /// The aperture is chosen before the instruction's offset is added.
    #[inline(always)]
    fn space(&self, high: u32) -> Space {
        match (self.segment, high) {
            (Encoding::Scratch, _) | (Encoding::Flat, SCRATCH) => Space::Scratch,
            (Encoding::Flat, LDS) => Space::Lds,
            _ => Space::Memory,
        }
    }

    /// What is added to each lane's low dword.
    #[inline(always)]
    fn start(&self, wave: &Wave, high: u32) -> u64 {
        (self.base.read64(wave) | u64::from(high) << 32).wrapping_add_signed(self.offset.into())
    }
}

impl Addressing for Flat {
    #[inline]
    fn locate(&self, wave: &Wave, lane: usize, byte: u32) -> Location {
        let (low, high) = (lane_value(wave, self.low, lane), lane_value(wave, self.high, lane));
        let address = self.start(wave, high).wrapping_add(u64::from(low) + u64::from(byte));
        match self.space(high) {
            Space::Memory => Location::Memory(address),
            Space::Lds => Location::FlatLds(address as u32),
            Space::Scratch => {
                let offset = u64::from(address as u32);
                let interleaved = (offset & !3) * 64 + 4 * lane as u64 + offset % 4;
                Location::Memory(wave.scalar64(sreg::FLAT_SCRATCH).wrapping_add(interleaved))
            }
        }
    }

    #[inline(always)]
    fn pattern(&self, wave: &Wave, size: u32, offsets: &mut Row) -> Option<Pattern> {
        let high = lane_value(wave, self.high, first_lane(wave));
        if let Some(register) = self.high
            && differences(wave.row(register), high) != 0
        {
            active(wave, self.high, 0, offsets);
            if differences(offsets, high) != 0 {
                return None;
            }
        }
        let (space, start) = (self.space(high), self.start(wave, high));
        active(wave, self.low, if matches!(space, Space::Memory) { 0 } else { start as u32 }, offsets);
        match space {
            Space::Memory => Some(Pattern::linear(start)),
            Space::Lds => Some(Pattern { in_lds: true, ..Pattern::linear(0) }),
            Space::Scratch => Pattern::interleaved(wave.scalar64(sreg::FLAT_SCRATCH), offsets, size),
        }
    }
}

pub(in crate::exec) fn prepare(instruction: &Instruction) -> Option<Step> {
    let low = vector_register(&instruction.addr);
    let addressing = Flat {
        low,
        high: low.filter(|_| instruction.addr.dwords == 2).map(|low| low.plus(1)),
        base: Source::new(&instruction.base)?,
        offset: instruction.offset,
        segment: instruction.encoding,
    };
    common(instruction, instruction.op.mnemonic().split_once('_')?.1, addressing)
}
