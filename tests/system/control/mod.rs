//! Choosing when and where a capture is made: windows, filters, attach, wheels and MPI.

mod attach;
mod mpi;
mod refusals;
mod selection;
mod stacks;
pub mod target;
mod wheel;

use std::path::{Path, PathBuf};

use wavetap_tests::{Program, Run, Runtime, stage};
use wavetap_trace::{Capture, Event, Losses, Process};

pub fn steered(runtime: Runtime) -> PathBuf {
    Program::new("control/steered.hip")
        .flag("-gdwarf-4")
        .link(stage().lib("librocprofiler-sdk-roctx.so"))
        .build(runtime)
}

/// `wavetap run` into the folder `capture`, still without its command.
fn traced(flags: &[&str]) -> Run {
    Run::new(stage().wavetap()).args(["run", "-o", "capture"]).args(flags)
}

/// The only process of a capture that has no damage and no loss.
#[track_caller]
fn whole(folder: impl AsRef<Path>) -> Process {
    let capture = Capture::open(folder).unwrap();
    assert_eq!(capture.damage().next(), None);
    let [process] = capture.processes.try_into().unwrap();
    assert_eq!(process.losses, Losses::default());
    process
}

/// The numbers of the program's launches that are in the capture. Each must have times and a name.
#[track_caller]
fn launches(process: &Process) -> Vec<u32> {
    let number = |event| {
        let Event::Dispatch(it) = event else { return None };
        let name = &process.kernel(it.kernel).name;
        assert!(it.outcome.time().is_some() && name.ends_with(b".kd"), "{it:?}");
        assert!(!process.agent(it.agent).name.is_empty());
        (!name.starts_with(b"__amd_rocclr")).then_some(it.grid[0])
    };
    let mut numbers: Vec<_> = process.events().unwrap().filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}
