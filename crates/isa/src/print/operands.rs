//! Registers, constants and the modifiers that wrap them.

use std::fmt::{self, Display, Formatter};

use crate::operand::INLINE_FLOATS;
use crate::scalar::TTMP;
use crate::{Operand, Place, Register, Special, Type};

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (before, after) = match (self.neg, self.abs) {
            _ if self.sext => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            // `-1` is another constant than 1 with its sign bit flipped.
            (true, false) if matches!(self.place, Place::Constant(_)) => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, false) => ("", ""),
        };
        f.write_str(before)?;
        match (self.place, self.registers().next()) {
            (_, Some(register)) => write_registers(f, register, self.dwords),
            (Place::Constant(bits), _) if self.literal => write_literal(f, bits, self.ty),
            (Place::Constant(bits), _) => write_constant(f, bits, self.ty),
            (Place::Special(special), _) => f.write_str(special_name(special)),
            _ => f.write_str("off"),
        }?;
        f.write_str(after)
    }
}

fn write_registers(f: &mut Formatter<'_>, first: Register, count: u8) -> fmt::Result {
    let (file, number) = match first {
        _ if count == 1 => return first.fmt(f),
        Register::Pair(_) => return first.fmt(f),
        Register::Scalar(number @ TTMP..) => ("ttmp", number - TTMP),
        Register::Scalar(number) => ("s", number),
        Register::Vector(number) => ("v", number),
        Register::Accumulator(number) => ("a", number),
    };
    write!(f, "{file}[{number}:{}]", u16::from(number) + u16::from(count) - 1)
}

fn inline_integer(bits: u64, ty: Type) -> Option<i64> {
    let value = if matches!(ty, Type::B64 | Type::F64) { bits as i64 } else { (bits as i32).into() };
    (-16..=64).contains(&value).then_some(value)
}

pub fn write_hex(f: &mut Formatter<'_>, operand: &Operand) -> fmt::Result {
    match operand.place {
        Place::Constant(bits) => write!(f, "{bits:#x}"),
        _ => operand.fmt(f),
    }
}

fn write_constant(f: &mut Formatter<'_>, bits: u64, ty: Type) -> fmt::Result {
    if let Some(value) = inline_integer(bits, ty) {
        return write!(f, "{value}");
    }
    match (INLINE_FLOATS.iter().find(|float| float.bits(ty) == bits), ty) {
        (Some(float), Type::B16) => write!(f, "{:#x}", float.half),
        (Some(float), Type::B64 | Type::F64) => write!(f, "{:?}", float.double),
        (Some(float), _) => f.write_str(float.text),
        (None, Type::B16 | Type::F16) => write!(f, "{:#x}", bits as u16),
        (None, Type::F64) => write!(f, "{:#x}", bits >> 32),
        (None, _) => write!(f, "{bits:#x}"),
    }
}

/// `lit()` marks a literal that an assembler would otherwise turn into an inline constant.
fn write_literal(f: &mut Formatter<'_>, bits: u64, ty: Type) -> fmt::Result {
    let bits = if ty == Type::B64 { bits & 0xffff_ffff } else { bits };
    let value = if ty == Type::F16 { bits & 0xffff } else { bits };
    let integer = if ty == Type::F16 { bits as i16 as u64 } else { bits };
    let is_inline =
        inline_integer(integer, ty).is_some() || INLINE_FLOATS.iter().any(|float| float.bits(ty) == value);
    if is_inline && ty != Type::F64 { write!(f, "lit({bits:#x})") } else { write_constant(f, bits, ty) }
}

fn special_name(special: Special) -> &'static str {
    match special {
        Special::SharedBase => "src_shared_base",
        Special::SharedLimit => "src_shared_limit",
        Special::PrivateBase => "src_private_base",
        Special::PrivateLimit => "src_private_limit",
        Special::PopsExitingWaveId => "src_pops_exiting_wave_id",
        Special::Vccz => "src_vccz",
        Special::Execz => "src_execz",
        Special::Scc => "src_scc",
    }
}
