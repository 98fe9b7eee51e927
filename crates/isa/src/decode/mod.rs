//! Bytes to an [`Instruction`]: finds the encoding, and leaves its fields to that encoding's function.
//!
//! Any bytes give an instruction or an error. An instruction's registers all lie inside their files.

mod memory;
mod operands;
mod scalar;
mod vector;
mod vector_extensions;

use crate::tables::form::SIGNED;
use crate::tables::{Form, Table, Tables};
use crate::{Architecture, DecodeError, Encoding, Instruction, Place, Type};

type Result<T> = std::result::Result<T, DecodeError>;

/// Decodes the instruction that `bytes` start with. None is longer than 8 bytes.
pub fn decode(architecture: Architecture, bytes: &[u8]) -> Result<Instruction> {
    let tables = Tables::of(architecture);
    let word = Word::read(bytes)?;
    let unsupported = |family, size| Err(DecodeError::Unsupported { family, size });
    match (word.field(26, 6), word.field(23, 9)) {
        (0x00..=0x1f, _) => vector::short(word, tables),
        (_, 0x17d) => scalar::sop1(word, tables),
        (_, 0x17e) => scalar::sopc(word, tables),
        (_, 0x17f) => scalar::sopp(word, tables),
        (0x2c..=0x2f, _) => scalar::sopk(word, tables),
        (0x20..=0x2b, _) => scalar::sop2(word, tables),
        (0x30, _) => scalar::smem(word.long()?, tables),
        (_, 0x1a7) => vector::vop3p(word.long()?, tables),
        (0x34, _) => vector::vop3(word.long()?, tables),
        (0x36, _) => memory::ds(word.long()?, tables),
        (0x37, _) => memory::flat(word.long()?, tables),
        (0x38, _) => memory::mubuf(word.long()?, tables),
        (0x3a, _) => memory::mtbuf(word.long()?, tables),
        (0x31, _) => word.long().and(unsupported("export", 8)),
        (0x35, _) => unsupported("interpolation", 4),
        (0x3c, _) => word.long().and(unsupported("image", 8)),
        _ => Err(DecodeError::Illegal("no such encoding")),
    }
}

/// The first 64 bits of the code, of which the upper 32 may be missing.
#[derive(Clone, Copy)]
struct Word {
    bits: u64,
    is_long: bool,
}

impl Word {
    fn read(bytes: &[u8]) -> Result<Self> {
        match (bytes.first_chunk(), bytes.first_chunk()) {
            (Some(long), _) => Ok(Self { bits: u64::from_le_bytes(*long), is_long: true }),
            (_, Some(short)) => Ok(Self { bits: u32::from_le_bytes(*short).into(), is_long: false }),
            _ => Err(DecodeError::Truncated { needed: 4 }),
        }
    }

    fn long(self) -> Result<Self> {
        if self.is_long { Ok(self) } else { Err(DecodeError::Truncated { needed: 8 }) }
    }

    fn field(self, lowest: u32, width: u32) -> u32 {
        ((self.bits >> lowest) & ((1 << width) - 1)) as u32
    }

    fn signed(self, lowest: u32, width: u32) -> i32 {
        (self.field(lowest, width) << (32 - width)) as i32 >> (32 - width)
    }

    fn byte(self, lowest: u32, width: u32) -> u8 {
        self.field(lowest, width) as u8
    }

    fn bit(self, position: u32) -> bool {
        self.field(position, 1) != 0
    }
}

/// Looks an opcode up, and starts its instruction.
fn start(table: Table, opcode: u32, encoding: Encoding, size: u8) -> Result<(Instruction, &'static Form)> {
    let row = table.get(opcode as usize).copied().flatten();
    let (op, form) = row.ok_or(DecodeError::Illegal("no such opcode"))?;
    Ok((Instruction::new(op, encoding, size), form))
}

/// Counts the literal, if a source is one, and extends its sign if the operation does.
fn with_literal(mut instruction: Instruction, form: &Form) -> Instruction {
    for source in instruction.src.iter_mut().filter(|source| source.literal) {
        instruction.size = 8;
        if let (Place::Constant(bits), Type::B64, true) = (source.place, source.ty, form.has(SIGNED)) {
            source.place = Place::Constant(bits as i32 as u64);
        }
    }
    instruction
}

fn require(holds: bool, cause: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(DecodeError::Illegal(cause)) }
}

const NO_SUCH_MODIFIER: &str = "a modifier that the operation doesn't take";
const NO_SUCH_OPERAND: &str = "an operand that the operation doesn't take";
