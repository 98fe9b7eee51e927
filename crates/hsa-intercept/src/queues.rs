//! The queues that we know, by address and by doorbell.
//!
//! A [`Queue`] is never freed, only used again for another queue of its size, so a thread that is
//! slow to leave a hook cannot be left with a dangling one.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use wavetap_preload::map::{HandleMap, StaticRef};
use wavetap_preload::report;

use crate::aql::{Descriptor, RawQueue};
use crate::flight::Flight;
use crate::mailbox::Mailbox;
use crate::queue::HeldIndex;
use crate::runtime::{self, Agent};
use crate::{Interest, harvest, session};

pub(crate) struct Queue {
    pub index: HeldIndex,
    raw: StaticRef<Descriptor>,
    id: AtomicU64,
    agent: AtomicU64,
    /// The runtime hands one cooperative queue to every caller, and counts them.
    references: AtomicU32,
    /// Its dispatches pass us by, and nobody has been told yet.
    unreported: AtomicBool,
    /// How often in a row the timer has had to publish a packet, with no doorbell in between.
    unrung: AtomicU32,
    pub submitted: CachePadded<Mailbox<Flight>>,
}

static BY_ADDRESS: HandleMap<Queue> = HandleMap::new();
static BY_DOORBELL: HandleMap<Queue> = HandleMap::new();
static UNUSED: Mutex<Vec<&'static Queue>> = Mutex::new(Vec::new());
static LAST_ID: AtomicU64 = AtomicU64::new(0);

impl Queue {
    #[inline]
    pub fn raw(&self) -> Option<RawQueue> {
        self.raw.get().map(RawQueue)
    }

    #[inline]
    pub fn id(&self) -> u64 {
        self.id.load(Relaxed)
    }

    /// The listener's id of its GPU.
    #[inline]
    pub fn agent(&self) -> u64 {
        self.agent.load(Relaxed)
    }

    /// The queue, unless its index has turned out not to be ours to hold.
    #[inline]
    pub fn held(&self) -> Option<RawQueue> {
        let raw = self.raw()?;
        if self.index.reserved().is_some() && !self.index.moved_without_us(raw) {
            return Some(raw);
        }
        self.let_go();
        None
    }

    #[inline]
    pub fn note_doorbell(&self) {
        self.unrung.store(0, Relaxed);
    }

    /// A program that writes the doorbell's register itself would wait for the timer at every launch.
    pub fn note_missing_doorbell(&self) {
        if self.unrung.fetch_add(1, Relaxed) >= 2 {
            self.let_go();
        }
    }

    /// Stops holding the index, and says so once somebody wants dispatches.
    #[cold]
    pub fn let_go(&self) {
        if let Some(raw) = self.raw().filter(|&raw| self.index.let_go(raw)) {
            self.index.last_held_back(raw).inspect(|&last| runtime::ring_doorbell(raw, last));
            self.unreported.store(true, SeqCst);
        }
        if session::interest() != Interest::None
            && self.unreported.load(Relaxed)
            && self.unreported.swap(false, SeqCst)
        {
            session::LOSSES.untraced_queues.fetch_add(1, Relaxed);
            session::listener().inspect(|listener| listener.untraced(0, 1));
            let cause = match self.agent() {
                0 => "it is older than the tracer, and this runtime cannot name its GPU",
                _ => {
                    "its write index or its doorbell is written without the runtime's calls, as in device-side enqueue"
                }
            };
            report!("queue {} is not traced: {cause}", self.id());
        }
    }
}

/// The queue of a call on its write index. One that we have not seen made is adopted here.
#[inline]
pub(crate) fn for_call(raw: RawQueue) -> Option<&'static Queue> {
    if !session::is_attached() {
        return None;
    }
    BY_ADDRESS.get(raw.address()).or_else(|| adopt_old(raw))
}

fn gpu_of_old(raw: RawQueue) -> Option<Agent> {
    if runtime::names_queues_agents() {
        runtime::agent_of(raw)
    } else {
        raw.is_hardware().then(|| crate::agents::gpu_among(raw.object_words()))?
    }
}

#[cold]
fn adopt_old(raw: RawQueue) -> Option<&'static Queue> {
    // Host software reads a soft queue through the same calls, and must see the real index.
    raw.feeds_a_gpu().then(|| adopt(raw, gpu_of_old(raw)))
}

/// The id of the queue at `address`, and the listener's id of its GPU. Each is 0 if it isn't known.
pub(crate) fn ids_of(raw: RawQueue) -> (u64, u64) {
    match BY_ADDRESS.get(raw.address()) {
        Some(queue) => (queue.id(), queue.agent()),
        None => (0, runtime::agent_of(raw).and_then(crate::agents::find).map_or(0, |known| known.id)),
    }
}

#[inline]
pub(crate) fn by_doorbell(handle: u64) -> Option<&'static Queue> {
    BY_DOORBELL.get(handle)
}

pub(crate) fn created(raw: RawQueue, agent: Agent) {
    match BY_ADDRESS.get(raw.address()) {
        Some(shared) => _ = shared.references.fetch_add(1, SeqCst),
        None => _ = raw.feeds_a_gpu().then(|| adopt(raw, Some(agent))),
    }
}

fn adopt(raw: RawQueue, agent: Option<Agent>) -> &'static Queue {
    BY_ADDRESS.get_or_insert(raw.address(), || {
        // The GPU latches this at the queue's first dispatch, so it cannot wait for a start.
        runtime::enable_queue_profiling(raw);
        let queue = unused_of_size(raw.size());
        queue.raw.set(Some(raw.0));
        queue.id.store(LAST_ID.fetch_add(1, Relaxed) + 1, Relaxed);
        queue.references.store(1, Relaxed);
        queue.note_doorbell();
        queue.index.hold(raw);
        let agent = agent.and_then(|agent| harvest::add_queue(queue, agent));
        queue.agent.store(agent.unwrap_or(0), Relaxed);
        queue.unreported.store(agent.is_none() && queue.index.let_go(raw), Relaxed);
        BY_DOORBELL.get_or_insert(raw.doorbell(), || queue)
    })
}

fn unused_of_size(size: u64) -> &'static Queue {
    let mut unused = UNUSED.lock();
    match unused.iter().position(|queue| queue.index.size() == size) {
        Some(position) => unused.swap_remove(position),
        None => Box::leak(Box::new(Queue {
            index: HeldIndex::new(size),
            raw: StaticRef::none(),
            id: AtomicU64::new(0),
            agent: AtomicU64::new(0),
            references: AtomicU32::new(0),
            unreported: AtomicBool::new(false),
            unrung: AtomicU32::new(0),
            submitted: Default::default(),
        })),
    }
}

/// Runs `destroy`, the runtime's call for the queue at `address`, and accounts for its dispatches.
pub(crate) fn destroy<R>(address: u64, destroy: impl FnOnce() -> R) -> R {
    let last_reference = |queue: &&Queue| queue.references.fetch_sub(1, SeqCst) == 1;
    let Some(queue) = BY_ADDRESS.get(address).filter(last_reference) else { return destroy() };
    // The address may be given to a new queue as soon as the runtime has freed it.
    forget(address, queue);
    let result = destroy();
    harvest::remove_queue(queue);
    UNUSED.lock().push(queue);
    result
}

fn forget(address: u64, queue: &'static Queue) {
    BY_ADDRESS.remove(address);
    for (doorbell, _) in BY_DOORBELL.entries().filter(|(_, known)| std::ptr::eq(*known, queue)) {
        BY_DOORBELL.remove(doorbell);
    }
    queue.raw.set(None);
    crate::timer::await_leaving(queue);
}

pub(crate) fn all() -> impl Iterator<Item = &'static Queue> {
    BY_ADDRESS.entries().map(|(_, queue)| queue)
}

/// The runtime has shut down, and its memory is gone.
pub(crate) fn forget_all() {
    for (address, queue) in BY_ADDRESS.entries() {
        forget(address, queue);
        UNUSED.lock().push(queue);
    }
}
