//! What tracing costs a program that has launched kernels, and now sleeps.

use crate::catalogue::{CAPTURE, HIP_LAUNCH, TRACED, UNTRACED, Variant, Work};
use crate::report::{aligned, verdict};
use crate::worker::{Round, Worker};

pub const NAME: &str = "idle";
pub const TITLE: &str = "a HIP program that sleeps, with tracing on";

/// A call is a millisecond.
pub const SLEEP: Work = Work { name: "sleep", bursts: 1, calls_per_burst: 2000, ..HIP_LAUNCH };
const MOST_PERCENT: f64 = 0.1;
const MOST_MB: f64 = 16.0;

pub fn table() -> Result<String, String> {
    let untraced = sleep(UNTRACED)?;
    let mut rows = vec![["", "added % of a core", "added MB"].map(String::from)];
    let mut verdicts = Vec::new();
    for variant in [TRACED, CAPTURE] {
        let round = sleep(variant)?;
        let percent = 100.0 * (round.cpu_ns / round.time_ns - untraced.cpu_ns / untraced.time_ns);
        let megabytes = (round.peak_memory_kb as f64 - untraced.peak_memory_kb as f64) * 1024.0 / 1e6;
        rows.push([variant.label.to_owned(), format!("{percent:.4}"), format!("{megabytes:.1}")]);
        let verdict = verdict(percent < MOST_PERCENT && megabytes < MOST_MB);
        verdicts.push(format!("  {verdict}  {}: under {MOST_PERCENT}% and {MOST_MB} MB", variant.label));
    }
    Ok([aligned(&rows), verdicts].concat().join("\n"))
}

fn sleep(variant: Variant) -> Result<Round, String> {
    Worker::start(HIP_LAUNCH, variant)?.round(SLEEP)
}
