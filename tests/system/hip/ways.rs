//! Runs the programs in `programs/hip` under their tool, by either way in.

use std::path::PathBuf;

use wavetap_tests::{Program, Run, Runtime, code_object, stage};

pub use crate::tracer::trace::{Event, Trace};

/// What the tool adds to an id to make an external one.
pub const MARK: u64 = 1_000_000;
/// As in `program.hip`.
pub const LARGE: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Shim,
    Callback,
}

impl Way {
    pub fn prepare(self, run: Run) -> Run {
        // A failed test shows its output, which then names the way.
        println!("{self:?}");
        if self == Self::Shim { run.preload(shim()) } else { run }
    }

    #[track_caller]
    pub fn trace(self, run: Run, options: &str) -> Trace {
        quiet(Trace::compare(run, |run| self.prepare(run).preload(tool()).env("HIP_TOOL", options)))
    }
}

pub const BOTH: [Way; 2] = [Way::Shim, Way::Callback];

#[track_caller]
pub fn quiet(trace: Trace) -> Trace {
    assert!(trace.traced.status.success() && trace.traced.reports().is_empty(), "{}", trace.traced);
    trace
}

pub fn shim() -> PathBuf {
    stage().lib("libwavetap_hip.so")
}

pub fn tool() -> PathBuf {
    Program::new("hip/tool.c").link_sdk().library()
}

pub fn scenario(runtime: Runtime, name: &str) -> Run {
    Run::new(Program::new("hip/program.hip").build(runtime)).arg(name).arg(code_object("tracer/kernels.cl"))
}

/// The names in the events of that kind, without the calls that register a program's kernels.
pub fn calls<'a>(trace: &'a Trace, event: &str) -> Vec<&'a str> {
    let names = trace.events(event).into_iter().map(|event| event.text("call"));
    names.filter(|name| !name.to_lowercase().contains("register")).collect()
}

/// The one event of that kind whose `key` has that value.
#[track_caller]
pub fn only<'a>(trace: &'a Trace, event: &str, key: &str, value: impl ToString) -> &'a Event {
    let value = value.to_string();
    let found: Vec<_> = trace.events(event).into_iter().filter(|event| event.is(key, &value)).collect();
    assert_eq!(found.len(), 1, "{event} with {key}={value}: {found:#?}");
    found[0]
}

/// The dispatches of the programs' own kernels, as opposed to HIP's.
pub fn kernels(trace: &Trace) -> Vec<&Event> {
    let is_ours = |kernel: &&Event| matches!(kernel.text("name"), "tagged.kd" | "plain.kd");
    trace.events("kernel").into_iter().filter(is_ours).collect()
}

/// The entry of the call that a kernel or copy names, which must be on the thread that it names.
#[track_caller]
pub fn cause<'a>(trace: &'a Trace, work: &Event) -> &'a Event {
    let call = only(trace, "enter", "id", work.number("id"));
    assert_eq!(
        (work.number("thread"), work.number("external")),
        (call.number("tid"), call.number("id") + MARK)
    );
    call
}
