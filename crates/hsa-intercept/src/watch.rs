//! The program's own completion signals.
//!
//! Such a signal stays in its packet, so the dispatch's ticks end up in memory that the program
//! reuses at will. Whoever first sees the packet finished, the harvest or the program on its way to
//! store to, resubmit or destroy the signal, *settles* it: moves the ticks into the dispatch's
//! [`Outcome`]. One compare-and-swap picks that thread, so nobody waits.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, AtomicU32, AtomicU64};

use wavetap_preload::map::{HandleMap, StaticRef};

use crate::signal::{Signal, Ticks, Use};

/// How a packet ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The ticks are zero if the GPU wrote none.
    Finished(Ticks),
    Unknown,
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    state: AtomicU8,
    start: AtomicU64,
    end: AtomicU64,
}

impl Outcome {
    const FINISHED: u8 = 1;
    const UNKNOWN: u8 = 2;

    fn set(&self, ending: Ending) {
        let Ending::Finished(ticks) = ending else { return self.state.store(Self::UNKNOWN, Release) };
        self.start.store(ticks.start, Relaxed);
        self.end.store(ticks.end, Relaxed);
        self.state.store(Self::FINISHED, Release);
    }

    pub fn get(&self) -> Option<Ending> {
        match self.state.load(Acquire) {
            Self::FINISHED => {
                Some(Ending::Finished(Ticks { start: self.start.load(Relaxed), end: self.end.load(Relaxed) }))
            }
            Self::UNKNOWN => Some(Ending::Unknown),
            _ => None,
        }
    }
}

/// A packet in flight has the signal.
const BUSY: u64 = 1;
/// A thread is filling in the fields for its packet.
const CLAIMING: u64 = 2;
/// The host has written the value since, so a change in it proves nothing.
const DISTURBED: u64 = 4;
/// Several untraced packets have it, so one completion does not free it.
const CROWDED: u64 = 8;
/// What has it is a copy, not a packet.
const COPY: u64 = 16;
/// The bits above the flags count claims.
const ONE_CLAIM: u64 = 32;

#[derive(Default)]
pub(crate) struct Watch {
    state: AtomicU64,
    value_before: AtomicI64,
    end_tick_before: AtomicU64,
    /// Present if the packet is a traced dispatch.
    outcome: StaticRef<Outcome>,
    /// Packets that were given a signal of ours instead, and whose completion is still to be passed on.
    forwards: AtomicU32,
    /// Counts the signals that have had this address.
    incarnation: AtomicU32,
    /// The program may learn of a completion from this signal before we have harvested.
    news: AtomicBool,
}

/// The runtime reuses its signals' addresses, so this stays as small as the runtime's own pool.
static WATCHES: HandleMap<Watch> = HandleMap::new();

#[inline]
pub(crate) fn find(handle: u64) -> Option<&'static Watch> {
    WATCHES.get(handle)
}

pub(crate) fn of(signal: Signal) -> &'static Watch {
    WATCHES.get_or_insert(signal.handle(), || Box::leak(Box::default()))
}

/// The runtime has shut down, and every signal with it.
pub(crate) fn forget_all() {
    WATCHES.entries().for_each(|(_, watch)| watch.destroyed());
}

impl Watch {
    /// Takes the signal for a packet that is about to be published, and returns the claim's
    /// number. `None` if a packet in flight has it.
    pub fn claim(&self, signal: Signal, of: Use, outcome: Option<&'static Outcome>) -> Option<u64> {
        self.settle(signal);
        let idle = self.state.load(Acquire);
        if idle & (BUSY | CLAIMING) != 0 || (outcome.is_some() && self.forwards.load(Acquire) != 0) {
            return None;
        }
        let claim = idle + ONE_CLAIM;
        self.state
            .compare_exchange(
                idle,
                claim | CLAIMING | if of == Use::Copy { COPY } else { 0 },
                SeqCst,
                Relaxed,
            )
            .ok()?;
        self.value_before.store(signal.value(), Relaxed);
        self.end_tick_before.store(signal.ticks(Use::Packet).end, Relaxed);
        if of == Use::Copy {
            // The runtime is about to do the same.
            signal.set_ticks(Use::Copy, Ticks::default());
        }
        outcome.inspect(|outcome| outcome.state.store(0, Relaxed));
        self.outcome.set(outcome);
        self.news.store(true, Relaxed);
        self.state.fetch_xor(CLAIMING | BUSY, SeqCst);
        Some(claim)
    }

    /// Whether the claim's packet is still thought to be in flight.
    pub fn is_held_by(&self, claim: u64) -> bool {
        self.state.load(Acquire) & !(DISTURBED | CROWDED | COPY) == claim | BUSY
    }

    /// Whether the ticks of a traced dispatch are, or will be, in the signal.
    pub fn is_traced(&self) -> bool {
        let state = self.state.load(Acquire);
        state & CLAIMING != 0 || (state & BUSY != 0 && self.outcome.get().is_some())
    }

    /// One more untraced packet has the signal. Returns false if no other has it any more.
    pub fn crowd(&self) -> bool {
        self.news.store(true, Relaxed);
        self.mark(CROWDED)
    }

    fn mark(&self, flag: u64) -> bool {
        let marked = |state| (state & (BUSY | CLAIMING) != 0).then_some(state | flag);
        self.state.fetch_update(SeqCst, Acquire, marked).is_ok()
    }

    /// Frees the signal if its packet has finished.
    pub fn settle(&self, signal: Signal) {
        self.end_if(|state| {
            let (value, ticks) =
                (signal.value(), signal.ticks(if state & COPY == 0 { Use::Packet } else { Use::Copy }));
            let lowered = value < self.value_before.load(Relaxed);
            let fresh = ticks.end != self.end_tick_before.load(Relaxed);
            if fresh && state & CROWDED == 0 && (lowered || state & DISTURBED != 0) {
                Some(Ending::Finished(ticks))
            } else {
                // With no new ticks, a value above zero may have been lowered by something else.
                (lowered && value <= 0).then_some(Ending::Finished(Ticks::default()))
            }
        });
    }

    fn end_if(&self, ending: impl Fn(u64) -> Option<Ending>) {
        loop {
            let state = self.state.load(Acquire);
            let Some(ending) = (state & BUSY != 0).then(|| ending(state)).flatten() else { return };
            let outcome = self.outcome.get();
            if self.state.compare_exchange(state, state & !(ONE_CLAIM - 1), SeqCst, Relaxed).is_ok() {
                outcome.inspect(|outcome| outcome.set(ending));
                return;
            }
        }
    }

    /// The program is about to change the value.
    #[inline]
    pub fn before_write(&self, signal: Signal) {
        if self.state.load(Acquire) & (BUSY | CLAIMING) != 0 {
            self.settle(signal);
            self.mark(DISTURBED);
        }
    }

    /// The claim's packet will never run.
    pub fn give_up(&self, claim: u64) {
        self.end_if(|state| (state & !(ONE_CLAIM - 1) == claim).then_some(Ending::Unknown));
    }

    /// The signal is gone. Call this under the harvest's lock.
    pub fn destroyed(&self) {
        self.end_if(|_| Some(Ending::Unknown));
        self.forwards.store(0, Release);
        self.news.store(false, Relaxed);
        self.incarnation.fetch_add(1, Release);
    }

    /// Whether `value`, just read by the program, may tell it of a completion that is new to us.
    #[inline]
    pub fn is_news(&self, value: i64) -> bool {
        self.news.load(Relaxed) && value < self.value_before.load(Relaxed)
    }

    pub fn harvested(&self, value: i64) {
        if value <= 0 {
            self.news.store(false, Relaxed);
        }
    }

    /// A packet's completion will be passed on to the signal by [`forward`](Self::forward), which
    /// needs the returned number.
    pub fn expect_forward(&self) -> u32 {
        self.forwards.fetch_add(1, SeqCst);
        self.incarnation.load(Acquire)
    }

    /// Does all that the GPU would have done to the signal but lower it. Returns whether the caller
    /// must do that.
    pub fn forward(&self, signal: Signal, of: Use, incarnation: u32, ending: Ending) -> bool {
        if self.incarnation.load(Acquire) != incarnation {
            return false;
        }
        if let Ending::Finished(ticks) = ending {
            self.settle(signal);
            if self.state.load(Acquire) & (BUSY | CLAIMING) != 0 {
                // The packet that has the signal must not take this for its own completion.
                self.value_before.fetch_sub(1, SeqCst);
            } else if ticks.end != 0 {
                signal.set_ticks(of, ticks);
            }
        }
        self.forwards.fetch_sub(1, SeqCst);
        ending != Ending::Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICKS: Ticks = Ticks { start: 100, end: 200 };

    fn traced(value: i64) -> (Signal, Watch, &'static Outcome) {
        let (signal, watch, outcome) =
            (Signal::in_plain_memory(value), Watch::default(), &*Box::leak(Box::default()));
        signal.set_ticks(Use::Packet, Ticks { start: 10, end: 20 });
        assert!(watch.claim(signal, Use::Packet, Some(outcome)).is_some());
        (signal, watch, outcome)
    }

    fn finish(signal: Signal) {
        signal.set_ticks(Use::Packet, TICKS);
        signal.add(-1);
    }

    #[test]
    fn a_signal_that_starts_at_two_is_settled_at_one() {
        let (signal, watch, outcome) = traced(2);
        watch.settle(signal);
        assert_eq!(outcome.get(), None);
        finish(signal);
        watch.settle(signal);
        assert_eq!(outcome.get(), Some(Ending::Finished(TICKS)));
    }

    #[test]
    fn stale_ticks_are_not_reported() {
        let (signal, watch, outcome) = traced(1);
        signal.add(-1);
        watch.before_write(signal);
        assert_eq!(outcome.get(), Some(Ending::Finished(Ticks::default())));
    }

    #[test]
    fn a_counter_that_is_raised_in_flight_is_settled_by_its_ticks() {
        let (signal, watch, outcome) = traced(1);
        watch.before_write(signal);
        signal.add(1);
        assert_eq!(watch.claim(signal, Use::Packet, None), None);
        finish(signal);
        watch.settle(signal);
        assert_eq!(outcome.get(), Some(Ending::Finished(TICKS)));
    }

    #[test]
    fn a_forwarded_completion_is_not_taken_for_the_first_packets() {
        let (signal, watch, outcome) = traced(1);
        let incarnation = watch.expect_forward();
        assert!(watch.forward(
            signal,
            Use::Packet,
            incarnation,
            Ending::Finished(Ticks { start: 30, end: 40 })
        ));
        signal.add(-1);
        watch.settle(signal);
        assert_eq!(outcome.get(), None);
        finish(signal);
        watch.settle(signal);
        assert_eq!(outcome.get(), Some(Ending::Finished(TICKS)));
    }

    #[test]
    fn a_signal_of_many_untraced_packets_is_shared_until_the_last_has_finished() {
        let (signal, watch) = (Signal::in_plain_memory(2), Watch::default());
        assert!(watch.claim(signal, Use::Packet, None).is_some());
        assert!(watch.claim(signal, Use::Packet, None).is_none() && !watch.is_traced());
        assert!(watch.crowd());
        finish(signal);
        assert!(watch.claim(signal, Use::Packet, None).is_none());
        signal.add(-1);
        watch.settle(signal);
        assert!(!watch.crowd());
        assert!(watch.claim(signal, Use::Packet, None).is_some());
    }

    #[test]
    fn nothing_is_forwarded_to_a_destroyed_signal() {
        let (signal, watch, outcome) = traced(2);
        let incarnation = watch.expect_forward();
        watch.destroyed();
        assert_eq!(outcome.get(), Some(Ending::Unknown));
        assert!(!watch.forward(signal, Use::Packet, incarnation, Ending::Finished(TICKS)));
    }
}
