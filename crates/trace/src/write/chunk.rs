//! A chunk of the file, in memory.
//!
//! # Safety
//! The store gives a chunk to one lane at a time, and only that lane appends. The bytes below
//! `Used` never change until the lane has given the chunk back.
#![allow(unsafe_code)]

use std::ptr::NonNull;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::layout::*;
use crate::sys::Mapping;

/// Any chunk. Its mapping goes with the last chunk in it.
#[derive(Clone, Debug)]
pub(super) struct Chunk {
    mapping: Arc<Mapping>,
    offset: usize,
}

impl Chunk {
    pub fn new(mapping: Arc<Mapping>, offset: usize) -> Self {
        Self { mapping, offset }
    }

    fn word(&self, which: ChunkWord) -> &AtomicU64 {
        self.mapping.word(self.offset + which as usize * 8)
    }

    fn room(&self) -> NonNull<u8> {
        self.mapping.at(self.offset + CHUNK_HEADER_BYTES, CHUNK_ROOM)
    }

    pub fn mapping(&self) -> Arc<Mapping> {
        Arc::clone(&self.mapping)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.room() == other.room()
    }

    /// Empties it for a lane. A kill between any two of these stores leaves a valid chunk.
    pub fn open(self, lane: u32, number: u32, thread: u32) -> OpenChunk {
        self.word(ChunkWord::Seal).store(0, Release);
        self.word(ChunkWord::Used).store(0, Release);
        self.word(ChunkWord::Place).store(pair(lane, number), Release);
        self.word(ChunkWord::Owner).store(pair(CHUNK_MAGIC, thread), Release);
        OpenChunk { room: self.room(), published: self.word(ChunkWord::Used).into(), used: 0, chunk: self }
    }

    /// Puts a checksum on the records so far. The lane may go on appending meanwhile.
    pub fn seal(&self) {
        let used = (self.word(ChunkWord::Used).load(Acquire) as usize).min(CHUNK_ROOM);
        // SAFETY: the range is in the chunk, and published bytes don't change.
        let records = unsafe { slice::from_raw_parts(self.room().as_ptr(), used) };
        let [owner, place] = [ChunkWord::Owner, ChunkWord::Place].map(|which| self.word(which).load(Relaxed));
        if used > 0 {
            self.word(ChunkWord::Seal).store(seal(owner, place, records), Release);
        }
    }
}

/// A chunk in the hands of its lane.
#[derive(Debug)]
pub(super) struct OpenChunk {
    pub chunk: Chunk,
    room: NonNull<u8>,
    published: NonNull<AtomicU64>,
    used: usize,
}

// SAFETY: the pointers are into the mapping that `chunk` keeps, which any thread may use.
unsafe impl Send for OpenChunk {}

impl OpenChunk {
    /// The bytes after the last record.
    #[inline(always)]
    pub fn free(&mut self) -> &mut [u8] {
        // SAFETY: `used` is within the room, and nobody else touches the bytes above it.
        unsafe { slice::from_raw_parts_mut(self.room.as_ptr().add(self.used), CHUNK_ROOM - self.used) }
    }

    /// Makes the first `length` free bytes part of the file's records.
    #[inline(always)]
    pub fn publish(&mut self, length: usize) {
        self.used = (self.used + length).min(CHUNK_ROOM);
        // SAFETY: it points at this chunk's header.
        unsafe { self.published.as_ref() }.store(self.used as u64, Release);
    }
}
