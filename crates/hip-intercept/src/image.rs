//! A loaded library's dynamic section, read from memory: its file may have been replaced since.
//!
//! # Safety
//! An [`Image`] is made only for a library that is never unloaded. The loader has checked and used
//! every table that is read here.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{io, ptr, slice};

use goblin::elf::dynamic::{DT_JMPREL, DT_PLTRELSZ, DT_RELA, DT_RELASZ, DT_SONAME, DT_STRTAB, DT_SYMTAB};
use goblin::elf::reloc::{R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT};
use goblin::elf64::dynamic::Dyn;
use goblin::elf64::reloc::{Rela, r_sym, r_type};
use goblin::elf64::sym::Sym;
use wavetap_preload::library;

#[derive(Debug)]
pub(crate) struct Image {
    base: usize,
    /// The segment in which it was found.
    pub code: Range<usize>,
    dynamic: &'static [Dyn],
    /// The pages that the loader made read-only after it had filled them in.
    sealed: Range<usize>,
}

/// A place through which a library calls a function by name, be it another's or its own export.
pub struct Import {
    pub name: &'static CStr,
    place: &'static AtomicUsize,
    sealed: bool,
}

const PAGE: usize = 4096;

impl Image {
    /// # Safety
    /// The library that holds `address` stays loaded.
    pub unsafe fn holding(address: usize) -> Option<Self> {
        library::holding(address, |library, code| {
            let first = |kind| library.segments(kind).next().map(|segment| segment.addresses);
            let dynamic = first(libc::PT_DYNAMIC)?;
            let (entries, count) =
                (ptr::with_exposed_provenance(dynamic.start), dynamic.len() / size_of::<Dyn>());
            Some(Self {
                base: library.bias,
                code: code.addresses,
                // SAFETY: that segment is an array of entries, and is mapped as long as the library is.
                dynamic: unsafe { slice::from_raw_parts(entries, count) },
                sealed: first(libc::PT_GNU_RELRO)
                    .map_or(0..0, |part| part.start / PAGE * PAGE..part.end / PAGE * PAGE),
            })
        })?
    }

    fn value(&self, tag: u64) -> Option<usize> {
        let mut entries = self.dynamic.iter().take_while(|entry| entry.d_tag != 0);
        entries.find(|entry| entry.d_tag == tag).map(|entry| entry.d_val as usize)
    }

    /// glibc adds the base to these entries as it loads a library, and other loaders don't.
    fn table<T>(&self, tag: u64) -> Option<*const T> {
        let value = self.value(tag)?;
        Some(ptr::with_exposed_provenance(if value < self.base { value + self.base } else { value }))
    }

    fn string(&self, offset: usize) -> Option<&'static CStr> {
        // SAFETY: the offset is one of the library's own, into its table of C strings.
        self.table::<c_char>(DT_STRTAB).map(|strings| unsafe { CStr::from_ptr(strings.add(offset)) })
    }

    pub fn soname(&self) -> Option<&'static CStr> {
        self.string(self.value(DT_SONAME)?)
    }

    pub fn imports(&self) -> impl Iterator<Item = Import> {
        let relocations = |(start, size)| {
            // SAFETY: the two entries give the place and the size of one array.
            Some(unsafe {
                slice::from_raw_parts(self.table::<Rela>(start)?, self.value(size)? / size_of::<Rela>())
            })
        };
        [(DT_JMPREL, DT_PLTRELSZ), (DT_RELA, DT_RELASZ)]
            .into_iter()
            .filter_map(relocations)
            .flatten()
            .filter(|relocation| matches!(r_type(relocation.r_info), R_X86_64_JUMP_SLOT | R_X86_64_GLOB_DAT))
            .filter_map(|relocation| self.import(relocation))
    }

    fn import(&self, relocation: &Rela) -> Option<Import> {
        let address = self.base + relocation.r_offset as usize;
        // SAFETY: a relocation of these types names a symbol of the table, and an aligned word.
        let (symbol, place) = unsafe {
            let symbol = &*self.table::<Sym>(DT_SYMTAB)?.add(r_sym(relocation.r_info) as usize);
            (symbol, AtomicUsize::from_ptr(ptr::with_exposed_provenance_mut(address)))
        };
        Some(Import {
            name: self.string(symbol.st_name as usize)?,
            place,
            sealed: self.sealed.contains(&address),
        })
    }
}

impl Import {
    /// Makes the library's calls go to `function`.
    ///
    /// # Safety
    /// `function` is a definition of this name, and no other thread redirects at the same time.
    pub unsafe fn redirect(&self, function: usize) -> io::Result<()> {
        let protect = |protection| {
            let page = self.place.as_ptr().map_addr(|address| address / PAGE * PAGE);
            // SAFETY: the page holds only data, and stays readable.
            let failed = self.sealed && unsafe { libc::mprotect(page.cast(), PAGE, protection) } != 0;
            if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        protect(libc::PROT_READ | libc::PROT_WRITE)?;
        self.place.store(function, SeqCst);
        protect(libc::PROT_READ)
    }
}
