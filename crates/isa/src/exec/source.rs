//! Operands, resolved to what a step reads and writes.

use super::{APERTURE_SIZE, LDS_APERTURE, SCRATCH_APERTURE, Vreg, Wave};
use crate::{Operand, Place, Special};

/// A value that is the same for all lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Register(u8),
    Pair(u8),
    Constant(u64),
    Flag(Flag),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    Vccz,
    Execz,
    Scc,
}

impl Source {
    /// `None` for a vector register, and for what only a pixel shader has. An absent operand is 0.
    pub(crate) fn new(operand: &Operand) -> Option<Source> {
        // An aperture has 64 bits, so a 32-bit operand doesn't see where it is.
        let wide = operand.dwords > 1;
        let aperture = |address: u64| Source::Constant(if wide { address } else { address % APERTURE_SIZE });
        Some(match operand.place {
            Place::None => Source::Constant(0),
            Place::Scalar(number) if wide => Source::Pair(number),
            Place::Scalar(number) => Source::Register(number),
            Place::Constant(bits) => Source::Constant(bits),
            Place::Special(Special::SharedBase) => aperture(LDS_APERTURE),
            Place::Special(Special::SharedLimit) => aperture(LDS_APERTURE + APERTURE_SIZE - 1),
            Place::Special(Special::PrivateBase) => aperture(SCRATCH_APERTURE),
            Place::Special(Special::PrivateLimit) => aperture(SCRATCH_APERTURE + APERTURE_SIZE - 1),
            Place::Special(Special::Vccz) => Source::Flag(Flag::Vccz),
            Place::Special(Special::Execz) => Source::Flag(Flag::Execz),
            Place::Special(Special::Scc) => Source::Flag(Flag::Scc),
            Place::Special(Special::PopsExitingWaveId) | Place::Vector(_) | Place::Accumulator(_) => {
                return None;
            }
        })
    }

    #[inline(always)]
    pub(crate) fn read(self, wave: &Wave) -> u32 {
        self.read64(wave) as u32
    }

    /// A 32-bit operand is extended with zeros.
    #[inline(always)]
    pub(crate) fn read64(self, wave: &Wave) -> u64 {
        match self {
            Source::Register(number) => wave.scalar(number).into(),
            Source::Pair(number) => wave.scalar64(number),
            Source::Constant(bits) => bits,
            Source::Flag(flag) => flag.read(wave).into(),
        }
    }
}

impl Flag {
    #[cold]
    fn read(self, wave: &Wave) -> bool {
        match self {
            Flag::Vccz => wave.vcc() == 0,
            Flag::Execz => wave.exec() == 0,
            Flag::Scc => wave.scc,
        }
    }
}

/// The first register of a scalar operand.
pub(crate) fn scalar_register(operand: &Operand) -> Option<u8> {
    match operand.place {
        Place::Scalar(number) => Some(number),
        _ => None,
    }
}

/// The first register of a vector operand.
pub(crate) fn vector_register(operand: &Operand) -> Option<Vreg> {
    match operand.place {
        Place::Vector(number) => Some(Vreg::v(number.into())),
        Place::Accumulator(number) => Some(Vreg::a(number.into())),
        _ => None,
    }
}
