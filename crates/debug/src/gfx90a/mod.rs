//! What a debugger must know of gfx90a, the one supported architecture. Nothing here needs a process.

mod address;
pub(crate) mod control;
mod flow;
mod register;
pub(crate) mod save_area;

pub use address::{AddressClass, AddressSpace, Scope};
pub(crate) use address::{Scratch, convert};
pub use flow::{decode, flow};
pub use register::{Register, RegisterClass};
pub use wavetap_isa::{Flow, Instruction};

pub const NAME: &str = "gfx90a";
/// `EF_AMDGPU_MACH` in a code object's flags.
pub const ELF_MACHINE: u32 = 0x3f;
pub const LANES: usize = 64;
pub const INSTRUCTION_ALIGNMENT: u64 = 4;
pub const LARGEST_INSTRUCTION: usize = 8;
/// `s_trap 1`. A wave that hits it stops with its pc just past it.
pub const BREAKPOINT: [u8; 4] = 0xbf92_0001_u32.to_le_bytes();

/// `s_trap 2`, for places that no wave should reach.
pub(crate) const ASSERT_TRAP: [u8; 4] = 0xbf92_0002_u32.to_le_bytes();
pub(crate) const END_PROGRAM: [u8; 4] = 0xbf81_0000_u32.to_le_bytes();
pub(crate) const TARGET_VERSION: u32 = 90010;

/// Bits `low` to `high` of a word, both included.
pub(crate) const fn field(word: u32, high: u32, low: u32) -> u32 {
    (word >> low) & (u32::MAX >> (31 - (high - low)))
}

pub(crate) fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}
