//! Turns an instruction into a step.

use super::{FaultKind, Wave, bus::Violation, step::Step, valu};
use crate::{Encoding, Instruction};

pub(super) fn step(instruction: &Instruction, _pc: u64, _wave: &Wave) -> Result<Option<Step>, Violation> {
    valu::prepare(instruction).map(Some).ok_or(Violation::new(FaultKind::Unimplemented))
}

pub(super) fn ends_block(instruction: &Instruction) -> bool {
    instruction.encoding == Encoding::Sopp
}
