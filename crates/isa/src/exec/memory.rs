//! What the interpreter needs of the device.

use super::{Access, Region};

/// Where flat addresses reach the workgroup's LDS.
pub const LDS_APERTURE: u64 = 1 << 48;
/// Where flat addresses reach the lane's scratch.
pub const SCRATCH_APERTURE: u64 = 2 << 48;
pub const APERTURE_SIZE: u64 = 1 << 32;

/// The GPU's address space and clocks.
pub trait Memory {
    /// The whole mapping that holds `address`. It is remembered until the run returns.
    fn region(&self, address: u64) -> Option<Region<'_>>;

    /// The shader clock, for `s_memtime`.
    fn clock(&self) -> u64;

    /// The constant clock, for `s_memrealtime`.
    fn real_time(&self) -> u64;

    /// Asked for only while a wave has its address watch trap enabled.
    fn watches(&self) -> [Option<Watch>; 4] {
        [None; 4]
    }
}

/// Watches every address that equals `address` in the bits of `mask`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch {
    pub address: u64,
    pub mask: u64,
    pub reads: bool,
    pub writes: bool,
    pub atomics: bool,
}

impl Watch {
    pub(crate) fn sees(&self, access: Access, address: u64, size: usize) -> bool {
        let wanted = match access {
            Access::Fetch => false,
            Access::Read => self.reads,
            Access::Write => self.writes,
            Access::Atomic => self.atomics,
        };
        wanted && (0..size as u64).any(|byte| (address.wrapping_add(byte) ^ self.address) & self.mask == 0)
    }
}
