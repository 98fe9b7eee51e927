//! The registers of a pass, and what happens to their bits on the way in and out.

use std::mem::MaybeUninit;

use super::value::{Half, Value};
use crate::exec::source::{Source, vector_register};
use crate::exec::{Row, Vreg, Wave};
use crate::{Operand, Select, Type, Unused};

/// Where 32 bits of a source come from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Vector(Vreg),
    /// The bits from `shift` up.
    Uniform {
        source: Source,
        shift: u8,
    },
}

impl Origin {
    pub fn new(operand: &Operand, dword: usize) -> Option<Origin> {
        Some(match vector_register(operand) {
            Some(register) => Origin::Vector(register.plus(dword)),
            None => Origin::Uniform { source: Source::new(operand)?, shift: 32 * dword as u8 },
        })
    }

    #[inline(always)]
    pub fn read<'a>(self, wave: &'a Wave, room: &'a mut MaybeUninit<Row>) -> &'a Row {
        match self {
            Origin::Vector(register) => wave.row(register),
            Origin::Uniform { source, shift } => {
                room.write(Row::splat((source.read64(wave) >> shift) as u32))
            }
        }
    }
}

/// The part of a register that a source is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    Field {
        select: Select,
        signed: bool,
    },
    /// Each half of the value is the low half of the register or, if `true`, its high half.
    Halves([bool; 2]),
    /// The low or the high half, converted to a single.
    Widened(bool),
}

/// A source's modifiers, in the order in which they apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Change {
    pub part: Part,
    pub clear: u32,
    pub flip: u32,
}

impl Change {
    pub const NONE: Change = Change { part: Part::Whole, clear: 0, flip: 0 };

    /// The operand's own modifiers for one of its registers.
    pub fn new(operand: &Operand, dword: usize) -> Change {
        let sign = match (operand.ty, dword) {
            (Type::F16, _) => 1 << 15,
            (Type::F64, 0) => 0,
            _ => 1 << 31,
        };
        let part = match operand.select {
            Select::Dword => Part::Whole,
            select => Part::Field { select, signed: operand.sext },
        };
        Change { part, clear: sign * u32::from(operand.abs), flip: sign * u32::from(operand.neg) }
    }

    /// Takes the high half if `high`. The low one needs no help, as 16-bit kernels ignore the rest.
    pub fn of_half(self, high: bool) -> Change {
        if high {
            Change { part: Part::Field { select: Select::Word1, signed: false }, ..self }
        } else {
            self
        }
    }

    #[inline(always)]
    pub fn signed(self, bits: u32) -> u32 {
        bits & !self.clear ^ self.flip
    }

    /// All that [`Part::Whole`] needs.
    #[inline(always)]
    pub fn apply_signs(self, row: &Row) -> Row {
        Row::from_fn(|lane| self.signed(row.0[lane]))
    }

    #[inline(always)]
    pub fn apply(self, row: &Row) -> Row {
        let signed = |bits: u32| self.signed(bits);
        let half = |lane: usize, high: bool| row.0[lane] >> (16 * u32::from(high)) & 0xffff;
        match self.part {
            Part::Whole => self.apply_signs(row),
            Part::Field { select, signed: extends } => {
                let (lowest, width) = span(select);
                let kept = if extends { u32::MAX } else { u32::MAX >> (32 - width) };
                Row::from_fn(|lane| signed(extended(row.0[lane] >> lowest, width) & kept))
            }
            Part::Halves([low, high]) => {
                Row::from_fn(|lane| signed(half(lane, low) | half(lane, high) << 16))
            }
            Part::Widened(high) => Row::from_fn(
                #[inline(always)]
                |lane| Half::of_bits(signed(half(lane, high)).into()).single().to_bits(),
            ),
        }
    }
}

/// Where a result goes.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub register: Vreg,
    pub select: Select,
    pub unused: Unused,
}

impl Target {
    pub fn whole(register: Vreg) -> Target {
        Target { register, select: Select::Dword, unused: Unused::Pad }
    }

    /// One half of the register, leaving the other as it is.
    pub fn half(register: Vreg, high: bool) -> Target {
        Target {
            register,
            select: if high { Select::Word1 } else { Select::Word0 },
            unused: Unused::Preserve,
        }
    }

    #[inline(always)]
    pub fn write(self, wave: &mut Wave, dword: usize, value: &mut Row, active: u64) {
        let row = wave.row_mut(self.register.plus(dword));
        if self.select != Select::Dword {
            let (lowest, width) = span(self.select);
            let field = u32::MAX >> (32 - width) << lowest;
            let new = if self.unused == Unused::SignExtend { u32::MAX } else { field };
            let old = if self.unused == Unused::Preserve { !field } else { 0 };
            for (value, before) in value.0.iter_mut().zip(&row.0) {
                *value = extended(*value, width) << lowest & new | before & old;
            }
        }
        row.merge(value, active);
    }
}

/// The lowest bit and the width.
#[inline(always)]
fn span(select: Select) -> (u32, u32) {
    const SPANS: [(u32, u32); 7] = [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)];
    SPANS[select as usize]
}

/// The low `width` bits with their sign extended.
#[inline(always)]
fn extended(bits: u32, width: u32) -> u32 {
    ((bits << (32 - width)) as i32 >> (32 - width)) as u32
}
