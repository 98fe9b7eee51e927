//! The runtimes' own copy and fill kernels, imitated from their arguments when kernels don't execute.
//!
//! The arguments are the application's bytes, so all arithmetic on them wraps. A wild result ends
//! as a memory fault.

use std::num::Wrapping;

use super::ARGUMENTS;
use super::symbols::Symbol;
use crate::device::memory::{Fault, Memory};
use crate::device::packet::Packet;

const WORDS: usize = 11;
const LONGEST_PATTERN: u64 = 4096;

type Word = Wrapping<u64>;

#[derive(Clone, Copy, Debug)]
pub enum Blit {
    /// ROCr's kernels have no symbols. Their arguments tell them apart.
    Rocr,
    Copy,
    Fill,
    /// HIP 5 builds its kernels as code object version 4, with other arguments than later ones.
    OldCopy,
    OldAlignedCopy,
    OldFill,
}

impl Blit {
    pub fn recognise(symbol: Option<&Symbol>) -> Option<Self> {
        let Some(symbol) = symbol else { return Some(Self::Rocr) };
        match (symbol.name.strip_prefix("__amd_rocclr_")?, symbol.before_v5) {
            ("copyBuffer.kd", false) => Some(Self::Copy),
            ("copyBuffer.kd", true) => Some(Self::OldCopy),
            ("copyBufferAligned.kd", _) => Some(Self::OldAlignedCopy),
            ("fillBufferAligned.kd", false) => Some(Self::Fill),
            ("fillBufferAligned.kd", true) => Some(Self::OldFill),
            _ => None,
        }
    }

    pub fn imitate(self, packet: &Packet, memory: Memory<'_>) -> Result<(), Fault> {
        if packet.kernarg() == 0 {
            return Ok(());
        }
        let a = arguments(packet.kernarg(), memory)?;
        let copy = |to: Word, from: Word, bytes: Word| memory.copy(to.0, from.0, bytes.0);
        let fill = |to: Word, bytes: Word, pattern: Word, pattern_bytes: Word| {
            let mut buffer = vec![0; pattern_bytes.0.min(LONGEST_PATTERN) as usize];
            memory.read(pattern.0, &mut buffer, "a fill's pattern")?;
            memory.fill(to.0, bytes.0, &buffer)
        };
        match self {
            Self::Rocr => imitate_rocr(&a, packet.grid()[0], memory),
            // Source, target, bytes.
            Self::Copy => copy(a[1], a[0], a[2]),
            // Target, pattern, the pattern's elements and an element's size, the target's end.
            Self::Fill => fill(a[0], a[3] - a[0], a[1], low(a[2]) * (a[2] >> 32)),
            // Source, target, their offsets, then words and the last word's bytes, or bytes and 8.
            Self::OldCopy => {
                let bytes = if low(a[5]).0 == 8 { a[4] } else { ((a[4] - Wrapping(1)) << 2) + low(a[5]) };
                copy(a[1] + a[3], a[0] + a[2], bytes)
            }
            // Source, target, their offsets and the length in elements, an element's size.
            Self::OldAlignedCopy => copy(a[1] + a[3] * low(a[5]), a[0] + a[2] * low(a[5]), a[4] * low(a[5])),
            // One target for each element size, pattern, its elements, the offset, the repeats.
            Self::OldFill => {
                let shift = (1..4).rfind(|&shift| a[shift].0 != 0).unwrap_or(0);
                let pattern_bytes = low(a[5]) << shift;
                fill(a[shift] + (a[6] << shift), a[7] * pattern_bytes, a[4], pattern_bytes)
            }
        }
    }
}

fn low(word: Word) -> Word {
    word & Wrapping(u32::MAX.into())
}

/// Words past the end of the buffer read as zero: a kernel's real block may be shorter.
fn arguments(address: u64, memory: Memory<'_>) -> Result<[Word; WORDS], Fault> {
    let span = memory.span(address, ARGUMENTS)?;
    let mut words = [Wrapping(0); WORDS];
    for (number, word) in (0..span.len() / 8).zip(&mut words) {
        word.0 = span.load64(number * 8)?;
    }
    Ok(words)
}

/// A copy has a source and a target address for the start of each phase and for the end, and then
/// the grid's size. A fill has three addresses, the value and the grid's size.
fn imitate_rocr(a: &[Word; WORDS], grid: u32, memory: Memory<'_>) -> Result<(), Fault> {
    let is_copy = |pairs: &usize| {
        a[..2 * pairs].chunks(2).all(|pair| pair[1] - pair[0] == a[1] - a[0]) && a[2 * pairs].0 as u32 == grid
    };
    if let Some(pairs) = [5, 3].into_iter().find(is_copy) {
        memory.copy(a[1].0, a[0].0, (a[2 * pairs - 2] - a[0]).0)
    } else if (a[3].0 >> 32) as u32 == grid {
        memory.fill(a[0].0, (a[2] - a[0]).0, &(a[3].0 as u32).to_le_bytes())
    } else {
        Ok(())
    }
}
