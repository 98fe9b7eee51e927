//! The parts of `amdgpu_trace` that need no GDB.

use std::collections::BTreeSet;
use std::fs;

use wavetap_isa::{Access, Architecture, Instruction, Op, decode};
use wavetap_tests::{Run, code_object, repo};

use crate::isa::sweep;

fn python(script: &str) -> Run {
    let script = repo().join("tests/programs/gdb").join(script);
    Run::on_host("python3").arg("-B").arg(script).env("PYTHONPATH", super::scripts())
}

#[test]
fn the_command_keeps_its_promises_without_gdb() {
    let outcome = python("logic.py").arg(code_object("lanes/late.cl")).succeed();
    assert!(!outcome.stderr.contains("Ran 0 tests"), "{outcome}");
}

/// The command has only an instruction's text, where `wavetap lanes` has the decoder.
#[test]
fn the_command_finds_the_decoders_registers_and_results_in_every_operation() {
    let decoded = |word: u64| decode(Architecture::Gfx90a, &word.to_le_bytes()).ok();
    let instructions: Vec<_> = sweep::words(60).into_iter().filter_map(decoded).collect();
    let seen = BTreeSet::from_iter(instructions.iter().map(|instruction| instruction.op));
    assert_eq!(seen.len(), Op::ALL.len());
    let texts = tempfile::NamedTempFile::new().unwrap();
    fs::write(&texts, String::from_iter(instructions.iter().map(|it| format!("{it}\n")))).unwrap();

    let outcome = python("operands.py").arg(texts.path()).succeed();
    assert_eq!(outcome.stdout.lines().count(), instructions.len());
    let mut reported = BTreeSet::new();
    let differences: Vec<_> = (instructions.iter().zip(outcome.stdout.lines()))
        .filter(|(instruction, found)| marked(instruction) != *found && reported.insert(instruction.op))
        .map(|(instruction, found)| format!("{instruction}: `{found}`, not `{}`", marked(instruction)))
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
}

fn marked(instruction: &Instruction) -> String {
    instruction.registers().fold(instruction.ignores_exec().to_string(), |text, (register, access)| {
        format!("{text} {}{register}", if access == Access::Read { "" } else { "=" })
    })
}
