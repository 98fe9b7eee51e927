//! KFD's events: how the GPU wakes a thread that sleeps in the driver.
//!
//! The device sets events, and must never wait for a thread of the application. So setting one
//! takes no lock: it raises the event's age, and an event is signalled while its age is above the
//! last age that was consumed.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use once_cell::sync::OnceCell;
use wavetap_preload::thread::Bell;

use crate::Errno;
use crate::debug::message::pair;
use crate::gpu::Gpu;

/// Events with an id below this have a mailbox, and so can belong to a signal.
const SIGNAL_EVENTS: usize = 4096;
const OTHER_EVENTS: usize = 256;
const BELLS: usize = u64::BITS as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Signal = 1,
    MemoryException,
    Other,
}

const FREE: u32 = 0;

#[derive(Debug, Default)]
struct Event {
    /// A [`Kind`], or [`FREE`].
    kind: AtomicU32,
    /// Counts the owners that this id has had.
    generation: AtomicU32,
    auto_reset: AtomicBool,
    age: AtomicU64,
    consumed: AtomicU64,
    /// One bit for each bell that somebody waits on for this event.
    listeners: AtomicU64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    NotPresent,
    ReadOnly,
    Hang,
}

/// What the runtime is told of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    pub gpu: Gpu,
    pub address: u64,
    pub cause: Cause,
}

impl Exception {
    /// `kfd_hsa_memory_exception_data`.
    pub fn data(self) -> [u64; 4] {
        const ERROR_TYPE_HANG: u32 = 3;
        let is = |cause| u32::from(self.cause == cause);
        [
            pair(is(Cause::NotPresent), is(Cause::ReadOnly)),
            pair(0, is(Cause::Hang)),
            self.address,
            pair(self.gpu.id(), is(Cause::Hang) * ERROR_TYPE_HANG),
        ]
    }
}

/// One entry of a wait.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub id: u32,
    /// In: the age that the caller last saw, or 0. Out: the age that ended the wait.
    pub age: u64,
    /// Out: set if the event fired.
    pub fired: Option<Kind>,
}

#[derive(Debug)]
pub struct Events {
    events: Box<[Event]>,
    bells: [Bell; BELLS],
    next_bell: AtomicUsize,
    exception_claimed: AtomicBool,
    exception: OnceCell<Exception>,
}

impl Events {
    pub fn new() -> Self {
        Self {
            events: (0..SIGNAL_EVENTS + OTHER_EVENTS).map(|_| Event::default()).collect(),
            bells: [const { Bell::new() }; BELLS],
            next_bell: AtomicUsize::new(0),
            exception_claimed: AtomicBool::new(false),
            exception: OnceCell::new(),
        }
    }

    fn find(&self, id: u32) -> Result<&Event, Errno> {
        self.events
            .get(id as usize)
            .filter(|event| event.kind.load(SeqCst) != FREE)
            .ok_or(Errno(libc::EINVAL))
    }

    pub fn create(&self, kind: Kind, auto_reset: bool) -> Result<u32, Errno> {
        let mut ids = if kind == Kind::Signal { 1..SIGNAL_EVENTS } else { SIGNAL_EVENTS..self.events.len() };
        let claim = |slot: &AtomicU32| {
            slot.load(SeqCst) == FREE && slot.compare_exchange(FREE, kind as u32, SeqCst, SeqCst).is_ok()
        };
        let id = ids.find(|&id| claim(&self.events[id].kind)).ok_or(Errno(libc::ENOSPC))?;
        let event = &self.events[id];
        event.auto_reset.store(auto_reset, SeqCst);
        event.age.store(1, SeqCst);
        event.consumed.store(1, SeqCst);
        Ok(id as u32)
    }

    pub fn destroy(&self, id: u32) -> Result<(), Errno> {
        let event = self.find(id)?;
        event.generation.fetch_add(1, SeqCst);
        event.kind.store(FREE, SeqCst);
        self.wake(event);
        Ok(())
    }

    pub fn set(&self, id: u32) -> Result<(), Errno> {
        self.find(id).map(|event| self.fire(event))
    }

    /// A wave's interrupt. Some device libraries send only the low byte of the event's id, and KFD
    /// then looks for a written mailbox. Here every event that it may mean is set.
    pub fn interrupt(&self, payload: u32) {
        let id = payload as usize % SIGNAL_EVENTS;
        let step = if id > 0xff { SIGNAL_EVENTS } else { 0x100 };
        for id in (id..SIGNAL_EVENTS).step_by(step) {
            // An interrupt for an event that is gone is dropped.
            let _ = self.set(id as u32);
        }
    }

    pub fn reset(&self, id: u32) -> Result<(), Errno> {
        self.find(id).map(|event| event.consumed.store(event.age.load(SeqCst), SeqCst))
    }

    /// Signals every memory-exception event. They report the first exception, which is fatal.
    pub fn raise(&self, exception: Exception) {
        // Only the claimant touches the cell, so nobody can wait on it.
        if !self.exception_claimed.swap(true, SeqCst) {
            self.exception.get_or_init(|| exception);
        }
        let others = self.events[SIGNAL_EVENTS..].iter();
        others.filter(|event| event.kind() == Kind::MemoryException).for_each(|event| self.fire(event));
    }

    pub fn exception(&self) -> Option<Exception> {
        self.exception.get().copied()
    }

    fn fire(&self, event: &Event) {
        event.age.fetch_add(1, SeqCst);
        self.wake(event);
    }

    fn wake(&self, event: &Event) {
        let mut listeners = event.listeners.swap(0, SeqCst);
        while listeners != 0 {
            self.bells[listeners.trailing_zeros() as usize].ring();
            listeners &= listeners - 1;
        }
    }

    /// Waits for one of the events, or for all. Returns false if the time ran out first.
    pub fn wait(&self, waits: &mut [Wait], for_all: bool, timeout: Option<Duration>) -> Result<bool, Errno> {
        let watches = waits.iter().map(|wait| Ok(Watch::new(self.find(wait.id)?, wait.age)));
        let mut watches = watches.collect::<Result<Vec<_>, Errno>>()?;
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        let bell = self.next_bell.fetch_add(1, SeqCst) % BELLS;
        loop {
            let ticket = self.bells[bell].ticket();
            let mut fired = 0;
            for watch in &mut watches {
                fired += usize::from(watch.look(bell)?);
            }
            if fired == watches.len() || (fired > 0 && !for_all) {
                break;
            }
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return Ok(false);
            }
            self.bells[bell].wait(ticket, left);
        }
        for (wait, watch) in waits.iter_mut().zip(&watches).filter(|(_, watch)| watch.fired()) {
            if watch.event.auto_reset.load(SeqCst) {
                watch.event.consumed.fetch_max(watch.latest, SeqCst);
            }
            (wait.age, wait.fired) = (watch.latest, Some(watch.event.kind()));
        }
        Ok(true)
    }
}

impl Event {
    fn kind(&self) -> Kind {
        let kind = self.kind.load(SeqCst);
        [Kind::Signal, Kind::MemoryException]
            .into_iter()
            .find(|&known| known as u32 == kind)
            .unwrap_or(Kind::Other)
    }
}

/// An event, as one wait sees it.
struct Watch<'a> {
    event: &'a Event,
    generation: u32,
    /// Any other age means that the event has fired.
    quiet: u64,
    latest: u64,
}

impl<'a> Watch<'a> {
    fn new(event: &'a Event, callers_age: u64) -> Self {
        let consumed = event.consumed.load(SeqCst);
        let has_age = callers_age != 0 && event.kind() == Kind::Signal;
        let quiet = if has_age { callers_age.min(consumed) } else { consumed };
        Self { event, generation: event.generation.load(SeqCst), quiet, latest: quiet }
    }

    /// Asks for `bell` to be rung at the next change, and says whether the event has fired.
    fn look(&mut self, bell: usize) -> Result<bool, Errno> {
        self.event.listeners.fetch_or(1 << bell, SeqCst);
        if self.event.generation.load(SeqCst) != self.generation {
            return Err(Errno(libc::EIO));
        }
        self.latest = self.event.age.load(SeqCst);
        Ok(self.fired())
    }

    fn fired(&self) -> bool {
        self.latest != self.quiet
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poll(events: &Events, id: u32, age: u64) -> bool {
        events.wait(&mut [Wait { id, age, fired: None }], false, Some(Duration::ZERO)).unwrap()
    }

    #[test]
    fn an_auto_reset_event_set_with_no_waiter_serves_one_wait() {
        let events = Events::new();
        let id = events.create(Kind::Signal, true).unwrap();
        assert!(!poll(&events, id, 0));
        events.set(id).unwrap();
        assert_eq!([poll(&events, id, 0), poll(&events, id, 0)], [true, false]);
    }

    #[test]
    fn a_manual_event_stays_set_until_it_is_reset() {
        let events = Events::new();
        let id = events.create(Kind::Other, false).unwrap();
        events.set(id).unwrap();
        assert!(poll(&events, id, 0) && poll(&events, id, 0));
        events.reset(id).unwrap();
        assert!(!poll(&events, id, 0));
    }

    #[test]
    fn a_waiter_with_an_old_age_learns_of_a_set_that_another_consumed() {
        let events = Events::new();
        let id = events.create(Kind::Signal, true).unwrap();
        events.set(id).unwrap();
        assert!(poll(&events, id, 1));
        assert_eq!([poll(&events, id, 1), poll(&events, id, 2)], [true, false]);
    }

    #[test]
    fn signal_events_run_out_and_come_back() {
        let events = Events::new();
        let created = std::iter::from_fn(|| events.create(Kind::Signal, true).ok()).count();
        assert_eq!(created, SIGNAL_EVENTS - 1);
        events.destroy(7).unwrap();
        assert_eq!(events.create(Kind::Signal, true), Ok(7));
    }

    #[test]
    fn destroying_an_event_ends_a_wait_on_it() {
        let events = Events::new();
        let id = events.create(Kind::Signal, true).unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| events.wait(&mut [Wait { id, age: 0, fired: None }], false, None));
            while events.events[id as usize].listeners.load(SeqCst) == 0 {
                std::thread::yield_now();
            }
            events.destroy(id).unwrap();
            assert_eq!(waiter.join().unwrap(), Err(Errno(libc::EIO)));
        });
    }
}
