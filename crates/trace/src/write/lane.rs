//! One writer's run of chunks. Appending takes no lock and makes no call, until a chunk is full.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::chunk::OpenChunk;
use super::store::{Full, Store};
use crate::codec::{Deltas, Head, MAX_TEXT};
use crate::layout::Word;
use crate::record::{self, Record};

/// Records in the order in which one thread at a time makes them. Events must begin in the order
/// of their times.
pub struct Lane {
    store: Arc<Store>,
    open: Option<OpenChunk>,
    /// How many events the open chunk has, and its latest time.
    events: u64,
    latest_ns: u64,
    id: u32,
    chunks: u32,
    thread: u32,
    deltas: Deltas,
}

impl Lane {
    pub(super) fn new(store: Arc<Store>, id: u32, thread: u32) -> Self {
        Self { store, open: None, events: 0, latest_ns: 0, id, chunks: 0, thread, deltas: Deltas::default() }
    }

    pub fn thread(&self) -> u32 {
        self.thread
    }

    /// The time of the last record.
    pub fn time(&self) -> u64 {
        self.deltas.time
    }

    /// Hands the lane to another thread.
    pub fn switch(&mut self, thread: u32) {
        self.thread = thread;
        self.push(self.time(), thread.into(), record::Switch {});
    }

    #[inline(always)]
    pub fn push<R: Record>(&mut self, time: u64, id: u64, record: R) {
        self.append(R::KIND, R::IS_EVENT, time, id, record.fields().as_ref(), &[]);
    }

    #[inline]
    pub fn push_text<R: Record>(&mut self, time: u64, id: u64, record: R, text: &[u8]) {
        self.push_any(R::KIND, R::IS_EVENT, time, id, record.fields().as_ref(), text);
    }

    pub(crate) fn push_any(
        &mut self,
        kind: u8,
        event: bool,
        time: u64,
        id: u64,
        fields: &[u64],
        mut text: &[u8],
    ) {
        while let Some((part, rest)) = text.split_at_checked(MAX_TEXT).filter(|parts| !parts.1.is_empty()) {
            self.append(record::More::KIND, false, time, 0, &[], part);
            text = rest;
        }
        self.append(kind, event, time, id, fields, text);
    }

    #[inline(always)]
    fn append(&mut self, kind: u8, event: bool, time: u64, id: u64, fields: &[u64], text: &[u8]) {
        let needed = size_of::<Head>() + text.len();
        if self.open.as_mut().is_none_or(|open| open.free().len() < needed) {
            self.turn(event);
        }
        let Some(open) = &mut self.open else { return };
        let free = open.free();
        let Some(head) = free.first_chunk_mut() else { return };
        let length = self.deltas.encode(head, kind, time, id, fields, text.len());
        if !text.is_empty() {
            free[length..][..text.len()].copy_from_slice(text);
        }
        open.publish(length + text.len());
        self.events += u64::from(event);
        self.latest_ns = self.latest_ns.max(time);
    }

    /// Takes the next chunk, or else counts the loss.
    #[cold]
    #[inline(never)]
    fn turn(&mut self, event: bool) {
        let full = self.open.take().map(|open| Full {
            chunk: open.chunk,
            events: self.events,
            latest_ns: self.latest_ns,
        });
        self.open =
            crate::sys::keeping_errno(|| self.store.exchange(full, self.id, self.chunks, self.thread));
        if self.open.is_some() {
            (self.chunks, self.events, self.latest_ns) = (self.chunks.wrapping_add(1), 0, 0);
            self.deltas = Deltas::default();
        } else if event && self.store.word(Word::StopCause).load(Relaxed) != 0 {
            self.store.word(Word::UnwrittenEvents).fetch_add(1, Relaxed);
        }
    }
}
