//! A capture's folder: a manifest that says whose run it is, and a file for each process.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::layout::*;
use crate::{Error, Status, sys};

const MANIFEST: &str = "wavetap-capture";
const VERSION_PREFIX: &str = "wavetap capture ";

/// Creates a file that only its owner can read. It never follows a link or replaces a file.
fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)
}

fn read_manifest(folder: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(folder.join(MANIFEST))?.take(1 << 16).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file());
    files.sort();
    Ok(files)
}

/// Makes `folder` the capture of one run, creating it if need be.
///
/// The ranks of a job each claim it with the same `run`. With `None`, or another run's name, a
/// folder that already holds a capture is refused.
pub fn claim(folder: &Path, run: Option<&str>) -> Result<(), Error> {
    if let Some(parent) = folder.parent() {
        fs::create_dir_all(parent).map_err(Error::io(parent))?;
    }
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(Error::io(folder))?;
    let owner = fs::metadata(folder).map_err(Error::io(folder))?.uid();
    if owner != sys::user() && owner != 0 {
        return Err(Error::NotOwned(folder.to_owned()));
    }
    let manifest = format!("{VERSION_PREFIX}{VERSION}\nrun {}\n", run.unwrap_or("-").escape_default());
    let path = folder.join(MANIFEST);
    // A rank's files come after the manifest, so the order of these two looks matters.
    let occupied = !list(folder).map_err(Error::io(folder))?.is_empty();
    if !occupied {
        sys::check_length(manifest.len() as u64).map_err(Error::io(&path))?;
        match create_private(&path) {
            Ok(mut file) => {
                let written =
                    file.write_all(manifest.as_bytes()).inspect_err(|_| drop(fs::remove_file(&path)));
                return written.map_err(Error::io(&path));
            }
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::Io { path, cause }),
        }
    }
    // Another rank may be about to write it, and a network file system may show it late.
    for _ in 0..if run.is_some() { 500 } else { 0 } {
        match read_manifest(folder) {
            Ok(found) if found == manifest => return Ok(()),
            Ok(found) if manifest.starts_with(&found) => std::thread::sleep(Duration::from_millis(10)),
            _ => break,
        }
    }
    Err(Error::Occupied(folder.to_owned()))
}

/// The files of a capture's processes.
pub(crate) fn process_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let files = list(folder).map_err(|cause| match cause.kind() {
        ErrorKind::NotADirectory => Error::NotACapture(folder.to_owned()),
        _ => Error::Io { path: folder.to_owned(), cause },
    })?;
    let manifest = read_manifest(folder);
    let first_line = manifest.as_ref().ok().and_then(|manifest| manifest.lines().next());
    match first_line.and_then(|line| line.strip_prefix(VERSION_PREFIX)?.parse().ok()) {
        Some(version) if version > VERSION => Err(Error::Newer { path: folder.to_owned(), version }),
        // Each file states its own version, so they can do without the manifest.
        None if files.is_empty() => Err(Error::NotACapture(folder.to_owned())),
        _ => Ok(files),
    }
}

fn file_stem(host: &str, pid: u32) -> String {
    let host = host.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    format!("{}.{pid}.", host.collect::<String>())
}

/// Claims a name of its own: a pid repeats after `exec`, and across containers.
pub(crate) fn create_process_file(folder: &Path, host: &str, pid: u32) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0;
    loop {
        let path = folder.join(format!("{}{attempt}.{EXTENSION}", file_stem(host, pid)));
        match create_private(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (path, file)),
        }
    }
}

/// Notes how a process ended in its last file, if it has one, and gives back the room that it
/// had reserved and not used.
pub fn note_status(folder: &Path, host: &str, pid: u32, status: Status) -> io::Result<()> {
    let paths = (0..).map(|attempt| folder.join(format!("{}{attempt}.{EXTENSION}", file_stem(host, pid))));
    let Some(path) = paths.take_while(|path| path.exists()).last() else { return Ok(()) };
    let file = OpenOptions::new().read(true).write(true).open(path)?;
    let mut header = [0; 64];
    if sys::is_held(&file) || file.read_exact_at(&mut header, 0).is_err() {
        return Ok(());
    }
    let status = match status {
        Status::Code(code) => EXITED + u64::from(code),
        Status::Signal(signal) => SIGNALLED + u64::from(signal),
    };
    sys::check_length(HEADER_BYTES as u64)?;
    file.write_all_at(&status.to_le_bytes(), Word::Status as u64 * 8)?;
    let chunks = word(&header, Word::Chunks as usize);
    if chunks < file.metadata()?.len() / CHUNK_BYTES as u64 {
        file.set_len(chunk_offset(chunks))
    } else {
        Ok(())
    }
}
