//! The encodings of vector memory: DS, FLAT with its global and scratch segments, MUBUF and MTBUF.

use super::operands::{scalar, source, vector};
use super::{NO_SUCH_MODIFIER, NO_SUCH_OPERAND, Result, Word, require, start};
use crate::scalar::EXEC;
use crate::tables::form::{B32, B64, GWS, IDLE_POLICY, LDS, NO, NO_SCC, TWO_OFFSETS, X2, X4};
use crate::tables::{Form, Tables};
use crate::{DecodeError, Encoding, Instruction};

/// In the field of a scalar address: there is none.
const OFF: u32 = 0x7f;

pub fn ds(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.ds, word.field(17, 8), Encoding::Ds, 8)?;
    let [addr, data, data1] = form.sources;
    let fields = if form.has(GWS) { [NO, data, NO, NO] } else { [addr, data, data1, form.result] };
    let starts = if form.has(GWS) { [40, 32, 48, 56] } else { [32, 40, 48, 56] };
    for (shape, lowest) in fields.into_iter().zip(starts) {
        require(shape != NO || word.field(lowest, 8) == 0, NO_SUCH_OPERAND)?;
    }
    let accumulators = word.bit(25);
    require(!accumulators || data != NO || form.result != NO, NO_SUCH_MODIFIER)?;
    instruction.addr = vector(word.field(32, 8), addr, false)?;
    instruction.data = vector(word.field(starts[1], 8), data, accumulators)?;
    instruction.data1 = vector(word.field(48, 8), data1, accumulators)?;
    instruction.vdst = vector(word.field(56, 8), form.result, accumulators)?;

    instruction.gds = word.bit(16);
    require(instruction.gds == form.has(GWS), "gds is for global wave sync, and only for that")?;
    if form.has(TWO_OFFSETS) {
        (instruction.offset, instruction.offset1) = (word.byte(0, 8).into(), word.byte(8, 8));
    } else {
        instruction.offset = word.field(0, 16) as i32;
    }
    require(form.has(GWS) || fields != [NO; 4] || instruction.offset == 0, NO_SUCH_OPERAND)?;
    Ok(instruction)
}

pub fn flat(word: Word, tables: &Tables) -> Result<Instruction> {
    let (table, encoding) = match word.field(14, 2) {
        0 => (tables.flat, Encoding::Flat),
        1 => (tables.scratch, Encoding::Scratch),
        2 => (tables.global, Encoding::Global),
        _ => return Err(DecodeError::Illegal("no such memory segment")),
    };
    let (mut instruction, form) = start(table, word.field(18, 7), encoding, 8)?;
    let saddr = word.field(48, 7);
    let (addr, base) = match (encoding, saddr) {
        (Encoding::Flat, 0) | (Encoding::Global, OFF) => (B64, NO),
        (Encoding::Flat, _) => return Err(DecodeError::Illegal(NO_SUCH_OPERAND)),
        (Encoding::Global, _) => (B32, B64),
        (_, OFF) => (B32, NO),
        _ => (NO, B32),
    };
    instruction.addr = vector(word.field(32, 8), addr, false)?;
    require(base != B64 || saddr != EXEC.into(), "exec as an address")?;
    instruction.base = scalar(saddr, base)?;
    instruction.offset =
        if encoding == Encoding::Flat { word.field(0, 13) as i32 } else { word.signed(0, 13) };
    (instruction.lds, instruction.glc) = (word.bit(13), word.bit(16));
    (instruction.slc, instruction.scc) = (word.bit(17), word.bit(25));
    with_data(word, instruction, form, word.field(56, 8))
}

pub fn mubuf(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.mubuf, word.field(18, 7), Encoding::Mubuf, 8)?;
    let has_data = form.result != NO || form.sources[0] != NO;
    if !has_data && !form.has(LDS) {
        require(form.has(IDLE_POLICY) || word.field(14, 2) == 0, NO_SUCH_MODIFIER)?;
        require(word.field(12, 2) == 0 && !word.bit(16) && !word.bit(55), NO_SUCH_MODIFIER)?;
        return Ok(instruction);
    }
    (instruction.scc, instruction.lds, instruction.slc) = (word.bit(15), word.bit(16), word.bit(17));
    require(has_data || (instruction.lds && word.field(12, 2) == 0), NO_SUCH_MODIFIER)?;
    buffer(word, instruction, form)
}

pub fn mtbuf(word: Word, tables: &Tables) -> Result<Instruction> {
    let (mut instruction, form) = start(tables.mtbuf, word.field(15, 4), Encoding::Mtbuf, 8)?;
    (instruction.data_format, instruction.number_format) = (word.byte(19, 4), word.byte(23, 3));
    (instruction.scc, instruction.slc) = (word.bit(53), word.bit(54));
    buffer(word, instruction, form)
}

fn buffer(word: Word, mut instruction: Instruction, form: &Form) -> Result<Instruction> {
    instruction.offset = word.field(0, 12) as i32;
    (instruction.offen, instruction.idxen, instruction.glc) = (word.bit(12), word.bit(13), word.bit(14));
    let addr = [NO, B32, B32, X2][word.field(12, 2) as usize];
    instruction.addr = vector(word.field(32, 8), addr, false)?;
    instruction.base = scalar(word.field(48, 5) * 4, X4)?;
    instruction.soffset = source(word.field(56, 8), B32)?;
    with_data(word, instruction, form, word.field(40, 8))
}

/// Adds what is sent and what comes back. An atomic returns a value only under `glc`.
fn with_data(word: Word, mut instruction: Instruction, form: &Form, vdst: u32) -> Result<Instruction> {
    let accumulators = word.bit(55);
    require(!instruction.lds || (form.has(LDS) && !accumulators), NO_SUCH_MODIFIER)?;
    require(!(instruction.scc && form.has(NO_SCC)), NO_SUCH_MODIFIER)?;
    instruction.data = vector(word.field(40, 8), form.sources[0], accumulators)?;
    if !instruction.lds && (form.sources[0] == NO || instruction.glc) {
        instruction.vdst = vector(vdst, form.result, accumulators)?;
    }
    Ok(instruction)
}
