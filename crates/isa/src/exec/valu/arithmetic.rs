//! Float arithmetic under MODE's rounding. Denormal modes and NaN payloads are the caller's concern.

use super::{
    format::{Format, Rounding},
    kernel::Lane,
    value::{Float, Half, power_of_two},
};
use crate::exec::wave::mode;

impl Format {
    /// Where MODE has this format's rounding. Its denormal bits are four higher.
    #[inline(always)]
    const fn field(self) -> u32 {
        if matches!(self, Format::Single) { 0 } else { 2 }
    }

    /// The bits of MODE that are all clear when results round to nearest and overflow to infinity.
    #[inline(always)]
    pub const fn rounding_bits(self) -> u32 {
        3 << self.field() | if matches!(self, Format::Half) { mode::FP16_OVERFLOW } else { 0 }
    }

    /// The bit of MODE that keeps denormal sources.
    #[inline(always)]
    pub const fn denormal_sources_bit(self) -> u32 {
        0x10 << self.field()
    }

    /// The bit of MODE that keeps denormal results.
    #[inline(always)]
    pub const fn denormal_results_bit(self) -> u32 {
        0x20 << self.field()
    }
}

impl Lane {
    #[inline(always)]
    fn rounds_as_host<F: Float>(self) -> bool {
        self.mode & F::FORMAT.rounding_bits() == 0
    }

    /// `(a * b + c) * 2^scale`, rounded once as MODE says.
    #[inline(never)]
    pub fn exactly<F: Float>(self, [a, b, c]: [f64; 3], scale: i32) -> F {
        if !(a.is_finite() && b.is_finite() && c.is_finite()) {
            return F::nearest(a.mul_add(b, c));
        }
        let format = F::FORMAT;
        let rounding = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero];
        let bits = format.fused([a, b, c], scale, rounding[(self.mode >> format.field()) as usize % 4]);
        let saturates = format == Format::Half && self.mode & mode::FP16_OVERFLOW != 0;
        F::of_bits(bits - u64::from(saturates && bits & !format.sign() == format.infinity()))
    }

    /// `value * 2^scale`, rounded once as MODE says.
    #[inline(always)]
    pub fn scaled_exactly<F: Float>(self, value: f64, scale: i32) -> F {
        self.exactly([value, 1.0, 0f64.copysign(value)], scale)
    }

    #[inline(always)]
    pub fn round<F: Float>(self, exact: f64) -> F {
        if self.rounds_as_host::<F>() { F::nearest(exact) } else { self.scaled_exactly(exact, 0) }
    }

    #[inline(always)]
    pub fn narrow(self, a: f32) -> Half {
        if self.rounds_as_host::<Half>() {
            Half::nearest_to_single(a)
        } else {
            self.scaled_exactly(a.wide(), 0)
        }
    }

    #[inline(always)]
    pub fn add<F: Float>(self, a: F, b: F) -> F {
        let (a, b) = (a.wide(), b.wide());
        if self.rounds_as_host::<F>() { nearest(a + b) } else { self.exactly([a, 1.0, b], 0) }
    }

    #[inline(always)]
    pub fn mul<F: Float>(self, a: F, b: F) -> F {
        let (a, b) = (a.wide(), b.wide());
        if self.rounds_as_host::<F>() {
            nearest(a * b)
        } else {
            self.exactly([a, b, 0f64.copysign(a * b)], 0)
        }
    }

    /// Zero times anything is zero.
    #[inline(always)]
    pub fn mul_legacy(self, a: f32, b: f32) -> f32 {
        if a == 0.0 || b == 0.0 { 0.0 } else { self.mul(a, b) }
    }

    #[inline(always)]
    pub fn fma<F: Float>(self, a: F, b: F, c: F) -> F {
        if self.rounds_as_host::<F>() {
            a.fused(b, c)
        } else {
            self.exactly([a.wide(), b.wide(), c.wide()], 0)
        }
    }

    /// The sum of an unfused multiply and add, which never keeps denormals.
    #[inline(always)]
    pub fn add_flushed<F: Float>(self, product: F, c: F) -> F {
        self.add(product.flushed(), c.flushed()).flushed()
    }

    #[inline(always)]
    pub fn ldexp<F: Float>(self, a: F, exponent: i32) -> F {
        if !self.hurried {
            return self.scaled_exactly(a.wide(), exponent.clamp(-4096, 4096));
        }
        let reach = if F::FORMAT == Format::Double { 1022 } else { 512 };
        let limited = exponent.clamp(-reach, reach);
        let hard = F::FORMAT == Format::Double && limited != exponent;
        if hard { F::undecided() } else { F::nearest(a.wide() * power_of_two(limited)) }
    }

    /// Always below one.
    #[inline(always)]
    pub fn fract<F: Float>(self, a: F) -> F {
        let rest = self.add(a, F::nearest(-a.wide().floor()));
        if rest.wide() >= 1.0 { F::of_bits(F::FORMAT.one() - 1) } else { rest }
    }

    /// Negative zero is the lesser zero.
    #[inline(always)]
    pub fn min<F: Float>(self, a: F, b: F) -> F {
        let tie = F::of_bits(a.bits() | b.bits());
        self.unless_nan(
            a,
            b,
            if a.wide() == b.wide() {
                tie
            } else if a.wide() < b.wide() {
                a
            } else {
                b
            },
        )
    }

    #[inline(always)]
    pub fn max<F: Float>(self, a: F, b: F) -> F {
        let tie = F::of_bits(a.bits() & b.bits());
        self.unless_nan(
            a,
            b,
            if a.wide() == b.wide() {
                tie
            } else if a.wide() > b.wide() {
                a
            } else {
                b
            },
        )
    }

    /// With any NaN, the least.
    #[inline(always)]
    pub fn median<F: Float>(self, a: F, b: F, c: F) -> F {
        let least = self.min(a, b);
        let any_nan = a.wide().is_nan() | b.wide().is_nan() | c.wide().is_nan();
        if any_nan { self.min(least, c) } else { self.max(least, self.min(self.max(a, b), c)) }
    }

    /// A NaN loses to a number, except a signalling one in IEEE mode.
    #[inline(always)]
    fn unless_nan<F: Float>(self, a: F, b: F, choice: F) -> F {
        let (a_is_nan, b_is_nan) = (a.wide().is_nan(), b.wide().is_nan());
        let signals = |value: F| value.wide().is_nan() && value.bits() & F::FORMAT.quiet() == 0;
        if !(a_is_nan | b_is_nan) {
            choice
        } else if self.hurried {
            F::undecided()
        } else if self.mode & mode::IEEE != 0 && (signals(a) || signals(b)) {
            F::of_bits(F::FORMAT.invalid())
        } else if b_is_nan {
            a
        } else {
            b
        }
    }
}

/// Rounds a sum or a product of two `F`. For halves, a single has the digits to stand between.
#[inline(always)]
fn nearest<F: Float>(value: f64) -> F {
    if F::FORMAT == Format::Half { F::nearest_to_single(value as f32) } else { F::nearest(value) }
}

/// The fraction in [0.5, 1) and its exponent. Zero, infinity and NaN are themselves, with exponent 0.
#[inline(always)]
pub(super) fn frexp<F: Float>(a: F) -> (F, i32) {
    let a = a.wide();
    let (normal, raised) = if a.abs() < f64::MIN_POSITIVE { (a * power_of_two(64), 64) } else { (a, 0) };
    let fraction = f64::from_bits(normal.to_bits() & !(0x7ff << 52) | 1022 << 52);
    let ordinary = a != 0.0 && a.is_finite();
    (
        F::nearest(if ordinary { fraction } else { a }),
        if ordinary { normal.exponent() - 1022 - raised } else { 0 },
    )
}

/// The bits of a whole number after it is limited to a range. NaN gives zero.
#[inline(always)]
pub(super) fn saturate(whole: f64, least: impl Into<f64>, most: impl Into<f64>) -> u32 {
    let limited = if whole.is_nan() { 0.0 } else { whole.clamp(least.into(), most.into()) };
    // Unlike `as`, this vectorises.
    (limited + 1.5 * power_of_two(52)).to_bits() as u32
}
