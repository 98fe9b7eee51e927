//! The life of tools: configure, initialize, finalize.
//!
//! Tools are set up in a *window*, the only time at which contexts and buffers can be made. The
//! first window opens when a runtime offers its table or a tool forces it; a tool that comes later
//! gets one of its own. No lock is held while tool code runs.

use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use wavetap_abi::sdk::rocprofiler_client_id_t;
use wavetap_hsa_intercept as intercept;
use wavetap_preload::thread::cancellation::Uncancellable;
use wavetap_preload::{boundary, env, process, thread};

use crate::foreign::{Configure, Hooks};
use crate::status::{LOCKED, Result, require};
use crate::{buffer, code_object, context, deferred, discovery, hsa, losses, neighbours};

/// As `rocprofiler_is_initialized` and `rocprofiler_is_finalized` give them.
const BEFORE: i32 = 0;
const DURING: i32 = -1;
const AFTER: i32 = 1;

static INITIALIZED: AtomicI32 = AtomicI32::new(BEFORE);
static FINALIZED: AtomicI32 = AtomicI32::new(BEFORE);
/// The thread that has a window open, or 0.
static WINDOW: AtomicU32 = AtomicU32::new(0);
/// The tool whose code that thread is running.
static CONFIGURING: AtomicU32 = AtomicU32::new(0);
/// The thread that is having earlier tables handed over again, or 0.
static REPLAYING: AtomicU32 = AtomicU32::new(0);
/// This is a forked child, and the tools are its parent's.
static INERT: AtomicBool = AtomicBool::new(false);

struct Client {
    configure: Configure,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Found,
    Configured(Hooks),
    Live(Hooks),
    /// It has opted out, thrown from its set-up, or is being finalized.
    Gone,
    Finalized,
}

/// A client's handle is its position here plus one.
static CLIENTS: Mutex<Vec<Client>> = Mutex::new(Vec::new());

pub(crate) fn initialized() -> i32 {
    if WINDOW.load(SeqCst) != 0 { DURING } else { INITIALIZED.load(SeqCst) }
}

pub(crate) fn finalized() -> i32 {
    FINALIZED.load(SeqCst)
}

#[inline]
pub(crate) fn is_inert() -> bool {
    INERT.load(Relaxed)
}

pub(crate) fn is_ending() -> bool {
    finalized() != BEFORE || is_inert()
}

pub(crate) fn is_over() -> bool {
    finalized() == AFTER || is_inert()
}

pub(crate) fn is_replaying() -> bool {
    REPLAYING.load(SeqCst) == thread::id()
}

/// The tool that is being set up. Outside a window, configuration is locked.
pub(crate) fn configuring_client() -> Result<u32> {
    require(WINDOW.load(Acquire) != 0 && !is_inert(), LOCKED).map(|()| CONFIGURING.load(Acquire))
}

/// Handle 0 is nobody's.
pub(crate) fn has_been_finalized(handle: u32) -> bool {
    handle
        .checked_sub(1)
        .is_some_and(|index| matches!(CLIENTS.lock()[index as usize].stage, Stage::Finalized))
}

/// For what may also be set up before the first window.
pub(crate) fn require_window_or_earlier() -> Result {
    require(initialized() != AFTER && !is_ending(), LOCKED)
}

/// Sets the tools up, unless that has begun already.
pub(crate) fn start() {
    let waiting =
        || CLIENTS.lock().iter().any(|client| matches!(client.stage, Stage::Found | Stage::Configured(_)));
    if INITIALIZED.load(SeqCst) == BEFORE || (!is_ending() && WINDOW.load(SeqCst) == 0 && waiting()) {
        let _ = set_up(None);
    }
}

/// A GPU runtime is starting in this process.
pub(crate) fn runtime_starts() {
    // A child that was forked before its parent used the GPU now does so itself, and has its own
    // copy of every tool to trace it with.
    if !intercept::is_forked_child() && INERT.swap(false, SeqCst) {
        buffer::restart_in_child();
    }
    start();
}

pub(crate) fn force(tool: Option<Configure>) -> Result {
    require(!is_ending(), LOCKED)?;
    let first = INITIALIZED.load(SeqCst) == BEFORE;
    require(set_up(tool)? > 0 || first, LOCKED)?;
    // Runtimes that start from now on find us, and those that did not are offered again.
    boundary((), || {
        env::set("ROCPROFILER_REGISTER_FORCE_LOAD", "1".as_ref());
        hsa::variable::extend();
        REPLAYING.store(thread::id(), SeqCst);
        neighbours::replay_registrations();
        REPLAYING.store(0, SeqCst);
        hsa::attach_if_missed();
    });
    Ok(())
}

/// Runs a window for the tools that are new, and returns their number.
fn set_up(forced: Option<Configure>) -> Result<usize> {
    require(WINDOW.load(SeqCst) != thread::id(), LOCKED)?;
    let _pending = Uncancellable::begin();
    // The handler must be there before a tool can start a thread that forks.
    static FORK_HOOKED: AtomicBool = AtomicBool::new(false);
    if !FORK_HOOKED.swap(true, SeqCst) {
        process::in_forked_child(after_fork);
    }
    let found = boundary(Vec::new(), discovery::tools);
    let _window = Window::open()?;
    let count = forced.into_iter().chain(found).filter(|&configure| add_client(configure)).count();

    let found = |client: &Client| matches!(client.stage, Stage::Found).then_some(client.configure);
    while let Some((handle, configure)) = next_to_set_up(found) {
        static NEXT_PRIORITY: AtomicU32 = AtomicU32::new(0);
        let hooks = configure.call(NEXT_PRIORITY.load(SeqCst), handle);
        NEXT_PRIORITY.fetch_add(u32::from(!hooks.is_some_and(|hooks| hooks.is_ours)), SeqCst);
        set_stage(handle, hooks.map_or(Stage::Gone, Stage::Configured));
    }
    let configured =
        |client: &Client| if let Stage::Configured(hooks) = client.stage { Some(hooks) } else { None };
    while let Some((handle, hooks)) = next_to_set_up(configured) {
        set_stage(handle, Stage::Live(hooks));
        hooks.initialize(finalize_on_request);
        tracing::info!("tool {handle} is initialized");
    }
    CONFIGURING.store(0, SeqCst);
    boundary((), crate::intercept::catch_up);
    Ok(count)
}

/// Returns whether it is new.
fn add_client(configure: Configure) -> bool {
    let mut clients = CLIENTS.lock();
    let new = clients.iter().all(|client| client.configure != configure);
    clients.extend(new.then_some(Client { configure, stage: Stage::Found }));
    new
}

/// Makes the first client that `ready` accepts the one that is being set up.
fn next_to_set_up<T>(ready: impl Fn(&Client) -> Option<T>) -> Option<(u32, T)> {
    let next = (1..).zip(&*CLIENTS.lock()).find_map(|(handle, client)| Some((handle, ready(client)?)));
    next.inspect(|&(handle, _)| CONFIGURING.store(handle, SeqCst))
}

fn set_stage(handle: u32, stage: Stage) -> Stage {
    std::mem::replace(&mut CLIENTS.lock()[handle as usize - 1].stage, stage)
}

struct Window;

impl Window {
    /// Another thread's window may be waiting for this thread, so the wait has an end.
    fn open() -> Result<Self> {
        let started = Instant::now();
        while WINDOW.compare_exchange(0, thread::id(), SeqCst, SeqCst).is_err() {
            require(started.elapsed() < Duration::from_secs(5), LOCKED)?;
            std::thread::sleep(Duration::from_millis(1));
        }
        let _ = INITIALIZED.compare_exchange(BEFORE, DURING, SeqCst, SeqCst);
        Ok(Self)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // A tool that is still being set up has thrown.
        if let thrower @ 1.. = CONFIGURING.swap(0, SeqCst) {
            set_stage(thrower, Stage::Gone);
            context::all().filter(|context| context.client == thrower).for_each(context::Context::close);
        }
        // Registered after the tools' set-up, this runs before their statics are destroyed.
        crate::exit::end_before_existing_statics();
        INITIALIZED.store(AFTER, SeqCst);
        WINDOW.store(0, SeqCst);
    }
}

extern "C" fn after_fork() {
    INERT.store(true, SeqCst);
    crate::threads::forget_in_child();
}

/// Given to each tool. A sole tool ends the whole SDK, one of several only itself.
extern "C" fn finalize_on_request(id: rocprofiler_client_id_t) {
    boundary((), || {
        if is_ending() {
            return;
        }
        let live = |clients: &[Client]| -> Vec<u32> {
            (1..)
                .zip(clients)
                .filter(|(_, client)| matches!(client.stage, Stage::Live(_)))
                .map(|(handle, _)| handle)
                .collect()
        };
        let live = live(&CLIENTS.lock());
        if live == [id.handle] && WINDOW.load(SeqCst) == 0 {
            end();
        } else if live.contains(&id.handle) {
            intercept::drain();
            finalize(id.handle);
        }
    });
}

pub(crate) fn end() {
    if is_inert() || FINALIZED.compare_exchange(BEFORE, DURING, SeqCst, SeqCst).is_err() {
        return;
    }
    context::changed();
    intercept::drain();
    intercept::write_off();
    let count = CLIENTS.lock().len() as u32;
    (1..=count).for_each(finalize);
    FINALIZED.store(AFTER, SeqCst);
    losses::report();
}

fn finalize(handle: u32) {
    const PATIENCE: Duration = Duration::from_secs(2);
    let hooks = {
        let stage = &mut CLIENTS.lock()[handle as usize - 1].stage;
        let Stage::Live(hooks) = *stage else { return };
        *stage = Stage::Gone;
        hooks
    };
    let contexts = || context::all().filter(|context| context.client == handle);
    // An id retires after its last callback, and only into a running context.
    deferred::catch_up(PATIENCE);
    let was_running: Vec<_> = contexts().filter(|context| context.is_running()).collect();
    was_running.iter().for_each(|context| _ = context.stop());
    deferred::catch_up(PATIENCE);
    buffer::deliver_all_of(handle);
    was_running.into_iter().for_each(code_object::retract_all);
    contexts().for_each(context::Context::close);
    crate::presence::await_absence(handle, PATIENCE);
    hooks.finalize();
    buffer::close_all_of(handle);
    set_stage(handle, Stage::Finalized);
}
