//! Runs the registration once, and holds other threads back meanwhile so that no mark is lost.
//!
//! This is no ordinary once-cell, because tools start up inside it. One may call roctx itself, fork,
//! or wait for a thread that is waiting here.

use std::process;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::time::{Duration, Instant};

use wavetap_preload::thread::{self, Bell};
use wavetap_preload::{boundary, report};

const PATIENCE: Duration = Duration::from_secs(5);
const UNUSED: u64 = 0;
const DONE: u64 = u64::MAX;

/// In between those two: the ids of the process and of the thread that is registering.
static STATE: AtomicU64 = AtomicU64::new(UNUSED);
static FINISHED: Bell = Bell::new();

#[inline(always)]
pub(crate) fn once(register: fn()) {
    if STATE.load(Acquire) != DONE {
        run_or_wait(register);
    }
}

#[cold]
#[inline(never)]
fn run_or_wait(register: fn()) {
    let this = u64::from(process::id()) << 32 | u64::from(thread::id());
    match STATE.compare_exchange(UNUSED, this, SeqCst, SeqCst) {
        Ok(_) => thread::keeping_errno(|| boundary((), register)),
        Err(owner) if owner == this => return,
        Err(owner) if owner >> 32 == this >> 32 => wait(),
        // It is done, or this is a forked child and the registering thread was left in the parent.
        Err(_) => {}
    }
    STATE.store(DONE, SeqCst);
    FINISHED.ring();
}

fn wait() {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let ticket = FINISHED.ticket();
        if STATE.load(SeqCst) == DONE {
            return;
        }
        let Some(left) = deadline.checked_duration_since(Instant::now()) else {
            report!("tools have been starting for over {PATIENCE:?}; roctx goes on untraced until they have");
            return;
        };
        FINISHED.wait(ticket, Some(left));
    }
}
