//! The three float formats as bits, and exact arithmetic that rounds once in any direction.
//!
//! The host's rounding mode is never changed: whatever doesn't round to nearest comes here.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Half,
    Single,
    Double,
}

/// In the order of MODE's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rounding {
    Nearest,
    Up,
    Down,
    Zero,
}

impl Format {
    /// The number of fraction bits.
    #[inline(always)]
    pub const fn fraction(self) -> u32 {
        match self {
            Format::Half => 10,
            Format::Single => 23,
            Format::Double => 52,
        }
    }

    #[inline(always)]
    pub const fn bias(self) -> i32 {
        match self {
            Format::Half => 15,
            Format::Single => 127,
            Format::Double => 1023,
        }
    }

    #[inline(always)]
    pub const fn sign(self) -> u64 {
        match self {
            Format::Half => 1 << 15,
            Format::Single => 1 << 31,
            Format::Double => 1 << 63,
        }
    }

    #[inline(always)]
    pub const fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction()
    }

    #[inline(always)]
    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction())
    }

    /// The bit that makes a NaN quiet.
    #[inline(always)]
    pub const fn quiet(self) -> u64 {
        1 << (self.fraction() - 1)
    }

    /// What an invalid operation gives.
    #[inline(always)]
    pub const fn invalid(self) -> u64 {
        self.sign() | self.infinity() | self.quiet()
    }

    #[inline(always)]
    pub const fn is_nan(self, bits: u64) -> bool {
        bits & (self.sign() - 1) > self.infinity()
    }

    /// Makes a denormal a zero of the same sign.
    #[inline(always)]
    pub const fn flush(self, bits: u64) -> u64 {
        if bits & self.infinity() == 0 { bits & self.sign() } else { bits }
    }

    /// The quiet NaN with the sign and the leading payload of a NaN of format `from`.
    pub const fn nan_from(self, from: Format, bits: u64) -> u64 {
        let sign = if bits & from.sign() == 0 { 0 } else { self.sign() };
        sign | self.infinity() | self.quiet() | bits << (64 - from.fraction()) >> (64 - self.fraction())
    }

    /// `(a * b + c) * 2^scale` for finite arguments, rounded once.
    pub fn fused(self, [a, b, c]: [f64; 3], scale: i32, rounding: Rounding) -> u64 {
        let (product, addend) = (Exact::of(a).times(Exact::of(b)), Exact::of(c));
        let sum = product.plus(addend);
        if sum.digits != 0 {
            return self.round(Exact { exponent: sum.exponent + scale, ..sum }, rounding);
        }
        let agree = product.negative == addend.negative;
        let negative = if agree { addend.negative } else { rounding == Rounding::Down };
        if negative { self.sign() } else { 0 }
    }

    fn round(self, Exact { negative, digits, exponent }: Exact, rounding: Rounding) -> u64 {
        let sign = if negative { self.sign() } else { 0 };
        let outwards = rounding == if negative { Rounding::Down } else { Rounding::Up };
        let leading = (exponent + digits.ilog2() as i32).max(1 - self.bias());
        if leading > self.bias() {
            return sign | (self.infinity() - u64::from(!outwards && rounding != Rounding::Nearest));
        }
        // Two bits more than are kept: the half, and whether anything is below it.
        let extended = shift_right(digits, leading - self.fraction() as i32 - 2 - exponent) as u64;
        let (kept, rest) = (extended >> 2, extended & 3);
        let increase = match rounding {
            Rounding::Nearest => rest + (kept & 1) > 2,
            _ => outwards && rest != 0,
        };
        // The leading digit adds one to the exponent, and so does a carry, up to infinity.
        sign | ((((leading + self.bias() - 1) as u64) << self.fraction()) + kept + u64::from(increase))
    }
}

/// `digits * 2^exponent`.
#[derive(Clone, Copy)]
struct Exact {
    negative: bool,
    digits: u128,
    exponent: i32,
}

impl Exact {
    fn of(value: f64) -> Exact {
        let biased = (value.to_bits() >> 52 & 0x7ff) as i32;
        let digits = value.to_bits() & ((1 << 52) - 1) | u64::from(biased != 0) << 52;
        Exact { negative: value.is_sign_negative(), digits: digits.into(), exponent: biased.max(1) - 1075 }
    }

    fn times(self, other: Exact) -> Exact {
        Exact {
            negative: self.negative != other.negative,
            digits: self.digits * other.digits,
            exponent: self.exponent + other.exponent,
        }
    }

    /// Exact but for the lowest of more than 120 digits, which stands for all below it.
    fn plus(self, other: Exact) -> Exact {
        if self.digits == 0 || other.digits == 0 {
            return if self.digits == 0 { other } else { self };
        }
        let leading = |term: Exact| term.exponent + term.digits.ilog2() as i32;
        let exponent = leading(self).max(leading(other)) - 124;
        let aligned = |term: Exact| {
            let digits = shift_right(term.digits, exponent - term.exponent) as i128;
            if term.negative { -digits } else { digits }
        };
        let sum = aligned(self) + aligned(other);
        Exact { negative: sum < 0, digits: sum.unsigned_abs(), exponent }
    }
}

/// Sets the lowest bit if any is lost. A negative count shifts left.
fn shift_right(digits: u128, count: i32) -> u128 {
    match count {
        ..=0 => digits << -count,
        1..128 => digits >> count | u128::from(digits << (128 - count) != 0),
        _ => u128::from(digits != 0),
    }
}
