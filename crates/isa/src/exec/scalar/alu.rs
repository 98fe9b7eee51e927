//! Scalar arithmetic, logic and comparisons.
//!
//! Values travel as `u64`, extended with zeros and cut to the destination's width, so that one
//! closure serves both widths of an operation wherever the width makes no difference.

use super::Destination;
use crate::{
    Encoding, Instruction, Op,
    exec::{Wave, source::Source, sreg, step::Step},
};

struct Operands {
    d: Option<Destination>,
    a: Source,
    b: Source,
}

impl Operands {
    /// An operation that may read and write SCC.
    fn with_scc(self, f: impl Fn(u64, u64, &mut bool) -> u64 + Send + Sync + 'static) -> Option<Step> {
        let (d, a, b) = (self.d?, self.a, self.b);
        Some(Step::plain(move |wave| {
            let value = f(a.read64(wave), b.read64(wave), &mut wave.scc);
            d.write(wave, value);
        }))
    }

    /// One that leaves SCC alone.
    fn value(self, f: impl Fn(u64, u64) -> u64 + Send + Sync + 'static) -> Option<Step> {
        self.with_scc(move |a, b, _| f(a, b))
    }

    /// One that gives 32 bits and SCC.
    fn flagged(self, f: impl Fn(u32, u32) -> (u32, bool) + Send + Sync + 'static) -> Option<Step> {
        self.with_scc(move |a, b, scc| {
            let value;
            (value, *scc) = f(a as u32, b as u32);
            value.into()
        })
    }

    /// One that sets SCC if its result isn't zero.
    fn nonzero(self, f: impl Fn(u64, u64) -> u64 + Send + Sync + 'static) -> Option<Step> {
        let (d, a, b) = (self.d?, self.a, self.b);
        Some(Step::plain(move |wave| {
            let value = f(a.read64(wave), b.read64(wave));
            wave.scc = d.write(wave, value) != 0;
        }))
    }

    /// One that also reads its destination: `f` gets that, the source and SCC.
    fn modify(self, f: impl Fn(u64, u64, bool) -> u64 + Send + Sync + 'static) -> Option<Step> {
        let (d, a) = (self.d?, self.a);
        Some(Step::plain(move |wave| {
            let value = f(d.read(wave), a.read64(wave), wave.scc);
            d.write(wave, value);
        }))
    }

    fn compare(self, f: impl Fn(u64, u64) -> bool + Send + Sync + 'static) -> Option<Step> {
        let (a, b) = (self.a, self.b);
        Some(Step::plain(move |wave| wave.scc = f(a.read64(wave), b.read64(wave))))
    }

    /// Sets exec from the source and exec. The destination gets the old mask if `save`, or else the new.
    fn exec(self, save: bool, f: impl Fn(u64, u64) -> u64 + Send + Sync + 'static) -> Option<Step> {
        let (d, a) = (self.d?, self.a);
        Some(Step::plain(move |wave| {
            let old = wave.exec();
            let new = f(a.read64(wave), old);
            d.write(wave, if save { old } else { new });
            wave.set_exec(new);
            wave.scc = new != 0;
        }))
    }
}

/// `None` for what isn't arithmetic.
pub(in crate::exec) fn prepare(instruction: &Instruction) -> Option<Step> {
    use Op::*;
    let op = instruction.op;
    let mut o = Operands {
        d: Destination::new(&instruction.sdst),
        a: Source::new(&instruction.src[0])?,
        b: Source::new(&instruction.src[1])?,
    };
    if instruction.encoding == Encoding::Sopk {
        let unsigned = op.mnemonic().ends_with("_u32");
        let constant = if unsigned { instruction.simm16.into() } else { instruction.simm16 as i16 as u32 };
        let place = if matches!(op, s_movk_i32 | s_cmovk_i32) { &mut o.a } else { &mut o.b };
        *place = Source::Constant(constant.into());
    }
    // The width of the operation, where that matters.
    let bits: u32 = if op.mnemonic().ends_with("64") { 64 } else { 32 };
    let position = move |value: u64| value as u32 & (bits - 1);
    match op {
        s_add_u32 => o.flagged(u32::overflowing_add),
        s_sub_u32 => o.flagged(u32::overflowing_sub),
        s_add_i32 | s_addk_i32 => {
            o.flagged(|a, b| (a.wrapping_add(b), (a as i32).overflowing_add(b as i32).1))
        }
        s_sub_i32 => o.flagged(|a, b| (a.wrapping_sub(b), (a as i32).overflowing_sub(b as i32).1)),
        s_addc_u32 => o.with_scc(|a, b, scc| carry(a.wrapping_add(b).wrapping_add((*scc).into()), scc)),
        s_subb_u32 => o.with_scc(|a, b, scc| carry(a.wrapping_sub(b).wrapping_sub((*scc).into()), scc)),
        s_lshl1_add_u32 | s_lshl2_add_u32 | s_lshl3_add_u32 | s_lshl4_add_u32 => {
            let shift = op.mnemonic().as_bytes()["s_lshl".len()] - b'0';
            o.with_scc(move |a, b, scc| carry((a << shift).wrapping_add(b), scc))
        }
        s_min_i32 => o.flagged(|a, b| choose(a, b, (a as i32) < b as i32)),
        s_min_u32 => o.flagged(|a, b| choose(a, b, a < b)),
        s_max_i32 => o.flagged(|a, b| choose(a, b, a as i32 > b as i32)),
        s_max_u32 => o.flagged(|a, b| choose(a, b, a > b)),
        s_abs_i32 => o.nonzero(|a, _| (a as i32).unsigned_abs().into()),
        s_absdiff_i32 => o.nonzero(|a, b| (a.wrapping_sub(b) as i32).unsigned_abs().into()),
        s_mul_i32 | s_mulk_i32 => o.value(u64::wrapping_mul),
        s_mul_hi_u32 => o.value(|a, b| a.wrapping_mul(b) >> 32),
        s_mul_hi_i32 => o.value(|a, b| (signed(a, 32) * signed(b, 32)) as u64 >> 32),

        s_mov_b32 | s_mov_b64 | s_movk_i32 => o.value(|a, _| a),
        s_cmov_b32 | s_cmov_b64 | s_cmovk_i32 => o.modify(|d, a, scc| if scc { a } else { d }),
        s_cselect_b32 | s_cselect_b64 => o.with_scc(|a, b, scc| if *scc { a } else { b }),
        s_sext_i32_i8 => o.value(|a, _| a as i8 as u64),
        s_sext_i32_i16 => o.value(|a, _| a as i16 as u64),
        s_pack_ll_b32_b16 => o.value(|a, b| a & 0xffff | b << 16),
        s_pack_lh_b32_b16 => o.value(|a, b| a & 0xffff | b & 0xffff_0000),
        s_pack_hh_b32_b16 => o.value(|a, b| a >> 16 | b & 0xffff_0000),
        s_movrels_b32 | s_movrels_b64 | s_movreld_b32 | s_movreld_b64 => move_relative(op, o.d?, o.a),

        s_not_b32 | s_not_b64 => o.nonzero(|a, _| !a),
        s_and_b32 | s_and_b64 => o.nonzero(|a, b| a & b),
        s_or_b32 | s_or_b64 => o.nonzero(|a, b| a | b),
        s_xor_b32 | s_xor_b64 => o.nonzero(|a, b| a ^ b),
        s_andn2_b32 | s_andn2_b64 => o.nonzero(|a, b| a & !b),
        s_orn2_b32 | s_orn2_b64 => o.nonzero(|a, b| a | !b),
        s_nand_b32 | s_nand_b64 => o.nonzero(|a, b| !(a & b)),
        s_nor_b32 | s_nor_b64 => o.nonzero(|a, b| !(a | b)),
        s_xnor_b32 | s_xnor_b64 => o.nonzero(|a, b| !(a ^ b)),

        s_and_saveexec_b64 => o.exec(true, |a, exec| a & exec),
        s_or_saveexec_b64 => o.exec(true, |a, exec| a | exec),
        s_xor_saveexec_b64 => o.exec(true, |a, exec| a ^ exec),
        s_andn1_saveexec_b64 | s_andn1_wrexec_b64 => o.exec(op == s_andn1_saveexec_b64, |a, exec| !a & exec),
        s_andn2_saveexec_b64 | s_andn2_wrexec_b64 => o.exec(op == s_andn2_saveexec_b64, |a, exec| a & !exec),
        s_orn1_saveexec_b64 => o.exec(true, |a, exec| !a | exec),
        s_orn2_saveexec_b64 => o.exec(true, |a, exec| a | !exec),
        s_nand_saveexec_b64 => o.exec(true, |a, exec| !(a & exec)),
        s_nor_saveexec_b64 => o.exec(true, |a, exec| !(a | exec)),
        s_xnor_saveexec_b64 => o.exec(true, |a, exec| !(a ^ exec)),

        s_lshl_b32 | s_lshl_b64 => o.nonzero(move |a, b| a << position(b)),
        s_lshr_b32 | s_lshr_b64 => o.nonzero(move |a, b| a >> position(b)),
        s_ashr_i32 | s_ashr_i64 => o.nonzero(move |a, b| (signed(a, bits) >> position(b)) as u64),
        s_bfm_b32 | s_bfm_b64 => o.value(move |a, b| ((1 << position(a)) - 1) << position(b)),
        s_bfe_u32 | s_bfe_u64 => o.nonzero(move |a, b| match field_width(b) {
            0 => 0,
            width => a >> position(b) & u64::MAX >> (64 - width),
        }),
        s_bfe_i32 | s_bfe_i64 => o.nonzero(move |a, b| match field_width(b) {
            0 => 0,
            width => signed((signed(a, bits) >> position(b)) as u64, width) as u64,
        }),
        s_bitset0_b32 | s_bitset0_b64 => o.modify(move |d, a, _| d & !(1 << position(a))),
        s_bitset1_b32 | s_bitset1_b64 => o.modify(move |d, a, _| d | 1 << position(a)),
        s_brev_b32 | s_brev_b64 => o.value(move |a, _| a.reverse_bits() >> (64 - bits)),
        s_bcnt0_i32_b32 | s_bcnt0_i32_b64 => o.nonzero(move |a, _| (!a << (64 - bits)).count_ones().into()),
        s_bcnt1_i32_b32 | s_bcnt1_i32_b64 => o.nonzero(|a, _| a.count_ones().into()),
        s_ff0_i32_b32 | s_ff0_i32_b64 => o.value(move |a, _| found(a.trailing_ones(), bits)),
        s_ff1_i32_b32 | s_ff1_i32_b64 => o.value(move |a, _| found(a.trailing_zeros(), bits)),
        s_flbit_i32_b32 | s_flbit_i32_b64 => {
            o.value(move |a, _| found((a << (64 - bits)).leading_zeros(), bits))
        }
        s_flbit_i32 | s_flbit_i32_i64 => o.value(move |a, _| {
            let unlike_sign = if signed(a, bits) < 0 { !a } else { a };
            found((unlike_sign << (64 - bits)).leading_zeros(), bits)
        }),
        s_wqm_b32 | s_wqm_b64 => o.nonzero(|a, _| active_quads(a).map(|quad| 0xf << (4 * quad)).sum()),
        s_quadmask_b32 | s_quadmask_b64 => o.nonzero(|a, _| active_quads(a).map(|quad| 1 << quad).sum()),
        s_bitreplicate_b64_b32 => o.value(|a, _| (0..32).map(|bit| ((a >> bit & 1) * 3) << (2 * bit)).sum()),

        s_cmp_eq_i32 | s_cmp_eq_u32 | s_cmp_eq_u64 | s_cmpk_eq_i32 | s_cmpk_eq_u32 => {
            o.compare(|a, b| a == b)
        }
        s_cmp_lg_i32 | s_cmp_lg_u32 | s_cmp_lg_u64 | s_cmpk_lg_i32 | s_cmpk_lg_u32 => {
            o.compare(|a, b| a != b)
        }
        s_cmp_gt_i32 | s_cmpk_gt_i32 => o.compare(|a, b| a as i32 > b as i32),
        s_cmp_ge_i32 | s_cmpk_ge_i32 => o.compare(|a, b| a as i32 >= b as i32),
        s_cmp_lt_i32 | s_cmpk_lt_i32 => o.compare(|a, b| (a as i32) < b as i32),
        s_cmp_le_i32 | s_cmpk_le_i32 => o.compare(|a, b| a as i32 <= b as i32),
        s_cmp_gt_u32 | s_cmpk_gt_u32 => o.compare(|a, b| a > b),
        s_cmp_ge_u32 | s_cmpk_ge_u32 => o.compare(|a, b| a >= b),
        s_cmp_lt_u32 | s_cmpk_lt_u32 => o.compare(|a, b| a < b),
        s_cmp_le_u32 | s_cmpk_le_u32 => o.compare(|a, b| a <= b),
        s_bitcmp0_b32 | s_bitcmp0_b64 => o.compare(move |a, b| a >> position(b) & 1 == 0),
        s_bitcmp1_b32 | s_bitcmp1_b64 => o.compare(move |a, b| a >> position(b) & 1 == 1),
        _ => None,
    }
}

/// Sets SCC if the value has left 32 bits.
fn carry(value: u64, scc: &mut bool) -> u64 {
    *scc = value >> 32 != 0;
    value
}

fn choose(a: u32, b: u32, first: bool) -> (u32, bool) {
    (if first { a } else { b }, first)
}

/// The low 1 to 64 `bits` as a signed number.
fn signed(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

fn field_width(control: u64) -> u32 {
    (control as u32 >> 16 & 0x7f).min(64)
}

/// A search that ran off the end gives -1.
fn found(position: u32, bits: u32) -> u64 {
    if position < bits { position.into() } else { u64::MAX }
}

fn active_quads(mask: u64) -> impl Iterator<Item = u32> {
    (0..16).filter(move |quad| mask >> (4 * quad) & 0xf != 0)
}

/// Adds `m0` to one register's number. Beyond the plain registers, `s0` is read and nothing is written.
fn move_relative(op: Op, d: Destination, source: Source) -> Option<Step> {
    let moved = move |number: u8, wave: &Wave| {
        let number = u32::from(number).wrapping_add(wave.m0());
        (number < u32::from(sreg::FLAT_SCRATCH) - u32::from(d.wide)).then_some(number as u8)
    };
    Some(match (op, source) {
        (Op::s_movreld_b32 | Op::s_movreld_b64, _) => Step::plain(move |wave| {
            if let Some(number) = moved(d.number, wave) {
                Destination { number, ..d }.write(wave, source.read64(wave));
            }
        }),
        (_, Source::Register(number) | Source::Pair(number)) => Step::plain(move |wave| {
            d.write(wave, wave.scalar64(moved(number, wave).unwrap_or(0)));
        }),
        _ => return None,
    })
}
