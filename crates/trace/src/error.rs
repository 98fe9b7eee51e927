//! Why a capture can't be opened or made, and what is wrong within one that can.

use std::path::PathBuf;
use std::{fmt, io};

use crate::layout::{EXTENSION, VERSION};

#[derive(Debug)]
pub enum Error {
    Io {
        path: PathBuf,
        cause: io::Error,
    },
    NotACapture(PathBuf),
    Newer {
        path: PathBuf,
        version: u64,
    },
    /// The folder holds another run's capture.
    Occupied(PathBuf),
    /// The folder belongs to another user.
    NotOwned(PathBuf),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// Whether the state of the machine is to blame, and not the path that was given.
    pub fn is_refusal_to_write(cause: &io::Error) -> bool {
        use io::ErrorKind::*;
        matches!(cause.kind(), PermissionDenied | ReadOnlyFilesystem | StorageFull | QuotaExceeded)
            || matches!(cause.kind(), FileTooLarge | OutOfMemory)
            || matches!(cause.raw_os_error(), Some(libc::EIO | libc::EMFILE | libc::ENFILE))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, cause } => write!(out, "{}: {cause}", path.display()),
            Self::NotACapture(path)
                if path.extension().is_some_and(|it| it == EXTENSION) && path.is_file() =>
            {
                write!(out, "{} is one process of a capture: name the folder that holds it", path.display())
            }
            Self::NotACapture(path) => {
                write!(out, "{} is not a capture: `wavetap run -o DIR` makes one", path.display())
            }
            Self::Newer { path, version } => write!(
                out,
                "{} has version {version} of the capture format, and this wavetap reads up to version \
                 {VERSION}: use a newer wavetap",
                path.display()
            ),
            Self::Occupied(path) => write!(
                out,
                "{} holds the capture of another run: remove it, or name another folder",
                path.display()
            ),
            Self::NotOwned(path) => {
                write!(
                    out,
                    "{} belongs to another user, so a capture there would not be private",
                    path.display()
                )
            }
        }
    }
}

impl std::error::Error for Error {}

/// A part of a capture that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub file: PathBuf,
    /// Where it first occurs.
    pub offset: u64,
    pub fault: Fault,
    /// How often it occurs in the file.
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Unreadable(String),
    /// It stands for a process that has no records.
    Empty,
    /// The file's header is missing or wrong, so its losses and its ending are unknown.
    Header,
    /// The file is shorter than it once was.
    Cut,
    /// A chunk has a wrong header or checksum, and none of it is used.
    Chunk,
    /// A record makes no sense, and the rest of its chunk is not used.
    Record,
    /// The file has more of something than is read. It says how much is, and what became of the rest.
    Limit(&'static str),
    /// A record is of a kind that a later wavetap added.
    UnknownKind,
    /// A record has fields that a later wavetap added. The rest of it is used.
    UnknownField,
}

impl Fault {
    /// Whether the file is sound, and only says more than this wavetap understands.
    pub fn is_novelty(&self) -> bool {
        matches!(self, Self::UnknownKind | Self::UnknownField)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { offset, count, .. } = self;
        write!(out, "{} ", self.file.display())?;
        match &self.fault {
            Fault::Unreadable(cause) => write!(out, "cannot be read: {cause}"),
            Fault::Empty => {
                write!(out, "is empty: its process could not write to it, or lost it, and is missing")
            }
            Fault::Header => write!(out, "has no valid header: its process's losses and ending are unknown"),
            Fault::Cut => write!(out, "is cut off at byte {offset}: the records after that are missing"),
            Fault::Chunk => {
                write!(
                    out,
                    "is damaged at byte {offset}: the records of {count} of its 16 KiB chunks are missing"
                )
            }
            Fault::Record => {
                write!(out, "has a bad record at byte {offset}: the rest of {count} of its chunks is missing")
            }
            Fault::Limit(limit) => write!(out, "is past the limit of {limit}"),
            Fault::UnknownKind => write!(out, "has records that need a newer wavetap: {count} skipped"),
            Fault::UnknownField => {
                write!(out, "has fields that need a newer wavetap: {count} records are read without them")
            }
        }
    }
}
