//! An operand's field to an [`Operand`]. The shape `NO` gives [`Operand::NONE`], whatever the field.

use super::{Result, Word, require};
use crate::operand::INLINE_FLOATS;
use crate::scalar::{EXEC, FLAT_SCRATCH, M0, TTMP, VCC};
use crate::tables::form::{NO, Shape};
use crate::{DecodeError, Operand, Place, Special, Type};

pub const LITERAL: u32 = 255;
/// Source fields number the vector registers from here.
pub const FIRST_VECTOR: u32 = 256;
pub const VCC_MASK: Operand = Operand::new(Place::Scalar(VCC), Type::B64, 2);

fn at(place: Place, shape: Shape) -> Result<Operand> {
    Ok(Operand::new(place, shape.ty, shape.dwords))
}

pub fn scalar(number: u32, shape: Shape) -> Result<Operand> {
    if shape == NO {
        return Ok(Operand::NONE);
    }
    let first = u8::try_from(number).unwrap_or(u8::MAX);
    let end_of_group = match first {
        0..FLAT_SCRATCH => FLAT_SCRATCH,
        FLAT_SCRATCH..TTMP | EXEC..128 => (first | 1) + 1,
        TTMP..M0 => M0,
        M0 => M0 + 1,
        _ => return Err(DecodeError::Illegal("no such scalar register")),
    };
    require(first + shape.dwords <= end_of_group, "scalar registers that run past the last of their kind")?;
    require(first % shape.dwords.min(4) == 0, "misaligned scalar registers")?;
    at(Place::Scalar(first), shape)
}

/// A vector register, or an accumulator.
pub fn vector(number: u32, shape: Shape, accumulator: bool) -> Result<Operand> {
    if shape == NO {
        return Ok(Operand::NONE);
    }
    require(number + u32::from(shape.dwords) <= 256, "vector registers that run past the last")?;
    require(shape.dwords == 1 || number & 1 == 0, "misaligned vector registers")?;
    at(if accumulator { Place::Accumulator(number as u8) } else { Place::Vector(number as u8) }, shape)
}

/// A source of an encoding that has no room for a literal.
pub fn source(code: u32, shape: Shape) -> Result<Operand> {
    let integer = |value: i64| match shape.ty {
        Type::B64 | Type::F64 => Place::Constant(value as u64),
        _ => Place::Constant(u64::from(value as u32)),
    };
    let place = match code {
        _ if shape == NO => return Ok(Operand::NONE),
        0..128 => return scalar(code, shape),
        FIRST_VECTOR.. => return vector(code - FIRST_VECTOR, shape, false),
        128..=192 => integer(i64::from(code) - 128),
        193..=208 => integer(192 - i64::from(code)),
        235 => Place::Special(Special::SharedBase),
        236 => Place::Special(Special::SharedLimit),
        237 => Place::Special(Special::PrivateBase),
        238 => Place::Special(Special::PrivateLimit),
        239 => Place::Special(Special::PopsExitingWaveId),
        240..=248 => Place::Constant(INLINE_FLOATS[code as usize - 240].bits(shape.ty)),
        251 => Place::Special(Special::Vccz),
        252 => Place::Special(Special::Execz),
        253 => Place::Special(Special::Scc),
        254 => return Err(DecodeError::Illegal("a direct read of LDS, which the architecture lacks")),
        LITERAL => return Err(DecodeError::Illegal("a literal in an encoding that has none")),
        _ => return Err(DecodeError::Illegal("no such source")),
    };
    at(place, shape)
}

/// A source of a 32-bit encoding, which a literal may follow.
pub fn source_or_literal(word: Word, code: u32, shape: Shape) -> Result<Operand> {
    if code != LITERAL || shape == NO {
        return source(code, shape);
    }
    let bits = u64::from(word.long()?.field(32, 32));
    let place = Place::Constant(if shape.ty == Type::F64 { bits << 32 } else { bits });
    Ok(Operand { literal: true, ..at(place, shape)? })
}
