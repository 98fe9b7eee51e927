//! Internal correlation ids: which call caused what.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Ids {
    pub internal: u64,
    /// The id of the traced call that encloses it on its thread, or 0.
    pub ancestor: u64,
}

/// Ids count from 1 across the process.
#[inline]
pub(crate) fn fresh() -> Ids {
    static LAST: CachePadded<AtomicU64> = CachePadded::new(AtomicU64::new(0));
    Ids { internal: LAST.fetch_add(1, Relaxed) + 1, ancestor: 0 }
}
