//! The vector ALU.
//!
//! An operation is a row in [`integer`], [`float`] or [`compare`]: a function of one lane's values,
//! called its kernel. [`plan`] resolves an instruction's encoding and modifiers to passes of that kernel,
//! so no row knows of SDWA, DPP, packing or EXEC. What a row or a plan can't express has no step,
//! and faults.

mod approximate;
mod arithmetic;
mod compare;
mod division;
mod dpp;
mod evaluate;
mod float;
mod format;
mod integer;
mod kernel;
mod matrix;
mod moves;
mod operands;
mod pass;
mod plan;
mod simd;
mod simple;
#[cfg(test)]
mod tests;
mod value;

use super::step::Step;
use crate::{Instruction, Op};

pub(crate) fn prepare(instruction: &Instruction) -> Option<Step> {
    let op = instruction.op;
    match op {
        // No exception is ever recorded, so there is none to clear.
        Op::v_nop | Op::v_clrexcp => Some(Step::plain(|_| ())),
        Op::v_readlane_b32 | Op::v_readfirstlane_b32 => moves::read_lane(instruction),
        Op::v_writelane_b32 => moves::write_lane(instruction),
        Op::v_swap_b32 => moves::swap(instruction),
        Op::v_accvgpr_read_b32 | Op::v_accvgpr_write_b32 | Op::v_accvgpr_mov_b32 => moves::copy(instruction),
        Op::v_mov_b32 if instruction.sdwa.is_none() && instruction.dpp.is_none() => moves::copy(instruction),
        _ if op.mnemonic().starts_with("v_mfma") => matrix::prepare(instruction),
        _ => match compare::find(op) {
            Some(comparison) => plan::comparison(instruction, comparison),
            None => plan::arithmetic(instruction, integer::find(op).or_else(|| float::find(op))?),
        },
    }
}

/// The value of a 16-bit float, for the memory instructions that compute with them.
pub(crate) fn half_value(bits: u16) -> f64 {
    use value::{Float, Value};
    value::Half::of_bits(bits.into()).wide()
}

pub(crate) fn nearest_half(value: f64) -> u16 {
    use value::{Float, Value};
    value::Half::nearest(value).bits() as u16
}
