//! The packets that are in a compute queue.

use wavetap_debug::QueueId;

use crate::error::Result;
use crate::session::Gpu;

const SIZE: usize = 64;
const KERNEL_OBJECT: usize = 32;
/// Where a kernel's descriptor says how far away its code is.
const ENTRY_OFFSET: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packet {
    Dispatch {
        descriptor: u64,
    },
    Barrier,
    /// A vendor's packet, or one that is not written yet.
    Other,
}

/// Each with its id, oldest first.
pub fn in_queue(gpu: &mut Gpu, queue: QueueId) -> Result<Vec<(u64, Packet)>> {
    let (ids, bytes) = gpu.packets(queue)?;
    let read = |packet: &[u8; SIZE]| match packet[0] {
        2 => Packet::Dispatch { descriptor: u64::from_le_bytes(packet.as_chunks().0[KERNEL_OBJECT / 8]) },
        3 | 5 => Packet::Barrier,
        _ => Packet::Other,
    };
    Ok(ids.zip(bytes.as_chunks().0.iter().map(read)).collect())
}

impl Packet {
    /// The address of its kernel's code.
    pub fn entry(self, gpu: &mut Gpu) -> Option<u64> {
        let (Self::Dispatch { descriptor }, mut distance) = (self, [0; 8]) else { return None };
        gpu.read_memory(descriptor.wrapping_add(ENTRY_OFFSET), &mut distance).ok()?;
        Some(descriptor.wrapping_add(u64::from_le_bytes(distance)))
    }
}
