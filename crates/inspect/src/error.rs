//! Why a program could not be looked at.

use std::path::PathBuf;
use std::{fmt, io};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// The command could not be executed.
    CannotRun(io::Error),
    /// ptrace refused the process.
    NotPermitted(u32),
    /// The first process is traced by the second.
    AlreadyTraced(u32, u32),
    NoSuchProcess(u32),
    Exited(u32),
    /// No runtime has announced itself to the driver, and none is loaded.
    NoGpuUsed,
    /// A runtime is loaded, and has not announced itself.
    SilentRuntime,
    /// The runtime is up but can't be debugged, for this reason.
    Restricted(String),
    /// The process that the user started is, and the command has been let go.
    Killed,
    Gpu(wavetap_debug::Error),
    Write(PathBuf, io::Error),
    System(&'static str, io::Error),
}

impl Error {
    pub fn is_for_lack_of_a_driver(&self) -> bool {
        matches!(self, Self::Gpu(wavetap_debug::Error::NoDriver(_)))
    }

    /// Whether it says only that a wave, queue or process is no more, as any may be at any moment.
    pub(crate) fn is_disappearance(&self) -> bool {
        matches!(self, Self::Gpu(wavetap_debug::Error::Exited | wavetap_debug::Error::Unknown(_)))
    }
}

/// Takes a disappearance for success.
pub(crate) fn unless_gone(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.is_disappearance() { Ok(()) } else { Err(error) })
}

impl From<wavetap_debug::Error> for Error {
    fn from(error: wavetap_debug::Error) -> Self {
        Self::Gpu(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CannotRun(cause) => write!(out, "cannot run the command: {cause}"),
            Self::NotPermitted(pid) => write!(
                out,
                "no permission to ptrace process {pid}: be its user and have kernel.yama.ptrace_scope at 0, \
                 or have CAP_SYS_PTRACE (in Docker, --cap-add SYS_PTRACE)"
            ),
            Self::AlreadyTraced(pid, tracer) => {
                write!(out, "process {pid} has a debugger already, which is process {tracer}")
            }
            Self::NoSuchProcess(pid) => write!(out, "there is no process {pid}"),
            Self::Exited(pid) => write!(out, "process {pid} has exited"),
            Self::NoGpuUsed => out.write_str("the program has used no GPU: it started neither HIP nor HSA"),
            Self::SilentRuntime => out.write_str(
                "the program's GPU runtime did not announce itself to the driver: it was never started, \
                 or it is too old to debug; use ROCm 7",
            ),
            Self::Restricted(reason) => out.write_str(reason),
            Self::Killed => out.write_str("killed: the trace ends here, and the command is left to itself"),
            Self::Gpu(error) => error.fmt(out),
            Self::Write(path, cause) => write!(out, "cannot write {}: {cause}", path.display()),
            Self::System(action, cause) => write!(out, "cannot {action}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
