//! One producer's way into a buffer.
//!
//! In a ring, a record is the time that orders it among other lanes' records, its kind, and its
//! payload. A ring that is full is left to drain and replaced by a larger one, so a lane soon stops
//! allocating.
#![allow(unsafe_code)]

use wavetap_preload::memory;
use wavetap_ring::Writer;

use super::Buffer;
use super::budget::Level;
use super::delivery::Contents;

pub(super) const TIME: usize = 0;
pub(super) const KIND: usize = 1;
pub(super) const PAYLOAD: usize = 2;

const PREFETCH_WORDS: usize = 128;

#[derive(Default)]
pub(super) struct Lane {
    ring: Option<Writer>,
    /// Bytes drawn from the budget and not yet spent.
    credit: u64,
    last_time: u64,
}

impl Lane {
    /// Returns whether the buffer's thread must be woken.
    #[inline(always)]
    pub fn write<T: Copy>(
        &mut self,
        buffer: &Buffer,
        contents: &Contents,
        time: u64,
        kind: u32,
        record: impl FnOnce() -> T,
    ) -> bool {
        const { assert!(align_of::<T>() <= 8 && size_of::<T>().is_multiple_of(8)) };
        if buffer.is_closed() {
            contents.budget.count_dropped(1);
            return false;
        }
        let level = contents.budget.spend(&mut self.credit, size_of::<T>() as u64);
        if level == Level::Refused {
            return true;
        }
        self.last_time = time.max(self.last_time);
        let (words, time) = (PAYLOAD + size_of::<T>() / 8, self.last_time);
        if !self.ring.as_ref().is_some_and(|ring| ring.has_room(words)) {
            self.grow(buffer, contents, words);
        }
        let fill = |place: &mut [u64]| {
            // The reader's core had these lines last, and the next atomic step would wait for them.
            wavetap_preload::prefetch::for_writing(place.as_ptr().wrapping_add(PREFETCH_WORDS), 8 * words);
            (place[TIME], place[KIND]) = (time, kind.into());
            // SAFETY: the rest of the place is exactly one aligned `T`. Only tool code reads it.
            unsafe { place[PAYLOAD..words].as_mut_ptr().cast::<T>().write(record()) };
        };
        if self.ring.as_mut().is_none_or(|ring| ring.try_write(words, fill).is_err()) {
            self.credit += size_of::<T>() as u64;
            contents.budget.count_dropped(1);
            // A ring that can't grow must be emptied, whatever the watermark.
            return true;
        }
        if level == Level::Overfull {
            super::pacing::note_congestion();
        }
        level != Level::Low
    }

    #[cold]
    fn grow(&mut self, buffer: &Buffer, contents: &Contents, words: usize) {
        // Nothing holds the producers of such a buffer back.
        if !buffer.has_thread() && contents.budget.used() > contents.budget.size() {
            return;
        }
        if !memory::may_grow() {
            return memory::report_loss();
        }
        let capacity = self.ring.as_ref().map_or(2048, |ring| 2 * ring.capacity()).max(4 * words);
        let Some((writer, reader)) = wavetap_ring::with_capacity(capacity) else {
            memory::note_refusal();
            return memory::report_loss();
        };
        contents.new_rings.lock().push(reader);
        self.ring = Some(writer);
    }
}
