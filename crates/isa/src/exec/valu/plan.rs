//! Turns an instruction's operands and modifiers into passes of its kernel.

use super::{
    compare::Comparison,
    dpp::Shuffle,
    evaluate::Evaluation,
    kernel::Kernel,
    operands::{Change, Origin, Part, Target},
    pass::{FlagTarget, Pass, Word},
};
use crate::exec::source::{Source, scalar_register, vector_register};
use crate::exec::{sreg, step::Step};
use crate::{Encoding, Instruction, Op, Operand, Type};

pub(super) fn comparison(instruction: &Instruction, comparison: Comparison) -> Option<Step> {
    // Here `clamp` only asks for exceptions.
    let instruction = Instruction { clamp: false, ..*instruction };
    let flags = FlagTarget {
        register: scalar_register(&instruction.sdst)?,
        flip: if comparison.inverted { u64::MAX } else { 0 },
        also_exec: comparison.writes_exec,
    };
    Some(plain(&instruction, comparison.kernel)?.into_step(Some(flags)))
}

pub(super) fn arithmetic(instruction: &Instruction, kernel: Kernel) -> Option<Step> {
    let halves = |pass: &dyn Fn(bool) -> Option<Pass>| Some(Pass::together([pass(false)?, pass(true)?]));
    let is_packed = |ty| matches!(ty, Type::PackedB16 | Type::PackedF16 | Type::PackedF32);
    if instruction.src.iter().any(|source| is_packed(source.ty) && (source.abs || source.neg)) {
        return None;
    }
    let negates = instruction.neg_lo | instruction.neg_hi != 0;
    if negates && kernel.result.format.is_none() && instruction.op != Op::v_pk_mov_b32 {
        return None;
    }
    let flags =
        scalar_register(&instruction.sdst).map(|register| FlagTarget { register, flip: 0, also_exec: false });
    let pass = match instruction.op {
        Op::v_pk_mov_b32 if negates => None,
        Op::v_pk_mov_b32 => return halves(&|high| packed_move(instruction, kernel, high)),
        Op::v_cvt_pkrtz_f16_f32 => return halves(&|high| packed_conversion(instruction, kernel, high)),
        Op::v_mqsad_u32_u8 => return halves(&|high| four_sums(instruction, kernel, high)),
        _ if is_packed(instruction.vdst.ty) => return halves(&|high| packed(instruction, kernel, high)),
        Op::v_fma_mix_f32 | Op::v_fma_mixlo_f16 | Op::v_fma_mixhi_f16 => mixed(instruction, kernel),
        Op::v_dot2_f32_f16 | Op::v_dot2_i32_i16 | Op::v_dot2_u32_u16 => dot2(instruction, kernel),
        Op::v_cvt_pkaccum_u8_f32 => {
            let [value, byte, _] = instruction.src;
            plain(&Instruction { src: [value, byte, instruction.vdst], ..*instruction }, kernel)
        }
        _ => plain(instruction, kernel),
    };
    Some(pass?.into_step(flags))
}

fn bit(mask: u8, index: usize) -> bool {
    mask >> index & 1 != 0
}

fn word(operand: &Operand, dword: usize, change: Change) -> Option<Word> {
    Some(Word { origin: Origin::new(operand, dword)?, change: (change != Change::NONE).then_some(change) })
}

/// A pass with `word(source, dword)` for each register that the kernel reads.
fn pass(
    instruction: &Instruction,
    kernel: Kernel,
    target: Option<Target>,
    word: &dyn Fn(usize, usize) -> Option<Word>,
) -> Option<Pass> {
    let mut sources = [[None; 2]; 3];
    for (index, (words, shape)) in sources.iter_mut().zip(kernel.sources).enumerate() {
        for (dword, slot) in words.iter_mut().enumerate().take(shape.dwords()) {
            *slot = Some(word(index, dword)?);
        }
    }
    let flags = match instruction.op {
        Op::v_div_fmas_f32 | Op::v_div_fmas_f64 => Some(Source::Pair(sreg::VCC)),
        _ if kernel.sources[2].bits == 0 && instruction.src[2].is_present() => {
            Some(Source::new(&instruction.src[2])?)
        }
        _ => None,
    };
    Some(Pass {
        evaluation: Evaluation::new(kernel, instruction.clamp, instruction.omod),
        sources,
        shuffle: instruction.dpp.map(|dpp| Box::new(Shuffle::new(dpp))),
        flags,
        target,
    })
}

fn plain(instruction: &Instruction, kernel: Kernel) -> Option<Pass> {
    let target = vector_register(&instruction.vdst).map(|register| match instruction.sdwa {
        Some(unused) => Target { register, select: instruction.vdst.select, unused },
        None if kernel.result.bits != 16 => Target::whole(register),
        None if bit(instruction.op_sel, 3) => Target::half(register, true),
        None if keeps_high_half(instruction.op) => Target::half(register, false),
        None => Target::whole(register),
    });
    pass(instruction, kernel, target, &|index, dword| {
        let (operand, high) = (&instruction.src[index], bit(instruction.op_sel, index));
        // What `op_sel` does to the 32-bit sources of an alignment isn't documented.
        if high && matches!(instruction.op, Op::v_alignbit_b32 | Op::v_alignbyte_b32) {
            return None;
        }
        word(operand, dword, Change::new(operand, dword).of_half(high && kernel.sources[index].bits == 16))
    })
}

/// The 16-bit operations of gfx8 zero the rest of their register. The newer ones, and three
/// of the older, keep it.
fn keeps_high_half(op: Op) -> bool {
    use Op::*;
    matches!(op, v_mac_f16 | v_madmk_f16 | v_madak_f16 | v_fma_f16 | v_div_fixup_f16 | v_add_i16 | v_sub_i16)
        || matches!(op, v_mad_f16 | v_mad_u16 | v_mad_i16 | v_med3_f16 | v_med3_u16 | v_med3_i16)
        || matches!(op, v_min3_f16 | v_min3_u16 | v_min3_i16 | v_max3_f16 | v_max3_u16 | v_max3_i16)
}

fn packed(instruction: &Instruction, kernel: Kernel, high: bool) -> Option<Pass> {
    let (selects, negations) = match (high, instruction.encoding) {
        (false, _) => (instruction.op_sel, instruction.neg_lo),
        (true, Encoding::Vop3p) => (instruction.op_sel_hi, instruction.neg_hi),
        (true, _) => (0b111, 0),
    };
    let register = vector_register(&instruction.vdst)?;
    let singles = kernel.result.bits == 32;
    let target =
        if singles { Target::whole(register.plus(high.into())) } else { Target::half(register, high) };
    pass(instruction, kernel, Some(target), &|index, _| {
        let change =
            Change { flip: u32::from(bit(negations, index)) << (kernel.result.bits - 1), ..Change::NONE };
        let (operand, high) = (&instruction.src[index], bit(selects, index));
        if singles { word(operand, high.into(), change) } else { word(operand, 0, change.of_half(high)) }
    })
}

/// Each register of the result comes from a source of its own.
fn packed_move(instruction: &Instruction, kernel: Kernel, high: bool) -> Option<Pass> {
    let index = usize::from(high);
    let target = Target::whole(vector_register(&instruction.vdst)?.plus(index));
    let source = word(&instruction.src[index], bit(instruction.op_sel, index).into(), Change::NONE);
    pass(instruction, kernel, Some(target), &|_, _| source)
}

/// Each half of the result comes from a source of its own.
fn packed_conversion(instruction: &Instruction, kernel: Kernel, high: bool) -> Option<Pass> {
    let operand = &instruction.src[usize::from(high)];
    let target = Target::half(vector_register(&instruction.vdst)?, high);
    pass(instruction, kernel, Some(target), &|_, _| word(operand, 0, Change::new(operand, 0)))
}

fn four_sums(instruction: &Instruction, kernel: Kernel, high: bool) -> Option<Pass> {
    let first = 2 * usize::from(high);
    let target = Target::whole(vector_register(&instruction.vdst)?.plus(first));
    let pass = pass(instruction, kernel, Some(target), &|index, dword| {
        word(&instruction.src[index], if index == 2 { first + dword } else { dword }, Change::NONE)
    })?;
    Some(Pass { flags: Some(Source::Constant(if high { u64::MAX } else { 0 })), ..pass })
}

/// Each source is a single or either half of its register.
fn mixed(instruction: &Instruction, kernel: Kernel) -> Option<Pass> {
    let register = vector_register(&instruction.vdst)?;
    let target = match instruction.op {
        Op::v_fma_mix_f32 => Target::whole(register),
        op => Target::half(register, op == Op::v_fma_mixhi_f16),
    };
    pass(instruction, kernel, Some(target), &|index, _| {
        let operand = &instruction.src[index];
        let part =
            if operand.ty == Type::F16 { Part::Widened(bit(instruction.op_sel, index)) } else { Part::Whole };
        word(operand, 0, Change { part, ..Change::new(operand, 0) })
    })
}

fn dot2(instruction: &Instruction, kernel: Kernel) -> Option<Pass> {
    let target = Target::whole(vector_register(&instruction.vdst)?);
    pass(instruction, kernel, Some(target), &|index, _| {
        let halves = [instruction.op_sel, instruction.op_sel_hi].map(|selects| bit(selects, index));
        let [low, high] = [instruction.neg_lo, instruction.neg_hi].map(|mask| u32::from(bit(mask, index)));
        let part = if index == 2 || halves == [false, true] { Part::Whole } else { Part::Halves(halves) };
        let flip = if index == 2 { low << 31 } else { low << 15 | high << 31 };
        word(&instruction.src[index], 0, Change { part, clear: 0, flip })
    })
}
