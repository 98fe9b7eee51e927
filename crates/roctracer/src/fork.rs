//! A forked child has none of our threads, and may have inherited a lock that one of them held.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

static GENERATION: AtomicU32 = AtomicU32::new(0);

/// Call this before taking any lock, or starting any thread, for the first time.
pub(crate) fn watch() {
    extern "C" fn in_child() {
        GENERATION.fetch_add(1, Relaxed);
    }
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if !WATCHING.swap(true, Relaxed) {
        wavetap_preload::process::in_forked_child(in_child);
    }
}

/// Differs between a process and its child.
pub(crate) fn generation() -> u32 {
    GENERATION.load(Relaxed)
}

/// `None` if the lock's holder seems to have stayed behind in the parent.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    if generation() == 0 {
        return Some(mutex.lock());
    }
    // Parking would use a table that is not safe across a fork.
    (0..500).find_map(|_| {
        mutex.try_lock().or_else(|| {
            std::thread::sleep(Duration::from_millis(1));
            None
        })
    })
}
