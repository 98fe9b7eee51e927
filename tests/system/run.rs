//! What a user runs: `wavetap run`, the demo's program, and tools in Rust and in C.

mod command;
mod summary;
mod tools;

use std::collections::BTreeMap;
use std::path::PathBuf;

use wavetap_tests::{Device, Kind, Outcome, Program, Runtime};

const OFTEN: &str = "_ZN7physics5oftenILi3EEEvPf.kd";
const ONCE: &str = "once.kd";

fn kernels(runtime: Runtime) -> PathBuf {
    Program::new("run/kernels.hip").build(runtime)
}

/// How often a kernel ran, and for how long in all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Ran {
    count: u64,
    total_ns: f64,
}

impl Ran {
    /// Each end of a dispatch may be off by a clock sample, and a table has three digits or more.
    #[track_caller]
    fn assert_matches(self, truth: Self) {
        let tolerance =
            (2 * truth.count * Device::current().clock_sample_ns()) as f64 + truth.total_ns / 200.0;
        assert_eq!(self.count, truth.count);
        assert!((self.total_ns - truth.total_ns).abs() <= tolerance, "{self:?} is not {truth:?}");
    }
}

/// The device's own account, by symbol. The kernels that ROCr loads code with have none, and run on
/// a queue that no program sees.
fn truth(outcome: &Outcome) -> BTreeMap<String, Ran> {
    let mut kernels = BTreeMap::<_, Ran>::new();
    for row in
        outcome.truth().into_iter().filter(|row| row.kind == Kind::Dispatch && row.name.ends_with(".kd"))
    {
        let ran = kernels.entry(row.name).or_default();
        ran.count += 1;
        ran.total_ns += (row.end_ns - row.start_ns) as f64;
    }
    kernels
}
