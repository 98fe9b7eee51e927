//! The thread that harvests while work is in flight, and parks otherwise.
//!
//! It also pays a queue's debt: finished packets whose own threads never ring for them through us.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, fence};
use std::time::{Duration, Instant};

use wavetap_preload::boundary;
use wavetap_preload::map::StaticRef;
use wavetap_preload::thread::Bell;

use crate::queues::Queue;
use crate::{harvest, queues, session, submit};

/// Each tick may take a core from the program, and a wait harvests for itself anyway.
const TICK: Duration = Duration::from_millis(4);
/// While only long kernels run.
const SLOW_TICK: Duration = Duration::from_millis(8);
/// While the program waits for a completion that we must pass on.
const FAST_TICK: Duration = Duration::from_micros(30);
/// A program that launches and waits in turn should not pay for a wake-up each time.
const LINGER: Duration = Duration::from_millis(20);
/// How long a packet's own thread has to ring for it. It may just have been preempted.
const GRACE: Duration = Duration::from_millis(20);

static STARTED: AtomicBool = AtomicBool::new(false);
static MISSING: AtomicBool = AtomicBool::new(false);
/// While this is false, whoever adds work must ring.
static AWAKE: AtomicBool = AtomicBool::new(false);
/// True only once a pass has shown that nothing is in flight.
static PARKED: AtomicBool = AtomicBool::new(true);
static HURRIED: AtomicBool = AtomicBool::new(false);
static BELL: Bell = Bell::new();
/// The queue whose memory the timer is touching. This is no lock, because tool code runs meanwhile.
static TOUCHING: StaticRef<Queue> = StaticRef::none();

thread_local!(static IS_TIMER: Cell<bool> = const { Cell::new(false) });

pub(crate) fn start() {
    let Some(listener) = session::listener() else { return };
    if !STARTED.load(Relaxed) && !STARTED.swap(true, SeqCst) {
        MISSING.store(listener.spawn("wavetap-harvest", run).is_err(), SeqCst);
    }
}

/// The thread could not be started, so work is collected only when the program waits.
pub(crate) fn is_missing() -> bool {
    MISSING.load(Relaxed)
}

/// Whether anything may be in flight.
#[inline]
pub(crate) fn is_awake() -> bool {
    AWAKE.load(SeqCst) || !PARKED.load(SeqCst)
}

/// Call this after adding work.
#[inline]
pub(crate) fn wake() {
    if !AWAKE.load(SeqCst) {
        AWAKE.store(true, SeqCst);
        BELL.ring();
    }
}

/// Call this after adding work that the program is waiting for.
pub(crate) fn hurry() {
    AWAKE.store(true, SeqCst);
    if !HURRIED.swap(true, SeqCst) {
        BELL.ring();
    }
}

/// Returns once the timer has left a queue that has been closed to it.
pub(crate) fn await_leaving(queue: &Queue) {
    fence(SeqCst);
    while !IS_TIMER.get() && TOUCHING.get().is_some_and(|touched| std::ptr::eq(touched, queue)) {
        std::thread::sleep(FAST_TICK);
    }
}

/// The thread did not come along into this forked child.
pub(crate) fn forget_thread() {
    STARTED.store(false, SeqCst);
    AWAKE.store(false, SeqCst);
}

fn run() {
    IS_TIMER.set(true);
    let now = Instant::now();
    let mut timer = Timer { last_work: now, last_end: now, ever_ended: 0, debts: Vec::new() };
    loop {
        let ticket = BELL.ticket();
        BELL.wait(ticket, boundary(Some(SLOW_TICK), || timer.tick()));
    }
}

struct Timer {
    last_work: Instant,
    last_end: Instant,
    ever_ended: u64,
    debts: Vec<Debt>,
}

/// Since when a queue has been stuck at an index.
struct Debt {
    queue: u64,
    published: u64,
    since: Instant,
}

impl Timer {
    /// Returns how long to sleep; `None` is until woken.
    fn tick(&mut self) -> Option<Duration> {
        let now = Instant::now();
        if PARKED.swap(false, SeqCst) {
            (self.last_work, self.last_end) = (now, now);
        }
        // The flags are lowered before looking, so that work added meanwhile raises them again.
        if now - self.last_work > LINGER {
            AWAKE.store(false, SeqCst);
        }
        HURRIED.store(false, SeqCst);
        let progress = harvest::pass();
        self.pay_debts(now);

        if progress.ever_ended != std::mem::replace(&mut self.ever_ended, progress.ever_ended) {
            self.last_end = now;
        }
        if self.last_end == now || progress.in_flight > 0 || !self.debts.is_empty() {
            self.last_work = now;
            AWAKE.store(true, SeqCst);
        }
        if progress.in_flight > 0 {
            harvest::refresh_clocks();
        }
        let quiet = now - self.last_end > LINGER;
        if progress.forwards > 0 {
            HURRIED.store(true, SeqCst);
            return Some(if quiet { 10 * FAST_TICK } else { FAST_TICK });
        }
        let awake = AWAKE.load(SeqCst);
        PARKED.store(!awake, SeqCst);
        awake.then_some(if quiet && self.debts.is_empty() { SLOW_TICK } else { TICK })
    }

    fn pay_debts(&mut self, now: Instant) {
        let old = std::mem::take(&mut self.debts);
        for queue in queues::all().filter(|_| session::is_attached()) {
            let published = queue.index.published();
            let Some(reserved) = queue.index.reserved().filter(|&reserved| reserved > published) else {
                continue;
            };
            let known = old.iter().find(|debt| (debt.queue, debt.published) == (queue.id(), published));
            let since = known.map_or(now, |debt| debt.since);
            self.debts.push(Debt { queue: queue.id(), published, since });
            if now - since >= GRACE {
                TOUCHING.set(Some(queue));
                fence(SeqCst);
                boundary((), || pay(queue, published, reserved));
                TOUCHING.set(None);
            }
        }
    }
}

fn pay(queue: &'static Queue, published: u64, reserved: u64) {
    let Some(raw) = queue.raw().filter(|_| session::is_attached() && !session::shutting_down()) else {
        return;
    };
    if queue.index.is_filled(raw, published) {
        let debt = queue.index.debt();
        submit::take_over(queue, raw, debt.unwrap_or(reserved));
        if debt.is_none() && queue.index.published() > published {
            queue.note_missing_doorbell();
        }
    }
}
