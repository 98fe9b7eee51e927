//! How a queue gets scratch memory from the runtime, and gives it back.
//!
//! The packet processor stops at a dispatch that needs more than the queue has, and puts a request
//! in the inactive signal. The runtime looks for that dispatch at the read index, and frees the old
//! memory, so all earlier packets must be done. A large grant is for one dispatch only.

use super::compute::{LANES, Shape};
use super::memory::Fault;
use super::queue_record::{QueueRecord, ScratchRing};
use crate::events::Events;

const TOO_LITTLE: u64 = 1;
const TAKE_BACK: u64 = 512;
const SLOT_GRANULE: u64 = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// Enough to run one workgroup.
    slots: u32,
    slot_bytes: u64,
    /// What the runtime will try to lend.
    pub dispatch_bytes: u64,
}

impl Need {
    pub fn new(shape: &Shape, private_bytes: u32) -> Self {
        let slot_bytes = (u64::from(private_bytes) * u64::from(LANES)).next_multiple_of(SLOT_GRANULE);
        Self { slots: shape.waves, slot_bytes, dispatch_bytes: slot_bytes * shape.wanted_slots() }
    }

    /// The queue's memory, if that is enough.
    pub fn find_in(self, record: QueueRecord<'_>) -> Result<Option<ScratchRing>, Fault> {
        let ring = record.scratch()?;
        Ok((u64::from(ring.slot_bytes) >= self.slot_bytes && ring.slots >= self.slots).then_some(ring))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scratch {
    #[default]
    Settled,
    Requested,
    /// The dispatch at this index has it, and nothing else may start.
    Lent(u64),
    Returned,
}

impl Scratch {
    /// Takes the runtime's answer, if there is one. True if that leaves the queue no single-use grant.
    pub fn frees_pool(&mut self, record: QueueRecord<'_>) -> Result<bool, Fault> {
        let answered = match self {
            Self::Requested => record.inactive_signal()?.map(|signal| signal.value()).transpose()? == Some(0),
            Self::Settled | Self::Lent(_) => false,
            Self::Returned => !record.uses_scratch_once()?,
        };
        if answered {
            *self = Self::Settled;
        }
        Ok(answered && !record.uses_scratch_once()?)
    }

    /// The dispatch at the read index needs more.
    pub fn request(&mut self, record: QueueRecord<'_>, events: &Events) -> Result<(), Fault> {
        self.ask(TOO_LITTLE, Self::Requested, record, events)
    }

    /// The dispatch at `index` starts to use the memory.
    pub fn lend(&mut self, index: u64, record: QueueRecord<'_>) -> Result<(), Fault> {
        if record.uses_scratch_once()? {
            *self = Self::Lent(index);
        }
        Ok(())
    }

    /// The dispatch that was lent the memory has ended.
    pub fn give_back(&mut self, record: QueueRecord<'_>, events: &Events) -> Result<(), Fault> {
        self.ask(TAKE_BACK, Self::Returned, record, events)
    }

    fn ask(&mut self, code: u64, next: Self, record: QueueRecord<'_>, events: &Events) -> Result<(), Fault> {
        *self = next;
        record.inactive_signal()?.map_or(Ok(()), |signal| signal.set(code, events))
    }
}
