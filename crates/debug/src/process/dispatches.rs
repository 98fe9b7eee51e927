//! The dispatches and workgroups that waves belong to.

use std::array::from_fn;

use crate::*;

pub(super) const PACKET_SIZE: u64 = 64;
const ENTRY_OFFSET: u64 = 16;

/// A kernel's launch. It is listed from when a wave of it is first seen until its packet is consumed.
#[derive(Clone, Debug)]
pub struct Dispatch {
    pub queue: QueueId,
    pub agent: AgentId,
    pub packet_id: u64,
    pub has_barrier: bool,
    /// HSA's fence scopes: 0 none, 1 agent, 2 system.
    pub acquire_fence: u32,
    pub release_fence: u32,
    pub dimensions: u32,
    pub workgroup_size: [u16; 3],
    /// In work-items.
    pub grid_size: [u32; 3],
    pub private_segment_size: u32,
    pub group_segment_size: u32,
    pub kernel_descriptor: u64,
    pub kernel_entry: u64,
    pub kernel_arguments: u64,
    pub completion_signal: u64,
}

/// The dispatch and coordinates are unknown if the workgroup began before the debugger came, unless
/// the process was started with `HSA_ENABLE_DEBUG=1`.
#[derive(Clone, Debug)]
pub struct Workgroup {
    pub queue: QueueId,
    pub agent: AgentId,
    pub dispatch: Option<DispatchId>,
    pub coordinates: Option<[u32; 3]>,
    /// The address and size of its LDS in the save area.
    pub(super) local_memory: (u64, u64),
}

impl<H: Host> Process<H> {
    pub fn dispatches(&mut self) -> Result<Vec<DispatchId>> {
        self.refresh().map(|()| self.dispatches.ids())
    }

    pub fn dispatch(&self, id: DispatchId) -> Result<&Dispatch> {
        self.dispatches.find(id)
    }

    pub fn workgroups(&mut self) -> Result<Vec<WorkgroupId>> {
        self.refresh().map(|()| self.workgroups.ids())
    }

    pub fn workgroup(&self, id: WorkgroupId) -> Result<&Workgroup> {
        self.workgroups.find(id)
    }

    /// The dispatch whose packet is in this slot of a suspended queue, if the slot is in use.
    pub(super) fn dispatch_in(
        &mut self,
        queue: QueueId,
        in_use: &std::ops::Range<u64>,
        slot: u64,
    ) -> Result<Option<DispatchId>> {
        let &Queue { agent, entry, .. } = self.queue(queue)?;
        let slots = u64::from(entry.ring_size) / PACKET_SIZE;
        let packet_id =
            (slot < slots).then(|| in_use.start.wrapping_add((slot + slots - in_use.start % slots) % slots));
        let Some(packet_id) = packet_id.filter(|id| in_use.contains(id)) else {
            self.target
                .warn(&format!("a wave of queue {} names a packet that is not in use", entry.queue_id));
            return Ok(None);
        };
        if let Some(known) =
            self.dispatches.first_where(|known| (known.queue, known.packet_id) == (queue, packet_id))
        {
            return Ok(Some(known));
        }
        let mut packet = [0; PACKET_SIZE as usize / 4];
        self.target.words(entry.ring + slot * PACKET_SIZE, &mut packet)?;
        let header = |high, low| gfx90a::field(packet[0], high, low);
        let address = |at: usize| gfx90a::join(packet[at], packet[at + 1]);
        let entry_offset = self.target.u64(address(8).wrapping_add(ENTRY_OFFSET))?;
        Ok(Some(self.dispatches.add(Dispatch {
            queue,
            agent,
            packet_id,
            has_barrier: header(8, 8) != 0,
            acquire_fence: header(10, 9),
            release_fence: header(12, 11),
            dimensions: header(17, 16),
            workgroup_size: from_fn(|axis| (address(1) >> (16 * axis)) as u16),
            grid_size: from_fn(|axis| packet[3 + axis]),
            private_segment_size: packet[6],
            group_segment_size: packet[7],
            kernel_descriptor: address(8),
            kernel_entry: address(8).wrapping_add(entry_offset),
            kernel_arguments: address(10),
            completion_signal: address(14),
        })))
    }
}
