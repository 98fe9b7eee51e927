//! The packet processor of one AQL queue.
//!
//! It takes every freedom that hardware has. It reads any valid packet below the write index, with
//! no doorbell, and keeps its copy. Dispatches without the barrier bit overlap.
//!
//! When kernels don't execute, time is kept on paper: a packet starts when it had been read and its
//! predecessors allowed it, even if the device was asleep just then. So the device need not spin,
//! and a busy host delays the news of a completion but leaves no gap between queued kernels.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use wavetap_preload::time::now_ns;

use super::compute::{Descriptor, Ended, Launch, Pipe, Plan, Raised, Refusal, Shape};
use super::doorbell::Doorbell;
use super::jitter::Jitter;
use super::kernels::{Dispatch, Name, Progress, Run};
use super::memory::Fault;
use super::packet::{self, Kind, PACKET_BYTES, Packet};
use super::queue_record::{self, QueueRecord};
use super::scratch::{Need, Scratch};
use super::scratch_wait::Wait;
use super::signal::Signal;
use super::truth::Row;
use super::{Chip, Halt, QueueId, Ring, Step};
use crate::host::access::Operation;

/// How many packets are read before they can start.
const READ_AHEAD: usize = 256;
/// The least time between two starts, and from an end to a start that waited for it.
const GAP_NS: u64 = 20;

const RING: &str = "the queue's ring";

/// A packet between being read and being passed by the read index.
#[derive(Debug)]
struct Slot {
    packet: Packet,
    /// When it was read, and then when it started.
    start_ns: u64,
    name: Option<Name>,
    instructions: u64,
    finished: bool,
}

/// A started packet whose end is not yet known.
#[derive(Debug)]
enum Open {
    /// It has waves.
    Executing(Run),
    Kernel(Run),
    Barrier {
        met: u8,
    },
}

#[derive(Debug)]
pub struct AqlQueue {
    id: QueueId,
    ring: Ring,
    doorbell: Doorbell,
    jitter: Jitter,
    /// The index of `slots[0]`.
    read_index: u64,
    slots: VecDeque<Slot>,
    /// How many of `slots` have started.
    started: usize,
    open: VecDeque<(u64, Open)>,
    /// The other started packets: when their end is told, and their index.
    ending: BinaryHeap<Reverse<(u64, u64)>>,
    /// A barrier packet or a stuck launch, which lets nothing start until it has finished.
    gate: Option<u64>,
    earliest_start_ns: u64,
    latest_end_ns: u64,
    /// The profiling bit, as it was at the first dispatch.
    profiling: Option<bool>,
    scratch: Scratch,
    scratch_wait: Option<Wait>,
    pub pipe: Pipe,
}

impl AqlQueue {
    pub fn new(id: QueueId, ring: Ring, doorbell: Doorbell, jitter: Jitter) -> Self {
        Self {
            id,
            ring,
            doorbell,
            jitter,
            read_index: 0,
            slots: VecDeque::new(),
            started: 0,
            open: VecDeque::new(),
            ending: BinaryHeap::new(),
            gate: None,
            earliest_start_ns: 0,
            latest_end_ns: 0,
            profiling: None,
            scratch: Scratch::default(),
            scratch_wait: None,
            pipe: Pipe::default(),
        }
    }

    /// The queue was taken off the chip and put back.
    pub fn remap(&mut self) {
        self.profiling = None;
        self.earliest_start_ns = self.earliest_start_ns.max(now_ns());
    }

    /// The queue was made inactive, which is also how the runtime refuses a request for scratch.
    pub fn deactivate(&mut self) {
        if let Some(line) = self.scratch_wait.take().and_then(Wait::refused) {
            self.id.complain(format_args!("{line}"));
        }
    }

    pub fn step(&mut self, chip: &mut Chip<'_>) -> Result<Step, Halt> {
        if self.scratch != Scratch::Settled && self.scratch.frees_pool(self.record(chip)?)? {
            // The queues that wait for the pool get their turn before this one asks again.
            chip.scratch_pool.release(self.id.number);
            return Ok(Step { moved: true, due_ns: None });
        }
        let mut moved = self.fetch(chip)?;
        if self.slots.is_empty() {
            return Ok(Step::default());
        }
        if let Some(line) = self.scratch_wait.as_mut().and_then(|wait| wait.overdue(now_ns())) {
            self.id.complain(format_args!("{line}"));
        }
        let mut time = Time(0);
        let raised = self.pipe.tend(chip.compute, chip.memory);
        if raised != Raised::default() {
            return Err(Halt::Raised(raised));
        }
        self.poll_open(chip)?;
        let mut late_start_ns;
        loop {
            // All that can start do so first, so that completions come in the order of their ends.
            late_start_ns = None;
            while let Some(start_ns) = self.next_start() {
                late_start_ns = (self.jitter.is_on() && !time.has_reached(start_ns)).then_some(start_ns);
                if late_start_ns.is_some() || !self.start(start_ns, chip)? {
                    break;
                }
                moved = true;
            }
            match self.ending.peek() {
                Some(&Reverse((told_ns, index))) if time.has_reached(told_ns) => {
                    self.ending.pop();
                    self.finish(index, told_ns, chip)?;
                    moved = true;
                }
                _ => break,
            }
        }
        self.release_slots(chip)?;
        let told_ns = self.ending.peek().map(|&Reverse((told_ns, _))| told_ns);
        Ok(Step { moved, due_ns: told_ns.into_iter().chain(late_start_ns).min() })
    }

    fn slot(&mut self, index: u64) -> &mut Slot {
        &mut self.slots[(index - self.read_index) as usize]
    }

    fn fetch(&mut self, chip: &Chip<'_>) -> Result<bool, Fault> {
        let load = || chip.memory.span(self.ring.write_index, queue_record::WHAT)?.load64(0);
        let written = self.doorbell.write_index(load)?;
        let room = (self.ring.bytes / PACKET_BYTES).min((self.started + READ_AHEAD) as u64);
        let known = self.slots.len();
        let unread = self.read_index + known as u64..written.min(self.read_index + room);
        if unread.is_empty() {
            return Ok(false);
        }
        let ring = chip.memory.span(self.ring.base, RING)?;
        for index in unread {
            let offset = self.ring.slot_offset(index);
            if !packet::is_valid(ring.load32(offset)? as u16) {
                break;
            }
            let mut packet = Packet([0; PACKET_BYTES as usize]);
            ring.read(offset, &mut packet.0)?;
            self.slots.push_back(Slot { packet, start_ns: 0, name: None, instructions: 0, finished: false });
        }
        let read_ns = now_ns();
        self.slots.range_mut(known..).for_each(|slot| slot.start_ns = read_ns);
        Ok(self.slots.len() > known)
    }

    /// When the next packet starts, unless something holds it back.
    fn next_start(&self) -> Option<u64> {
        let slot = self.slots.get(self.started).filter(|_| self.gate.is_none())?;
        let mut start_ns = slot.start_ns.max(self.earliest_start_ns);
        if slot.packet.has_barrier_bit() {
            if !self.open.is_empty() || !self.ending.is_empty() {
                return None;
            }
            start_ns = start_ns.max(self.latest_end_ns + GAP_NS);
        }
        Some(start_ns + self.jitter.before_start(self.read_index + self.started as u64))
    }

    /// Starts the next packet, unless it has to wait for scratch memory or for room.
    fn start(&mut self, mut start_ns: u64, chip: &mut Chip<'_>) -> Result<bool, Halt> {
        if self.scratch != Scratch::Settled {
            return Ok(false);
        }
        let index = self.read_index + self.started as u64;
        if chip.extended_dispatch && self.slot(index).packet.is_extended_dispatch() {
            let slot = self.slot(index);
            if !slot.packet.may_launch(chip.memory)? {
                return Ok(false);
            }
            start_ns = start_ns.max(now_ns());
            slot.packet = slot.packet.without_clusters();
        }
        let packet = self.slot(index).packet;
        let kind =
            packet.kind().ok_or_else(|| self.refuse(index, Refusal::Format { header: packet.header() }))?;
        let mut plan = None;
        if kind == Kind::Dispatch && chip.executes {
            plan = self.plan(index, &packet, chip)?;
            if plan.is_none() {
                return Ok(false);
            }
            start_ns = start_ns.max(now_ns());
        }
        if kind == Kind::Dispatch && chip.kernels.sticks(&packet, chip.memory)? {
            self.gate = Some(index);
            return Ok(false);
        }
        self.started += 1;
        self.earliest_start_ns = start_ns + GAP_NS;
        self.slot(index).start_ns = start_ns;
        match kind {
            Kind::Dispatch => self.dispatch(index, plan, chip)?,
            Kind::Vendor => {
                chip.kernels.forget_code(0..u64::MAX);
                chip.compute.forget_code();
                self.end_at(start_ns, index);
            }
            Kind::BarrierAnd | Kind::BarrierOr | Kind::BarrierValue => {
                self.gate = Some(index);
                self.advance(index, Open::Barrier { met: 0 }, chip)?;
            }
        }
        Ok(true)
    }

    /// Checks a dispatch and finds what its waves need. `None` means that it has to wait.
    fn plan(&mut self, index: u64, packet: &Packet, chip: &mut Chip<'_>) -> Result<Option<Plan>, Halt> {
        if packet.kernel_object() == 0 {
            return Err(self.refuse(index, Refusal::NoCode));
        }
        let descriptor = Descriptor::read(packet.kernel_object(), chip.memory)?;
        let shape = Shape::new(packet, &descriptor).map_err(|refusal| self.refuse(index, refusal))?;
        let mut plan = Plan { queue: self.id, ring: self.ring, index, descriptor, shape, scratch: None };
        if packet.private_bytes() != 0 {
            let need = Need::new(&shape, packet.private_bytes());
            let record = self.record(chip)?;
            plan.scratch = need.find_in(record)?;
            let is_due = plan.scratch.is_none() && index == self.read_index;
            let earlier = self.scratch_wait.take();
            if let Some(ring) = plan.scratch {
                chip.scratch_pool.note_grant(self.id.number, || {
                    chip.memory.mapping(ring.address, "").ok().map(|block| block.address..block.end())
                });
            } else if is_due {
                let mut wait = earlier.unwrap_or_else(|| Wait::new(index, need.dispatch_bytes, now_ns()));
                if chip.scratch_pool.claim(self.id.number, need.dispatch_bytes) {
                    wait.note_request(now_ns());
                    self.scratch.request(record, chip.events)?;
                }
                self.scratch_wait = Some(wait);
            }
            if plan.scratch.is_none() || !self.pipe.has_room(&plan) {
                return Ok(None);
            }
            self.scratch.lend(index, record)?;
        }
        Ok(self.pipe.has_room(&plan).then_some(plan))
    }

    fn dispatch(&mut self, index: u64, plan: Option<Plan>, chip: &mut Chip<'_>) -> Result<(), Fault> {
        self.profiling = Some(self.is_profiling(chip)?);
        let &mut Slot { packet, start_ns, .. } = self.slot(index);
        let dispatch = Dispatch { packet: &packet, queue: self.id.number, index, start_ns };
        let (name, run) = chip.kernels.launch(dispatch, chip.memory)?;
        let open = match plan {
            None => Open::Kernel(run),
            Some(plan) => {
                let launch = Launch::new(plan, name.clone(), &packet, chip.memory)?;
                let ended = self.pipe.start(launch, chip.compute, chip.memory, start_ns);
                self.note_end(index, run, ended)
            }
        };
        self.slot(index).name = name;
        self.advance(index, open, chip)
    }

    fn note_end(&mut self, index: u64, mut run: Run, ended: Option<Ended>) -> Open {
        let Some(Ended { at_ns, instructions }) = ended else { return Open::Executing(run) };
        self.slot(index).instructions = instructions;
        run.last_until(at_ns);
        Open::Kernel(run)
    }

    /// The line comes first: the runtime may answer the exception by ending the process.
    fn refuse(&self, index: u64, refusal: Refusal) -> Halt {
        self.id.complain(format_args!("packet {index} {refusal}"));
        Halt::Raised(Raised { exceptions: refusal.exception(), page_fault: None })
    }

    pub fn record<'a>(&self, chip: &Chip<'a>) -> Result<QueueRecord<'a>, Fault> {
        QueueRecord::of(self.ring, chip.memory)
    }

    fn is_profiling(&self, chip: &Chip<'_>) -> Result<bool, Fault> {
        self.profiling.map_or_else(|| self.record(chip)?.is_profiling(), Ok)
    }

    fn poll_open(&mut self, chip: &mut Chip<'_>) -> Result<(), Fault> {
        for _ in 0..self.open.len() {
            let Some((index, open)) = self.open.pop_front() else { break };
            self.advance(index, open, chip)?;
        }
        Ok(())
    }

    /// Files a started packet under `ending` if its end is now known, and under `open` if not.
    fn advance(&mut self, index: u64, mut open: Open, chip: &mut Chip<'_>) -> Result<(), Fault> {
        if let Open::Executing(run) = open {
            let ended = self.pipe.take_end(index);
            open = self.note_end(index, run, ended);
        }
        let Slot { packet, start_ns, .. } = &*self.slot(index);
        let progress = match &mut open {
            Open::Executing(_) => Progress::Running,
            Open::Kernel(run) => chip.kernels.progress(run),
            Open::Barrier { .. } if packet.dependencies().next().is_none() => Progress::EndsAt(*start_ns),
            Open::Barrier { met } => match packet.barrier_is_open(chip.memory, met)? {
                true => Progress::EndsAt(now_ns().max(*start_ns)),
                false => Progress::Running,
            },
        };
        match progress {
            Progress::EndsAt(end_ns) => self.end_at(end_ns, index),
            Progress::Running => self.open.push_back((index, open)),
        }
        Ok(())
    }

    fn end_at(&mut self, end_ns: u64, index: u64) {
        self.ending.push(Reverse((end_ns + self.jitter.after_end(index), index)));
    }

    fn finish(&mut self, index: u64, told_ns: u64, chip: &mut Chip<'_>) -> Result<(), Fault> {
        let end_ns = told_ns - self.jitter.after_end(index);
        self.latest_end_ns = self.latest_end_ns.max(told_ns);
        if self.gate.take_if(|gate| *gate == index).is_some() {
            self.earliest_start_ns = self.earliest_start_ns.max(told_ns + GAP_NS);
        }
        if self.scratch == Scratch::Lent(index) {
            self.scratch.give_back(self.record(chip)?, chip.events)?;
        }
        let (queue, gpu, timed) =
            (self.id.number, chip.memory.gpu, self.is_profiling(chip)? && chip.writes_ticks);
        let slot = self.slot(index);
        let (packet, start_ns) = (&slot.packet, slot.start_ns);
        let signal = Signal::at(chip.memory, packet.completion_signal(), "a completion signal")?;
        chip.truth.add(Row {
            kind: packet.kind().map_or("", Kind::name),
            gpu,
            queue,
            index,
            header: packet.header(),
            signal: packet.completion_signal(),
            detail: if packet.kind() == Some(Kind::Dispatch) { packet.kernel_object() } else { 0 },
            start_ns,
            end_ns,
            instructions: slot.instructions,
            name: slot.name.as_deref().unwrap_or(""),
        });
        if let Some(signal) = signal {
            chip.truth.flush();
            if timed {
                let told_start_ns = start_ns.saturating_sub(chip.early_start_ns);
                signal.set_ticks([told_start_ns, end_ns].map(|ns| chip.clock.tick(gpu, ns)))?;
            }
            signal.decrement(chip.events)?;
        }
        slot.finished = true;
        Ok(())
    }

    /// Hands finished slots back, up to the first that is not: headers first, then the read index.
    fn release_slots(&mut self, chip: &mut Chip<'_>) -> Result<(), Fault> {
        let finished = self.slots.iter().take_while(|slot| slot.finished).count();
        if finished == 0 {
            return Ok(());
        }
        chip.truth.flush();
        let ring = chip.memory.span(self.ring.base, RING)?;
        for index in self.read_index..self.read_index + finished as u64 {
            ring.store(self.ring.slot_offset(index), Operation::Store16(packet::INVALID))?;
        }
        self.slots.drain(..finished);
        self.started -= finished;
        self.read_index += finished as u64;
        chip.memory
            .span(self.ring.read_index, queue_record::WHAT)?
            .store(0, Operation::Store64(self.read_index))
    }
}

/// The host's clock, read again only when the last reading does not settle the question.
struct Time(u64);

impl Time {
    fn has_reached(&mut self, ns: u64) -> bool {
        if self.0 < ns {
            self.0 = now_ns();
        }
        self.0 >= ns
    }
}
