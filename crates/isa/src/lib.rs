//! Decodes, prints and executes AMD GPU instructions.

mod error;
pub mod exec;
mod instruction;
mod op;
mod operand;

pub use error::DecodeError;
pub use instruction::{Dpp, DppControl, Encoding, Instruction, Unused};
pub use op::Op;
pub use operand::{Operand, Place, Select, Special, Type, scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    Gfx90a,
}

/// Decodes the instruction that `bytes` start with.
pub fn decode(_architecture: Architecture, _bytes: &[u8]) -> Result<Instruction, DecodeError> {
    Err(DecodeError::Unsupported { family: "all", size: 4 })
}
