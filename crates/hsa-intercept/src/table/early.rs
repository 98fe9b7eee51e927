//! A last word before ROCr 5 starts, which finds its tools only through a variable.
#![allow(unsafe_code)]

use std::mem::transmute;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use once_cell::race::OnceBox;
use wavetap_abi::hsa::core;
use wavetap_preload::boundary;
use wavetap_preload::library::{self, Address};

use super::{ApiTable, Part, search};
use crate::runtime::Status;

type Init = unsafe extern "C" fn() -> Status;

static ORIGINAL: AtomicUsize = AtomicUsize::new(0);
static PREPARE: OnceBox<fn()> = OnceBox::new();

/// A function of the loaded runtime, if that is older than ROCm 5.6.
fn old_runtime() -> Option<Address> {
    let exported = *library::definitions(c"hsa_system_get_info").first()?;
    library::definitions(c"hsa_amd_portable_export_dmabuf").is_empty().then_some(exported)
}

pub fn runtime_needs_variable() -> bool {
    old_runtime().is_some()
}

fn old_table() -> Option<ApiTable> {
    let exported = old_runtime()?;
    // Its constructors fill the table in. This runs them, if their turn comes after ours.
    library::pin(exported.as_ptr());
    search::candidates(exported).into_iter().find(|&table| search::is_called_through(table, exported))
}

/// Has a loaded ROCr 5 call `prepare` at the start of `hsa_init`.
pub fn before_old_runtime_starts(prepare: fn()) {
    unsafe extern "C" fn init() -> Status {
        boundary((), || PREPARE.get().into_iter().for_each(|prepare| prepare()));
        // SAFETY: this stands in the slot whose function was saved.
        unsafe { transmute::<usize, Init>(ORIGINAL.load(SeqCst))() }
    }
    let Some(slot) = old_table().and_then(|table| table.slot(Part::Core, core::hsa_init)) else { return };
    if PREPARE.set(Box::new(prepare)).is_ok() {
        ORIGINAL.store(slot.load(SeqCst), SeqCst);
        slot.store(init as Init as usize, SeqCst);
    }
}
