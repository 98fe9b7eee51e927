//! The functions that hardware only approximates, to about twelve digits and without the C library.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2, TAU};

use super::{arithmetic::frexp, value::power_of_two};

/// `1 / n!`
const RECIPROCAL_FACTORIALS: [f64; 18] = {
    let mut terms = [1.0; 18];
    let mut n = 1;
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as f64;
        n += 1;
    }
    terms
};

/// The polynomial in `x` with the coefficients `coefficient(0..terms)`.
#[inline(always)]
fn series(x: f64, terms: usize, coefficient: impl Fn(usize) -> f64) -> f64 {
    let mut sum = coefficient(terms - 1);
    for n in 2..terms + 1 {
        sum = sum * x + coefficient(terms - n);
    }
    sum
}

/// Good for results that a float can hold; beyond that, far enough to overflow or vanish.
#[inline(always)]
pub(super) fn exp2(x: f64) -> f64 {
    let x = x.clamp(-200.0, 200.0);
    let shifted = x + 1.5 * power_of_two(52);
    let whole = shifted - 1.5 * power_of_two(52);
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    series((x - whole) * LN_2, 11, |n| RECIPROCAL_FACTORIALS[n]) * scale
}

#[inline(always)]
pub(super) fn log2(x: f64) -> f64 {
    let (fraction, exponent) = frexp(x);
    let (fraction, exponent) =
        if fraction < SQRT_2 / 2.0 { (fraction * 2.0, exponent - 1) } else { (fraction, exponent) };
    let ratio = (fraction - 1.0) / (fraction + 1.0);
    let ordinary =
        f64::from(exponent) + ratio * series(ratio * ratio, 8, |n| 2.0 * LOG2_E / (2 * n + 1) as f64);
    let special = if x == 0.0 {
        f64::NEG_INFINITY
    } else if x > 0.0 {
        x
    } else {
        f64::NAN
    };
    if x > 0.0 && x < f64::INFINITY { ordinary } else { special }
}

/// The sine of an angle in turns.
#[inline(always)]
pub(super) fn sin(turns: f64) -> f64 {
    let near = turns - turns.round_ties_even();
    let folded = if near.abs() > 0.25 { 0.5f64.copysign(near) - near } else { near };
    if turns == 0.0 { turns } else { quarter_sine(folded) }
}

/// The cosine of an angle in turns.
#[inline(always)]
pub(super) fn cos(turns: f64) -> f64 {
    quarter_sine(0.25 - (turns - turns.round_ties_even()).abs())
}

#[inline(always)]
fn quarter_sine(turns: f64) -> f64 {
    let angle = turns * TAU;
    angle * series(-angle * angle, 9, |n| RECIPROCAL_FACTORIALS[2 * n + 1])
}
