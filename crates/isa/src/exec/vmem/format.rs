//! Buffer loads and stores that convert between an element's format and a register's.

use super::{Addressing, Location, buffer::Buffer, lane};
use crate::{
    Encoding, Instruction,
    exec::{
        Access, Row, Vreg, Wave,
        bus::{Bus, Violation},
        source::vector_register,
        step::Step,
        valu::{half_value, nearest_half},
        wave::lanes,
    },
};

const UNORM: u8 = 0;
const SNORM: u8 = 1;
const USCALED: u8 = 2;
const SSCALED: u8 = 3;
const UINT: u8 = 4;
const SINT: u8 = 5;

const SELECT_ONE: u8 = 1;
const SELECT_FIRST: u8 = 4;

/// The bits of each component, lowest first, by data format. The two empty ones are invalid.
const COMPONENTS: [&[u32]; 16] = [
    &[],
    &[8],
    &[16],
    &[8, 8],
    &[32],
    &[16, 16],
    &[11, 11, 10],
    &[10, 11, 11],
    &[2, 10, 10, 10],
    &[10, 10, 10, 2],
    &[8, 8, 8, 8],
    &[32, 32],
    &[16, 16, 16, 16],
    &[32, 32, 32],
    &[32, 32, 32, 32],
    &[],
];

#[derive(Clone, Copy)]
struct Format {
    components: &'static [u32],
    number: u8,
    selects: [u8; 4],
}

impl Format {
    fn new(data: u8, number: u8, selects: [u8; 4]) -> Format {
        Format { components: COMPONENTS[usize::from(data) % 16], number, selects }
    }

    fn size(self) -> usize {
        self.components.iter().sum::<u32>() as usize / 8
    }

    fn is_integer(self) -> bool {
        matches!(self.number, UINT | SINT)
    }

    /// The width and position of each component.
    fn fields(self) -> impl Iterator<Item = (u32, u32)> {
        self.components.iter().scan(0, |next, &bits| Some((bits, std::mem::replace(next, *next + bits))))
    }

    /// The four values that an element gives; one that is out of range has only zeros.
    fn unpack(self, element: Option<u128>) -> [u32; 4] {
        let one = if self.is_integer() { 1 } else { 1f32.to_bits() };
        let mut components = [0; 4];
        if let Some(element) = element.filter(|_| self.size() > 0) {
            components[3] = one;
            for (component, (bits, position)) in components.iter_mut().zip(self.fields()) {
                *component = self.widen((element >> position) as u32 & ones(bits), bits);
            }
        }
        self.selects.map(|select| match select {
            SELECT_ONE => one,
            SELECT_FIRST.. => components[usize::from(select) % 4],
            _ => 0,
        })
    }

    /// A component that no register is selected for is 0.
    fn pack(self, values: [u32; 4]) -> u128 {
        (SELECT_FIRST..).zip(self.fields()).fold(0, |element, (wanted, (bits, position))| {
            let value =
                self.selects.iter().position(|select| *select == wanted).map_or(0, |index| values[index]);
            element | u128::from(self.narrow(value, bits) & ones(bits)) << position
        })
    }

    fn widen(self, field: u32, bits: u32) -> u32 {
        let signed = (field << (32 - bits)) as i32 >> (32 - bits);
        let value = match self.number {
            UINT => return field,
            SINT => return signed as u32,
            UNORM => f64::from(field) / f64::from(ones(bits)),
            SNORM => (f64::from(signed) / f64::from(ones(bits) >> 1)).max(-1.0),
            USCALED => field.into(),
            SSCALED => signed.into(),
            _ if bits == 32 => return field,
            // The floats of 10 and 11 bits are halves without their sign and low bits.
            _ => half_value((field << 15u32.saturating_sub(bits)) as u16),
        };
        (value as f32).to_bits()
    }

    fn narrow(self, value: u32, bits: u32) -> u32 {
        let float = f64::from(f32::from_bits(value));
        let (most, most_signed) = (f64::from(ones(bits)), f64::from(ones(bits) >> 1));
        match self.number {
            UINT => value.min(ones(bits)),
            SINT => f64::from(value as i32).clamp(-most_signed - 1.0, most_signed) as i32 as u32,
            UNORM => (float.clamp(0.0, 1.0) * most).round_ties_even() as u32,
            SNORM => (float.clamp(-1.0, 1.0) * most_signed).round_ties_even() as i32 as u32,
            USCALED => float.min(most) as u32,
            SSCALED => float.clamp(-most_signed - 1.0, most_signed) as i32 as u32,
            _ if bits == 32 => value,
            _ if bits == 16 => nearest_half(float).into(),
            _ if float < 0.0 => 0,
            _ => u32::from(nearest_half(float)) >> (15 - bits),
        }
    }

    fn to_half(self, value: u32) -> u32 {
        if self.is_integer() { value & 0xffff } else { nearest_half(f32::from_bits(value).into()).into() }
    }

    fn of_half(self, half: u16) -> u32 {
        match self.number {
            UINT => half.into(),
            SINT => half as i16 as u32,
            _ => (half_value(half) as f32).to_bits(),
        }
    }
}

fn ones(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

struct Formatted {
    buffer: Buffer,
    /// The instruction's own format, which a typed one has.
    format: Option<Format>,
    registers: Vreg,
    count: usize,
    /// With 16-bit values, two to a register, the half that the first is in.
    first_half: Option<usize>,
}

impl Formatted {
    fn format(&self, wave: &Wave) -> Format {
        let resource = self.buffer.resource(wave);
        self.format.unwrap_or(Format::new(
            resource.data_format(),
            resource.number_format(),
            resource.selects(),
        ))
    }

    fn load(&self, wave: &mut Wave, bus: &mut Bus<'_>) -> Result<[Row; 4], Violation> {
        let format = self.format(wave);
        let mut rows = [Row::ZERO; 4];
        for lane in lanes(wave.exec()) {
            let mut bytes = [0; 16];
            lane::transfer(Access::Read, &self.buffer, wave, bus, lane, &mut bytes[..format.size()])?;
            let in_range = self.buffer.locate(wave, lane, 0) != Location::Nowhere;
            let values = format.unpack(in_range.then_some(u128::from_le_bytes(bytes)));
            for (index, value) in values.into_iter().enumerate().take(self.count) {
                match self.first_half.map(|first| first + index) {
                    None => rows[index].0[lane] = value,
                    Some(half) => rows[half / 2].0[lane] |= format.to_half(value) << (half % 2 * 16),
                }
            }
        }
        Ok(rows)
    }

    fn store(&self, wave: &Wave, bus: &mut Bus<'_>) -> Result<(), Violation> {
        let format = self.format(wave);
        lanes(wave.exec()).try_for_each(|lane| {
            let word = |index| wave.row(self.registers.plus(index)).0[lane];
            let values = [0, 1, 2, 3].map(|index| match self.first_half.map(|first| first + index) {
                _ if index >= self.count => 0,
                None => word(index),
                Some(half) => format.of_half((word(half / 2) >> (half % 2 * 16)) as u16),
            });
            let mut bytes = format.pack(values).to_le_bytes();
            lane::transfer(Access::Write, &self.buffer, wave, bus, lane, &mut bytes[..format.size()])
        })
    }
}

/// `name` is such as `load_format_d16_xyz`.
pub(super) fn prepare(instruction: &Instruction, name: &str, buffer: Buffer) -> Option<Step> {
    let loading = name.starts_with("load_");
    let (to_lds, offset) = (instruction.lds, instruction.offset);
    let operand = if loading { &instruction.vdst } else { &instruction.data };
    let typed = Format::new(instruction.data_format, instruction.number_format, [4, 5, 6, 7]);
    let formatted = Formatted {
        buffer,
        format: (instruction.encoding == Encoding::Mtbuf).then_some(typed),
        registers: if to_lds { Vreg::v(0) } else { vector_register(operand)? },
        count: name.rsplit_once('_')?.1.len(),
        first_half: name.contains("_d16_").then(|| name.contains("_hi_").into()),
    };
    Some(Step::accessing(move |wave, bus| {
        if !loading {
            return formatted.store(wave, bus);
        }
        let rows = formatted.load(wave, bus)?;
        if to_lds {
            lane::write_own_dwords(wave, bus, offset, &rows[0]);
        } else {
            let filled = formatted.count.div_ceil(if formatted.first_half.is_some() { 2 } else { 1 });
            for (index, row) in rows.iter().enumerate().take(filled) {
                wave.write(formatted.registers.plus(index), row);
            }
        }
        Ok(())
    }))
}
