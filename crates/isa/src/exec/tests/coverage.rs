use std::collections::BTreeMap;

use crate::{
    Architecture, Op, decode,
    exec::{
        FaultKind, Stop, Wave, prepare,
        testing::{CODE, DATA, Rig},
    },
};

/// Each encoding's fixed bits, and the position and width of its opcode.
const ENCODINGS: [(u32, u32, u32); 17] = [
    (0x8000_0000, 23, 7),
    (0xb000_0000, 23, 5),
    (0xbe80_0000, 8, 8),
    (0xbf00_0000, 16, 7),
    (0xbf80_0000, 16, 7),
    (0xc000_0000, 18, 8),
    (0x0000_0000, 25, 6),
    (0x7e00_0000, 9, 8),
    (0x7c00_0000, 17, 8),
    (0xd000_0000, 16, 10),
    (0xd380_0000, 16, 7),
    (0xd800_0000, 17, 8),
    (0xdc00_0000, 18, 7),
    (0xdc00_4000, 18, 7),
    (0xdc00_8000, 18, 7),
    (0xe000_0000, 18, 7),
    (0xe800_0000, 15, 4),
];

/// One legal encoding of each operation, found by trying a few operands with every opcode.
fn samples() -> BTreeMap<Op, u64> {
    let operands = [
        0x1,
        0,
        0x100,
        1 << 16,
        0x100 << 32,
        0x0402_0100 << 32,
        0x1800_0100_0000_4000,
        0x1800_0000_0000_4000,
    ];
    let mut samples = BTreeMap::new();
    for (fixed, shift, bits) in ENCODINGS {
        for opcode in 0..1 << bits {
            for word in operands.map(|rest: u64| u64::from(fixed | opcode << shift) | rest) {
                if let Ok(instruction) = decode(Architecture::Gfx90a, &word.to_le_bytes()) {
                    samples.entry(instruction.op).or_insert(word);
                }
            }
        }
    }
    samples
}

#[test]
fn every_operation_has_an_executor() {
    let (samples, wave) = (samples(), Wave::new());
    let unsampled: Vec<_> = Op::ALL.iter().filter(|op| !samples.contains_key(op)).collect();
    assert!(unsampled.is_empty(), "no encoding was found for {unsampled:?}");
    let instructions =
        samples.values().map(|word| decode(Architecture::Gfx90a, &word.to_le_bytes()).unwrap());
    // That one divides a screen between shader engines, and gfx90a has no graphics.
    let instructions = instructions.filter(|i| i.op != Op::v_screen_partition_4se_b32);
    let missing: Vec<_> =
        instructions.filter(|i| prepare::step(i, CODE, &wave).is_err()).map(|i| i.to_string()).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

/// Overflow checks are on in tests, so this also finds arithmetic that should wrap.
#[test]
fn random_operands_and_state_cause_no_panic_and_find_no_gap() {
    let mut state = 0x9e37_79b9_7f4a_7c15u64;
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    #[allow(clippy::disallowed_methods, reason = "it is a test")]
    let rounds = std::env::var("WAVETAP_TEST_ISA_SAMPLES").map_or(12, |rounds| rounds.parse().unwrap());
    let (mut rig, mut ran, mut unimplemented) = (Rig::new(), 0, Vec::new());
    let samples = samples();
    for word in samples.values().flat_map(|word| std::iter::repeat_n(*word, rounds)) {
        let word = word ^ random() & random() & random() & !0xffff_0000;
        let mut value = || {
            [0, u64::MAX, random(), random() & 0xfff_0000_0fff, DATA + random() % 0x1000]
                [random() as usize % 5]
        };
        (0..128).step_by(2).for_each(|number| rig.wave.set_scalar64(number, value()));
        (0..8).step_by(2).for_each(|register| {
            let (even, odd) = (value(), value());
            rig.set64(register, |lane| if lane % 2 == 0 { even } else { odd });
        });
        rig.wave.set_status(0);
        // Stepping keeps the wave to this one instruction, and decodes it anew.
        (rig.wave.mode, rig.wave.pc, rig.wave.step_pending) =
            (value() as u32 & !(1 << 28) | 1 << 11, CODE, false);
        rig.write(CODE, &word.to_le_bytes());
        match rig.resume() {
            Stop::Fault(fault) if fault.kind == FaultKind::Illegal => {}
            Stop::Fault(fault) if fault.kind == FaultKind::Unimplemented => {
                // The vector ALU refuses modifiers that the manual gives no meaning.
                let text = &fault.instruction;
                if !(text.starts_with("v_") || text.starts_with("s_getreg") || text.contains("pops_exiting"))
                {
                    unimplemented.push(fault.instruction);
                }
            }
            _ => ran += 1,
        }
    }
    assert!(unimplemented.is_empty(), "{unimplemented:#?}");
    assert!(ran > samples.len() * rounds / 8, "only {ran} instructions were legal");
}
