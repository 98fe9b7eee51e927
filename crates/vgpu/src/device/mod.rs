//! The chip: every GPU's queues, served in turn by one task.
//!
//! Nothing here may take a lock that the application's threads take, use thread-local storage, or
//! call a part of libc that does (see [`host`](crate::host)).

mod aql;
mod kernels;
mod memory;
mod pace;
mod packet;
mod sdma;
mod signal;
mod truth;

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use wavetap_preload::report;
use wavetap_preload::time::now_ns;
use wavetap_vgpu_settings::Settings;

pub use self::memory::Mapping;
pub use self::truth::TruthFile;

use self::aql::AqlQueue;
use self::kernels::Kernels;
use self::memory::{Fault, Memory, PageTable, Problem};
use self::pace::Pace;
use self::sdma::SdmaQueue;
use self::truth::Truth;
use crate::Errno;
use crate::clock::Clock;
use crate::events::{Cause, Events, Exception};
use crate::gpu::{Gpu, GpuSet};

/// One page of doorbells has room for this many.
const MAX_QUEUES: u32 = 1024;

/// What the device shares with the driver.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub settings: &'static Settings,
    pub events: &'static Events,
    pub truth: Option<&'static TruthFile>,
}

#[derive(Clone, Copy, Debug)]
pub enum QueueKind {
    Aql,
    Sdma,
}

/// The GPU addresses of a queue's ring and indices. The ring's size is a power of two.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    pub base: u64,
    pub bytes: u64,
    pub read_index: u64,
    pub write_index: u64,
    /// Where waves are saved, or 0. Its header says where the runtime wants to hear of errors.
    pub save_area: u64,
}

/// What one GPU's queue works with during a step.
struct Chip<'a> {
    memory: Memory<'a>,
    kernels: &'a mut Kernels,
    truth: &'a mut Truth,
    events: &'a Events,
    clock: Clock,
    writes_ticks: bool,
}

impl Chip<'_> {
    fn complain(&self, queue: u64, message: fmt::Arguments<'_>) {
        report!("virtual GPU {}, queue {queue}: {message}", self.memory.gpu.index());
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Step {
    moved: bool,
    /// When a running packet ends.
    due_ns: Option<u64>,
}

/// Why a queue cannot go on.
#[derive(Clone, Copy, Debug)]
enum Halt {
    /// Stops all of the GPU's queues, as KFD evicts a process that faults.
    Fault(Fault),
    /// Stops them too.
    Hung,
    /// Stops this queue, which has told the runtime.
    Refused,
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

#[derive(Debug)]
enum Engine {
    Aql(AqlQueue),
    Sdma(SdmaQueue),
    Halted,
}

#[derive(Debug)]
struct Queue {
    gpu: Gpu,
    /// Its place among all that the process has made. Unlike its id, it is never reused.
    number: u64,
    active: bool,
    engine: Engine,
}

#[derive(Debug)]
pub struct Device {
    parts: Parts,
    clock: Clock,
    pages: PageTable,
    kernels: Kernels,
    truth: Truth,
    queues: BTreeMap<u32, Queue>,
    queues_made: u64,
    evicted: GpuSet,
    pace: Pace,
}

impl Device {
    pub fn new(parts: Parts) -> Self {
        let clock = Clock::new(parts.settings);
        Self {
            parts,
            clock,
            pages: PageTable::default(),
            kernels: Kernels::new(parts.settings),
            truth: Truth::new(parts.truth, clock),
            queues: BTreeMap::new(),
            queues_made: 0,
            evicted: GpuSet::default(),
            pace: Pace::default(),
        }
    }

    /// Changes which GPUs reach a buffer.
    pub fn map(&mut self, mapping: Mapping) {
        self.pages.set(mapping);
        self.kernels.forget_code(mapping.address..mapping.end());
        self.pace.note_activity(now_ns());
    }

    pub fn create_queue(
        &mut self,
        gpu: Gpu,
        kind: QueueKind,
        ring: Ring,
        active: bool,
    ) -> Result<u32, Errno> {
        let id = (0..MAX_QUEUES).find(|id| !self.queues.contains_key(id)).ok_or(Errno(libc::ENOMEM))?;
        let number = self.queues_made;
        let engine = match kind {
            QueueKind::Aql => Engine::Aql(AqlQueue::new(number, ring)),
            QueueKind::Sdma => Engine::Sdma(SdmaQueue::new(number, ring)),
        };
        self.queues.insert(id, Queue { gpu, number, active, engine });
        self.queues_made += 1;
        self.pace.note_activity(now_ns());
        Ok(id)
    }

    /// Takes a queue off the chip, and puts it back if it is active.
    pub fn remap_queue(&mut self, id: u32, active: Option<bool>) -> Result<(), Errno> {
        let queue = self.queues.get_mut(&id).ok_or(Errno(libc::EINVAL))?;
        queue.active = active.unwrap_or(queue.active);
        if let Engine::Aql(aql) = &mut queue.engine {
            aql.remap();
        }
        Ok(())
    }

    /// What the queue was running never completes.
    pub fn destroy_queue(&mut self, id: u32) -> Result<(), Errno> {
        self.queues.remove(&id).map(drop).ok_or(Errno(libc::EINVAL))
    }

    /// Gives each queue a turn. Returns how long to rest, or `None` if only the driver can bring work.
    pub fn step(&mut self) -> Option<Duration> {
        let mut total: Option<Step> = None;
        for queue in self.queues.values_mut().filter(|queue| queue.active) {
            let mut chip = Chip {
                memory: self.pages.seen_by(queue.gpu),
                kernels: &mut self.kernels,
                truth: &mut self.truth,
                events: self.parts.events,
                clock: self.clock,
                writes_ticks: !self.parts.settings.no_timestamps,
            };
            let outcome = match &mut queue.engine {
                _ if self.evicted.contains(queue.gpu) => continue,
                Engine::Halted => continue,
                Engine::Aql(aql) => aql.step(&mut chip),
                Engine::Sdma(sdma) => sdma.step(&mut chip),
            };
            chip.truth.flush();
            match outcome {
                Ok(step) => {
                    let total = total.get_or_insert_default();
                    total.moved |= step.moved;
                    total.due_ns = total.due_ns.into_iter().chain(step.due_ns).min();
                }
                Err(halt) => {
                    queue.engine = Engine::Halted;
                    if let Some(exception) = exception_for(halt, queue, &chip) {
                        self.evicted.set(queue.gpu, true);
                        chip.events.raise(exception);
                    }
                }
            }
        }
        total.map(|total| self.pace.rest_after(total, now_ns()))
    }
}

fn exception_for(halt: Halt, queue: &Queue, chip: &Chip<'_>) -> Option<Exception> {
    let (address, cause) = match halt {
        Halt::Refused => return None,
        Halt::Hung => (0, Cause::Hang),
        Halt::Fault(fault) => {
            chip.complain(queue.number, format_args!("memory fault: {fault}"));
            (
                fault.address,
                if fault.problem == Problem::ReadOnly { Cause::ReadOnly } else { Cause::NotPresent },
            )
        }
    };
    Some(Exception { gpu: queue.gpu, address, cause })
}
