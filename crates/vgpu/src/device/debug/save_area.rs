//! A suspended queue's waves in memory, laid out as a gfx90a saves them.
//!
//! The area has a header, a control stack that lists the waves, and then their records, of which
//! the first lies highest. The waves also stay in the device, with what the format has no place
//! for, such as barriers. They don't change while they are suspended, so reading back needs no parsing.

use wavetap_isa::exec::{Row, Wave, mode, sreg};

use crate::device::compute::{Group, Pipe, Plan, SHADER_ENGINES, State};
use crate::device::memory::{Fault, Memory, Problem};

const WHAT: &str = "the queue's save area";
/// The device's part of the header, and the runtime's.
const HEADER_BYTES: u64 = 40;
const GAP_BYTES: usize = 64;
const MOST_SCALARS: usize = 112;
/// `flat_scratch`, `xnack_mask` and `vcc` take a wave's last scalar registers, and end here at most.
const ALIASES: usize = 6;
const ALIASES_END: usize = 108;

/// The words between a wave's scalar registers and its LDS.
mod word {
    pub const M0: usize = 0;
    pub const PC: usize = 1;
    pub const EXEC: usize = 3;
    pub const STATUS: usize = 5;
    pub const TRAPSTS: usize = 6;
    pub const XNACK_MASK: usize = 7;
    pub const MODE: usize = 9;
    pub const TTMP: usize = 16;
    pub const COUNT: usize = 32;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SaveArea {
    /// 0 if the queue has none. The header says where the runtime wants to hear of errors.
    pub address: u64,
    pub bytes: u32,
    /// Where the control stack ends.
    pub stack_bytes: u32,
}

/// One wave, and what is saved with it.
struct Record<'a> {
    wave: &'a mut Wave,
    /// Empty but for a workgroup's first wave.
    lds: &'a mut [u8],
    scalars: usize,
    /// Its words in the control stack.
    state: u32,
    entry: u32,
}

/// The aliases get registers of their own, as the interpreter keeps them apart from the others.
fn scalar_count(plan: &Plan) -> usize {
    (plan.descriptor.scalar_registers_used() as usize + ALIASES).next_multiple_of(16).min(MOST_SCALARS)
}

fn records(pipe: &mut Pipe) -> Vec<Record<'_>> {
    let mut records = Vec::new();
    for execution in pipe.executions.values_mut() {
        let plan = &execution.launch.plan;
        let scalars = scalar_count(plan);
        let state = 1 << 31
            | (plan.descriptor.accumulator_offset().min(plan.descriptor.vector_registers()) / 4 - 1) << 24
            | (plan.shape.lds_bytes / 512) << 9
            | (scalars as u32 / 16) << 6
            | (plan.descriptor.vector_registers() / 8 - 1);
        let engine_slots = plan.scratch.map_or(1, |ring| (ring.slots / SHADER_ENGINES).max(1));
        for Group { members, lds, scratch_slots, .. } in &mut execution.groups {
            let last = members.iter().rposition(|member| member.state != State::Ended);
            let mut lds = Some(&mut lds[..]);
            for (place, member) in members.iter_mut().enumerate() {
                if member.state == State::Ended {
                    continue;
                }
                let scratch = scratch_slots.get(place).map_or(0, |slot| {
                    1 << 15 | (slot / engine_slots % SHADER_ENGINES) << 9 | (slot % engine_slots)
                });
                let entry = u32::from(lds.is_some()) << 17 | u32::from(last == Some(place)) << 16 | scratch;
                let lds = lds.take().unwrap_or_default();
                records.push(Record { wave: &mut member.wave, lds, scalars, state, entry });
            }
        }
    }
    records
}

fn put_words(bytes: &mut [u8], words: &[u32]) {
    bytes.chunks_exact_mut(4).zip(words).for_each(|(place, word)| place.copy_from_slice(&word.to_le_bytes()));
}

fn take_words(bytes: &[u8], words: &mut [u32]) {
    let value = |bytes: &[u8]| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    bytes.chunks_exact(4).zip(words).for_each(|(bytes, word)| *word = value(bytes));
}

impl Record<'_> {
    fn bytes(&self) -> usize {
        size_of_val(self.wave.rows()) + 4 * (self.scalars + word::COUNT) + self.lds.len() + GAP_BYTES
    }

    /// For each register that has an operand's number: its word after the vector registers, and that number.
    fn operands(&self) -> impl Iterator<Item = (usize, u8)> + use<> {
        let (control, aliases) = (self.scalars, self.scalars.min(ALIASES_END) - ALIASES);
        let runs = [
            (0, 0, aliases),
            (aliases, sreg::FLAT_SCRATCH, 2),
            (aliases + 4, sreg::VCC, 2),
            (control + word::M0, sreg::M0, 1),
            (control + word::EXEC, sreg::EXEC, 2),
            (control + word::XNACK_MASK, sreg::XNACK_MASK, 2),
            (control + word::TTMP, sreg::TTMP, 16),
        ];
        runs.into_iter().flat_map(|(word, number, count)| (word..word + count).zip(number..))
    }

    fn save(&self, bytes: &mut [u8]) {
        let (wave, mut words) = (&*self.wave, [0; MOST_SCALARS + word::COUNT]);
        self.operands().for_each(|(word, number)| words[word] = wave.scalar(number));
        let control = &mut words[self.scalars..];
        (control[word::PC], control[word::PC + 1]) = (wave.pc as u32, (wave.pc >> 32) as u32);
        (control[word::STATUS], control[word::TRAPSTS]) = (wave.status(), wave.trapsts);
        control[word::MODE] = wave.mode;

        let (rows, rest) = bytes.split_at_mut(size_of_val(wave.rows()));
        let (scalars, rest) = rest.split_at_mut(4 * (self.scalars + word::COUNT));
        rows.chunks_exact_mut(size_of::<Row>()).zip(wave.rows()).for_each(|(to, row)| put_words(to, &row.0));
        put_words(scalars, &words);
        rest[..self.lds.len()].copy_from_slice(self.lds);
        rest[self.lds.len()..].fill(0);
    }

    fn restore(&mut self, bytes: &[u8]) {
        let (operands, wave, mut words) = (self.operands(), &mut *self.wave, [0; MOST_SCALARS + word::COUNT]);
        let (rows, rest) = bytes.split_at(size_of_val(wave.rows()));
        let (scalars, rest) = rest.split_at(4 * (self.scalars + word::COUNT));
        for (from, row) in rows.chunks_exact(size_of::<Row>()).zip(wave.rows_mut()) {
            take_words(from, &mut row.0);
        }
        take_words(scalars, &mut words);
        self.lds.copy_from_slice(&rest[..self.lds.len()]);

        operands.for_each(|(word, number)| wave.set_scalar(number, words[word]));
        let control = &words[self.scalars..];
        wave.pc = u64::from(control[word::PC]) | u64::from(control[word::PC + 1]) << 32;
        (wave.trapsts, wave.mode) = (control[word::TRAPSTS], control[word::MODE]);
        wave.set_status(control[word::STATUS]);
        wave.step_pending &= wave.mode & mode::DEBUG != 0;
    }
}

impl SaveArea {
    pub(super) fn save(self, pipe: &mut Pipe, memory: Memory<'_>) -> Result<(), Fault> {
        let mut records = records(pipe);
        // A stack that lists any wave starts with two words that mean nothing.
        let (mut stack, mut state) = (vec![0; if records.is_empty() { 0 } else { 2 }], 0);
        for record in &records {
            stack.extend((record.state != state).then_some(record.state));
            stack.push(record.entry);
            state = record.state;
        }
        let stack_bytes = size_of_val(&stack[..]) as u32;
        if u64::from(stack_bytes) + HEADER_BYTES > self.stack_bytes.into() {
            return Err(self.too_small());
        }
        let end = self.visit(&mut records, |record, address, bytes| {
            record.save(bytes);
            memory.write(address, bytes, WHAT)
        })?;
        let start = self.stack_bytes - stack_bytes;
        for (offset, words) in [(start, &stack[..]), (0, &[start, stack_bytes, end, end - self.stack_bytes])]
        {
            let mut bytes = vec![0; size_of_val(words)];
            put_words(&mut bytes, words);
            memory.write(self.address.wrapping_add(offset.into()), &bytes, WHAT)?;
        }
        Ok(())
    }

    pub(super) fn restore(self, pipe: &mut Pipe, memory: Memory<'_>) -> Result<(), Fault> {
        self.visit(&mut records(pipe), |record, address, bytes| {
            memory.read(address, bytes, WHAT).map(|()| record.restore(bytes))
        })
        .map(drop)
    }

    /// Calls `each` with a record, its address and a buffer of its size. Returns where the records end.
    fn visit(
        self,
        records: &mut [Record<'_>],
        mut each: impl FnMut(&mut Record<'_>, u64, &mut [u8]) -> Result<(), Fault>,
    ) -> Result<u32, Fault> {
        let end = self.stack_bytes as usize + records.iter().map(Record::bytes).sum::<usize>();
        if end > self.bytes as usize {
            return Err(self.too_small());
        }
        let (mut offset, mut buffer) = (end, Vec::new());
        for record in records {
            offset -= record.bytes();
            buffer.resize(record.bytes(), 0);
            each(record, self.address.wrapping_add(offset as u64), &mut buffer)?;
        }
        Ok(end as u32)
    }

    fn too_small(self) -> Fault {
        Fault {
            address: self.address.wrapping_add(self.bytes.into()),
            problem: Problem::NoBuffer,
            what: WHAT,
        }
    }
}
