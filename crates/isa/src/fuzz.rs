//! Any bytes as code.

use wavetap_fuzz::{Shape, fuzz};

use crate::{Architecture, DecodeError, Flow, Place, decode};

/// One of each encoding, and of each extension of one.
const WORDS: [u64; 17] = [
    0x8000_0100,
    0xb76e_0004,
    0x8000_0000_be80_01ff,
    0xbf06_0100,
    0xbf88_0003,
    0x0000_0006_c004_0002,
    0x3802_0480,
    0x4008_0000_7e00_4aff,
    0x7d94_0080,
    0x0006_0601_7e00_02f9,
    0xff00_e401_7e00_02fa,
    0x040e_0501_d206_0000,
    0x1802_02f2_d38f_4000,
    0x0002_0100_d81c_0100,
    0x0000_0201_dd09_8000,
    0x8000_0000_e108_4000,
    0x8000_0000_e808_0000,
];

#[test]
fn any_bytes_give_an_error_or_an_instruction_that_prints_and_is_inside_the_register_files() {
    fuzz(Shape::Binary, 50_000, &WORDS.map(u64::to_le_bytes), |bytes| {
        let Ok(instruction) = decode(Architecture::Gfx90a, bytes) else { return false };
        let size = usize::from(instruction.size);
        assert_eq!(decode(Architecture::Gfx90a, &bytes[..size]), Ok(instruction));
        assert!(matches!(
            decode(Architecture::Gfx90a, &bytes[..size - 1]),
            Err(DecodeError::Truncated { .. })
        ));
        assert!(instruction.to_string().starts_with(instruction.op.mnemonic()));
        assert!(instruction.registers().all(|(register, _)| !register.to_string().is_empty()));
        let has_target = matches!(
            instruction.flow(u64::MAX),
            Flow::Branch { .. } | Flow::ConditionalBranch { .. } | Flow::Call { .. }
        );
        assert_eq!(instruction.branch_target(u64::MAX).is_some(), has_target);
        for (operand, _) in instruction.operands() {
            let (first, limit) = match operand.place {
                Place::Scalar(first) => (first, 128),
                Place::Vector(first) | Place::Accumulator(first) => (first, 256),
                _ => continue,
            };
            assert!(u32::from(first) + u32::from(operand.dwords) <= limit, "{instruction}");
        }
        true
    });
}
