//! `wavetap report`: where a capture's time went.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;
use wavetap_report::{Page, Progress, Report};
use wavetap_trace::Capture;

use crate::error::Error;
use crate::export::progress_bar;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The capture, as `wavetap run -o DIR` made it
    #[arg(value_name = "DIR")]
    capture: PathBuf,
    /// Print JSON, with every row of every table
    #[arg(long)]
    json: bool,
    /// Also write one self-contained page, with a timeline and sortable tables
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many rows of each table to print
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = within(1, u32::MAX))]
    top: usize,
    /// How many events the timeline may hold before brief ones are merged
    #[arg(long, value_name = "N", default_value_t = 1_200_000, value_parser = within(1, 10_000_000), requires = "html")]
    max_events: usize,
}

pub fn within(least: u32, most: u32) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(u64::from(least)..=u64::from(most))
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let report = match &arguments.html {
        None => analyse(&arguments.capture, Report::new)?,
        Some(path) => {
            let page =
                analyse(&arguments.capture, |it, progress| Page::new(it, arguments.max_events, progress))?;
            let written = wavetap_export::write_whole(path, |file| page.write(file));
            written.map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))?;
            page.report
        }
    };
    if arguments.json { print(report.json()) } else { print(report.text(arguments.top)) }?;
    Ok(ExitCode::SUCCESS)
}

pub fn analyse<T>(
    folder: &Path,
    analysis: impl FnOnce(&Capture, Progress<'_>) -> Result<T, wavetap_trace::Error>,
) -> Result<T, Error> {
    let analysed =
        Capture::open(folder).and_then(|capture| analysis(&capture, &mut progress_bar("analysing")));
    analysed.map_err(|error| Error::new(error.to_string()))
}

/// A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<(), Error> {
    match io::stdout().write_all(text.to_string().as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}
