//! The compute units: they run the waves of every queue's dispatches.
//!
//! Waves run only inside [`Pipe::start`] and [`Compute::run_round`]. So whatever else the device
//! does finds every wave between two instructions, and needs no lock to change memory or queues.
//!
//! | module | has |
//! |---|---|
//! | [`descriptor`], [`shape`] | what a kernel and its packet ask for |
//! | [`launch`] | a wave's first registers |
//! | [`pipe`] | which workgroups of a queue are resident, and whose turn it is |
//! | [`group`] | a workgroup's waves and barrier |
//! | [`bus`], [`gws`], [`trap`] | what a wave reaches |

mod bus;
mod descriptor;
mod group;
mod gws;
mod launch;
mod pipe;
mod shape;
mod trap;

use std::fmt;

use wavetap_isa::exec::{Program, Watch};
use wavetap_preload::time::now_ns;
use wavetap_vgpu_settings::MAX_GPUS;

pub use self::descriptor::{CODE, Descriptor};
pub use self::group::{Effort, Group, State};
pub use self::launch::{Launch, Plan, SHADER_ENGINES};
pub use self::pipe::{Ended, Pipe};
pub use self::shape::{LANES, Refusal, Shape};
pub use self::trap::Raised;

use self::bus::Bus;
use self::gws::Gws;
use super::memory::Memory;
use crate::clock::Clock;
use crate::events::Events;
use crate::gpu::Gpu;
use crate::host::Crew;

/// About how long the queues and the driver's calls wait while waves run.
const ROUND_NS: u64 = 1_000_000;

/// What the driver has set for the waves of one GPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    pub trap_handler: u64,
    pub trap_memory: u64,
    pub is_debugged: bool,
    pub starts_halted: bool,
    /// Added to the MODE register of new waves.
    pub extra_mode: u32,
    pub watches: [Option<Watch>; 4],
}

/// What all threads read during a round.
struct Shared {
    /// Every instruction that has been decoded, by its address.
    program: Program,
    controls: [Controls; MAX_GPUS],
    clock: Clock,
    events: &'static Events,
}

impl Shared {
    fn bus<'a>(&'a self, launch: &'a Launch, gws: &'a Gws, memory: Memory<'a>) -> Bus<'a> {
        let Self { program, controls, clock, events } = self;
        Bus { launch, gws, controls: &controls[memory.gpu.index()], program, memory, clock, events }
    }
}

/// A workgroup's part in a round.
struct Turn<'a> {
    group: &'a mut Group,
    bus: Bus<'a>,
    /// Among how many turns on one thread its dispatch's time is divided.
    share: u64,
}

pub struct Compute {
    shared: Shared,
    crew: Crew,
    /// Workgroups that have ended, kept for their memory.
    spare: Vec<Group>,
}

impl fmt::Debug for Compute {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Compute").field("crew", &self.crew).finish_non_exhaustive()
    }
}

impl Compute {
    pub fn new(crew: Crew, clock: Clock, events: &'static Events) -> Self {
        let shared = Shared { program: Program::new(), controls: Default::default(), clock, events };
        Self { shared, crew, spare: Vec::new() }
    }

    pub fn controls(&mut self, gpu: Gpu) -> &mut Controls {
        &mut self.shared.controls[gpu.index()]
    }

    /// Drops all decoded instructions. Running waves decode theirs again.
    pub fn forget_code(&mut self) {
        self.shared.program = Program::new();
    }

    /// Gives the waves of these queues a slice of time.
    pub fn run_round<'a>(&'a mut self, pipes: impl Iterator<Item = (&'a mut Pipe, Memory<'a>)>) -> Effort {
        let (mut turns, mut dispatches) = (Vec::new(), 0);
        for (pipe, memory) in pipes {
            dispatches += pipe.executions.len() as u64;
            pipe.offer((&self.shared, self.crew.threads()), memory, &mut turns);
        }
        let slice_ns = ROUND_NS / dispatches.max(1);
        self.crew.share(&mut turns, |turn| turn.group.take_turn(&turn.bus, now_ns() + slice_ns / turn.share));
        turns.iter().map(|turn| turn.group.effort).max().unwrap_or_default()
    }
}
