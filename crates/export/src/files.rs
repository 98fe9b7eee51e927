//! The files of an export. Each is written under a hidden name, and none gets its own until all are whole.

use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Advice, fadvise};
use tempfile::TempPath;

use crate::error::{Error, Result, Writing};

/// Dropped without [`Files::publish`], it leaves no file behind.
#[derive(Default)]
pub struct Files {
    drafts: Vec<(TempPath, PathBuf)>,
    stale: Vec<PathBuf>,
}

impl Files {
    /// Starts the file that will become `path`, and gives the name that it has until then.
    pub fn draft(&mut self, path: &Path) -> Result<(File, PathBuf)> {
        if path.is_dir() {
            return Err(Error::Write(path.to_owned(), io::ErrorKind::IsADirectory.into()));
        }
        let (file, draft) = tempfile::Builder::new()
            .prefix(".wavetap-")
            .suffix(".partial")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder_of(path)?)
            .map_err(|cause| Error::Write(path.to_owned(), cause.kind().into()))?
            .into_parts();
        let name = draft.to_path_buf();
        self.drafts.push((draft, path.to_owned()));
        Ok((file, name))
    }

    pub fn create(&mut self, path: PathBuf) -> Result<Buffered> {
        Ok(Buffered { bytes: Vec::new(), file: self.draft(&path)?.0, path, unsent: Some(0) })
    }

    /// Has a file of an earlier export removed, because it would pass for a part of this one.
    pub fn supersede(&mut self, path: PathBuf) {
        self.stale.push(path);
    }

    pub fn publish(self) -> Result<Vec<PathBuf>> {
        // A network file system reports a full disk only here.
        for (draft, path) in &self.drafts {
            File::open(draft).and_then(|file| file.sync_data()).writing(path)?;
        }
        for path in self.stale.iter().filter(|path| path.is_file()) {
            fs::remove_file(path).writing(path)?;
        }
        let rename = |(draft, path): (TempPath, PathBuf)| {
            draft.persist(&path).map_err(|failure| failure.error).writing(&path).map(|()| path)
        };
        self.drafts.into_iter().map(rename).collect()
    }
}

fn folder_of(path: &Path) -> Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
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
    file: File,
    /// What errors call it.
    path: PathBuf,
    /// How much the disk has not been asked to take yet. A spool need never reach it.
    unsent: Option<usize>,
}

impl Buffered {
    const FULL: usize = 256 << 10;
    const SEND: usize = 16 << 20;

    /// A nameless file on the same disk, for a part that is made before its turn.
    pub fn spool(&self) -> Result<Self> {
        let file = tempfile::tempfile_in(folder_of(&self.path)?).writing(&self.path)?;
        Ok(Self { bytes: Vec::new(), file, path: self.path.clone(), unsent: None })
    }

    /// Call it after each record.
    pub fn drain_if_full(&mut self) -> Result {
        if self.bytes.len() < Self::FULL { Ok(()) } else { self.drain() }
    }

    pub fn drain(&mut self) -> Result {
        self.file.write_all(&self.bytes).writing(&self.path)?;
        if let Some(unsent) = &mut self.unsent {
            *unsent += self.bytes.len();
            if *unsent >= Self::SEND {
                // This starts the writing, so that little is left to wait for at the end. It is only advice.
                let _ = fadvise(&self.file, 0, None, Advice::DontNeed);
                *unsent = 0;
            }
        }
        self.bytes.clear();
        Ok(())
    }

    pub fn append(&mut self, mut spool: Self) -> Result {
        self.drain()?;
        spool.file.rewind().and_then(|()| io::copy(&mut spool.file, &mut self.file)).writing(&self.path)?;
        self.bytes = spool.bytes;
        Ok(())
    }
}
