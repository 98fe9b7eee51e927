//! The second word of VOP1, VOP2 and VOPC: SDWA picks parts of registers, and DPP picks lanes.

use super::operands::{FIRST_VECTOR, scalar, source, vector};
use super::vector::{set_float_modifiers, takes_float_modifiers};
use super::{NO_SUCH_MODIFIER, Result, Word, require};
use crate::tables::form::{B64, Form, NO, NO_DPP, NO_SDWA, SINGLE};
use crate::{DecodeError, Dpp, DppControl, Encoding, Instruction, Select, Unused};

pub fn sdwa(word: Word, instruction: &mut Instruction, form: &Form) -> Result<()> {
    require(!form.has(NO_SDWA | SINGLE), "the operation has no SDWA form")?;
    instruction.size = 8;
    for (index, number, lowest) in [(0, word.field(32, 8), 48), (1, word.field(9, 8), 56)] {
        if form.sources[index] == NO {
            require(word.field(lowest, 6) == 0 && !word.bit(lowest + 7), NO_SUCH_MODIFIER)?;
            continue;
        }
        let code = if word.bit(lowest + 7) { number } else { FIRST_VECTOR + number };
        let mut operand = source(code, form.sources[index])?;
        operand.select = select(word.field(lowest, 3))?;
        (operand.sext, operand.neg, operand.abs) =
            (word.bit(lowest + 3), word.bit(lowest + 4), word.bit(lowest + 5));
        let misplaced =
            if takes_float_modifiers(form, index) { operand.sext } else { operand.neg || operand.abs };
        require(!misplaced, NO_SUCH_MODIFIER)?;
        instruction.src[index] = operand;
    }

    if instruction.encoding == Encoding::Vopc {
        if word.bit(47) {
            instruction.sdst = scalar(word.field(40, 7), B64)?;
        }
        instruction.sdwa = Some(Unused::Pad);
        return Ok(());
    }
    instruction.vdst.select = select(word.field(40, 3))?;
    let unused = [Unused::Pad, Unused::SignExtend, Unused::Preserve].get(word.field(43, 2) as usize);
    instruction.sdwa = Some(*unused.ok_or(DecodeError::Illegal("no such dst_unused"))?);
    (instruction.clamp, instruction.omod) = (word.bit(45), word.byte(46, 2));
    require(form.result.ty.is_float() || instruction.omod == 0, NO_SUCH_MODIFIER)
}

fn select(code: u32) -> Result<Select> {
    use Select::{Byte0, Byte1, Byte2, Byte3, Dword, Word0, Word1};
    let selects = [Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword];
    selects.get(code as usize).copied().ok_or(DecodeError::Illegal("no such SDWA select"))
}

pub fn dpp(word: Word, instruction: &mut Instruction, form: &Form) -> Result<()> {
    require(!form.has(NO_DPP | SINGLE), "the operation has no DPP form")?;
    instruction.size = 8;
    instruction.src[0] = vector(word.field(32, 8), form.sources[0], false)?;
    for (index, lowest) in [(0, 52), (1, 54)] {
        set_float_modifiers(
            &mut instruction.src[index],
            form,
            index,
            word.bit(lowest + 1),
            word.bit(lowest),
        )?;
    }
    let control = control(word.field(40, 9))?;
    let is_wide = form.result.dwords > 1 || form.sources[0].dwords > 1;
    require(!is_wide || matches!(control, DppControl::RowNewBcast(_)), "64-bit DPP other than row_newbcast")?;
    let (bank_mask, row_mask) = (word.byte(56, 4), word.byte(60, 4));
    instruction.dpp = Some(Dpp { control, row_mask, bank_mask, bound_ctrl: word.bit(51) });
    Ok(())
}

fn control(code: u32) -> Result<DppControl> {
    let lanes = code as u8 & 0xf;
    Ok(match code {
        0..=0xff => DppControl::QuadPerm(code as u8),
        0x101..=0x10f => DppControl::RowShl(lanes),
        0x111..=0x11f => DppControl::RowShr(lanes),
        0x121..=0x12f => DppControl::RowRor(lanes),
        0x130 => DppControl::WaveShl1,
        0x134 => DppControl::WaveRol1,
        0x138 => DppControl::WaveShr1,
        0x13c => DppControl::WaveRor1,
        0x140 => DppControl::RowMirror,
        0x141 => DppControl::RowHalfMirror,
        0x142 => DppControl::RowBcast15,
        0x143 => DppControl::RowBcast31,
        0x150..=0x15f => DppControl::RowNewBcast(lanes),
        _ => return Err(DecodeError::Illegal("no such DPP control")),
    })
}
