//! Applies a kernel to a wave's lanes under MODE, `clamp` and `omod`.
//!
//! [`Evaluation::one_lane`] defines the result. The kernel's form for rows gives the same bits for
//! ordinary numbers, so it runs first, and only the lanes where it might not are done again.

use super::{
    format::Format,
    kernel::{Input, Kernel, Lane, Output, Room, Rows},
    simd::lanes_where,
    value::{Float, Half, Value},
};
use crate::exec::wave::{Row, lanes, mode};

#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    pub kernel: Kernel,
    clamp: bool,
    omod: u8,
    /// MODE's bits that must be clear for the form for rows.
    rounding_bits: u32,
    /// MODE's bits that must be set for it to be right about denormals.
    denormal_bits: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    pub rows: Rows,
    /// The bits of MODE that must be as usual.
    pub mode_bits: u32,
}

impl Evaluation {
    pub fn new(mut kernel: Kernel, clamp: bool, omod: u8) -> Evaluation {
        if omod != 0 || clamp && kernel.result.format.is_none() {
            kernel.rows = None;
        }
        let (mut rounding_bits, mut denormal_bits) = (0, 0);
        for format in kernel.sources.iter().chain([&kernel.result]).filter_map(|shape| shape.format) {
            rounding_bits |= format.rounding_bits();
            denormal_bits |= format.denormal_sources_bit() | format.denormal_results_bit();
        }
        Evaluation { kernel, clamp, omod, rounding_bits, denormal_bits }
    }

    /// The form for rows, if nothing but MODE and a NaN can make it wrong.
    pub fn shortcut(&self) -> Option<Shortcut> {
        let rows = self.kernel.rows.filter(|_| !self.clamp)?;
        Some(Shortcut { rows, mode_bits: self.rounding_bits | self.denormal_bits })
    }

    /// The results of the `active` lanes. Those of the others mean nothing.
    #[inline(always)]
    pub fn run<'a>(&self, input: &Input<'_>, mode: u32, active: u64, room: &'a mut Room) -> Output<'a> {
        let (mut output, mut again);
        match self.kernel.rows {
            Some(rows) if mode & self.rounding_bits == 0 => {
                output = rows(input, room);
                again = 0;
                if let (Some(format), [Some(low), high]) = (self.kernel.result.format, &mut output.rows) {
                    let (top, rest) = match high {
                        Some(high) => (high, Some(&mut **low)),
                        None => (low, None),
                    };
                    if output.has_nan {
                        again = self.choose_nans(format, input, top, rest);
                    }
                    if self.clamp {
                        again |= not_below_one(format, top);
                    }
                }
                if mode & self.denormal_bits != self.denormal_bits {
                    again |= self.denormals(input, &output);
                }
            }
            _ => {
                output = Output { rows: [None, None], flags: 0, has_nan: false };
                for (row, room) in output.rows.iter_mut().zip(room).take(self.kernel.result.dwords()) {
                    *row = Some(room.write(Row::ZERO));
                }
                again = u64::MAX;
            }
        }
        if again & active != 0 {
            self.lane_by_lane(input, mode, again & active, &mut output);
        }
        output
    }

    /// Replaces the host's NaNs as [`Self::one_lane`] would. Returns the lanes that it leaves to that.
    #[inline(always)]
    fn choose_nans(
        &self,
        format: Format,
        input: &Input<'_>,
        top: &mut Row,
        mut rest: Option<&mut Row>,
    ) -> u64 {
        let found = nans(format, top, rest.as_deref().unwrap_or(&Row::ZERO));
        if self.kernel.sources.iter().any(|source| source.format.is_some_and(|other| other != format)) {
            return found;
        }
        let (quiet, all) = (format.top(format.quiet()), format.top(format.sign() | (format.sign() - 1)));
        let undecided = found & lanes_where(|lane| top.0[lane] & quiet == 0);
        let invalid = Row::splat(format.top(format.invalid()));
        let sources = self.kernel.sources.iter().zip(input.rows).filter(|(shape, _)| shape.format.is_some());
        let mut left = found;
        for (from_top, from_rest) in
            sources.map(|(_, rows)| format.split(rows)).chain([(&invalid, &Row::ZERO)])
        {
            let taken = left & nans(format, from_top, from_rest);
            top.merge(&Row::from_fn(|lane| from_top.0[lane] & all | quiet), taken);
            if let Some(rest) = &mut rest {
                rest.merge(from_rest, taken);
            }
            left &= !taken;
        }
        undecided
    }

    /// The lanes with a denormal source or result.
    #[inline(always)]
    fn denormals(&self, input: &Input<'_>, output: &Output<'_>) -> u64 {
        let result = output.rows.each_ref().map(|row| row.as_deref().unwrap_or(&Row::ZERO));
        let operands = self.kernel.sources.into_iter().zip(input.rows).chain([(self.kernel.result, result)]);
        let mut found = 0;
        for (shape, rows) in operands {
            let Some(format) = shape.format else { continue };
            let (top, rest) = format.split(rows);
            let (exponent, magnitude) = (format.top(format.infinity()), format.top(format.sign() - 1));
            found |= lanes_where(|lane| {
                (top.0[lane] & exponent == 0) & (top.0[lane] & magnitude | rest.0[lane] != 0)
            });
        }
        found
    }

    #[inline(never)]
    fn lane_by_lane(&self, input: &Input<'_>, mode: u32, chosen: u64, output: &mut Output<'_>) {
        output.flags &= !chosen;
        for index in lanes(chosen) {
            let flag = input.flags >> index & 1 != 0;
            let lane = Lane { index: index as u32, flag, mode, clamp: self.clamp, hurried: false };
            let (bits, flag) = self.one_lane(lane, [0, 1, 2].map(|source| input.bits(source, index)));
            for (row, word) in output.rows.iter_mut().flatten().zip([bits, bits >> 32]) {
                row.0[index] = word as u32;
            }
            output.flags |= u64::from(flag) << index;
        }
    }

    fn one_lane(&self, lane: Lane, mut sources: [u64; 3]) -> (u64, bool) {
        let formats = self.kernel.sources.map(|shape| shape.format);
        for (bits, format) in sources.iter_mut().zip(formats) {
            if let Some(format) = format.filter(|format| lane.mode & format.denormal_sources_bit() == 0) {
                *bits = format.flush(*bits);
            }
        }
        let (mut bits, flag) = (self.kernel.lane)(lane, sources);
        let Some(format) = self.kernel.result.format else { return (bits, flag) };
        if format.is_nan(bits) {
            // Which NaN the host would pass on depends on how the compiler ordered the operands.
            let first = formats.into_iter().zip(sources).find_map(|(from, bits)| {
                from.filter(|from| from.is_nan(bits)).map(|from| format.nan_from(from, bits))
            });
            let to_zero = self.clamp && lane.mode & mode::DX10_CLAMP != 0;
            return (if to_zero { 0 } else { first.unwrap_or(format.invalid()) }, flag);
        }
        if lane.mode & format.denormal_results_bit() == 0 {
            // Hardware ignores `omod` in IEEE mode and where it keeps denormal results.
            if self.omod != 0 && lane.mode & mode::IEEE == 0 {
                bits = scaled(lane, format, bits, [0, 1, 2, -1][usize::from(self.omod % 4)]);
            }
            bits = format.flush(bits);
        }
        if self.clamp {
            bits = if bits & format.sign() != 0 { 0 } else { bits.min(format.one()) };
        }
        (bits, flag)
    }
}

/// What `omod` makes of a number. It gives no denormals, and no negative zero.
fn scaled(lane: Lane, format: Format, bits: u64, exponent: i32) -> u64 {
    let bits = format.flush(match format {
        Format::Half => lane.ldexp(Half::of_bits(bits).flushed(), exponent).bits(),
        Format::Single => lane.ldexp(f32::of_bits(bits).flushed(), exponent).bits(),
        Format::Double => lane.ldexp(f64::of_bits(bits).flushed(), exponent).bits(),
    });
    if bits == format.sign() { 0 } else { bits }
}

impl Format {
    /// The register of `bits` that holds the sign and the exponent.
    #[inline(always)]
    fn top(self, bits: u64) -> u32 {
        (if self == Format::Double { bits >> 32 } else { bits }) as u32
    }

    /// That register of an operand, and the one with the rest of its fraction.
    #[inline(always)]
    fn split(self, [low, high]: [&Row; 2]) -> (&Row, &Row) {
        if self == Format::Double { (high, low) } else { (low, &Row::ZERO) }
    }
}

#[inline(always)]
fn nans(format: Format, top: &Row, rest: &Row) -> u64 {
    let (magnitude, infinity) = (format.top(format.sign() - 1), format.top(format.infinity()));
    lanes_where(|lane| top.0[lane] & magnitude | u32::from(rest.0[lane] != 0) > infinity)
}

/// The lanes that `clamp` may change: negative ones count as large.
#[inline(always)]
fn not_below_one(format: Format, top: &Row) -> u64 {
    let one = format.top(format.one());
    lanes_where(|lane| top.0[lane] >= one)
}
