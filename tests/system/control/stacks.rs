//! Host call stacks, from the launch to the export.

use std::fs;

use wavetap_tests::{Run, Runtime, repo, stage};
use wavetap_trace::Event;

use super::{steered, traced, whole};

#[test]
fn a_launch_has_the_programs_stack_which_is_named_only_by_the_very_file_that_ran() {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("solver");
    Run::on_host("cp").arg(steered(Runtime::Rocm7)).arg(&program).succeed();
    let outcome = traced(&["--stacks"]).arg(&program).args(["step", "step"]).succeed();
    let folder = outcome.dir().join("capture");
    let process = whole(&folder);
    let with_stacks = process.events().unwrap().filter_map(|event| match event {
        Event::Call(call) if call.stack.is_some() => Some(process.function(call.function).name.as_str()),
        _ => None,
    });
    assert_eq!(with_stacks.collect::<Vec<_>>(), ["hipLaunchKernel"; 2]);

    let exported = || {
        let export = Run::on_host(stage().wavetap()).arg("export").arg(&folder);
        let outcome = export.args(["--format", "perfetto", "-o", "out"]).succeed();
        String::from_utf8_lossy(&fs::read(outcome.dir().join("out/results.pftrace")).unwrap()).into_owned()
    };
    let source = fs::read_to_string(repo().join("tests/programs/control/steered.hip")).unwrap();
    let line = 1 + source.lines().position(|line| line.ends_with("The line of the launch.")).unwrap();
    let trace = exported();
    let frame = |start: &str| {
        trace.lines().position(|line| line.contains(start)).unwrap_or_else(|| panic!("{start}"))
    };
    assert!(frame(&format!("steered.hip:{line} (solver+0x")) == frame("solver::step() at "));
    assert!(frame("solver::step()") < frame("main at ") && frame("main at ") < frame("(libc.so.6+0x"));
    assert!(!trace.contains("libwavetap_") && !trace.contains("librocprofiler"));

    fs::copy(stage().wavetap(), &program).unwrap();
    let trace = exported();
    let own: Vec<_> = trace.lines().filter(|line| line.contains("(solver+0x")).collect();
    assert!(!own.is_empty() && own.iter().all(|line| line.contains("?? (solver+0x")), "{own:?}");
}
