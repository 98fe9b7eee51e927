//! Opening the device nodes and the driver's files in sysfs.
//!
//! # Safety
//! Each export has the contract of libc's function of that name.

use std::ffi::{c_char, c_int, c_void};
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::ptr;

use libc::{FILE, mode_t};
use wavetap_vgpu_settings::Settings;

use super::{answer, npu, text};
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
    Npu,
    NpuFile(&'static str),
}

impl<'a> Node<'a> {
    pub fn at(path: &'a str) -> Option<Self> {
        match path {
            "/dev/kfd" => Some(Self::Kfd),
            "/sys/module/amdgpu/initstate" => Some(Self::ModuleState),
            npu::NODE => has_npu().then_some(Self::Npu),
            _ => match (path.strip_prefix("/dev/dri/renderD"), npu::file(path)) {
                (Some(minor), _) => Some(Self::Render { minor: minor.parse().ok()? }),
                (_, Some(text)) => has_npu().then_some(Self::NpuFile(text)),
                _ => topology::relative(path).map(Self::Topology),
            },
        }
    }

    pub fn open(self) -> Result<OwnedFd, Errno> {
        match self {
            Self::Kfd => Driver::open(None),
            Self::Render { minor } => Driver::open(Some(gpu_of_node(minor)?)),
            Self::Topology(path) => {
                let topology = topology_of(settings()?);
                let text = topology.file(path).ok_or(Errno(libc::ENOENT))?;
                if topology.is_forbidden(path) { Err(Errno(libc::EPERM)) } else { file_holding(&text) }
            }
            Self::ModuleState => settings().and_then(|_| file_holding("live\n")),
            Self::Npu => npu::open(),
            Self::NpuFile(text) => file_holding(text),
        }
    }

    fn open_stream(self) -> Result<*mut FILE, Errno> {
        let fd = match (self, self.open()) {
            (Self::Topology(_), Err(Errno(libc::EPERM))) => return unreadable_stream(),
            (_, fd) => fd?,
        };
        // SAFETY: the descriptor is open, and the mode is a C string.
        let stream = unsafe { libc::fdopen(fd.as_raw_fd(), c"r".as_ptr()) };
        if stream.is_null() {
            return Err(Errno(libc::ENOMEM));
        }
        let _owned_by_stream = fd.into_raw_fd();
        Ok(stream)
    }
}

fn has_npu() -> bool {
    settings().is_ok_and(|settings| settings.machine.npu)
}

/// The GPU behind a render node that the process may open.
pub fn gpu_of_node(minor: u32) -> Result<Gpu, Errno> {
    let Settings { gpus, machine, .. } = settings()?;
    match Gpu::all(*gpus).find(|gpu| gpu.render_minor() == minor) {
        Some(gpu) if machine.no_render_node.contains(gpu.index()) => Err(Errno(libc::ENOENT)),
        Some(gpu) if machine.forbidden.contains(gpu.index()) => Err(Errno(libc::EPERM)),
        gpu => gpu.ok_or(Errno(libc::ENOENT)),
    }
}

/// The driver refuses a forbidden node's file only when it is read, and the runtimes depend on that.
fn unreadable_stream() -> Result<*mut FILE, Errno> {
    type Read = extern "C" fn(*mut c_void, *mut c_char, usize) -> isize;
    /// `cookie_io_functions_t`. Each function may be null.
    #[repr(C)]
    struct Functions(Read, [usize; 3]);
    unsafe extern "C" {
        fn fopencookie(cookie: *mut c_void, mode: *const c_char, functions: Functions) -> *mut FILE;
    }
    extern "C" fn refuse(_: *mut c_void, _: *mut c_char, _: usize) -> isize {
        answer(-1, || Err(Errno(libc::EPERM)))
    }
    // SAFETY: the mode is a C string, and the one function ignores the cookie.
    let stream = unsafe { fopencookie(ptr::null_mut(), c"r".as_ptr(), Functions(refuse, [0; 3])) };
    if stream.is_null() { Err(Errno(libc::ENOMEM)) } else { Ok(stream) }
}

pub fn topology_of(&Settings { gpus, machine, .. }: &Settings) -> Topology {
    // SAFETY: `sysconf` takes any name.
    let host = |name| unsafe { libc::sysconf(name) }.max(1) as u64;
    let host_bytes = host(libc::_SC_PHYS_PAGES) * host(libc::_SC_PAGESIZE);
    Topology { gpus, machine, host_cores: host(libc::_SC_NPROCESSORS_ONLN), host_bytes }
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
