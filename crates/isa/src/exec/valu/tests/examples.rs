//! Runs `examples.txt`, and every comparison.

use super::super::kernel::USUAL_MODE;
use crate::Op;
use crate::exec::Vreg;
use crate::exec::testing::{Rig, assemble_each};

const OLD: u64 = 0xdddd_dddd_dddd_dddd;
/// Lanes 0 and 63 are inactive.
const EXEC: u64 = u64::MAX >> 2 << 1;

fn number(text: &str) -> u64 {
    let float = |digits: &str| digits.parse::<f64>().unwrap();
    match text.split_once('_') {
        Some((digits, "h")) => half::f16::from_f64(float(digits)).to_bits().into(),
        Some((digits, "f")) => (float(digits) as f32).to_bits().into(),
        Some((digits, "d")) => float(digits).to_bits(),
        _ => u64::from_str_radix(text, 16).unwrap_or_else(|_| panic!("{text} is no number")),
    }
}

/// Takes `name=value` out of `words`.
fn setting(words: &mut Vec<&str>, name: &str) -> Option<u64> {
    let index = words.iter().position(|word| word.starts_with(name))?;
    Some(number(&words.remove(index)[name.len() + 1..]))
}

#[test]
fn worked_examples_give_their_results_in_active_lanes_only() {
    let lines =
        include_str!("examples.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let examples: Vec<Vec<_>> = lines.map(|line| line.split(';').collect()).collect();
    let (mut rig, mut wrong) = (Rig::new(), Vec::new());
    for (example, code) in examples.iter().zip(assemble_each(examples.iter().map(|example| example[0]))) {
        for case in &example[1..] {
            let (given, wanted) = case.split_once("->").unwrap();
            let [mut given, mut wanted] = [given, wanted].map(|words| words.split_whitespace().collect());
            let vcc = setting(&mut given, "vcc").unwrap_or(0) * u64::MAX;
            let vcc_after = setting(&mut wanted, "vcc").map_or(vcc, |flag| flag * EXEC);
            rig.wave.mode = setting(&mut given, "mode").map_or(USUAL_MODE, |mode| mode as u32);
            let old = setting(&mut given, "old").unwrap_or(OLD);
            rig.wave.set_exec(EXEC);
            rig.wave.set_vcc(vcc);
            rig.wave.set_scalar64(2, number(given[0]));
            rig.set64(0, |_| old);
            given.iter().zip([2, 4, 6]).for_each(|(text, register)| rig.set64(register, |_| number(text)));
            rig.run_code(&code);

            let result = |lane: usize| {
                let [low, high] = [0, 1].map(|register| u64::from(rig.wave.row(Vreg::v(register)).0[lane]));
                low | high << 32
            };
            let kept = if example[0].contains("v[0:1]") { 0 } else { old >> 32 << 32 };
            let expected = wanted.first().map_or(old, |text| number(text) | kept);
            if [0, 1, 62, 63].map(result) != [old, expected, expected, old] || rig.wave.vcc() != vcc_after {
                wrong.push(format!("{}:{case} gave {:x}, vcc {:x}", example[0], result(1), rig.wave.vcc()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_comparison_holds_for_the_relations_that_its_opcode_names() {
    let ops = Op::ALL.iter().map(|op| op.mnemonic());
    let names: Vec<_> = ops.filter(|name| name.starts_with("v_cmp") && !name.contains("class")).collect();
    let text = |name: &&str| {
        format!("{name} vcc, {}", if name.ends_with("64") { "v[2:3], v[4:5]" } else { "v2, v4" })
    };
    let mut rig = Rig::new();
    rig.wave.mode = USUAL_MODE;
    for (name, code) in names.iter().zip(assemble_each(names.iter().map(text))) {
        let (kind, bits) = (name.as_bytes()[name.len() - 3], &name[name.len() - 2..]);
        let [small, large, nan] = match (kind, bits) {
            (b'f', "16") => [0xbc00, 0x0001, 0x7e00],
            (b'f', "32") => [0xbf80_0000, 1, 0x7fc0_0000],
            (b'f', _) => [0xbff0 << 48, 1, 0x7ff0 << 48 | 1],
            (b'i', _) => [u64::MAX, 1, 0],
            (_, "16") => [0xffff_0001, 0x8000, 0],
            (_, "32") => [1, 1 << 31, 0],
            _ => [u32::MAX.into(), 1 << 63, 0],
        };
        // The low bits of an opcode stand for less, equal, greater and, with floats, unordered.
        rig.set64(2, |lane| [small, large, large, nan][lane as usize % 4]);
        rig.set64(4, |lane| [large, large, small, large][lane as usize % 4]);
        let relations = if kind == b'f' { 0xf } else { 0x7 };
        rig.wave.set_exec(relations << 32);
        rig.wave.set_vcc(u64::MAX);
        rig.run_code(&code);
        let expected = (u64::from(code[2] >> 1) & relations) << 32;
        let exec = if name.contains("cmpx") { expected } else { relations << 32 };
        assert_eq!((rig.wave.vcc(), rig.wave.exec()), (expected, exec), "{name}");
    }
}

#[test]
fn combinations_without_a_known_result_fault() {
    for text in [
        "v_screen_partition_4se_b32_e32 v0, v1",
        "v_pk_add_u16 v0, v1, v2 neg_lo:[1,0]",
        "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3] cbsz:1",
        "v_mfma_f64_4x4x4f64 a[0:1], v[0:1], v[2:3], a[0:1] blgp:1",
    ] {
        let fault = Rig::new().fault(text);
        assert_eq!((fault.kind, fault.instruction.as_str()), (crate::exec::FaultKind::Unimplemented, text));
    }
}
