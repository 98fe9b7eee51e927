//! The time from starting a HIP program until its first kernel has finished.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use tempfile::TempDir;

use crate::catalogue::{CAPTURE, HIP_LAUNCH, TRACED, Tracer, UNTRACED, Variant};
use crate::measure::Spread;
use crate::report::{aligned, verdict};
use crate::worker;

pub const NAME: &str = "start-up";
pub const TITLE: &str = "from the start of a HIP program to the end of its first kernel";

const VARIANTS: [Variant; 3] = [UNTRACED, TRACED, CAPTURE];
const STARTS_IN_A_SET: usize = 3;
const MOST_TIMES: f64 = 1.05;

pub fn table(sets: usize) -> Result<String, String> {
    let one_each = |_| VARIANTS.into_iter().map(milliseconds).collect::<Result<Vec<_>, _>>();
    let turns = (0..sets * STARTS_IN_A_SET).map(one_each).collect::<Result<Vec<_>, _>>()?;
    let mut rows = vec![["", "ms", "ratio"].map(String::from)];
    let mut verdicts = Vec::new();
    for (place, variant) in VARIANTS.into_iter().enumerate() {
        let time = Spread::of(turns.iter().map(|turn| turn[place]));
        let Spread { median, lowest, highest } = Spread::of(turns.iter().map(|turn| turn[place] / turn[0]));
        let ratio =
            if place == 0 { String::new() } else { format!("{median:.2} ({lowest:.2} to {highest:.2})") };
        rows.push([variant.label.to_owned(), format!("{:.1}", time.median), ratio]);
        if place != 0 {
            let verdict = verdict(median <= MOST_TIMES);
            verdicts.push(format!("  {verdict}  {}: at most {MOST_TIMES} times untraced", variant.label));
        }
    }
    Ok([aligned(&rows), verdicts].concat().join("\n"))
}

fn milliseconds(variant: Variant) -> Result<f64, String> {
    let run = || -> std::io::Result<_> {
        let capture = (variant.tracer == Tracer::Capture).then(TempDir::new).transpose()?;
        let mut command = worker::command(HIP_LAUNCH, variant.tracer, capture.as_ref(), &[]);
        command.env("BENCH_START_UP", "1").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (start, mut child, mut line) = (Instant::now(), command.spawn()?, String::new());
        BufReader::new(child.stdout.take().expect("a pipe was asked for")).read_line(&mut line)?;
        let elapsed = start.elapsed();
        Ok((line, elapsed, child.wait_with_output()?.stderr))
    };
    match run().map_err(|cause| cause.to_string())? {
        (line, elapsed, _) if line == "started\n" => Ok(elapsed.as_secs_f64() * 1e3),
        (.., said) => {
            Err(format!("{}: the worker did not start\n{}", variant.label, String::from_utf8_lossy(&said)))
        }
    }
}
