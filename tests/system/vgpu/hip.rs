//! HIP's everyday features, and rocminfo.

use std::collections::BTreeSet;

use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime};

use super::{dispatches, numbers, run_in_turn};

on_each_runtime!(vgpu_only:
    rocminfo_lists_every_gpu,
    copies_of_every_size_and_direction_arrive,
    a_memset_fills_its_range_and_no_more,
    an_event_orders_two_streams_and_times_their_kernels,
    a_graph_replays_its_kernels_in_order,
    each_launch_of_four_threads_runs_once,
    processes_forked_before_init_have_a_device_each_and_share_the_truth_file,
);

fn case(runtime: Runtime, name: &str) -> Run {
    Run::new(Program::new("vgpu/features.hip").build(runtime)).arg(name).with_truth()
}

/// The names of the program's own kernels, if they ran one after another.
fn kernels_in_turn(outcome: &Outcome) -> Vec<String> {
    let mut rows = [dispatches(outcome, "first"), dispatches(outcome, "second")].concat();
    rows.sort_by_key(|row| row.start_ns);
    assert!(run_in_turn(&rows), "{rows:?}");
    rows.into_iter().map(|row| row.name).collect()
}

fn rocminfo_lists_every_gpu(runtime: Runtime) {
    let outcome = Run::new(runtime.rocminfo()).gpus(16).succeed();
    let is_gpu = |line: &&str| line.split_whitespace().eq(["Name:", "gfx90a"]);
    assert_eq!(outcome.stdout.lines().filter(is_gpu).count(), 16, "{outcome}");
}

fn copies_of_every_size_and_direction_arrive(runtime: Runtime) {
    case(runtime, "copies").succeed();
}

fn a_memset_fills_its_range_and_no_more(runtime: Runtime) {
    case(runtime, "fills").succeed();
}

fn an_event_orders_two_streams_and_times_their_kernels(runtime: Runtime) {
    let outcome = case(runtime, "streams").kernel_ns(5_000_000).drift_ppm(200).succeed();
    assert_eq!(kernels_in_turn(&outcome), [["first.kd"; 10], ["second.kd"; 10]].concat());
    let kernels_ns = dispatches(&outcome, "second")[9].end_ns - dispatches(&outcome, "first")[0].start_ns;
    let [[events_ns]] = numbers(&outcome)[..] else { panic!("expected one number\n{outcome}") };
    // The runtime's own clock conversion is rough, and a busy host delays the events.
    assert!(events_ns > kernels_ns / 10 * 9, "{events_ns} ns between events, {kernels_ns} ns of kernels");
}

fn a_graph_replays_its_kernels_in_order(runtime: Runtime) {
    assert_eq!(kernels_in_turn(&case(runtime, "graph").succeed()), ["first.kd", "second.kd"].repeat(5));
}

fn each_launch_of_four_threads_runs_once(runtime: Runtime) {
    let rows = dispatches(&case(runtime, "threads").kernel_ns(0).succeed(), "first");
    assert_eq!([0, 1].map(|gpu| rows.iter().filter(|row| row.gpu == gpu).count()), [20_000; 2]);
    assert_eq!(BTreeSet::from_iter(rows.iter().map(|row| (row.queue, row.index))).len(), 40_000);
}

fn processes_forked_before_init_have_a_device_each_and_share_the_truth_file(runtime: Runtime) {
    let outcome = case(runtime, "fork_before_init").succeed();
    let from_parent =
        |kernel| Vec::from_iter(dispatches(&outcome, kernel).iter().map(|row| row.pid == outcome.pid));
    assert_eq!([from_parent("first"), from_parent("second")], [[true], [false]]);
}
