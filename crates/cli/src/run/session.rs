//! One traced run of a command: its folder, its libraries, and its end.

use std::fs::Permissions;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{self, Path};
use std::process::{Command, ExitCode, ExitStatus};

use tempfile::TempDir;
use wavetap_trace::settings::{Settings, Traced};
use wavetap_trace::{Capture, Job, Status, folder};

use super::child::{self, Signals};
use crate::error::Error;
use crate::install;
use crate::launch::Launch;

const SDK: &str = "librocprofiler-sdk.so.1";
const HIP_SHIM: &str = "libwavetap_hip.so";
const ROCTX: &str = "librocprofiler-sdk-roctx.so.1";
const CAPTURE_TOOL: &str = "libwavetap_capture.so";

/// While it lasts, the usual signals go to the command and don't end us, so that a temporary
/// folder never stays behind.
pub struct Session {
    pub settings: Settings,
    signals: Signals,
    temporary: Option<TempDir>,
    job: Option<Job>,
}

impl Session {
    /// Without `output`, the capture goes to a temporary folder that lasts as long as the session.
    pub fn begin(output: Option<&Path>, job: Option<&Job>) -> Result<Self, Error> {
        let signals = Signals::hold();
        let temporary = match output.is_none().then(private_folder).transpose() {
            Ok(temporary) => temporary,
            Err(error) => {
                signals.give_up();
                return Err(error);
            }
        };
        let folder = output.or(temporary.as_ref().map(TempDir::path)).unwrap_or(Path::new(""));
        let folder =
            path::absolute(folder).map_err(|cause| Error::new(format!("{}: {cause}", folder.display())))?;
        let settings = Settings { launch: RandomState::new().hash_one(0) as u32, ..Settings::new(folder) };
        Ok(Self { settings, signals, temporary, job: job.cloned() })
    }

    /// Claims the folder, and runs the command to its end. It prints nothing.
    pub fn run(&self, launch: Launch) -> Result<ExitStatus, Error> {
        self.run_by(launch, |command| {
            self.signals.run(command).map_err(|cause| Error::cannot_run(command.get_program(), &cause))
        })
    }

    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    /// As [`Self::run`]. `runner` gives the command's pid and status, and fails only if it never ran.
    pub fn run_by(
        &self,
        mut launch: Launch,
        runner: impl FnOnce(&mut Command) -> Result<(u32, ExitStatus), Error>,
    ) -> Result<ExitStatus, Error> {
        prepare(&self.settings, &mut launch)?;
        let folder = &self.settings.folder;
        folder::claim(folder, self.job.as_ref()).map_err(|error| match &error {
            wavetap_trace::Error::Io { cause, .. } => Error::of_folder(error.to_string(), cause),
            _ => Error::new(error.to_string()),
        })?;

        let (pid, status) =
            runner(&mut launch.into_command()).inspect_err(|_| folder::release(folder, self.job.as_ref()))?;
        let noted = match status.signal() {
            Some(signal) => Status::Signal(signal as u8),
            None => Status::Code(status.code().unwrap_or(1) as u8),
        };
        // The capture is whole without it.
        let _ = folder::note_status(&self.settings, pid, noted);
        Ok(status)
    }

    /// The processes of this run, without those of a job's other ranks.
    pub fn capture(&self) -> Result<Capture, wavetap_trace::Error> {
        Capture::of_launch(&self.settings)
    }

    /// Cleans up after a command that never ran.
    pub fn give_up(self) {
        drop(self.temporary);
        self.signals.give_up();
    }

    /// Cleans up, runs `last_words` with signals able to end us again, and ends as the command did.
    pub fn end(self, status: ExitStatus, last_words: impl FnOnce()) -> ExitCode {
        drop(self.temporary);
        self.signals.release();
        last_words();
        child::end_like(status)
    }
}

fn prepare(settings: &Settings, launch: &mut Launch) -> Result<(), Error> {
    // Left to find the SDK by itself, the tool would take ROCm's own from the user's search path.
    // Our roctx comes first so that a program which is linked to the old library is heard too.
    let roctx = (settings.traced.has(Traced::MARKER) || settings.selection.paused).then_some(ROCTX);
    for library in [SDK, HIP_SHIM].into_iter().chain(roctx).chain([CAPTURE_TOOL]) {
        launch.preload(&install::library(library)?)?;
    }
    if let Some(outer) = Settings::from_variables(|name| std::env::var_os(name)).filter(|it| !it.standby) {
        folder::note_nested(&outer);
    }
    settings.variables().iter().for_each(|(name, value)| launch.env(name, value));
    Ok(())
}

/// Becomes the command, so that the pid to attach to is the one that the user started.
pub fn stand_by(settings: &Settings, mut launch: Launch) -> Result<ExitCode, Error> {
    prepare(settings, &mut launch)?;
    Err(become_command(launch))
}

/// Returns only why that failed.
pub fn become_command(launch: Launch) -> Error {
    let mut command = launch.into_command();
    let cause = child::become_it(&mut command);
    Error::cannot_run(command.get_program(), &cause)
}

fn private_folder() -> Result<TempDir, Error> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("wavetap-").permissions(Permissions::from_mode(0o700));
    builder.tempdir().map_err(|cause| {
        Error::of_folder(
            format!("cannot make a temporary folder: {cause}; set TMPDIR to a writable one"),
            &cause,
        )
    })
}
