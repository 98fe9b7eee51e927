//! The folder of a run, with one file for each traced process.
//!
//! A file is replaced whole, so a reader never sees half of one, and no descriptor stays open in
//! the traced program, which may close any.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::Totals;

/// The environment variable that tells the capture tool its folder.
pub const FOLDER_VARIABLE: &str = "WAVETAP_CAPTURE_FOLDER";

const EXTENSION: &str = "totals";

/// The file of one process.
#[derive(Debug)]
pub struct TotalsFile(PathBuf);

impl TotalsFile {
    /// Claims a name of its own: a process id repeats after `exec`, and across containers.
    pub fn create(folder: &Path, pid: u32) -> io::Result<Self> {
        let mut attempt = 0;
        loop {
            let path = folder.join(format!("{pid}-{attempt}.{EXTENSION}"));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                created => return created.map(|_| Self(path)),
            }
        }
    }

    pub fn save(&self, totals: &Totals) -> io::Result<()> {
        let draft = self.0.with_extension("draft");
        fs::write(&draft, totals.encode())?;
        fs::rename(draft, &self.0)
    }
}

/// One entry for each process that was traced: `None` if it never managed to write its totals.
pub fn read_folder(folder: &Path) -> io::Result<Vec<Option<Totals>>> {
    let mut processes = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            processes.push(fs::read(path).ok().and_then(|bytes| Totals::decode(&bytes)));
        }
    }
    processes.sort_by_key(|totals| totals.as_ref().map(|totals| totals.pid));
    Ok(processes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn processes_with_one_id_keep_their_own_files_and_a_silent_one_is_still_listed() {
        let folder = tempfile::tempdir().unwrap();
        let [first, _silent] = [(); 2].map(|()| TotalsFile::create(folder.path(), 7).unwrap());
        let totals = Totals { pid: 7, complete: true, ..Totals::default() };
        first.save(&Totals::default()).unwrap();
        first.save(&totals).unwrap();
        assert_eq!(read_folder(folder.path()).unwrap(), [None, Some(totals)]);
    }
}
