//! What an instruction does to the flow of control.

use wavetap_isa::{Architecture, Flow, Instruction, Op};

use crate::{Error, Result};

/// The instruction that `bytes` start with. Its `Display` is LLVM's text.
pub fn decode(bytes: &[u8]) -> Result<Instruction> {
    wavetap_isa::decode(Architecture::Gfx90a, bytes).map_err(|_| Error::IllegalInstruction)
}

/// As in AMD's library, the ways out of a trap handler and of a pixel shader count as plain instructions.
pub fn flow(instruction: &Instruction, address: u64) -> Flow {
    match instruction.op {
        Op::s_rfe_b64 | Op::s_rfe_restore_b64 | Op::s_endpgm_saved | Op::s_endpgm_ordered_ps_done => {
            Flow::Sequential
        }
        _ => instruction.flow(address),
    }
}
