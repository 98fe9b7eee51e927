//! `wavetap run`: traces a command, and prints a summary of its kernels.

mod child;
mod summary;

use std::ffi::OsString;
use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::ExitCode;

use clap::Args;
use tempfile::TempDir;
use wavetap_trace::{FOLDER_VARIABLE, read_folder};

use crate::error::Error;
use crate::launch::Launch;
use crate::{install, vgpu};
use child::Signals;
use summary::Summary;

const SDK: &str = "librocprofiler-sdk.so.1";
const CAPTURE_TOOL: &str = "libwavetap_capture.so";
const HIP_SHIM: &str = "libwavetap_hip.so";

#[derive(Debug, Args)]
pub struct Arguments {
    /// Run the command on the virtual GPU, in place of the machine's own
    #[arg(long)]
    virtual_gpu: bool,
    /// The program and its arguments
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let mut launch = Launch::new(&arguments.command)?;
    if arguments.virtual_gpu {
        vgpu::Device::default().attach(&mut launch)?;
    }
    // Left to find the SDK by itself, the tool would take ROCm's own from the user's search path.
    launch.preload(&install::library(SDK)?)?;
    launch.preload(&install::library(HIP_SHIM)?)?;
    launch.preload(&install::library(CAPTURE_TOOL)?)?;

    // From here on no signal of those may end us, or the folder would stay behind.
    let signals = Signals::hold();
    let folder = private_folder()?;
    launch.env(FOLDER_VARIABLE, folder.path());
    let mut command = launch.into_command();
    let status =
        signals.run(&mut command).map_err(|cause| Error::cannot_run(command.get_program(), &cause))?;

    let text = match read_folder(folder.path()) {
        Ok(processes) => Summary::new(processes, child::is_running).to_string(),
        Err(cause) => {
            format!("wavetap: the trace is lost: cannot read {}: {cause}\n", folder.path().display())
        }
    };
    drop(folder);
    signals.release();
    // A closed standard error must not change the exit status.
    let _ = io::stderr().write_all(text.as_bytes());
    Ok(child::end_like(status))
}

fn private_folder() -> Result<TempDir, Error> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("wavetap-").permissions(Permissions::from_mode(0o700));
    builder.tempdir().map_err(|cause| {
        Error::new(format!("cannot make a temporary folder: {cause}; set TMPDIR to a writable one"))
    })
}
