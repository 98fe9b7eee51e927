//! The encodings of vector arithmetic: VOP1, VOP2, VOPC, VOP3 and VOP3P.

use super::operands::{FIRST_VECTOR, LITERAL, VCC_MASK, scalar, source, source_or_literal, vector};
use super::vector_extensions::{dpp, sdwa};
use super::{NO_SUCH_MODIFIER, NO_SUCH_OPERAND, Result, Word, require, start, with_literal};
use crate::tables::Tables;
use crate::tables::form::*;
use crate::{DecodeError, Encoding, Instruction, Operand, Place};

/// In place of the first source: a word of that kind follows.
const SDWA: u32 = 249;
const DPP: u32 = 250;

/// VOP1, VOP2 and VOPC.
pub fn short(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = match word.field(25, 6) {
        0x3f => start(tables.vop1, word.field(9, 8), Encoding::Vop1, 4),
        0x3e => start(tables.vopc, word.field(17, 8), Encoding::Vopc, 4),
        opcode => start(tables.vop2, opcode, Encoding::Vop2, 4),
    }?;
    let code = word.field(0, 9);
    instruction.suffixed = !form.has(SINGLE) && form.result != NO;
    if instruction.encoding == Encoding::Vopc {
        instruction.sdst = VCC_MASK;
    } else {
        set_result(&mut instruction, form, word.field(17, 8))?;
    }
    if form.has(MASK_OUT) {
        instruction.sdst = VCC_MASK;
    }
    if form.has(MASK_IN) {
        instruction.src[2] = VCC_MASK;
    }
    if form.result == NO {
        // With no operands, the second word still counts.
        match code {
            SDWA if !form.has(NO_SDWA) => instruction.size = word.long().map(|_| 8)?,
            DPP if !form.has(NO_DPP) => dpp(word.long()?, &mut instruction, form)?,
            _ => {}
        }
        return Ok(instruction);
    }

    instruction.src[1] = vector(word.field(9, 8), form.sources[1], false)?;
    match code {
        SDWA => sdwa(word.long()?, &mut instruction, form)?,
        DPP => dpp(word.long()?, &mut instruction, form)?,
        _ => instruction.src[0] = source_or_literal(word, code, form.sources[0])?,
    }
    if form.has(K_SECOND | K_THIRD) {
        instruction.src[2] = source_or_literal(word, LITERAL, form.sources[0])?;
    }
    if form.has(K_SECOND) {
        instruction.src.swap(1, 2);
    }
    check_sources(&mut instruction, form)?;
    Ok(with_literal(instruction, form))
}

pub fn vop3(word: Word, tables: &Tables) -> Result<Instruction> {
    let opcode = word.field(16, 10);
    let (table, first) = if opcode < tables.vop2_in_vop3 {
        (tables.vopc, 0)
    } else if opcode < tables.vop1_in_vop3 {
        (tables.vop2, tables.vop2_in_vop3)
    } else if ((opcode - tables.vop1_in_vop3) as usize) < tables.vop1.len() {
        (tables.vop1, tables.vop1_in_vop3)
    } else {
        (tables.vop3, 0)
    };
    let (mut instruction, form) = start(table, opcode - first, Encoding::Vop3, 8)?;
    require(!form.has(SINGLE), "no such opcode")?;
    instruction.suffixed = (first != 0 || opcode < tables.vop2_in_vop3) && form.result != NO;

    set_result(&mut instruction, form, word.field(0, 8))?;
    set_sources(word, &mut instruction, form)?;
    let mut abs = word.field(8, 3);
    if form.has(MASK_OUT) {
        instruction.sdst = scalar(word.field(8, 7), B64)?;
        abs = 0;
    }
    for (index, source) in instruction.src.iter_mut().enumerate() {
        set_float_modifiers(source, form, index, abs >> index & 1 != 0, word.bit(61 + index as u32))?;
    }
    if form.has(OP_SEL) {
        instruction.op_sel = word.byte(11, 4);
        require(form.sources[2] != NO || !word.bit(13), NO_SUCH_MODIFIER)?;
    }
    (instruction.clamp, instruction.omod) = (word.bit(15), word.byte(59, 2));
    require(form.has(CLAMP) || !instruction.clamp, NO_SUCH_MODIFIER)?;
    require(form.has(OMOD) || instruction.omod == 0, NO_SUCH_MODIFIER)?;
    check_sources(&mut instruction, form)?;
    Ok(instruction)
}

pub fn vop3p(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.vop3p, word.field(16, 7), Encoding::Vop3p, 8)?;
    if form.has(MFMA) {
        return mfma(word, instruction, form);
    }
    set_result(&mut instruction, form, word.field(0, 8))?;
    set_sources(word, &mut instruction, form)?;
    let moves = form.has(TO_ACC | FROM_ACC);
    let present: u8 = if form.sources[2] == NO { 0b011 } else { 0b111 };
    let (neg_hi, op_sel, neg_lo) = (word.byte(8, 3), word.byte(11, 3), word.byte(61, 3));
    require((neg_hi | op_sel | neg_lo) & if moves { 0b111 } else { !present } == 0, NO_SUCH_MODIFIER)?;
    require(op_sel == 0 || !form.has(NO_OP_SEL), NO_SUCH_MODIFIER)?;
    if !moves {
        let op_sel_hi = word.byte(59, 2) | word.byte(14, 1) << 2;
        instruction.op_sel_hi = if form.has(NO_OP_SEL) { present } else { op_sel_hi & present };
        (instruction.op_sel, instruction.clamp) = (op_sel, word.bit(15));
    }
    if form.has(MIX) {
        for (index, operand) in instruction.src.iter_mut().enumerate() {
            let shape = if instruction.op_sel_hi >> index & 1 != 0 { F16 } else { F32 };
            *operand = source(word.field(32 + 9 * index as u32, 9), shape)?;
            (operand.abs, operand.neg) = (neg_hi >> index & 1 != 0, neg_lo >> index & 1 != 0);
        }
    } else {
        (instruction.neg_lo, instruction.neg_hi) = (neg_lo, neg_hi);
    }
    check_sources(&mut instruction, form)?;
    Ok(instruction)
}

fn mfma(word: Word, mut instruction: Instruction, form: &Form) -> Result<Instruction> {
    instruction.vdst = vector(word.field(0, 8), form.result, word.bit(15))?;
    set_sources(word, &mut instruction, form)?;
    for (index, accumulator) in [word.bit(59), word.bit(60), word.bit(15)].into_iter().enumerate() {
        let place = &mut instruction.src[index].place;
        match *place {
            Place::Vector(number) if accumulator => *place = Place::Accumulator(number),
            Place::Vector(_) => {}
            Place::Constant(_) if index == 2 => {}
            _ => return Err(DecodeError::Illegal("a matrix that is not in vector registers")),
        }
    }
    (instruction.cbsz, instruction.abid, instruction.blgp) =
        (word.byte(8, 3), word.byte(11, 4), word.byte(61, 3));
    Ok(instruction)
}

fn set_result(instruction: &mut Instruction, form: &Form, number: u32) -> Result<()> {
    require(form.result != NO || number == 0, NO_SUCH_OPERAND)?;
    if form.has(SCALAR_RESULT) {
        instruction.sdst = scalar(number, form.result)?;
    } else {
        instruction.vdst = vector(number, form.result, form.has(TO_ACC))?;
    }
    Ok(())
}

/// The three source fields of the 64-bit encodings.
fn set_sources(word: Word, instruction: &mut Instruction, form: &Form) -> Result<()> {
    for (index, shape) in form.sources.into_iter().enumerate() {
        let code = word.field(32 + 9 * index as u32, 9);

        instruction.src[index] = source(code, shape)?;
    }
    if form.has(MASK_IN) {
        let is_scalar = word.field(50, 9) < FIRST_VECTOR;
        let is_constant = matches!(instruction.src[2].place, Place::Constant(_));
        require(is_scalar && !is_constant, "a lane mask that is not in scalar registers")?;
    }
    Ok(())
}

pub fn set_float_modifiers(
    source: &mut Operand,
    form: &Form,
    index: usize,
    abs: bool,
    neg: bool,
) -> Result<()> {
    if takes_float_modifiers(form, index) {
        (source.abs, source.neg) = (abs, neg);
        return Ok(());
    }
    require(!(abs || neg) || (form.has(IDLE_MODS) && form.sources[index] != NO), NO_SUCH_MODIFIER)
}

pub fn takes_float_modifiers(form: &Form, index: usize) -> bool {
    form.sources[index].ty.is_float() || (form.has(FLOAT_MODS) && index < 2)
}

/// Applies the traits that say where the sources are.
fn check_sources(instruction: &mut Instruction, form: &Form) -> Result<()> {
    for (index, source) in instruction.src.iter_mut().enumerate() {
        let is_vector = matches!(source.place, Place::Vector(_));
        if (index == 0 && form.has(VECTOR_FIRST | FROM_ACC)) || source.dwords > 2 {
            require(is_vector, "a source that must be a vector register")?;
        } else if form.has(SCALAR_SOURCES) {
            require(!is_vector, "a source that must be scalar")?;
        }
        if let (Place::Vector(number), true) = (source.place, form.has(FROM_ACC)) {
            source.place = Place::Accumulator(number);
        }
    }
    if form.has(ACCUMULATES) {
        instruction.src[2] = instruction.vdst;
    }
    Ok(())
}
