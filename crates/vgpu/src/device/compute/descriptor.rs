//! A kernel's descriptor: the 64 bytes that say what its waves need, and start with.

use crate::device::memory::{Fault, Memory};

pub const CODE: &str = "the kernel's code";

/// What a kernel may ask for in its first scalar registers, in their order.
#[derive(Clone, Copy, Debug)]
pub enum UserValue {
    ScratchResource,
    PacketAddress,
    QueueAddress,
    ArgumentsAddress,
    DispatchId,
    FlatScratch,
    PrivateBytes,
}

#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    pub entry: u64,
    /// `COMPUTE_PGM_RSRC1`, `2` and `3`.
    resources: [u32; 3],
    properties: u16,
    preload: u16,
}

fn field(word: u32, lowest: u32, bits: u32) -> u32 {
    word >> lowest & ((1 << bits) - 1)
}

impl Descriptor {
    pub fn read(address: u64, memory: Memory<'_>) -> Result<Self, Fault> {
        let span = memory.span(address, CODE)?;
        let last = span.load32(56)?;
        Ok(Self {
            entry: address.wrapping_add(span.load64(16)?),
            resources: [span.load32(48)?, span.load32(52)?, span.load32(44)?],
            properties: last as u16,
            preload: (last >> 16) as u16,
        })
    }

    /// Vector and accumulation registers together.
    pub fn vector_registers(&self) -> u32 {
        (field(self.resources[0], 0, 6) + 1) * 8
    }

    /// How many of them come before the accumulation registers.
    pub fn accumulator_offset(&self) -> u32 {
        (field(self.resources[2], 0, 6) + 1) * 4
    }

    /// They are counted in eights.
    pub fn scalar_registers_used(&self) -> u32 {
        (field(self.resources[0], 6, 4) + 1) * 8
    }

    /// They are allocated in sixteens.
    pub fn scalar_registers(&self) -> u32 {
        self.scalar_registers_used().next_multiple_of(16)
    }

    /// The MODE register: rounding and denormals, DX10 clamp, IEEE, exception enables, half overflow.
    pub fn mode(&self) -> u32 {
        let [first, second, _] = self.resources;
        field(first, 12, 8)
            | field(first, 21, 1) << 8
            | field(first, 23, 1) << 9
            | field(second, 24, 7) << 12
            | field(first, 26, 1) << 23
    }

    pub fn user_values(&self) -> impl Iterator<Item = UserValue> {
        use UserValue::*;
        let all = [
            ScratchResource,
            PacketAddress,
            QueueAddress,
            ArgumentsAddress,
            DispatchId,
            FlatScratch,
            PrivateBytes,
        ];
        all.into_iter().filter(|&value| self.properties >> value as u32 & 1 == 1)
    }

    /// The dwords of the arguments that follow the user values.
    pub fn preloaded_arguments(&self) -> std::ops::Range<u64> {
        let first = u64::from(self.preload >> 7);
        first..first + u64::from(self.preload & 0x7f)
    }

    /// Where the first wave instruction is. Firmware that preloads arguments skips the code that
    /// would load them.
    pub fn first_instruction(&self) -> u64 {
        self.entry.wrapping_add(if self.preloaded_arguments().is_empty() { 0 } else { 256 })
    }

    /// How many scalar registers come before the system's values.
    pub fn user_registers(&self) -> usize {
        field(self.resources[1], 1, 5) as usize
    }

    /// Which of the system's values follow: the workgroup's x, y and z, its size, the wave's scratch offset.
    pub fn system_values(&self) -> [bool; 5] {
        [7, 8, 9, 10, 0].map(|bit| field(self.resources[1], bit, 1) == 1)
    }

    /// In how many dimensions a work-item is told its id.
    pub fn id_dimensions(&self) -> usize {
        (field(self.resources[1], 11, 2) as usize + 1).min(3)
    }
}
