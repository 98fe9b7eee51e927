//! What tracing leaves as it was: the packets, an idle process, forked children.

use std::collections::HashSet;

use wavetap_tests::{Outcome, Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(simulated:
    the_device_sees_the_same_hsa_packets_and_headers,
    the_device_sees_the_same_hip_packets_and_headers,
    packets_are_untouched_for_a_tool_that_wants_no_dispatches,
);
on_each_runtime!(any_device:
    no_thread_wakes_while_a_traced_process_is_idle,
    no_thread_wakes_for_a_context_that_is_never_started,
    forked_workers_end_as_untraced_and_leave_the_tools_alone,
);

/// Each queue's packets in words, with or without whether they have a completion signal.
fn packets(outcome: &Outcome, with_signals: bool) -> Vec<Vec<String>> {
    let mut queues: Vec<Vec<_>> = (packets_by_queue(outcome).iter())
        .map(|rows| {
            let words = rows.iter().map(|row| {
                // Only a dispatch has a reason to gain a signal.
                let signal = (with_signals || !is_own_kernel(row)).then_some(row.signal != 0);
                format!("{} {} {:?} {:?} {} {signal:?}", row.gpu, row.index, row.kind, row.header, row.name)
            });
            words.collect()
        })
        .collect();
    queues.sort();
    assert_eq!(queues.len(), 4);
    queues
}

fn the_device_sees_the_same_hsa_packets_and_headers(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "mixed").gpus(2).with_truth(), "callbacks");
    assert_eq!(trace.records().len(), 80);
    assert_eq!(packets(&trace.traced, false), packets(&trace.untraced, false));
}

fn the_device_sees_the_same_hip_packets_and_headers(runtime: Runtime) {
    let trace = trace(hip(runtime, "four_streams").gpus(2).with_truth(), "");
    assert_eq!(trace.records().len(), 40);
    assert_eq!(packets(&trace.traced, false), packets(&trace.untraced, false));
}

fn packets_are_untouched_for_a_tool_that_wants_no_dispatches(runtime: Runtime) {
    for options in ["no_dispatches", "stopped"] {
        let trace = trace(hsa(runtime, "queues", "mixed").gpus(2).with_truth(), options);
        assert!(trace.records().is_empty() && !trace.events("symbol").is_empty());
        assert_eq!(packets(&trace.traced, true), packets(&trace.untraced, true), "{options}");
    }
}

/// Requires that the threads which only the traced run has were never scheduled while it slept.
#[track_caller]
fn assert_added_threads_sleep(trace: &Trace) {
    let untraced = Event::read_all(&trace.untraced);
    let untraced: Vec<_> = untraced.iter().filter(|event| event.name == "after_idle").collect();
    let usual: HashSet<_> = untraced.iter().map(|thread| thread.text("name")).collect();
    let added = |moment| {
        let threads = trace.events(moment).into_iter().filter(|thread| !usual.contains(thread.text("name")));
        threads
            .map(|thread| (thread.text("id"), thread.text("name"), thread.number("switches")))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        added("after_idle").len(),
        trace.events("after_thread").len(),
        "threads that the SDK announced"
    );
    assert_eq!(added("before_idle"), added("after_idle"));
}

fn no_thread_wakes_while_a_traced_process_is_idle(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "idles"), "");
    assert_eq!(trace.records().len(), 100);
    assert!(!trace.events("after_thread").is_empty());
    assert_added_threads_sleep(&trace);
}

fn no_thread_wakes_for_a_context_that_is_never_started(runtime: Runtime) {
    assert_added_threads_sleep(&trace(hsa(runtime, "steering", "idles"), "stopped"));
}

fn forked_workers_end_as_untraced_and_leave_the_tools_alone(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "forks"), "");
    let statuses = "worker 0: status 0xa00\nworker 1: status 0xb00\nworker 2: status 0xf\n";
    assert!(trace.traced.stdout.starts_with(statuses), "{}", trace.traced);
    let background = trace.event("background");
    assert_eq!(trace.records().len() as u64, background.number("kernels"));
    assert!(trace.event("finalize").at > background.at);
    for event in &trace.events {
        assert_eq!(event.number("pid"), background.number("pid"), "a child wrote {event:?}");
    }
}
