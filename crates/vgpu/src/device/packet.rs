//! AQL packets.

use super::memory::{Fault, Memory};
use super::signal::Signal;

pub const PACKET_BYTES: u64 = 64;
/// The header of a slot that holds no packet.
pub const INVALID: u16 = 1;
const BARRIER_BIT: u16 = 1 << 8;
const DEPENDENCY: &str = "a barrier's signal";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dispatch,
    BarrierAnd,
    BarrierOr,
    /// AMD's packet that waits until a masked signal compares with a value.
    BarrierValue,
    /// AMD's packet of PM4 commands. The loader sends one to flush the instruction cache.
    Vendor,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dispatch => "dispatch",
            Self::BarrierAnd => "barrier_and",
            Self::BarrierOr => "barrier_or",
            Self::BarrierValue => "barrier_value",
            Self::Vendor => "vendor",
        }
    }
}

pub fn is_valid(header: u16) -> bool {
    header & 0xff != INVALID
}

#[derive(Clone, Copy, Debug)]
pub struct Packet(pub [u8; PACKET_BYTES as usize]);

impl Packet {
    fn word(&self, number: usize) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|byte| self.0[number * 8 + byte]))
    }

    pub fn header(&self) -> u16 {
        self.word(0) as u16
    }

    /// `None` for a packet that a GPU refuses.
    pub fn kind(&self) -> Option<Kind> {
        let [packet_type, _, vendor_format, ..] = self.0;
        match (packet_type, vendor_format) {
            (0, 1) => Some(Kind::Vendor),
            (0, 2) => Some(Kind::BarrierValue),
            (2, _) => Some(Kind::Dispatch),
            (3, _) => Some(Kind::BarrierAnd),
            (5, _) => Some(Kind::BarrierOr),
            _ => None,
        }
    }

    pub fn is_extended_dispatch(&self) -> bool {
        matches!(self.0, [0, _, 3, ..])
    }

    /// Whether the signal that an extended dispatch waits for is 0.
    pub fn may_launch(&self, memory: Memory<'_>) -> Result<bool, Fault> {
        let signal = Signal::at(memory, self.word(6), "a dispatch's dependency")?;
        Ok(signal.map(Signal::value).transpose()?.unwrap_or(0) == 0)
    }

    /// The plain dispatch with the workgroups of an extended one, which counts clusters of them.
    pub fn without_clusters(&self) -> Self {
        let mut plain = *self;
        (plain.0[0], plain.0[2], plain.0[3]) = (2, self.0[3], 0);
        let clusters = [self.grid()[0], self.grid()[1] & 0xffff, self.grid()[1] >> 16];
        for (axis, size) in plain.0[12..24].chunks_mut(4).enumerate() {
            let items_in_cluster = u32::from(self.0[20 + axis]) * self.workgroup()[axis];
            size.copy_from_slice(&clusters[axis].wrapping_mul(items_in_cluster).to_le_bytes());
        }
        plain
    }

    /// Whether the packet starts only when all before it have finished.
    pub fn has_barrier_bit(&self) -> bool {
        self.header() & BARRIER_BIT != 0
    }

    pub fn completion_signal(&self) -> u64 {
        self.word(7)
    }

    pub fn dimensions(&self) -> usize {
        (self.word(0) >> 16 & 3) as usize
    }

    pub fn workgroup(&self) -> [u32; 3] {
        [self.word(0) >> 32, self.word(0) >> 48, self.word(1)].map(|size| u32::from(size as u16))
    }

    /// In work-items.
    pub fn grid(&self) -> [u32; 3] {
        [self.word(1) >> 32, self.word(2), self.word(2) >> 32].map(|size| size as u32)
    }

    /// The scratch memory of each work-item.
    pub fn private_bytes(&self) -> u32 {
        self.word(3) as u32
    }

    /// The LDS of each workgroup, static and dynamic.
    pub fn group_bytes(&self) -> u32 {
        (self.word(3) >> 32) as u32
    }

    pub fn kernel_object(&self) -> u64 {
        self.word(4)
    }

    pub fn kernarg(&self) -> u64 {
        self.word(5)
    }

    /// The signals that a barrier waits for.
    pub fn dependencies(&self) -> impl Iterator<Item = u64> {
        let last = if self.kind() == Some(Kind::BarrierValue) { 1 } else { 5 };
        (1..=last).map(|number| self.word(number)).filter(|&handle| handle != 0)
    }

    /// Looks at a barrier's signals, and says whether it is open. `met` has a bit for each signal
    /// that was seen to be met: as the HSA standard says, they need not be met all at once.
    pub fn barrier_is_open(&self, memory: Memory<'_>, met: &mut u8) -> Result<bool, Fault> {
        let mut all = 0;
        for (number, handle) in self.dependencies().enumerate() {
            all |= 1 << number;
            if *met >> number & 1 == 0
                && let Some(signal) = Signal::at(memory, handle, DEPENDENCY)?
            {
                *met |= u8::from(self.is_met_by(signal.value()?)) << number;
            }
        }
        Ok(*met == all || (*met != 0 && self.kind() == Some(Kind::BarrierOr)))
    }

    fn is_met_by(&self, signal: i64) -> bool {
        if self.kind() != Some(Kind::BarrierValue) {
            return signal == 0;
        }
        let (masked, value) = (signal & self.word(3) as i64, self.word(2) as i64);
        match self.word(4) as u32 {
            0 => masked == value,
            1 => masked != value,
            2 => masked < value,
            _ => masked >= value,
        }
    }
}
