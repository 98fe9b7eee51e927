//! Programs that treat their process as real ones do. Under each kind of tracer they print and end as they
//! do untraced, and every kernel is recorded.

mod cases;
mod topology;
mod variable;

use std::fs;
use std::path::{Path, PathBuf};

use wavetap_tests::{Outcome, Program, Run, Runtime, code_object, stage};
use wavetap_trace::{Capture, Event, Process};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tracer {
    Capture,
    /// A tool of the SDK's, without the shim.
    Tool,
    Roctracer,
}

const ALL: &[Tracer] = &[Tracer::Capture, Tracer::Tool, Tracer::Roctracer];

fn observer() -> Program {
    Program::new("manners/observer.c")
}

fn wavetap_run() -> Run {
    Run::new(stage().wavetap()).args(["run", "-o", "capture", "--"])
}

fn processes(outcome: &Outcome) -> Vec<Process> {
    Capture::open(outcome.dir().join("capture"))
        .unwrap_or_else(|error| panic!("{error}\n{outcome}"))
        .processes
}

impl Tracer {
    fn run(self, program: &Path) -> Run {
        let roctracer = || observer().flag("-DROCTRACER").link(stage().lib("libroctracer64.so"));
        match self {
            Self::Capture => wavetap_run().arg(program),
            Self::Tool => Run::new(program).preload(observer().link_sdk().library()),
            Self::Roctracer => Run::new(program).preload(roctracer().library()),
        }
    }

    fn kernels(self, outcome: &Outcome) -> usize {
        if self != Self::Capture {
            assert_eq!(outcome.reports(), [""; 0], "{outcome}");
            return fs::read(outcome.dir().join("heard")).unwrap_or_default().len();
        }
        let count = |process: &Process| {
            let is_timed_and_own = |event: &Event| match event {
                Event::Dispatch(it) => {
                    it.outcome.time().is_some() && process.kernel(it.kernel).name == b"plain.kd"
                }
                _ => false,
            };
            process.events().unwrap().filter(is_timed_and_own).count()
        };
        processes(outcome).iter().map(count).sum()
    }
}

fn program(runtime: Runtime) -> PathBuf {
    let program = Program::new("manners/program.hip").link(stage().lib("librocprofiler-sdk-roctx.so"));
    program.link_flag("-rdynamic").build(runtime)
}

fn run_case(run: Run, case: &str) -> Outcome {
    let files = [Program::new("manners/library.c").library(), code_object("tracer/kernels.cl")];
    run.arg(case).args(&files).no_execute().finish()
}

/// Returns what the case prints.
#[track_caller]
fn check(runtime: Runtime, case: &str, tracers: &[Tracer]) -> String {
    let program = program(runtime);
    let finish = |run| run_case(run, case);

    let untraced = finish(Run::new(&program));
    assert!(matches!(untraced.status.code(), Some(0 | 7)), "untraced: {}\n{untraced}", untraced.status);
    let launched = untraced.stdout.lines().rev().find_map(|line| line.strip_suffix(" kernels")?.parse().ok());
    for &tracer in tracers {
        let traced = finish(tracer.run(&program));
        assert_eq!(
            (traced.status, &traced.stdout),
            (untraced.status, &untraced.stdout),
            "{tracer:?}\n{traced}"
        );
        assert_eq!(Some(tracer.kernels(&traced)), launched, "{tracer:?}\n{traced}");
    }
    untraced.stdout.clone()
}
