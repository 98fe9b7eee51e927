//! Writes a capture in the formats that other tools read. `docs/exports.md` describes the files.
//!
//! ```
//! use wavetap_export::{Format, Options, export};
//! use wavetap_trace::{Builder, Capture, Identity};
//!
//! let (folder, out) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! Builder::new(folder.path(), &Identity { pid: 7, ..Identity::default() })?.finish();
//!
//! let options = Options { formats: vec![Format::Perfetto], ..Options::new(out.path()) };
//! let files = export(&Capture::open(folder.path())?, &options, &mut |_done, _total| {})?;
//! assert_eq!(files, [out.path().join("results.pftrace")]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod csv;
mod error;
mod files;
#[cfg(test)]
mod fuzz;
mod json;
mod kinds;
mod names;
mod notes;
mod options;
mod parquet;
mod perfetto;
mod source;
mod sqlite;
mod stacks;
mod statistics;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use wavetap_trace::Capture;

pub use error::Error;
pub use files::write_whole;
pub use notes::{Note, notes};
pub use options::{AgentIndex, Domain, Format, KernelNames, Options, Output};
pub use stacks::{Frame, Stacks};
pub use statistics::{DomainStatistics, Statistic};

use crate::files::Files;
use crate::source::Job;
use crate::statistics::Tally;

/// Writes the files, and gives their paths. None has its name until all are whole.
///
/// `progress` is told now and then how much of the work is done, and how much there is.
pub fn export(
    capture: &Capture,
    options: &Options,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Vec<PathBuf>, Error> {
    let mut places = HashSet::new();
    if let Some(output) = options.outputs.iter().find(|output| !places.insert(output.path("results"))) {
        return Err(Error::SameOutput(output.path("results")));
    }
    let formats: BTreeSet<_> = options.formats.iter().copied().collect();
    let with_outputs =
        |format| outputs(capture, options, format).into_iter().map(move |output| (format, output));
    let plan: Vec<_> = formats.into_iter().flat_map(with_outputs).collect();
    let processes = plan.iter().flat_map(|(_, output)| &output.processes);
    let total =
        processes.filter_map(|&index| capture.processes.get(index)).map(|it| it.counts.events()).sum();

    let meter = RefCell::new((0, progress));
    let advance = |events| {
        let (done, progress) = &mut *meter.borrow_mut();
        *done += events;
        progress(*done, total);
    };
    let (job, mut files) = (Job::new(capture, options, &advance), Files::default());
    for (format, output) in &plan {
        let write = match format {
            Format::Csv => csv::write,
            Format::Json => json::write,
            Format::Perfetto => perfetto::write,
            Format::Sqlite => sqlite::write,
            Format::Parquet => parquet::write,
        };
        write(&job, output, &mut files)?;
    }
    files.publish()
}

/// The rows of the `_stats` files for these processes together, the largest total first.
pub fn statistics(
    capture: &Capture,
    options: &Options,
    processes: &[usize],
) -> Result<Vec<DomainStatistics>, Error> {
    let (job, mut tally) = (Job::new(capture, options, &|_| {}), Tally::default());
    for &index in processes {
        let source = job.source(index)?;
        source.each(|event, kind| {
            tally.add(&source, event, kind.group);
            Ok(())
        })?;
        tally.close(&source);
    }
    Ok(tally.finish().into_iter().map(|(_, domain)| domain).collect())
}

fn outputs(capture: &Capture, options: &Options, format: Format) -> Vec<Output> {
    if !options.outputs.is_empty() {
        return options.outputs.clone();
    }
    let output = |prefix: String, processes| Output {
        folder: options.folder.clone(),
        prefix: prefix.into(),
        processes,
    };
    if !matches!(format, Format::Csv | Format::Json) || capture.processes.is_empty() {
        return vec![output(String::new(), (0..capture.processes.len()).collect())];
    }
    // One pid has several processes after `exec`, or when the system uses it again.
    let mut uses = HashMap::new();
    let for_process = |(index, process): (usize, &wavetap_trace::Process)| {
        let prefix = format!("{}/{}", names::path_part(&process.identity.host), process.identity.pid);
        match uses.entry(prefix.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => output(prefix, vec![index]),
            count => output(format!("{prefix}-{count}"), vec![index]),
        }
    };
    capture.processes.iter().enumerate().map(for_process).collect()
}
