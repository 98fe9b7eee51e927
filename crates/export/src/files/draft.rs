//! A file that is being written, and that nobody may take for a whole one.
//!
//! It has no name if that is possible, so that it goes with its process however that ends. That takes
//! a descriptor for each file, and a file system with `O_TMPFILE`, which NFS lacks. Otherwise it has
//! a hidden name that says whose it is, and the next export there removes those of dead processes.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Mode, OFlags, fstatfs, linkat, open};
use tempfile::{NamedTempFile, TempPath};

const SUFFIX: &str = ".partial";
/// The `statfs` types of ext4, XFS, Btrfs, tmpfs and overlayfs.
const LOCAL_SYSTEMS: [u32; 5] = [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630];

/// Only its owner can read it: an export holds command lines, as its capture does.
pub enum Draft {
    Nameless(File),
    Hidden(TempPath),
}

impl Draft {
    /// Gives a handle to write through, too.
    pub fn new(folder: &Path, may_stay_open: bool) -> io::Result<(Self, File)> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let nameless = may_stay_open.then(|| open(folder, flags, Mode::RUSR | Mode::WUSR).ok()).flatten();
        if let Some(file) = nameless.map(File::from).filter(|file| Path::new(&link_to(file)).exists()) {
            return Ok((Self::Nameless(file.try_clone()?), file));
        }
        let (file, name) = hidden(folder)?.into_parts();
        Ok((Self::Hidden(name), file))
    }

    /// Makes sure that the file system has accepted every byte. A local one has said so at each write,
    /// and one on a network may report a full disk only when it is made to store them.
    pub fn confirm(&self) -> io::Result<()> {
        let confirm = |file: &File| {
            let is_local = fstatfs(file).is_ok_and(|system| LOCAL_SYSTEMS.contains(&(system.f_type as u32)));
            if is_local { Ok(()) } else { file.sync_data() }
        };
        match self {
            Self::Nameless(file) => confirm(file),
            Self::Hidden(name) => confirm(&File::open(name)?),
        }
    }

    /// Replaces `path`, which is in `folder`, at one stroke.
    pub fn publish(self, folder: &Path, path: &Path) -> io::Result<()> {
        let name = match self {
            Self::Hidden(name) => name,
            Self::Nameless(file) => {
                let link = |name: &Path| Ok(linkat(CWD, link_to(&file), CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                tempfile::Builder::new()
                    .prefix(&own_prefix())
                    .suffix(SUFFIX)
                    .make_in(folder, link)?
                    .into_temp_path()
            }
        };
        name.persist(path).map_err(|failure| failure.error)
    }
}

fn link_to(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

pub fn hidden(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(&own_prefix()).suffix(SUFFIX).tempfile_in(folder)
}

/// The same for all processes whose pids mean the same.
fn neighbours_prefix() -> String {
    let mut hasher = DefaultHasher::new();
    let pids = fs::read_link("/proc/self/ns/pid").ok();
    (wavetap_trace::folder::host(), wavetap_trace::folder::boot_id(), pids).hash(&mut hasher);
    format!(".wavetap-{:016x}-", hasher.finish())
}

fn own_prefix() -> String {
    format!("{}{}-", neighbours_prefix(), std::process::id())
}

/// Removes the drafts of exports that were killed. Of another host's it can't tell, and leaves them.
pub fn sweep(folder: &Path) {
    let prefix = neighbours_prefix();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let owner =
            name.to_str().and_then(|name| name.strip_prefix(&prefix)?.strip_suffix(SUFFIX)?.split_once('-'));
        let pid = owner.and_then(|(pid, _)| rustix::process::Pid::from_raw(pid.parse().ok()?));
        if pid.is_some_and(|pid| rustix::process::test_kill_process(pid) == Err(rustix::io::Errno::SRCH)) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn with_a_name_or_without_it_replaces_the_old_file_and_is_private() {
        for may_stay_open in [true, false] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("results");
            fs::write(&path, "old").unwrap();
            let (draft, mut file) = Draft::new(folder.path(), may_stay_open).unwrap();
            file.write_all(b"new").unwrap();
            draft.publish(folder.path(), &path).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "new");
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    #[test]
    fn only_the_drafts_of_this_hosts_dead_processes_are_swept() {
        let folder = tempfile::tempdir().unwrap();
        // Linux gives no pid above 2^22.
        let dead = folder.path().join(format!("{}5000000-x{SUFFIX}", neighbours_prefix()));
        let foreign = folder.path().join(format!(".wavetap-0-5000000-x{SUFFIX}"));
        let live = hidden(folder.path()).unwrap();
        [&dead, &foreign].iter().for_each(|path| fs::write(path, "").unwrap());
        sweep(folder.path());
        assert_eq!([&dead, &foreign, live.path()].map(Path::exists), [false, true, true]);
    }
}
