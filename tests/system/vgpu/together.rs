//! Kernels that need each other, or the host. The program checks their results.

use std::os::unix::process::ExitStatusExt;

use wavetap_tests::{Program, Run, Runtime, on_each_runtime};

use super::{dispatches, numbers};

on_each_runtime!(vgpu_only:
    a_kernel_prints_through_the_host,
    a_failed_assertion_is_printed_and_ends_the_program,
    a_kernel_allocates_from_the_device_heap,
    the_workgroups_of_a_cooperative_launch_synchronise,
    workgroups_that_wait_for_each_other_all_become_resident,
    kernels_on_two_gpus_and_the_host_take_turns,
    a_barrier_does_not_wait_for_waves_that_have_ended,
    a_dispatchs_true_times_hold_its_execution_and_its_least_duration,
    a_two_dimensional_memset_fills_its_rectangle,
);

fn case(runtime: Runtime, name: &str) -> Run {
    Run::new(Program::new("vgpu/together.hip").build(runtime)).arg(name)
}

/// With no worker, and with more of them than a small machine has cores.
fn passes_with_any_crew(runtime: Runtime, name: &str) {
    for workers in [1, 4] {
        case(runtime, name).workers(workers).succeed();
    }
}

fn a_kernel_prints_through_the_host(runtime: Runtime) {
    let outcome = case(runtime, "prints").succeed();
    let mut lines = Vec::from_iter(outcome.stdout.lines());
    lines.sort_unstable();
    assert_eq!(lines, ["wave 0.0: 1.25", "wave 0.1: 81.25", "wave 1.0: 1.25", "wave 1.1: 81.25"]);
}

fn a_failed_assertion_is_printed_and_ends_the_program(runtime: Runtime) {
    let outcome = case(runtime, "asserts").finish();
    assert_eq!(outcome.status.signal(), Some(libc::SIGABRT), "{outcome}");
    assert!(outcome.stdout.starts_with("held\n"), "{outcome}");
    assert!(outcome.stderr.contains("assertion `threadIdx.x != lane' failed"), "{outcome}");
    let names_the_lane = |line: &str| line.contains("kernel insist") && line.contains("abort by lane 9");
    assert!(matches!(outcome.reports()[..], [line] if names_the_lane(line)), "{outcome}");
}

fn a_kernel_allocates_from_the_device_heap(runtime: Runtime) {
    case(runtime, "allocates").succeed();
}

fn the_workgroups_of_a_cooperative_launch_synchronise(runtime: Runtime) {
    passes_with_any_crew(runtime, "cooperates");
}

fn workgroups_that_wait_for_each_other_all_become_resident(runtime: Runtime) {
    case(runtime, "groups_meet").succeed();
}

fn kernels_on_two_gpus_and_the_host_take_turns(runtime: Runtime) {
    passes_with_any_crew(runtime, "take_turns");
}

fn a_barrier_does_not_wait_for_waves_that_have_ended(runtime: Runtime) {
    case(runtime, "barrier_after_an_end").succeed();
}

fn a_dispatchs_true_times_hold_its_execution_and_its_least_duration(runtime: Runtime) {
    let outcome = case(runtime, "reads_its_clock").kernel_ns(1_000_000).with_truth().succeed();
    let (rows, seen) = (dispatches(&outcome, "note_ticks"), numbers(&outcome));
    assert_eq!((rows.len(), seen.len()), (3, 3));
    for (row, [first, last]) in rows.iter().zip(seen) {
        assert!([row.start_tick, first, last, row.end_tick].is_sorted(), "{first}..{last} in {row:?}");
        assert!(row.end_ns - row.start_ns >= 1_000_000, "{row:?}");
    }
}

fn a_two_dimensional_memset_fills_its_rectangle(runtime: Runtime) {
    case(runtime, "fills_a_rectangle").succeed();
}
