//! A program's completion signals work as they do untraced, and their kernels get the right times.

use wavetap_tests::{Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(simulated:
    packets_in_flight_may_share_a_signal,
    a_signal_may_be_recycled,
    a_signal_may_be_destroyed_right_after_its_wait,
    a_signal_may_start_at_two,
    a_handler_on_a_signal_still_runs,
    no_launch_waits_for_an_earlier_completion,
);
on_each_runtime!(vgpu_only: kernels_that_wait_for_each_other_all_complete);

#[track_caller]
fn all_match_the_device(runtime: Runtime, scenario: &str, kernels: usize) -> Trace {
    // Kernels last longer than a timestamp's error, so that a neighbour's times can't pass.
    let trace = trace(hsa(runtime, "signals", scenario).kernel_ns(50_000).with_truth(), "");
    assert_eq!(trace.check_against_truth().len(), kernels);
    trace
}

fn packets_in_flight_may_share_a_signal(runtime: Runtime) {
    let trace = all_match_the_device(runtime, "shared", 200);
    assert_eq!(trace.traced.stdout, "before the gate opens: 200\nat the end: 0\nshared finished\n");
    assert_eq!(trace.numbers("flushed", "count"), [200]);
}

fn a_signal_may_be_recycled(runtime: Runtime) {
    let pairs = all_match_the_device(runtime, "recycled", 200).check_against_truth();
    let own_signal = pairs[0].1.signal;
    assert!(pairs.iter().all(|(_, row)| row.signal == own_signal), "the program's signal left its packet");
}

fn a_signal_may_be_destroyed_right_after_its_wait(runtime: Runtime) {
    all_match_the_device(runtime, "destroyed_at_once", 200);
}

fn a_signal_may_start_at_two(runtime: Runtime) {
    let trace = all_match_the_device(runtime, "starts_at_two", 200);
    assert_eq!(trace.numbers("flushed", "count"), Vec::from_iter(1..=200));
}

fn a_handler_on_a_signal_still_runs(runtime: Runtime) {
    let trace = all_match_the_device(runtime, "async_handler", 20);
    assert_eq!(trace.numbers("flushed", "count"), Vec::from_iter(1..=20));
}

/// Thousands of kernels are held at once, which empties any signal pool.
#[track_caller]
fn assert_all_complete_and_the_independent_one_first(trace: &Trace) {
    assert_eq!(trace.numbers("flushed", "count"), [1]);
    assert_eq!(counts(&trace.records()), [(MARKED, 1), (PLAIN, 8 * 1500), (TOGETHER, 8)]);
    trace.check_against_truth();
}

fn no_launch_waits_for_an_earlier_completion(runtime: Runtime) {
    let run = hsa(runtime, "signals", "gated").no_execute().gpus(8).with_truth();
    assert_all_complete_and_the_independent_one_first(&trace(run, ""));
}

fn kernels_that_wait_for_each_other_all_complete(runtime: Runtime) {
    let run = hsa(runtime, "signals", "rendezvous")
        .no_execute()
        .gpus(8)
        .with_truth()
        .vgpu_flags(["--rendezvous", "together=8"]);
    assert_all_complete_and_the_independent_one_first(&trace(run, ""));
}
