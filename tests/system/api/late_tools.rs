//! A tool that the program loads itself, with no symbol to be found by, and maybe its own copy of the SDK.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use wavetap_tests::{Program, Run, Runtime, on_each_runtime, stage};

use super::log::*;

const KERNELS: &str = "callbacks:CODE_OBJECT records:KERNEL_DISPATCH";
const TOO_OLD: &str = "is not traced: it is older than the tracer";
const LATER: [(&str, usize); 2] = [("on_new_stream.kd", 4), ("on_old_stream.kd", 3)];

on_each_runtime!(any_device:
    a_late_tool_gets_later_kernels_with_the_sdk_preloaded,
    a_late_tool_gets_later_kernels_with_only_the_register_library_preloaded,
    a_late_tool_gets_later_kernels_with_nothing_of_ours_loaded_before,
    a_late_tool_joins_a_running_one_through_a_second_copy_of_the_sdk,
);

/// `moment` is the program's argument.
#[track_caller]
fn with_late_tool(runtime: Runtime, moment: &str, sdk: &Path, prepare: impl FnOnce(Run) -> Run) -> Trace {
    let tool = logger_source("late").flag("-DLATE").flag("-fvisibility=hidden").library_named("liblate.so");
    let run = Run::new(Program::new("api/late.hip").build(runtime)).arg(moment);
    let trace = Trace::compare(run, |run| {
        prepare(run.env("LATE_TOOL", tool).env("LATE_SDK", sdk).env("late_OPTIONS", KERNELS))
    });
    let forced = trace.event("forced");
    assert_eq!((forced.number("status"), Path::new(forced.text("through"))), (0, sdk), "\n{}", trace.traced);
    trace
}

/// How often each of the program's kernels is in a tool's records. The tool must have lived once.
#[track_caller]
fn kernels<'a>(trace: &'a Trace, tool: &str) -> Vec<(&'a str, usize)> {
    let mut life = trace
        .events
        .iter()
        .filter(|event| event.is("tool", tool))
        .map(|event| event.name.as_str())
        .collect::<Vec<_>>();
    life.retain(|name| !["callback", "record"].contains(name));
    assert!(trace.traced.reports().iter().all(|line| line.contains(TOO_OLD)), "{}", trace.traced);
    assert_eq!(life, ["configure", "initialize", "finalize"], "{tool}");
    let (told, mut counts) = (Told::new(trace, tool), BTreeMap::new());
    for record in told.records {
        let is_its =
            |symbol: &&&Event| symbol.is("kernel", record.text("kernel")) && symbol.is("phase", "enter");
        let symbols: Vec<_> = told.callbacks.iter().filter(is_its).collect();
        assert!(
            symbols.len() == 1 && symbols[0].at < record.at && record.number("start") > 0,
            "{record:?}\n{symbols:?}"
        );
        *counts.entry(symbols[0].text("name")).or_default() += 1;
    }
    counts.into_iter().filter(|(name, _)| !name.starts_with("__amd_")).collect()
}

#[track_caller]
fn gets_later_kernels(runtime: Runtime, prepare: impl FnOnce(Run) -> Run) {
    let trace = with_late_tool(runtime, "running", &stage().lib("librocprofiler-sdk.so.1"), prepare);
    assert!(trace.traced.reports().is_empty(), "{}", trace.traced);
    assert_eq!(kernels(&trace, "late"), LATER);
}

fn a_late_tool_gets_later_kernels_with_the_sdk_preloaded(runtime: Runtime) {
    gets_later_kernels(runtime, |run| run.preload(stage().lib("librocprofiler-sdk.so.1")));
}

fn a_late_tool_gets_later_kernels_with_only_the_register_library_preloaded(runtime: Runtime) {
    gets_later_kernels(runtime, |run| run.preload(stage().lib("librocprofiler-register.so.0")));
}

fn a_late_tool_gets_later_kernels_with_nothing_of_ours_loaded_before(runtime: Runtime) {
    gets_later_kernels(runtime, |run| run);
}

/// Runs a preloaded tool, and a late one on a copy of the SDK in another folder.
#[track_caller]
fn with_second_copy(runtime: Runtime, moment: &str, is_global: bool) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("librocprofiler-sdk.so.1");
    fs::copy(stage().lib("librocprofiler-sdk.so.1"), &copy).unwrap();
    with_late_tool(runtime, moment, &copy, |run| {
        with_logger(if is_global { run.env("LATE_GLOBAL", "1") } else { run }, "first", KERNELS)
    })
}

fn a_late_tool_joins_a_running_one_through_a_second_copy_of_the_sdk(runtime: Runtime) {
    let trace = with_second_copy(runtime, "running", false);
    assert_eq!(kernels(&trace, "first"), [&[("before.kd", 2)], &LATER[..]].concat());
    assert_eq!(kernels(&trace, "late"), LATER);
}

mod any_device {
    use super::*;

    #[test]
    fn two_copies_of_the_sdk_share_one_state_whether_the_second_is_local_or_global() {
        for (moment, is_global) in [("cold", false), ("cold", true), ("started", true)] {
            let trace = with_second_copy(Runtime::Rocm7, moment, is_global);
            assert_eq!([kernels(&trace, "first"), kernels(&trace, "late")], [LATER; 2]);
            let [first, late] = ["first", "late"].map(|tool| texts(Told::new(&trace, tool).records, "id"));
            assert!(late.iter().all(|id| first.contains(id)), "{first:?}\n{late:?}");
        }
    }
}
