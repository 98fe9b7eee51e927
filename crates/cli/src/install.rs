//! The libraries of the install that this command belongs to. They lie in `../lib`, so the tree
//! can be moved.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::Error;

/// This program's file. Without `/proc`, it goes by the path that it was started by.
pub fn command() -> io::Result<PathBuf> {
    std::env::current_exe()
        .or_else(|cause| wavetap_preload::process::started_as().ok_or(cause)?.canonicalize())
}

/// The absolute path of one of our libraries.
pub fn library(file_name: &str) -> Result<PathBuf, Error> {
    let command =
        command().map_err(|cause| Error::new(format!("cannot tell where wavetap is installed: {cause}")))?;
    let prefix = command.parent().and_then(Path::parent).unwrap_or(Path::new("/"));
    let path = prefix.join("lib").join(file_name);
    if path.is_file() {
        Ok(path)
    } else {
        Err(Error::new(format!(
            "{} is missing, as after `cargo install` or a copy of the command alone: \
             use a package or `scripts/install PREFIX`, and run PREFIX/bin/wavetap or a link to it",
            path.display()
        )))
    }
}
