//! Scalar loads, stores and atomics, and the clocks.

use crate::{
    Instruction, Op,
    exec::{
        Access, Wave,
        atomic::Atomic,
        bus::{Bus, Violation},
        source::{Source, scalar_register},
        step::{Flow, Step},
        vmem::Resource,
    },
};

#[derive(Clone, Copy)]
struct Address {
    base: u8,
    is_buffer: bool,
    offset: Source,
    /// The scratch forms count their register offset in units of 64 bytes.
    scale: u64,
    immediate: i64,
}

impl Address {
    /// The address, and how many of the `dwords` there are in range.
    #[inline(always)]
    fn resolve(self, wave: &Wave, dwords: u8) -> (u64, u8) {
        let offset = (u64::from(self.offset.read(wave)) * self.scale).wrapping_add_signed(self.immediate);
        if !self.is_buffer {
            return (wave.scalar64(self.base).wrapping_add(offset) & !3, dwords);
        }
        let resource = Resource::read(wave, self.base);
        let size = u64::from(resource.records()) * u64::from(resource.stride().max(1));
        let in_range = size.saturating_sub(offset & !3).div_ceil(4).min(dwords.into());
        (resource.base().wrapping_add(offset) & !3, in_range as u8)
    }
}

pub(in crate::exec) fn prepare(instruction: &Instruction) -> Option<Step> {
    let destination = scalar_register(&instruction.sdst);
    if let Op::s_memtime | Op::s_memrealtime = instruction.op {
        let (destination, real) = (destination?, instruction.op == Op::s_memrealtime);
        return Some(Step::new(move |wave, bus| {
            wave.set_scalar64(destination, if real { bus.memory.real_time() } else { bus.memory.clock() });
            Flow::Next
        }));
    }
    let name = instruction.op.mnemonic().strip_prefix("s_")?;
    let address = Address {
        base: scalar_register(&instruction.base)?,
        is_buffer: name.starts_with("buffer_"),
        offset: Source::new(&instruction.soffset)?,
        scale: if name.starts_with("scratch_") { 64 } else { 1 },
        immediate: instruction.offset.into(),
    };
    let name = name.trim_start_matches("buffer_").trim_start_matches("scratch_");
    if name.starts_with("load_") {
        let (first, dwords) = (destination?, instruction.sdst.dwords.min(16));
        return Some(Step::accessing(move |wave, bus| load(wave, bus, address, first, dwords)));
    }
    let (data, dwords) = (scalar_register(&instruction.data)?, instruction.data.dwords.min(4));
    if name.starts_with("store_") {
        return Some(Step::accessing(move |wave, bus| store(wave, bus, address, data, dwords)));
    }
    let atomic = Atomic::of_memory(name)?;
    Some(Step::accessing(move |wave, bus| update(wave, bus, address, atomic, data, destination)))
}

fn load(
    wave: &mut Wave,
    bus: &mut Bus<'_>,
    address: Address,
    first: u8,
    dwords: u8,
) -> Result<(), Violation> {
    let (address, in_range) = address.resolve(wave, dwords);
    let mut words = [[0; 4]; 16];
    if in_range > 0 {
        bus.read(Access::Read, address, words[..in_range.into()].as_flattened_mut())?;
    }
    for (index, word) in (0..dwords).zip(words) {
        wave.set_scalar(first + index, u32::from_le_bytes(word));
    }
    Ok(())
}

fn store(wave: &Wave, bus: &mut Bus<'_>, address: Address, first: u8, dwords: u8) -> Result<(), Violation> {
    let (address, in_range) = address.resolve(wave, dwords);
    let words = [0, 1, 2, 3].map(|index| wave.scalar(first + index).to_le_bytes());
    if in_range == 0 { Ok(()) } else { bus.write(address, words[..in_range.into()].as_flattened()) }
}

fn update(
    wave: &mut Wave,
    bus: &mut Bus<'_>,
    address: Address,
    atomic: Atomic,
    data: u8,
    destination: Option<u8>,
) -> Result<(), Violation> {
    let dwords = atomic.size() as u8 / 4;
    let (address, in_range) = address.resolve(wave, dwords);
    let (a, b) = (wave.scalar64(data), wave.scalar64(data + dwords));
    let change = |old| atomic.apply(old, a, b, wave.mode);
    let old = if in_range == dwords { bus.update(address, atomic.size(), change)? } else { 0 };
    if let Some(number) = destination {
        super::Destination { number, wide: dwords == 2 }.write(wave, old);
    }
    Ok(())
}
