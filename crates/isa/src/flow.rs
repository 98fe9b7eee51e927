//! Where a wave goes after an instruction, and whether its lanes matter: what a debugger asks.

use crate::{Encoding, Instruction, Op, Operand, Place};

/// A register pair is given by the hardware number of its first register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Sequential,
    Branch {
        target: u64,
    },
    ConditionalBranch {
        target: u64,
    },
    IndirectBranch {
        pair: u8,
    },
    IndirectConditionalBranch {
        pair: u8,
    },
    /// `link` receives the return address.
    Call {
        target: u64,
        link: u8,
    },
    IndirectCall {
        pair: u8,
        link: u8,
    },
    Terminate,
    Trap {
        id: u8,
    },
    Halt,
    Barrier,
    Sleep,
    /// Goes where the instruction alone doesn't say: `s_cbranch_join`.
    Special,
    /// Returns from the trap handler, or branches through something that is not a register pair.
    Unknown,
}

impl Flow {
    /// Whether the next instruction in memory is always the next to run.
    pub fn falls_through(self) -> bool {
        matches!(self, Self::Sequential | Self::Trap { .. } | Self::Halt | Self::Barrier | Self::Sleep)
    }
}

impl Instruction {
    /// The target of a direct branch or call at `address`.
    pub fn branch_target(&self, address: u64) -> Option<u64> {
        let distance = i64::from(self.simm16 as i16) * 4 + i64::from(self.size);
        self.is_direct_branch().then(|| address.wrapping_add_signed(distance))
    }

    pub(crate) fn is_direct_branch(&self) -> bool {
        matches!(self.op, Op::s_branch | Op::s_call_b64 | Op::s_cbranch_i_fork)
            || (self.encoding == Encoding::Sopp && self.op.mnemonic().starts_with("s_cbranch_"))
    }

    /// The control flow of this instruction at `address`.
    pub fn flow(&self, address: u64) -> Flow {
        let pair = |operand: Operand| match operand.place {
            Place::Scalar(number) if number % 2 == 0 => Some(number),
            _ => None,
        };
        let link = pair(self.sdst);
        let flow = match (self.op, self.branch_target(address)) {
            (Op::s_branch, Some(target)) => Some(Flow::Branch { target }),
            (Op::s_call_b64, Some(target)) => link.map(|link| Flow::Call { target, link }),
            (_, Some(target)) => Some(Flow::ConditionalBranch { target }),
            (Op::s_setpc_b64, _) => pair(self.src[0]).map(|pair| Flow::IndirectBranch { pair }),
            (Op::s_cbranch_g_fork, _) => {
                pair(self.src[1]).map(|pair| Flow::IndirectConditionalBranch { pair })
            }
            (Op::s_swappc_b64, _) => {
                pair(self.src[0]).zip(link).map(|(pair, link)| Flow::IndirectCall { pair, link })
            }
            (Op::s_cbranch_join, _) => Some(Flow::Special),
            (Op::s_rfe_b64 | Op::s_rfe_restore_b64, _) => None,
            (Op::s_endpgm | Op::s_endpgm_saved | Op::s_endpgm_ordered_ps_done, _) => Some(Flow::Terminate),
            (Op::s_trap, _) => Some(Flow::Trap { id: self.simm16 as u8 }),
            (Op::s_sethalt, _) if self.simm16 & 1 != 0 => Some(Flow::Halt),
            (Op::s_barrier, _) => Some(Flow::Barrier),
            (Op::s_sleep, _) => Some(Flow::Sleep),
            _ => Some(Flow::Sequential),
        };
        flow.unwrap_or(Flow::Unknown)
    }

    /// Whether it runs whatever `exec` holds: scalar instructions, and moves between a lane and a scalar.
    pub fn ignores_exec(&self) -> bool {
        use Encoding::{Smem, Sop1, Sop2, Sopc, Sopk, Sopp};
        matches!(self.encoding, Sop1 | Sop2 | Sopk | Sopc | Sopp | Smem)
            || matches!(self.op, Op::v_readlane_b32 | Op::v_writelane_b32 | Op::v_readfirstlane_b32)
    }
}
