//! Immediates that have a notation of their own: counters, hardware registers, messages, swizzles.

use std::fmt::{self, Formatter};

use crate::{Encoding, Instruction, Op};

pub fn write(f: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
    let value = instruction.simm16;
    match instruction.op {
        Op::s_waitcnt => write_counters(f, value),
        Op::s_getreg_b32 | Op::s_setreg_b32 | Op::s_setreg_imm32_b32 => write_hardware_register(f, value),
        Op::s_sendmsg | Op::s_sendmsghalt => write_message(f, value),
        Op::s_set_gpr_idx_on | Op::s_set_gpr_idx_mode if value < 16 => write_index_mode(f, value),
        Op::s_set_gpr_idx_on | Op::s_set_gpr_idx_mode => write!(f, "{value:#x}"),
        op if op == Op::s_endpgm || instruction.is_direct_branch() => write!(f, "{value}"),
        _ if instruction.encoding == Encoding::Sopk || value > 64 => write!(f, "{value:#x}"),
        _ => write!(f, "{value}"),
    }
}

/// A counter at its limit waits for nothing and is left out, unless all are.
fn write_counters(f: &mut Formatter<'_>, value: u16) -> fmt::Result {
    let counters = [
        ("vmcnt", value & 15 | value >> 14 << 4, 63),
        ("expcnt", value >> 4 & 7, 7),
        ("lgkmcnt", value >> 8 & 15, 15),
    ];
    let idle = counters.iter().all(|(_, count, limit)| count == limit);
    let shown = counters.iter().filter(|(_, count, limit)| idle || count != limit);
    for (index, (name, count, _)) in shown.enumerate() {
        write!(f, "{}{name}({count})", if index == 0 { "" } else { " " })?;
    }
    Ok(())
}

fn write_hardware_register(f: &mut Formatter<'_>, value: u16) -> fmt::Result {
    const FROM_1: [&str; 7] = ["MODE", "STATUS", "TRAPSTS", "HW_ID", "GPR_ALLOC", "LDS_ALLOC", "IB_STS"];
    const FROM_15: [&str; 5] = ["SH_MEM_BASES", "TBA_LO", "TBA_HI", "TMA_LO", "TMA_HI"];
    match usize::from(value & 63) {
        id @ 1..=7 => write!(f, "hwreg(HW_REG_{}", FROM_1[id - 1]),
        id @ 15..=19 => write!(f, "hwreg(HW_REG_{}", FROM_15[id - 15]),
        id => write!(f, "hwreg({id}"),
    }?;
    match (value >> 6 & 31, (value >> 11) + 1) {
        (0, 32) => f.write_str(")"),
        (offset, width) => write!(f, ", {offset}, {width})"),
    }
}

fn write_message(f: &mut Formatter<'_>, value: u16) -> fmt::Result {
    const NAMES: [&str; 10] = [
        "INTERRUPT",
        "GS",
        "GS_DONE",
        "SAVEWAVE",
        "STALL_WAVE_GEN",
        "HALT_WAVES",
        "ORDERED_PS_DONE",
        "EARLY_PRIM_DEALLOC",
        "GS_ALLOC_REQ",
        "GET_DOORBELL",
    ];
    const GEOMETRY: [&str; 3] = ["CUT", "EMIT", "EMIT_CUT"];
    let [id, operation, stream] = [value & 15, value >> 4 & 7, value >> 8 & 3].map(usize::from);
    match (id, operation, stream) {
        (1 | 4..=10, 0, 0) => write!(f, "sendmsg(MSG_{})", NAMES[id - 1]),
        (3, 0, 0) => f.write_str("sendmsg(MSG_GS_DONE, GS_OP_NOP)"),
        (2 | 3, 1..=3, _) => {
            write!(f, "sendmsg(MSG_{}, GS_OP_{}, {stream})", NAMES[id - 1], GEOMETRY[operation - 1])
        }
        (15, 1, 0) => f.write_str("sendmsg(MSG_SYSMSG, SYSMSG_OP_ECC_ERR_INTERRUPT)"),
        (15, 2, 0) => f.write_str("sendmsg(MSG_SYSMSG, SYSMSG_OP_REG_RD)"),
        (15, 4, 0) => f.write_str("sendmsg(MSG_SYSMSG, SYSMSG_OP_TTRACE_PC)"),
        _ if value & !0x37f == 0 => write!(f, "sendmsg({id}, {operation}, {stream})"),
        _ => write!(f, "{value}"),
    }
}

fn write_index_mode(f: &mut Formatter<'_>, value: u16) -> fmt::Result {
    f.write_str("gpr_idx(")?;
    let names = ["SRC0", "SRC1", "SRC2", "DST"].into_iter().enumerate();
    for (index, (_, name)) in names.filter(|(bit, _)| value >> bit & 1 != 0).enumerate() {
        write!(f, "{}{name}", if index == 0 { "" } else { "," })?;
    }
    f.write_str(")")
}

/// Which lane each of a quad's four takes its value from.
pub fn write_quad(f: &mut Formatter<'_>, lanes: u8) -> fmt::Result {
    write!(f, "{},{},{},{}", lanes & 3, lanes >> 2 & 3, lanes >> 4 & 3, lanes >> 6)
}

pub fn write_swizzle(f: &mut Formatter<'_>, value: u16) -> fmt::Result {
    let (and, or, xor) = (value & 31, value >> 5 & 31, value >> 10 & 31);
    let group = 32 - and;
    match value {
        0xe000.. => write!(f, "swizzle(FFT,{and})"),
        0xc000.. => write!(f, "swizzle(ROTATE,{},{or})", xor & 1),
        0x8100.. => write!(f, "{value}"),
        0x8000.. => {
            f.write_str("swizzle(QUAD_PERM,")?;
            write_quad(f, value as u8)?;
            f.write_str(")")
        }
        _ if (and, or) == (31, 0) && xor.is_power_of_two() => write!(f, "swizzle(SWAP,{xor})"),
        _ if (and, or) == (31, 0) && xor != 0 && (xor + 1).is_power_of_two() => {
            write!(f, "swizzle(REVERSE,{})", xor + 1)
        }
        _ if group > 1 && group.is_power_of_two() && or < group && xor == 0 => {
            write!(f, "swizzle(BROADCAST,{group},{or})")
        }
        _ => {
            // Each bit of the lane's number is cleared, preserved, inverted or set.
            let (from_zero, from_one) = (or ^ xor, (and | or) ^ xor);
            f.write_str("swizzle(BITMASK_PERM,\"")?;
            for bit in (0..5).rev() {
                f.write_str(
                    ["0", "p", "i", "1"][usize::from((from_zero >> bit & 1) << 1 | from_one >> bit & 1)],
                )?;
            }
            f.write_str("\")")
        }
    }
}
