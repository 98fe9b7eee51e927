//! Peak memory of one process, after some launches and after ten times as many.

use crate::catalogue::{HIP_LAUNCH, TRACED, UNTRACED, Variant, Work};
use crate::report::{aligned, verdict};
use crate::worker::Worker;

pub const NAME: &str = "memory";
pub const TITLE: &str = "peak resident memory of a HIP program, in MiB";

const LAUNCHES: [u64; 2] = [100_000, 1_000_000];
/// One byte for each of the later launches would come close to this.
const MOST_GROWTH_MIB: f64 = 1.0;

pub fn table() -> Result<String, String> {
    let (untraced, traced) = (peaks(UNTRACED)?, peaks(TRACED)?);
    let added = [traced[0] - untraced[0], traced[1] - untraced[1]];
    let row =
        |label: &str, [few, many]: [f64; 2]| [label.to_owned(), format!("{few:.1}"), format!("{many:.1}")];
    let [few, many] = LAUNCHES.map(|count| format!("{count} launches"));
    let mut lines = aligned(&[
        [String::new(), few, many],
        row(UNTRACED.label, untraced),
        row(TRACED.label, traced),
        row("added", added),
    ]);
    let growth = traced[1] - traced[0];
    let verdict = verdict(growth <= MOST_GROWTH_MIB);
    lines.push(format!("  {verdict}  traced: grows by at most {MOST_GROWTH_MIB:.0} MiB: {growth:.1}"));
    Ok(lines.join("\n"))
}

fn peaks(variant: Variant) -> Result<[f64; 2], String> {
    let mut worker = Worker::start(HIP_LAUNCH, variant)?;
    // Every round has one burst more than it is asked for, to warm up.
    let mut bursts_done = HIP_LAUNCH.bursts + 1;
    let mut peak_after = |launches: u64| {
        let bursts = launches / HIP_LAUNCH.calls_per_burst - bursts_done;
        bursts_done += bursts;
        worker
            .round(Work { bursts: bursts - 1, ..HIP_LAUNCH })
            .map(|round| round.peak_memory_kb as f64 / 1024.0)
    };
    Ok([peak_after(LAUNCHES[0])?, peak_after(LAUNCHES[1])?])
}
