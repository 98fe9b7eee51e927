//! The packet processor of one AQL queue.
//!
//! It takes every freedom that hardware has. It reads any valid packet below the write index, with
//! no doorbell, and keeps its copy. Dispatches without the barrier bit overlap.
//!
//! Time is kept on paper: a packet starts when it had been read and its predecessors allowed it,
//! even if the device was asleep just then. So the device need not spin, and a busy host delays
//! the news of a completion but leaves no gap between kernels that were queued.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use wavetap_preload::time::now_ns;

use super::kernels::{Dispatch, Name, Progress, Run};
use super::memory::Fault;
use super::packet::{self, Kind, PACKET_BYTES, Packet};
use super::signal::{self, Signal};
use super::truth::Row;
use super::{Chip, Halt, Ring, Step};
use crate::host::access::Operation;

/// How many packets are read before they can start.
const READ_AHEAD: usize = 256;
/// The least time between two starts, and from an end to a start that waited for it.
const GAP_NS: u64 = 20;

/// Fields of `amd_queue_t`, by their distance from the read index.
const PROPERTIES: u64 = 52;
const INACTIVE_SIGNAL: u64 = 64;
const PROFILING: u32 = 1 << 3;
/// What the inactive signal is set to for a packet of no known format.
const INVALID_FORMAT: u64 = 32;
/// A runtime that takes exceptions from the driver puts the address of a signal's value here in the
/// save area instead, and gets a mask of exceptions.
const ERROR_VALUE: u64 = 24;
const UNSUPPORTED_PACKET: u64 = 1 << 19;

const DESCRIPTOR: &str = "the queue's descriptor";
const RING: &str = "the queue's ring";

/// A packet between being read and being passed by the read index.
#[derive(Debug)]
struct Slot {
    packet: Packet,
    /// When it was read, and then when it started.
    start_ns: u64,
    name: Option<Name>,
    finished: bool,
}

/// A started packet whose end is not yet known.
#[derive(Debug)]
enum Open {
    Kernel(Run),
    Barrier { met: u8 },
}

#[derive(Debug)]
pub struct AqlQueue {
    number: u64,
    ring: Ring,
    /// The index of `slots[0]`.
    read_index: u64,
    slots: VecDeque<Slot>,
    /// How many of `slots` have started.
    started: usize,
    open: VecDeque<(u64, Open)>,
    /// The end time and index of the other started packets.
    ending: BinaryHeap<Reverse<(u64, u64)>>,
    /// A barrier packet, which lets nothing start until it has finished.
    gate: Option<u64>,
    earliest_start_ns: u64,
    latest_end_ns: u64,
    /// The profiling bit, as it was at the first dispatch.
    profiling: Option<bool>,
}

impl AqlQueue {
    pub fn new(number: u64, ring: Ring) -> Self {
        Self {
            number,
            ring,
            read_index: 0,
            slots: VecDeque::new(),
            started: 0,
            open: VecDeque::new(),
            ending: BinaryHeap::new(),
            gate: None,
            earliest_start_ns: 0,
            latest_end_ns: 0,
            profiling: None,
        }
    }

    /// The queue was taken off the chip and put back.
    pub fn remap(&mut self) {
        self.profiling = None;
        self.earliest_start_ns = self.earliest_start_ns.max(now_ns());
    }

    pub fn step(&mut self, chip: &mut Chip<'_>) -> Result<Step, Halt> {
        let mut moved = self.fetch(chip)?;
        if self.slots.is_empty() {
            return Ok(Step::default());
        }
        let mut time = Time(0);
        self.poll_open(chip)?;
        loop {
            // All that can start do so first, so that completions come in the order of their ends.
            while let Some(start_ns) = self.next_start() {
                self.start(start_ns, chip)?;
                moved = true;
            }
            match self.ending.peek() {
                Some(&Reverse((end_ns, index))) if time.has_reached(end_ns) => {
                    self.ending.pop();
                    self.finish(index, end_ns, chip)?;
                    moved = true;
                }
                _ => break,
            }
        }
        self.release_slots(chip)?;
        Ok(Step { moved, due_ns: self.ending.peek().map(|&Reverse((end_ns, _))| end_ns) })
    }

    fn slot_offset(&self, index: u64) -> u64 {
        index.wrapping_mul(PACKET_BYTES) & (self.ring.bytes - 1)
    }

    fn slot(&mut self, index: u64) -> &mut Slot {
        &mut self.slots[(index - self.read_index) as usize]
    }

    fn fetch(&mut self, chip: &Chip<'_>) -> Result<bool, Fault> {
        let written = chip.memory.span(self.ring.write_index, DESCRIPTOR)?.load64(0)?;
        let room = (self.ring.bytes / PACKET_BYTES).min((self.started + READ_AHEAD) as u64);
        let known = self.slots.len();
        let unread = self.read_index + known as u64..written.min(self.read_index + room);
        if unread.is_empty() {
            return Ok(false);
        }
        let ring = chip.memory.span(self.ring.base, RING)?;
        for index in unread {
            let offset = self.slot_offset(index);
            if !packet::is_valid(ring.load32(offset)? as u16) {
                break;
            }
            let mut packet = Packet([0; PACKET_BYTES as usize]);
            ring.read(offset, &mut packet.0)?;
            self.slots.push_back(Slot { packet, start_ns: 0, name: None, finished: false });
        }
        let read_ns = now_ns();
        self.slots.range_mut(known..).for_each(|slot| slot.start_ns = read_ns);
        Ok(self.slots.len() > known)
    }

    /// When the next packet starts, unless something holds it back.
    fn next_start(&self) -> Option<u64> {
        let slot = self.slots.get(self.started).filter(|_| self.gate.is_none())?;
        let start_ns = slot.start_ns.max(self.earliest_start_ns);
        if slot.packet.has_barrier_bit() {
            (self.open.is_empty() && self.ending.is_empty())
                .then(|| start_ns.max(self.latest_end_ns + GAP_NS))
        } else {
            Some(start_ns)
        }
    }

    fn start(&mut self, start_ns: u64, chip: &mut Chip<'_>) -> Result<(), Halt> {
        let index = self.read_index + self.started as u64;
        let packet = self.slot(index).packet;
        let Some(kind) = packet.kind() else { return Err(self.refuse(index, &packet, chip)) };
        self.started += 1;
        self.earliest_start_ns = start_ns + GAP_NS;
        self.slot(index).start_ns = start_ns;
        match kind {
            Kind::Dispatch => {
                self.profiling = Some(self.is_profiling(chip)?);
                let dispatch = Dispatch { packet: &packet, queue: self.number, index, start_ns };
                let (name, run) = chip.kernels.launch(dispatch, chip.memory)?;
                self.slot(index).name = name;
                self.advance(index, Open::Kernel(run), chip)?;
            }
            Kind::Vendor => {
                chip.kernels.forget_code(0..u64::MAX);
                self.ending.push(Reverse((start_ns, index)));
            }
            Kind::BarrierAnd | Kind::BarrierOr | Kind::BarrierValue => {
                self.gate = Some(index);
                self.advance(index, Open::Barrier { met: 0 }, chip)?;
            }
        }
        Ok(())
    }

    /// Tells the runtime of a bad packet, which calls the queue's error callback.
    fn refuse(&self, index: u64, packet: &Packet, chip: &Chip<'_>) -> Halt {
        let tell = || {
            let error_value = match self.ring.save_area {
                0 => 0,
                header => chip.memory.span(header, "the queue's save area")?.load64(ERROR_VALUE)?,
            };
            let (handle, code) = match error_value {
                0 => (
                    chip.memory.span(self.ring.read_index, DESCRIPTOR)?.load64(INACTIVE_SIGNAL)?,
                    INVALID_FORMAT,
                ),
                value => (value.wrapping_sub(signal::VALUE), UNSUPPORTED_PACKET),
            };
            let signal = Signal::at(chip.memory, handle, "the queue's error signal")?;
            signal.map_or(Ok(()), |signal| signal.set(code, chip.events))
        };
        // The line comes first: the runtime may answer by ending the process.
        chip.complain(
            self.number,
            format_args!("packet {index} has no known format: header {:#x}", packet.header()),
        );
        tell().map_or_else(Halt::Fault, |()| Halt::Refused)
    }

    fn is_profiling(&self, chip: &Chip<'_>) -> Result<bool, Fault> {
        match self.profiling {
            Some(latched) => Ok(latched),
            None => {
                Ok(chip.memory.span(self.ring.read_index, DESCRIPTOR)?.load32(PROPERTIES)? & PROFILING != 0)
            }
        }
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
        let Slot { packet, start_ns, .. } = &*self.slot(index);
        let progress = match &mut open {
            Open::Kernel(run) => chip.kernels.advance(run, chip.memory)?,
            Open::Barrier { .. } if packet.dependencies().next().is_none() => Progress::EndsAt(*start_ns),
            Open::Barrier { met } => match packet.barrier_is_open(chip.memory, met)? {
                true => Progress::EndsAt(now_ns().max(*start_ns)),
                false => Progress::Running,
            },
        };
        match progress {
            Progress::EndsAt(end_ns) => self.ending.push(Reverse((end_ns, index))),
            Progress::Running => self.open.push_back((index, open)),
        }
        Ok(())
    }

    fn finish(&mut self, index: u64, end_ns: u64, chip: &mut Chip<'_>) -> Result<(), Fault> {
        self.latest_end_ns = self.latest_end_ns.max(end_ns);
        if self.gate.take_if(|gate| *gate == index).is_some() {
            self.earliest_start_ns = self.earliest_start_ns.max(end_ns + GAP_NS);
        }
        let (queue, gpu, timed) =
            (self.number, chip.memory.gpu, self.is_profiling(chip)? && chip.writes_ticks);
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
            name: slot.name.as_deref().unwrap_or(""),
        });
        if let Some(signal) = signal {
            chip.truth.flush();
            if timed {
                signal.set_ticks([start_ns, end_ns].map(|ns| chip.clock.tick(gpu, ns)))?;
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
            ring.store(self.slot_offset(index), Operation::Store16(packet::INVALID))?;
        }
        self.slots.drain(..finished);
        self.started -= finished;
        self.read_index += finished as u64;
        chip.memory.span(self.ring.read_index, DESCRIPTOR)?.store(0, Operation::Store64(self.read_index))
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
