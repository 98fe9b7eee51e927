//! A queue whose real write index is held back.
//!
//! The GPU may read any valid packet below the real write index, doorbell or not. So the program
//! reserves slots on an index of ours, and the real one passes a packet only once that packet has
//! been prepared. No thread ever waits for another: each prepares its own packets at its own
//! doorbell, and whoever closes a gap publishes everything behind it.
//!
//! `read ≤ real write index ≤ published ≤ reserved` holds unless something moves the real index
//! without us. Then the queue is let go, and all calls pass through.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use crate::aql::{Packet, RawQueue};

/// Set in `reserved` once the queue has been let go, so that one atomic step both reserves and tests.
const LET_GO: u64 = 1 << 63;

/// What is known of one index: the lap, a stage, and the thread that reserved it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp(u64);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Reserved,
    Claimed,
    Prepared,
}

impl Stamp {
    /// The lap fills the top 30 bits, so that a wrapping difference orders two laps.
    fn new(lap: u64, stage: Stage, thread: u32) -> Self {
        Self(lap << 34 | (stage as u64) << 32 | u64::from(thread))
    }

    /// For a slot that is still to be prepared in this lap: its thread, or 0 if that isn't known.
    fn unclaimed_by(self, lap: u64) -> Option<u32> {
        match ((self.0 >> 34 << 34).wrapping_sub(lap << 34) as i64).signum() {
            -1 => Some(0),
            0 if self.0 >> 32 & 3 == Stage::Reserved as u64 => Some(self.0 as u32),
            _ => None,
        }
    }
}

/// Which valid packets a pass over the queue prepares.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    /// Those that this thread reserved, and those that no known thread did.
    OwnedBy(u32),
    /// All below this index.
    Below(u64),
}

pub(crate) struct HeldIndex {
    reserved: AtomicU64,
    published: AtomicU64,
    /// A past read index. The real one is on a cache line that the GPU keeps writing.
    read_seen: AtomicU64,
    /// One past the highest index that was rung for and could not be published at once.
    owed: AtomicU64,
    /// The queue is being let go, or has been.
    leaving: AtomicBool,
    size: u64,
    /// log2 of the number of stamps.
    lap_shift: u32,
    /// More than the ring has slots, because producers reserve first and then wait for room.
    stamps: Box<[AtomicU64]>,
}

impl HeldIndex {
    pub fn new(size: u64) -> Self {
        let [reserved, published, read_seen, owed] = Default::default();
        let count = (2 * size).max(4096);
        let stamps = (0..count).map(|_| AtomicU64::new(0)).collect();
        let leaving = AtomicBool::new(false);
        Self {
            reserved,
            published,
            read_seen,
            owed,
            leaving,
            size,
            lap_shift: count.trailing_zeros(),
            stamps,
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    #[inline]
    fn stamp_count(&self) -> u64 {
        self.stamps.len() as u64
    }

    /// Starts to hold the index of `raw`, which has this size.
    pub fn hold(&self, raw: RawQueue) {
        let index = raw.write_index().load(SeqCst);
        let lap_before = Stamp::new(self.slot(index).1.wrapping_sub(1), Stage::Prepared, 0);
        self.stamps.iter().for_each(|stamp| stamp.store(lap_before.0, Relaxed));
        self.read_seen.store(raw.read_index(), Relaxed);
        self.leaving.store(false, SeqCst);
        for counter in [&self.owed, &self.published, &self.reserved] {
            counter.store(index, SeqCst);
        }
    }

    /// Gives the real index back to the program. Returns whether this call did it.
    #[cold]
    pub fn let_go(&self, raw: RawQueue) -> bool {
        self.let_go_within(raw, Duration::from_millis(250))
    }

    /// A packet must not be patched once the GPU can see it: its slot may hold the next lap's by then.
    /// A thread that has claimed one either sees `leaving`, or is seen here and waited for. The wait has
    /// an end, because that thread may be in a tool's callback, where it has yet to look.
    fn let_go_within(&self, raw: RawQueue, patience: Duration) -> bool {
        if self.reserved().is_none() {
            return false;
        }
        self.leaving.store(true, SeqCst);
        let is_claimed =
            |(slot, lap): (&AtomicU64, u64)| slot.load(SeqCst) == Stamp::new(lap, Stage::Claimed, 0).0;
        let is_busy = || self.free_stamps(self.published(), self.reserved().unwrap_or(0)).any(is_claimed);
        let started = Instant::now();
        while is_busy() && started.elapsed() < patience {
            std::thread::sleep(Duration::from_micros(50));
        }
        self.hand_back(|end| _ = raw.write_index().fetch_max(end, SeqCst))
    }

    /// Whether a claimed packet may still be written to. Ask directly before the write.
    #[inline(always)]
    pub fn may_patch(&self) -> bool {
        !self.leaving.load(SeqCst)
    }

    fn hand_back(&self, mut raise_real_index: impl FnMut(u64)) -> bool {
        // Whoever sees the mark reserves on the real index, so that must be past every slot given out.
        let mark = |reserved| {
            (reserved & LET_GO == 0).then(|| {
                raise_real_index(reserved);
                reserved | LET_GO
            })
        };
        self.reserved.fetch_update(SeqCst, SeqCst, mark).is_ok()
    }

    /// What to ring for once the queue has been let go. The program may have rung for those packets
    /// already, without us, when the GPU could not see them; and the GPU does not look again unasked.
    pub fn last_held_back(&self, raw: RawQueue) -> Option<u64> {
        let end = raw.write_index().load(SeqCst).min(raw.read_index() + self.size());
        (end > self.published()).then(|| end - 1)
    }

    /// The write index as the program knows it. `None` if the queue has been let go.
    #[inline]
    pub fn reserved(&self) -> Option<u64> {
        Some(self.reserved.load(SeqCst)).filter(|index| index & LET_GO == 0)
    }

    #[inline]
    pub fn published(&self) -> u64 {
        self.published.load(SeqCst)
    }

    #[inline]
    pub fn moved_without_us(&self, raw: RawQueue) -> bool {
        raw.write_index().load(SeqCst) > self.published()
    }

    /// The usual case of [`add`](Self::add).
    #[inline(always)]
    pub fn add_one(&self, thread: u32) -> Option<u64> {
        let old = Some(self.reserved.fetch_add(1, SeqCst)).filter(|old| old & LET_GO == 0)?;
        if old < self.published() + self.stamp_count() {
            let (slot, lap) = self.slot(old);
            slot.store(Stamp::new(lap, Stage::Reserved, thread).0, Release);
        }
        Some(old)
    }

    /// Adds to the program's write index and returns its old value. `None` if the queue has been let go.
    pub fn add(&self, thread: u32, count: u64) -> Option<u64> {
        if count > self.size() {
            return self.set(thread, |old| Some(old.wrapping_add(count)));
        }
        let old = self.reserved.fetch_add(count, SeqCst);
        if old & LET_GO != 0 {
            return None;
        }
        // The program learns only now which slots are its own, so nobody can have claimed them.
        for (slot, lap) in self.free_stamps(old, old + count) {
            slot.store(Stamp::new(lap, Stage::Reserved, thread).0, Release);
        }
        Some(old)
    }

    /// Moves the program's write index to `new(old)` and returns `old`; `new` may decline. `None`
    /// if the queue has been let go, or must be because the index would pass behind what the GPU has.
    pub fn set(&self, thread: u32, new: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        let mut old = self.reserved.load(SeqCst);
        let end = loop {
            if old & LET_GO != 0 {
                return None;
            }
            let Some(end) = new(old) else { return Some(old) };
            if end & LET_GO != 0 || (end < old && end < self.published()) {
                return None;
            }
            match self.reserved.compare_exchange_weak(old, end, SeqCst, SeqCst) {
                Ok(_) => break end,
                Err(current) => old = current,
            }
        };
        // A program may fill a packet first and move the index afterwards. Another thread's doorbell
        // can then claim it at once, and that claim must not be overwritten.
        for (slot, lap) in self.free_stamps(old, end) {
            let reserved = Stamp::new(lap, Stage::Reserved, thread).0;
            let _ =
                slot.fetch_update(Release, Relaxed, |stamp| Stamp(stamp).unclaimed_by(lap).map(|_| reserved));
        }
        Some(old)
    }

    /// The stamps of these indices, but for those whose last lap is unpublished and still needed.
    #[inline]
    fn free_stamps(&self, start: u64, end: u64) -> impl Iterator<Item = (&AtomicU64, u64)> {
        (start..end.min(self.published() + self.stamp_count())).map(|index| self.slot(index))
    }

    #[inline(always)]
    fn slot(&self, index: u64) -> (&AtomicU64, u64) {
        (&self.stamps[(index & (self.stamp_count() - 1)) as usize], index >> self.lap_shift)
    }

    /// Whether the slot's packet is that of `index`, and not of the lap before.
    #[inline]
    fn has_room_for(&self, raw: RawQueue, index: u64) -> bool {
        index < self.read_seen.load(Acquire) + self.size() || {
            let read = raw.read_index();
            self.read_seen.store(read, Release);
            index < read + self.size()
        }
    }

    /// Whether a finished packet lies at `index`, which the GPU has not been given.
    #[inline(always)]
    pub fn is_filled(&self, raw: RawQueue, index: u64) -> bool {
        self.has_room_for(raw, index) && raw.packet(index).header().is_valid()
    }

    /// Whether every slot that has been reserved is published, `index` among them.
    #[inline(always)]
    pub fn is_settled(&self, index: u64) -> bool {
        let published = self.published();
        index < published && self.reserved.load(SeqCst) == published
    }

    /// Takes the usual packet: finished, the next to be published, and of this thread. It must be
    /// prepared, and given to [`pass_head`](Self::pass_head).
    #[inline(always)]
    pub fn claim_head(&self, raw: RawQueue, index: u64, thread: u32) -> bool {
        let (slot, lap) = self.slot(index);
        let (own, claimed) = (Stamp::new(lap, Stage::Reserved, thread), Stamp::new(lap, Stage::Claimed, 0));
        index == self.published()
            && self.is_filled(raw, index)
            && slot.compare_exchange(own.0, claimed.0, SeqCst, Relaxed).is_ok()
    }

    /// Publishes the claimed packet at the head. Unless the answer is true, there may be more to
    /// prepare or publish, and then [`publish`](Self::publish) must follow.
    #[inline(always)]
    pub fn pass_head(&self, raw: RawQueue, index: u64) -> bool {
        // Nobody else can pass a claimed packet.
        self.published.store(index + 1, Release);
        // This is also the fence between that store and the look at later reservations.
        let _ = raw.write_index().compare_exchange(index, index + 1, SeqCst, SeqCst);
        self.reserved.load(SeqCst) == index + 1 && raw.write_index().load(SeqCst) > index
    }

    /// Runs `prepare(packet, index, thread)` once for each finished packet that `claim` covers.
    /// The thread is 0 if it isn't known. Returns whether there was any.
    pub fn prepare(&self, raw: RawQueue, claim: Claim, mut prepare: impl FnMut(&Packet, u64, u32)) -> bool {
        let mut any = false;
        // HIP writes all but the first packet of a batch with their headers valid from the start, as
        // no GPU reads past an invalid one. So this thread may be in the middle of any later packet.
        let mut still_writing = None;
        for index in self.published()..self.reserved().unwrap_or(0) {
            let (slot, lap) = self.slot(index);
            let stamp = slot.load(Acquire);
            let Some(thread) = Stamp(stamp).unclaimed_by(lap) else { continue };
            match claim {
                Claim::OwnedBy(owner) if thread != owner && thread != 0 => continue,
                Claim::OwnedBy(owner) if thread == owner => {}
                Claim::Below(end) if index >= end => break,
                _ if still_writing == Some(thread) => continue,
                _ => {}
            }
            if !self.has_room_for(raw, index) {
                break;
            }
            let claimed = Stamp::new(lap, Stage::Claimed, 0).0;
            if !raw.packet(index).header().is_valid() {
                still_writing = Some(thread);
            } else if slot.compare_exchange(stamp, claimed, SeqCst, Relaxed).is_ok() {
                prepare(raw.packet(index), index, thread);
                if index == self.published() {
                    // Nobody else can pass a claimed packet, so the usual case needs no atomic step.
                    self.published.store(index + 1, Release);
                } else {
                    slot.store(Stamp::new(lap, Stage::Prepared, 0).0, SeqCst);
                }
                any = true;
            }
        }
        any
    }

    /// Moves the real index over every prepared packet that has no gap before it, and must follow
    /// each [`prepare`](Self::prepare). If it moved, returns the last index, which the caller must ring for.
    pub fn publish(&self, raw: RawQueue) -> Option<u64> {
        self.move_real_index(raw).map(|passed| passed.end - 1)
    }

    /// As [`publish`](Self::publish), for a thread that has just reserved `own` and will ring for that
    /// itself. The threads of the other packets may have rung already.
    pub fn publish_around(&self, raw: RawQueue, own: Range<u64>) -> Option<u64> {
        let passed = self.move_real_index(raw)?;
        if passed.end > own.end {
            Some(passed.end - 1)
        } else {
            (passed.start < own.start).then(|| passed.end.min(own.start) - 1)
        }
    }

    /// From the first to the last packet that this call has moved it over.
    fn move_real_index(&self, raw: RawQueue) -> Option<Range<u64>> {
        let prepared = |&index: &u64| {
            let (slot, lap) = self.slot(index);
            slot.load(SeqCst) == Stamp::new(lap, Stage::Prepared, 0).0
        };
        let mut passed = None::<Range<u64>>;
        loop {
            let end = self.published();
            // This is also the fence between `prepare`'s store and the look at the next stamp, which
            // another thread may have set while that store was on its way.
            let before = raw.write_index().fetch_max(end, SeqCst);
            if before < end {
                passed = Some(passed.map_or(before, |passed| passed.start)..end);
            }
            let Some(next) = (end..end + self.size()).take_while(prepared).last() else {
                if self.published() == end {
                    return passed;
                }
                continue;
            };
            let _ = self.published.compare_exchange(end, next + 1, SeqCst, SeqCst);
        }
    }

    /// The usual case of [`pass_unread`](Self::pass_unread), for a slot that `add_one` has just given
    /// out. That must follow if the answer is false.
    #[inline(always)]
    pub fn pass_one_unread(&self, raw: RawQueue, index: u64) -> bool {
        index == self.published() && {
            // The program does not know the slot yet, so it is unfilled and nobody can claim it.
            let (slot, lap) = self.slot(index);
            slot.store(Stamp::new(lap, Stage::Claimed, 0).0, Release);
            self.pass_head(raw, index)
        }
    }

    /// Lets slots that have just been reserved be published, filled or not, as the runtime itself would.
    /// Returns false if they are too many to keep track of.
    pub fn pass_unread(&self, start: u64, end: u64) -> bool {
        let fits = end <= self.published() + self.stamp_count();
        for (slot, lap) in self.free_stamps(start, end) {
            let passed =
                |stamp| Stamp(stamp).unclaimed_by(lap).map(|_| Stamp::new(lap, Stage::Prepared, 0).0);
            let _ = slot.fetch_update(SeqCst, Relaxed, passed);
        }
        fits
    }

    /// Notes that the program has rung for everything below `end`.
    pub fn owe(&self, end: u64) {
        self.owed.fetch_max(end, SeqCst);
    }

    /// One past the last packet that the program has rung for and the GPU has not been given.
    pub fn debt(&self) -> Option<u64> {
        Some(self.owed.load(SeqCst).min(self.reserved()?)).filter(|&end| end > self.published())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(size: u32, first: u64) -> (RawQueue, HeldIndex) {
        let (raw, index) = (RawQueue::in_plain_memory(size, first), HeldIndex::new(size.into()));
        index.hold(raw);
        (raw, index)
    }

    fn add(index: &HeldIndex, thread: u32, count: u64) -> u64 {
        index.add(thread, count).unwrap()
    }

    fn ring(raw: RawQueue, index: &HeldIndex, claim: Claim) -> (Vec<(u64, u32)>, Option<u64>) {
        let mut prepared = Vec::new();
        index.prepare(raw, claim, |_, index, thread| prepared.push((index, thread)));
        (prepared, index.publish(raw))
    }

    #[test]
    fn a_stalled_slot_holds_back_later_ones_and_its_doorbell_publishes_them() {
        let (raw, index) = held(4, 0);
        let (stalled, later) = (add(&index, 1, 1), add(&index, 2, 1));
        raw.fill(later);
        assert_eq!(ring(raw, &index, Claim::OwnedBy(2)), (vec![(1, 2)], None));
        assert_eq!(raw.write_index().load(SeqCst), 0);
        raw.fill(stalled);
        assert_eq!(ring(raw, &index, Claim::OwnedBy(1)), (vec![(0, 1)], Some(1)));
        assert_eq!(raw.write_index().load(SeqCst), 2);
    }

    #[test]
    fn a_finished_packet_is_left_to_its_thread_and_keeps_it_when_taken_over() {
        let (raw, index) = held(4, 0);
        raw.fill(add(&index, 1, 1));
        raw.fill(add(&index, 2, 1));
        assert_eq!(ring(raw, &index, Claim::OwnedBy(2)), (vec![(1, 2)], None));
        assert_eq!(ring(raw, &index, Claim::Below(2)), (vec![(0, 1)], Some(1)));
        assert_eq!(ring(raw, &index, Claim::OwnedBy(1)), (vec![], None));
    }

    #[test]
    fn an_unread_packet_of_the_lap_before_is_not_taken_for_a_new_one() {
        let (raw, index) = held(2, u64::from(u32::MAX) << 8);
        let first = add(&index, 1, 5);
        (first..first + 2).for_each(|n| raw.fill(n));
        assert_eq!(ring(raw, &index, Claim::OwnedBy(1)).1, Some(first + 1));
        assert_eq!(ring(raw, &index, Claim::OwnedBy(1)), (vec![], None));
        raw.consume();
        raw.fill(first + 2);
        assert_eq!(ring(raw, &index, Claim::OwnedBy(1)), (vec![(first + 2, 1)], Some(first + 2)));
    }

    #[test]
    fn a_queue_that_is_let_go_gets_its_reservations_back() {
        let (raw, index) = held(4, 0);
        add(&index, 1, 3);
        assert!(!index.moved_without_us(raw));
        raw.write_index().fetch_add(1, SeqCst);
        assert!(index.moved_without_us(raw));
        assert_eq!((index.let_go(raw), index.let_go(raw)), (true, false));
        assert_eq!(raw.write_index().load(SeqCst), 3);
        assert_eq!(index.add(1, 1), None);
    }

    #[test]
    fn a_queue_that_is_let_go_is_rung_for_what_was_held_back_and_fits_its_ring() {
        let rung_after = |reserved| {
            let (raw, index) = held(4, 8);
            add(&index, 1, reserved);
            assert!(index.let_go(raw));
            index.last_held_back(raw)
        };
        assert_eq!([0, 2, 6].map(rung_after), [None, Some(9), Some(11)]);
    }

    #[test]
    fn a_reservation_that_moves_the_real_index_over_others_packets_rings_for_them() {
        let (raw, index) = held(8, 0);
        let reserve_unread = || {
            let own = add(&index, 2, 1);
            assert!(index.pass_unread(own, own + 1));
            index.publish_around(raw, own..own + 1)
        };
        assert_eq!(reserve_unread(), None);

        // This thread is preempted before it publishes, and will then find nothing to ring for.
        raw.fill(add(&index, 1, 1));
        assert!(index.prepare(raw, Claim::Below(2), |_, _, _| {}));
        assert_eq!((reserve_unread(), index.publish(raw)), (Some(1), None));

        let (own, later) = (add(&index, 2, 1), add(&index, 1, 1));
        raw.fill(later);
        assert_eq!(ring(raw, &index, Claim::OwnedBy(1)), (vec![(later, 1)], None));
        assert!(index.pass_unread(own, later));
        assert_eq!(index.publish_around(raw, own..later), Some(later));
    }

    #[test]
    fn the_real_index_is_past_every_slot_before_a_queue_counts_as_let_go() {
        let (_, index) = held(4, 0);
        let mut raised = Vec::new();
        assert!(index.hand_back(|end| {
            assert_eq!(index.reserved(), Some(end));
            // Another thread reserves in the middle, twice.
            if end < 2 {
                assert_eq!(index.add_one(1), Some(end));
            }
            raised.push(end);
        }));
        assert_eq!((raised.last(), index.add_one(1)), (Some(&2), None));
    }

    #[test]
    fn a_packet_that_is_being_prepared_is_kept_from_the_gpu_as_its_queue_is_let_go() {
        let (raw, index) = held(4, 0);
        raw.fill(add(&index, 1, 1));
        assert!(index.claim_head(raw, 0, 1) && index.may_patch());
        std::thread::scope(|scope| {
            let other = scope.spawn(|| index.let_go_within(raw, Duration::MAX));
            while index.may_patch() {
                std::thread::yield_now();
            }
            std::thread::sleep(Duration::from_millis(20));
            assert_eq!((raw.write_index().load(SeqCst), other.is_finished()), (0, false));
            index.pass_head(raw, 0);
        });
        assert_eq!(index.reserved(), None);
    }

    #[test]
    fn a_thread_that_is_stuck_in_a_packet_may_not_patch_it_once_its_queue_is_let_go() {
        let (raw, index) = held(4, 0);
        raw.fill(add(&index, 1, 1));
        assert!(index.claim_head(raw, 0, 1) && index.let_go(raw) && !index.may_patch());
        index.hold(raw);
        assert!(index.may_patch());
    }

    #[test]
    fn racing_producers_publish_each_packet_once_and_only_after_it_is_prepared() {
        const EACH: u64 = 3000;
        let (raw, index) = held(4, 0);
        let prepared: Vec<_> = (0..6 * EACH).map(|_| AtomicU64::new(0)).collect();
        std::thread::scope(|scope| {
            for thread in 1..=6 {
                let (index, prepared) = (&index, &prepared);
                scope.spawn(move || {
                    for _ in 0..EACH {
                        let slot = add(index, thread, 1);
                        while slot - raw.read_index() >= raw.size() {
                            std::thread::yield_now();
                        }
                        raw.fill(slot);
                        index.prepare(raw, Claim::OwnedBy(thread), |_, n, _| {
                            _ = prepared[n as usize].fetch_add(1, SeqCst)
                        });
                        index.publish(raw);
                    }
                });
            }
            for next in 0..6 * EACH {
                while raw.write_index().load(SeqCst) <= next {
                    std::thread::yield_now();
                }
                assert_eq!(prepared[next as usize].load(SeqCst), 1);
                raw.consume();
            }
        });
    }
}
