//! A resident workgroup: its waves, LDS and barrier. When it ends, the dispatch's next workgroup
//! takes over its place.

use std::fmt;

use wavetap_isa::exec::{Stop, Wave};
use wavetap_preload::time::now_ns;

use super::bus::Bus;
use super::gws::{Gws, Waiting};
use super::launch::Place;
use super::shape::LANES;
use super::trap::{Raised, Stopped};
use crate::host::catch::guarded;

/// How many instructions a wave runs before the next has its turn.
const BUDGET: u64 = 1024;
/// How many stops in a row are served at once for a wave in the trap handler, so that a turn does
/// not end with a wave in there.
const HANDLER_STOPS: usize = 8;
/// A turn ends when all waves have slept this often. With the device's shortest rest after it, a
/// sleep takes about as long as on hardware.
const NAPS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It runs, unless its STATUS says that it is halted.
    Ready,
    AtBarrier,
    AtGws(Waiting),
    Ended,
}

pub struct Member {
    pub wave: Wave,
    pub state: State,
}

/// What a wave, a group or all of them did with their turn, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Nothing could run.
    #[default]
    Stalled,
    /// All that could run polled for something, and slept.
    Dozing,
    Busy,
}

#[derive(Default)]
pub struct Group {
    pub id: [u32; 3],
    /// By their place in the workgroup. Those beyond its size count as ended.
    pub members: Vec<Member>,
    pub lds: Vec<u8>,
    /// One for each place, if the dispatch has scratch.
    pub scratch_slots: Vec<u32>,
    /// The member whose turn is next.
    next: usize,
    pub(super) effort: Effort,
    /// These three gather until the pipe takes them.
    pub(super) raised: Raised,
    pub(super) instructions: u64,
    pub(super) ends: u64,
}

impl fmt::Debug for Group {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "workgroup {:?}", self.id)
    }
}

impl Group {
    pub fn has_ended(&self) -> bool {
        self.members.iter().all(|member| member.state == State::Ended)
    }

    pub(super) fn can_run(&self, gws: &Gws) -> bool {
        self.members.iter().any(|member| match member.state {
            State::Ready => !member.wave.is_halted(),
            State::AtGws(waiting) => gws.is_open(waiting),
            State::AtBarrier | State::Ended => false,
        })
    }

    /// Becomes the dispatch's next workgroup, if it has one. Registers and LDS keep what they held.
    pub(super) fn take_next(&mut self, bus: &Bus<'_>) -> bool {
        let Some(group_number) = bus.launch.take_group() else { return false };
        let shape = &bus.launch.plan.shape;
        let (group_id, group_size) = shape.workgroup(group_number);
        let group_waves = group_size.iter().product::<u32>().div_ceil(LANES);
        while self.members.len() < group_waves as usize {
            self.members.push(Member { wave: Wave::new(), state: State::Ended });
        }
        for (wave, member) in (0..group_waves).zip(&mut self.members) {
            let scratch_slot = self.scratch_slots.get(wave as usize).copied().unwrap_or(0);
            let place = Place { group_number, group_id, group_size, group_waves, wave, scratch_slot };
            bus.launch.start_wave(&mut member.wave, place, bus.controls);
            member.state = State::Ready;
        }
        self.lds.resize(shape.lds_bytes as usize, 0);
        (self.id, self.next, self.effort) = (group_id, 0, Effort::Busy);
        true
    }

    /// Runs the waves in turn, until about `deadline_ns` or until that is of no use.
    pub(super) fn take_turn(&mut self, bus: &Bus<'_>, deadline_ns: u64) {
        let mut naps = 0;
        loop {
            let mut effort = Effort::Stalled;
            // A pass that an earlier turn began says nothing of the waves before `next`.
            let is_whole = self.next == 0;
            while self.next < self.members.len() {
                let before = self.instructions;
                effort = effort.max(self.run_member(self.next, bus));
                self.next += 1;
                let is_long = self.instructions - before >= BUDGET && self.next < self.members.len();
                if is_long && now_ns() >= deadline_ns && !self.has_ended() {
                    self.open_barrier();
                    self.effort = Effort::Busy;
                    return;
                }
            }
            self.next = 0;
            if self.has_ended() {
                self.ends += 1;
                self.effort = Effort::Busy;
                if !self.take_next(bus) {
                    return;
                }
            } else if self.open_barrier() || !is_whole {
                effort = Effort::Busy;
            }
            self.effort = effort;
            naps += u32::from(effort == Effort::Dozing);
            if effort == Effort::Stalled || naps == NAPS || now_ns() >= deadline_ns {
                return;
            }
        }
    }

    /// Waves that have ended are not waited for.
    fn open_barrier(&mut self) -> bool {
        let is_open =
            self.members.iter().all(|member| matches!(member.state, State::AtBarrier | State::Ended));
        if is_open {
            let waiting = self.members.iter_mut().filter(|member| member.state == State::AtBarrier);
            waiting.for_each(|member| member.state = State::Ready);
        }
        is_open
    }

    fn run_member(&mut self, number: usize, bus: &Bus<'_>) -> Effort {
        let Member { wave, state } = &mut self.members[number];
        if matches!(*state, State::AtGws(waiting) if bus.gws.pass(waiting)) {
            *state = State::Ready;
        }
        if *state != State::Ready || wave.is_halted() {
            return Effort::Stalled;
        }
        for _ in 0..HANDLER_STOPS {
            let before = wave.retired;
            let stop = guarded(|| bus.program.run(wave, &mut self.lds, bus, BUDGET));
            self.instructions += wave.retired - before;
            let stopped = Stopped { wave, place: (self.id, number), raised: &mut self.raised, bus };
            match stop {
                Ok(Stop::End) => *state = State::Ended,
                Ok(Stop::Barrier) => *state = State::AtBarrier,
                Ok(Stop::Budget | Stop::Halt) => {}
                Ok(Stop::Sleep { .. }) => return Effort::Dozing,
                Ok(Stop::Gws { operation, resource, value }) => {
                    *state = bus.gws.apply(operation, resource, value).map_or(State::Ready, State::AtGws);
                }
                Ok(Stop::Message { id }) => stopped.message(id),
                Ok(Stop::Trap { id }) => stopped.trap(id),
                Ok(Stop::SingleStep | Stop::Watch) => stopped.debug_event(),
                Ok(Stop::Fault(fault)) => stopped.fault(&fault),
                Err(host_address) => stopped.withdrawn(host_address),
            }
            if !wave.is_privileged() || *state != State::Ready {
                break;
            }
        }
        Effort::Busy
    }
}
