//! Slows producers down while a lossless buffer is overfull, so that memory stays bounded.
//!
//! A consumer may be stuck on a lock that the waiting producer holds, the program's or HIP's. A
//! wait therefore ends when the consumer stops making progress, and the buffer may then hold twice
//! as much before the next one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use super::Patience;
use crate::threads;

const LEAST_PATIENCE: Duration = Duration::from_millis(250);
const MOST_PATIENCE: Duration = Duration::from_secs(30);

static CONGESTED: AtomicBool = AtomicBool::new(false);

pub(super) fn note_congestion() {
    CONGESTED.store(true, Relaxed);
}

/// Call this where a producer holds none of our locks.
#[inline]
pub(crate) fn pace() {
    if CONGESTED.load(Relaxed) {
        wait_for_consumers();
    }
}

#[cold]
fn wait_for_consumers() {
    if threads::is_ours() {
        return;
    }
    for buffer in super::all() {
        let contents = buffer.contents();
        let has_room = || contents.budget.used() <= contents.budget.size() + contents.slack.load(Relaxed);
        if has_room() || !buffer.has_thread() {
            continue;
        }
        buffer.deliver_soon();
        // A consumer that is merely slow has shown how long a batch takes it.
        let patience = Duration::from_nanos(2 * contents.last_batch_ns.load(Relaxed))
            .clamp(LEAST_PATIENCE, MOST_PATIENCE);
        if !contents.wait_until(Patience::WhileMoving(patience), has_room) {
            contents.slack.store(2 * contents.budget.used(), Relaxed);
        }
    }
    CONGESTED.store(false, SeqCst);
}
