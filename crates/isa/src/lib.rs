//! Decodes, prints and executes AMD GPU instructions.
//!
//! ```
//! use wavetap_isa::{Architecture, Flow, Op, decode};
//!
//! let instruction = decode(Architecture::Gfx90a, &[0x00, 0x00, 0x00, 0x32])?;
//! assert_eq!(instruction.op, Op::v_add_co_u32);
//! assert_eq!(instruction.to_string(), "v_add_co_u32_e32 v0, vcc, s0, v0");
//! let names: Vec<_> = instruction.registers().map(|(register, _)| register.to_string()).collect();
//! assert_eq!(names, ["v0", "vcc", "s0", "v0"]);
//! assert_eq!(instruction.flow(0x1000), Flow::Sequential);
//! # Ok::<(), wavetap_isa::DecodeError>(())
//! ```

mod decode;
mod error;
pub mod exec;
mod flow;
#[cfg(test)]
mod fuzz;
mod instruction;
mod op;
mod operand;
mod print;
mod registers;
mod tables;

pub use decode::decode;
pub use error::DecodeError;
pub use flow::Flow;
pub use instruction::{Dpp, DppControl, Encoding, Instruction, Unused};
pub use op::Op;
pub use operand::{Operand, Place, Select, Special, Type, scalar};
pub use registers::{Access, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    Gfx90a,
}
