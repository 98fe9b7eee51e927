//! The one walk over the loader's list of libraries.
//!
//! Unlike `dladdr` and `dlopen`, it runs no constructor and waits for none on another thread.
//!
//! # Safety
//! The loader holds its lock during `dl_iterate_phdr`, so a [`Loaded`] stays mapped while it is lent.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::slice;

/// The program or one of its libraries.
#[derive(Clone, Copy)]
pub struct Loaded<'a> {
    /// As the loader has it, which for the program itself is empty.
    pub path: &'a Path,
    /// What was added to the file's own addresses.
    pub bias: usize,
    /// How many libraries the process has ever loaded.
    pub loads: u64,
    headers: &'a [libc::Elf64_Phdr],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub addresses: Range<usize>,
    pub alignment: usize,
    flags: u32,
}

impl Segment {
    /// Whether it has that `PF_*` permission.
    pub fn allows(&self, permission: u32) -> bool {
        self.flags & permission != 0
    }
}

impl Loaded<'_> {
    /// Its segments of that `PT_*` type.
    pub fn segments(&self, kind: u32) -> impl Iterator<Item = Segment> {
        self.headers.iter().filter(move |header| header.p_type == kind).map(|header| {
            let start = self.bias.wrapping_add(header.p_vaddr as usize);
            let addresses = start..start + header.p_memsz as usize;
            Segment { addresses, alignment: header.p_align as usize, flags: header.p_flags }
        })
    }
}

/// Visits them in load order, until one gives an answer. `visit` must not load or close a library.
pub fn find_loaded<T>(mut visit: impl FnMut(Loaded<'_>) -> Option<T>) -> Option<T> {
    type Visitor<'a> = &'a mut dyn FnMut(Loaded<'_>) -> bool;
    unsafe extern "C" fn call(info: *mut libc::dl_phdr_info, _: usize, visitor: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid record, and `visitor` is the one below.
        let (info, visitor) = unsafe { (&*info, &mut *visitor.cast::<Visitor<'_>>()) };
        if info.dlpi_phdr.is_null() || info.dlpi_name.is_null() {
            return 0;
        }
        // SAFETY: the record has that many program headers, and its name is a C string.
        let (headers, name) = unsafe {
            (slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()), CStr::from_ptr(info.dlpi_name))
        };
        let path = Path::new(OsStr::from_bytes(name.to_bytes()));
        let loaded = Loaded { path, bias: info.dlpi_addr as usize, loads: info.dlpi_adds, headers };
        crate::boundary(true, || visitor(loaded)).into()
    }
    let mut found = None;
    let mut visitor: Visitor<'_> = &mut |loaded| {
        found = visit(loaded);
        found.is_some()
    };
    // SAFETY: `call` has the callback's type, and `visitor` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(call), (&raw mut visitor).cast()) };
    found
}

/// All the answers, in load order.
pub fn map_loaded<T>(mut visit: impl FnMut(Loaded<'_>) -> Option<T>) -> Vec<T> {
    let mut answers = Vec::new();
    find_loaded(|loaded| {
        answers.extend(visit(loaded));
        None::<()>
    });
    answers
}

/// Visits the library and the segment that hold `address`, which is never followed.
pub fn holding<T>(address: usize, mut visit: impl FnMut(Loaded<'_>, Segment) -> T) -> Option<T> {
    find_loaded(|loaded| {
        let segment = loaded.segments(libc::PT_LOAD).find(|segment| segment.addresses.contains(&address))?;
        Some(visit(loaded, segment))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_leads_to_its_library_and_its_kind_of_segment() {
        static DATA: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(1);
        let place = |address| {
            holding(address, |it, segment| {
                (it.path.file_name().map(OsStr::to_owned), segment.allows(libc::PF_X))
            })
        };
        assert_eq!(place(libc::getppid as *const () as usize), Some((Some("libc.so.6".into()), true)));
        assert_eq!(place(DATA.as_ptr() as usize), Some((None, false)));
        assert_eq!(place(8), None);
    }
}
