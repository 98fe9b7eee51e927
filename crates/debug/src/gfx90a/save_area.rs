//! Where a suspended queue keeps each wave's state.

use super::{LANES, Register, field};
use crate::{Error, Result};

const GAP: u64 = 64;
const VECTOR_SIZE: u64 = 4 * LANES as u64;
/// The hardware registers and the trap handler's: see [`Control`](super::control::Control).
const CONTROL_SIZE: u64 = 128;
/// `flat_scratch`, `xnack_mask` and `vcc` take a wave's last scalar registers.
const ALIASES: u32 = 6;

/// The start of a queue's save area.
pub(crate) struct Header {
    pub stack: u64,
    pub stack_words: usize,
    waves_start: u64,
    waves_end: u64,
}

impl Header {
    /// Where the runtime wrote the offset and size of the memory that it set aside for a debugger.
    pub const DEBUGGER_MEMORY: u64 = 16;

    pub fn new(base: u64, size: u32, [stack, stack_size, waves_end, waves_size]: [u32; 4]) -> Result<Self> {
        let waves_start = waves_end.checked_sub(waves_size);
        if waves_end > size || stack_size % 4 != 0 || waves_start != Some(stack.saturating_add(stack_size)) {
            return Err(Error::Corrupt("the control stack does not end where the waves begin"));
        }
        let at = |offset: u32| base + u64::from(offset);
        Ok(Self {
            stack: at(stack),
            stack_words: stack_size as usize / 4,
            waves_start: at(waves_end - waves_size),
            waves_end: at(waves_end),
        })
    }

    /// The waves that a control stack lists. Those of a workgroup are adjacent.
    pub fn records(&self, stack: &[u32]) -> Result<Vec<Record>> {
        const MISFIT: Error = Error::Corrupt("the control stack does not match the size of the waves");
        let (mut records, mut shape, mut end) = (Vec::new(), 0, self.waves_end);
        for &word in stack.iter().skip(2) {
            match word >> 30 {
                0b00 => {
                    let record = Record { shape, word, end };
                    end = end.checked_sub(record.size()).ok_or(MISFIT)?;
                    records.push(record);
                }
                0b10 => shape = word,
                _ => {}
            }
        }
        if end == self.waves_start { Ok(records) } else { Err(MISFIT) }
    }
}

/// One wave's place in the save area. It is good until the queue is resumed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    shape: u32,
    word: u32,
    end: u64,
}

/// Where a register is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Home {
    Memory(u64),
    /// At this byte of the control registers.
    Control(usize),
}

impl Record {
    pub fn starts_group(&self) -> bool {
        field(self.word, 17, 17) != 0
    }

    /// The shader engine, and the wave's scratch slot in it.
    pub fn scratch_slot(&self) -> Option<(u32, u32)> {
        (field(self.word, 15, 15) != 0).then(|| (field(self.word, 11, 9), field(self.word, 8, 0)))
    }

    /// The address and size of the workgroup's LDS, which is saved with its first wave.
    pub fn local_memory(&self) -> (u64, u64) {
        (self.end - GAP - self.local_size(), self.local_size())
    }

    pub fn control(&self) -> u64 {
        self.local_memory().0 - CONTROL_SIZE
    }

    fn local_size(&self) -> u64 {
        if self.starts_group() { u64::from(field(self.shape, 16, 9)) * 512 } else { 0 }
    }

    fn scalar_count(&self) -> u32 {
        field(self.shape, 8, 6) * 16
    }

    /// Accumulation registers included.
    fn vector_count(&self) -> u32 {
        (field(self.shape, 5, 0) + 1) * 8
    }

    fn size(&self) -> u64 {
        let registers = 4 * u64::from(self.scalar_count()) + VECTOR_SIZE * u64::from(self.vector_count());
        GAP + self.local_size() + CONTROL_SIZE + registers
    }

    /// `None` if the wave doesn't have the register.
    pub fn home(&self, register: Register) -> Option<Home> {
        use super::control::word;
        let control = |word: usize| Some(Home::Control(4 * word));
        let scalar = |number: u32| Home::Memory(self.control() - 4 * u64::from(self.scalar_count() - number));
        let vector = |number: u32| {
            let address = self.end - self.size() + VECTOR_SIZE * u64::from(number);
            (number < self.vector_count()).then_some(Home::Memory(address))
        };
        let first_accumulator = (field(self.shape, 29, 24) + 1) * 4;
        let first_alias =
            self.scalar_count().min(u32::from(Register::SCALARS) + ALIASES).checked_sub(ALIASES);
        match register {
            Register::Vector(number) => {
                vector(number.into()).filter(|_| u32::from(number) < first_accumulator)
            }
            Register::Accumulator(number) => vector(first_accumulator + u32::from(number)),
            Register::Scalar(number) => (u32::from(number) < first_alias?).then(|| scalar(number.into())),
            Register::ScalarAlias(number) => match u32::from(number).checked_sub(first_alias?)? {
                half @ (2 | 3) => control(word::XNACK_MASK + half as usize - 2),
                0..ALIASES => Some(scalar(number.into())),
                _ => None,
            },
            Register::FlatScratch => Some(scalar(first_alias?)),
            Register::Vcc => Some(scalar(first_alias? + 4)),
            Register::Trap(number @ 0..16) => control(word::TTMP + usize::from(number)),
            Register::Trap(_) => None,
            Register::M0 => control(word::M0),
            Register::Pc => control(word::PC),
            Register::Exec => control(word::EXEC),
            Register::Status => control(word::STATUS),
            Register::TrapStatus => control(word::TRAP_STATUS),
            Register::XnackMask => control(word::XNACK_MASK),
            Register::Mode => control(word::MODE),
        }
    }
}
