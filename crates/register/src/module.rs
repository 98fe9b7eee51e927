//! Which loaded file holds an address. The address itself is never followed.
//!
//! # Safety
//! The loader's records are read only inside its callback, while it keeps them alive.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::slice;

/// A segment of a loaded file.
#[derive(Debug, PartialEq, Eq)]
pub struct Place {
    /// As the loader has it, which for the program itself is empty.
    pub path: PathBuf,
    pub executable: bool,
}

struct Search {
    address: u64,
    found: Option<Place>,
}

/// Unlike `dladdr`, this does not wait for another thread's library constructors.
pub fn place_of(address: usize) -> Option<Place> {
    let mut search = Search { address: address as u64, found: None };
    // SAFETY: `visit` has the callback's type, and `search` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.found
}

unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid record, and `search` is that of `place_of`.
    let (info, search) = unsafe { (&*info, &mut *search.cast::<Search>()) };
    if info.dlpi_phdr.is_null() || info.dlpi_name.is_null() {
        return 0;
    }
    // SAFETY: the record has that many program headers, and its name is a C string.
    let (headers, name) = unsafe {
        (slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()), CStr::from_ptr(info.dlpi_name))
    };
    let offset = search.address.wrapping_sub(info.dlpi_addr);
    let mut segments = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
    search.found =
        segments.find(|segment| offset.wrapping_sub(segment.p_vaddr) < segment.p_memsz).map(|segment| {
            Place {
                path: OsStr::from_bytes(name.to_bytes()).into(),
                executable: segment.p_flags & libc::PF_X != 0,
            }
        });
    search.found.is_some().into()
}
