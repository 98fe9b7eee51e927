//! Starting and stopping, and the ids that a context attaches to its records.

use wavetap_tests::{Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(any_device:
    a_kernel_is_recorded_if_its_launch_was_inside_a_window,
    every_kernel_launched_after_a_start_on_busy_streams_is_recorded,
    rapid_windows_lose_nothing_and_leak_nothing,
    external_ids_are_a_stack_for_each_thread_over_the_main_threads,
    a_request_callback_replaces_the_stack_when_it_succeeds,
    external_ids_belong_to_one_context,
);

fn a_kernel_is_recorded_if_its_launch_was_inside_a_window(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "windows"), "stopped");
    assert_eq!(counts(&trace.records()), [(MARKED, 10)]);
    // The second flush comes while its kernels are held, and doesn't wait for them.
    assert_eq!(trace.numbers("flushed", "count"), [5, 5, 10]);
}

fn every_kernel_launched_after_a_start_on_busy_streams_is_recorded(runtime: Runtime) {
    let mut records = trace(hip(runtime, "start_on_busy_streams"), "stopped").records();
    records.retain(|record| record.name == MARKED);
    records.sort_by_key(|record| record.tag);
    assert_eq!(tags(&records), Vec::from_iter(1..=1600));
}

fn rapid_windows_lose_nothing_and_leak_nothing(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "rapid_windows").no_execute(), "stopped");
    assert!(counts(&trace.records()).contains(&(MARKED, 3000)), "{:?}", counts(&trace.records()));
    // A signal is an object on the heap too. A pool may grow in one thousand windows; a leak grows in both.
    let heap = trace.numbers("memory", "heap");
    let growth = heap.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).min().unwrap();
    assert!(growth < 32 * 1000, "heap after each 1,000 windows: {heap:?}");
}

fn externals(records: &[Record]) -> Vec<u64> {
    records.iter().map(|record| record.external).collect()
}

fn external_ids_are_a_stack_for_each_thread_over_the_main_threads(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "external_ids"), "");
    assert_eq!(externals(&trace.records()), [0, 10, 20, 20, 30, 10, 0, 0]);
    assert_eq!(trace.numbers("popped", "id"), [30, 20, 10, 0]);
}

fn a_request_callback_replaces_the_stack_when_it_succeeds(runtime: Runtime) {
    let records = trace(hsa(runtime, "steering", "one_external_id"), "request").records();
    assert_eq!(records.iter().map(|record| record.internal).collect::<Vec<_>>(), Vec::from_iter(1..=20));
    assert_eq!(
        externals(&records),
        Vec::from_iter((1..=20).map(|id| if id % 2 == 1 { 1000 + id } else { 5 }))
    );
}

fn external_ids_belong_to_one_context(runtime: Runtime) {
    let run = hsa(runtime, "steering", "one_external_id");
    let trace = Trace::compare(run, |run| run.preload(tool("recorder")).preload(tool("second")));
    assert_eq!(externals(&trace.records()), [5; 20]);
    assert_eq!(externals(&trace.records_of("second")), [0; 20]);
}
