//! Moves, and integer and bit arithmetic. A packed operation shares the row of its 16-bit form.

use super::{
    kernel::{Kernel, Lane, kernel, kernels},
    value::Value,
};
use crate::Op;

pub(super) fn find(op: Op) -> Option<Kernel> {
    kernels! { op, lane;
        v_mov_b32 | v_pk_mov_b32 (a: u32) => a;
        v_cndmask_b32 (a: u32, b: u32) => if lane.flag { b } else { a };

        v_add_u32 (a: u32, b: u32) => lane.fit::<u32>(n(a) + n(b));
        v_sub_u32 (a: u32, b: u32) => lane.fit::<u32>(n(a) - n(b));
        v_subrev_u32 (a: u32, b: u32) => lane.fit::<u32>(n(b) - n(a));
        v_add_i32 (a: i32, b: i32) => lane.fit::<i32>(n(a) + n(b));
        v_sub_i32 (a: i32, b: i32) => lane.fit::<i32>(n(a) - n(b));
        v_add_co_u32 (a: u32, b: u32) => lane.carry(a, b, false);
        v_addc_co_u32 (a: u32, b: u32) => lane.carry(a, b, lane.flag);
        v_sub_co_u32 (a: u32, b: u32) => lane.borrow(a, b, false);
        v_subb_co_u32 (a: u32, b: u32) => lane.borrow(a, b, lane.flag);
        v_subrev_co_u32 (a: u32, b: u32) => lane.borrow(b, a, false);
        v_subbrev_co_u32 (a: u32, b: u32) => lane.borrow(b, a, lane.flag);
        v_add3_u32 (a: u32, b: u32, c: u32) => a.wrapping_add(b).wrapping_add(c);
        v_xad_u32 (a: u32, b: u32, c: u32) => (a ^ b).wrapping_add(c);
        v_lshl_add_u32 (a: u32, b: u32, c: u32) => a.wrapping_shl(b).wrapping_add(c);
        v_add_lshl_u32 (a: u32, b: u32, c: u32) => a.wrapping_add(b).wrapping_shl(c);

        v_mul_lo_u32 (a: u32, b: u32) => a.wrapping_mul(b);
        v_mul_hi_u32 (a: u32, b: u32) => ((u64::from(a) * u64::from(b)) >> 32) as u32;
        v_mul_hi_i32 (a: i32, b: i32) => ((n(a) * n(b)) >> 32) as i32;
        v_mul_u32_u24 (a: u32, b: u32) => lane.fit::<u32>(u24(a) * u24(b));
        v_mul_i32_i24 (a: i32, b: i32) => lane.fit::<i32>(i24(a) * i24(b));
        v_mul_hi_u32_u24 (a: u32, b: u32) => ((u24(a) * u24(b)) >> 32) as u32;
        v_mul_hi_i32_i24 (a: i32, b: i32) => ((i24(a) * i24(b)) >> 32) as i32;
        v_mad_u32_u24 (a: u32, b: u32, c: u32) => lane.fit::<u32>(u24(a) * u24(b) + n(c));
        v_mad_i32_i24 (a: i32, b: i32, c: i32) => lane.fit::<i32>(i24(a) * i24(b) + n(c));
        v_mad_u32_u16 (a: u16, b: u16, c: u32) => lane.fit::<u32>(n(a) * n(b) + n(c));
        v_mad_i32_i16 (a: i16, b: i16, c: i32) => lane.fit::<i32>(n(a) * n(b) + n(c));
        v_mad_u64_u32 (a: u32, b: u32, c: u64) => {
            let sum = (u64::from(a) * u64::from(b)).wrapping_add(c);
            (if lane.clamp && sum < c { u64::MAX } else { sum }, sum < c)
        };
        // The flag is bit 64 of the exact sum, and so its sign.
        v_mad_i64_i32 (a: i32, b: i32, c: i64) => {
            let product = n(a) * n(b);
            (if lane.clamp { product.saturating_add(c) } else { product.wrapping_add(c) }, c < -product)
        };

        v_min_u32 (a: u32, b: u32) => a.min(b);
        v_min_i32 (a: i32, b: i32) => a.min(b);
        v_max_u32 (a: u32, b: u32) => a.max(b);
        v_max_i32 (a: i32, b: i32) => a.max(b);
        v_min3_u32 (a: u32, b: u32, c: u32) => a.min(b).min(c);
        v_min3_i32 (a: i32, b: i32, c: i32) => a.min(b).min(c);
        v_max3_u32 (a: u32, b: u32, c: u32) => a.max(b).max(c);
        v_max3_i32 (a: i32, b: i32, c: i32) => a.max(b).max(c);
        v_med3_u32 (a: u32, b: u32, c: u32) => median(a, b, c);
        v_med3_i32 (a: i32, b: i32, c: i32) => median(a, b, c);

        v_not_b32 (a: u32) => !a;
        v_and_b32 (a: u32, b: u32) => a & b;
        v_or_b32 (a: u32, b: u32) => a | b;
        v_xor_b32 (a: u32, b: u32) => a ^ b;
        v_xnor_b32 (a: u32, b: u32) => !(a ^ b);
        v_or3_b32 (a: u32, b: u32, c: u32) => a | b | c;
        v_and_or_b32 (a: u32, b: u32, c: u32) => a & b | c;
        v_lshl_or_b32 (a: u32, b: u32, c: u32) => a.wrapping_shl(b) | c;
        v_lshlrev_b32 (a: u32, b: u32) => b.wrapping_shl(a);
        v_lshrrev_b32 (a: u32, b: u32) => b.wrapping_shr(a);
        v_ashrrev_i32 (a: u32, b: i32) => b.wrapping_shr(a);
        v_lshlrev_b64 (a: u32, b: u64) => shift_left(b, a);
        v_lshrrev_b64 (a: u32, b: u64) => b.wrapping_shr(a);
        v_ashrrev_i64 (a: u32, b: i64) => b.wrapping_shr(a);
        v_alignbit_b32 (a: u32, b: u32, c: u32) => funnel(a, b, c % 32);
        v_alignbyte_b32 (a: u32, b: u32, c: u32) => funnel(a, b, c % 4 * 8);
        v_bfm_b32 (a: u32, b: u32) => ones(a).wrapping_shl(b);
        v_bfi_b32 (a: u32, b: u32, c: u32) => a & b | !a & c;
        v_bfe_u32 (a: u32, b: u32, c: u32) => a.wrapping_shr(b) & ones(c);
        v_bfe_i32 (a: i32, b: u32, c: u32) => {
            let unused = c.wrapping_neg();
            if c & 31 == 0 { 0 } else { a.wrapping_shr(b).wrapping_shl(unused).wrapping_shr(unused) }
        };
        v_bfrev_b32 (a: u32) => a.reverse_bits();
        v_ffbh_u32 (a: u32) => if a == 0 { u32::MAX } else { a.leading_zeros() };
        v_ffbl_b32 (a: u32) => if a == 0 { u32::MAX } else { a.trailing_zeros() };
        v_ffbh_i32 (a: i32) => if a == a >> 31 { u32::MAX } else { (a ^ a >> 31).leading_zeros() };
        v_bcnt_u32_b32 (a: u32, b: u32) => b.wrapping_add(a.count_ones());
        v_mbcnt_lo_u32_b32 (a: u32, b: u32) => b.wrapping_add((a & lane.below() as u32).count_ones());
        v_mbcnt_hi_u32_b32 (a: u32, b: u32) => b.wrapping_add((a & (lane.below() >> 32) as u32).count_ones());
        v_perm_b32 (a: u32, b: u32, c: u32) => {
            pick(a, b, c) | pick(a, b, c >> 8) << 8 | pick(a, b, c >> 16) << 16 | pick(a, b, c >> 24) << 24
        };

        v_add_u16 | v_pk_add_u16 (a: u16, b: u16) => lane.fit::<u16>(n(a) + n(b));
        v_add_i16 | v_pk_add_i16 (a: i16, b: i16) => lane.fit::<i16>(n(a) + n(b));
        v_sub_u16 | v_pk_sub_u16 (a: u16, b: u16) => lane.fit::<u16>(n(a) - n(b));
        v_sub_i16 | v_pk_sub_i16 (a: i16, b: i16) => lane.fit::<i16>(n(a) - n(b));
        v_subrev_u16 (a: u16, b: u16) => lane.fit::<u16>(n(b) - n(a));
        v_mul_lo_u16 | v_pk_mul_lo_u16 (a: u16, b: u16) => lane.fit::<u16>(n(a) * n(b));
        v_mad_u16 | v_mad_legacy_u16 | v_pk_mad_u16 (a: u16, b: u16, c: u16) => lane.fit::<u16>(n(a) * n(b) + n(c));
        v_mad_i16 | v_mad_legacy_i16 | v_pk_mad_i16 (a: i16, b: i16, c: i16) => lane.fit::<i16>(n(a) * n(b) + n(c));
        v_lshlrev_b16 | v_pk_lshlrev_b16 (a: u16, b: u16) => (u32::from(b) << (a % 16)) as u16;
        v_lshrrev_b16 | v_pk_lshrrev_b16 (a: u16, b: u16) => b >> (a % 16);
        v_ashrrev_i16 | v_pk_ashrrev_i16 (a: u16, b: i16) => b >> (a % 16);
        v_min_u16 | v_pk_min_u16 (a: u16, b: u16) => a.min(b);
        v_min_i16 | v_pk_min_i16 (a: i16, b: i16) => a.min(b);
        v_max_u16 | v_pk_max_u16 (a: u16, b: u16) => a.max(b);
        v_max_i16 | v_pk_max_i16 (a: i16, b: i16) => a.max(b);
        v_min3_u16 (a: u16, b: u16, c: u16) => a.min(b).min(c);
        v_min3_i16 (a: i16, b: i16, c: i16) => a.min(b).min(c);
        v_max3_u16 (a: u16, b: u16, c: u16) => a.max(b).max(c);
        v_max3_i16 (a: i16, b: i16, c: i16) => a.max(b).max(c);
        v_med3_u16 (a: u16, b: u16, c: u16) => median(a, b, c);
        v_med3_i16 (a: i16, b: i16, c: i16) => median(a, b, c);

        v_cvt_pk_u16_u32 (a: u32, b: u32) => pair(a.min(0xffff), b.min(0xffff));
        v_cvt_pk_i16_i32 (a: i32, b: i32) => pair(a.clamp(-0x8000, 0x7fff), b.clamp(-0x8000, 0x7fff));
        v_sat_pk_u8_i16 (a: i32) => ((a << 16 >> 16).clamp(0, 255) | (a >> 16).clamp(0, 255) << 8) as u16;

        // The mean of each byte, without a carry into the next.
        v_lerp_u8 (a: u32, b: u32, c: u32) => (a & b) + ((a ^ b) >> 1 & 0x7f7f_7f7f) + ((a ^ b) & c & 0x0101_0101);
        v_sad_u8 (a: u32, b: u32, c: u32) => lane.fit::<u32>(distance::<8>(a, b, false) + n(c));
        v_msad_u8 (a: u32, b: u32, c: u32) => lane.fit::<u32>(distance::<8>(a, b, true) + n(c));
        v_sad_hi_u8 (a: u32, b: u32, c: u32) => lane.fit::<u32>((distance::<8>(a, b, false) << 16) + n(c));
        v_sad_u16 (a: u32, b: u32, c: u32) => lane.fit::<u32>(distance::<16>(a, b, false) + n(c));
        v_sad_u32 (a: u32, b: u32, c: u32) => lane.fit::<u32>(n(a.abs_diff(b)) + n(c));
        v_qsad_pk_u16_u8 (a: u64, b: u32, c: u64) => lane.four_distances(a, b, c, false);
        v_mqsad_pk_u16_u8 (a: u64, b: u32, c: u64) => lane.four_distances(a, b, c, true);
        // Half of it: the first two of the four sums, or with the flag the last two.
        v_mqsad_u32_u8 (a: u64, b: u32, c: u64) => {
            let a = if lane.flag { a >> 16 } else { a };
            let sum = |index: u32| distance::<8>((a >> (8 * index)) as u32, b, true) + n((c >> (32 * index)) as u32);
            lane.fit::<u32>(sum(0)).bits() | lane.fit::<u32>(sum(1)).bits() << 32
        };

        v_dot2_u32_u16 (a: u32, b: u32, c: u32) => lane.fit::<u32>(dot::<16, false>(a, b) + n(c));
        v_dot4_u32_u8 (a: u32, b: u32, c: u32) => lane.fit::<u32>(dot::<8, false>(a, b) + n(c));
        v_dot8_u32_u4 (a: u32, b: u32, c: u32) => lane.fit::<u32>(dot::<4, false>(a, b) + n(c));
        v_dot2_i32_i16 | v_dot2c_i32_i16 (a: u32, b: u32, c: i32) => lane.fit::<i32>(dot::<16, true>(a, b) + n(c));
        v_dot4_i32_i8 | v_dot4c_i32_i8 (a: u32, b: u32, c: i32) => lane.fit::<i32>(dot::<8, true>(a, b) + n(c));
        v_dot8_i32_i4 | v_dot8c_i32_i4 (a: u32, b: u32, c: i32) => lane.fit::<i32>(dot::<4, true>(a, b) + n(c));
    }
}

impl Lane {
    /// Saturates with `clamp`, and wraps without.
    #[inline(always)]
    fn fit<T: Value + Into<i64>>(self, exact: i64) -> T {
        let least = T::of_bits(1 << (T::SHAPE.bits - 1)).into().min(0);
        let most = least + (1 << T::SHAPE.bits) - 1;
        T::of_bits(if self.clamp { exact.clamp(least, most) } else { exact } as u64)
    }

    #[inline(always)]
    fn carry(self, a: u32, b: u32, carry: bool) -> (u32, bool) {
        (self.fit(n(a) + n(b) + n(carry)), (a > !b) | (a == !b) & carry)
    }

    #[inline(always)]
    fn borrow(self, a: u32, b: u32, borrow: bool) -> (u32, bool) {
        (self.fit(n(a) - n(b) - n(borrow)), (a < b) | (a == b) & borrow)
    }

    /// The mask of the lanes before this one.
    #[inline(always)]
    fn below(self) -> u64 {
        (1 << self.index) - 1
    }

    /// Adds to each 16-bit sum the distance of `reference` from the next window of four bytes.
    fn four_distances(self, bytes: u64, reference: u32, sums: u64, masked: bool) -> u64 {
        (0..4).fold(0, |result, index| {
            let distance = distance::<8>((bytes >> (8 * index)) as u32, reference, masked);
            result | self.fit::<u16>(distance + n((sums >> (16 * index)) as u16)).bits() << (16 * index)
        })
    }
}

/// The number itself, with room for exact sums and products.
#[inline(always)]
fn n(value: impl Into<i64>) -> i64 {
    value.into()
}

#[inline(always)]
fn u24(value: u32) -> i64 {
    n(value & 0xff_ffff)
}

#[inline(always)]
fn i24(value: i32) -> i64 {
    n(value << 8 >> 8)
}

#[inline(always)]
fn ones(count: u32) -> u32 {
    !u32::MAX.wrapping_shl(count)
}

#[inline(always)]
fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    a.min(b).max(a.max(b).min(c))
}

/// The low 16 bits of each, in one register.
#[inline(always)]
pub(super) fn pair(low: impl Value, high: impl Value) -> u32 {
    low.bits() as u32 & 0xffff | (high.bits() as u32) << 16
}

#[inline(always)]
fn funnel(high: u32, low: u32, shift: u32) -> u32 {
    low >> shift | high << 1 << (31 - shift)
}

/// By halves, as addresses need it often and the halves are in separate rows.
#[inline(always)]
fn shift_left(value: u64, count: u32) -> u64 {
    let (low, high) = (value as u32, (value >> 32) as u32);
    let (low, high) = (low.wrapping_shl(count), high.wrapping_shl(count) | low >> 1 >> (!count % 32));
    let (low, high) = if count & 32 == 0 { (low, high) } else { (0, low) };
    u64::from(low) | u64::from(high) << 32
}

/// The byte that the low byte of `selector` names: one of eight, the sign of an odd one, 0 or 255.
#[inline(always)]
fn pick(high: u32, low: u32, selector: u32) -> u32 {
    let selector = selector & 0xff;
    let index = if selector < 8 { selector } else { selector * 2 + 1 };
    let byte = (if index & 4 == 0 { low } else { high }) >> (index % 4 * 8) & 0xff;
    let filled = if selector < 12 { byte >= 0x80 } else { selector > 12 };
    if selector < 8 { byte } else { u32::from(filled) * 0xff }
}

/// Element `index` of a register of `BITS`-bit integers.
#[inline(always)]
pub(super) fn element<const BITS: u32, const SIGNED: bool>(packed: u32, index: u32) -> i32 {
    let top = packed << (32 - BITS - BITS * index);
    if SIGNED { top as i32 >> (32 - BITS) } else { (top >> (32 - BITS)) as i32 }
}

/// The sum of absolute differences. `masked` leaves out the elements whose reference is zero.
#[inline(always)]
fn distance<const BITS: u32>(values: u32, references: u32, masked: bool) -> i64 {
    let mut sum = 0;
    for index in 0..32 / BITS {
        let reference = element::<BITS, false>(references, index);
        let difference = element::<BITS, false>(values, index).abs_diff(reference);
        sum += if masked && reference == 0 { 0 } else { difference };
    }
    n(sum)
}

#[inline(always)]
fn dot<const BITS: u32, const SIGNED: bool>(a: u32, b: u32) -> i64 {
    let mut sum = 0;
    for index in 0..32 / BITS {
        sum += n(element::<BITS, SIGNED>(a, index)) * n(element::<BITS, SIGNED>(b, index));
    }
    sum
}
