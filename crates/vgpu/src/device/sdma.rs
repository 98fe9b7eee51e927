//! One queue of the copy engine (SDMA). Its indices count bytes, and never wrap.

use wavetap_preload::time::now_ns;

use super::jitter::Jitter;
use super::memory::{Fault, Memory};
use super::truth::Row;
use super::{Chip, Halt, QueueId, Ring, Step};
use crate::host::access::Operation;

const NOP: u8 = 0;
const COPY: u8 = 1;
const FENCE: u8 = 5;
const TRAP: u8 = 6;
const POLL: u8 = 8;
const ATOMIC_ADD: u8 = 10;
const FILL: u8 = 11;
const TIMESTAMP: u8 = 13;
const CACHE_CONTROL: u8 = 17;
const LINEAR: u8 = 0;
const RECTANGLE: u8 = 4;

const LONGEST_COMMAND: usize = 13;
/// The other queues get their turn after this many commands.
const COMMANDS_PER_STEP: usize = 64;
const INDEX: &str = "a copy queue's index";

/// The words at the read index. Those past the command's end mean nothing.
struct Command([u32; LONGEST_COMMAND]);

impl Command {
    fn pair(&self, first: usize) -> u64 {
        u64::from(self.0[first]) | u64::from(self.0[first + 1]) << 32
    }

    fn field(&self, word: usize, shift: u32, bits: u32) -> u64 {
        u64::from(self.0[word] >> shift) & ((1 << bits) - 1)
    }

    /// Whether the condition of a poll holds. One on a register flushes a cache that we lack.
    fn poll_is_met(&self, memory: Memory<'_>) -> Result<bool, Fault> {
        if self.field(0, 31, 1) == 0 {
            return Ok(true);
        }
        let value = memory.span(self.pair(1), "a copy's dependency")?.load32(0)? & self.0[4];
        let order = value.cmp(&self.0[3]);
        Ok(match self.field(0, 28, 3) {
            1 => order.is_lt(),
            2 => order.is_le(),
            3 => order.is_eq(),
            4 => order.is_ne(),
            5 => order.is_ge(),
            6 => order.is_gt(),
            _ => true,
        })
    }

    /// Returns the bytes copied. Each side is an address, x and y, z and the pitch, and the slice's
    /// pitch, all in elements.
    fn copy_rectangle(&self, memory: Memory<'_>) -> Result<u64, Fault> {
        let element = 1 << self.field(0, 29, 3);
        let row = |side: usize, y: u64, z: u64| {
            let (pitch, slice) = (self.field(side + 3, 13, 19) + 1, self.field(side + 4, 0, 28) + 1);
            let (y, z) = (y + self.field(side + 2, 16, 14), z + self.field(side + 3, 0, 11));
            self.pair(side).wrapping_add((self.field(side + 2, 0, 14) + y * pitch + z * slice) * element)
        };
        let width = (self.field(11, 0, 14) + 1) * element;
        let (height, depth) = (self.field(11, 16, 14) + 1, self.field(12, 0, 11) + 1);
        for z in 0..depth {
            for y in 0..height {
                memory.copy(row(6, y, z), row(1, y, z), width)?;
            }
        }
        Ok(width * height * depth)
    }
}

#[derive(Debug)]
pub struct SdmaQueue {
    id: QueueId,
    ring: Ring,
    read_index: u64,
    jitter: Jitter,
    /// When the command at the read index may run, if jitter holds it back.
    held_until_ns: Option<u64>,
}

impl SdmaQueue {
    pub fn new(id: QueueId, ring: Ring, jitter: Jitter) -> Self {
        Self { id, ring, read_index: 0, jitter, held_until_ns: None }
    }

    pub fn step(&mut self, chip: &mut Chip<'_>) -> Result<Step, Halt> {
        let written = chip.memory.span(self.ring.write_index, INDEX)?.load64(0)?;
        let first = self.read_index;
        for _ in 0..COMMANDS_PER_STEP {
            if self.read_index >= written {
                break;
            }
            let command = self.fetch(chip.memory)?;
            if self.holds_back(&command) {
                break;
            }
            let Some(words) = self.run(&command, chip)? else { break };
            self.read_index += 4 * words;
            chip.memory.span(self.ring.read_index, INDEX)?.store(0, Operation::Store64(self.read_index))?;
        }
        Ok(Step { moved: self.read_index != first, due_ns: self.held_until_ns })
    }

    /// Jitter delays a copy, and the change of its signal.
    fn holds_back(&mut self, command: &Command) -> bool {
        let delay_ns = match command.0[0] as u8 {
            COPY | FILL => self.jitter.before_start(self.read_index),
            FENCE | ATOMIC_ADD => self.jitter.after_end(self.read_index),
            _ => 0,
        };
        if delay_ns != 0 {
            let now = now_ns();
            self.held_until_ns =
                Some(self.held_until_ns.unwrap_or(now + delay_ns)).filter(|&until| now < until);
        }
        self.held_until_ns.is_some()
    }

    fn fetch(&self, memory: Memory<'_>) -> Result<Command, Fault> {
        let ring = memory.span(self.ring.base, "a copy queue's ring")?;
        let mut words = [0; LONGEST_COMMAND];
        for (index, word) in (self.read_index..).step_by(4).zip(&mut words) {
            *word = ring.load32(index & (self.ring.bytes - 1))?;
        }
        Ok(Command(words))
    }

    /// Returns the command's length in words, or `None` if it has to wait.
    fn run(&self, command: &Command, chip: &mut Chip<'_>) -> Result<Option<u64>, Halt> {
        let memory = chip.memory;
        let store = |what, operation| memory.span(command.pair(1), what)?.store(0, operation);
        let [opcode, variant, ..] = command.0[0].to_le_bytes();
        Ok(Some(match (opcode, variant) {
            (NOP, _) => 1 + command.field(0, 16, 14),
            (COPY, LINEAR) => {
                let bytes = command.field(1, 0, 30) + 1;
                self.log_copy(command, chip, || {
                    memory.copy(command.pair(5), command.pair(3), bytes).map(|()| bytes)
                })?;
                7
            }
            (COPY, RECTANGLE) => {
                self.log_copy(command, chip, || command.copy_rectangle(memory)).map(|()| 13)?
            }
            (FENCE, _) => store("a copy's fence", Operation::Store32(command.0[3])).map(|()| 4)?,
            (TRAP, _) => {
                // An interrupt for an event that is gone is dropped.
                let _ = chip.events.set(command.field(1, 0, 28) as u32);
                2
            }
            (POLL, _) => return Ok(command.poll_is_met(memory)?.then_some(6)),
            (ATOMIC_ADD, _) => {
                store("a copy's completion signal", Operation::Add64(command.pair(3))).map(|()| 8)?
            }
            (FILL, _) => {
                let bytes = (command.field(4, 2, 20) + 1) * 4;
                memory.fill(command.pair(1), bytes, &command.0[3].to_le_bytes()).map(|()| 5)?
            }
            // Radeons need their caches flushed around a copy.
            (CACHE_CONTROL, _) => 5,
            (TIMESTAMP, _) if !chip.writes_ticks => 3,
            (TIMESTAMP, _) => {
                store("a copy's timestamp", Operation::Store64(chip.clock.tick(memory.gpu, now_ns())))
                    .map(|()| 3)?
            }
            _ => {
                self.id.complain(format_args!("the copy engine has no command {:#x}", command.0[0]));
                return Err(Halt::Hung);
            }
        }))
    }

    fn log_copy(
        &self,
        command: &Command,
        chip: &mut Chip<'_>,
        copy: impl FnOnce() -> Result<u64, Fault>,
    ) -> Result<(), Fault> {
        let start_ns = now_ns();
        let bytes = copy()?;
        chip.truth.add(Row {
            kind: "copy",
            gpu: chip.memory.gpu,
            queue: self.id.number,
            index: self.read_index,
            header: command.0[0] as u16,
            signal: 0,
            detail: bytes,
            start_ns,
            end_ns: now_ns(),
            instructions: 0,
            name: "",
        });
        chip.truth.flush();
        Ok(())
    }
}
