//! `wavetap diff`: what got slower between two runs.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use wavetap_report::Report;
use wavetap_report::diff::{Diff, Profile, Rules, Section};

use crate::error::Error;
use crate::report::{analyse, print, within};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The run before: a capture, or a file saved from `wavetap report --json`
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The run after, likewise
    #[arg(value_name = "B")]
    after: PathBuf,
    /// The least change that counts, in percent
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percent)]
    threshold: f64,
    /// The least change in total time that counts, in nanoseconds
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    min_ns: u64,
    /// Compare mean times alone, for runs of different lengths
    #[arg(long)]
    ignore_counts: bool,
    /// What must get slower for the exit status to be 1
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "kernels,copies")]
    fail_on: Vec<Part>,
    /// Exit with 0, and not 3, if nothing got slower but a run broke off or lost work
    #[arg(long)]
    allow_incomplete: bool,
    /// Print JSON, with every name of either run
    #[arg(long)]
    json: bool,
    /// How many rows of each table to print; rows that fail are always printed
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = within(1, u32::MAX))]
    top: usize,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Part {
    Kernels,
    Copies,
    Ranges,
    Calls,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    let number = number.filter(|number| number.is_finite() && *number >= 0.0);
    number.map(|number| number / 100.0).ok_or("expected a percentage of 0 or more, such as 5")
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let Arguments { threshold, min_ns: min_time_ns, ignore_counts, .. } = arguments;
    let fail_on = arguments.fail_on.iter().map(|part| match part {
        Part::Kernels => Section::Kernels,
        Part::Copies => Section::Copies,
        Part::Ranges => Section::Ranges,
        Part::Calls => Section::Calls,
    });
    let rules = Rules { threshold, min_time_ns, ignore_counts, fail_on: fail_on.collect() };
    let diff =
        Diff::new(&profile(&arguments.before)?, &profile(&arguments.after)?, rules).map_err(Error::new)?;
    if arguments.json { print(diff.json()) } else { print(diff.text(arguments.top)) }?;
    Ok(match (diff.failed, diff.incomplete && !arguments.allow_incomplete) {
        (true, _) => 1.into(),
        (false, true) => 3.into(),
        (false, false) => ExitCode::SUCCESS,
    })
}

fn profile(path: &Path) -> Result<Profile, Error> {
    if path.is_dir() {
        return analyse(path, Report::new).map(Profile::from);
    }
    let bytes = wavetap_limits::SAVED_REPORT.read(path);
    let bytes = bytes.map_err(|cause| Error::new(format!("{}: {cause}", path.display())))?;
    Profile::from_json(encoding_rs::UTF_8.decode(&bytes).0.as_bytes())
        .map_err(|what| Error::new(format!("{} is {what}", path.display())))
}
