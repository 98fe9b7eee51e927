//! The driver's device nodes.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Opening a GPU's node wakes the GPU, so that is done only to confirm a refusal: `access` goes by the
/// real user, and `open` by the effective one.
pub fn may_open(node: &Path) -> bool {
    let Ok(path) = CString::new(node.as_os_str().as_bytes()) else { return false };
    // SAFETY: the path is a C string.
    let is_allowed = unsafe { libc::access(path.as_ptr(), libc::R_OK | libc::W_OK) } == 0;
    is_allowed || File::options().read(true).write(true).open(node).is_ok()
}
