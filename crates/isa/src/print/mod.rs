//! An instruction as LLVM 22's disassembler prints it, without the comment.

mod immediates;
mod modifiers;
mod operands;

use std::fmt::{self, Display, Formatter};

use crate::registers::Slot;
use crate::{Encoding, Instruction, Op};

impl Instruction {
    fn suffix(&self) -> &'static str {
        match self.encoding {
            _ if !self.suffixed => "",
            _ if self.sdwa.is_some() => "_sdwa",
            _ if self.dpp.is_some() => "_dpp",

            Encoding::Vop3 => "_e64",
            _ => "_e32",
        }
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.op.mnemonic(), self.suffix())?;
        for (index, slot) in self.slots().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            match slot {
                Slot::Off => f.write_str("off"),
                Slot::Immediate => immediates::write(f, self),
                Slot::Operand(operand, _) => match (self.op, index) {
                    (Op::v_madmk_f16 | Op::v_madmk_f32, 2) | (Op::v_madak_f16 | Op::v_madak_f32, 3) => {
                        operands::write_hex(f, &operand)
                    }
                    (Op::s_setreg_imm32_b32, _) => crate::Operand { literal: false, ..operand }.fmt(f),
                    _ => operand.fmt(f),
                },
            }?;
        }
        modifiers::write(f, self)
    }
}
