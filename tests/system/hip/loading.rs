//! However and whenever HIP comes into a process, and however the process ends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use wavetap_tests::{Program, Run, Runtime, on_each_runtime, stage};

use super::ways::*;

on_each_runtime!(any_device:
    a_hip_that_is_loaded_later_and_locally_is_traced,
    calls_during_teardown_pass_through_after_the_tool_has_ended,
    a_child_forked_before_hip_started_is_traced,
    the_shim_exports_every_call_of_the_runtime,
);

const PLUGIN_CALLS: [&str; 5] = [
    "hipMalloc",
    "__hipPushCallConfiguration",
    "__hipPopCallConfiguration",
    "hipLaunchKernel",
    "hipDeviceSynchronize",
];

fn plugin(runtime: Runtime) -> PathBuf {
    Program::new("hip/plugin.hip").link_flag("-shared").build(runtime)
}

fn host(runtime: Runtime) -> Run {
    Run::new(Program::new("hip/host.c").build(runtime))
}

#[track_caller]
fn assert_plugin_is_traced(trace: &Trace) {
    let mut calls = calls(trace, "record");
    calls.retain(|&call| !matches!(call, "hipGetErrorName" | "hipGetDeviceCount"));
    assert_eq!(calls, PLUGIN_CALLS);
    assert_eq!(cause(trace, only(trace, "kernel", "tag", 7)).text("call"), "hipLaunchKernel");
}

fn a_hip_that_is_loaded_later_and_locally_is_traced(runtime: Runtime) {
    for way in BOTH {
        let run = || host(runtime).arg(plugin(runtime));
        assert_plugin_is_traced(&way.trace(run(), ""));
        assert_plugin_is_traced(&way.trace(run().env("HSA_FIRST", "1"), ""));
    }
}

fn calls_during_teardown_pass_through_after_the_tool_has_ended(runtime: Runtime) {
    let program = Program::new("hip/host.c").link(plugin(runtime)).build(runtime);
    for way in BOTH {
        let trace = way.trace(Run::new(&program).arg(plugin(runtime)).env("FREE_AT_EXIT", "1"), "");
        let finalize = trace.event("finalize").at;
        let after: BTreeSet<_> = trace.events[finalize + 1..].iter().map(|event| &*event.name).collect();
        assert_eq!(after, ["freed", "statics_destroyed"].into());
        let untraced = Event::read_all(&trace.untraced);
        assert_eq!(trace.event("freed").text("result"), untraced.last().unwrap().text("result"));
        only(&trace, "kernel", "tag", 7);
    }
}

fn a_child_forked_before_hip_started_is_traced(runtime: Runtime) {
    for (way, call_first) in [(Way::Shim, false), (Way::Shim, true), (Way::Callback, false)] {
        let run = scenario(runtime, "forked_child");
        let mut trace = way.trace(if call_first { run.env("CALL_FIRST", "1") } else { run }, "");
        let parent = trace.traced.pid.to_string();
        trace.events.retain(|event| !event.is("pid", &parent));
        let launch = cause(&trace, only(&trace, "kernel", "name", "tagged.kd"));
        assert_eq!(launch.text("call"), "hipLaunchKernel");
        assert_eq!(only(&trace, "record", "call", "hipLaunchKernel").text("id"), launch.text("id"));
    }
}

fn exports(library: &Path) -> BTreeSet<String> {
    let listing = Command::new("nm").args(["-D", "--defined-only", "-j"]).arg(library).output().expect("nm");
    String::from_utf8_lossy(&listing.stdout)
        .lines()
        .map(|line| line.split('@').next().unwrap().into())
        .collect()
}

fn the_shim_exports_every_call_of_the_runtime(runtime: Runtime) {
    let (hips, ours) = (exports(&runtime.lib("libamdhip64.so")), exports(&shim()));
    assert!(hips.len() > 400 && ours.iter().all(|name| name.contains("hip")));
    // These are in no dispatch table.
    let others = ["hiprtc", "hip_", "Callback", "hipGetCmdName", "__hipGetPCH", "__gnu_", "amd_dbgapi"];
    let is_call = |name: &&String| !others.iter().any(|part| name.contains(part));
    assert_eq!(hips.difference(&ours).filter(is_call).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn constructors_keep_their_order_when_tools_start_inside_one() {
    let dependent = Program::new("hip/dependent.c").link(plugin(Runtime::Rocm7)).library();
    let program = Program::new("hip/host.c").link(&dependent).build(Runtime::Rocm7);
    assert_plugin_is_traced(&Way::Shim.trace(Run::new(program).arg(&dependent), ""));
}

#[test]
fn without_hip_the_shim_loads_nothing_and_refuses_calls() {
    let trace = quiet(Trace::compare(host(Runtime::Rocm7), |run| run.preload(shim())));
    let facts = |events: &[Event]| -> BTreeSet<String> {
        let fact = |event: &Event| match &*event.name {
            "library" => Some(event.text("file").to_owned()),
            "threads" => Some(event.text("count").to_owned()),
            _ => None,
        };
        events.iter().filter_map(fact).collect()
    };
    let (with, without) = (facts(&trace.events), facts(&Event::read_all(&trace.untraced)));
    assert_eq!(with.difference(&without).collect::<Vec<_>>(), ["libwavetap_hip.so"]);
    assert_eq!(trace.event("too_early").number("result"), 801);
}

#[test]
fn a_hip_with_a_table_of_its_own_is_traced_once_whatever_the_tables_length() {
    let register = stage().lib("librocprofiler-register.so");
    let own_table = Program::new("hip/own_table.c").link(register).library_named("libamdhip64-table.so");
    for (way, slots) in [(Way::Shim, "150"), (Way::Shim, "2000"), (Way::Callback, "150")] {
        let trace = quiet(Trace::compare(scenario(Runtime::Rocm7, "each_device"), |run| {
            way.prepare(run).preload(&own_table).preload(tool()).env("SLOTS", slots)
        }));
        // The table has that one call, so any other record came from the shim or the callback.
        assert_eq!(
            trace.events("record").iter().map(|call| call.text("call")).collect::<Vec<_>>(),
            ["hipGetDeviceCount"]
        );
        trace.event("hip_starts");
    }
}

#[test]
fn an_unknown_release_gets_one_line_without_the_shim_and_is_traced_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let future = folder.path().join("libamdhip64.so.99.0");
    std::fs::copy(Runtime::Rocm5_2.lib("libamdhip64.so"), &future).unwrap();
    let run = scenario(Runtime::Rocm5_2, "each_device").preload(&future);
    let blind = Trace::compare(run, |run| run.preload(tool()));
    let lines = blind.traced.reports();
    assert!(lines.len() == 1 && lines[0].ends_with(&format!("LD_PRELOAD={}", shim().display())), "{lines:?}");
    assert!(blind.events("enter").is_empty() && !kernels(&blind).is_empty());

    let shimmed = host(Runtime::Rocm5_2).arg(plugin(Runtime::Rocm5_2));
    assert_plugin_is_traced(&quiet(Trace::compare(shimmed, |run| {
        run.preload(shim()).preload(&future).preload(tool())
    })));
}

#[test]
fn a_second_shim_steps_aside() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("libwavetap_hip.so");
    std::fs::copy(shim(), &copy).unwrap();
    let run = host(Runtime::Rocm7).arg(plugin(Runtime::Rocm7));
    assert_plugin_is_traced(&quiet(Trace::compare(run, |run| {
        run.preload(copy).preload(shim()).preload(tool())
    })));
}
