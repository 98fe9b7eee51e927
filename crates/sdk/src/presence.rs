//! Which threads are inside a tool's callbacks, so that its finaliser does not run beside them.
//!
//! Entering costs two plain stores. The finaliser pays for the ordering instead.

use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU32, compiler_fence};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use crate::context::Context;
use crate::life;

/// The handle of the tool that a thread is in, or 0.
type Place = &'static CachePadded<AtomicU32>;

static ALL: Mutex<Vec<Place>> = Mutex::new(Vec::new());
static UNUSED: Mutex<Vec<Place>> = Mutex::new(Vec::new());

struct Own(Place);

impl Default for Own {
    fn default() -> Self {
        let unused = UNUSED.lock().pop();
        Self(unused.unwrap_or_else(|| {
            let place: Place = Box::leak(Box::default());
            ALL.lock().push(place);
            place
        }))
    }
}

impl Drop for Own {
    fn drop(&mut self) {
        if !life::is_inert() {
            self.0.store(0, Release);
            UNUSED.lock().push(self.0);
        }
    }
}

wavetap_preload::per_thread! { static OWN: Own; }

/// Runs a callback of the context's tool, unless that tool is being finalized.
#[inline(always)]
pub(crate) fn enter<R>(context: &Context, callback: impl FnOnce() -> R) -> Option<R> {
    OWN.with(|Own(place)| {
        let outer = place.load(Relaxed);
        place.store(context.client, Relaxed);
        compiler_fence(SeqCst);
        let result = (!context.is_closed()).then(|| crate::call::as_tool(callback));
        place.store(outer, Release);
        result
    })
}

/// Waits until no other thread is in a callback of a tool whose contexts have just been closed.
/// One may be stuck on a lock of the caller's, so the wait has an end.
pub(crate) fn await_absence(client: u32, patience: Duration) {
    let own = OWN.with(|own| own.0);
    let others: Vec<_> = ALL.lock().iter().copied().filter(|place| !std::ptr::eq(*place, own)).collect();
    let started = Instant::now();
    let mut present = !others.is_empty();
    while present && started.elapsed() < patience {
        // The store of a thread that has just found its context open is visible long before this ends.
        std::thread::sleep(Duration::from_micros(100));
        present = others.iter().any(|place| place.load(SeqCst) == client);
    }
}
