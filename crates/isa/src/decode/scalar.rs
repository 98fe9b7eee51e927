//! The scalar encodings: SOP1, SOP2, SOPK, SOPC, SOPP and SMEM.

use super::operands::{LITERAL, scalar, source_or_literal};
use super::{NO_SUCH_OPERAND, Result, Word, require, start, with_literal};
use crate::scalar::M0;
use crate::tables::form::{B32, IMMEDIATE, K_SECOND, NO, REGISTER_SOURCE};
use crate::tables::{Form, Tables};
use crate::{Encoding, Instruction, Operand};

pub fn sop1(word: Word, tables: &Tables) -> Result<Instruction> {
    arithmetic(word, start(tables.sop1, word.field(8, 8), Encoding::Sop1, 4)?)
}

pub fn sop2(word: Word, tables: &Tables) -> Result<Instruction> {
    arithmetic(word, start(tables.sop2, word.field(23, 7), Encoding::Sop2, 4)?)
}

pub fn sopc(word: Word, tables: &Tables) -> Result<Instruction> {
    arithmetic(word, start(tables.sopc, word.field(16, 7), Encoding::Sopc, 4)?)
}

fn arithmetic(word: Word, (mut instruction, form): (Instruction, &Form)) -> Result<Instruction> {
    instruction.sdst = scalar(word.field(16, 7), form.result)?;
    instruction.src[0] = match form.has(REGISTER_SOURCE) {
        true => scalar(word.field(0, 8), form.sources[0])?,
        false => source_or_literal(word, word.field(0, 8), form.sources[0])?,
    };
    instruction.src[1] = source_or_literal(word, word.field(8, 8), form.sources[1])?;
    if form.has(IMMEDIATE) {
        instruction.simm16 = word.byte(8, 8).into();
    }
    Ok(with_literal(instruction, form))
}

pub fn sopk(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.sopk, word.field(23, 5), Encoding::Sopk, 4)?;
    instruction.simm16 = word.field(0, 16) as u16;
    instruction.sdst = scalar(word.field(16, 7), form.result)?;
    instruction.src[0] = match form.has(K_SECOND) {
        true => source_or_literal(word, LITERAL, form.sources[0])?,
        false => scalar(word.field(16, 7), form.sources[0])?,
    };
    Ok(with_literal(instruction, form))
}

pub fn sopp(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.sopp, word.field(16, 7), Encoding::Sopp, 4)?;
    instruction.simm16 = word.field(0, 16) as u16;
    require(form.has(IMMEDIATE) || instruction.simm16 == 0, NO_SUCH_OPERAND)?;
    Ok(instruction)
}

pub fn smem(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.smem, word.field(18, 8), Encoding::Smem, 8)?;
    let [base, data, _] = form.sources;
    let register = word.field(6, 7);
    let moves_data = form.result != NO || data != NO;
    require(!moves_data || register < M0.into(), "m0 or exec as the data of scalar memory")?;
    instruction.glc = moves_data && base != NO && word.bit(16);
    instruction.data = scalar(register, data)?;
    if data == NO || instruction.glc {
        instruction.sdst = scalar(register, form.result)?;
    }
    if form.has(IMMEDIATE) {
        instruction.simm16 = register as u16;
    }
    if base == NO {
        require(!word.bit(17), NO_SUCH_OPERAND)?;
        return Ok(instruction);
    }

    instruction.base = scalar(word.field(0, 6) * 2, base)?;
    instruction.has_offset = word.bit(17);
    if instruction.has_offset {
        instruction.offset = word.signed(32, 21);
    }
    instruction.soffset = match (word.bit(14), instruction.has_offset) {
        (true, _) => scalar(word.field(57, 7), B32)?,
        (false, false) => scalar(word.field(32, 7), B32)?,
        (false, true) => Operand::NONE,
    };
    Ok(instruction)
}
