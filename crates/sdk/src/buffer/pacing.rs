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

const PATIENCE: Patience = Patience::WhileMoving(Duration::from_millis(250));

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
        if has_room() {
            continue;
        }
        buffer.deliver_soon();
        if !contents.wait_until(PATIENCE, has_room) {
            contents.slack.store(2 * contents.budget.used(), Relaxed);
        }
    }
    CONGESTED.store(false, SeqCst);
}
