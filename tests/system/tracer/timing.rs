//! Timestamps are causal, close to the truth and never invented; the program's own stay right.

use wavetap_tests::{Device, Kind, Run, Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(any_device: a_kernel_lies_between_its_launch_and_its_wait);
on_each_runtime!(simulated:
    times_are_causal_and_accurate_on_a_fast_clock,
    times_are_causal_and_accurate_on_a_slow_clock,
    ordered_kernels_never_overlap,
    a_program_that_times_itself_agrees_with_the_device_and_the_trace,
    a_program_cannot_turn_the_timestamps_off,
    hip_events_give_the_right_times,
);
on_each_runtime!(vgpu_only:
    kernels_that_overlap_do_so_in_the_trace,
    a_dispatch_without_ticks_is_recorded_as_untimed,
);

#[track_caller]
fn causal_bursts(run: Run) -> Trace {
    let trace = trace(run, "");
    let (records, brackets) = (trace.records(), trace.events("bracket"));
    assert!(records.len() >= 100 && records.len() == brackets.len(), "{} records", records.len());
    for bracket in brackets {
        let launch = (bracket.number("queue"), bracket.number("tag"));
        let record = records.iter().find(|record| (record.queue, record.tag) == launch).expect("its record");
        let times = [bracket.number("before"), record.start, record.end, bracket.number("after")];
        assert!(times.is_sorted(), "launch, start, end, wait: {times:?}");
    }
    trace
}

fn a_kernel_lies_between_its_launch_and_its_wait(runtime: Runtime) {
    causal_bursts(hsa(runtime, "timing", "bursts"));
}

fn times_are_causal_and_accurate_on_a_fast_clock(runtime: Runtime) {
    let run = hsa(runtime, "timing", "bursts").drift_ppm(200).offset_ns(0);
    causal_bursts(run.with_truth()).check_against_truth();
}

fn times_are_causal_and_accurate_on_a_slow_clock(runtime: Runtime) {
    let run = hsa(runtime, "timing", "bursts").drift_ppm(-200).offset_ns(90_000_000_000_000_000);
    causal_bursts(run.with_truth()).check_against_truth();
}

fn ordered_kernels_never_overlap(runtime: Runtime) {
    let run =
        hsa(runtime, "timing", "ordered_stream").no_execute().kernel_ns(100).drift_ppm(200).with_truth();
    let pairs = trace(run, "").check_against_truth();
    assert_eq!(pairs.len(), 100_000);
    for pair in pairs.windows(2) {
        assert!(pair[0].0.end <= pair[1].0.start, "{pair:#?}");
    }
}

fn kernels_that_overlap_do_so_in_the_trace(runtime: Runtime) {
    let run = hsa(runtime, "timing", "overlapping").kernel_ns(1_000_000).with_truth();
    let pairs = trace(run.vgpu_flags(["--rendezvous", "together=4"]), "").check_against_truth();
    assert_eq!(pairs.len(), 4);
    let last_start = pairs.iter().map(|(record, _)| record.start).max();
    assert!(last_start < pairs.iter().map(|(record, _)| record.end).min(), "{pairs:#?}");
}

fn a_dispatch_without_ticks_is_recorded_as_untimed(runtime: Runtime) {
    let trace =
        trace_with_losses(hsa(runtime, "queues", "mixed").gpus(1).vgpu_flags(["--no-timestamps"]), "");
    assert_eq!(
        trace.records().iter().map(|record| (record.start, record.end)).collect::<Vec<_>>(),
        [(0, 0); 40]
    );
    trace.assert_losses(&[("untimed", 40)]);
}

/// How far the runtime's own conversion of ticks may be off. It trusts single clock samples, which a
/// loaded machine can stretch, so the kernels that it times are much longer than this.
const RUNTIME_ERROR_NS: u64 = 1_000_000;
const LONG_KERNEL_NS: u64 = 5_000_000;

fn a_program_that_times_itself_agrees_with_the_device_and_the_trace(runtime: Runtime) {
    let trace = trace(hsa(runtime, "timing", "times_itself").kernel_ns(LONG_KERNEL_NS).with_truth(), "");
    let (pairs, timed) = (trace.check_against_truth(), trace.events("timed"));
    assert_eq!((pairs.len(), timed.len()), (40, 20));
    for own in timed {
        let (record, row) = &pairs[own.number("tag") as usize - 1];
        let error = own.number("start").abs_diff(row.start_ns).max(own.number("end").abs_diff(row.end_ns));
        assert!(error <= RUNTIME_ERROR_NS, "{own:?}\n{record:?}\n{row:?}");
    }

    let (own, truth) = (trace.event("copied"), trace.traced.truth());
    let row = truth.iter().rfind(|row| row.kind == Kind::Copy && row.detail == own.number("bytes")).unwrap();
    let [before, start, end, after] = ["before", "start", "end", "after"].map(|key| own.number(key));
    for (earlier, later) in [(before, start), (start, row.start_ns), (row.end_ns, end), (end, after)] {
        assert!(earlier <= later + RUNTIME_ERROR_NS, "{own:?}\n{row:?}");
    }
}

fn a_program_cannot_turn_the_timestamps_off(runtime: Runtime) {
    let trace = trace(hsa(runtime, "timing", "turns_profiling_off").with_truth(), "");
    assert_eq!(trace.check_against_truth().len(), 10);
}

fn hip_events_give_the_right_times(runtime: Runtime) {
    let trace = trace(hip(runtime, "events").kernel_ns(LONG_KERNEL_NS).with_truth(), "");
    let (pairs, intervals) = (trace.check_against_truth(), trace.events("elapsed"));
    assert_eq!(intervals.len(), 10);
    let error = RUNTIME_ERROR_NS + Device::current().clock_sample_ns();
    for interval in intervals {
        let row = |key| &pairs.iter().find(|(record, _)| record.tag == interval.number(key)).unwrap().1;
        let (elapsed, kernels) = (interval.number("ns"), row("last").end_ns - row("first").start_ns);
        assert!(kernels <= elapsed + error, "{interval:?} is shorter than its kernels, {kernels} ns");
        assert!(elapsed <= interval.number("host_ns") + error, "{interval:?}");
    }
}
