//! The addresses of buffer instructions, and their range checks.

use std::sync::atomic::{Ordering::SeqCst, fence};

use super::{Addressing, Location, Pattern, Resource, active, common, format, lane, lane_value};
use crate::{
    Instruction, Op,
    exec::{
        Access, Row, Vreg, Wave,
        source::{Source, scalar_register, vector_register},
        step::Step,
        wave::lanes,
    },
};

pub(super) struct Buffer {
    resource: u8,
    index: Option<Vreg>,
    offset: Option<Vreg>,
    immediate: u32,
    /// Is not swizzled.
    scalar_offset: Source,
    /// A formatted element is in range or not as a whole; others, dword by dword.
    formatted: bool,
    /// How many bytes must be in range, from the start of each dword.
    checked_bytes: u32,
}

impl Buffer {
    #[inline(always)]
    pub(super) fn resource(&self, wave: &Wave) -> Resource {
        Resource::read(wave, self.resource)
    }

    /// Whether `size` bytes at `offset` are in range. The manual leaves the scalar offset out, but the
    /// chip counts it in a linear buffer, and rocBLAS relies on that at the edge of a matrix.
    #[inline(always)]
    fn holds(&self, wave: &Wave, offset: u32, size: u32) -> bool {
        let resource = self.resource(wave);
        let scalar = if resource.is_swizzled() { 0 } else { self.scalar_offset.read(wave) };
        u64::from(scalar) + u64::from(offset) + u64::from(size) <= resource.records().into()
    }

    #[inline(always)]
    fn start(&self, wave: &Wave) -> u64 {
        self.resource(wave).base() + u64::from(self.scalar_offset.read(wave))
    }
}

impl Addressing for Buffer {
    fn locate(&self, wave: &Wave, lane: usize, byte: u32) -> Location {
        let resource = self.resource(wave);
        let index = lane_value(wave, self.index, lane);
        let offset = lane_value(wave, self.offset, lane).wrapping_add(self.immediate);
        let in_range = match (self.index, resource.stride()) {
            (None, _) if resource.adds_lane() => true,
            (Some(_), 1..) => index < resource.records(),
            _ => self.holds(wave, offset, self.checked_bytes + if self.formatted { 0 } else { byte & !3 }),
        };
        if !in_range {
            return Location::Nowhere;
        }
        let (mut index, mut stride) = (u64::from(index), u64::from(resource.stride()));
        if resource.adds_lane() {
            index += lane as u64;
            // Where it isn't needed as a format, that field extends the stride.
            stride |= if self.formatted { 0 } else { u64::from(resource.data_format()) << 14 };
        }
        let offset = u64::from(offset) + u64::from(byte);
        let position = if resource.is_swizzled() {
            let group = u64::from(resource.index_stride());
            (index / group * stride + (offset & !3)) * group + index % group * 4 + offset % 4
        } else {
            index * stride + offset
        };
        Location::Memory(self.start(wave) + position)
    }

    #[inline(always)]
    fn pattern(&self, wave: &Wave, size: u32, offsets: &mut Row) -> Option<Pattern> {
        let resource = self.resource(wave);
        if self.index.is_some() {
            return None;
        }
        active(wave, self.offset, self.immediate, offsets);
        match (resource.adds_lane(), resource.is_swizzled()) {
            (true, true) if resource.index_stride() == 64 => {
                Pattern::interleaved(self.start(wave), offsets, size)
            }
            (false, false) => {
                let last = offsets.0.iter().fold(0, |last, offset| last.max(*offset));
                self.holds(wave, last, size).then(|| Pattern::linear(self.start(wave)))
            }
            _ => None,
        }
    }
}

pub(in crate::exec) fn prepare(instruction: &Instruction) -> Option<Step> {
    if let Op::buffer_wbl2 | Op::buffer_invl2 | Op::buffer_wbinvl1 | Op::buffer_wbinvl1_vol = instruction.op {
        // There are no caches, but these stand where a program wants its accesses in order.
        return Some(Step::plain(|_| fence(SeqCst)));
    }
    let name = instruction.op.mnemonic().split_once('_')?.1;
    let registers = vector_register(&instruction.addr);
    let buffer = Buffer {
        resource: scalar_register(&instruction.base)?,
        index: registers.filter(|_| instruction.idxen),
        offset: registers.filter(|_| instruction.offen).map(|first| first.plus(instruction.idxen.into())),
        immediate: instruction.offset as u32,
        scalar_offset: Source::new(&instruction.soffset)?,
        formatted: name.contains("_format_"),
        checked_bytes: checked_bytes(name),
    };
    match instruction.op {
        Op::buffer_store_lds_dword => Some(store_from_lds(buffer, instruction.offset)),
        _ if buffer.formatted => format::prepare(instruction, name, buffer),
        _ => common(instruction, name, buffer),
    }
}

/// `name` is such as `load_ushort`. Of a formatted element only the start is checked.
fn checked_bytes(name: &str) -> u32 {
    [("byte", 1), ("_format_", 1), ("short", 2)]
        .into_iter()
        .find_map(|(part, bytes)| name.contains(part).then_some(bytes))
        .unwrap_or(4)
}

fn store_from_lds(buffer: Buffer, offset: i32) -> Step {
    Step::accessing(move |wave, bus| {
        lanes(wave.exec()).try_for_each(|lane| {
            let mut bytes = [0; 4];
            bus.lds.read(lane::own_dword(wave, offset, lane).into(), &mut bytes);
            lane::transfer(Access::Write, &buffer, wave, bus, lane, &mut bytes)
        })
    })
}
