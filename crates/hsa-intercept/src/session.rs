//! The life of the runtime under our hooks: attach, shut down, start again, fork.

use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, AtomicU64, AtomicUsize};

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_preload::library::Library;
use wavetap_preload::process;

use crate::runtime::{self, Agent};
use crate::{
    ApiTable, Interest, Listener, Losses, code_object, flight, harvest, hooks, queues, table, timer, watch,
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
/// An [`Interest`], or `STOPPED`.
static INTEREST: AtomicU8 = AtomicU8::new(Interest::None as u8);
const STOPPED: u8 = 3;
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
/// The runtime's agents and the listener's ids for them.
static AGENTS: Mutex<Vec<(Agent, u64)>> = Mutex::new(Vec::new());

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

/// Takes effect for every doorbell that is rung after it returns. It never waits for the GPU.
pub fn set_interest(interest: Interest) {
    let _ = INTEREST.fetch_update(SeqCst, SeqCst, |old| (old != STOPPED).then_some(interest as u8));
}

/// No later dispatch is traced. The signals of those in flight are still looked after.
pub fn stop_for_good() {
    let _ = INTEREST.fetch_update(SeqCst, SeqCst, |old| (old != Interest::None as u8).then_some(STOPPED));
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
        1 | STOPPED => Interest::Later,
        _ => Interest::Now,
    }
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

/// Whether an HSA runtime has started in this process, with or without our hooks.
pub fn runtime_is_up() -> bool {
    let library = Library::loaded(Path::new("libhsa-runtime64.so.1"));
    library.and_then(|library| library.symbol(c"hsa_system_get_info")).is_some_and(runtime::is_up)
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
        Err(address) if address == table.address() => return Attached::Already,
        Err(_) => return Attached::OtherRuntime,
    }
    table::save_originals(table);
    REFERENCES.store(1, SeqCst);
    LATE.store(late, SeqCst);
    identify_agents();
    ATTACHED.store(true, Release);
    hooks::install(table);
    runtime::enable_copy_profiling();
    if late {
        code_object::find_all();
    }
    start_harvesting();
    Attached::Now
}

fn identify_agents() {
    let agents = Agent::all();
    let facts: Vec<_> = agents.iter().map(|agent| agent.facts()).collect();
    let identities = listener().map(|listener| listener.identify(&facts)).unwrap_or_default();
    let all = || agents.iter().copied().zip(identities.iter().copied());
    *AGENTS.lock() = all().map(|(agent, identity)| (agent, identity.id)).collect();
    harvest::set_gpus(all().zip(&facts).filter(|(_, facts)| facts.is_gpu).map(|(gpu, _)| gpu));
}

/// The listener's id of an agent, or 0.
pub(crate) fn agent_id(agent: Agent) -> u64 {
    AGENTS.lock().iter().find(|(known, _)| *known == agent).map_or(0, |&(_, id)| id)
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
    timer::without_touching_queues(|| SHUTTING_DOWN.store(true, SeqCst));
    harvest::set_paused(true);
    if surely_last {
        flight::destroy_signals();
    }
    let result = shut_down();
    if runtime::system_ticks_per_second().is_none() {
        // The runtime has put its own functions back, and will offer its table again if it restarts.
        ATTACHED.store(false, SeqCst);
        harvest::forget_all();
        queues::forget_all();
        watch::forget_all();
        flight::forget_signals();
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
