//! The steps around a division by Newton's method, and the digits of 2/π for reducing an angle.
//!
//! A compiler scales both terms, refines a reciprocal, undoes the scaling in the last multiply and
//! add, and mends the special cases. Together they give the correctly rounded quotient.

use super::{
    format::{Format, Rounding},
    kernel::Lane,
    value::Float,
};

/// The exponent by which terms are scaled.
#[inline(always)]
fn step<F: Float>() -> i32 {
    if F::FORMAT == Format::Double { 128 } else { 64 }
}

/// Scales `term`, which is one of the other two, so that no step overflows or loses digits. The flag
/// says that only one of them is scaled, and so the quotient too.
#[inline(always)]
pub(super) fn scale<F: Float>(term: F, denominator: F, numerator: F) -> (F, bool) {
    let far = (F::FORMAT.bias() + 1) / 4 * 3;
    let difference = numerator.exponent() - denominator.exponent();
    let reciprocal_is_tiny = denominator.exponent() >= 2 * F::FORMAT.bias() - 1;
    let only = |chosen: F| i32::from(term.wide() == chosen.wide());
    let direction = if difference >= far {
        only(denominator)
    } else if difference <= -far {
        if reciprocal_is_tiny { -only(denominator) } else { only(numerator) }
    } else if reciprocal_is_tiny {
        -1
    } else {
        i32::from((denominator.exponent() == 0) | (numerator.exponent() <= F::FORMAT.fraction() as i32 + 1))
    };
    let zero = (denominator.wide() == 0.0) | (numerator.wide() == 0.0);
    let factor =
        F::of_bits(u64::from((F::FORMAT.bias() + direction * step::<F>()) as u32) << F::FORMAT.fraction());
    let scaled = if zero { F::of_bits(F::FORMAT.invalid()) } else { F::nearest(term.wide() * factor.wide()) };
    (scaled, !zero & (difference.abs() >= far))
}

/// The last multiply and add. A scaled quotient is either huge or tiny, which tells the way back.
#[inline(always)]
pub(super) fn finish<F: Float>(lane: Lane, a: F, b: F, quotient: F) -> F {
    if !lane.flag {
        lane.fma(a, b, quotient)
    } else if lane.hurried {
        F::undecided()
    } else {
        let scale = if quotient.exponent() > F::FORMAT.bias() { step::<F>() } else { -step::<F>() };
        lane.exactly([a.wide(), b.wide(), quotient.wide()], scale)
    }
}

#[inline(always)]
pub(super) fn fix_up<F: Float>(lane: Lane, quotient: F, denominator: F, numerator: F) -> F {
    let format = F::FORMAT;
    let magnitude = |term: F| F::of_bits(term.bits() & !format.sign());
    let (over, under, quotient) =
        (magnitude(numerator).wide(), magnitude(denominator).wide(), magnitude(quotient));
    let signed = |bits: u64| F::of_bits(bits | (numerator.bits() ^ denominator.bits()) & format.sign());
    let vanishes = numerator.exponent() - denominator.exponent() < -format.bias() - format.fraction() as i32;
    let is_ordinary = (over > 0.0) & (over < f64::INFINITY) & (under > 0.0) & (under < f64::INFINITY);
    let is_hard = is_ordinary & (vanishes | (quotient.exponent() > 2 * format.bias()));
    if is_hard && !lane.hurried {
        return lane.scaled_exactly(signed(format.one()).wide(), if vanishes { -4096 } else { 4096 });
    }
    let (zero, infinity, nan) = (signed(0), signed(format.infinity()), signed(format.invalid()));
    let special = if over < under {
        zero
    } else if over > under {
        infinity
    } else {
        nan
    };
    if is_hard {
        F::undecided()
    } else if is_ordinary {
        signed(quotient.bits())
    } else {
        special
    }
}

/// The first 1,201 binary digits of 2/π, which are all that hardware has.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
    0x5603_3046_fc7b_0000,
];

/// A run of 53 digits of 2/π, after those that only add whole turns to a product with `angle`.
#[inline(never)]
pub(super) fn two_over_pi(angle: f64, segment: u32) -> f64 {
    let skipped = (segment % 32) as i32 * 53 + (angle.exponent() - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let digits = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64) >> (128 - 53);
    // For the largest angles the digits would be denormal.
    let raised = if angle.exponent() >= 1968 { 128 } else { 0 };
    f64::from_bits(Format::Double.fused(
        [digits as u64 as f64, 1.0, 0.0],
        raised - 53 - skipped,
        Rounding::Zero,
    ))
}
