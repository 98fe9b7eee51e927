//! The decoded form of an instruction: plain data, the same for every encoding of an operation.

use crate::{Op, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Sop1,
    Sop2,
    Sopk,
    Sopc,
    Sopp,
    Smem,
    /// These three also with [`Instruction::sdwa`] or [`Instruction::dpp`].
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    /// Packed and mixed arithmetic, dot products, MFMA, and reads and writes of accumulators.
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    Mubuf,
    Mtbuf,
}

/// Operands are named by their role, and are [`Operand::NONE`] where the operation has no such role.
/// Fields that the encoding lacks are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub encoding: Encoding,
    /// In bytes, with the literal.
    pub size: u8,
    /// The operation has several encodings, so its mnemonic gets a suffix such as `_e32`.
    pub suffixed: bool,

    /// The vector result: of arithmetic, of a load, or the old value that an atomic returns.
    pub vdst: Operand,
    /// The scalar result: of scalar arithmetic, loads and returning atomics, of `v_readlane`, and the
    /// mask of a comparison or carry, which is `vcc` where the encoding implies it.
    pub sdst: Operand,
    /// Sources of arithmetic, in the order in which they are printed. A carry or condition is `src[2]`,
    /// also where `vcc` is implied. So is the addend of `v_mac`, `v_fmac` and `v_dot*c`, which is `vdst`.
    /// In SOPK, a register that is read is `src[0]`.
    pub src: [Operand; 3],
    /// The address in vector registers. With both `idxen` and `offen`, the index comes first.
    pub addr: Operand,
    /// What a store or an atomic sends. Compare-and-swap outside DS has the new value, then the expected.
    pub data: Operand,
    /// The second value of a DS operation.
    pub data1: Operand,
    /// The scalar address (SMEM, global), scalar offset (scratch) or buffer resource.
    pub base: Operand,
    /// The scalar byte offset of SMEM and buffer operations.
    pub soffset: Operand,
    /// The immediate byte offset, sign extended where it has a sign. Of a DS operation with two
    /// addresses, `offset0`, unscaled.
    pub offset: i32,
    /// `offset1` of a DS operation with two addresses, unscaled.
    pub offset1: u8,
    /// The immediate of SOPK and SOPP, and the mode of `s_set_gpr_idx_on` and `s_atc_probe`.
    pub simm16: u16,

    pub clamp: bool,
    /// Scales the result: 1 by two, 2 by four, 3 by a half.
    pub omod: u8,
    /// Bit N is for `src[N]`; in VOP3, bit 3 is for the result.
    pub op_sel: u8,
    pub op_sel_hi: u8,
    /// `v_fma_mix*` has these two as its sources' `neg` and `abs` instead.
    pub neg_lo: u8,
    pub neg_hi: u8,
    /// Present in the SDWA form. The selects are in the operands.
    pub sdwa: Option<Unused>,
    pub dpp: Option<Dpp>,
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,

    pub glc: bool,
    pub slc: bool,
    /// The cache policy bit of that name, not the condition code.
    pub scc: bool,
    pub gds: bool,
    /// The load goes to LDS, and has no `vdst`.
    pub lds: bool,
    pub offen: bool,
    pub idxen: bool,
    pub data_format: u8,
    pub number_format: u8,
    /// SMEM has an immediate offset, even if it is zero.
    pub has_offset: bool,
}

impl Instruction {
    /// The operation with no operands and no modifiers.
    pub const fn new(op: Op, encoding: Encoding, size: u8) -> Self {
        Self {
            op,
            encoding,
            size,
            suffixed: false,
            vdst: Operand::NONE,
            sdst: Operand::NONE,
            src: [Operand::NONE; 3],
            addr: Operand::NONE,
            data: Operand::NONE,
            data1: Operand::NONE,
            base: Operand::NONE,
            soffset: Operand::NONE,
            offset: 0,
            offset1: 0,
            simm16: 0,
            clamp: false,
            omod: 0,
            op_sel: 0,
            op_sel_hi: 0,
            neg_lo: 0,
            neg_hi: 0,
            sdwa: None,
            dpp: None,
            cbsz: 0,
            abid: 0,
            blgp: 0,
            glc: false,
            slc: false,
            scc: false,
            gds: false,
            lds: false,
            offen: false,
            idxen: false,
            data_format: 0,
            number_format: 0,
            has_offset: false,
        }
    }
}

/// What an SDWA instruction does with the bits of its destination that it doesn't select.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unused {
    Pad,
    SignExtend,
    Preserve,
}

/// Takes `src[0]` from another lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpp {
    pub control: DppControl,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// A source lane that is out of range or inactive reads as zero, instead of disabling the write.
    pub bound_ctrl: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DppControl {
    /// Two bits for each lane of a quad, the first lane's lowest.
    QuadPerm(u8),
    RowShl(u8),
    RowShr(u8),
    RowRor(u8),
    WaveShl1,
    WaveRol1,
    WaveShr1,
    WaveRor1,
    RowMirror,
    RowHalfMirror,
    RowBcast15,
    RowBcast31,
    RowNewBcast(u8),
}
