//! What the runtime keeps in memory about an AQL queue (`amd_queue_t`), and how it hears of errors.

use super::Ring;
use super::memory::{Fault, Memory, Span};
use super::signal::{self, Signal};
use crate::events::Events;

pub const WHAT: &str = "the queue's descriptor";

/// Fields, by their distance from the read index.
const DISTANCE_FROM_START: u64 = 8;
const SCRATCH_RING: u64 = 12;
const SCRATCH_RESOURCE: u64 = 16;
const SCRATCH_ADDRESS: u64 = 32;
const PROPERTIES: u64 = 52;
const INACTIVE_SIGNAL: u64 = 64;

const PROFILING: u32 = 1 << 3;
const USE_SCRATCH_ONCE: u32 = 1 << 4;

/// A runtime that takes exceptions from the driver puts the address of a signal's value here in the
/// save area.
const ERROR_VALUE: u64 = 24;

/// A set of KFD's exceptions, in which code N is bit N-1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exceptions(pub u64);

impl Exceptions {
    pub const WAVE_ABORT: Self = Self::code(1);
    pub const WAVE_TRAP: Self = Self::code(2);
    pub const ILLEGAL_INSTRUCTION: Self = Self::code(4);
    pub const MEMORY_VIOLATION: Self = Self::code(5);
    pub const APERTURE_VIOLATION: Self = Self::code(6);
    pub const BAD_DIMENSIONS: Self = Self::code(16);
    pub const BAD_GROUP_SEGMENT: Self = Self::code(17);
    pub const BAD_CODE: Self = Self::code(18);
    pub const UNSUPPORTED_PACKET: Self = Self::code(20);
    pub const BAD_WORKGROUP_SIZE: Self = Self::code(21);
    pub const BAD_REGISTER_COUNT: Self = Self::code(22);

    const fn code(number: u32) -> Self {
        Self(1 << (number - 1))
    }

    /// What the inactive signal is set to instead, for a runtime that takes no exceptions.
    fn as_inactive_code(self) -> u64 {
        match self {
            Self::BAD_DIMENSIONS => 2,
            Self::BAD_GROUP_SEGMENT => 4,
            Self::BAD_CODE => 8,
            Self::UNSUPPORTED_PACKET => 32,
            Self::BAD_WORKGROUP_SIZE => 64,
            Self::BAD_REGISTER_COUNT => 128,
            Self::APERTURE_VIOLATION => 1 << 29,
            Self::ILLEGAL_INSTRUCTION => 1 << 30,
            _ => 1 << 31,
        }
    }
}

/// The scratch memory that the runtime has given to a queue.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScratchRing {
    pub address: u64,
    /// The buffer resource through which a kernel reaches it.
    pub resource: [u32; 4],
    pub slots: u32,
    pub slot_bytes: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct QueueRecord<'a> {
    memory: Memory<'a>,
    fields: Span<'a>,
    ring: Ring,
}

impl<'a> QueueRecord<'a> {
    pub fn of(ring: Ring, memory: Memory<'a>) -> Result<Self, Fault> {
        Ok(Self { memory, fields: memory.span(ring.read_index, WHAT)?, ring })
    }

    pub fn address(self) -> Result<u64, Fault> {
        Ok(self.ring.read_index.wrapping_sub(self.fields.load32(DISTANCE_FROM_START)?.into()))
    }

    pub fn is_profiling(self) -> Result<bool, Fault> {
        Ok(self.fields.load32(PROPERTIES)? & PROFILING != 0)
    }

    pub fn uses_scratch_once(self) -> Result<bool, Fault> {
        Ok(self.fields.load32(PROPERTIES)? & USE_SCRATCH_ONCE != 0)
    }

    pub fn scratch(self) -> Result<ScratchRing, Fault> {
        let size = self.fields.load32(SCRATCH_RING)?;
        let (low, high) = (self.fields.load64(SCRATCH_RESOURCE)?, self.fields.load64(SCRATCH_RESOURCE + 8)?);
        Ok(ScratchRing {
            address: self.fields.load64(SCRATCH_ADDRESS)?,
            resource: [low, low >> 32, high, high >> 32].map(|word| word as u32),
            slots: size & 0xfff,
            slot_bytes: (size >> 12 & 0x1fff) << 10,
        })
    }

    /// The signal through which the packet processor asks the runtime for help.
    pub fn inactive_signal(self) -> Result<Option<Signal<'a>>, Fault> {
        Signal::at(self.memory, self.fields.load64(INACTIVE_SIGNAL)?, "the queue's inactive signal")
    }

    /// The signal that takes exceptions, if the runtime has one.
    pub fn error_signal(self) -> Result<Option<Signal<'a>>, Fault> {
        let value = match self.ring.save_area.address {
            0 => 0,
            header => self.memory.span(header, "the queue's save area")?.load64(ERROR_VALUE)?,
        };
        Signal::at(self.memory, value.saturating_sub(signal::VALUE), "the queue's error signal")
    }

    /// Tells the runtime, which stops the queue and calls its error callback.
    pub fn raise(self, exceptions: Exceptions, events: &Events) -> Result<(), Fault> {
        match (self.error_signal()?, self.inactive_signal()?) {
            (Some(signal), _) => signal.set(signal.value()? as u64 | exceptions.0, events),
            (None, Some(signal)) => signal.set(exceptions.as_inactive_code(), events),
            (None, None) => Ok(()),
        }
    }
}
