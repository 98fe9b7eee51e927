//! Comparisons, read from their mnemonics. Most conditions are the opposite of another.

use super::{
    kernel::{Kernel, kernel},
    value::{Float, Half, Value},
};
use crate::Op;

pub(super) struct Comparison {
    pub kernel: Kernel,
    /// The kernel tests the opposite.
    pub inverted: bool,
    pub writes_exec: bool,
}

pub(super) fn find(op: Op) -> Option<Comparison> {
    let (kind, rest) = op.mnemonic().strip_prefix("v_")?.split_once('_')?;
    if kind != "cmp" && kind != "cmpx" {
        return None;
    }
    let (condition, operands) = rest.split_once('_')?;
    let (condition, inverted) = match (condition, operands.starts_with('f')) {
        ("t" | "tru", _) => ("f", true),
        ("ne", _) => ("eq", true),
        ("ge", false) => ("lt", true),
        ("le", false) => ("gt", true),
        ("u", _) => ("o", true),
        _ => condition.strip_prefix('n').map_or((condition, false), |opposite| (opposite, true)),
    };
    let kernel = match (condition, operands) {
        ("f", _) => Some(kernel!(lane, (_a: ()) => false)),
        (_, "f16") => float::<Half, u16>(condition),
        (_, "f32") => float::<f32, u32>(condition),
        (_, "f64") => float::<f64, u64>(condition),
        (_, "u16") => integer::<u16>(condition),
        (_, "i16") => integer::<i16>(condition),
        (_, "u32") => integer::<u32>(condition),
        (_, "i32") => integer::<i32>(condition),
        (_, "u64") => integer::<u64>(condition),
        (_, "i64") => integer::<i64>(condition),
        _ => None,
    }?;
    Some(Comparison { kernel, inverted, writes_exec: kind == "cmpx" })
}

fn integer<T: Value + Ord>(condition: &str) -> Option<Kernel> {
    Some(match condition {
        "lt" => kernel!(lane, (a: T, b: T) => a < b),
        "eq" => kernel!(lane, (a: T, b: T) => a == b),
        "gt" => kernel!(lane, (a: T, b: T) => a > b),
        _ => return None,
    })
}

fn float<F: Float, Bits: Value>(condition: &str) -> Option<Kernel> {
    Some(match condition {
        "lt" => kernel!(lane, (a: F, b: F) => a.wide() < b.wide()),
        "le" => kernel!(lane, (a: F, b: F) => a.wide() <= b.wide()),
        "eq" => kernel!(lane, (a: F, b: F) => a.wide() == b.wide()),
        "ge" => kernel!(lane, (a: F, b: F) => a.wide() >= b.wide()),
        "gt" => kernel!(lane, (a: F, b: F) => a.wide() > b.wide()),
        "lg" => kernel!(lane, (a: F, b: F) => (a.wide() < b.wide()) | (a.wide() > b.wide())),
        "o" => kernel!(lane, (a: F, b: F) => !a.wide().is_nan() & !b.wide().is_nan()),
        // As bits, because no mode flushes this operand.
        "class" => kernel!(lane, (a: Bits, classes: u32) => classes >> class::<F>(a.bits()) & 1 != 0),
        _ => return None,
    })
}

/// Signalling and quiet NaN, then the kinds of number from negative to positive infinity.
#[inline(always)]
fn class<F: Float>(bits: u64) -> u32 {
    let format = F::FORMAT;
    let magnitude = bits & (format.sign() - 1);
    let reaches = |least: u64| u32::from(magnitude >= least);
    let size = reaches(1) + reaches(1 << format.fraction()) + reaches(format.infinity());
    let number = if bits == magnitude { 6 + size } else { 5 - size };
    if format.is_nan(bits) { reaches(format.infinity() | format.quiet()) } else { number }
}
