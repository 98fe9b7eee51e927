//! Which GPU, and what all of them are.

mod chip;

use wavetap_vgpu_settings::Machine;

pub use self::chip::Facts;

pub const VRAM_BYTES: u64 = 64 << 30;
pub const ADDRESS_LIMIT: u64 = 1 << 47;
/// The first and last address of LDS, of scratch and of all other memory.
pub const APERTURES: [[u64; 2]; 3] =
    [[1 << 48, (1 << 48) + 0xffff_ffff], [2 << 48, (2 << 48) + 0xffff_ffff], [0x10000, ADDRESS_LIMIT - 1]];
/// The bits of an address that a watchpoint's mask covers.
pub const WATCH_BITS: std::ops::RangeInclusive<u64> = 6..=29;
const FIRST_ID: u32 = 0x1000;
const FIRST_RENDER_MINOR: u32 = 128;

/// One of the GPUs, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gpu(u8);

impl Gpu {
    pub const FIRST: Self = Self(0);

    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        (0..count as u8).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// KFD's `gpu_id`.
    pub fn id(self) -> u32 {
        FIRST_ID + u32::from(self.0)
    }

    pub fn facts(self, machine: &Machine) -> Facts {
        match machine.unsupported.contains(self.index()) {
            true => Facts::UNSUPPORTED,
            false => Facts::of(machine.chip).partition(machine.partitions as u64),
        }
    }

    pub fn render_minor(self) -> u32 {
        FIRST_RENDER_MINOR + u32::from(self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuSet(u16);

impl GpuSet {
    pub fn contains(self, gpu: Gpu) -> bool {
        self.0 >> gpu.0 & 1 == 1
    }

    pub fn set(&mut self, gpu: Gpu, member: bool) {
        self.0 = self.0 & !(1 << gpu.0) | u16::from(member) << gpu.0;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}
