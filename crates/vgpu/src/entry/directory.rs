//! Listing the topology's folders of numbered entries: `nodes`, and a node's links, caches and banks.
//!
//! The caller gets a real stream of another folder, so that libc's other functions accept it, and
//! `readdir` gives it our entries.
//!
//! # Safety
//! Each export has the contract of libc's function of that name.

use std::cell::UnsafeCell;
use std::ffi::{c_char, c_int};
use std::ptr;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use libc::{DIR, dirent64};

use super::files::topology_of;
use super::{answer, text};
use crate::{Errno, settings, topology};

struct Listing {
    /// Null while the listing is free.
    stream: AtomicPtr<DIR>,
    next: AtomicUsize,
    count: AtomicUsize,
    entry: UnsafeCell<dirent64>,
}

// SAFETY: `entry` is touched only through its stream, which one thread reads at a time.
unsafe impl Sync for Listing {}

static LISTINGS: [Listing; 16] = [const {
    let entry = dirent64 { d_ino: 1, d_off: 0, d_reclen: 0, d_type: libc::DT_DIR, d_name: [0; 256] };
    Listing {
        stream: AtomicPtr::new(ptr::null_mut()),
        next: AtomicUsize::new(0),
        count: AtomicUsize::new(0),
        entry: UnsafeCell::new(entry),
    }
}; 16];

impl Listing {
    fn of(stream: *mut DIR) -> Option<&'static Self> {
        LISTINGS.iter().find(|listing| !stream.is_null() && listing.stream.load(SeqCst) == stream)
    }

    fn open(path: &str) -> Result<*mut DIR, Errno> {
        let count = topology_of(settings()?).numbered_entries(path).ok_or(Errno(libc::ENOENT))?;
        // SAFETY: the path is a C string.
        let stream = unsafe { opendir(c"/".as_ptr()) };
        if stream.is_null() {
            return Err(std::io::Error::last_os_error().into());
        }
        let claim = |listing: &&Self| {
            listing.stream.compare_exchange(ptr::null_mut(), stream, SeqCst, SeqCst).is_ok()
        };
        let Some(listing) = LISTINGS.iter().find(claim) else {
            // SAFETY: the stream was opened above, and nobody else has it.
            unsafe { closedir(stream) };
            return Err(Errno(libc::EMFILE));
        };
        listing.next.store(0, SeqCst);
        listing.count.store(count, SeqCst);
        Ok(stream)
    }

    fn read(&self) -> Result<*mut dirent64, Errno> {
        let number = self.next.fetch_add(1, SeqCst);
        if number >= self.count.load(SeqCst) {
            return Ok(ptr::null_mut());
        }
        // SAFETY: the entry last returned is dead once its stream is read again.
        let name = unsafe { &mut (*self.entry.get()).d_name };
        name.iter_mut().zip(format!("{number}\0").bytes()).for_each(|(place, byte)| *place = byte as c_char);
        Ok(self.entry.get())
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn opendir(path: *const c_char) -> *mut DIR {
    // SAFETY: the caller passes a C string.
    match unsafe { text(path) }.and_then(topology::relative) {
        Some(path) => answer(ptr::null_mut(), || Listing::open(path)),
        // SAFETY: libc's signature, and the caller's argument.
        None => unsafe { next!(opendir: fn(*const c_char) -> *mut DIR)(path) },
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn readdir64(stream: *mut DIR) -> *mut dirent64 {
    match Listing::of(stream) {
        Some(listing) => answer(ptr::null_mut(), || listing.read()),
        // SAFETY: libc's signature, and the caller's argument.
        None => unsafe { next!(readdir64: fn(*mut DIR) -> *mut dirent64)(stream) },
    }
}

/// On a 64-bit system the two kinds of entry are the same.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn readdir(stream: *mut DIR) -> *mut dirent64 {
    match Listing::of(stream) {
        Some(listing) => answer(ptr::null_mut(), || listing.read()),
        // SAFETY: libc's signature, and the caller's argument.
        None => unsafe { next!(readdir: fn(*mut DIR) -> *mut dirent64)(stream) },
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn closedir(stream: *mut DIR) -> c_int {
    if let Some(listing) = Listing::of(stream) {
        listing.stream.store(ptr::null_mut(), SeqCst);
    }
    // SAFETY: libc's signature, and the caller's argument.
    unsafe { next!(closedir: fn(*mut DIR) -> c_int)(stream) }
}
