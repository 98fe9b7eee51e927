//! One queue's dispatches that have waves, and the room that they take on the chip.
//!
//! Hardware makes as many workgroups resident as fit, and programs rely on that: groups wait for
//! each other. Here a dispatch starts with one group for each thread, which keeps the caches warm,
//! and gets more only while none of them comes to an end. Each queue has a whole chip's room, as
//! if the scheduler gave the queues turns, so none can starve another.

use std::collections::BTreeMap;
use std::mem;

use wavetap_preload::time::now_ns;

use super::bus::Bus;
use super::group::{Effort, Group};
use super::gws::Gws;
use super::launch::{Launch, Plan};
use super::shape::CHIP_ROOM;
use super::trap::Raised;
use super::{Compute, Shared, Turn};
use crate::device::memory::Memory;

/// A new dispatch runs this long at once, so that a small one never involves a worker.
const INLINE_NS: u64 = 30_000;
/// After this many instructions in which no workgroup ended, they may be waiting for others.
const PATIENCE: u64 = 500_000;
/// A round in which all waves slept counts as this many. Most wait for the host, and not for long.
const DOZE: u64 = PATIENCE / 64;
/// A dispatch has at most this many turns for each thread in one round.
const TURNS_PER_THREAD: usize = 16;
const SPARES_PER_THREAD: usize = 4;

#[derive(Debug)]
pub struct Execution {
    pub launch: Launch,
    pub groups: Vec<Group>,
    /// The group whose turn is next.
    next: usize,
    instructions: u64,
    patience_used: u64,
}

/// A dispatch whose last wave has ended.
#[derive(Clone, Copy, Debug)]
pub struct Ended {
    pub at_ns: u64,
    pub instructions: u64,
}

/// What a queue's resident workgroups hold.
#[derive(Debug, Default)]
struct Room {
    used: u32,
    /// Scratch slots are handed out from 0 and reused, so that few of their pages are ever touched.
    slots_made: u32,
    free_slots: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Pipe {
    /// By their packets' indices.
    pub executions: BTreeMap<u64, Execution>,
    room: Room,
    gws: Box<Gws>,
}

impl Execution {
    /// Takes what the groups have gathered, and says how many should be resident.
    fn take_stock(&mut self) -> usize {
        let (mut instructions, mut ends, mut effort) = (0, 0, Effort::Stalled);
        for group in &mut self.groups {
            instructions += mem::take(&mut group.instructions);
            ends += mem::take(&mut group.ends);
            effort = effort.max(group.effort);
        }
        self.instructions += instructions;
        self.patience_used += match effort {
            Effort::Stalled => PATIENCE,
            Effort::Dozing => DOZE,
            Effort::Busy => instructions,
        };
        let grows = ends == 0 && self.patience_used >= PATIENCE && !self.launch.report.is_made();
        if ends != 0 || grows {
            self.patience_used = 0;
        }
        self.groups.len() << u32::from(grows)
    }
}

impl Room {
    fn fits(&self, Plan { shape, scratch, .. }: &Plan) -> bool {
        let slots_used = self.slots_made - self.free_slots.len() as u32;
        self.used + shape.room <= CHIP_ROOM
            && scratch.is_none_or(|ring| slots_used + shape.waves <= ring.slots)
    }

    /// Makes the dispatch's next workgroup resident, if there is one and it fits.
    fn admit(&mut self, bus: &Bus<'_>, spare: &mut Vec<Group>) -> Option<Group> {
        let plan = &bus.launch.plan;
        if bus.launch.groups_left() == 0 || !self.fits(plan) {
            return None;
        }
        let mut group = spare.pop().unwrap_or_default();
        self.used += plan.shape.room;
        for _ in 0..plan.scratch.map_or(0, |_| plan.shape.waves) {
            let slot = self.free_slots.pop().unwrap_or(self.slots_made);
            self.slots_made = self.slots_made.max(slot + 1);
            group.scratch_slots.push(slot);
        }
        group.take_next(bus);
        Some(group)
    }

    fn release(&mut self, mut group: Group, plan: &Plan, compute: &mut Compute) {
        self.used -= plan.shape.room;
        self.free_slots.append(&mut group.scratch_slots);
        if self.free_slots.len() == self.slots_made as usize {
            // The next dispatch may find a ring with fewer slots.
            self.free_slots.clear();
            self.slots_made = 0;
        }
        if compute.spare.len() < SPARES_PER_THREAD * compute.crew.threads() {
            (group.instructions, group.ends) = (0, 0);
            compute.spare.push(group);
        }
    }
}

impl Pipe {
    /// Whether the dispatch's first workgroup would fit.
    pub fn has_room(&self, plan: &Plan) -> bool {
        self.room.fits(plan)
    }

    /// Starts a dispatch that [has room](Self::has_room). A small one ends at once.
    pub fn start(
        &mut self,
        launch: Launch,
        compute: &mut Compute,
        memory: Memory<'_>,
        start_ns: u64,
    ) -> Option<Ended> {
        let bus = compute.shared.bus(&launch, &self.gws, memory);
        let Some(mut group) = self.room.admit(&bus, &mut compute.spare) else {
            return Some(Ended { at_ns: start_ns, instructions: 0 });
        };
        group.take_turn(&bus, start_ns + INLINE_NS);
        if group.has_ended() && group.raised == Raised::default() {
            let instructions = group.instructions;
            self.room.release(group, &launch.plan, compute);
            return Some(Ended { at_ns: now_ns(), instructions });
        }
        let execution = Execution { launch, groups: vec![group], next: 0, instructions: 0, patience_used: 0 };
        self.executions.insert(execution.launch.plan.index, execution);
        None
    }

    /// Forgets the dispatch at `index`, if all its waves have ended.
    pub fn take_end(&mut self, index: u64) -> Option<Ended> {
        let Execution { launch, groups, instructions, .. } = self.executions.get(&index)?;
        let has_ended = groups.is_empty() && launch.groups_left() == 0;
        let ended = has_ended.then(|| Ended { at_ns: now_ns(), instructions: *instructions })?;
        self.executions.remove(&index);
        Some(ended)
    }

    /// What the waves have raised since this was last asked.
    pub fn take_raised(&mut self) -> Raised {
        let mut raised = Raised::default();
        let groups = self.executions.values_mut().flat_map(|execution| &mut execution.groups);
        groups.for_each(|group| raised.add(mem::take(&mut group.raised)));
        raised
    }

    /// Clears up after the last round, and admits workgroups for the next.
    pub fn tend(&mut self, compute: &mut Compute, memory: Memory<'_>) -> Raised {
        let raised = self.take_raised();
        for execution in self.executions.values_mut() {
            let wanted = execution.take_stock().max(compute.crew.threads());
            let Execution { launch, groups, .. } = execution;
            for group in groups.extract_if(.., |group| group.has_ended()) {
                self.room.release(group, &launch.plan, compute);
            }
            let bus = compute.shared.bus(launch, &self.gws, memory);
            let admitted = std::iter::from_fn(|| self.room.admit(&bus, &mut compute.spare));
            groups.extend(admitted.take(wanted.saturating_sub(groups.len())));
        }
        raised
    }

    /// Adds the groups whose turn it is. Each dispatch gets an equal share of the round.
    pub(super) fn offer<'a>(
        &'a mut self,
        (shared, threads): (&'a Shared, usize),
        memory: Memory<'a>,
        turns: &mut Vec<Turn<'a>>,
    ) {
        for Execution { launch, groups, next, .. } in self.executions.values_mut() {
            let bus = shared.bus(launch, &self.gws, memory);
            let wanted = (groups.len() / 4).clamp(threads, threads * TURNS_PER_THREAD);
            let (first, start) = (turns.len(), *next % groups.len().max(1));
            let (earlier, later) = groups.split_at_mut(start);
            *next = start;
            for group in later.iter_mut().chain(earlier) {
                if turns.len() - first == wanted {
                    break;
                }
                *next += 1;
                match group.can_run(bus.gws) {
                    true => turns.push(Turn { group, bus, share: 1 }),
                    false => group.effort = Effort::Stalled,
                }
            }
            let share = (turns.len() - first).div_ceil(threads) as u64;
            turns[first..].iter_mut().for_each(|turn| turn.share = share);
        }
    }
}
