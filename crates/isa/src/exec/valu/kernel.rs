//! An operation as a function of one lane's values, and its two compiled forms.
//!
//! The form for one lane knows every mode and modifier. The form for whole rows is the same function,
//! vectorised with the usual mode as a constant; where it has no answer for a lane, it says so.

use std::mem::MaybeUninit;

use super::{
    format::Format,
    simd,
    value::{Shape, Value},
};
use crate::exec::wave::{LANES, Row, mode};

/// What compilers ask for: rounding to nearest, with denormals.
pub(super) const USUAL_MODE: u32 = mode::DENORM | mode::DX10_CLAMP | mode::IEEE;

/// What a lane's function knows besides its sources.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub index: u32,
    /// The lane's bit of the mask that the instruction reads: a carry or a condition.
    pub flag: bool,
    pub mode: u32,
    pub clamp: bool,
    /// This is the form for rows, so a float result may be `Float::undecided`.
    pub hurried: bool,
}

pub(super) struct Input<'a> {
    /// The low and the high register of each source.
    pub rows: [[&'a Row; 2]; 3],
    pub flags: u64,
}

impl Input<'_> {
    #[inline(always)]
    pub fn bits(&self, source: usize, lane: usize) -> u64 {
        let [low, high] = self.rows[source];
        u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32
    }
}

/// Space for the rows of one operand.
pub(super) type Room = [MaybeUninit<Row>; 2];
pub(super) const ROOM: Room = [const { MaybeUninit::uninit() }; 2];

pub(super) struct Output<'a> {
    /// As many as the result has registers.
    pub rows: [Option<&'a mut Row>; 2],
    pub flags: u64,
    /// Whether a result is NaN, in any lane.
    pub has_nan: bool,
}

/// What a lane's function returns: a value, a flag, or both.
pub(super) trait Outcome {
    type Value: Value;
    const HAS_FLAG: bool = true;
    fn split(self) -> (Self::Value, bool);
}

impl<V: Value> Outcome for V {
    type Value = V;
    const HAS_FLAG: bool = false;

    #[inline(always)]
    fn split(self) -> (V, bool) {
        (self, false)
    }
}

impl<V: Value> Outcome for (V, bool) {
    type Value = V;

    #[inline(always)]
    fn split(self) -> (V, bool) {
        self
    }
}

impl Outcome for bool {
    type Value = ();

    #[inline(always)]
    fn split(self) -> ((), bool) {
        ((), self)
    }
}

pub(super) type Rows = &'static (dyn for<'a> Fn(&Input<'_>, &'a mut Room) -> Output<'a> + Sync);
type OneLane = &'static (dyn Fn(Lane, [u64; 3]) -> (u64, bool) + Sync);

#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub sources: [Shape; 3],
    pub result: Shape,
    pub lane: OneLane,
    /// Absent on a processor without AVX2.
    pub rows: Option<Rows>,
}

impl Kernel {
    /// `function` must capture nothing, and be `#[inline(always)]` like all that it calls.
    pub fn new<A: Value, B: Value, C: Value, R: Outcome>(
        function: impl Fn(Lane, A, B, C) -> R + Copy + Sync + 'static,
    ) -> Kernel {
        Kernel {
            sources: [A::SHAPE, B::SHAPE, C::SHAPE],
            result: R::Value::SHAPE,
            lane: Box::leak(Box::new(move |lane, [a, b, c]: [u64; 3]| {
                let (value, flag) = function(lane, A::of_bits(a), B::of_bits(b), C::of_bits(c)).split();
                (value.bits(), flag)
            })),
            rows: simd::vectorised(
                #[inline(always)]
                move |input, [low_room, high_room]| {
                    let given = spread(input.flags);
                    let (mut low, mut high, mut flags) = (Row::ZERO, Row::ZERO, Row::ZERO);
                    let mut nans = 0;
                    for index in 0..LANES {
                        let flag = given.0[index] != 0;
                        let lane =
                            Lane { index: index as u32, flag, mode: USUAL_MODE, clamp: false, hurried: true };
                        let (a, b, c) = (input.bits(0, index), input.bits(1, index), input.bits(2, index));
                        let (value, flag) =
                            function(lane, A::of_bits(a), B::of_bits(b), C::of_bits(c)).split();
                        low.0[index] = value.bits() as u32;
                        high.0[index] = (value.bits() >> 32) as u32;
                        nans |= u32::from(is_nan(value)).wrapping_neg();
                        flags.0[index] = u32::from(flag).wrapping_neg();
                    }
                    let dwords = R::Value::SHAPE.dwords();
                    Output {
                        rows: [
                            if dwords > 0 { Some(low_room.write(low)) } else { None },
                            if dwords > 1 { Some(high_room.write(high)) } else { None },
                        ],
                        flags: if R::HAS_FLAG { simd::sign_bits(&flags) } else { 0 },
                        has_nan: nans != 0,
                    }
                },
            ),
        }
    }
}

#[inline(always)]
fn is_nan<V: Value>(value: V) -> bool {
    match V::SHAPE.format {
        None => false,
        Some(Format::Half) => Format::Half.is_nan(value.bits()),
        Some(Format::Single) => f32::of_bits(value.bits()).is_nan(),
        Some(Format::Double) => f64::of_bits(value.bits()).is_nan(),
    }
}

/// A row that isn't zero in the lanes of `mask`.
#[inline(always)]
fn spread(mask: u64) -> Row {
    let mut row = Row::ZERO;
    for lane in 0..32 {
        row.0[lane] = mask as u32 & 1 << lane;
        row.0[lane + 32] = (mask >> 32) as u32 & 1 << lane;
    }
    row
}

/// `kernel!(lane, (a: u32, b: u32) => a & b)`, with one to three sources.
macro_rules! kernel {
    ($lane:ident, ($a:ident: $A:ty) => $body:expr) => {
        kernel!($lane, ($a: $A, _b: (), _c: ()) => $body)
    };
    ($lane:ident, ($a:ident: $A:ty, $b:ident: $B:ty) => $body:expr) => {
        kernel!($lane, ($a: $A, $b: $B, _c: ()) => $body)
    };
    ($lane:ident, ($a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty) => $body:expr) => {
        Kernel::new(
            #[inline(always)]
            |#[allow(unused_variables)] $lane, $a: $A, $b: $B, $c: $C| $body,
        )
    };
}

/// Looks `$op` up in rows of `operation | operation (sources) => result;`.
macro_rules! kernels {
    ($op:expr, $lane:ident; $($($name:ident)|+ ($($sources:tt)*) => $body:expr;)*) => {
        match $op {
            $($(Op::$name)|+ => Some(kernel!($lane, ($($sources)*) => $body)),)*
            _ => None,
        }
    };
}

pub(super) use {kernel, kernels};
