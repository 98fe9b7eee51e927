//! What real GPUs do and the default virtual one does not, and what only they can show: `docs/hardware.md`.

use wavetap_tests::{Outcome, Program, Run, Runtime, code_object, on_each_runtime, repo};

use super::trace::*;

on_each_runtime!(any_device:
    a_packet_is_not_taken_over_in_the_middle_of_its_batch,
    no_packet_is_run_before_it_has_its_signal,
    a_ring_in_device_memory_is_traced,
    times_lie_between_launch_and_wait_and_agree_with_the_runtimes,
    another_tools_intercept_queue_is_traced,
);
on_each_runtime!(vgpu_only:
    a_gpu_that_needs_its_doorbell_is_rung_for_every_packet,
    an_extended_dispatch_is_recorded_with_its_whole_grid,
);

fn scenario(runtime: Runtime, name: &str) -> Run {
    hsa(runtime, "hardware", name).no_execute()
}

fn a_packet_is_not_taken_over_in_the_middle_of_its_batch(runtime: Runtime) {
    let records = trace(scenario(runtime, "stalled_batch"), "").records();
    let names: Vec<_> = records.iter().map(|record| record.name.as_str()).collect();
    assert_eq!(names, [PLAIN, PLAIN, TOGETHER, MARKED]);
}

#[track_caller]
fn assert_each_lap_is_timed(run: Run) {
    let records = trace(run, "").records();
    assert_eq!(tags(&records), Vec::from_iter(1..=1001));
    assert!(records.is_sorted_by(|a, b| a.start <= a.end && a.end <= b.start));
}

fn no_packet_is_run_before_it_has_its_signal(runtime: Runtime) {
    assert_each_lap_is_timed(scenario(runtime, "laps"));
}

/// ROCr 5.2 has no such setting, and keeps the ring where it was.
fn a_ring_in_device_memory_is_traced(runtime: Runtime) {
    assert_each_lap_is_timed(scenario(runtime, "laps").env("HSA_ALLOCATE_QUEUE_DEV_MEM", "1"));
}

fn times_lie_between_launch_and_wait_and_agree_with_the_runtimes(runtime: Runtime) {
    let trace = trace(scenario(runtime, "bracketed"), "");
    let (records, brackets) = (trace.records(), trace.events("bracket"));
    assert!(!records.is_empty() && records.len() == brackets.len());
    let mut distances = Vec::new();
    for (record, bracket) in records.iter().zip(brackets) {
        // A fit would hide a counter that is not the driver's, by moving each record into its bracket.
        // The runtime's conversion does no such thing, and neither knows the offset exactly.
        let [before, after, start, end] = ["before", "after", "start", "end"].map(|key| bracket.number(key));
        assert!(before <= record.start && record.end <= after + SLACK_NS, "{record:?}\n{bracket:?}");
        distances.push(record.start.abs_diff(start).max(record.end.abs_diff(end)));
    }
    // The runtime's samples have no bracket, so one that is preempted spoils some of its times.
    assert!(distances.iter().any(|&distance| distance <= SLACK_NS), "{distances:?}");
}

/// Two clock samples' worth, and as much again.
const SLACK_NS: u64 = 40_000;

fn intercepted(run: Run) -> Run {
    run.no_execute().env("HSA_TOOLS_LIB", Program::new("tracer/interceptor.c").library())
}

fn another_tools_intercept_queue_is_traced(runtime: Runtime) {
    let trace = trace_with_losses(intercepted(hsa(runtime, "queues", "every_index_call")), "");
    let warns = matches!(trace.traced.reports()[..], [line] if line.contains("has hooked HSA's queues too"));
    assert!(warns, "{}", trace.traced);
    assert_eq!(tags(&trace.records()), Vec::from_iter(1..=10));
    assert_eq!(trace.numbers("intercepted", "count").iter().sum::<u64>(), 11);

    // One that is older than the tracer may lack times, or be given up, but it may not go unmentioned.
    let late = tool_source("forced").flag("-DFORCED").library_named("libforced.so");
    let run = intercepted(hsa(runtime, "steering", "loads_tool_late"));
    let trace = Trace::compare(run, |run| run.env("LATE_TOOL", late));
    let found = (trace.records_of("forced").len(), trace.event("losses").number("untraced_queues"));
    assert_eq!(found, if runtime == Runtime::Rocm5_2 { (10, 1) } else { (20, 0) }, "{}", trace.traced);
}

fn a_gpu_that_needs_its_doorbell_is_rung_for_every_packet(runtime: Runtime) {
    let strict = |program, name| hsa(runtime, program, name).no_execute().vgpu_flags(["--need-doorbells"]);
    strict("hardware", "no_doorbell").succeed();
    for (program, name, count) in [
        ("hardware", "stalled_batch", 4),
        ("queues", "stalled_producers", 3200),
        ("queues", "valid_after_doorbell", 5),
        ("queues", "ring_for_another_thread", 10),
        ("queues", "direct_write_index", 7),
    ] {
        assert_eq!(trace_with_losses(strict(program, name), "").records().len(), count, "{name}");
    }
    strict("steering", "rapid_windows")
        .preload(tool("recorder"))
        .env("recorder_OPTIONS", "stopped")
        .succeed();
}

fn an_extended_dispatch_is_recorded_with_its_whole_grid(runtime: Runtime) {
    let trace =
        trace(scenario(runtime, "extended_dispatches").vgpu_flags(["--extended-dispatch"]).with_truth(), "");
    let shape = |(record, _): &(Record, _)| (record.tag, record.workgroup, record.group_memory);
    assert_eq!(
        trace.check_against_truth().iter().map(shape).collect::<Vec<_>>(),
        [(60, 4, 256), (72, 4, 256)]
    );
}

/// The folder of the result holds `kernels.co`.
fn kernels_for(chip: &str) -> Outcome {
    let compiler = Run::on_host(repo().join("scripts/rocm-cc")).args(["7", "kernels.co"]);
    let source = repo().join("tests/programs/tracer/kernels.cl");
    compiler.arg(source).env("WAVETAP_GPU_ARCH", chip).env("WAVETAP_GPU_COMPILER", "7").succeed()
}

mod vgpu_only {
    use super::*;

    const RUNTIME: Runtime = Runtime::Rocm7;

    #[test]
    fn kernels_have_their_true_times_on_each_kind_of_machine() {
        let machines: [(&str, &[&str]); 4] = [
            ("gfx90a", &["--tick-khz=25000", "--gpus=4", "--sockets=2"]),
            ("gfx942", &["--gpus=8", "--partitions=4"]),
            // The counter of an APU runs at 99.81 MHz, and older drivers say 100.
            ("gfx1100", &["--drift-ppm=-1900", "--gpus=1", "--npu"]),
            ("gfx1201", &["--gpus=2"]),
        ];
        let program = Program::new("tracer/queues.c").build(RUNTIME);
        for (chip, flags) in machines {
            let built = kernels_for(chip);
            let run = Run::new(&program).arg("mixed").arg(built.dir().join("kernels.co"));
            let trace = trace(run.vgpu_flags(["--chip", chip]).vgpu_flags(flags).with_truth(), "");
            assert_eq!(trace.check_against_truth().len(), 40 * trace.events("gpu").len(), "{chip}");

            // Each chip's copy engine gets commands of its own.
            let copier = Run::new(Program::new("tracer/hardware.c").build(RUNTIME)).arg("bracketed");
            copier
                .arg(built.dir().join("kernels.co"))
                .vgpu_flags(["--chip", chip])
                .preload(tool("recorder"))
                .succeed();
        }
    }

    #[test]
    fn a_child_that_starts_the_runtime_again_samples_the_clock_for_itself() {
        let run = Run::new(wavetap_tests::stage().wavetap()).args(["run", "-o", "capture", "--"]);
        let run = run.arg(Program::new("tracer/hardware.c").build(RUNTIME)).arg("start_again_in_a_child");
        let outcome = run.arg(code_object("tracer/kernels.cl")).vgpu_flags(["--sample-ns=1000"]).succeed();
        let capture = wavetap_trace::Capture::open(outcome.dir().join("capture")).unwrap();
        let error = |event| match event {
            wavetap_trace::Event::Dispatch(dispatch) => Some(dispatch.outcome.time().unwrap().error_ns),
            _ => None,
        };
        let events = capture.processes.iter().flat_map(|process| process.events().unwrap());
        let errors: Vec<_> = events.filter_map(error).collect();
        // The runtime's conversion, which stands in for the driver, is given 10 µs either way.
        assert!(errors.len() == 20 && errors.iter().any(|&error| error < 5_000), "{errors:?}");
    }
}
