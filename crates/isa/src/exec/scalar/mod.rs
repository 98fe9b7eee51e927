//! Instructions that run once for a wave.

pub(super) mod alu;
pub(super) mod control;
mod hwreg;
pub(super) mod memory;

use super::{Wave, source::scalar_register};
use crate::Operand;

/// A scalar result of one register or two.
#[derive(Clone, Copy)]
struct Destination {
    number: u8,
    wide: bool,
}

impl Destination {
    fn new(operand: &Operand) -> Option<Destination> {
        Some(Destination { number: scalar_register(operand)?, wide: operand.dwords > 1 })
    }

    #[inline(always)]
    fn read(self, wave: &Wave) -> u64 {
        if self.wide { wave.scalar64(self.number) } else { wave.scalar(self.number).into() }
    }

    /// Returns as much of `value` as it holds.
    #[inline(always)]
    fn write(self, wave: &mut Wave, value: u64) -> u64 {
        if self.wide {
            wave.set_scalar64(self.number, value);
            value
        } else {
            wave.set_scalar(self.number, value as u32);
            u64::from(value as u32)
        }
    }
}
