//! Opening the device nodes and the driver's files in sysfs.
//!
//! # Safety
//! Each export has the contract of libc's function of that name.

use std::ffi::{c_char, c_int};
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::ptr;

use libc::{FILE, mode_t};

use super::{answer, text};
use crate::driver::{Driver, memory_file};
use crate::gpu::Gpu;
use crate::topology::{self, Topology};
use crate::{Errno, settings};

/// A path that is ours to answer for.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Kfd,
    Render {
        minor: u32,
    },
    Topology(&'a str),
    /// rocminfo 7 reads this to see whether the driver is loaded.
    ModuleState,
}

impl<'a> Node<'a> {
    fn at(path: &'a str) -> Option<Self> {
        match path {
            "/dev/kfd" => Some(Self::Kfd),
            "/sys/module/amdgpu/initstate" => Some(Self::ModuleState),
            _ => match path.strip_prefix("/dev/dri/renderD") {
                Some(minor) => Some(Self::Render { minor: minor.parse().ok()? }),
                None => topology::relative(path).map(Self::Topology),
            },
        }
    }

    pub fn open(self) -> Result<OwnedFd, Errno> {
        let gpus = settings()?.gpus;
        let missing = Errno(libc::ENOENT);
        match self {
            Self::Kfd => Driver::open(None),
            Self::Render { minor } => {
                Driver::open(Some(Gpu::all(gpus).find(|gpu| gpu.render_minor() == minor).ok_or(missing)?))
            }
            Self::Topology(path) => file_holding(&topology_of(gpus).file(path).ok_or(missing)?),
            Self::ModuleState => file_holding("live\n"),
        }
    }

    fn open_stream(self) -> Result<*mut FILE, Errno> {
        let fd = self.open()?;
        // SAFETY: the descriptor is open, and the mode is a C string.
        let stream = unsafe { libc::fdopen(fd.as_raw_fd(), c"r".as_ptr()) };
        if stream.is_null() {
            return Err(Errno(libc::ENOMEM));
        }
        let _owned_by_stream = fd.into_raw_fd();
        Ok(stream)
    }
}

pub fn topology_of(gpus: usize) -> Topology {
    // SAFETY: `sysconf` takes any name.
    let host = |name| unsafe { libc::sysconf(name) }.max(1) as u64;
    let host_bytes = host(libc::_SC_PHYS_PAGES) * host(libc::_SC_PAGESIZE);
    Topology { gpus, host_cores: host(libc::_SC_NPROCESSORS_ONLN), host_bytes }
}

fn file_holding(content: &str) -> Result<OwnedFd, Errno> {
    let file = memory_file(c"wavetap-vgpu-sysfs")?;
    file.write_all_at(content.as_bytes(), 0)?;
    Ok(file.into())
}

/// Defines exports that answer for a [`Node`], and pass any other path on.
macro_rules! openers {
    ($($($name:ident),+: $parameters:tt -> $result:ty = $how:tt;)+) => {
        $($(openers!(@one $name $parameters $result, $how);)+)+
    };
    (@one $name:ident ($($parameter:ident: $type:ty),+) $result:ty,
        { $path:ident, $ours:expr, libc: ($($signature:tt)+) }) => {
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name($($parameter: $type),+) -> $result {
            // SAFETY: the caller passes a C string.
            match unsafe { text($path) }.and_then(Node::at) {
                Some(node) => $ours(node),
                // SAFETY: libc's signature, and the caller's arguments.
                None => unsafe { next!($name: fn($($signature)+) -> $result)($($parameter),+) },
            }
        }
    };
}

openers! {
    open, open64: (path: *const c_char, flags: c_int, mode: mode_t) -> c_int =
        { path, descriptor, libc: (*const c_char, c_int, ...) };
    openat, openat64: (folder: c_int, path: *const c_char, flags: c_int, mode: mode_t) -> c_int =
        { path, descriptor, libc: (c_int, *const c_char, c_int, ...) };
    __open_2, __open64_2: (path: *const c_char, flags: c_int) -> c_int =
        { path, descriptor, libc: (*const c_char, c_int) };
    fopen, fopen64: (path: *const c_char, mode: *const c_char) -> *mut FILE =
        { path, stream, libc: (*const c_char, *const c_char) };
}

fn descriptor(node: Node<'_>) -> c_int {
    answer(-1, || Ok(node.open()?.into_raw_fd()))
}

fn stream(node: Node<'_>) -> *mut FILE {
    answer(ptr::null_mut(), || node.open_stream())
}

/// rocminfo 5 asks a shell whether the driver is loaded.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn popen(command: *const c_char, mode: *const c_char) -> *mut FILE {
    // SAFETY: the caller passes C strings, and the signature is libc's.
    unsafe {
        let asks_for_driver = text(command) == Some("lsmod | grep amdgpu");
        let command = if asks_for_driver { c"echo amdgpu".as_ptr() } else { command };
        next!(popen: fn(*const c_char, *const c_char) -> *mut FILE)(command, mode)
    }
}
