//! The life of the runtime under our hooks: attach, shut down, start again, fork.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, AtomicU64, AtomicUsize};

use once_cell::race::OnceBox;

use wavetap_preload::process;

use crate::{
    ApiTable, Interest, Listener, Losses, agents, code_object, flight, harvest, hooks, queues, runtime,
    table, timer, watch,
};

pub(crate) struct Counters {
    pub unfinished_dispatches: AtomicU64,
    pub untimed_dispatches: AtomicU64,
    pub untraced_dispatches: AtomicU64,
    pub untraced_queues: AtomicU64,
}

pub(crate) static LOSSES: Counters = Counters {
    unfinished_dispatches: AtomicU64::new(0),
    untimed_dispatches: AtomicU64::new(0),
    untraced_dispatches: AtomicU64::new(0),
    untraced_queues: AtomicU64::new(0),
};

static LISTENER: OnceBox<&'static dyn Listener> = OnceBox::new();
static DISPATCHES: AtomicU8 = AtomicU8::new(Interest::None as u8);
static COPIES: AtomicU8 = AtomicU8::new(Interest::None as u8);
/// The greater of those two.
static INTEREST: AtomicU8 = AtomicU8::new(Interest::None as u8);
/// The address of the table that has our hooks, or 0.
static TABLE: AtomicUsize = AtomicUsize::new(0);
/// While this is false, every hook passes straight through.
static ATTACHED: AtomicBool = AtomicBool::new(false);
/// This process was forked from one whose runtime was up. That runtime is dead here.
static FORKED: AtomicBool = AtomicBool::new(false);
/// The `hsa_init` calls not yet matched by `hsa_shut_down`. Too low after a late attach.
static REFERENCES: AtomicI64 = AtomicI64::new(0);
static LATE: AtomicBool = AtomicBool::new(false);
static SHUTTING_DOWN: AtomicBool = AtomicBool::new(false);

/// Names the one listener of the process. Later calls do nothing.
pub fn set_listener(listener: &'static dyn Listener) {
    if LISTENER.set(Box::new(listener)).is_ok() {
        process::in_forked_child(after_fork);
    }
}

#[inline]
pub(crate) fn listener() -> Option<&'static dyn Listener> {
    LISTENER.get().copied()
}

/// Takes effect for everything that is submitted after it returns, and never waits for the GPU.
/// Calls must not overlap.
pub fn set_interest(dispatches: Interest, copies: Interest) {
    INTEREST.store(dispatches.max(copies) as u8, SeqCst);
    DISPATCHES.store(dispatches as u8, SeqCst);
    COPIES.store(copies as u8, SeqCst);
}

/// Starts the thread that collects dispatches, if there is a runtime and any interest in them.
pub fn start_harvesting() {
    if interest() != Interest::None && is_attached() {
        timer::start();
    }
}

#[inline]
pub(crate) fn interest() -> Interest {
    match INTEREST.load(Acquire) {
        0 => Interest::None,
        1 => Interest::Later,
        _ => Interest::Now,
    }
}

#[inline]
pub(crate) fn wants_dispatches() -> bool {
    DISPATCHES.load(Acquire) == Interest::Now as u8
}

#[inline]
pub(crate) fn wants_copies() -> bool {
    COPIES.load(Acquire) == Interest::Now as u8
}

#[inline]
pub fn is_attached() -> bool {
    ATTACHED.load(Acquire)
}

/// Whether this process was forked from one whose runtime was up.
pub fn is_forked_child() -> bool {
    FORKED.load(Relaxed)
}

/// Whether a call of `hsa_shut_down` that may be the last is under way.
pub(crate) fn shutting_down() -> bool {
    SHUTTING_DOWN.load(SeqCst)
}

pub fn losses() -> Losses {
    Losses {
        unfinished_dispatches: LOSSES.unfinished_dispatches.load(Relaxed),
        untimed_dispatches: LOSSES.untimed_dispatches.load(Relaxed),
        untraced_dispatches: LOSSES.untraced_dispatches.load(Relaxed),
        untraced_queues: LOSSES.untraced_queues.load(Relaxed),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attached {
    Now,
    /// This table has our hooks already: it came in by two ways.
    Already,
    /// Another copy of the runtime has them. One process's queues can be held for only one.
    OtherRuntime,
}

/// Hooks the runtime. `late` says that its first `hsa_init` may have returned already.
pub fn attach(table: ApiTable, late: bool) -> Attached {
    match TABLE.compare_exchange(0, table.address(), SeqCst, SeqCst) {
        Ok(_) => {}
        Err(address) if address == table.address() => {
            // We found the table ourselves while the runtime was still starting, after all.
            if !late && is_attached() && LATE.swap(false, SeqCst) {
                agents::identify();
            }
            return Attached::Already;
        }
        Err(_) => return Attached::OtherRuntime,
    }
    table::save_originals(table);
    REFERENCES.store(1, SeqCst);
    LATE.store(late, SeqCst);
    agents::identify();
    ATTACHED.store(true, Release);
    hooks::install(table);
    runtime::enable_copy_profiling();
    if late {
        code_object::find_all();
    }
    start_harvesting();
    Attached::Now
}

pub(crate) fn initialised_again() {
    REFERENCES.fetch_add(1, SeqCst);
}

/// Runs `shut_down`, the runtime's call, and lets go of the runtime if that was the last one.
pub(crate) fn shut_down<R>(shut_down: impl FnOnce() -> R) -> R {
    if REFERENCES.fetch_sub(1, SeqCst) > 1 {
        return shut_down();
    }
    harvest::drain();
    let surely_last = !LATE.load(SeqCst);
    if surely_last {
        harvest::write_off();
        code_object::unload_all();
    }
    SHUTTING_DOWN.store(true, SeqCst);
    queues::all().for_each(timer::await_leaving);
    harvest::set_paused(true);
    if surely_last {
        flight::retire_signals(runtime::destroy_signal);
    }
    let result = shut_down();
    if runtime::system_ticks_per_second().is_none() {
        // The runtime has put its own functions back, and will offer its table again if it restarts.
        ATTACHED.store(false, SeqCst);
        harvest::forget_all();
        queues::forget_all();
        agents::forget_all();
        watch::forget_all();
        flight::retire_signals(drop);
        code_object::unload_all();
        TABLE.store(0, SeqCst);
    }
    harvest::set_paused(false);
    SHUTTING_DOWN.store(false, SeqCst);
    timer::wake();
    result
}

extern "C" fn after_fork() {
    timer::forget_thread();
    if ATTACHED.swap(false, SeqCst) {
        FORKED.store(true, SeqCst);
    }
}
