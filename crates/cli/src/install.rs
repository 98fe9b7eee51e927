//! The libraries of the install that this command belongs to. They lie in `../lib`, so the tree
//! can be moved.

use std::path::{Path, PathBuf};

use crate::error::Error;

/// The absolute path of one of our libraries.
pub fn library(file_name: &str) -> Result<PathBuf, Error> {
    let command = std::env::current_exe()
        .map_err(|cause| Error::new(format!("cannot tell where wavetap is installed: {cause}")))?;
    let prefix = command.parent().and_then(Path::parent).unwrap_or(Path::new("/"));
    let path = prefix.join("lib").join(file_name);
    if path.is_file() {
        Ok(path)
    } else {
        Err(Error::new(format!(
            "{} is missing: run the wavetap that `scripts/install PREFIX` puts in PREFIX/bin",
            path.display()
        )))
    }
}
