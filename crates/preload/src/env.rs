//! The one way to the environment. A secure process has no settings, since whoever started it chose them.
#![allow(unsafe_code)]
#![allow(clippy::disallowed_methods, reason = "these are what the others must use instead")]

use std::ffi::{CString, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// Whether the program is set-user-id or set-group-id, or has gained capabilities.
pub fn is_secure() -> bool {
    // SAFETY: `getauxval` only reads the process's auxiliary vector.
    unsafe { libc::getauxval(libc::AT_SECURE) != 0 }
}

/// The value of `name`, unless it is unset or blank, or the process is secure.
pub fn var(name: &str) -> Option<OsString> {
    (!is_secure()).then(|| std::env::var_os(name))?.filter(|value| !value.as_bytes().trim_ascii().is_empty())
}

/// A setting that a runtime obeys even in a secure process, and that we must know in order to describe
/// what it does. None names a file.
#[derive(Clone, Copy, Debug)]
pub enum OfRuntime {
    RocrVisibleDevices,
    HipVisibleDevices,
    CudaVisibleDevices,
    DirectDispatch,
    ReverseCopyDirection,
}

impl OfRuntime {
    /// As the runtime finds it, blank or not.
    pub fn value(self) -> Option<String> {
        let name = match self {
            Self::RocrVisibleDevices => "ROCR_VISIBLE_DEVICES",
            Self::HipVisibleDevices => "HIP_VISIBLE_DEVICES",
            Self::CudaVisibleDevices => "CUDA_VISIBLE_DEVICES",
            Self::DirectDispatch => "AMD_DIRECT_DISPATCH",
            Self::ReverseCopyDirection => "HSA_REV_COPY_DIR",
        };
        std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
    }
}

/// Sets a variable for a runtime that has yet to read it.
pub fn set(name: &str, value: &OsStr) {
    let (Ok(key), Ok(value)) = (CString::new(name), CString::new(value.as_bytes())) else { return };
    // SAFETY: this races only with another thread's `getenv`, and only when the variable is new.
    // It is called as a library loads or a tool starts, and the runtimes offer no other way in.
    if unsafe { libc::setenv(key.as_ptr(), value.as_ptr(), 1) } != 0 {
        crate::report!(
            "cannot set {name}, so a runtime may go untraced: {}",
            std::io::Error::last_os_error()
        );
    }
}

/// A yes-or-no setting. A value that is neither gets one line and counts as unset.
pub fn flag(name: &str) -> Option<bool> {
    let value = var(name)?;
    let parsed = value.to_str().and_then(parse_flag);
    if parsed.is_none() {
        crate::report!("ignoring {name}={}: use 1 or 0", value.display());
    }
    parsed
}

fn parse_flag(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" => Some(true),
        "false" | "f" | "no" | "n" | "off" => Some(false),
        number => number.parse::<i64>().ok().map(|n| n != 0),
    }
}

/// The entries of a colon-separated list of paths, without blanks, stray spaces and repeats.
pub fn path_list(name: &str) -> Vec<PathBuf> {
    var(name).map(|list| split_paths(&list)).unwrap_or_default()
}

fn split_paths(list: &OsStr) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in list.as_bytes().split(|&byte| byte == b':').map(<[u8]>::trim_ascii) {
        let path = PathBuf::from(OsStr::from_bytes(entry));
        if !entry.is_empty() && !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_loses_its_blanks_spaces_and_repeats_and_keeps_its_order() {
        let paths = split_paths(OsStr::new(": b.so ::/my tools/a.so:b.so\r\n:"));
        assert_eq!(paths, [PathBuf::from("b.so"), PathBuf::from("/my tools/a.so")]);
    }

    #[test]
    fn a_flag_is_a_word_or_a_number() {
        let parsed = ["1", " ON ", "true", "2", "0", "No", "maybe"].map(parse_flag);
        assert_eq!(parsed, [Some(true), Some(true), Some(true), Some(true), Some(false), Some(false), None]);
    }
}
