//! Lets one thread at a time call the SDK.
//!
//! This is no ordinary mutex, because tools start up while it is held. One may fork, so the lock
//! holds the process id and a child finds it free. One may wait for a thread that is waiting here,
//! if only for the loader's lock, so nobody waits for ever.

use std::cell::Cell;
use std::process;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use wavetap_preload::thread::Bell;

/// The process in which a thread has the turn, or 0.
static HOLDER: AtomicU32 = AtomicU32::new(0);
static RELEASED: Bell = Bell::new();

thread_local! {
    static INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as being inside the library.
pub struct Visit(());

impl Visit {
    /// Gives `None` on re-entry.
    pub fn begin() -> Option<Self> {
        (!INSIDE.replace(true)).then(|| Self(()))
    }

    pub fn wait_for_turn(&self, patience: Duration) -> Option<Turn> {
        let deadline = Instant::now() + patience;
        loop {
            let (ticket, process) = (RELEASED.ticket(), process::id());
            if HOLDER.swap(process, SeqCst) != process {
                return Some(Turn(()));
            }
            RELEASED.wait(ticket, Some(deadline.checked_duration_since(Instant::now())?));
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        INSIDE.set(false);
    }
}

/// The right to call the SDK.
pub struct Turn(());

impl Drop for Turn {
    fn drop(&mut self) {
        HOLDER.store(0, SeqCst);
        RELEASED.ring();
    }
}
