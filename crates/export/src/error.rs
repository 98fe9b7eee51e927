//! Why an export failed.

use std::path::{Path, PathBuf};
use std::{fmt, io};

#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file of the capture could not be read again.
    Capture(wavetap_trace::Error),
    /// A folder of the output could not be made.
    Folder(PathBuf, io::Error),
    /// A file of the output could not be written.
    Write(PathBuf, io::Error),
    /// Two outputs have the same folder and prefix.
    SameOutput(PathBuf),
    /// An output names a process that the capture doesn't have.
    NoSuchProcess(usize),
    /// The thread that reads the capture could not be started.
    Thread(io::Error),
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Capture(cause) => cause.fmt(out),
            Self::Thread(cause) => write!(out, "cannot start a thread: {cause}"),
            Self::Folder(path, cause) => write!(out, "cannot make the folder {}: {cause}", path.display()),
            Self::Write(path, cause) => write!(out, "cannot write {}: {cause}", path.display()),
            Self::SameOutput(path) => write!(out, "two outputs would both be written to {}", path.display()),
            Self::NoSuchProcess(index) => write!(out, "the capture has no process number {index}"),
        }
    }
}

impl std::error::Error for Error {}

/// Names the file that a failure is about.
pub trait Writing<T> {
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T, E: std::error::Error + Send + Sync + 'static> Writing<T> for std::result::Result<T, E> {
    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Write(path.to_owned(), io::Error::other(cause)))
    }
}
