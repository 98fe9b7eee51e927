//! A capture's folder: a manifest that says whose run it is, and a file for each process.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::layout::*;
use crate::settings::Settings;
use crate::{Error, Job, Status, sys};

const MANIFEST: &str = "wavetap-capture";
const NESTED: &str = "nested-";
const VERSION_PREFIX: &str = "wavetap capture ";

/// Creates a file that only its owner can read. It never follows a link or replaces a file.
fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)
}

fn read_manifest(folder: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    // A pipe in its place must not be waited for.
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(folder.join(MANIFEST))?;
    file.take(1 << 16).read_to_end(&mut bytes)?;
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
/// Each rank of a job may claim it once. A folder that holds any other capture is refused.
pub fn claim(folder: &Path, job: Option<&Job>) -> Result<(), Error> {
    claim_for_job(folder, job.map(|job| job.name.as_str()))?;
    // A job's name may stay the same from one run to the next, as in a shell that `srun` started.
    let Some(rank) = job.and_then(|job| job.rank) else { return Ok(()) };
    let path = folder.join(format!("rank-{rank}"));
    create_private(&path).map(drop).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::Occupied(folder.to_owned()),
        _ => Error::Io { path, cause },
    })
}

/// Takes back the claim of a run that never started, so that the next try is not refused.
pub fn release(folder: &Path, job: Option<&Job>) {
    let claim = match job {
        None => MANIFEST.to_owned(),
        Some(Job { rank: Some(rank), .. }) => format!("rank-{rank}"),
        Some(_) => return,
    };
    let _ = fs::remove_file(folder.join(claim));
}

fn claim_for_job(folder: &Path, run: Option<&str>) -> Result<(), Error> {
    if let Some(parent) = folder.parent() {
        fs::create_dir_all(parent).map_err(Error::io(parent))?;
    }
    if folder.exists() && !folder.is_dir() {
        return Err(Error::io(folder)(io::Error::other("a capture is a folder, and this is a file")));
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

/// The names that a process's file may have. A pid repeats after `exec`, and across containers.
fn process_paths(settings: &Settings, host: &str, pid: u32) -> impl Iterator<Item = PathBuf> {
    let host = host.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    let (host, ending) = (host.collect::<String>(), launch_ending(settings.launch));
    (0u32..).map(move |attempt| settings.folder.join(format!("{host}.{pid}.{attempt}{ending}")))
}

/// How the names of one launch's files end.
pub(crate) fn launch_ending(launch: u32) -> String {
    format!(".{launch:08x}.{EXTENSION}")
}

/// Tells the run with these settings that another run inside it has taken over some of its processes.
pub fn note_nested(outer: &Settings) {
    // Another nested run may have said so, and the outer one is whole without it.
    let _ = create_private(&outer.folder.join(format!("{NESTED}{:08x}", outer.launch)));
}

/// Whether that has happened to this launch, or else to any.
pub(crate) fn has_nested(folder: &Path, launch: Option<u32>) -> bool {
    let start = launch.map_or(NESTED.to_owned(), |launch| format!("{NESTED}{launch:08x}"));
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
}

/// This machine's name.
pub fn host() -> String {
    sys::host_name()
}

/// The kernel's name for this boot of the machine.
pub fn boot_id() -> Option<u128> {
    let text = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    u128::from_str_radix(&text.trim().replace('-', ""), 16).ok()
}

/// Makes a process's file by `create`, under the first name that is free.
fn under_free_name<T>(
    settings: &Settings,
    host: &str,
    pid: u32,
    create: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<(PathBuf, T)> {
    process_paths(settings, host, pid)
        .map(|path| Ok((std::path::absolute(&path)?, create(&path)?)))
        .find(|file: &io::Result<_>| {
            !file.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists)
        })
        .unwrap_or_else(|| Err(ErrorKind::AlreadyExists.into()))
}

/// If that fails, an empty file tells readers that the process is missing. An attach is refused instead.
pub(crate) fn create_process_file(settings: &Settings, host: &str, pid: u32) -> io::Result<(PathBuf, File)> {
    let create = |path: &Path| create_private(path).map(sys::above_standard_streams);
    under_free_name(settings, host, pid, create).inspect_err(|_| {
        if !settings.standby {
            let _ = under_free_name(settings, host, pid, sys::create_empty);
        }
    })
}

/// Notes how a process ended in its last file, if it has one, and gives back the room that it
/// had reserved and not used.
pub fn note_status(settings: &Settings, pid: u32, status: Status) -> io::Result<()> {
    let host = host();
    let paths = process_paths(settings, &host, pid);
    let Some(path) = paths.take_while(|path| path.exists()).last() else { return Ok(()) };
    // Others may be able to write to the folder, and to put a link to any file of ours under that name.
    let file = OpenOptions::new().read(true).write(true).custom_flags(libc::O_NOFOLLOW).open(path)?;
    let mut header = [0; 64];
    if file.read_exact_at(&mut header, 0).is_err() || word(&header, Word::Magic as usize) != FILE_MAGIC {
        return Ok(());
    }
    let status = match status {
        Status::Code(code) => EXITED + u64::from(code),
        Status::Signal(signal) => SIGNALLED + u64::from(signal),
    };
    sys::check_length(HEADER_BYTES as u64)?;
    file.write_all_at(&status.to_le_bytes(), Word::Status as u64 * 8)?;
    let chunks = word(&header, Word::Chunks as usize);
    // Cutting a file that is mapped would raise SIGBUS, and a process's memory can outlast it by a moment.
    let is_free = (0..20).any(|_| {
        !sys::is_held(&file) || {
            std::thread::sleep(Duration::from_millis(2));
            false
        }
    });
    if is_free && chunks < file.metadata()?.len() / CHUNK_BYTES as u64 {
        file.set_len(chunk_offset(chunks))
    } else {
        Ok(())
    }
}
