//! Where the runtime says that a code object's ELF file is.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

#[derive(Debug, PartialEq, Eq)]
pub struct Uri {
    /// `None` for the process's memory.
    pub file: Option<PathBuf>,
    pub offset: u64,
    /// `None` for the rest of the file.
    pub size: Option<u64>,
}

impl Uri {
    pub fn parse(text: &str) -> Option<Self> {
        let (place, range) = text.split_once(['#', '?']).unwrap_or((text, ""));
        let file = match place.split_once("://")? {
            ("file", path) => Some(unescape(path)?),
            ("memory", _) => None,
            _ => return None,
        };
        let mut uri = Self { file, offset: 0, size: None };
        for field in range.split('&') {
            match field.split_once('=') {
                Some(("offset", value)) => uri.offset = number(value)?,
                Some(("size", value)) => uri.size = Some(number(value)?),
                _ => {}
            }
        }
        (uri.file.is_some() || uri.size.is_some()).then_some(uri)
    }
}

/// As C writes one.
fn number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => u64::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

fn unescape(text: &str) -> Option<PathBuf> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(OsString::from_vec(bytes).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_that_the_loader_writes_is_read() {
        let file = |path: &str, offset, size| Some(Uri { file: Some(path.into()), offset, size });
        assert_eq!(Uri::parse("file:///my%20app%23#offset=8192&size=0x40"), file("/my app#", 8192, Some(64)));
        assert_eq!(Uri::parse("file:///a.co"), file("/a.co", 0, None));
        let memory = Uri { file: None, offset: 0x7f00_0000_1000, size: Some(3000) };
        assert_eq!(Uri::parse("memory://17#offset=0x7f0000001000&size=3000"), Some(memory));
        for bad in ["", "/a.co", "ftp:///a.co", "file:///a%2", "file:///a#size=x", "memory://17#offset=1"] {
            assert_eq!(Uri::parse(bad), None, "{bad}");
        }
    }
}
