//! Vector memory instructions: flat, global, scratch, buffer and LDS.
//!
//! Each family only says where its lanes' bytes are, as an [`Addressing`]. `transfer` moves them:
//! all lanes at once if they lie in one region, and otherwise one by one through `lane`.

mod atomics;
pub(super) mod buffer;
pub(super) mod ds;
pub(super) mod flat;
mod format;
mod lane;
mod resource;
mod shuffle;
mod transfer;

pub(super) use resource::Resource;

use super::{Row, Vreg, Wave, atomic::Atomic, source::vector_register, step::Step};
use crate::Instruction;

/// Where one byte of one lane's access is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Location {
    Memory(u64),
    /// Beyond the end of LDS, this is as `Nowhere`.
    Lds(u32),
    /// LDS by a flat address, where beyond the end is a fault.
    FlatLds(u32),
    /// Out of range: reads give 0, and writes are dropped.
    Nowhere,
}

/// Where all lanes' accesses are, given an offset for each lane.
#[derive(Clone, Copy)]
struct Pattern {
    in_lds: bool,
    base: u64,
    /// How far each dword is from the lane's address.
    dwords: [u32; 4],
    /// The first two dwords are adjacent, and so are the last two.
    paired: bool,
}

impl Pattern {
    #[inline(always)]
    fn linear(base: u64) -> Pattern {
        Pattern { in_lds: false, base, dwords: [0, 4, 8, 12], paired: true }
    }

    /// Scratch, where the 64 lanes' dwords alternate. Turns `offsets` from places in each lane's own
    /// memory into places in the wave's, unless a piece straddles two dwords.
    #[inline(always)]
    fn interleaved(base: u64, offsets: &mut Row, size: u32) -> Option<Pattern> {
        const TOO_FAR: u32 = !0 << 25;
        let all = differences(offsets, 0);
        *offsets = Row::from_fn(|lane| (offsets.0[lane] & !3) << 6 | (4 * lane as u32) | offsets.0[lane] & 3);
        (all & (TOO_FAR | (size.min(4) - 1)) == 0).then_some(Pattern {
            in_lds: false,
            base,
            dwords: [0, 256, 512, 768],
            paired: false,
        })
    }
}

trait Addressing: Send + Sync + 'static {
    /// Byte number `byte` of what `lane` accesses. This is the definition.
    fn locate(&self, wave: &Wave, lane: usize, byte: u32) -> Location;

    /// The same for the `size` bytes of all active lanes at once, if they follow a pattern.
    /// It fills `offsets`. There is an active lane, and the others must get a harmless offset.
    fn pattern(&self, wave: &Wave, size: u32, offsets: &mut Row) -> Option<Pattern>;
}

/// Fills `sum` with a register plus a constant. The inactive lanes repeat the first active one.
#[inline(always)]
fn active(wave: &Wave, register: Option<Vreg>, constant: u32, sum: &mut Row) {
    let (row, exec) = (register.map_or(&Row::ZERO, |register| wave.row(register)), wave.exec());
    for (sum, value) in sum.0.iter_mut().zip(&row.0) {
        *sum = value.wrapping_add(constant);
    }
    if exec != u64::MAX {
        sum.merge(&Row::splat(sum.0[first_lane(wave)]), !exec);
    }
}

/// The first active lane, or else 0.
#[inline(always)]
fn first_lane(wave: &Wave) -> usize {
    wave.exec().trailing_zeros() as usize % 64
}

/// The bits in which any lane differs from `value`.
#[inline(always)]
fn differences(row: &Row, value: u32) -> u32 {
    row.0.iter().fold(0, |differences, other| differences | other ^ value)
}

/// One lane of a register that may be absent.
#[inline(always)]
fn lane_value(wave: &Wave, register: Option<Vreg>, lane: usize) -> u32 {
    register.map_or(0, |register| wave.row(register).0[lane])
}

/// Which part of a register a value of less than a dword is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Half {
    /// A load fills the register.
    Neither,
    Low,
    High,
}

/// What a lane loads or stores.
#[derive(Clone, Copy, Debug)]
struct Shape {
    /// In bytes: 1, 2, 4, 8, 12 or 16.
    size: u32,
    signed: bool,
    half: Half,
}

impl Shape {
    /// From the end of a mnemonic, such as `sbyte_d16_hi` or `b96`.
    fn parse(name: &str) -> Option<Shape> {
        let (ty, half) = match name.split_once('_') {
            None => (name, Half::Neither),
            Some((ty, "d16")) => (ty, Half::Low),
            Some((ty, "d16_hi")) => (ty, Half::High),
            Some(_) => return None,
        };
        let size = match ty {
            "byte" | "ubyte" | "sbyte" | "b8" | "u8" | "i8" => 1,
            "short" | "ushort" | "sshort" | "b16" | "u16" | "i16" => 2,
            "dword" | "b32" => 4,
            "dwordx2" | "b64" => 8,
            "dwordx3" | "b96" => 12,
            "dwordx4" | "b128" => 16,
            _ => return None,
        };
        Some(Shape { size, signed: matches!(ty, "sbyte" | "sshort" | "i8" | "i16"), half })
    }

    #[inline(always)]
    fn dwords(self) -> usize {
        (self.size.div_ceil(4) as usize).clamp(1, 4)
    }
}

/// Up to four consecutive registers.
fn run_of(first: Vreg) -> [Vreg; 4] {
    [0, 1, 2, 3].map(|index| first.plus(index))
}

/// The loads, stores and atomics that flat and buffer memory share. `name` is such as `load_dword`.
fn common(instruction: &Instruction, name: &str, addressing: impl Addressing) -> Option<Step> {
    let (destination, data) = (vector_register(&instruction.vdst), vector_register(&instruction.data));
    if let Some(ty) = name.strip_prefix("load_") {
        let shape = Shape::parse(ty)?;
        return Some(if instruction.lds {
            lane::load_to_lds(addressing, shape, instruction.offset)
        } else {
            transfer::load(addressing, shape, destination?, instruction.glc)
        });
    }
    if let Some(ty) = name.strip_prefix("store_") {
        return Some(transfer::store(addressing, Shape::parse(ty)?, run_of(data?)));
    }
    let (atomic, data) = (Atomic::of_memory(name)?, data?);
    Some(atomics::step(addressing, atomic, [data, data.plus(atomic.size() / 4)], destination))
}
