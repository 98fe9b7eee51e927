//! Every legal use of a queue is traced, or reported as untraced.

use std::collections::BTreeMap;

use wavetap_tests::{Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(simulated:
    hsa_records_match_the_device,
    hip_records_match_the_device,
    stalled_producers_have_each_packet_run_and_recorded_once,
    a_packet_made_valid_after_its_doorbell_runs_and_is_recorded,
    exit_keeps_finished_kernels_and_counts_the_rest,
);
on_each_runtime!(any_device:
    a_record_has_the_shape_of_its_launch,
    a_packet_belongs_to_the_thread_that_wrote_it_not_the_one_that_rang,
    every_write_index_call_works_and_is_traced,
    a_queue_whose_index_moves_directly_passes_through_and_is_reported,
    destroying_a_queue_keeps_finished_kernels_and_counts_the_rest,
    hip_kernels_never_waited_for_are_recorded_or_counted,
    tracing_goes_on_after_shut_down_and_a_second_init,
    a_nested_shut_down_does_not_end_tracing,
);
on_each_runtime!(vgpu_only: exit_does_not_wait_for_a_running_kernel);

fn hsa_records_match_the_device(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "mixed").gpus(2).with_truth(), "");
    let pairs = trace.check_against_truth();
    assert_eq!(pairs.len(), 80);
    for (at, (record, row)) in (0..).zip(&pairs) {
        assert_eq!((record.id, record.queue, record.gpu), (at + 1, at / 20 + 1, at / 40), "{record:?}");
        assert_eq!((record.tag, record.thread), (row.index + 1, trace.event("threads").number("tid")));
    }
}

fn hip_records_match_the_device(runtime: Runtime) {
    let pairs = trace(hip(runtime, "four_streams").gpus(2).with_truth(), "").check_against_truth();
    assert_eq!(pairs.len(), 40);
    for (record, _) in &pairs {
        let stream = (record.tag - 1) / 10;
        assert_eq!((record.name.as_str(), record.gpu), (kernel_name(stream), stream / 2));
    }
}

fn a_record_has_the_shape_of_its_launch(runtime: Runtime) {
    let mut records = trace(hip(runtime, "shaped_launch"), "").all_records_of("recorder");
    records.retain(|record| record.name == "_Z5scalePff.kd");
    let shapes: Vec<_> =
        records.iter().map(|record| (record.tag, record.workgroup, record.group_memory)).collect();
    assert_eq!(shapes, [(3 * 64, 64, 512)]);
}

/// The thread that wrote each packet, by tag: as the program noted it, and as recorded.
fn writers(trace: &Trace) -> [BTreeMap<u64, u64>; 2] {
    [
        trace.events("launched").iter().map(|event| (event.number("tag"), event.number("tid"))).collect(),
        trace.records().iter().map(|record| (record.tag, record.thread)).collect(),
    ]
}

fn stalled_producers_have_each_packet_run_and_recorded_once(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "stalled_producers").with_truth(), "");
    let pairs = trace.check_against_truth();
    assert_eq!(pairs.len(), 8 * 400);
    let [noted, _] = writers(&trace);
    for (index, (record, row)) in (0..).zip(&pairs) {
        assert_eq!((row.index, row.name.as_str(), record.tag), (index, PLAIN, index + 1));
        assert_eq!(record.thread, noted[&record.tag], "{record:?}");
    }
}

fn a_packet_made_valid_after_its_doorbell_runs_and_is_recorded(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "valid_after_doorbell").with_truth(), "");
    assert_eq!(trace.check_against_truth().len(), 5);
}

fn a_packet_belongs_to_the_thread_that_wrote_it_not_the_one_that_rang(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "ring_for_another_thread"), "");
    let [noted, recorded] = writers(&trace);
    assert_eq!(noted.len(), 10);
    assert_eq!(recorded, noted);
    assert_eq!(trace.records().iter().map(|record| record.external).collect::<Vec<_>>(), [77; 10]);
}

fn every_write_index_call_works_and_is_traced(runtime: Runtime) {
    let records = trace(hsa(runtime, "queues", "every_index_call"), "").records();
    assert_eq!(tags(&records), Vec::from_iter(1..=10));
}

fn a_queue_whose_index_moves_directly_passes_through_and_is_reported(runtime: Runtime) {
    let trace = trace_with_losses(hsa(runtime, "queues", "direct_write_index"), "");
    assert_eq!(counts(&trace.records()), [(MARKED, 4), (PLAIN, 3)]);
    assert_eq!(trace.event("losses").number("untraced_queues"), 1);
    assert!(trace.traced.reports().iter().any(|line| line.contains("queue")), "{}", trace.traced);
}

fn exit_keeps_finished_kernels_and_counts_the_rest(runtime: Runtime) {
    let trace =
        trace_with_losses(hsa(runtime, "queues", "exit_with_work_outstanding").gpus(2).with_truth(), "");
    assert_eq!(trace.traced.status.code(), Some(7));
    assert_eq!(counts(&trace.records()), [(MARKED, 10), (PLAIN, 20)]);
    trace.check_against_truth();
    trace.assert_losses(&[("unfinished", 6)]);
    assert!(matches!(trace.traced.reports()[..], [line] if line.contains('6')), "{}", trace.traced);
}

fn exit_does_not_wait_for_a_running_kernel(runtime: Runtime) {
    let a_day = ["--kernel-ns", "stuck=86400000000000"];
    let trace = trace_with_losses(hsa(runtime, "queues", "exit_while_a_kernel_runs").vgpu_flags(a_day), "");
    assert_eq!(counts(&trace.records()), [(PLAIN, 1)]);
    trace.assert_losses(&[("unfinished", 1)]);
}

fn hip_kernels_never_waited_for_are_recorded_or_counted(runtime: Runtime) {
    let trace = trace_with_losses(hip(runtime, "synchronises_last_device_only"), "");
    let records = trace.records();
    assert_eq!(records.len() as u64 + trace.event("losses").number("unfinished"), 4);
    for waited_for in [STUCK, TOGETHER] {
        assert!(counts(&records).contains(&(waited_for, 1)), "{records:?}");
    }
}

fn destroying_a_queue_keeps_finished_kernels_and_counts_the_rest(runtime: Runtime) {
    let trace = trace_with_losses(hsa(runtime, "queues", "destroy_with_work_outstanding"), "");
    let records = trace.records();
    assert_eq!(counts(&records), [(MARKED, 5), (PLAIN, 10)]);
    assert!(
        records.iter().all(|record| record.queue == if record.name == PLAIN { 1 } else { 2 }),
        "{records:?}"
    );
    trace.assert_losses(&[("unfinished", 3)]);
}

fn tracing_goes_on_after_shut_down_and_a_second_init(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "second_init"), "");
    assert_eq!(counts(&trace.records()), [(MARKED, 10), (PLAIN, 10)]);
    assert!(trace.event("initialize").at < trace.event("finalize").at);
}

fn a_nested_shut_down_does_not_end_tracing(runtime: Runtime) {
    assert_eq!(
        counts(&trace(hsa(runtime, "queues", "nested_init"), "").records()),
        [(MARKED, 10), (PLAIN, 10)]
    );
}
