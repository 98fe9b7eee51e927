//! What all waves of a dispatch share, and the registers that each starts with.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wavetap_isa::exec::{Allocation, Row, Vreg, Wave, status};

use super::Controls;
use super::descriptor::{Descriptor, UserValue};
use super::shape::{self, Shape};
use super::trap::FirstReport;
use crate::device::kernels::{ARGUMENTS, Name};
use crate::device::memory::{Fault, Memory};
use crate::device::packet::{PACKET_BYTES, Packet};
use crate::device::queue_record::{QueueRecord, ScratchRing};
use crate::device::{QueueId, Ring};

const MOST_USER_REGISTERS: usize = 16;
pub const SHADER_ENGINES: u32 = 8;
const UNITS_PER_ENGINE: u32 = 13;

/// A dispatch that the packet processor has checked, and found the scratch memory for.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub queue: QueueId,
    pub ring: Ring,
    pub index: u64,
    pub descriptor: Descriptor,
    pub shape: Shape,
    pub scratch: Option<ScratchRing>,
}

/// One wave's place in its dispatch.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub group_number: u64,
    pub group_id: [u32; 3],
    pub group_size: [u32; 3],
    pub group_waves: u32,
    pub wave: u32,
    pub scratch_slot: u32,
}

#[derive(Debug)]
pub struct Launch {
    pub plan: Plan,
    pub name: Option<Name>,
    pub report: FirstReport,
    user_registers: [u32; MOST_USER_REGISTERS],
    groups: u64,
    groups_taken: AtomicU64,
}

impl Launch {
    pub fn new(plan: Plan, name: Option<Name>, packet: &Packet, memory: Memory<'_>) -> Result<Self, Fault> {
        let Plan { ring, index, descriptor, .. } = plan;
        let scratch = plan.scratch.unwrap_or_default();
        let mut user_registers = [0; MOST_USER_REGISTERS];
        let mut free = user_registers.iter_mut();
        let mut put = |words: &[u32]| words.iter().zip(&mut free).for_each(|(word, place)| *place = *word);
        let halves = |value: u64| [value as u32, (value >> 32) as u32];
        for value in descriptor.user_values() {
            match value {
                UserValue::ScratchResource => put(&scratch.resource),
                UserValue::PacketAddress => put(&halves(ring.base + ring.slot_offset(index))),
                UserValue::QueueAddress => put(&halves(QueueRecord::of(ring, memory)?.address()?)),
                UserValue::ArgumentsAddress => put(&halves(packet.kernarg())),
                UserValue::DispatchId => put(&halves(index)),
                UserValue::FlatScratch => put(&halves(scratch.address)),
                UserValue::PrivateBytes => put(&[packet.private_bytes().wrapping_add(3) & !3]),
            }
        }
        for dword in descriptor.preloaded_arguments().take(MOST_USER_REGISTERS) {
            put(&[memory.span(packet.kernarg(), ARGUMENTS)?.load32(dword * 4)?]);
        }
        let (groups, groups_taken) = (plan.shape.group_count(), AtomicU64::new(0));
        Ok(Self { plan, name, report: FirstReport::default(), user_registers, groups, groups_taken })
    }

    pub fn groups_left(&self) -> u64 {
        self.groups.saturating_sub(self.groups_taken.load(Relaxed))
    }

    /// The number of a workgroup that has not started yet.
    pub fn take_group(&self) -> Option<u64> {
        Some(self.groups_taken.fetch_add(1, Relaxed)).filter(|&number| number < self.groups)
    }

    pub fn start_wave(&self, wave: &mut Wave, place: Place, controls: &Controls) {
        let Plan { descriptor, ring, index, scratch, .. } = &self.plan;
        wave.reset(Allocation {
            sgprs: descriptor.scalar_registers() as u16,
            vgprs: descriptor.vector_registers() as u16,
            accum_offset: descriptor.accumulator_offset() as u16,
        });
        wave.pc = descriptor.first_instruction();
        wave.mode = descriptor.mode() | controls.extra_mode;
        (wave.tba, wave.tma) = (controls.trap_handler, controls.trap_memory);
        wave.hw_id = hardware_id(place);
        let flag = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        wave.set_status(
            wave.status()
                | flag(controls.trap_handler != 0, status::TRAP_ENABLED)
                | flag(place.group_waves > 1, status::IN_GROUP)
                | flag(controls.starts_halted, status::HALT),
        );

        let [x, y, z] = place.group_id;
        let group_info = u32::from(place.wave == 0) << 31 | place.group_waves;
        let scratch_offset = scratch.map_or(0, |ring| ring.slot_bytes.wrapping_mul(place.scratch_slot));
        let system = [x, y, z, group_info, scratch_offset].into_iter().zip(descriptor.system_values());
        let user = self.user_registers.into_iter().take(descriptor.user_registers());
        for (number, value) in
            (0..).zip(user.chain(system.filter_map(|(value, wanted)| wanted.then_some(value))))
        {
            wave.set_scalar(number, value);
        }

        // By these a debugger finds the wave's dispatch and its place there.
        let packet = (ring.slot_offset(*index) / PACKET_BYTES) as u32;
        for (number, value) in [(6, packet & 0x1ff_ffff), (8, x), (9, y), (10, z), (11, place.wave)] {
            wave.set_ttmp(number, value);
        }

        let (ids, lanes) = shape::work_items(place.group_size, place.wave, descriptor.id_dimensions());
        *wave.row_mut(Vreg::v(0)) = Row(ids);
        wave.set_exec(lanes);
    }
}

/// HW_ID: workgroups go round the engines and then their compute units, and waves round the SIMDs.
fn hardware_id(Place { group_number, wave, .. }: Place) -> u32 {
    let unit = (group_number % u64::from(SHADER_ENGINES * UNITS_PER_ENGINE)) as u32;
    (wave / 4) | (wave % 4) << 4 | (unit / SHADER_ENGINES) << 8 | (unit % SHADER_ENGINES) << 13
}
