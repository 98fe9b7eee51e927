//! Reading a capture. No count or length in a file is trusted.

mod build;
mod events;
mod file;
mod hash;
mod hosts;
mod pairing;
mod process;
mod refit;
mod tables;

use std::path::{Path, PathBuf};

pub use events::Events;
pub use hosts::Alignment;
pub use process::Process;

use crate::settings::Settings;
use crate::{Damage, Error, Fault, folder, sys};

#[derive(Debug)]
pub struct Capture {
    /// By rank, host, start and pid.
    pub processes: Vec<Process>,
    /// See [`Capture::NESTED`].
    pub nested: bool,
    /// Files that gave no process at all. [`Capture::damage`] lists these and the rest.
    unreadable: Vec<Damage>,
}

impl Capture {
    /// What to tell the user if `nested` is set.
    pub const NESTED: &str = "the command ran wavetap or rocprofv3 itself, and the processes under that are in its trace, not in this one";

    /// Reads every file once. Damage is no error: what is whole is kept.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of_files(folder::process_files(folder.as_ref())?, folder::has_nested(folder.as_ref(), None))
    }

    /// Only the processes that were started with these settings, without a job's other ranks.
    pub fn of_launch(settings: &Settings) -> Result<Self, Error> {
        let (mut files, ending) =
            (folder::process_files(&settings.folder)?, folder::launch_ending(settings.launch));
        files.retain(|file| file.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()));
        if files.is_empty() {
            // There a process could not even say that it is missing.
            sys::check_writable(&settings.folder).map_err(Error::io(&settings.folder))?;
        }
        Self::of_files(files, folder::has_nested(&settings.folder, Some(settings.launch)))
    }

    fn of_files(files: Vec<PathBuf>, nested: bool) -> Result<Self, Error> {
        let (mut processes, mut unreadable) = (Vec::new(), Vec::new());
        for file in files {
            if file.metadata().is_ok_and(|file| file.len() == 0) {
                unreadable.push(Damage { file, offset: 0, fault: Fault::Empty, count: 1 });
                continue;
            }
            match Process::open(&file) {
                Ok(process) => processes.push(process),
                Err(Error::Io { cause, .. }) => {
                    unreadable.push(Damage {
                        file,
                        offset: 0,
                        fault: Fault::Unreadable(cause.to_string()),
                        count: 1,
                    });
                }
                Err(error) => return Err(error),
            }
        }
        processes.sort_by_cached_key(|Process { identity: it, .. }| {
            (it.rank, it.host.clone(), it.start_ns, it.pid)
        });
        Ok(Self { processes, nested, unreadable })
    }

    pub fn damage(&self) -> impl Iterator<Item = &Damage> {
        self.unreadable.iter().chain(self.processes.iter().flat_map(|process| &process.damage))
    }

    /// How each of the processes, in their order, is put on the clock of the host that booted first.
    pub fn alignments(&self) -> Vec<Alignment> {
        hosts::align(&self.processes)
    }

    pub fn event_count(&self) -> u64 {
        self.processes.iter().map(|process| process.counts.events()).sum()
    }
}
