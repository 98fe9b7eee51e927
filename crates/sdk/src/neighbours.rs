//! Our neighbours in the process: an earlier copy of the SDK, and the register library.
//!
//! A Python wheel may bring its own copy of the SDK into a process that has one. The later copy
//! then holds no state, and passes every call to the first.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;
use wavetap_preload::library::{self, Library};

static FIRST: OnceBox<Option<Library>> = OnceBox::new();

/// The copy that was loaded first, unless that is this one.
#[inline]
pub(crate) fn first() -> Option<&'static Library> {
    FIRST.get_or_init(find_first).as_ref()
}

#[cold]
fn find_first() -> Box<Option<Library>> {
    // The search goes by load order, so every copy gets the same answer.
    let path = library::definitions(c"wavetap_query_losses")
        .first()
        .and_then(|address| library::path_of(address.as_ptr()));
    Box::new(
        path.filter(|path| Some(path) != library::own_path().as_ref())
            .and_then(|path| Library::loaded(&path)),
    )
}

/// Where one export's calls go if there is an earlier copy.
pub(crate) struct Forward {
    name: &'static CStr,
    address: AtomicUsize,
}

impl Forward {
    pub const fn to(name: &'static str) -> Self {
        let Ok(name) = CStr::from_bytes_with_nul(name.as_bytes()) else {
            panic!("an export's name ends in a zero")
        };
        Self { name, address: AtomicUsize::new(0) }
    }

    #[inline]
    pub fn target(&self) -> Option<*const c_void> {
        let first = first()?;
        if self.address.load(Relaxed) == 0 {
            self.address.store(first.symbol(self.name)?.as_ptr().expose_provenance(), Relaxed);
        }
        Some(std::ptr::with_exposed_provenance(self.address.load(Relaxed)))
    }
}

/// Has every register library hand over the tables that it got before there was a tool.
pub(crate) fn replay_registrations() {
    for address in library::definitions(c"rocprofiler_register_invoke_nonpropagated_registrations") {
        // SAFETY: that function takes nothing and returns a status.
        unsafe { std::mem::transmute::<library::Address, unsafe extern "C" fn() -> u32>(address)() };
    }
}
