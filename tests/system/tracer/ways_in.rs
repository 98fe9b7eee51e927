//! However a tool and the runtime's table reach the SDK, each kernel is recorded once.

use std::path::{Path, PathBuf};

use wavetap_tests::{Program, Run, Runtime, on_each_runtime, stage};

use super::trace::*;

on_each_runtime!(any_device:
    a_preloaded_tool_is_enough,
    a_listed_tool_works_with_the_sdk_preloaded,
    a_listed_tool_works_with_only_the_register_library_preloaded,
    a_runtime_that_registers_its_table_is_traced,
    both_ways_at_once_record_nothing_twice,
    the_sdk_without_a_tool_is_silent,
);

#[track_caller]
fn traces_each_kernel_once(runtime: Runtime, way_in: impl FnOnce(Run) -> Run) -> Trace {
    let trace = Trace::compare(hip(runtime, "four_streams"), way_in);
    assert_eq!(counts(&trace.records()), [(MARKED, 10), (PLAIN, 10), (STUCK, 10), (TOGETHER, 10)]);
    assert!(trace.event("configure").at < trace.event("finalize").at);
    trace.assert_losses(&[]);
    trace
}

fn listed(run: Run) -> Run {
    run.env("ROCP_TOOL_LIBRARIES", tool("recorder"))
}

fn sdk() -> PathBuf {
    stage().lib("librocprofiler-sdk.so.1")
}

fn our_register() -> PathBuf {
    stage().lib("librocprofiler-register.so.0")
}

fn bridged(run: Run, register: &Path) -> Run {
    run.preload(register).env("HSA_TOOLS_LIB", Program::new("tracer/register_bridge.c").library())
}

/// Requires that the tool started because `register` was offered the table, and in no other way.
#[track_caller]
fn assert_started_by(trace: &Trace, register: &Path) {
    let (offering, offered) = (trace.event("offering"), trace.event("offered"));
    assert_eq!((Path::new(offering.text("library")), offered.number("status")), (register, 0));
    assert!((offering.at..offered.at).contains(&trace.event("initialize").at));
}

fn a_preloaded_tool_is_enough(runtime: Runtime) {
    traces_each_kernel_once(runtime, |run| run.preload(tool("recorder")));
}

fn a_listed_tool_works_with_the_sdk_preloaded(runtime: Runtime) {
    traces_each_kernel_once(runtime, |run| listed(run).preload(sdk()));
}

fn a_listed_tool_works_with_only_the_register_library_preloaded(runtime: Runtime) {
    traces_each_kernel_once(runtime, |run| listed(run).preload(our_register()));
}

fn a_runtime_that_registers_its_table_is_traced(runtime: Runtime) {
    let trace = traces_each_kernel_once(runtime, |run| bridged(listed(run), &our_register()));
    assert_started_by(&trace, &our_register());
}

#[test]
fn amds_register_library_loads_our_sdk() {
    let register = Runtime::Rocm7.lib("librocprofiler-register.so.0");
    let trace = traces_each_kernel_once(Runtime::Rocm7, |run| {
        bridged(listed(run), &register).env("LD_LIBRARY_PATH", stage().prefix().join("lib"))
    });
    assert_started_by(&trace, &register);
}

fn both_ways_at_once_record_nothing_twice(runtime: Runtime) {
    let trace = traces_each_kernel_once(runtime, |run| {
        bridged(listed(run), &our_register()).preload(tool("recorder"))
    });
    assert_eq!(trace.event("offered").number("status"), 0);
    let symbols = trace.events("symbol").into_iter().filter(|symbol| symbol.is("phase", "load"));
    assert_distinct("kernel object", symbols.map(|symbol| symbol.number("object")));
}

fn the_sdk_without_a_tool_is_silent(runtime: Runtime) {
    let trace =
        Trace::compare(hsa(runtime, "queues", "mixed"), |run| run.preload(sdk()).preload(our_register()));
    assert_eq!(trace.traced.reports(), [""; 0]);
    let untraced = Event::read_all(&trace.untraced);
    assert_eq!(trace.event("threads").number("count"), untraced.last().unwrap().number("count"));
}
