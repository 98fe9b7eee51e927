//! Every opcode of every encoding, with seeded operands and modifiers, in both directions: what LLVM
//! decodes we decode with the same text, and what it refuses we refuse.

use std::collections::BTreeSet;
use std::env;

use wavetap_isa::{DecodeError, Op};

use super::llvm::{Answer, Differences, agrees, disassemble, ours};
use Field::{Bits, Flags, Register, Source};

/// Each has its lowest bit and its width.
#[derive(Clone, Copy)]
enum Field {
    Register(u32, u32),
    Source(u32, u32),
    Bits(u32, u32),
    /// Bits that are set one by one, and seldom.
    Flags(u32, u32),
}

struct Layout {
    fixed: u64,
    opcode_at: u32,
    opcodes: u64,
    fields: Vec<Field>,
}

const LITERALS: [u64; 12] =
    [0, 1, 64, 65, 0x3118, 0x3c00, 0xfff0, 0x3e22_f983, 0x3f80_0000, 0x3ff0_0000, 0xffff_ffef, 0xffff_ffff];

fn layouts() -> Vec<Layout> {
    let layout = |fixed, opcode_at, opcodes, fields: &[Field]| Layout {
        fixed,
        opcode_at,
        opcodes,
        fields: fields.into(),
    };
    let long_sources =
        [Register(0, 8), Source(32, 9), Source(41, 9), Source(50, 9), Flags(8, 8), Flags(59, 5)];
    let vector_sources =
        [Register(0, 8), Register(32, 8), Register(41, 8), Register(50, 8), Flags(8, 8), Flags(59, 5)];
    let buffer = [
        Bits(0, 12),
        Flags(12, 3),
        Register(32, 8),
        Register(40, 8),
        Bits(48, 5),
        Flags(53, 3),
        Source(56, 8),
    ];
    let flat = [
        Bits(0, 13),
        Flags(13, 1),
        Flags(16, 2),
        Flags(25, 1),
        Register(32, 8),
        Register(40, 8),
        Flags(55, 1),
        Register(56, 8),
    ];
    let smem = [
        Register(0, 6),
        Register(6, 7),
        Flags(13, 4),
        Bits(17, 1),
        Bits(32, 21),
        Flags(53, 4),
        Register(57, 7),
    ];
    let ds = [
        Bits(0, 16),
        Bits(16, 1),
        Flags(25, 1),
        Register(32, 8),
        Register(40, 8),
        Register(48, 8),
        Register(56, 8),
    ];
    let mut layouts = vec![
        layout(0x8000_0000, 23, 96, &[Source(0, 8), Source(8, 8), Register(16, 7)]),
        layout(0xb000_0000, 23, 29, &[Bits(0, 16), Register(16, 7)]),
        layout(0xbe80_0000, 8, 256, &[Source(0, 8), Register(16, 7)]),
        layout(0xbf00_0000, 16, 128, &[Source(0, 8), Source(8, 8)]),
        layout(0xbf80_0000, 16, 128, &[Bits(0, 16)]),
        layout(0xc000_0000, 18, 256, &smem),
        layout(0xd000_0000, 16, 896, &long_sources),
        layout(0xd000_0000 | 1 << 40, 16, 896, &[Register(0, 8), Register(32, 8), Register(41, 7)]),
        layout(0xd380_0000, 16, 128, &long_sources),
        layout(0xd380_0000 | 1 << 40 | 1 << 49 | 1 << 58, 16, 128, &vector_sources),
        layout(0xd800_0000, 17, 256, &ds),
        layout(0xd801_0000, 17, 256, &[Bits(0, 16), Flags(25, 1), Register(32, 8)]),
        layout(0xe000_0000, 18, 128, &[&buffer[..], &[Flags(15, 3), Flags(25, 1)]].concat()),
        layout(0xe800_0000, 15, 16, &[&buffer[..], &[Bits(19, 7)]].concat()),
    ];
    for segment in 0..4 {
        layouts.push(layout(0xdc00_0000 | segment << 14, 18, 128, &[&flat[..], &[Register(48, 7)]].concat()));
        layouts.push(layout(0x7f << 48 | 0xdc00_0000 | segment << 14, 18, 128, &flat));
    }
    let sdwa =
        [Register(32, 8), Bits(40, 5), Flags(45, 3), Bits(48, 3), Flags(51, 5), Bits(56, 3), Flags(59, 5)];
    let dpp = [Register(32, 8), Bits(40, 9), Flags(49, 7), Bits(56, 8)];
    let broadcast = [Register(32, 8), Bits(40, 4), Flags(49, 7), Bits(56, 8)];
    for (fixed, opcode_at, opcodes, fields) in [
        (0x0000_0000, 25, 62, &[Register(9, 8), Register(17, 8)][..]),
        (0x7e00_0000, 9, 256, &[Register(17, 8)]),
        (0x7c00_0000, 17, 256, &[Register(9, 8)]),
    ] {
        for (code, more) in
            [(0, &[Source(0, 9)][..]), (249, &sdwa), (250, &dpp), (0x150 << 40 | 250, &broadcast)]
        {
            layouts.push(layout(fixed | code, opcode_at, opcodes, &[fields, more].concat()));
        }
    }
    layouts
}

/// Most values are ones that an assembler could produce, so that few faults hide behind another.
fn value(field: Field, random: &mut fastrand::Rng) -> u64 {
    let (Register(lowest, width) | Source(lowest, width) | Bits(lowest, width) | Flags(lowest, width)) =
        field;
    let value = match (field, random.u8(..16)) {
        (Flags(..), _) => (0..width).map(|bit| u64::from(random.u8(..10) == 0) << bit).sum(),
        (_, 0..=3) => 0,
        (Bits(..), 4..=9) => random.u64(..) >> random.u32(64 - width..64),
        (Bits(..), _) | (_, 4..=5) => random.u64(..),
        (Source(..), 6) => random.u64(240..=248),
        (Source(..), 7) => random.u64(128..=208),
        (Source(..), 8) => 255,
        (Source(..), 9..=13) => 256 + 4 * random.u64(..24),
        (_, 15) => random.u64(100..128),
        _ => 4 * random.u64(..24),
    };
    (value & ((1 << width) - 1)) << lowest
}

pub fn words(for_each_opcode: usize) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(90);
    let mut words = Vec::new();
    for layout in layouts() {
        let has_literal =
            layout.fields.iter().all(|field| !matches!(field, Register(32, _) | Source(32, _) | Bits(32, _)));
        for opcode in 0..layout.opcodes {
            let first = layout.fixed | opcode << layout.opcode_at;
            for sample in 0..for_each_opcode {
                // An operation with few operands wants its other fields to be zero.
                let sparse = sample % 3 == 0;
                let fields = layout.fields.iter().fold(0, |word, &field| {
                    if sparse && random.u8(..3) != 0 { word } else { word | value(field, &mut random) }
                });
                let literal = LITERALS.get(random.usize(..16)).copied().unwrap_or(random.u32(..).into());
                words.push(first | fields | if has_literal { literal << 32 } else { 0 });
            }
        }
    }
    // Every immediate of the operations that give it a notation: s_waitcnt, s_sendmsg, s_getreg_b32, ds_swizzle_b32.
    for first in [0xbf8c_0000, 0xbf90_0000, 0xb880_0000, 0xd87a_0000] {
        words.extend(
            (0..=0xffff).step_by(if for_each_opcode < 1000 { 7 } else { 1 }).map(|value| first | value),
        );
    }
    words
}

/// LLVM prints some encodings that it knows to be wrong, or that only later architectures have.
fn is_legal(answer: &Answer) -> bool {
    let marks = ["Invalid", "invalid", "Warning", "/*", "null", "src_flat_scratch_base"];
    answer.size != 0 && !marks.iter().any(|mark| answer.text.contains(mark))
}

/// Where we knowingly refuse what LLVM prints without complaint. `docs/isa.md` lists them.
fn is_stricter(error: DecodeError, answer: &Answer) -> bool {
    let causes = [
        "scalar registers that run past the last of their kind",
        "a direct read of LDS, which the architecture lacks",
        "a literal in an encoding that has none",
        "no such scalar register",
        "misaligned vector registers",
        "no such dst_unused",
        "exec as an address",
        "vector registers that run past the last",
        "a matrix that is not in vector registers",
        "gds is for global wave sync, and only for that",
        "a lane mask that is not in scalar registers",
    ];
    matches!(error, DecodeError::Illegal(cause) if causes.contains(&cause))
        || answer.text.starts_with("v_pk_fmac_f16_sdwa ")
        || (error == DecodeError::Illegal("a source that must be a vector register")
            && answer.text.contains("src_"))
}

#[test]
fn every_opcode_reads_as_in_llvm() {
    let words = words(env::var("WAVETAP_TEST_ISA_SAMPLES").map_or(60, |count| count.parse().unwrap()));
    let mut differences = Differences::default();
    let mut unseen: BTreeSet<_> = Op::ALL.iter().collect();
    let mut equal = 0;
    for (&word, answer) in words.iter().zip(disassemble(&words)) {
        match ours(word) {
            Ok(instruction) if agrees(&instruction, &answer) => {
                unseen.remove(&instruction.op);
                equal += 1;
            }
            Err(error) if !is_legal(&answer) || is_stricter(error, &answer) => {}
            // Older compilers may write m0 so, which LLVM has since ruled out.
            Ok(_) if answer.text.contains("lane_b32 m0/*") => {}
            // LLVM reads a `v_nop` whose SDWA or DPP word is malformed as if it had none.
            _ if matches!(word as u32, 0x7e00_00f9 | 0x7e00_00fa) && answer.size == 4 => {}
            _ => differences.add(word, &answer),
        }
    }
    println!("{} encodings, of which {equal} are instructions", words.len());
    differences.assert_none();
    assert!(unseen.is_empty(), "never decoded: {unseen:?}");
}
