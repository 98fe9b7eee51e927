//! Going on when the process has no memory left. Rust aborts if an allocation fails, so none may.
//!
//! A library declares a reserve with [`reserve_memory!`](crate::reserve_memory), which serves what
//! `malloc` refuses. That is enough for all that grows only with the runtime's own objects, since the
//! runtime can make no more of those either. Whatever else can grow without bound asks [`may_grow`]
//! or uses [`try_reserve`], on the cold path that would allocate, and counts what it has to drop.

mod heap;
mod reserve;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

#[doc(hidden)]
pub use self::heap::Heap;
use crate::time::now_ns;

/// The shortage is over once `malloc` gives this much.
const PLENTY_BYTES: usize = 1 << 20;
/// A refused `malloc` makes several system calls, so it is not asked for each event.
const RETRY_NS: u64 = 10_000_000;
/// A vector this small may grow in the reserve.
const SMALL_BYTES: usize = 16 << 10;

/// 0 while there is no shortage, and else the time at which to look again.
static NEXT_TRY_NS: AtomicU64 = AtomicU64::new(0);

/// Makes the library's allocations fall back on a reserve of that many MiB. It is part of the
/// library's image, and takes only addresses until it is used.
///
/// The library also stops relying on libc where that would abort or hang it: for the destructors of
/// thread-locals, and at cancellation points.
#[macro_export]
macro_rules! reserve_memory {
    ($mebibytes:literal MiB) => {
        #[global_allocator]
        static HEAP: $crate::memory::Heap<{ $mebibytes << 20 }> = $crate::memory::Heap::new();

        $crate::own_thread_destructors!();
        $crate::no_cancellation_points!();
    };
}

/// False from the moment that this library is refused memory until there is plenty again.
#[inline]
pub fn may_grow() -> bool {
    NEXT_TRY_NS.load(Relaxed) == 0 || has_recovered()
}

#[cold]
fn has_recovered() -> bool {
    if now_ns() < NEXT_TRY_NS.load(Relaxed) {
        return false;
    }
    let recovered = heap::malloc_gives(PLENTY_BYTES);
    NEXT_TRY_NS.store(if recovered { 0 } else { now_ns() + RETRY_NS }, Relaxed);
    recovered
}

/// The next to ask looks at once, so that a single refusal costs no record.
fn note_fallback() {
    let _ = NEXT_TRY_NS.compare_exchange(0, 1, Relaxed, Relaxed);
}

/// For memory that was asked of the system directly, and refused.
pub fn note_refusal() {
    NEXT_TRY_NS.store(now_ns() + RETRY_NS, Relaxed);
}

/// Tells the user, once, why something is missing.
#[cold]
pub fn report_loss() {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if !REPORTED.swap(true, Relaxed) {
        crate::report!("out of memory: the program goes on, and what cannot be recorded is counted");
    }
}

/// Makes room for `more` items, and returns whether it could. Unlike the vector's own method, it leaves
/// the reserve to those who can't do without.
#[inline(always)]
#[must_use]
pub fn try_reserve<T>(items: &mut Vec<T>, more: usize) -> bool {
    items.capacity() - items.len() >= more || grow(items, more)
}

#[cold]
#[inline(never)]
fn grow<T>(items: &mut Vec<T>, more: usize) -> bool {
    let needed = items.len().saturating_add(more);
    if needed.saturating_mul(size_of::<T>()) <= SMALL_BYTES {
        items.reserve(more);
        return true;
    }
    let Some(mut larger) =
        may_grow().then(|| heap::vector_from_malloc(needed.max(2 * items.capacity()))).flatten()
    else {
        return false;
    };
    larger.append(items);
    *items = larger;
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_keeps_its_items_whether_it_can_grow_or_not() {
        let mut items = vec![1u64, 2, 3];
        for (more, can) in [(100, true), (100_000, true), (1 << 58, false), (usize::MAX, false)] {
            assert_eq!(try_reserve(&mut items, more), can);
            assert_eq!((&items[..], items.capacity() - 3 >= more), (&[1, 2, 3][..], can));
        }
    }
}
