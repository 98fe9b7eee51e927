//! Packets and copies in flight, and the pool that their notes and signals come from.
//!
//! A flight keeps its signal for good, and goes back to the thread that made it only after its
//! ticks are read, because the GPU overwrites them on reuse. An empty pool grows; it never waits.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use wavetap_preload::map::HandleMap;
use wavetap_preload::memory;

use crate::mailbox::{Mailbox, Node, Stack};
use crate::signal::{Layout, Signal, Use};
use crate::watch::{Ending, Outcome, Watch};
use crate::{Job, runtime};

pub(crate) type Boxed = Box<Node<Flight>>;

/// How the end of a packet becomes known.
#[derive(Clone, Copy)]
pub(crate) enum Completion {
    /// It had no signal and carries ours.
    Lent,
    /// It carries the program's signal.
    Own { signal: Signal, watch: &'static Watch, claim: u64 },
    /// It shared the program's signal with a packet in flight, and carries ours instead.
    Substituted { signal: Signal, watch: &'static Watch, incarnation: u32 },
}

pub(crate) struct Flight {
    pub job: Job,
    pub index: u64,

    /// Whether the listener waits to hear of it. If not, it is here only to be forwarded.
    pub traced: bool,
    pub ordered: bool,
    /// Whether the packet itself names a signal to wait for.
    pub has_dependency: bool,
    pub of: Use,
    /// The value of `EPOCH` when `signal` was made.
    epoch: u32,
    signal: Option<Signal>,
    home: &'static Home,
    outcome: Option<&'static Outcome>,
    pub completion: Completion,
}

#[derive(Default)]
struct Home(CachePadded<Mailbox<Flight>>);

/// Homes of threads that have ended.
static VACANT: Mutex<Vec<&'static Home>> = Mutex::new(Vec::new());
static SIGNALS: HandleMap<Layout> = HandleMap::new();
/// Counts the runtime's lives. A signal of an earlier one is gone.
static EPOCH: AtomicU32 = AtomicU32::new(0);

struct Pool {
    home: &'static Home,
    spare: Cell<Stack<Flight>>,
}

impl Default for Pool {
    fn default() -> Self {
        let home = VACANT.lock().pop().unwrap_or_else(|| Box::leak(Box::default()));
        Self { home, spare: Cell::default() }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if crate::session::is_forked_child() {
            return std::mem::forget(self.spare.take());
        }
        self.spare.take().for_each(|flight| self.home.0.push(flight));
        VACANT.lock().push(self.home);
    }
}

wavetap_preload::per_thread! { static POOL: Pool; }

/// `None` if there is no memory for another.
#[inline(always)]
pub(crate) fn take() -> Option<Boxed> {
    #[cold]
    fn refill(pool: &Pool) -> Option<Boxed> {
        pool.spare.set(pool.home.0.take_all());
        let flight = Stack::pop(&pool.spare).or_else(|| memory::may_grow().then(|| Flight::new(pool.home)));
        if flight.is_none() {
            memory::report_loss();
        }
        flight
    }
    POOL.with(|pool| Stack::pop(&pool.spare).or_else(|| refill(pool)))
}

/// Returns a flight whose signal is ready for another packet.
#[inline(always)]
pub(crate) fn give_back(flight: Boxed) {
    flight.home.0.push(flight);
}

#[inline]
pub(crate) fn is_ours(signal: Signal) -> bool {
    SIGNALS.get(signal.handle()).is_some()
}

/// Ends the life of every signal of ours, as the runtime is about to end its own or has done so.
pub(crate) fn retire_signals(destroy: impl Fn(Signal)) {
    EPOCH.fetch_add(1, Relaxed);
    SIGNALS.entries().filter_map(|(handle, _)| SIGNALS.remove(handle)).map(Signal).for_each(destroy);
}

impl Flight {
    #[cold]
    fn new(home: &'static Home) -> Boxed {
        Node::new(Self {
            job: Job::default(),
            of: Use::Packet,
            index: 0,

            traced: false,
            ordered: false,
            has_dependency: false,
            epoch: 0,
            signal: None,
            home,
            outcome: None,
            completion: Completion::Lent,
        })
    }

    /// Its own signal, if it has one in this life of the runtime.
    #[inline]
    fn live_signal(&self) -> Option<Signal> {
        self.signal.filter(|_| self.epoch == EPOCH.load(Relaxed))
    }

    /// `None` if the runtime cannot make one.
    #[inline]
    pub fn signal(&mut self) -> Option<Signal> {
        self.live_signal().or_else(|| self.create_signal())
    }

    #[cold]
    fn create_signal(&mut self) -> Option<Signal> {
        self.epoch = EPOCH.load(Relaxed);
        self.signal = runtime::create_quiet_signal().inspect(|&signal| {
            signal.rearm();
            SIGNALS.get_or_insert(signal.handle(), || signal.0);
        });
        self.signal
    }

    /// The signal that must take the place of the program's, if any.
    #[inline]
    pub fn replacement(&self) -> Option<Signal> {
        self.signal.filter(|_| !matches!(self.completion, Completion::Own { .. }))
    }

    pub fn outcome(&mut self) -> &'static Outcome {
        self.outcome.get_or_insert_with(|| Box::leak(Box::default()))
    }

    /// Looks whether the packet has ended. Once it has, the flight's own signal is ready again.
    #[inline]
    pub fn poll(&self) -> Option<Ending> {
        match self.completion {
            Completion::Own { signal, watch, claim } => {
                if watch.is_held_by(claim) {
                    watch.settle(signal);
                }
                self.settled(watch, claim)
            }
            Completion::Lent | Completion::Substituted { .. } => {
                let Some(signal) = self.live_signal() else { return Some(Ending::Unknown) };
                let ticks = (signal.value() < 1).then(|| signal.ticks(self.of))?;
                signal.rearm();
                Some(Ending::Finished(ticks))
            }
        }
    }

    /// The packet will never run. This touches none of the runtime's memory.
    pub fn give_up(&self) {
        match self.completion {
            Completion::Own { watch, claim, .. } => {
                watch.give_up(claim);
                self.settled(watch, claim);
            }
            Completion::Lent | Completion::Substituted { .. } => {}
        }
    }

    fn settled(&self, watch: &Watch, claim: u64) -> Option<Ending> {
        if watch.is_held_by(claim) {
            return None;
        }
        // The thread that settled it is between two stores.
        let mut tries = (0..1000).inspect(|&tries| {
            if tries > 0 {
                std::thread::yield_now()
            }
        });
        tries.find_map(|_| self.outcome?.get())
    }
}
