//! The operands that an instruction's text shows, in its order, and the registers in them.

use std::fmt;

use crate::scalar::{EXEC, FLAT_SCRATCH, M0, TTMP, VCC, XNACK_MASK};
use crate::{Encoding, Instruction, Op, Operand, Place, Select, Type, Unused};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// The old value goes into the new one. Lanes that `exec` leaves alone don't count.
    ReadWrite,
}

/// One register, which prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    /// 32 bits by hardware number: `sN`, `ttmpN`, `m0`, or a half such as `vcc_lo`.
    Scalar(u8),
    /// The 64 bits of `vcc`, `exec`, `flat_scratch` or `xnack_mask`, by the number of the low half.
    Pair(u8),
    Vector(u8),
    Accumulator(u8),
}

pub(crate) fn pair_name(low: u8) -> Option<&'static str> {
    match low {
        FLAT_SCRATCH => Some("flat_scratch"),
        XNACK_MASK => Some("xnack_mask"),
        VCC => Some("vcc"),
        EXEC => Some("exec"),
        _ => None,
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Vector(number) => write!(f, "v{number}"),
            Self::Accumulator(number) => write!(f, "a{number}"),
            Self::Pair(low) => match pair_name(low) {
                Some(name) => f.write_str(name),
                None => write!(f, "s[{low}:{}]", u16::from(low) + 1),
            },
            Self::Scalar(M0) => f.write_str("m0"),
            Self::Scalar(number @ TTMP..M0) => write!(f, "ttmp{}", number - TTMP),
            Self::Scalar(number) => match pair_name(number & !1) {
                Some(name) => write!(f, "{name}_{}", if number & 1 == 0 { "lo" } else { "hi" }),
                None => write!(f, "s{number}"),
            },
        }
    }
}

impl Operand {
    /// Its registers, lowest first; none if it is a constant.
    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        let (make, first, count): (fn(u8) -> Register, u8, u8) = match self.place {
            Place::Scalar(low) if self.dwords == 2 && pair_name(low).is_some() => (Register::Pair, low, 1),
            Place::Scalar(first) => (Register::Scalar, first, self.dwords),
            Place::Vector(first) => (Register::Vector, first, self.dwords),
            Place::Accumulator(first) => (Register::Accumulator, first, self.dwords),
            _ => (Register::Scalar, 0, 0),
        };
        (0..count).map(move |index| make(first.wrapping_add(index)))
    }
}

/// A place in the list of operands.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Operand(Operand, Access),
    /// An address that is left out, and printed as `off`.
    Off,
    /// [`Instruction::simm16`], or the offset of SMEM.
    Immediate,
}

impl Instruction {
    /// The registers that its text names, in that order, with ranges taken apart.
    pub fn registers(&self) -> impl Iterator<Item = (Register, Access)> + use<> {
        self.operands()
            .flat_map(|(operand, access)| operand.registers().map(move |register| (register, access)))
    }

    /// The operands that its text shows, in that order.
    pub fn operands(&self) -> impl Iterator<Item = (Operand, Access)> + use<> {
        self.slots().filter_map(|slot| match slot {
            Slot::Operand(operand, access) => Some((operand, access)),
            Slot::Off | Slot::Immediate => None,
        })
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        let slot = |operand: Operand, access| operand.is_present().then_some(Slot::Operand(operand, access));
        let read = |operand| slot(operand, Access::Read);
        let or_off = |operand| read(operand).or(Some(Slot::Off));
        let access = if self.keeps_old_result() { Access::ReadWrite } else { Access::Write };
        let (vdst, sdst) = (slot(self.vdst, access), slot(self.sdst, access));
        // SMEM and buffer operations have one field for what they send and what they receive.
        let both = match vdst.or(sdst) {
            Some(_) if self.data.is_present() => slot(self.data, Access::ReadWrite),
            result => result.or(read(self.data)),
        };
        let immediate = Some(Slot::Immediate);
        let [first, second, third] = self.src.map(read);

        let slots: &[Option<Slot>] = match (self.encoding, self.op) {
            (_, Op::s_set_gpr_idx_on) => &[first, immediate],
            (_, Op::s_setreg_b32 | Op::s_setreg_imm32_b32) => &[immediate, first],
            (_, Op::s_atc_probe | Op::s_atc_probe_buffer) => {
                &[immediate, read(self.base), read(self.soffset)]
            }
            (_, Op::v_swap_b32) => &[vdst, slot(self.src[0], Access::ReadWrite)],
            (Encoding::Sopk, _) => &[sdst.or(first), immediate],
            (Encoding::Sopp, _) => &[immediate.filter(|_| self.shows_immediate())],
            (Encoding::Smem, _) => &[both, read(self.base), read(self.soffset)],
            (Encoding::Ds | Encoding::Flat, _) => &[vdst, read(self.addr), read(self.data), read(self.data1)],
            (Encoding::Global | Encoding::Scratch, _) => {
                &[vdst, or_off(self.addr), read(self.data), or_off(self.base)]
            }
            (Encoding::Mubuf | Encoding::Mtbuf, _) => {
                let has_addr = self.base.is_present() && self.op != Op::buffer_store_lds_dword;
                &[both, or_off(self.addr).filter(|_| has_addr), read(self.base), read(self.soffset)]
            }
            _ => &[
                vdst,
                slot(self.sdst, if vdst.is_some() { Access::Write } else { access }),
                first,
                second,
                third.filter(|_| !self.accumulates()),
            ],
        };
        let mut list = [None; 5];
        list[..slots.len()].copy_from_slice(slots);
        list.into_iter().flatten()
    }

    fn shows_immediate(&self) -> bool {
        use Op::*;
        match self.op {
            s_wakeup | s_barrier | s_icache_inv | s_ttracedata | s_set_gpr_idx_off => false,
            s_endpgm_saved | s_endpgm_ordered_ps_done => false,
            s_endpgm => self.simm16 != 0,
            _ => true,
        }
    }

    /// Whether the third source is the destination, and so is not printed.
    fn accumulates(&self) -> bool {
        use Op::*;
        matches!(self.op, v_mac_f16 | v_mac_f32 | v_fmac_f32 | v_fmac_f64 | v_pk_fmac_f16)
            || matches!(self.op, v_dot2c_f32_f16 | v_dot2c_i32_i16 | v_dot4c_i32_i8 | v_dot8c_i32_i4)
    }

    fn keeps_old_result(&self) -> bool {
        use Op::*;
        let name = self.op.mnemonic();
        let loads_a_half = name.ends_with("_d16") || name.contains("_d16_hi");
        let writes_a_part = self.sdwa == Some(Unused::Preserve) && self.vdst.select != Select::Dword;
        // Of the 16-bit operations, those that can choose their result's half leave the other alone.
        let writes_a_half = self.encoding == Encoding::Vop3
            && !self.suffixed
            && matches!(self.vdst.ty, Type::B16 | Type::F16)
            && !name.contains("_legacy_");
        self.accumulates()
            || loads_a_half
            || writes_a_part
            || writes_a_half
            || matches!(self.op, s_addk_i32 | s_mulk_i32 | s_cmovk_i32 | s_cmov_b32 | s_cmov_b64)
            || matches!(self.op, s_bitset0_b32 | s_bitset0_b64 | s_bitset1_b32 | s_bitset1_b64)
            || matches!(self.op, v_swap_b32 | v_cvt_pkaccum_u8_f32 | v_fma_mixlo_f16 | v_fma_mixhi_f16)
    }
}
