//! Merges a file's lanes by time, and pairs each beginning with its end.
//!
//! Events leave in the order of their beginnings, so one waits in a window until it has ended. For
//! those that outlast the window, the first reading of a file collects the ends, and later readings
//! look them up. Every reading must therefore number the events alike.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, VecDeque};
use std::fs::File;

use super::build::{self, End};
use super::file::{Cursor, Faults, Index};
use super::hash::Map;
use super::tables::{TOO_MANY_UNDEFINED, Tables};
use crate::layout::{DEFINITIONS, LATEST_NS, SAMPLES};
use crate::record::{self, ENDING_OFFSET, Record};
use crate::{Event, Fault};

const WINDOW: usize = 1 << 16;
/// How many events that have left the window may wait for an end.
pub(super) const MOST_OUTLASTING: usize = 1 << 19;
const TOO_MANY_OPEN: Fault =
    Fault::Limit("524,288 events in flight at once: some that ended may look unfinished");
/// How many beginnings are remembered, and how many ends that came before theirs.
const MOST_OPEN: usize = 1 << 21;

/// The ends of events that outlast the window, by event number.
pub(super) type LateEnds = Vec<(u64, End)>;

/// The first reading fills the tables, and the others only look into them.
pub(super) trait Reading {
    fn tables(&self) -> &Tables;
    fn require(&mut self, _cursor: &Cursor<'_>) {}
    /// Whether it has kept the end.
    fn ended_late(&mut self, _number: u64, _end: End) -> bool {
        true
    }
}

/// The kind of the beginning, and the id.
type Key = (u32, u64);

pub(super) struct Pairing<'a> {
    file: File,
    pub faults: Faults,
    /// When GPU work was last seen to be finished. A refit may move an end up to then.
    pub seen_ns: u64,
    cursors: Vec<Cursor<'a>>,
    /// The time of each lane's current record.
    next: BinaryHeap<Reverse<(u64, usize)>>,
    now: u64,
    window: VecDeque<Event>,
    /// The ends of its GPU work, for their ticks. An event's is at its number, modulo the window's size.
    ends: Vec<End>,
    /// The number of the window's first event.
    first: u64,
    /// Whether that one has been given out.
    lent: bool,
    open: Map<Key, u64>,
    /// Ends that another lane gave before the beginning came: a GPU's times are only estimates.
    early: Map<Key, End>,
}

impl<'a> Pairing<'a> {
    pub fn new(file: File, index: &'a Index, mut faults: Faults) -> Self {
        let lanes = index.lanes.iter().filter(|lane| ![DEFINITIONS, SAMPLES].contains(lane.0));
        let cursors: Vec<_> = lanes
            .map(|lane| Cursor::new(lane.1))
            .filter_map(|mut cursor| cursor.advance(&file, &mut faults).then_some(cursor))
            .collect();
        let next =
            cursors.iter().enumerate().map(|(lane, cursor)| Reverse((cursor.raw.time, lane))).collect();
        let (window, ends, open, early) = Default::default();
        Self {
            file,
            faults,
            seen_ns: 0,
            cursors,
            next,
            now: 0,
            window,
            ends,
            first: 0,
            lent: false,
            open,
            early,
        }
    }

    /// The next event and its number. It is still in flight if its end is late or missing.
    /// It is lent, because copying events is much of the cost of reading them.
    #[inline]
    pub fn next(&mut self, reading: &mut impl Reading) -> Option<(u64, &mut Event)> {
        self.advance(reading)?;
        while self.current_is_withdrawn() {
            self.advance(reading)?;
        }
        Some((self.first, self.window.front_mut()?))
    }

    #[inline]
    fn current_is_withdrawn(&self) -> bool {
        let Some(event @ Event::Copy(_)) = self.current() else { return false };
        !event.in_flight() && self.current_end().is_some_and(|end| end.withdraws(event))
    }

    #[inline(always)]
    fn advance(&mut self, reading: &mut impl Reading) -> Option<()> {
        if std::mem::take(&mut self.lent) {
            self.window.pop_front();
            self.first += 1;
        }
        while self.window.len() < WINDOW && self.window.front().is_none_or(Event::in_flight) {
            let Some(&Reverse((_, lane))) = self.next.peek() else { break };
            self.take(lane, reading);
            let (cursor, mut top) = (&mut self.cursors[lane], self.next.peek_mut()?);
            if cursor.advance(&self.file, &mut self.faults) {
                top.0.0 = cursor.raw.time;
            } else {
                PeekMut::pop(top);
            }
        }
        self.lent = !self.window.is_empty();
        self.lent.then_some(())
    }

    /// The event that `next` gave last.
    #[inline]
    pub fn current(&self) -> Option<&Event> {
        self.window.front()
    }

    /// The end of that event, if it is GPU work that had ended.
    #[inline]
    pub fn current_end(&self) -> Option<&End> {
        self.ends.get(self.first as usize % WINDOW)
    }

    #[inline]
    fn keep_end(ends: &mut Vec<End>, number: u64, event: &Event, end: End) {
        if matches!(event, Event::Dispatch(_) | Event::Copy(_)) {
            let place = number as usize % WINDOW;
            if place >= ends.len() {
                ends.resize(place + 1, end);
            }
            ends[place] = end;
        }
    }

    #[inline]
    fn take(&mut self, lane: usize, reading: &mut impl Reading) {
        let cursor = &self.cursors[lane];
        let raw = &cursor.raw;
        let key = |kind: u8| (u32::from(kind), raw.id);
        match raw.kind {
            record::Call::KIND..=record::Scratch::KIND => {
                reading.require(cursor);
                // Only damage makes a lane's beginnings go back in time.
                self.now = self.now.max(raw.time.min(LATEST_NS));
                let (number, tables) = (self.first + self.window.len() as u64, reading.tables());
                let window = &mut self.window;
                let built = build::begin(raw, &cursor.text, cursor.thread, self.now, tables, window);
                let Some(event) = built.and(window.back_mut()) else {
                    return self.faults.add(cursor.offset(), TOO_MANY_UNDEFINED);
                };
                let early = if self.early.is_empty() { None } else { self.early.remove(&key(raw.kind)) };
                if let Some(end) = early {
                    end.apply(event, tables);
                    Self::keep_end(&mut self.ends, number, event, end);
                } else if event.in_flight() {
                    // Ranges that are never closed must not keep later events from their ends.
                    if self.open.len() >= MOST_OPEN {
                        self.open.retain(|_, open| *open >= self.first);
                        self.faults.add(cursor.offset(), TOO_MANY_OPEN);
                    }
                    self.open.insert(key(raw.kind), number);
                }
            }
            record::Return::KIND | record::Pop::KIND..=record::ScratchEnd::KIND => {
                let (key, end) = (key(raw.kind - ENDING_OFFSET), End::new(raw));
                if matches!(raw.kind, record::DispatchEnd::KIND | record::TransferEnd::KIND) {
                    let seen_ns = raw.time.saturating_add(raw.get::<record::DispatchEnd>().unseen_ns);
                    self.seen_ns = self.seen_ns.max(seen_ns.min(LATEST_NS));
                }
                match self.open.remove(&key) {
                    Some(number) if number < self.first => {
                        let is_kept = reading.ended_late(number, end);
                        if !is_kept {
                            self.faults.add(cursor.offset(), TOO_MANY_OPEN);
                        }
                    }
                    Some(number) => {
                        let event = &mut self.window[(number - self.first) as usize];
                        end.apply(event, reading.tables());
                        Self::keep_end(&mut self.ends, number, event, end);
                    }
                    None if matches!(raw.kind, record::Stop::KIND..=record::TransferEnd::KIND) => {
                        if self.early.len() >= MOST_OPEN {
                            self.early.clear();
                        }
                        self.early.insert(key, end);
                    }
                    None => {}
                }
            }
            _ => self.faults.add(cursor.offset(), Fault::UnknownKind),
        }
    }
}
