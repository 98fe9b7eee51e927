//! Settings from the environment. A set-user-id process has none.
#![allow(unsafe_code)]

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The value of `name`, unless it is unset or blank, or the process runs with raised privileges.
pub fn var(name: &str) -> Option<OsString> {
    // SAFETY: `getauxval` only reads the process's auxiliary vector.
    let privileged = unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
    std::env::var_os(name).filter(|value| !privileged && !value.as_bytes().trim_ascii().is_empty())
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
