//! Gives each process a folder and a prefix of its own. The first to want a name gets it plain.
//!
//! # Safety
//! The one call takes the descriptor of a file that is open.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use wavetap_export::Output;
use wavetap_rocprofv3::{Job, Keys, expand};
use wavetap_trace::{Identity, Process};

use super::keys;
use crate::error::Error;

/// About what upstream holds for a record, which is what `--minimum-output-data` counts.
const RECORD_BYTES: u64 = 128;

pub struct Namer<'a> {
    job: &'a Job,
    pass: Option<usize>,
    common: Keys,
    /// Set in a rank of a job, whose other ranks each have a `rocprofv3` of their own.
    rank: Option<u32>,
    launched: SystemTime,
}

pub fn file(output: &Output, name: &str) -> PathBuf {
    output.folder.join(OsString::from_iter([&*output.prefix, "_".as_ref(), name.as_ref()]))
}

impl<'a> Namer<'a> {
    pub fn new(job: &'a Job, pass: Option<usize>, variables: &[(String, String)]) -> Self {
        let rank =
            wavetap_trace::Job::of_this_process().filter(|it| it.ranks != Some(1)).and_then(|it| it.rank);
        Self { job, pass, common: keys::common(variables), rank, launched: SystemTime::now() }
    }

    /// Finds out before the run that its files could not be written. It leaves nothing behind.
    pub fn check_folder(&self, command: &[OsString]) -> Result<(), Error> {
        let command = command.iter().map(|word| word.as_encoded_bytes().into()).collect();
        let identity =
            Identity { command, host: wavetap_trace::folder::host(), rank: self.rank, ..Identity::default() };
        let output = self.plain(&keys::of(&identity, &[], &self.common));
        let existing = output.folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(existing).map(drop).map_err(|cause| {
            Error::new(format!(
                "cannot write in {}: {}; choose another folder with -d",
                existing.display(),
                cause.kind()
            ))
        })
    }

    pub fn expand(&self, pattern: &str, processes: &[Process], index: usize) -> String {
        expand(pattern, &keys::of(&processes[index].identity, processes, &self.common))
    }

    pub fn outputs(&self, processes: &[Process], inform: &dyn Fn(&str)) -> io::Result<Vec<Output>> {
        let (mut outputs, mut taken) = (Vec::new(), BTreeSet::new());
        for (index, Process { identity, counts, .. }) in processes.iter().enumerate() {
            if counts.events() * RECORD_BYTES < self.job.minimum_bytes {
                inform(&format!(
                    "process {} has less than --minimum-output-data, and gets no files",
                    identity.pid
                ));
                continue;
            }
            let mut output = self.plain(&keys::of(identity, processes, &self.common));
            let plain = output.prefix.clone();
            let (rank, pid) =
                (identity.rank.map(|rank| format!("_rank{rank}")), format!("_{}", identity.pid));
            let counted = (2..).map(|count| format!("{pid}_{count}"));
            for suffix in [String::new()].into_iter().chain(rank).chain([pid.clone()]).chain(counted) {
                output.prefix = OsString::from_iter([&*plain, suffix.as_ref()]);
                if taken.insert(output.folder.join(&output.prefix)) && self.claim(&output)? {
                    break;
                }
            }
            if output.prefix != plain {
                let (plain, own) = (plain.display(), output.prefix.display());
                inform(&format!(
                    "another process has the name {plain}, so process {} takes {own}",
                    identity.pid
                ));
            }
            outputs.push(Output { processes: vec![index], ..output });
        }
        Ok(outputs)
    }

    fn plain(&self, keys: &Keys) -> Output {
        let folder = PathBuf::from(expand(self.job.word("output-directory").unwrap_or("."), keys));
        let pass = self.pass.map(|pass| format!("pass_{pass}")).unwrap_or_default();
        let prefix = expand(self.job.word("output-file").unwrap_or("%hostname%/%pid%"), keys);
        let (within, prefix) = prefix.split_at(prefix.rfind('/').map_or(0, |slash| slash + 1));
        let prefix = if prefix.is_empty() { keys.plain["pid"].as_str() } else { prefix };
        let folder = if within.starts_with('/') {
            Path::new(within).join(pass)
        } else {
            folder.join(pass).join(within)
        };
        Output { folder, prefix: prefix.into(), processes: Vec::new() }
    }

    /// Ranks cannot talk to each other, so one marks a name as its own by writing to a file that
    /// its export is about to replace. A file that is older than the launch is an earlier job's.
    fn claim(&self, output: &Output) -> io::Result<bool> {
        if self.rank.is_none() {
            return Ok(true);
        }
        let name = match self.job.formats()[0] {
            "csv" => "agent_info.csv".into(),
            "rocpd" => "results.db".into(),
            extension => format!("results.{extension}"),
        };
        let path = file(output, &name);
        let claim = || {
            fs::create_dir_all(&output.folder)?;
            let mut file = File::options().append(true).create(true).open(&path)?;
            // SAFETY: the file is open. Where a file system has no locks, the claim is only less sure.
            unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX) };
            let state = file.metadata()?;
            let is_free = state.len() == 0 || state.modified()? < self.launched;
            if is_free { file.write_all(b"\n").map(|()| true) } else { Ok(false) }
        };
        claim()
            .map_err(|cause: io::Error| io::Error::other(format!("cannot write {}: {cause}", path.display())))
    }
}
