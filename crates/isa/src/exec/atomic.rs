//! What each atomic operation makes of the old value, in any kind of memory.

use super::{
    mode,
    valu::{half_value, nearest_half},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Swap,
    /// The new value comes first, then the expected one.
    CompareSwap,
    /// LDS has them the other way round.
    CompareStore,
    CompareStoreFloat,
    Add,
    Subtract,
    SubtractFrom,
    Increment,
    Decrement,
    Wrap,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    And,
    Or,
    Xor,
    MaskOr,
    /// Stores each half whose top bit is set, without that bit.
    ConditionalExchange,
    FloatAdd,
    /// The L2 cache's single-precision adder knows no MODE, and no denormals.
    FloatAddFlushed,
    FloatMin,
    FloatMax,
    PackedHalfAdd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Atomic {
    operation: Operation,
    wide: bool,
}

impl Atomic {
    /// From a mnemonic without its memory, such as `atomic_add_x2`.
    pub(crate) fn of_memory(name: &str) -> Option<Atomic> {
        use Operation::*;
        let operation = match name.strip_prefix("atomic_")?.trim_end_matches("_x2") {
            "swap" => Swap,
            "cmpswap" => CompareSwap,
            "add" => Add,
            "sub" => Subtract,
            "inc" => Increment,
            "dec" => Decrement,
            "smin" => SignedMin,
            "smax" => SignedMax,
            "umin" => UnsignedMin,
            "umax" => UnsignedMax,
            "and" => And,
            "or" => Or,
            "xor" => Xor,
            "add_f32" => FloatAddFlushed,
            "add_f64" => FloatAdd,
            "min_f64" => FloatMin,
            "max_f64" => FloatMax,
            "pk_add_f16" => PackedHalfAdd,
            _ => return None,
        };
        Some(Atomic { operation, wide: name.ends_with("_x2") || name.ends_with("_f64") })
    }

    /// From the verb and the type of a DS mnemonic, such as `min` and `i64`.
    pub(crate) fn of_lds(verb: &str, ty: &str) -> Option<Atomic> {
        use Operation::*;
        let operation = match (verb, ty.get(..1)?) {
            ("wrxchg" | "wrxchg2" | "wrxchg2st64", _) => Swap,
            ("cmpst", "f") => CompareStoreFloat,
            ("cmpst", _) => CompareStore,
            ("add", "f") => FloatAdd,
            ("add", _) => Add,
            ("sub", _) => Subtract,
            ("rsub", _) => SubtractFrom,
            ("inc", _) => Increment,
            ("dec", _) => Decrement,
            ("wrap", _) => Wrap,
            ("min", "f") => FloatMin,
            ("max", "f") => FloatMax,
            ("min", "i") => SignedMin,
            ("max", "i") => SignedMax,
            ("min", _) => UnsignedMin,
            ("max", _) => UnsignedMax,
            ("and", _) => And,
            ("or", _) => Or,
            ("xor", _) => Xor,
            ("mskor", _) => MaskOr,
            ("condxchg32", _) => ConditionalExchange,
            _ => return None,
        };
        Some(Atomic { operation, wide: ty.ends_with("64") })
    }

    /// In bytes.
    pub(crate) fn size(self) -> usize {
        if self.wide { 8 } else { 4 }
    }

    /// The new value, from the old one and the instruction's two. Bits beyond the size are ignored.
    #[inline(always)]
    pub(crate) fn apply(self, old: u64, a: u64, b: u64, mode: u32) -> u64 {
        use Operation::*;
        let spare = if self.wide { 0 } else { 32 };
        let [old, a, b] = [old, a, b].map(|value| value & u64::MAX >> spare);
        let signed = |value: u64| (value << spare) as i64;
        let pick = |condition: bool, value: u64| if condition { value } else { old };
        match self.operation {
            Swap => a,
            CompareSwap => pick(old == b, a),
            CompareStore => pick(old == a, b),
            Add => old.wrapping_add(a),
            Subtract => old.wrapping_sub(a),
            SubtractFrom => a.wrapping_sub(old),
            Increment if old >= a => 0,
            Increment => old + 1,
            Decrement if old == 0 || old > a => a,
            Decrement => old - 1,
            Wrap if old >= a => old - a,
            Wrap => old.wrapping_add(b),
            SignedMin => pick(signed(a) < signed(old), a),
            SignedMax => pick(signed(a) > signed(old), a),
            UnsignedMin => old.min(a),
            UnsignedMax => old.max(a),
            And => old & a,
            Or => old | a,
            Xor => old ^ a,
            MaskOr => old & !a | b,
            ConditionalExchange => {
                let stored = (a >> 31 & 0x1_0000_0001) * 0xffff_ffff;
                old & !stored | a & stored & 0x7fff_ffff_7fff_ffff
            }
            CompareStoreFloat => pick(self.float(old) == self.float(a), b),
            FloatMin | FloatMax => {
                let (kept, offered) = (self.float(old), self.float(a));
                let order = offered.total_cmp(&kept);
                let better = if self.operation == FloatMin { order.is_lt() } else { order.is_gt() };
                pick(!offered.is_nan() && (better || kept.is_nan()), a)
            }
            FloatAdd if self.wide => (f64::from_bits(old) + f64::from_bits(a)).to_bits(),
            FloatAdd => add_single(old as u32, a as u32, mode).into(),
            FloatAddFlushed => add_single(old as u32, a as u32, mode & !mode::DENORM).into(),
            PackedHalfAdd => {
                add_half(old as u16, a as u16) | add_half((old >> 16) as u16, (a >> 16) as u16) << 16
            }
        }
    }

    fn float(self, bits: u64) -> f64 {
        if self.wide { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
    }
}

fn add_single(a: u32, b: u32, mode: u32) -> u32 {
    const KEEP_INPUTS: u32 = 1 << 4;
    const KEEP_OUTPUTS: u32 = 1 << 5;
    let flushed = |bits: u32, keep: u32| {
        if mode & keep == 0 && f32::from_bits(bits).is_subnormal() { bits & 1 << 31 } else { bits }
    };
    let sum = f32::from_bits(flushed(a, KEEP_INPUTS)) + f32::from_bits(flushed(b, KEEP_INPUTS));
    flushed(sum.to_bits(), KEEP_OUTPUTS)
}

fn add_half(a: u16, b: u16) -> u64 {
    nearest_half(half_value(a) + half_value(b)).into()
}
