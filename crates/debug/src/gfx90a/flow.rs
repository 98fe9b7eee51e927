//! What an instruction does to the flow of control.

use wavetap_isa::{Architecture, Instruction, Op, Operand, Place};

use crate::{Error, Result};

/// The instruction that `bytes` start with. Its `Display` is LLVM's text.
pub fn decode(bytes: &[u8]) -> Result<Instruction> {
    wavetap_isa::decode(Architecture::Gfx90a, bytes).map_err(|_| Error::IllegalInstruction)
}

/// A register pair is named by the hardware number of its first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Branch {
        target: u64,
    },
    ConditionalBranch {
        target: u64,
    },
    IndirectBranch {
        pair: u8,
    },
    ConditionalIndirectBranch {
        pair: u8,
    },
    Call {
        target: u64,
        return_pair: u8,
    },
    IndirectCall {
        pair: u8,
        return_pair: u8,
    },
    End,
    Trap {
        id: u8,
    },
    Halt,
    Barrier,
    Sleep,
    /// It takes its target from the stack of forked branches.
    Join,
    /// It branches in a way that none of the above describes.
    Unknown,
}

impl Flow {
    pub fn of(instruction: &Instruction, address: u64) -> Self {
        let distance = i64::from(instruction.size) + 4 * i64::from(instruction.simm16 as i16);
        let target = address.wrapping_add_signed(distance);
        let [first, second, _] = instruction.src.map(pair);
        match (instruction.op, first, second, pair(instruction.sdst)) {
            (Op::s_branch, ..) => Self::Branch { target },
            (Op::s_setpc_b64, Some(pair), ..) => Self::IndirectBranch { pair },
            (Op::s_call_b64, _, _, Some(return_pair)) => Self::Call { target, return_pair },
            (Op::s_swappc_b64, Some(pair), _, Some(return_pair)) => Self::IndirectCall { pair, return_pair },
            (Op::s_cbranch_g_fork, _, Some(pair), _) => Self::ConditionalIndirectBranch { pair },
            (Op::s_setpc_b64 | Op::s_call_b64 | Op::s_swappc_b64 | Op::s_cbranch_g_fork, ..) => Self::Unknown,
            (Op::s_cbranch_join, ..) => Self::Join,
            (op, ..) if op.mnemonic().starts_with("s_cbranch_") => Self::ConditionalBranch { target },
            (Op::s_endpgm, ..) => Self::End,
            (Op::s_trap, ..) => Self::Trap { id: instruction.simm16 as u8 },
            (Op::s_sethalt, ..) if instruction.simm16 & 1 != 0 => Self::Halt,
            (Op::s_barrier, ..) => Self::Barrier,
            (Op::s_sleep, ..) => Self::Sleep,
            _ => Self::Next,
        }
    }

    /// The target, if it is in the instruction itself.
    pub fn target(self) -> Option<u64> {
        match self {
            Self::Branch { target } | Self::ConditionalBranch { target } | Self::Call { target, .. } => {
                Some(target)
            }
            _ => None,
        }
    }

    /// Whether the next instruction in memory is always the next to run.
    pub fn falls_through(self) -> bool {
        matches!(self, Self::Next | Self::Trap { .. } | Self::Halt | Self::Barrier | Self::Sleep)
    }
}

fn pair(operand: Operand) -> Option<u8> {
    match operand.place {
        Place::Scalar(number) if number % 2 == 0 => Some(number),
        _ => None,
    }
}
