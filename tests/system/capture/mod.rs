//! Captures of real programs: what they hold, and what they survive.

mod clocks;
mod contents;
mod order;
mod processes;
mod survival;

use std::path::PathBuf;

use wavetap_tests::{Outcome, Program, Run, Runtime, stage};
use wavetap_trace::{Call, Capture, Dispatch, Event, Process};

fn work(runtime: Runtime) -> PathBuf {
    Program::new("capture/work.hip").link(stage().lib("librocprofiler-sdk-roctx.so")).build(runtime)
}

/// `wavetap run` into the folder `capture`, still without its command.
fn traced() -> Run {
    Run::new(stage().wavetap()).args(["run", "-o", "capture"])
}

#[track_caller]
fn capture(outcome: &Outcome) -> Capture {
    let capture =
        Capture::open(outcome.dir().join("capture")).unwrap_or_else(|error| panic!("{error}\n{outcome}"));
    assert_eq!(capture.damage().next(), None, "{outcome}");
    capture
}

#[track_caller]
fn only_process(outcome: &Outcome) -> Process {
    let [process] = capture(outcome)
        .processes
        .try_into()
        .unwrap_or_else(|all: Vec<_>| panic!("{} processes\n{outcome}", all.len()));
    process
}

fn dispatches(process: &Process, kernel: &str) -> Vec<Dispatch> {
    let named = |event| match event {
        Event::Dispatch(it) if process.kernel(it.kernel).name == format!("{kernel}.kd").as_bytes() => {
            Some(it)
        }
        _ => None,
    };
    process.events().unwrap().filter_map(named).collect()
}

fn calls(process: &Process, function: &str) -> Vec<Call> {
    let named = |event| match event {
        Event::Call(call) if process.function(call.function).name == function => Some(call),
        _ => None,
    };
    process.events().unwrap().filter_map(named).collect()
}

/// How often the kernel `step` finished with times.
fn steps(process: &Process) -> usize {
    dispatches(process, "step").iter().filter(|it| it.outcome.time().is_some()).count()
}
