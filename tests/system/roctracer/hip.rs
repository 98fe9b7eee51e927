//! HIP's calls and GPU work, for a client that starts after HIP has and preloads nothing.

use std::collections::{BTreeSet, HashMap};

use wavetap_tests::{Device, Kind, Outcome, Run, Runtime, code_object, on_each_runtime, stage};

use super::client;

on_each_runtime!(simulated: kinetos_rounds_get_each_kernel_and_copy_once_with_its_call);
on_each_runtime!(any_device:
    every_way_to_launch_looks_the_same_to_a_client_and_to_an_sdk_tool,
    each_stream_has_its_own_number_however_a_launch_names_it,
    a_flush_waits_for_a_slow_buffer_callback,
    names_and_argument_layouts_are_those_of_the_running_hip,
);

fn hip(runtime: Runtime, case: &str) -> Run {
    Run::new(client("hip_client.hip").flag("-Wno-deprecated-declarations").build(runtime)).arg(case)
}

/// A line of `key=value` words.
#[derive(Debug)]
struct Line<'a>(HashMap<&'a str, &'a str>);

impl Line<'_> {
    fn name(&self) -> &str {
        self.0["name"]
    }

    fn number(&self, key: &str) -> u64 {
        self.0[key].parse().unwrap()
    }
}

fn lines<'a>(outcome: &'a Outcome, first_word: &str) -> Vec<Line<'a>> {
    let rests = outcome.stdout.lines().filter_map(|line| line.strip_prefix(first_word)?.strip_prefix(' '));
    rests.map(|rest| Line(rest.split(' ').filter_map(|word| word.split_once('=')).collect())).collect()
}

fn calls_by_id(outcome: &Outcome) -> HashMap<u64, Line<'_>> {
    lines(outcome, "call").into_iter().map(|call| (call.number("id"), call)).collect()
}

fn kinetos_rounds_get_each_kernel_and_copy_once_with_its_call(runtime: Runtime) {
    const LARGE: u64 = 9 << 20;
    let outcome = hip(runtime, "rounds").gpus(2).with_truth().succeed();
    assert!(outcome.reports().is_empty(), "{outcome}");
    let (calls, kernels, copies) =
        (calls_by_id(&outcome), lines(&outcome, "kernel"), lines(&outcome, "copy"));
    assert!(calls.values().all(|call| !call.name().starts_with("__hip") && call.number("round") <= 3));

    let mut causes = BTreeSet::new();
    for work in kernels.iter().chain(&copies) {
        assert_eq!(calls[&work.number("id")].number("round"), work.number("round"), "{work:?}");
        assert!(causes.insert(work.number("id")), "{work:?}");
        // Node 0 is the CPU, and the program uses its second GPU.
        assert_eq!(work.number("device"), 2, "{work:?}");
        assert!(0 < work.number("begin") && work.number("begin") < work.number("end"), "{work:?}");
    }
    for round in 1..=3 {
        let of_round = |work: &&Line| work.number("round") == round;
        let mut seen = HashMap::new();
        for kernel in kernels.iter().filter(of_round) {
            let call = &calls[&kernel.number("id")];
            assert_eq!((call.name(), call.number("detail")), ("hipLaunchKernel", round));
            *seen.entry((kernel.name(), kernel.number("stream"))).or_insert(0) += 1;
        }
        assert_eq!(seen, HashMap::from([(("in_round", 1), 100 * round), (("_Z7mangledi", 0), 1)]));

        let mut seen: Vec<_> = copies.iter().filter(of_round).collect();
        seen.sort_by_key(|copy| copy.number("id"));
        let seen: Vec<_> = (seen.into_iter())
            .map(|copy| {
                (calls[&copy.number("id")].name(), copy.name(), copy.number("bytes"), copy.number("stream"))
            })
            .collect();
        let expected = [
            ("hipMemcpy", "CopyHostToDevice", LARGE, 0),
            ("hipMemcpy", "CopyDeviceToDevice", 4096, 0),
            ("hipMemsetAsync", "FillBuffer", 100_001, 1),
            ("hipMemcpy", "CopyDeviceToHost", LARGE, 0),
        ];
        assert_eq!(seen, expected);
    }

    let mut ran = outcome.truth();
    ran.retain(|row| row.kind == Kind::Dispatch && row.name == "in_round.kd");
    let mut ends: Vec<_> =
        kernels.iter().filter(|line| line.name() == "in_round").map(|line| line.number("end")).collect();
    ran.sort_by_key(|row| row.end_ns);
    ends.sort();
    assert_eq!(ends.len(), ran.len());
    let bound = Device::current().clock_sample_ns();
    assert!(ends.iter().zip(&ran).all(|(end, row)| end.abs_diff(row.end_ns) <= bound));
}

fn every_way_to_launch_looks_the_same_to_a_client_and_to_an_sdk_tool(runtime: Runtime) {
    let tool = client("sdk_tool.c").link_sdk().library();
    let run = hip(runtime, "launches").env("CODE_OBJECT", code_object("tracer/kernels.cl")).preload(tool);
    check_launches(&run.succeed());
    // The same through HIP's dispatch table, with roctracer first used from inside the tool's set-up.
    let outcome = run.preload(stage().lib("libwavetap_hip.so")).env("ALSO_ROCTRACER", "1").succeed();
    assert!(!lines(&outcome, "early").is_empty());
    check_launches(&outcome);
}

#[track_caller]
fn check_launches(outcome: &Outcome) {
    assert!(outcome.reports().is_empty(), "{outcome}");
    let (calls, kernels) = (calls_by_id(outcome), lines(outcome, "kernel"));
    let causes: BTreeSet<_> = kernels
        .iter()
        .map(|kernel| &calls[&kernel.number("id")])
        .map(|call| (call.name(), call.number("thread")))
        .collect();
    let ways: BTreeSet<_> = causes.iter().map(|cause| cause.0).collect();
    let expected = [
        "hipExtLaunchKernel",
        "hipExtModuleLaunchKernel",
        "hipGraphLaunch",
        "hipLaunchCooperativeKernel",
        "hipLaunchKernel",
        "hipModuleLaunchKernel",
    ];
    assert_eq!((Vec::from_iter(ways), causes.len(), kernels.len()), (expected.to_vec(), 12, 12));
    assert_eq!(lines(outcome, "copy").len(), 0);

    let times = |first_word| -> BTreeSet<_> {
        lines(outcome, first_word)
            .iter()
            .map(|line| ["id", "begin", "end"].map(|key| line.number(key)))
            .collect()
    };
    // The SDK also shows the kernels that HIP runs for itself.
    assert!(times("kernel").is_subset(&times("sdk_kernel")), "{outcome}");
    assert_eq!((times("span").len(), times("span")), (4, times("sdk_span")));
    for kernel in lines(outcome, "sdk_kernel") {
        calls
            .get(&kernel.number("id"))
            .inspect(|call| assert_eq!(call.number("thread"), kernel.number("thread")));
    }
}

fn each_stream_has_its_own_number_however_a_launch_names_it(runtime: Runtime) {
    let outcome = hip(runtime, "streams").env("CODE_OBJECT", code_object("tracer/kernels.cl")).succeed();
    let ways = if runtime == Runtime::Rocm7 { 3 } else { 1 };
    let streams: Vec<_> = lines(&outcome, "kernel").iter().map(|kernel| kernel.number("stream")).collect();
    assert_eq!(streams, (1..=8).flat_map(|stream| vec![stream; ways]).collect::<Vec<_>>());
}

fn a_flush_waits_for_a_slow_buffer_callback(runtime: Runtime) {
    assert_eq!(hip(runtime, "slow_consumer").succeed().stdout, "10000 kernels\n");
}

fn names_and_argument_layouts_are_those_of_the_running_hip(runtime: Runtime) {
    // In HIP 5 an array is a struct, so there is room for one after the first argument.
    let at_entry_and_exit = if runtime == Runtime::Rocm5_2 { "72 72 " } else { "8 8 " };
    assert_eq!(hip(runtime, "this_release").succeed().stdout, at_entry_and_exit);
}
