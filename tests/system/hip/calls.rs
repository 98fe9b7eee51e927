//! Each call of the program's is reported once, as it was made.

use wavetap_tests::{Program, Run, Runtime, on_each_runtime, stage};

use super::ways::*;

on_each_runtime!(any_device:
    each_call_is_reported_once_with_its_arguments,
    a_filter_gives_the_programs_calls_of_that_name_and_not_hips_own,
    the_shim_serves_each_twin_with_its_own_layout,
    a_call_that_passes_the_shim_by_has_its_result_where_hip_has_a_table_inside,
    what_hip_asks_of_its_own_exports_is_not_the_programs_call,
    first_calls_that_race_are_all_traced,
    a_late_tool_gets_the_calls_and_host_functions_from_then_on,
    every_way_in_gives_the_same_records,
);

const NOT_SUPPORTED: u64 = 801;

fn expected_calls(way: Way) -> Vec<&'static str> {
    let per_thread_copy = if way == Way::Shim { "hipMemcpyAsync_spt" } else { "hipMemcpyAsync" };
    vec![
        "hipGetDevice",
        "hipMalloc",
        "hipMalloc",
        "hipSetDevice",
        "hipGetLastError",
        "hipStreamCreate",
        "hipMemcpy",
        "__hipPushCallConfiguration",
        "__hipPopCallConfiguration",
        "hipLaunchKernel",
        "hipMemcpyPeerAsync",
        per_thread_copy,
        "hipMemcpyAsync",
        "hipStreamSynchronize",
        "hipFree",
    ]
}

fn each_call_is_reported_once_with_its_arguments(runtime: Runtime) {
    for way in BOTH {
        let trace = way.trace(scenario(runtime, "calls"), "");
        for event in ["enter", "exit", "record"] {
            assert_eq!(calls(&trace, event), expected_calls(way), "{event}");
        }
        let value = |name| trace.event("values").number(name);
        for event in ["enter", "exit"] {
            let arguments = |call, names: &[&str]| -> Vec<u64> {
                names
                    .iter()
                    .map(|name| only(&trace, event, "call", call).number(&format!(".{name}")))
                    .collect()
            };
            let copy = arguments("hipMemcpy", &["dst", "src", "sizeBytes", "kind"]);
            assert_eq!(copy, [value("device"), value("host"), LARGE, 1]);
            let names = ["function_address", "numBlocks", "dimBlocks", "sharedMemBytes", "stream"];
            assert_eq!(arguments("hipLaunchKernel", &names), [value("kernel"), 5, 3, 64, value("stream")]);
            assert_eq!(arguments("hipSetDevice", &["deviceId"]), [77]);
        }
        let results =
            ["hipSetDevice", "hipFree"].map(|call| only(&trace, "exit", "call", call).number("result"));
        assert_eq!(results, if way == Way::Shim { [101, 0] } else { [0, 0] });

        let start = trace.event("hip_starts");
        assert!(start.at < only(&trace, "enter", "call", "hipGetDevice").at);
        assert_eq!(start.text("version")[..1], runtime.name()[..1]);

        let function = only(&trace, "host_function", "function", "tagged");
        assert_eq!(function.number("address"), value("kernel"));
        assert_eq!(function.text("kernel_id"), kernels(&trace)[0].text("kernel_id"));
        if way == Way::Shim {
            assert_ne!(only(&trace, "host_function", "kernel", "never_launched.kd").number("modules"), 0);
            only(&trace, "exit", "call", "__hipRegisterFatBinary");
        }
    }
}

fn a_filter_gives_the_programs_calls_of_that_name_and_not_hips_own(runtime: Runtime) {
    for (way, expected) in [(Way::Shim, &[512][..]), (Way::Callback, &[128, 512])] {
        let trace = way.trace(scenario(runtime, "calls"), "only=hipMemcpyAsync");
        let sizes: Vec<_> = trace.events("enter").iter().map(|call| call.number(".sizeBytes")).collect();
        assert_eq!(sizes, expected);
        assert_eq!(calls(&trace, "record"), vec!["hipMemcpyAsync"; expected.len()]);
    }
}

fn the_shim_serves_each_twin_with_its_own_layout(runtime: Runtime) {
    let trace = Way::Shim.trace(scenario(runtime, "twins"), "");
    let older = ["hipGetDevicePropertiesR0000", "hipChooseDeviceR0000"];
    let rest = ["hipCreateChannelDesc", "hipGetErrorName", "hipGetDevicePropertiesR0600"];
    assert_eq!(calls(&trace, "record"), [&older[..], &rest].concat());
    let newer = if runtime == Runtime::Rocm5_2 { NOT_SUPPORTED } else { 0 };
    assert_eq!(trace.event("newer_twin").number("result"), newer);
    assert_eq!(calls(&Way::Callback.trace(scenario(runtime, "twins"), ""), "record")[..2], older);
}

fn a_call_that_passes_the_shim_by_has_its_result_where_hip_has_a_table_inside(runtime: Runtime) {
    let trace = Way::Shim.trace(scenario(runtime, "by_name"), "");
    assert_eq!(calls(&trace, "record"), ["hipInit", "hipSetDevice"]);
    let result = only(&trace, "exit", "call", "hipSetDevice").number("result");
    assert_eq!(result, if runtime == Runtime::Rocm5_2 { 0 } else { 101 });
}

fn what_hip_asks_of_its_own_exports_is_not_the_programs_call(runtime: Runtime) {
    let trace = Way::Shim.trace(scenario(runtime, "served_by_exports"), "");
    assert_eq!(calls(&trace, "record"), ["hipMemcpyFromSymbolAsync", "hipDeviceSynchronize", "hipMalloc"]);
}

fn first_calls_that_race_are_all_traced(runtime: Runtime) {
    for way in BOTH {
        let trace = way.trace(scenario(runtime, "racing_first_calls"), "");
        assert_eq!(calls(&trace, "record"), ["hipGetDevice"; 4]);
        trace.event("hip_starts");
    }
}

fn a_late_tool_gets_the_calls_and_host_functions_from_then_on(runtime: Runtime) {
    let tool = Program::new("hip/tool.c").flag("-DLATE").link_sdk().library();
    for way in BOTH {
        let run = scenario(runtime, "late_tool");
        let trace = quiet(Trace::compare(run, |run| way.prepare(run).env("LATE_TOOL", &tool)));
        assert_eq!(
            calls(&trace, "record"),
            ["hipStreamCreateWithFlags", "hipLaunchKernel", "hipStreamSynchronize"]
        );
        assert_eq!(cause(&trace, only(&trace, "kernel", "tag", 2)).text("call"), "hipLaunchKernel");
        let function = only(&trace, "host_function", "kernel", "tagged.kd");
        assert_eq!(function.text("address"), trace.event("values").text("kernel"));
        trace.event("hip_starts");
    }
}

fn every_way_in_gives_the_same_records(runtime: Runtime) {
    let register = stage().lib("librocprofiler-register.so.0");
    let bridge = Program::new("tracer/register_bridge.c").library();
    let mut all_work = Vec::new();
    for way in BOTH {
        for hsa_registers in [false, true] {
            let hsa = |run: Run| match hsa_registers {
                true => run.preload(&register).env("HSA_TOOLS_LIB", &bridge),
                false => run,
            };
            let run = scenario(runtime, "calls");
            let trace = quiet(Trace::compare(run, |run| hsa(way.prepare(run)).preload(tool())));
            assert_eq!(calls(&trace, "record"), expected_calls(way));
            let describe = |work: &Event| {
                let call = cause(&trace, work).text("call").trim_end_matches("_spt");
                format!("{call} {}", work.text(if work.name == "copy" { "bytes" } else { "name" }))
            };
            let mut work: Vec<_> =
                ["kernel", "copy"].iter().flat_map(|kind| trace.events(kind)).map(describe).collect();
            work.sort();
            all_work.push(work);
        }
    }
    assert!(all_work[0].contains(&"hipLaunchKernel tagged.kd".to_owned()), "{all_work:#?}");
    assert!(all_work[0].iter().any(|work| work.starts_with("hipMemcpy ")), "{all_work:#?}");
    assert!(all_work.iter().all(|work| *work == all_work[0]), "{all_work:#?}");
}
