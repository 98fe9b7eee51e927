//! What follows the operands: offsets, cache policy, and the modifiers of vector arithmetic.

use std::fmt::{self, Formatter};

use super::immediates::{write_quad, write_swizzle};
use crate::{Dpp, DppControl, Encoding, Instruction, Op, Select, Unused};

pub fn write(f: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
    match instruction.encoding {
        Encoding::Sop1 | Encoding::Sop2 | Encoding::Sopk | Encoding::Sopc | Encoding::Sopp => Ok(()),
        Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc | Encoding::Vop3 | Encoding::Vop3p => {
            write_arithmetic(f, instruction)
        }
        _ => write_memory(f, instruction),
    }
}

fn write_flags(f: &mut Formatter<'_>, flags: &[(&str, bool)]) -> fmt::Result {
    flags.iter().filter(|(_, set)| *set).try_for_each(|(name, _)| write!(f, " {name}"))
}

fn write_numbers(f: &mut Formatter<'_>, numbers: &[(&str, i32)]) -> fmt::Result {
    numbers.iter().filter(|(_, value)| *value != 0).try_for_each(|(name, value)| write!(f, " {name}:{value}"))
}

fn write_memory(f: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
    let &Instruction { offset, offset1, glc, slc, scc, gds, lds, offen, idxen, .. } = instruction;
    if instruction.encoding == Encoding::Mtbuf {
        write_format(f, instruction)?;
    }
    write_flags(f, &[("idxen", idxen), ("offen", offen)])?;
    let name = instruction.op.mnemonic();
    if instruction.encoding == Encoding::Smem {
        if instruction.has_offset {
            let before = if instruction.soffset.is_present() { " offset:" } else { ", " };
            write!(f, "{before}{}{:#x}", if offset < 0 { "-" } else { "" }, offset.unsigned_abs())?;
        }
    } else if instruction.op == Op::ds_swizzle_b32 && offset != 0 {
        f.write_str(" offset:")?;
        write_swizzle(f, offset as u16)?;
    } else if ["ds_read2", "ds_write2", "ds_wrxchg2"].iter().any(|family| name.starts_with(family)) {
        write_numbers(f, &[("offset0", offset), ("offset1", offset1.into())])?;
    } else {
        write_numbers(f, &[("offset", offset)])?;
    }
    let lds_first = instruction.op == Op::buffer_store_lds_dword;
    write_flags(
        f,
        &[
            ("lds", lds_first),
            ("glc", glc),
            ("slc", slc),
            ("scc", scc),
            ("lds", lds && !lds_first),
            ("gds", gds),
        ],
    )
}

fn write_format(f: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
    const DATA: [&str; 16] = [
        "INVALID",
        "8",
        "16",
        "8_8",
        "32",
        "16_16",
        "10_11_11",
        "11_11_10",
        "10_10_10_2",
        "2_10_10_10",
        "8_8_8_8",
        "32_32",
        "16_16_16_16",
        "32_32_32",
        "32_32_32_32",
        "RESERVED_15",
    ];
    const NUMBER: [&str; 8] = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT"];
    let data = DATA[usize::from(instruction.data_format & 15)];
    let number = NUMBER[usize::from(instruction.number_format & 7)];
    match (data, number) {
        ("8", "UNORM") => Ok(()),
        ("8", _) => write!(f, " format:[BUF_NUM_FORMAT_{number}]"),
        (_, "UNORM") => write!(f, " format:[BUF_DATA_FORMAT_{data}]"),
        _ => write!(f, " format:[BUF_DATA_FORMAT_{data},BUF_NUM_FORMAT_{number}]"),
    }
}

fn write_arithmetic(f: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
    let &Instruction { op, op_sel, op_sel_hi, neg_lo, neg_hi, cbsz, abid, blgp, .. } = instruction;
    let sources = instruction.src.iter().filter(|source| source.is_present()).count();
    if instruction.encoding == Encoding::Vop3 {
        // The result's bit follows those of the sources, however many they are.
        write_bits(f, "op_sel", op_sel & 7 | op_sel >> 3 << sources, sources + 1, 0)?;
    } else if instruction.encoding == Encoding::Vop3p {
        let is_packed = ["v_pk_", "v_dot"].iter().any(|family| op.mnemonic().starts_with(family));
        write_bits(f, "op_sel", op_sel, sources, 0)?;
        write_bits(f, "op_sel_hi", op_sel_hi, sources, if is_packed { (1 << sources) - 1 } else { 0 })?;
        write_bits(f, "neg_lo", neg_lo, sources, 0)?;
        write_bits(f, "neg_hi", neg_hi, sources, 0)?;
        write_numbers(f, &[("cbsz", cbsz.into()), ("abid", abid.into()), ("blgp", blgp.into())])?;
    }
    write_flags(f, &[("clamp", instruction.clamp)])?;
    f.write_str(["", " mul:2", " mul:4", " div:2"][usize::from(instruction.omod & 3)])?;
    if let Some(unused) = instruction.sdwa {
        write_sdwa(f, instruction, unused)?;
    }
    instruction.dpp.map_or(Ok(()), |dpp| write_dpp(f, dpp))
}

fn write_bits(f: &mut Formatter<'_>, name: &str, bits: u8, count: usize, default: u8) -> fmt::Result {
    if bits == default {
        return Ok(());
    }
    write!(f, " {name}:[{}", bits & 1)?;
    (1..count).try_for_each(|bit| write!(f, ",{}", bits >> bit & 1))?;
    f.write_str("]")
}

fn write_sdwa(f: &mut Formatter<'_>, instruction: &Instruction, unused: Unused) -> fmt::Result {
    let name = |select: Select| {
        ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"][select as usize]
    };
    if instruction.vdst.is_present() {
        let unused = ["PAD", "SEXT", "PRESERVE"][unused as usize];
        write!(f, " dst_sel:{} dst_unused:UNUSED_{unused}", name(instruction.vdst.select))?;
    }
    let mut sources = instruction.src[..2].iter().filter(|source| source.is_present()).enumerate();
    sources.try_for_each(|(index, source)| write!(f, " src{index}_sel:{}", name(source.select)))
}

fn write_dpp(f: &mut Formatter<'_>, dpp: Dpp) -> fmt::Result {
    match dpp.control {
        DppControl::QuadPerm(lanes) => {
            f.write_str(" quad_perm:[")?;
            write_quad(f, lanes)?;
            f.write_str("]")
        }
        DppControl::RowShl(lanes) => write!(f, " row_shl:{lanes}"),
        DppControl::RowShr(lanes) => write!(f, " row_shr:{lanes}"),
        DppControl::RowRor(lanes) => write!(f, " row_ror:{lanes}"),
        DppControl::WaveShl1 => f.write_str(" wave_shl:1"),
        DppControl::WaveRol1 => f.write_str(" wave_rol:1"),
        DppControl::WaveShr1 => f.write_str(" wave_shr:1"),
        DppControl::WaveRor1 => f.write_str(" wave_ror:1"),
        DppControl::RowMirror => f.write_str(" row_mirror"),
        DppControl::RowHalfMirror => f.write_str(" row_half_mirror"),
        DppControl::RowBcast15 => f.write_str(" row_bcast:15"),
        DppControl::RowBcast31 => f.write_str(" row_bcast:31"),
        DppControl::RowNewBcast(lane) => write!(f, " row_newbcast:{lane}"),
    }?;
    write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
    write_flags(f, &[("bound_ctrl:1", dpp.bound_ctrl)])
}
