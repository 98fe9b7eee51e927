//! A dispatch's grid, cut into workgroups and waves, and the limits that it must keep.

use std::fmt;

use super::descriptor::Descriptor;
use super::launch::SHADER_ENGINES;
use crate::device::packet::Packet;
use crate::device::queue_record::Exceptions;

pub const LANES: u32 = 64;
const LARGEST_GROUP: u64 = 1024;
const COMPUTE_UNITS: u32 = 104;
/// What one compute unit has.
const SIMDS: u32 = 4;
const WAVES_PER_SIMD: u32 = 8;
const REGISTERS_PER_SIMD: u32 = 512;
const LDS_BYTES: u32 = 64 << 10;
const LDS_GRANULE: u32 = 512;
/// The whole of one compute unit, in the measure of [`Shape::room`].
const UNIT_ROOM: u32 = 1 << 16;
pub const CHIP_ROOM: u32 = COMPUTE_UNITS * UNIT_ROOM;

/// Why the packet processor does not run a packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Format { header: u16 },
    Dimensions,
    NoCode,
    Workgroup([u32; 3]),
    Lds(u32),
    Registers { each: u32, waves: u32 },
}

impl Refusal {
    pub fn exception(self) -> Exceptions {
        match self {
            Self::Format { .. } => Exceptions::UNSUPPORTED_PACKET,
            Self::Dimensions => Exceptions::BAD_DIMENSIONS,
            Self::NoCode => Exceptions::BAD_CODE,
            Self::Workgroup(_) => Exceptions::BAD_WORKGROUP_SIZE,
            Self::Lds(_) => Exceptions::BAD_GROUP_SEGMENT,
            Self::Registers { .. } => Exceptions::BAD_REGISTER_COUNT,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Format { header } => write!(out, "has no known format: header {header:#x}"),
            Self::Dimensions => write!(out, "has a grid of no dimensions"),
            Self::NoCode => write!(out, "has a null kernel object"),
            Self::Workgroup([x, y, z]) => {
                write!(out, "has a workgroup of {x}x{y}x{z} work-items, not 1 to {LARGEST_GROUP}")
            }
            Self::Lds(bytes) => {
                write!(out, "asks for {bytes} bytes of LDS, and a workgroup can have {LDS_BYTES}")
            }
            Self::Registers { each, waves } => {
                write!(
                    out,
                    "has workgroups of {waves} waves with {each} vector registers, which fit no compute unit"
                )
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    grid: [u32; 3],
    group: [u32; 3],
    /// How many workgroups there are in each dimension.
    groups: [u32; 3],
    pub lds_bytes: u32,
    /// The waves of a full workgroup.
    pub waves: u32,
    /// How much of the chip a resident workgroup takes, by the resource that it needs most.
    pub room: u32,
}

impl Shape {
    pub fn new(packet: &Packet, descriptor: &Descriptor) -> Result<Self, Refusal> {
        let dimensions = packet.dimensions();
        if dimensions == 0 {
            return Err(Refusal::Dimensions);
        }
        let used =
            |sizes: [u32; 3]| std::array::from_fn(|axis| if axis < dimensions { sizes[axis] } else { 1 });
        let (grid, group): ([u32; 3], [u32; 3]) = (used(packet.grid()), used(packet.workgroup()));
        let items: u64 = group.map(u64::from).iter().product();
        if !(1..=LARGEST_GROUP).contains(&items) {
            return Err(Refusal::Workgroup(group));
        }
        if packet.group_bytes() > LDS_BYTES {
            return Err(Refusal::Lds(packet.group_bytes()));
        }
        let (waves, each) = ((items as u32).div_ceil(LANES), descriptor.vector_registers());
        if waves.div_ceil(SIMDS) * each > REGISTERS_PER_SIMD {
            return Err(Refusal::Registers { each, waves });
        }
        let lds_bytes = packet.group_bytes().next_multiple_of(LDS_GRANULE);
        let room = (waves * (UNIT_ROOM / (SIMDS * WAVES_PER_SIMD)))
            .max(waves * each * (UNIT_ROOM / (SIMDS * REGISTERS_PER_SIMD)))
            .max(lds_bytes * (UNIT_ROOM / LDS_BYTES));
        let groups = std::array::from_fn(|axis| grid[axis].div_ceil(group[axis]));
        Ok(Self { grid, group, groups, lds_bytes, waves, room })
    }

    /// No run lives to see the end of a grid for which this saturates.
    pub fn group_count(&self) -> u64 {
        self.groups.map(u64::from).into_iter().fold(1, u64::saturating_mul)
    }

    /// The runtime gives each shader engine scratch for as many workgroups as the busiest has.
    pub fn wanted_slots(&self) -> u64 {
        let most = u64::from(COMPUTE_UNITS * SIMDS * WAVES_PER_SIMD);
        (self.group_count().min(most).next_multiple_of(SHADER_ENGINES.into()) * u64::from(self.waves))
            .min(most)
    }

    /// The id and the size of a workgroup. One at the grid's edge may be smaller than the others.
    pub fn workgroup(&self, number: u64) -> ([u32; 3], [u32; 3]) {
        let [across, down, _] = self.groups.map(u64::from);
        let id = [number % across, number / across % down, number / across / down].map(|id| id as u32);
        (id, std::array::from_fn(|axis| self.group[axis].min(self.grid[axis] - id[axis] * self.group[axis])))
    }
}

/// The ids of one wave's work-items in a workgroup of this size, packed in 10 bits for each of the
/// first `dimensions`, and the mask of the lanes that have one.
pub fn work_items([across, down, deep]: [u32; 3], wave: u32, dimensions: usize) -> ([u32; 64], u64) {
    let first = wave * LANES;
    let lanes = (across * down * deep - first).min(LANES);
    let told = (1 << (10 * dimensions)) - 1;
    let ids = match down * deep {
        1 => std::array::from_fn(|lane| first + lane as u32),
        _ => {
            let [mut x, mut y, mut z] = [first % across, first / across % down, first / across / down];
            std::array::from_fn(|_| {
                let id = (x | y << 10 | z << 20) & told;
                x += 1;
                if x == across {
                    (x, y) = (0, y + 1);
                    if y == down {
                        (y, z) = (0, z + 1);
                    }
                }
                id
            })
        }
    };
    (ids, u64::MAX >> (LANES - lanes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workgroup_at_the_grids_edge_is_cut_short() {
        let shape =
            Shape { grid: [10, 7, 3], group: [4, 4, 2], groups: [3, 2, 2], lds_bytes: 0, waves: 1, room: 0 };
        assert_eq!(shape.group_count(), 12);
        assert_eq!(shape.workgroup(4), ([1, 1, 0], [4, 3, 2]));
        assert_eq!(shape.workgroup(11), ([2, 1, 1], [2, 3, 1]));
    }

    #[test]
    fn work_items_are_numbered_along_x_first_and_the_last_wave_is_partial() {
        let (ids, lanes) = work_items([5, 7, 2], 1, 3);
        assert_eq!(lanes, 0b11_1111);
        assert_eq!(ids[..2], [4 | 5 << 10 | 1 << 20, 6 << 10 | 1 << 20]);
        assert_eq!(work_items([5, 7, 2], 1, 1).0[..2], [4, 0]);
    }
}
