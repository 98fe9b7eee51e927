//! An instruction as LLVM 22's disassembler prints it, without the comment.

mod immediates;
mod modifiers;
mod operands;

use std::fmt::{self, Display, Formatter};

use crate::registers::Slot;
use crate::{Encoding, Instruction, Op};

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Text { instruction: self, target: None }.fmt(f)
    }
}

impl Instruction {
    /// Its text at `address`. A direct branch or call shows what `symbolise` makes of its target, or
    /// LLVM's count of words if that is nothing.
    pub fn text_at(&self, address: u64, symbolise: impl FnOnce(u64) -> Option<String>) -> String {
        let target = self.branch_target(address).and_then(symbolise);
        Text { instruction: self, target: target.as_deref() }.to_string()
    }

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

struct Text<'a> {
    instruction: &'a Instruction,
    target: Option<&'a str>,
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let instruction = self.instruction;
        write!(f, "{}{}", instruction.op.mnemonic(), instruction.suffix())?;
        for (index, slot) in instruction.slots().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            match (slot, self.target) {
                (Slot::Off, _) => f.write_str("off"),
                (Slot::Immediate, Some(target)) => f.write_str(target),
                (Slot::Immediate, None) => immediates::write(f, instruction),
                (Slot::Operand(operand, _), _) => match (instruction.op, index) {
                    (Op::v_madmk_f16 | Op::v_madmk_f32, 2) | (Op::v_madak_f16 | Op::v_madak_f32, 3) => {
                        operands::write_hex(f, &operand)
                    }
                    (Op::s_setreg_imm32_b32, _) => crate::Operand { literal: false, ..operand }.fmt(f),
                    _ => operand.fmt(f),
                },
            }?;
        }
        modifiers::write(f, instruction)
    }
}
