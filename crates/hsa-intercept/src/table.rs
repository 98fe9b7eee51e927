//! The runtime's function tables: reading them, and putting hooks into them.
//!
//! # Safety
//! An [`ApiTable`] points at ROCr's root table, which is static data of a library that we keep
//! loaded. No slot past a table's own size is touched.
#![allow(unsafe_code)]

mod early;
mod search;
mod startup;

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, Release};

use wavetap_abi::hsa::amd_ext;

pub use self::early::{before_old_runtime_starts, runtime_needs_variable};
pub use self::search::{Search, runtime_is_constructed, search};

/// The tables that the root table points to, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Core,
    AmdExt,
    FinalizerExt,
    ImageExt,
    Tools,
}

#[repr(C)]
struct Header {
    major: u32,
    /// ROCr calls this the minor version.
    bytes: u32,
    step: u32,
    reserved: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ApiTable(NonNull<Header>);

impl ApiTable {
    /// # Safety
    /// `root` is ROCr's `HsaApiTable`.
    pub unsafe fn new(root: NonNull<c_void>) -> Self {
        wavetap_preload::library::pin(root.as_ptr());
        Self(root.cast())
    }

    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// The slot of a function, named by its index in the newest layout, if this runtime has it.
    pub fn slot(self, part: Part, function: usize) -> Option<&'static AtomicUsize> {
        let (_, parts) = self.contents(0);
        let table = Self(NonNull::new(parts.get(part as usize)?.load(Relaxed) as *mut Header)?);
        // ROCr fills these two tables with stubs, and their headers only if the extension loads.
        let (major, slots) = table.contents(match part {
            Part::FinalizerExt => 6,
            Part::ImageExt => 13,
            _ => 0,
        });
        slots.get(if part == Part::AmdExt {
            amd_ext_position(major, slots.len(), function)?
        } else {
            function
        })
    }

    fn contents(self, least_slots: usize) -> (u32, &'static [AtomicUsize]) {
        // SAFETY: each table is a header that gives its size, followed by pointers. Other threads
        // only load those, and aligned words do not tear.
        unsafe {
            let header = self.0.as_ref();
            let count = (header.bytes as usize).saturating_sub(size_of::<Header>()) / size_of::<usize>();
            (header.major, std::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), count.max(least_slots)))
        }
    }
}

/// ROCm 5.3 and 5.6 put functions into the middle of the AMD table without a new major version.
fn amd_ext_position(major: u32, slots: usize, function: usize) -> Option<usize> {
    const SLOTS_OF_5_6: usize = 55;
    const INSERTED: usize = amd_ext::hsa_amd_memory_async_copy_on_engine;
    if major > 1 || slots >= SLOTS_OF_5_6 || function < INSERTED {
        return Some(function);
    }
    let last = slots.checked_sub(1)?;
    match function {
        amd_ext::hsa_amd_queue_cu_get_mask => Some(last),
        _ => function.checked_sub(2).filter(|&position| position >= INSERTED && position < last),
    }
}

const MOST_SLOTS: usize = 128;

/// The core and AMD tables as they were before our hooks. Absent functions are 0.
static ORIGINALS: [[AtomicUsize; MOST_SLOTS]; 2] = [const { [const { AtomicUsize::new(0) }; MOST_SLOTS] }; 2];

pub(crate) fn save_originals(table: ApiTable) {
    for (part, originals) in [Part::Core, Part::AmdExt].into_iter().zip(&ORIGINALS) {
        for (function, original) in originals.iter().enumerate() {
            original.store(table.slot(part, function).map_or(0, |slot| slot.load(Relaxed)), Release);
        }
    }
}

/// Replaces a function, if the runtime has it.
pub(crate) fn hook(table: ApiTable, part: Part, function: usize, hook: *const ()) {
    if let Some(slot) = table.slot(part, function).filter(|slot| slot.load(Relaxed) != 0) {
        slot.store(hook as usize, Release);
    }
}

/// The runtime's own function, if it has it.
///
/// # Safety
/// `F` is that function's pointer type.
#[inline(always)]
pub(crate) unsafe fn original<F: Copy>(part: Part, function: usize) -> Option<F> {
    const { assert!(size_of::<Option<F>>() == size_of::<usize>()) };
    let address = ORIGINALS[part as usize][function].load(Relaxed);
    // SAFETY: a function pointer that may be null is one word, and the caller vouches for its type.
    unsafe { std::mem::transmute_copy(&address) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_found_in_each_release_of_the_amd_table() {
        let positions = |major, slots| {
            [
                amd_ext::hsa_amd_signal_wait_any,
                amd_ext::hsa_amd_memory_copy_engine_status,
                amd_ext::hsa_amd_signal_create,
                amd_ext::hsa_amd_spm_acquire,
                amd_ext::hsa_amd_queue_cu_get_mask,
                amd_ext::hsa_amd_portable_export_dmabuf,
            ]
            .map(|function| amd_ext_position(major, slots, function))
        };
        assert_eq!(positions(1, 48), [Some(9), None, Some(31), None, Some(47), None]);
        assert_eq!(positions(1, 51), [Some(9), None, Some(31), Some(47), Some(50), None]);
        assert_eq!(positions(1, 55), [9, 17, 33, 49, 52, 53].map(Some));
        assert_eq!(positions(2, 76), [9, 17, 33, 49, 52, 53].map(Some));
    }
}
