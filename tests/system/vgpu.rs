//! The virtual GPU, under each real runtime.

mod arithmetic;
mod command;
mod debugger;
mod faults;
mod harsh;
mod hip;
mod kernels;
mod process;
mod queues;
mod together;
pub mod waves;

use wavetap_tests::{Outcome, Program, Run, Runtime, TruthRow, code_object};

/// A duration of over a day.
const FOREVER: &str = "100000000000000";

/// One case of a raw HSA program.
fn hsa_case(runtime: Runtime, source: &str, case: &str) -> Run {
    let program = Program::new(format!("vgpu/{source}")).build(runtime);
    Run::new(program).arg(case).arg(code_object("vgpu/kernels.cl"))
}

fn passes_quietly(run: Run) {
    let outcome = run.succeed();
    assert!(outcome.reports().is_empty(), "{outcome}");
}

/// The truth file's rows for one kernel, in the order of completion.
fn dispatches(outcome: &Outcome, kernel: &str) -> Vec<TruthRow> {
    outcome.truth().into_iter().filter(|row| row.name.strip_suffix(".kd") == Some(kernel)).collect()
}

/// The program's output, as `N` numbers on each line.
fn numbers<const N: usize>(outcome: &Outcome) -> Vec<[u64; N]> {
    let row = |line: &str| {
        line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
    };
    outcome.stdout.lines().map(row).collect()
}

fn run_in_turn(rows: &[TruthRow]) -> bool {
    rows.windows(2).all(|pair| pair[0].end_ns <= pair[1].start_ns)
}
