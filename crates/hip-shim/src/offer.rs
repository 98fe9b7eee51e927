//! Offers a table to the register library, which is loaded only now: a process that never calls HIP
//! pays nothing for it.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use wavetap_hip_intercept::Hip;
use wavetap_preload::library::{self, Address, Library};
use wavetap_preload::report;

const FILE: &str = "librocprofiler-register.so.0";
const ENTRY: &CStr = c"rocprofiler_register_library_api_table";

type Entry = unsafe extern "C" fn(*const c_char, usize, u32, *mut *mut c_void, u64, *mut u64) -> u32;

pub(crate) struct Register(Entry);

/// The one in the process, or else the one beside this library, or else the loader's choice.
pub(crate) fn register_library() -> Option<Register> {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    let beside =
        || Some(library::own_path()?.canonicalize().ok()?.with_file_name(FILE)).filter(|path| path.exists());
    let library = Library::loaded(Path::new(FILE))
        .map_or_else(|| Library::open(&beside().unwrap_or_else(|| FILE.into()), false), Ok);
    match library.and_then(|library| library.symbol(ENTRY).ok_or_else(|| format!("it has no {ENTRY:?}"))) {
        // SAFETY: the function of that name has this signature.
        Ok(entry) => Some(Register(unsafe { std::mem::transmute::<Address, Entry>(entry) })),
        Err(cause) => {
            if !REPORTED.swap(true, SeqCst) {
                report!("HIP's tables are offered to no tool: cannot use {FILE}: {cause}");
            }
            None
        }
    }
}

impl Register {
    /// The result is of no use: having no tool is normal, and a table is remembered for one that comes later.
    pub fn offer(&self, hip: &Hip, name: &CStr, table: NonNull<c_void>) {
        let (mut tables, mut id) = ([table.as_ptr()], 0);
        // SAFETY: the table is static and writable, and the other pointers outlive the call. The
        // function pointer only shows which library the table is for.
        unsafe { self.0(name.as_ptr(), hip.landmark(), hip.version(), tables.as_mut_ptr(), 1, &mut id) };
    }
}
