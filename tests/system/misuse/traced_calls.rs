//! A program's bad arguments to HIP and HSA pass through our wrappers, and get the answers that they get untraced.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use wavetap_abi::calls::{self, Call, Class, Type};
use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime, stage};
use wavetap_trace::Capture;

use super::entry_points::{SHIM, exported_functions};

on_each_runtime!(vgpu_only: bad_arguments_get_the_answers_that_they_get_untraced);

/// What is wrong with a call. Unless that says otherwise, pointers lead to zeros and numbers are 1.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    AllZero,
    NullHandles,
    WildHandles,
    EnumsOutOfRange,
}

/// An address with nothing behind it.
const WILD: &str = "0x7000";

fn is_function(ty: &Type) -> bool {
    let text = ty.text.to_str().unwrap().to_lowercase();
    ["(*", "callback", "handler", "fn_t"].iter().any(|mark| text.contains(mark))
}

fn word(ty: &Type, fault: Fault) -> &'static str {
    match (&ty.class, fault) {
        (_, Fault::AllZero) => "0",
        (Class::Pointer(_) | Class::String, _) => "@",
        // A runtime would crash on these at some later moment, on a thread of its own.
        (Class::Address, _) if is_function(ty) => "&",
        (Class::Signed | Class::Unsigned, _) => "1",
        (Class::Enum(_), Fault::EnumsOutOfRange) => "0x7fffffff",
        (Class::Address, Fault::WildHandles) => WILD,
        (Class::Struct([only]), Fault::WildHandles) if only.name == c"handle" => WILD,
        _ => "0",
    }
}

/// The words of the six registers and then of the stack, as the x86-64 calling convention fills them.
fn words(call: &Call, fault: Fault) -> String {
    let (mut registers, mut stack) = (Vec::from_iter((call.returns.size > 16).then_some("@")), Vec::new());
    for ty in call.arguments.iter().map(|field| field.ty).filter(|ty| !matches!(ty.class, Class::Float)) {
        let count = ty.size.div_ceil(8);
        let place = if count <= 2 && registers.len() + count <= 6 { &mut registers } else { &mut stack };
        place.extend(vec![word(ty, fault); count]);
    }
    registers.resize(6, "0");
    [registers, stack].concat().join(" ")
}

/// A name without its mangling and the release that it is for.
fn plain(name: &str) -> &str {
    let name = name.strip_prefix("_Z").map_or(name, |rest| &rest[2..][..rest[..2].parse().unwrap()]);
    name.trim_end_matches("R0000").trim_end_matches("R0600")
}

/// Each export of the shim and each function of HSA's tables, with its signature.
fn functions() -> Vec<(String, &'static Call)> {
    let name = |call: &Call| call.name.to_str().unwrap();
    let of_hip = exported_functions(SHIM).into_iter().map(|export| {
        let mut rows = calls::HIP_RUNTIME.calls.iter().chain(calls::HIP_COMPILER.calls);
        let row = rows.find(|call| plain(name(call)) == plain(&export));
        (export.clone(), row.unwrap_or_else(|| panic!("{export} has no signature")))
    });
    // These come last, since some leave the runtime unfit for HIP.
    let tables = [&calls::HSA_AMD_EXT, &calls::HSA_IMAGE_EXT, &calls::HSA_FINALIZE_EXT, &calls::HSA_CORE];
    of_hip.chain(tables.iter().flat_map(|table| table.calls).map(|call| (name(call).into(), call))).collect()
}

struct Case {
    label: String,
    /// As `calls.c` reads it.
    line: String,
    /// What any other function leaves in the result's register means nothing.
    has_status: bool,
}

fn cases() -> Vec<Case> {
    let mut all = Vec::new();
    for (name, call) in functions() {
        let mut made = BTreeSet::new();
        for fault in [Fault::AllZero, Fault::NullHandles, Fault::WildHandles, Fault::EnumsOutOfRange] {
            let (label, words) = (format!("{name}:{fault:?}"), words(call, fault));
            let (line, has_status) =
                (format!("{label} {name} {words}\n"), matches!(call.returns.class, Class::Enum(_)));
            all.extend(made.insert(words).then_some(Case { label, line, has_status }));
        }
    }
    all
}

/// For each call that began, by its label: its status and HIP's last error, or nothing if it did not return.
fn answers(outcome: &Outcome) -> BTreeMap<&str, &str> {
    outcome.stdout.lines().filter_map(|line| line.strip_prefix("call ")?.split_once(' ')).collect()
}

/// Takes out the calls that the runtime lacks or does not survive, and gives the run of the others.
fn keep_survivable(cases: &mut Vec<Case>, list: &Path, run: &Run) -> Outcome {
    loop {
        fs::write(list, cases.iter().map(|case| &*case.line).collect::<String>()).unwrap();
        let outcome = run.finish();
        let (answers, count) = (answers(&outcome), cases.len());
        cases.retain(|case| {
            answers.get(&*case.label).is_none_or(|answer| answer.starts_with("gave ") || *answer == "stuck")
        });
        if cases.len() == count {
            assert!(outcome.status.success() && answers.len() == count, "{outcome}");
            return outcome;
        }
    }
}

#[track_caller]
fn assert_same_answers(cases: &[Case], untraced: &Outcome, traced: &Outcome) {
    let (expected, got) = (answers(untraced), answers(traced));
    let difference = |case: &Case| {
        let (expected, got) =
            (expected[&*case.label], got.get(&*case.label).copied().unwrap_or("not reached"));
        let is_same = if case.has_status { got == expected } else { got.starts_with("gave ") };
        (!is_same).then(|| format!("{}: `{got}`, but untraced `{expected}`", case.label))
    };
    let differences: Vec<_> = cases.iter().filter_map(difference).take(40).collect();
    assert!(differences.is_empty(), "{differences:#?}\n{}", traced.stderr);
    assert!(traced.status.success() && !traced.stderr.contains("panicked"), "{traced}");
}

fn bad_arguments_get_the_answers_that_they_get_untraced(runtime: Runtime) {
    let folder = tempfile::tempdir().unwrap();
    let (list, program) = (folder.path().join("calls"), Program::new("misuse/calls.c").build(runtime));
    let arguments = [runtime.lib("libamdhip64.so"), list.clone()];
    let (run, mut cases) = (Run::new(&program).args(&arguments).no_execute(), cases());
    let untraced = keep_survivable(&mut cases, &list, &run);
    assert!(cases.len() > 800, "the runtime survives only {} calls", cases.len());

    // Through the shim, into a capture.
    let command = Run::new(stage().wavetap()).args(["run", "--trace=all", "-o", "capture", "--"]);
    let captured = command.arg(program).args(&arguments).no_execute().finish();
    assert_same_answers(&cases, &untraced, &captured);
    let capture = Capture::open(captured.dir().join("capture")).unwrap();
    assert!(capture.processes[0].events().unwrap().count() > cases.len());

    // Through HIP's tracer callback, to a tool that prints each argument.
    let printed = run.preload(Program::new("misuse/printer.c").link_sdk().library()).finish();
    assert_same_answers(&cases, &untraced, &printed);
    assert!(printed.file("arguments").lines().count() > cases.len());
}
