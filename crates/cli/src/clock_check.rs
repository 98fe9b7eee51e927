//! `wavetap clock-check`: runs the clock model on a log of kernels, from causality alone.

mod log;

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wavetap_clock::{Interval, Placement, Span, place_by_causality};

use crate::error::Error;
use crate::report::print;
use log::Log;

/// What a tick is taken to last if the log doesn't show it: a little more than at 19.2 MHz.
const ASSUMED_TICK_NS: u64 = 64;
/// The GPU's times share a greater step only in a log that is too short to show its tick.
const LONGEST_TICK_NS: u64 = 2_000;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "The exit status is 1 if a kernel's length had to change, and 2 for a file that can't be read."
)]
pub struct Arguments {
    /// A CSV file with the columns host_enqueue_ns, gpu_start_ns, gpu_end_ns and host_observed_ns
    #[arg(value_name = "FILE")]
    log: PathBuf,
    /// Write start_ns,end_ns,error_ns for each row, in the host's time
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How long a tick of the GPU's clock lasts [default: the step that all its times share, or 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    tick_ns: Option<u64>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let log = Log::read(&arguments.log)
        .map_err(|what| Error::new(format!("{}: {what}", arguments.log.display())))?;
    let tick_ns = arguments.tick_ns.or_else(|| shared_step_ns(&log.spans)).unwrap_or(ASSUMED_TICK_NS);
    let placement = place_by_causality(&log.spans, tick_ns);
    if let Some(path) = &arguments.out {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        if path.is_file() && identity(path) == identity(&arguments.log) {
            return Err(Error::new(format!("--out {} would write over the log", path.display())));
        }
        wavetap_export::write_whole(path, |file| write(file, &placement.intervals))
            .map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))?;
    }
    let (text, passed) = summary(&log, &placement, tick_ns);
    print(text)?;
    Ok(u8::from(!passed).into())
}

/// The greatest divisor of all the kernels' lengths, if that can be a tick.
fn shared_step_ns(spans: &[Span]) -> Option<u64> {
    let divisor = |mut a: u64, mut b: u64| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    let step = spans.iter().map(|span| span.end_tick.abs_diff(span.start_tick)).fold(0, divisor);
    (2..=LONGEST_TICK_NS).contains(&step).then_some(step)
}

fn write(file: &mut File, intervals: &[Interval]) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    writeln!(out, "start_ns,end_ns,error_ns")?;
    for Interval { start_ns, end_ns, error_ns } in intervals {
        writeln!(out, "{start_ns},{end_ns},{error_ns}")?;
    }
    out.flush()
}

/// The text, and whether every row is causal and has kept its length.
fn summary(log: &Log, placement: &Placement, tick_ns: u64) -> (String, bool) {
    let rows = || log.spans.iter().zip(&placement.intervals).zip(&log.lines);
    let lines_where = |is_wrong: &dyn Fn(&Span, &Interval) -> bool| -> Vec<u64> {
        rows().filter(|((span, placed), _)| is_wrong(span, placed)).map(|(_, &line)| line).collect()
    };
    let violations = lines_where(&|span, placed| {
        ![span.enqueue_ns, placed.start_ns, placed.end_ns, span.seen_ns].is_sorted()
    });
    let changed = lines_where(&|span, placed| {
        let length = span.end_tick.checked_sub(span.start_tick);
        length
            .is_none_or(|length| (placed.end_ns - placed.start_ns).abs_diff(length) > length / 1000 + tick_ns)
    });
    let offset = |span: &Span, placed: &Interval| i128::from(placed.start_ns) - i128::from(span.start_tick);
    let first_offset = offset(&log.spans[0], &placement.intervals[0]);
    let uncorrected = lines_where(&|span, _| {
        let [start, end] = [span.start_tick, span.end_tick].map(|tick| i128::from(tick) + first_offset);
        start < span.enqueue_ns.into() || end > span.seen_ns.into()
    });
    let moves = rows().map(|((span, placed), _)| offset(span, placed) - first_offset);
    let (least, most) = moves.fold((0, 0), |(least, most), moved| (moved.min(least), moved.max(most)));
    let mut errors: Vec<_> = placement.intervals.iter().map(|placed| placed.error_ns).collect();
    errors.sort_unstable();
    let error = |percent: usize| microseconds(errors[(errors.len() - 1) * percent / 100].into());
    let (from_ns, to_ns) =
        log.spans.iter().fold((u64::MAX, 0), |(from, to), it| (it.enqueue_ns.min(from), it.seen_ns.max(to)));
    let counted = |lines: &[u64]| match lines {
        [] => "0".to_owned(),
        [first, ..] => format!("{}, first on line {first}", lines.len()),
    };

    let mut text = String::new();
    for (what, value) in [
        ("kernels", format!("{} over {:.3} s", log.spans.len(), (to_ns - from_ns) as f64 / 1e9)),
        ("tick", format!("{tick_ns} ns")),
        ("offset from the first kernel's", format!("{} to {}", microseconds(least), microseconds(most))),
        ("clock steps", placement.steps.to_string()),
        (
            "error bound",
            format!("median {}, 99th percentile {}, widest {}", error(50), error(99), error(100)),
        ),
        ("placed by their own row alone", placement.unexplained.to_string()),
        (
            "causality violations",
            format!("{} (with one fixed offset: {})", counted(&violations), uncorrected.len()),
        ),
        ("lengths off by over 0.1% + a tick", counted(&changed)),
    ] {
        let _ = writeln!(text, "{:<35}{value}", format!("{what}:"));
    }
    (text, violations.is_empty() && changed.is_empty())
}

fn microseconds(time_ns: i128) -> String {
    format!("{:.1} µs", time_ns as f64 / 1e3)
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, fuzz};

    use super::*;

    #[test]
    fn any_log_is_refused_or_placed_within_its_windows() {
        let row = |at: u64| {
            format!(
                "{},{},{},{}\n",
                at * 4_000_000,
                at * 4_000_040 + 70,
                at * 4_000_040 + 900,
                at * 4_000_000 + 9000
            )
        };
        let rows: String = (1..12).map(row).collect();
        let sample = format!("# a title\nhost_enqueue_ns,gpu_start_ns,gpu_end_ns,host_observed_ns\n{rows}");
        fuzz(Shape::Text, 2000, &[sample.replace(',', ";"), sample], |bytes| {
            let Ok(log) = Log::parse(&String::from_utf8_lossy(bytes)) else { return false };
            let tick_ns = shared_step_ns(&log.spans).unwrap_or(ASSUMED_TICK_NS);
            let (text, _) = summary(&log, &place_by_causality(&log.spans, tick_ns), tick_ns);
            assert!(
                text.lines().any(|line| line.starts_with("causality") && line.contains(" 0 (")),
                "{text}"
            );
            true
        });
    }
}
