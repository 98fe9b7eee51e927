//! How fast the virtual GPU runs a matrix product, beside the same arithmetic on the host.

use wavetap_tests::{Device, Program, Run, Runtime, repo};

use crate::measure::Spread;
use crate::report::{aligned, verdict};

pub const NAME: &str = "execute";
pub const TITLE: &str = "a product of two 256 x 256 float matrices, on one worker of the virtual GPU";

const KERNELS: [&str; 2] = ["multiply_naively", "multiply_in_tiles"];
const LEAST_MILLIONS: f64 = 20.0;
const MOST_TIMES_HOST: f64 = 10.0;

/// One kernel's medians in one process.
#[derive(Clone, Copy)]
struct Speed {
    millions_a_second: f64,
    times_host: f64,
}

pub fn table(sets: usize) -> Result<String, String> {
    if Device::current() != Device::Virtual {
        return Ok("  Not run: it measures the virtual GPU.".to_owned());
    }
    let source = repo().join("tests/bench/programs/product.hip");
    let run = Run::new(Program::new(source).flag("-O3").build(Runtime::Rocm7)).workers(1).with_truth();
    let sets = (0..sets).map(|_| one_set(&run)).collect::<Result<Vec<_>, _>>()?;

    let mut rows =
        vec![["", "million wave instructions a second", "times a scalar host loop"].map(String::from)];
    let mut verdicts = Vec::new();
    for (place, kernel) in KERNELS.into_iter().enumerate() {
        let rate = Spread::of(sets.iter().map(|set| set[place].millions_a_second));
        let ratio = Spread::of(sets.iter().map(|set| set[place].times_host));
        let cell = |Spread { median, lowest, highest }| format!("{median:.1} ({lowest:.1} to {highest:.1})");
        rows.push([kernel.to_owned(), cell(rate), cell(ratio)]);
        let verdict = verdict(rate.median >= LEAST_MILLIONS || ratio.median <= MOST_TIMES_HOST);
        verdicts.push(format!(
            "  {verdict}  {kernel}: at least {LEAST_MILLIONS} million a second, or at most {MOST_TIMES_HOST} times the host"
        ));
    }
    Ok([aligned(&rows), verdicts].concat().join("\n"))
}

fn one_set(run: &Run) -> Result<[Speed; 2], String> {
    let outcome = run.finish();
    if !outcome.status.success() {
        return Err(outcome.to_string());
    }
    let host = outcome.stdout.lines().filter_map(|line| line.strip_prefix("host ")?.parse().ok());
    let (host_ns, truth) = (Spread::of(host).median, outcome.truth());
    Ok(KERNELS.map(|kernel| {
        let rows = || truth.iter().filter(|row| row.name.contains(kernel));
        let ns = Spread::of(rows().map(|row| (row.end_ns - row.start_ns) as f64)).median;
        let instructions =
            Spread::of(rows().filter_map(|row| row.instructions).map(|count| count as f64)).median;
        Speed { millions_a_second: instructions / ns * 1000.0, times_host: ns / host_ns }
    }))
}
