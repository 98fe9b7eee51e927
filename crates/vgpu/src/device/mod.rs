//! The chip: every GPU's queues, served in turn by one thread, which shares the waves with workers.
//!
//! Nothing here may take a lock that the application's threads take, use thread-local storage, or
//! call a part of libc that does (see [`host`](crate::host)).

mod aql;
mod compute;
mod debug;
mod doorbell;
mod jitter;
mod kernels;
mod memory;
mod pace;
mod packet;
mod queue_record;
mod scratch;
mod scratch_pool;
mod scratch_wait;
mod sdma;
mod signal;
mod truth;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use wavetap_preload::report;
use wavetap_preload::thread::Bell;
use wavetap_preload::time::now_ns;
use wavetap_vgpu_settings::{MAX_GPUS, Settings};

pub use self::debug::{Address, SaveArea};
pub use self::memory::Mapping;
pub use self::truth::TruthFile;

use self::aql::AqlQueue;
use self::compute::{Compute, Effort, Raised};
use self::debug::Debugging;
use self::doorbell::Doorbell;
use self::jitter::Jitter;
use self::kernels::Kernels;
use self::memory::{Fault, Memory, PageTable, Problem};
use self::pace::Pace;
use self::packet::PACKET_BYTES;
use self::queue_record::QueueRecord;
use self::scratch_pool::ScratchPool;
use self::sdma::SdmaQueue;
use self::truth::Truth;
use crate::Errno;
use crate::clock::Clock;
use crate::events::{Cause, Events, Exception};
use crate::gpu::{Gpu, GpuSet};
use crate::host::Crew;

/// One page of doorbells has room for this many.
pub const MAX_QUEUES: u32 = 1024;

/// What the device shares with the driver.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub settings: &'static Settings,
    pub events: &'static Events,
    pub truth: Option<&'static TruthFile>,
    /// Rung when a debugger lets go of a queue or of the runtime.
    pub released: &'static Bell,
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
    pub save_area: SaveArea,
    /// KFD's number for the queue's type.
    pub kind: u32,
}

impl Ring {
    /// Where in an AQL ring the packet with this index lies.
    fn slot_offset(&self, index: u64) -> u64 {
        index.wrapping_mul(PACKET_BYTES) & (self.bytes - 1)
    }
}

#[derive(Clone, Copy, Debug)]
struct QueueId {
    gpu: Gpu,
    /// Its place among all that the process has made. It is never reused.
    number: u64,
    /// The driver's id for it.
    doorbell: u32,
}

impl QueueId {
    fn complain(self, message: fmt::Arguments<'_>) {
        report!("virtual GPU {}, queue {}: {message}", self.gpu.index(), self.number);
    }
}

/// What one GPU's queue works with during a step.
struct Chip<'a> {
    memory: Memory<'a>,
    kernels: &'a mut Kernels,
    compute: &'a mut Compute,
    scratch_pool: &'a mut ScratchPool,
    truth: &'a mut Truth,
    events: &'a Events,
    clock: Clock,
    writes_ticks: bool,
    early_start_ns: u64,
    executes: bool,
    extended_dispatch: bool,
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
    /// Stops this queue, or all of them if there is a page fault. The line has been printed.
    Raised(Raised),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

#[derive(Debug)]
enum Engine {
    Aql(Box<AqlQueue>),
    Sdma(SdmaQueue),
}

#[derive(Debug)]
struct Queue {
    id: QueueId,
    active: bool,
    /// It has failed, and stays as it was then.
    halted: bool,
    /// A debugger has its waves.
    is_suspended: bool,
    /// The application waits to destroy it.
    is_doomed: bool,
    ring: Ring,
    engine: Engine,
}

impl Queue {
    fn runs(&self, evicted: GpuSet) -> bool {
        self.active && !self.halted && !self.is_suspended && !evicted.contains(self.id.gpu)
    }

    /// Tells the runtime what it hears of through the queue. Returns what it hears of from the driver.
    fn halt(&mut self, halt: Halt, memory: Memory<'_>, events: &Events) -> Option<Exception> {
        self.halted = true;
        let (address, cause) = match (halt, &self.engine) {
            (Halt::Raised(Raised { page_fault: Some(fault), .. }), _) => fault,
            (Halt::Raised(Raised { exceptions, .. }), Engine::Aql(_)) => {
                let fault = QueueRecord::of(self.ring, memory)
                    .and_then(|record| record.raise(exceptions, events))
                    .err()?;
                return self.halt(Halt::Fault(fault), memory, events);
            }
            (Halt::Fault(fault), _) => {
                self.id.complain(format_args!("memory fault: {fault}"));
                (
                    fault.address,
                    if fault.problem == Problem::ReadOnly { Cause::ReadOnly } else { Cause::NotPresent },
                )
            }
            (Halt::Hung | Halt::Raised(_), _) => (0, Cause::Hang),
        };
        Some(Exception { gpu: self.id.gpu, address, cause })
    }
}

#[derive(Debug)]
pub struct Device {
    parts: Parts,
    clock: Clock,
    pages: PageTable,
    kernels: Kernels,
    compute: Compute,
    scratch_pools: [ScratchPool; MAX_GPUS],
    truth: Truth,
    queues: BTreeMap<u32, Queue>,
    queues_made: u64,
    evicted: GpuSet,
    pace: Pace,
    debugging: Debugging,
}

impl Device {
    pub fn new(parts: Parts, crew: Crew) -> Self {
        let clock = Clock::new(parts.settings);
        Self {
            parts,
            clock,
            pages: PageTable::default(),
            kernels: Kernels::new(parts.settings),
            compute: Compute::new(crew, clock, parts.events),
            scratch_pools: Default::default(),
            truth: Truth::new(parts.truth, clock),
            queues: BTreeMap::new(),
            queues_made: 0,
            evicted: GpuSet::default(),
            pace: Pace::new(!parts.settings.no_execute),
            debugging: Debugging::default(),
        }
    }

    /// Changes which GPUs reach a buffer.
    pub fn map(&mut self, mapping: Mapping) {
        self.pages.set(mapping);
        self.debugging.note_new_mapping();
        if self.kernels.forget_code(mapping.address..mapping.end()) {
            self.compute.forget_code();
        }
        self.pace.note_activity(now_ns());
    }

    /// Sets the code that the GPU's new waves enter on a trap, and the memory that it is told of.
    pub fn set_trap_handler(&mut self, gpu: Gpu, code: u64, memory: u64) {
        let controls = self.compute.controls(gpu);
        (controls.trap_handler, controls.trap_memory) = (code, memory);
        self.compute.forget_code();
    }

    pub fn create_queue(
        &mut self,
        gpu: Gpu,
        kind: QueueKind,
        ring: Ring,
        doorbells: Option<&'static [AtomicU64]>,
        active: bool,
    ) -> Result<u32, Errno> {
        let doorbell = (0..MAX_QUEUES).find(|id| !self.queues.contains_key(id)).ok_or(Errno(libc::ENOMEM))?;
        let id = QueueId { gpu, number: self.queues_made, doorbell };
        let jitter = Jitter::new(self.parts.settings, id.number);
        let engine = match kind {
            QueueKind::Aql => {
                let doorbell = Doorbell::new(doorbells.map(|registers| &registers[doorbell as usize]));
                Engine::Aql(Box::new(AqlQueue::new(id, ring, doorbell, jitter)))
            }
            QueueKind::Sdma => Engine::Sdma(SdmaQueue::new(id, ring, jitter)),
        };
        let queue = Queue { id, active, halted: false, is_suspended: false, is_doomed: false, ring, engine };
        self.debugging.note_new_queue(&queue);
        self.queues.insert(doorbell, queue);
        self.queues_made += 1;
        self.pace.note_activity(now_ns());
        Ok(doorbell)
    }

    /// Takes a queue off the chip, and puts it back if it is active.
    pub fn remap_queue(&mut self, id: u32, active: Option<bool>) -> Result<(), Errno> {
        let queue = self.queues.get_mut(&id).ok_or(Errno(libc::EINVAL))?;
        queue.active = active.unwrap_or(queue.active);
        if !queue.active {
            // This is also how the runtime refuses a request.
            self.scratch_pools[queue.id.gpu.index()].release(queue.id.number);
        }
        if let Engine::Aql(aql) = &mut queue.engine {
            aql.remap();
            if !queue.active {
                aql.deactivate();
            }
        }
        Ok(())
    }

    /// What the queue was running never completes. Gives false while a debugger has it suspended.
    pub fn destroy_queue(&mut self, id: u32) -> Result<bool, Errno> {
        let queue = self.queues.get_mut(&id).ok_or(Errno(libc::EINVAL))?;
        queue.is_doomed = true;
        if queue.is_suspended {
            return Ok(false);
        }
        self.debugging.note_deleted_queue(queue.id);
        self.scratch_pools[queue.id.gpu.index()].release(queue.id.number);
        self.queues.remove(&id);
        Ok(true)
    }

    /// Gives each queue a turn, and then the waves. Returns how long to rest, or `None` if only the
    /// driver can bring work.
    pub fn step(&mut self) -> Option<Duration> {
        let mut total = self.serve_queues()?;
        match self.run_waves() {
            Effort::Busy => total = Step { moved: true, due_ns: None },
            Effort::Dozing => self.pace.note_activity(now_ns()),
            Effort::Stalled => {}
        }
        Some(self.pace.rest_after(total, now_ns()))
    }

    fn serve_queues(&mut self) -> Option<Step> {
        let (mut total, mut halts) = (None::<Step>, Vec::new());
        for queue in self.queues.values_mut() {
            if !queue.runs(self.evicted) {
                continue;
            }
            let mut chip = Chip {
                memory: self.pages.seen_by(queue.id.gpu),
                kernels: &mut self.kernels,
                compute: &mut self.compute,
                scratch_pool: &mut self.scratch_pools[queue.id.gpu.index()],
                truth: &mut self.truth,
                events: self.parts.events,
                clock: self.clock,
                writes_ticks: !self.parts.settings.no_timestamps,
                early_start_ns: self.parts.settings.early_start_ns,
                extended_dispatch: self.parts.settings.extended_dispatch,
                executes: !self.parts.settings.no_execute,
            };
            let outcome = match &mut queue.engine {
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
                Err(halt) => halts.push((queue.id.doorbell, halt)),
            }
        }
        for (id, halt) in halts {
            self.report(id, halt);
            // Under a debugger the queue may go on.
            total.get_or_insert_default().moved = true;
        }
        total
    }

    /// Tells the debugger, or else the runtime, why a queue cannot go on.
    fn report(&mut self, id: u32, halt: Halt) {
        let Some(queue) = self.queues.get_mut(&id) else { return };
        let Some(halt) = self.debugging.intercept(queue, halt) else { return };
        let fault = queue.halt(halt, self.pages.seen_by(queue.id.gpu), self.parts.events);
        if let Some(fault) = fault.filter(|&fault| !self.debugging.takes_fault(fault)) {
            self.evict(fault);
        }
    }

    fn evict(&mut self, fault: Exception) {
        self.evicted.set(fault.gpu, true);
        self.parts.events.raise(fault);
    }

    fn run_waves(&mut self) -> Effort {
        let (pages, evicted) = (&self.pages, self.evicted);
        let running = self.queues.values_mut().filter(|queue| queue.runs(evicted));
        self.compute.run_round(running.filter_map(|queue| match &mut queue.engine {
            Engine::Aql(aql) => Some((&mut aql.pipe, pages.seen_by(queue.id.gpu))),
            Engine::Sdma(_) => None,
        }))
    }
}
