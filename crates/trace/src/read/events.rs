//! A process's events in the order of their starts, with GPU work joined to its call and its range.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wavetap_clock::{Estimate, Interval, Sequence, Ties};

use super::build::End;
use super::hash::Map;
use super::pairing::{Pairing, Reading};
use super::refit::Fits;
use super::tables::Tables;
use crate::model::*;

/// How many calls are remembered for work that is enqueued after its call has returned.
const RECENT_CALLS: usize = 1 << 12;
/// How deep a thread's calls and ranges are followed.
const DEEPEST: usize = 1 << 10;
/// How much GPU work may have been enqueued and not yet started. Beyond it, the order is given up.
const MOST_WAITING: usize = 1 << 20;

impl Reading for &Tables {
    fn tables(&self) -> &Tables {
        self
    }
}

/// What is open on a thread.
#[derive(Default)]
struct Open {
    calls: Vec<Call>,
    ranges: Vec<Marker>,
}

/// What GPU work is joined to.
struct Host {
    threads: Map<u32, Open>,
    recent: Vec<Call>,
}

/// Drops what had ended by `now` from the top of a stack.
fn unwind<T>(stack: &mut Vec<T>, now: u64, end_ns: impl Fn(&T) -> Option<u64>) {
    while stack.last().is_some_and(|top| end_ns(top).is_some_and(|end| end < now)) || stack.len() > DEEPEST {
        stack.pop();
    }
}

/// See [`Process::events`](crate::Process::events).
pub struct Events<'a> {
    pairing: Pairing<'a>,
    tables: &'a Tables,
    late: &'a [(u64, End)],
    fits: &'a Fits,
    sequence: Sequence,
    horizon_ns: u64,
    host: Host,
    /// GPU work that starts after the last beginning that was read: its start, its number and its place in `parked`.
    waiting: BinaryHeap<Reverse<(u64, u64, usize)>>,
    parked: Vec<Event>,
    /// The refit of each, until it has been placed among the others.
    estimates: Vec<Option<(Estimate, Ties)>>,
    free: Vec<usize>,
    /// Whether the pairing's current event is the host's next.
    held: bool,
    now: u64,
}

/// Whether the flight recorder may have written over this event's end, which was in another lane.
#[inline]
pub(super) fn end_may_be_overwritten(event: &Event, horizon_ns: u64) -> bool {
    let crosses_lanes = matches!(
        event,
        Event::Dispatch(_) | Event::Copy(_) | Event::Marker(Marker { kind: MarkerKind::Free, .. })
    );
    crosses_lanes && event.in_flight() && event.start_ns() < horizon_ns
}

impl<'a> Events<'a> {
    pub(super) fn new(
        pairing: Pairing<'a>,
        tables: &'a Tables,
        late: &'a [(u64, End)],
        fits: &'a Fits,
        horizon_ns: u64,
    ) -> Self {
        let (threads, sequence, waiting, parked, estimates, free) = Default::default();
        let host = Host { threads, recent: vec![Call::default(); RECENT_CALLS] };
        Self {
            pairing,
            tables,
            late,
            fits,
            sequence,
            horizon_ns,
            host,
            waiting,
            parked,
            estimates,
            free,
            held: false,
            now: 0,
        }
    }

    /// Reads one more event into `held` or `waiting`.
    #[inline]
    fn pull(&mut self) {
        let Some((number, event)) = self.pairing.next(&mut self.tables) else {
            self.now = u64::MAX;
            return;
        };
        let mut late_end = None;
        if let Some(((_, end), rest)) = self.late.split_first().filter(|late| late.0.0 == number) {
            (self.late, late_end) = (rest, Some(end));
            if end.withdraws(event) {
                return;
            }
            end.apply(event, self.tables);
        }
        if end_may_be_overwritten(event, self.horizon_ns) {
            return;
        }
        let start_ns = event.start_ns();
        match event {
            Event::Dispatch(Dispatch { origin, .. }) | Event::Copy(MemoryCopy { origin, .. }) => {
                self.now = origin.enqueue_ns;
                self.host.join(origin);
                let place = self.free.pop().unwrap_or_else(|| {
                    self.parked.push(*event);
                    self.estimates.push(None);
                    self.parked.len() - 1
                });
                self.parked[place] = *event;
                let end = late_end.or_else(|| self.pairing.current_end());
                self.estimates[place] =
                    end.and_then(|end| self.fits.estimate(&self.parked[place], end, self.tables));
                let refit = self.estimates[place].as_mut();
                let start_ns =
                    refit.map_or(start_ns, |(estimate, ties)| self.sequence.admit(estimate, *ties));
                return self.waiting.push(Reverse((start_ns, number, place)));
            }
            Event::Call(call) => {
                let calls = &mut self.host.threads.entry(call.thread).or_default().calls;
                unwind(calls, start_ns, |call| call.end_ns);
                calls.push(*call);
                self.host.recent[call.correlation as usize % RECENT_CALLS] = *call;
            }
            Event::Marker(range) if range.kind == MarkerKind::Nested => {
                let ranges = &mut self.host.threads.entry(range.thread).or_default().ranges;
                unwind(ranges, start_ns, |range| range.end_ns);
                ranges.push(*range);
            }
            _ => {}
        }
        (self.now, self.held) = (start_ns, true);
    }

    /// Gives parked work its refitted times, unless it has them or none. They may start it later than it was due.
    #[inline]
    fn settle(&mut self, place: usize) -> Option<u64> {
        let (estimate, ties) = self.estimates[place].take()?;
        let Interval { start_ns, end_ns, error_ns } = self.sequence.place(&estimate, ties);
        if let Event::Dispatch(Dispatch { outcome, .. }) | Event::Copy(MemoryCopy { outcome, .. }) =
            &mut self.parked[place]
        {
            *outcome = Outcome::Timed(GpuTime { start_ns, end_ns, error_ns });
        }
        Some(start_ns)
    }
}

impl Host {
    #[inline]
    fn join(&mut self, origin: &mut Origin) {
        let Open { calls, ranges } = self.threads.entry(origin.thread).or_default();
        let recent = &self.recent[origin.correlation as usize % RECENT_CALLS];
        let mut candidates = calls.iter().rev().take(8).chain([recent]);
        origin.call = candidates
            .find(|call| call.correlation == origin.correlation && origin.correlation != 0)
            .copied();
        // One of HIP's worker threads may have enqueued it, and those know of no stream.
        if let (0, Some(call)) = (origin.stream, origin.call) {
            origin.stream = call.stream;
        }
        unwind(ranges, origin.enqueue_ns, |range| range.end_ns);
        origin.range =
            ranges.last().map(|range| RangeRef { text: range.text, correlation: range.correlation });
    }
}

impl Iterator for Events<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        loop {
            if let Some(&Reverse((start_ns, number, place))) = self.waiting.peek()
                && (start_ns <= self.now || self.waiting.len() > MOST_WAITING)
            {
                self.waiting.pop();
                if let Some(later_ns) = self.settle(place).filter(|&settled_ns| settled_ns > start_ns) {
                    self.waiting.push(Reverse((later_ns, number, place)));
                    continue;
                }
                self.free.push(place);
                return Some(self.parked[place]);
            }
            if std::mem::take(&mut self.held) || self.now == u64::MAX {
                return self.pairing.current().copied();
            }
            self.pull();
        }
    }
}
