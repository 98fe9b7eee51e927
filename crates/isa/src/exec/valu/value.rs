//! The types that a lane's operands have. All of it is free of branches, so that it vectorises.

use super::format::Format;

/// How a type lies in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    /// 0 for an operand that isn't there.
    pub bits: u8,
    pub format: Option<Format>,
}

impl Shape {
    #[inline(always)]
    pub const fn dwords(self) -> usize {
        self.bits.div_ceil(32) as usize
    }
}

pub(super) trait Value: Copy + 'static {
    const SHAPE: Shape;
    /// Ignores the bits above the type's own.
    fn of_bits(bits: u64) -> Self;
    /// Extended with zeros.
    fn bits(self) -> u64;
}

macro_rules! values {
    ($($type:ty: $width:literal, $format:expr, |$bits:pat_param| $decode:expr, |$value:pat_param| $encode:expr;)*) => {$(
        impl Value for $type {
            const SHAPE: Shape = Shape { bits: $width, format: $format };

            #[inline(always)]
            fn of_bits($bits: u64) -> Self {
                $decode
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                let $value = self;
                $encode
            }
        }
    )*};
}

values! {
    (): 0, None, |_| {}, |()| 0;
    u16: 16, None, |bits| bits as u16, |value| value.into();
    i16: 16, None, |bits| bits as i16, |value| (value as u16).into();
    u32: 32, None, |bits| bits as u32, |value| value.into();
    i32: 32, None, |bits| bits as i32, |value| (value as u32).into();
    u64: 64, None, |bits| bits, |value| value;
    i64: 64, None, |bits| bits as i64, |value| value as u64;
    Half: 16, Some(Format::Half), |bits| Half(bits as u32 & 0xffff), |value| value.0.into();
    f32: 32, Some(Format::Single), |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    f64: 64, Some(Format::Double), |bits| f64::from_bits(bits), |value| value.to_bits();
}

/// Arithmetic goes by way of `f64`, which has enough digits that rounding twice does no harm, and
/// which the compiler narrows again where it can.
pub(super) trait Float: Value {
    const FORMAT: Format = Self::SHAPE.format.unwrap();

    fn wide(self) -> f64;
    fn nearest(value: f64) -> Self;
    /// `self * b + c`, rounded once to nearest.
    fn fused(self, b: Self, c: Self) -> Self;

    #[inline(always)]
    fn nearest_to_single(value: f32) -> Self {
        Self::nearest(value.into())
    }

    /// The answer of a hurried lane to a hard case: a signalling NaN, which arithmetic never gives.
    #[inline(always)]
    fn undecided() -> Self {
        Self::of_bits(Self::FORMAT.infinity() | 1)
    }

    #[inline(always)]
    fn flushed(self) -> Self {
        Self::of_bits(Self::FORMAT.flush(self.bits()))
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self::of_bits(self.bits() ^ Self::FORMAT.sign())
    }

    /// The exponent's field, with its bias.
    #[inline(always)]
    fn exponent(self) -> i32 {
        ((self.bits() & Self::FORMAT.infinity()) >> Self::FORMAT.fraction()) as i32
    }
}

impl Float for f64 {
    #[inline(always)]
    fn wide(self) -> f64 {
        self
    }

    #[inline(always)]
    fn nearest(value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn fused(self, b: f64, c: f64) -> f64 {
        self.mul_add(b, c)
    }
}

impl Float for f32 {
    #[inline(always)]
    fn wide(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn nearest(value: f64) -> f32 {
        value as f32
    }

    #[inline(always)]
    fn fused(self, b: f32, c: f32) -> f32 {
        self.mul_add(b, c)
    }
}

/// A 16-bit float, held as wide as a lane so that vectors of it needn't be packed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Half(u32);

impl Half {
    #[inline(always)]
    pub fn single(self) -> f32 {
        let magnitude = self.0 & 0x7fff;
        let denormal = (magnitude as i32 as f32 * (1.0 / 16_777_216.0)).to_bits();
        let rebias = if magnitude >= 0x7c00 { 224 << 23 } else { 112 << 23 };
        let bits = if magnitude < 0x400 { denormal } else { (magnitude << 13) + rebias };
        f32::from_bits(bits | (self.0 & 0x8000) << 16)
    }
}

impl Float for Half {
    #[inline(always)]
    fn wide(self) -> f64 {
        self.single().into()
    }

    #[inline(always)]
    fn nearest(value: f64) -> Half {
        let single = value as f32;
        Half::nearest_to_single(to_odd(single, value.abs() - single.wide().abs()))
    }

    #[inline(always)]
    fn nearest_to_single(value: f32) -> Half {
        // Adding a power of two whose last digit is the half's leaves the rounded digits at the bottom.
        let exponent = (value.to_bits() >> 23 & 0xff).clamp(127 - 14, 127 + 16);
        let sum = value.abs() + f32::from_bits((exponent + 13) << 23);
        let finite = ((exponent - (127 - 14)) << 10) + (sum.to_bits() & 0xfff);
        let large = if value.is_nan() { 0x7e00 } else { 0x7c00 };
        Half(value.to_bits() >> 16 & 0x8000 | if exponent == 127 + 16 { large } else { finite })
    }

    #[inline(always)]
    fn fused(self, b: Half, c: Half) -> Half {
        // The product is exact, and so is the error of the sum.
        let (product, c) = (self.single() * b.single(), c.single());
        let sum = product + c;
        let error = (product - (sum - (sum - product))) + (c - (sum - product));
        Half::nearest_to_single(to_odd(sum, if sum < 0.0 { -error } else { error }))
    }
}

/// Makes an inexact value odd, on the side of the exact one, so that it can be rounded a second time.
/// `excess` is by how much the exact value is further from zero.
#[inline(always)]
fn to_odd<E: PartialOrd + Default>(rounded: f32, excess: E) -> f32 {
    let (too_large, too_small) = (excess < E::default(), excess > E::default());
    f32::from_bits(rounded.to_bits().wrapping_sub(too_large.into()) | u32::from(too_large | too_small))
}

/// `2^exponent`, for the exponents of normal numbers.
#[inline(always)]
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
