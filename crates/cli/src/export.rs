//! `wavetap export`: a capture in the formats that other tools read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use wavetap_export::{Domain, KernelNames, Options};
use wavetap_trace::Capture;

use crate::error::{Error, say};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The capture, as `wavetap run -o DIR` made it
    #[arg(value_name = "DIR")]
    capture: PathBuf,
    /// What to write; several may be given, with commas between them
    #[arg(short, long, required = true, value_delimiter = ',')]
    format: Vec<Format>,
    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How kernels are named
    #[arg(long, value_name = "STYLE", default_value = "demangled")]
    kernel_names: Names,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Csv,
    Json,
    #[value(alias = "pftrace")]
    Perfetto,
    #[value(alias = "rocpd")]
    Sqlite,
    Parquet,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Names {
    Demangled,
    Mangled,
    Truncated,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let formats = arguments.format.iter().map(|format| match format {
        Format::Csv => wavetap_export::Format::Csv,
        Format::Json => wavetap_export::Format::Json,
        Format::Perfetto => wavetap_export::Format::Perfetto,
        Format::Sqlite => wavetap_export::Format::Sqlite,
        Format::Parquet => wavetap_export::Format::Parquet,
    });
    let kernel_names = match arguments.kernel_names {
        Names::Demangled => KernelNames::Demangled,
        Names::Mangled => KernelNames::Mangled,
        Names::Truncated => KernelNames::Truncated,
    };
    let options = Options { formats: formats.collect(), kernel_names, ..Options::new(&arguments.output) };

    let capture = Capture::open(&arguments.capture).map_err(|error| Error::new(error.to_string()))?;
    let files = wavetap_export::export(&capture, &options, &mut progress_bar("exporting"))
        .map_err(|error| Error::new(error.to_string()))?;
    warn(&capture);
    let written = match &files[..] {
        [file] => file.display().to_string(),
        _ => format!("{} files in {}", files.len(), arguments.output.display()),
    };
    say(format!("wrote {written}; records: {}", capture.event_count()));
    Ok(ExitCode::SUCCESS)
}

/// Takes how many records are done and how many there are. It draws on stderr if that is a terminal, and
/// clears its line when it is dropped.
pub fn progress_bar(what: &'static str) -> impl FnMut(u64, u64) {
    let template = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4} left");
    let bar = ProgressBar::new(0)
        .with_style(template.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(what)
        .with_finish(ProgressFinish::AndClear);
    move |done, total| {
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }
}

/// One line for each kind of thing that the capture lacks, however many processes lack it.
fn warn(capture: &Capture) {
    capture.damage().for_each(say);
    if capture.nested {
        say(Capture::NESTED);
    }
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for process in &capture.processes {
        for note in
            wavetap_export::notes(process, &Domain::ALL).into_iter().filter(|note| !note.is_of_a_file())
        {
            kinds.entry(note.kind).or_default().push((process.identity.pid, note.description));
        }
    }
    for notes in kinds.values() {
        let ((pid, description), others) = (&notes[0], notes.len() - 1);
        let more = if others == 0 { String::new() } else { format!(" (and likewise in {others} more)") };
        say(format!("process {pid}: {description}{more}"));
    }
}
