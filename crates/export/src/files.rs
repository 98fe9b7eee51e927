//! The files of an export. None gets its name until all are whole.

mod draft;
mod sink;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};
use tempfile::NamedTempFile;

use self::draft::Draft;
use self::sink::Sink;
use crate::error::{Error, Result, Writing};

/// Dropped without [`Files::publish`], it leaves no file behind.
#[derive(Default)]
pub struct Files {
    drafts: Vec<(Draft, PathBuf)>,
    stale: Vec<PathBuf>,
    swept: HashSet<PathBuf>,
}

impl Files {
    /// Starts the file that will become `path`.
    pub fn draft(&mut self, path: &Path) -> Result<File> {
        if path.is_dir() {
            return Err(Error::Write(path.to_owned(), io::ErrorKind::IsADirectory.into()));
        }
        let folder = folder_of(path)?;
        if self.swept.insert(folder.to_owned()) {
            draft::sweep(folder);
        }
        let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let (draft, file) =
            Draft::new(folder, (self.drafts.len() as u64) < descriptors.saturating_sub(64) / 2)
                .map_err(|cause| Error::Write(path.to_owned(), cause.kind().into()))?;
        self.drafts.push((draft, path.to_owned()));
        Ok(file)
    }

    /// A file beside `path`, for a library that can open only what has a name.
    pub fn named_scratch(path: &Path) -> Result<NamedTempFile> {
        draft::hidden(folder_of(path)?).writing(path)
    }

    pub fn create(&mut self, path: PathBuf) -> Result<Buffered> {
        Ok(Buffered { bytes: Vec::new(), sink: Sink::new(self.draft(&path)?), path })
    }

    /// Has a file of an earlier export removed, because it would pass for a part of this one.
    pub fn supersede(&mut self, path: PathBuf) {
        self.stale.push(path);
    }

    pub fn publish(self) -> Result<Vec<PathBuf>> {
        for (draft, path) in &self.drafts {
            draft.confirm().writing(path)?;
        }
        for path in self.stale.iter().filter(|path| path.is_file()) {
            fs::remove_file(path).writing(path)?;
        }
        let rename = |(draft, path): (Draft, PathBuf)| {
            draft.publish(folder_of(&path)?, &path).writing(&path).map(|()| path)
        };
        self.drafts.into_iter().map(rename).collect()
    }
}

/// Writes one file, which only its owner can read, and which has its name only once it is whole. A link
/// or a device, such as `/dev/stdout`, is written through, and is emptied after a failure.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        let mut file = File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
        return write(&mut file).inspect_err(|_| _ = file.set_len(0));
    }
    let folder = parent_of(path);
    let (draft, mut file) = Draft::new(folder, true)?;
    write(&mut file)?;
    draft.confirm()?;
    draft.publish(folder, path)
}

fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn folder_of(path: &Path) -> Result<&Path> {
    let folder = parent_of(path);
    match fs::create_dir_all(folder) {
        Ok(()) => Ok(folder),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
            Err(Error::Folder(folder.to_owned(), io::ErrorKind::NotADirectory.into()))
        }
        Err(cause) => Err(Error::Folder(folder.to_owned(), cause)),
    }
}

/// A file with a buffer that records are encoded straight into.
pub struct Buffered {
    pub bytes: Vec<u8>,
    sink: Sink,
    /// What errors call it.
    path: PathBuf,
}

impl Buffered {
    const FULL: usize = 256 << 10;

    /// A nameless file on the same disk, for a part that is made before its turn.
    pub fn spool(&self) -> Result<Self> {
        let file = tempfile::tempfile_in(folder_of(&self.path)?).writing(&self.path)?;
        Ok(Self { bytes: Vec::new(), sink: Sink::new(file), path: self.path.clone() })
    }

    /// Call it after each record.
    #[inline]
    pub fn drain_if_full(&mut self) -> Result {
        if self.bytes.len() < Self::FULL {
            Ok(())
        } else {
            self.sink.send(&mut self.bytes).writing(&self.path)
        }
    }

    /// Call it at the end.
    pub fn drain(&mut self) -> Result {
        self.sink.send(&mut self.bytes).and_then(|()| self.sink.settle().map(drop)).writing(&self.path)
    }

    pub fn append(&mut self, mut spool: Self) -> Result {
        self.drain()?;
        let mut copy = || {
            let part = spool.sink.settle()?;
            part.rewind()?;
            io::copy(part, self.sink.settle()?)
        };
        copy().writing(&self.path)?;
        self.bytes = spool.bytes;
        Ok(())
    }
}
