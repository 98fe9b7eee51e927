//! Address spaces, and how an address in one is written in another.

use super::LANES;
use crate::{Error, Result};

const LOCAL_APERTURE: u64 = 1 << 48;
const PRIVATE_APERTURE: u64 = 2 << 48;
const APERTURE_MASK: u64 = 0xffff << 48;
/// Lanes take turns in a wave's scratch memory, this many bytes each.
const INTERLEAVE: u64 = 4;
const ROW: u64 = INTERLEAVE * LANES as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSpace {
    Global,
    /// A workgroup's LDS.
    Local,
    /// Scratch memory as one lane sees it.
    PrivateLane,
    /// A whole wave's scratch memory, with the lanes interleaved.
    PrivateWave,
    /// Flat addresses, which reach global, local and a lane's private memory.
    Generic,
}

/// Who shares the memory at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Lane,
    Wave,
    Workgroup,
    Process,
}

use AddressSpace::{Generic, Global, Local, PrivateLane, PrivateWave};

impl AddressSpace {
    pub const ALL: [Self; 5] = [Global, Local, PrivateLane, PrivateWave, Generic];

    pub fn name(self) -> &'static str {
        ["global", "local", "private_lane", "private_wave", "generic"][self as usize]
    }

    pub fn dwarf(self) -> u64 {
        [0, 3, 5, 6, 1][self as usize]
    }

    pub fn address_bits(self) -> u32 {
        if matches!(self, Global | Generic) { 64 } else { 32 }
    }

    pub fn null(self) -> u64 {
        if matches!(self, Global | Generic) { 0 } else { self.last() }
    }

    fn last(self) -> u64 {
        u64::MAX >> (64 - self.address_bits())
    }

    /// The space that an address really lies in, which is never `Generic`, and its address there.
    pub fn resolve(self, address: u64) -> (Self, u64) {
        let space = match (self, address & APERTURE_MASK) {
            (Generic, LOCAL_APERTURE) => Local,
            (Generic, PRIVATE_APERTURE) => PrivateLane,
            (Generic, _) => Global,
            (space, _) => space,
        };
        (space, address & space.last())
    }

    pub fn scope(self, address: u64) -> Scope {
        match self.resolve(address).0 {
            Global | Generic => Scope::Process,
            Local => Scope::Workgroup,
            PrivateLane => Scope::Lane,
            PrivateWave => Scope::Wave,
        }
    }
}

/// A kind of pointer in the source language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressClass {
    None,
    Global,
    Constant,
    Group,
    Private,
}

impl AddressClass {
    pub const ALL: [Self; 5] = [Self::None, Self::Global, Self::Constant, Self::Group, Self::Private];

    pub fn name(self) -> &'static str {
        ["none", "global", "constant", "group", "private"][self as usize]
    }

    pub fn dwarf(self) -> u64 {
        self as u64
    }

    pub fn space(self) -> AddressSpace {
        [Generic, Global, Global, Local, PrivateLane][self as usize]
    }

    pub fn contains(self, space: AddressSpace, address: u64) -> bool {
        space != PrivateWave && (self.space() == Generic || self.space() == space.resolve(address).0)
    }
}

/// Where a wave's scratch memory lies in global memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scratch {
    pub base: u64,
    pub size: u64,
}

/// The address in `to`, and how many bytes from there are adjacent in both spaces: none for null.
pub(crate) fn convert(
    scratch: Scratch,
    lane: Option<u32>,
    (from, address): (AddressSpace, u64),
    to: AddressSpace,
) -> Result<(u64, u64)> {
    let (from, address) = from.resolve(address);
    let rest = (from.last() - address).wrapping_add(1);
    let is_private = matches!(from, PrivateLane | PrivateWave);
    let keeps_null = match to {
        Global => from != Local,
        Local => from == Local,
        PrivateLane | PrivateWave => is_private,
        Generic => from != PrivateWave,
    };
    if address == from.null() && keeps_null {
        return Ok((to.null(), 0));
    }
    match (from, to) {
        _ if from == to => return Ok((address, rest)),
        (Global, Generic) => return Ok((address, rest)),
        (Local, Generic) => return Ok((LOCAL_APERTURE | address, rest)),
        (PrivateLane, Generic) => return Ok((PRIVATE_APERTURE | address, rest)),
        (Local, _) | (_, Local | Generic) => return Err(Error::NoConversion),
        _ => {}
    }

    // What is left are the three views of scratch memory.
    let lane = || lane.map(u64::from).ok_or(Error::InvalidLane);
    let offset = match from {
        Global => address.wrapping_sub(scratch.base),
        PrivateLane => address / INTERLEAVE * ROW + lane()? * INTERLEAVE + address % INTERLEAVE,
        _ => address,
    };
    if offset >= scratch.size {
        return Err(Error::NoConversion);
    }
    let by_lane = from == PrivateLane || to == PrivateLane;
    let adjacent = if by_lane { INTERLEAVE - offset % INTERLEAVE } else { scratch.size - offset };
    match to {
        Global => Ok((scratch.base.wrapping_add(offset), adjacent)),
        PrivateLane if offset % ROW / INTERLEAVE != lane()? => Err(Error::NoConversion),
        PrivateLane => Ok((offset / ROW * INTERLEAVE + offset % INTERLEAVE, adjacent)),
        _ => Ok((offset, adjacent)),
    }
}
