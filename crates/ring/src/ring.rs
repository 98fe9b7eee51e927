//! The protocol between the writer and the reader.
//!
//! A record is a word that holds its length, and then its words. One that would cross the end of
//! the storage starts at the beginning instead, and leaves [`WRAP`] where it would have been.
//! Indices count words since the ring was made, and never go back.
//!
//! # Safety
//! The words in `released..published` are whole records, which only the reader touches. All others
//! are the writer's. Each side hands words over with a release store of its own index.
#![allow(unsafe_code)]

use std::fmt;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam::utils::CachePadded;

use crate::storage::Storage;
use crate::sync::Arc;
use crate::sync::atomic::{AtomicBool, AtomicU64};

/// In place of a length: the record is at the beginning of the storage.
const WRAP: u64 = u64::MAX;

#[derive(Debug)]
struct Shared {
    published: CachePadded<AtomicU64>,
    released: CachePadded<AtomicU64>,
    writer_gone: AtomicBool,
    storage: Storage,
    /// A power of two.
    capacity: usize,
    /// Unique in the process, so that another ring's [`Position`] is known for what it is.
    id: u64,
}

impl Shared {
    #[inline]
    fn offset(&self, index: u64) -> usize {
        index as usize & (self.capacity - 1)
    }
}

/// Makes a ring of at least `words` words, rounded up to a power of two, or gives `None` if there
/// is no memory for it. Each record takes one word more than its length.
pub fn with_capacity(words: usize) -> Option<(Writer, Reader)> {
    static NEXT_ID: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);

    let capacity = words.max(2).checked_next_power_of_two()?;
    let shared = Arc::new(Shared {
        published: CachePadded::new(AtomicU64::new(0)),
        released: CachePadded::new(AtomicU64::new(0)),
        writer_gone: AtomicBool::new(false),
        storage: Storage::new(capacity)?,
        capacity,
        id: NEXT_ID.fetch_add(1, Relaxed),
    });
    Some((Writer { shared: shared.clone(), next: 0, room: capacity }, Reader { shared, released: 0 }))
}

/// The record does not fit now. Nothing was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full;

impl fmt::Display for Full {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the ring has no room for the record")
    }
}

impl std::error::Error for Full {}

/// The half that adds records.
#[derive(Debug)]
pub struct Writer {
    shared: Arc<Shared>,
    /// Where the next record goes.
    next: u64,
    /// The contiguous words at `next` that were free when the reader's index was last read.
    room: usize,
}

impl Writer {
    /// The size of the ring in words.
    pub fn capacity(&self) -> usize {
        self.shared.capacity
    }

    /// Adds a record of `words` words. They hold old data until `fill` sets them. If `fill` panics,
    /// nothing is added.
    ///
    /// Any record of up to `capacity() / 2 - 1` words fits an empty ring; a longer one may never fit.
    #[inline(always)]
    pub fn try_write(&mut self, words: usize, fill: impl FnOnce(&mut [u64])) -> Result<(), Full> {
        let (start, room) = if words < self.room { (self.next, self.room) } else { self.find_room(words)? };
        let (offset, size) = (self.shared.offset(start), words + 1);
        // SAFETY: `size <= room`, and the `room` words at `start` are contiguous and the writer's.
        unsafe {
            self.shared.storage.write(offset..offset + size, |record| {
                record[0] = words as u64;
                fill(&mut record[1..]);
            });
        }
        (self.next, self.room) = (start + size as u64, room - size);
        self.shared.published.store(self.next, Release);
        Ok(())
    }

    /// Whether [`try_write`](Self::try_write) would take a record of `words` words now.
    #[inline]
    pub fn has_room(&self, words: usize) -> bool {
        words < self.room || self.free_words().iter().any(|&free| words < free)
    }

    /// The free words before the end of the storage, and those from its start on.
    #[cold]
    fn free_words(&self) -> [usize; 2] {
        let shared = &*self.shared;
        let free = shared.capacity - (self.next - shared.released.load(Acquire)) as usize;
        let before_end = free.min(shared.capacity - shared.offset(self.next));
        [before_end, free - before_end]
    }

    /// An index with more than `words` contiguous free words, and their number.
    #[cold]
    fn find_room(&mut self, words: usize) -> Result<(u64, usize), Full> {
        let (shared, [before_end, from_start]) = (&*self.shared, self.free_words());
        let offset = shared.offset(self.next);
        if words < before_end {
            Ok((self.next, before_end))
        } else if words < from_start {
            // SAFETY: the free words go on past the end, so the one at `next` is free.
            unsafe { shared.storage.write(offset..offset + 1, |header| header[0] = WRAP) };
            Ok((self.next + before_end as u64, from_start))
        } else {
            Err(Full)
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.shared.writer_gone.store(true, Release);
    }
}

/// The half that takes records.
#[derive(Debug)]
pub struct Reader {
    shared: Arc<Shared>,
    released: u64,
}

impl Reader {
    /// The records that are written by now and not yet released, oldest first.
    #[inline]
    pub fn unread(&self) -> Records<'_> {
        Records { shared: &self.shared, next: self.released, end: self.shared.published.load(Acquire) }
    }

    /// Frees the records before `up_to`. A position that is released already, or is another ring's,
    /// frees nothing.
    #[inline]
    pub fn release(&mut self, up_to: Position) {
        if up_to.ring == self.shared.id && up_to.index > self.released {
            self.released = up_to.index;
            self.shared.released.store(up_to.index, Release);
        }
    }

    /// Whether the writer was dropped and every record is released.
    pub fn is_finished(&self) -> bool {
        self.shared.writer_gone.load(Acquire) && self.shared.published.load(Relaxed) == self.released
    }
}

/// A place between two records of one ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    ring: u64,
    index: u64,
}

/// A snapshot of a ring's unread records.
#[derive(Clone, Debug)]
pub struct Records<'a> {
    shared: &'a Shared,
    next: u64,
    end: u64,
}

impl Records<'_> {
    /// The place just past the last record yielded, for [`Reader::release`].
    #[inline]
    pub fn mark(&self) -> Position {
        Position { ring: self.shared.id, index: self.next }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = &'a [u64];

    #[inline]
    fn next(&mut self) -> Option<&'a [u64]> {
        let shared = self.shared;
        while self.next != self.end {
            let offset = shared.offset(self.next);
            // SAFETY: a published header is at `next`, and nothing is released while the reader is
            // borrowed.
            let header = unsafe { shared.storage.read(offset..offset + 1) }[0];
            if header == WRAP {
                self.next += (shared.capacity - offset) as u64;
            } else {
                self.next += header + 1;
                // SAFETY: the header counts the contiguous words that were published with it.
                return Some(unsafe { shared.storage.read(offset + 1..offset + 1 + header as usize) });
            }
        }
        None
    }
}

impl std::iter::FusedIterator for Records<'_> {}
