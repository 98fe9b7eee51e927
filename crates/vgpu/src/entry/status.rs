//! `stat` and `access` for the topology, which frameworks look for before they load a runtime, and
//! `access` for the render nodes.
//!
//! # Safety
//! Each export has the contract of libc's function of that name.

use std::ffi::{c_char, c_int};

use libc::mode_t;

use super::files::{Node, gpu_of_node, topology_of};
use super::{answer, text};
use crate::{Errno, settings, topology};

/// sysfs gives every file this size, whatever it holds.
const FILE_SIZE: libc::off_t = 4096;

/// The type and permissions of what is at a [`topology::relative`] path.
fn mode_of(path: &str) -> Result<mode_t, Errno> {
    let topology = topology_of(settings()?);
    if topology.file(path).is_some() {
        Ok(libc::S_IFREG | 0o444)
    } else if topology.is_folder(path) {
        Ok(libc::S_IFDIR | 0o555)
    } else {
        Err(Errno(libc::ENOENT))
    }
}

/// # Safety
/// `status` is null or valid for a write.
unsafe fn describe(path: &str, status: *mut libc::stat) -> Result<c_int, Errno> {
    let st_mode = mode_of(path)?;
    if status.is_null() {
        return Err(Errno(libc::EFAULT));
    }
    // SAFETY: the struct holds only integers, and the caller promised a writable place.
    let status = unsafe {
        status.write_bytes(0, 1);
        &mut *status
    };
    (status.st_mode, status.st_nlink, status.st_blksize) = (st_mode, 1, FILE_SIZE);
    status.st_size = if st_mode & libc::S_IFMT == libc::S_IFREG { FILE_SIZE } else { 0 };
    Ok(0)
}

/// On a 64-bit system the two structs are the same, and the topology has no links.
macro_rules! describers {
    ($($name:ident),+) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name(path: *const c_char, status: *mut libc::stat) -> c_int {
            // SAFETY: the caller passes a C string and a place for the result, as libc's signature has it.
            unsafe {
                match text(path).and_then(topology::relative) {
                    Some(path) => answer(-1, || describe(path, status)),
                    None => next!($name: fn(*const c_char, *mut libc::stat) -> c_int)(path, status),
                }
            }
        }
    )+};
}

describers!(stat, stat64, lstat, lstat64);

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn access(path: *const c_char, wanted: c_int) -> c_int {
    // SAFETY: the caller passes a C string.
    match unsafe { text(path) }.and_then(Node::at) {
        Some(Node::Render { minor }) => answer(-1, || gpu_of_node(minor).map(|_| 0)),
        // `R_OK`, `W_OK` and `X_OK` have the values of the lowest three permission bits.
        Some(Node::Topology(path)) => answer(-1, || match wanted & !(mode_of(path)? as c_int) & 0o7 {
            0 => Ok(0),
            _ => Err(Errno(libc::EACCES)),
        }),
        // SAFETY: libc's signature, and the caller's arguments.
        _ => unsafe { next!(access: fn(*const c_char, c_int) -> c_int)(path, wanted) },
    }
}
