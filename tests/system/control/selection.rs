//! Time windows, roctx's pause and kernel filters.

use wavetap_tests::{Run, Runtime, on_each_runtime, stage};

use super::{launches, steered, traced, whole};

on_each_runtime!(any_device: the_program_pauses_and_resumes_its_trace);

/// The launches that were recorded. The summary must name `limit`, and tell of no loss.
#[track_caller]
fn limited(runtime: Runtime, flags: &[&str], words: &str, limit: &str) -> Vec<u32> {
    let outcome = traced(flags).arg(steered(runtime)).args(words.split(' ')).succeed();
    let line = format!("the trace is limited by {limit}; work outside it is not counted");
    assert_eq!(outcome.reports()[1..], [line], "{outcome}");
    let process = whole(outcome.dir().join("capture"));
    let numbers = launches(&process);
    assert_eq!(process.counts.events() == 0, numbers.is_empty());
    numbers
}

fn the_program_pauses_and_resumes_its_trace(runtime: Runtime) {
    // Launch 3 is still in flight at the pause, and must get its end.
    let words = "step resume resume step launch pause step pause resume step";
    assert_eq!(limited(runtime, &[], words, "a roctx pause"), [1, 2, 3, 5]);
    let flags = ["--start-paused", "--skip=marker"];
    assert_eq!(limited(runtime, &flags, words, "a roctx pause"), [2, 3, 5]);
}

#[test]
fn nothing_is_recorded_before_the_delay_or_after_the_duration_even_on_a_resume() {
    for flags in [["--delay", "1h"], ["--duration", "1us"]] {
        assert_eq!(limited(Runtime::Rocm7, &flags, "step resume step", "a time window"), [0; 0]);
    }
    let numbers = limited(Runtime::Rocm7, &["--delay=1us", "--duration=1h"], "step step", "a time window");
    assert_eq!(numbers, [1, 2]);
}

#[test]
fn a_repeated_window_opens_and_closes_while_the_program_runs() {
    let flags = ["--delay=60ms", "--duration=60ms", "--repeat=0"];
    let numbers = limited(Runtime::Rocm7, &flags, "loop", "a time window");
    assert!(numbers.chunk_by(|a, b| a + 1 == *b).count() >= 2, "{numbers:?}");
}

#[test]
fn filters_match_the_demangled_name_and_an_exclusion_wins() {
    let kept = |flags: &[&str]| limited(Runtime::Rocm7, flags, "step others", "a kernel filter");
    assert_eq!(kept(&["--include-kernels", r"physics::advance<\d>\(float\*\)$"]), [1, 2]);
    assert_eq!(
        kept(&["--include-kernels=^f$", "--include-kernels=(?i)ADVANCE", "--exclude-kernels=<1>"]),
        [2, 3]
    );
}

#[test]
fn flags_that_cannot_work_are_refused_before_the_command_runs() {
    for (flags, cause) in [
        ("--delay soon", "give a time"),
        ("--duration 0", "would record nothing"),
        ("--repeat 2 --duration 1", "--delay"),
        ("--include-kernels saxpy(", "unclosed group"),
        ("--exclude-kernels a --skip kernel", "no kernels to filter"),
        ("--stacks --skip hip", "HIP's calls"),
        ("--standby -o capture", "cannot be used with"),
    ] {
        let outcome =
            Run::on_host(stage().wavetap()).arg("run").args(flags.split(' ')).args(["echo", "ran"]).finish();
        assert!(outcome.stderr.contains(cause), "{outcome}");
        assert_eq!((outcome.status.code(), outcome.stdout.as_str()), (Some(2), ""));
    }
}
