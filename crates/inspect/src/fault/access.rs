//! The addresses that a memory instruction's lanes use, worked out from the wave's registers.

use wavetap_isa::{Encoding, Instruction, Operand, Place};

/// The addresses of LDS and of scratch memory lie above this, for flat instructions.
const GLOBAL_MASK: u64 = (1 << 48) - 1;

/// Reads an operand as a lane sees it, lowest word first.
pub type Reader<'r> = &'r mut dyn FnMut(Operand, u8) -> u128;

/// The global address of `lane`'s access. `None` if the instruction makes none, or the address is one
/// that the hardware rearranges, as it does for private memory.
pub fn address(instruction: &Instruction, lane: u8, read: Reader<'_>) -> Option<u64> {
    let mut value = |operand: Operand| match operand.place {
        Place::None => 0,
        Place::Constant(bits) => bits.into(),
        _ => read(operand, lane),
    };
    let (base, vector, scalar) =
        (value(instruction.base), value(instruction.addr), value(instruction.soffset));
    let offset = i64::from(instruction.offset);
    let sum = |parts: [u64; 3]| parts.into_iter().fold(offset as u64, u64::wrapping_add);
    match instruction.encoding {
        Encoding::Global => Some(sum([base as u64, vector as u64, 0])),
        Encoding::Flat => Some(sum([vector as u64, 0, 0])),
        Encoding::Smem if instruction.base.dwords == 4 => {
            Some(sum([base as u64 & GLOBAL_MASK, scalar as u64, 0]) & !3)
        }
        Encoding::Smem if instruction.base.is_present() => Some(sum([base as u64, scalar as u64, 0]) & !3),
        Encoding::Mubuf | Encoding::Mtbuf if instruction.base.is_present() => {
            let (stride, is_swizzled, adds_lane) =
                (base >> 48 & 0x3fff, base >> 63 & 1 != 0, base >> 119 & 1 != 0);
            let (index, within) = match (instruction.idxen, instruction.offen) {
                (true, true) => (vector & u128::from(u32::MAX), vector >> 32),
                (true, false) => (vector, 0),
                (false, _) => (0, vector),
            };
            let inner = (index * stride + within) as u64;
            (!is_swizzled && !adds_lane).then(|| sum([base as u64 & GLOBAL_MASK, scalar as u64, inner]))
        }
        _ => None,
    }
}

/// How many bytes a lane's access has, at most.
pub fn width(instruction: &Instruction) -> u64 {
    let mnemonic = instruction.op.mnemonic();
    let words = [instruction.vdst, instruction.sdst, instruction.data].map(|operand| operand.dwords);
    match () {
        () if mnemonic.contains("byte") => 1,
        () if mnemonic.contains("short") => 2,
        () => 4 * u64::from(words.into_iter().fold(1, u8::max)),
    }
}

#[cfg(test)]
mod tests {
    use wavetap_debug::gfx90a::decode;

    use super::*;

    /// Scalar operands hold `scalar`, and vector operands four times the lane.
    fn lane_3(code: u64, text: &str, scalar: u128) -> Option<u64> {
        let instruction = decode(&code.to_le_bytes()).unwrap();
        assert_eq!(instruction.to_string(), text);
        let mut read = |operand: Operand, lane| match operand.place {
            Place::Scalar(_) => scalar,
            _ => 4 * u128::from(lane),
        };
        address(&instruction, 3, &mut read)
    }

    #[test]
    fn each_way_of_addressing_adds_its_parts() {
        assert_eq!(
            lane_3(0x0102_0000_dc50_9ffc, "global_load_dword v1, v0, s[2:3] offset:-4", 0x1000),
            Some(0x1008)
        );
        assert_eq!(lane_3(0x0100_0002_dc50_0008, "flat_load_dword v1, v[2:3] offset:8", 0x1000), Some(20));
        assert_eq!(lane_3(0x0000_0010_c002_0002, "s_load_dword s0, s[4:5], 0x10", 0x1000), Some(0x1010));
        let (indexed, text) = (0x8001_0100_e050_2004, "buffer_load_dword v1, v0, s[4:7], 0 idxen offset:4");
        assert_eq!(lane_3(indexed, text, 16 << 48 | 0x1000), Some(0x1000 + 12 * 16 + 4));
        assert_eq!(lane_3(indexed, text, 1 << 63 | 0x1000), None);
        assert_eq!(lane_3(0xbf80_0000, "s_nop 0", 0), None);
    }
}
