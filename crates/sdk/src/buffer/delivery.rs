//! Hands a buffer's records to its consumer, merged from all lanes in order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use wavetap_abi::sdk::*;
use wavetap_preload::memory;
use wavetap_preload::thread::{Bell, id as thread_id};
use wavetap_preload::time::now_ns;
use wavetap_ring::{Position, Reader};

use super::budget::Budget;
use super::lane::{KIND, Lane, PAYLOAD, TIME};
use super::{Buffer, Consumer, thread};
use crate::status::Result;
use crate::threads;

/// What a buffer holds in this process.
pub(super) struct Contents {
    pub budget: Budget,
    pub shared_lane: Mutex<Lane>,
    /// The lanes of threads that have ended.
    pub spare_lanes: Mutex<Vec<Lane>>,
    pub new_rings: Mutex<Vec<Reader>>,
    /// Taken out while they are delivered, so that the consumer runs under no lock.
    rings: Mutex<Option<Vec<Reader>>>,
    /// Where they lie while the consumer runs.
    in_hand: Mutex<Option<InHand>>,
    /// The consumer has called `exit`, and will never return.
    stranded: AtomicBool,
    /// Deliveries asked for, and how many of those have been made.
    requested: AtomicU64,
    served: AtomicU64,
    /// A producer has asked for a delivery that has not begun.
    signalled: AtomicBool,
    /// Counts batches.
    pub progress: AtomicU64,
    /// Rings after each batch and each delivery.
    pub bell: Bell,
    /// How much a stuck consumer's buffer may hold beyond its size.
    pub slack: AtomicU64,
    /// How long the consumer took over its last batch.
    pub last_batch_ns: AtomicU64,
}

/// A batch that the consumer has been given.
struct InHand {
    thread: u32,
    rings: Vec<Reader>,
    /// How far each ring is released when the consumer returns.
    ends: Vec<Position>,
}

impl Contents {
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            shared_lane: Mutex::default(),
            spare_lanes: Mutex::default(),
            new_rings: Mutex::default(),
            rings: Mutex::new(Some(Vec::new())),
            in_hand: Mutex::default(),
            stranded: AtomicBool::new(false),
            requested: AtomicU64::new(0),
            served: AtomicU64::new(0),
            signalled: AtomicBool::new(false),
            progress: AtomicU64::new(0),
            bell: Bell::new(),
            slack: AtomicU64::new(0),
            last_batch_ns: AtomicU64::new(0),
        }
    }

    pub fn is_being_delivered(&self) -> bool {
        !crate::life::is_inert() && self.rings.lock().is_none()
    }

    pub fn is_due(&self) -> bool {
        self.requested.load(SeqCst) > self.served.load(SeqCst)
    }

    /// Frees all who wait for a consumer that the calling thread is in, and will not leave.
    pub fn strand(&self) {
        if self.in_hand.lock().as_ref().is_some_and(|batch| batch.thread == thread_id()) {
            self.stranded.store(true, SeqCst);
            self.bell.ring();
        }
    }

    /// Drops and counts the records behind a batch from which the consumer has not returned.
    pub fn write_off(&self) {
        let Some(InHand { rings, ends, .. }) = &mut *self.in_hand.lock() else { return };
        rings.append(&mut self.new_rings.lock());
        ends.extend(rings[ends.len()..].iter().map(|ring| ring.unread().mark()));
        for (ring, end) in rings.iter().zip(ends) {
            let mut records = ring.unread();
            while records.mark() != *end && records.next().is_some() {}
            for record in &mut records {
                self.budget.release(size_of_val(&record[PAYLOAD..]) as u64);
                self.budget.count_dropped(1);
            }
            *end = records.mark();
        }
    }

    /// Waits until `done`. Returns false if patience ran out first, or the consumer is stranded.
    pub fn wait_until(&self, patience: Patience, done: impl Fn() -> bool) -> bool {
        let (mut progress, mut since) = (self.progress.load(SeqCst), Instant::now());
        loop {
            let ticket = self.bell.ticket();
            if done() {
                return true;
            } else if self.stranded.load(SeqCst) {
                return false;
            }
            let latest = self.progress.load(SeqCst);
            if latest != progress {
                (progress, since) = (latest, Instant::now());
            }
            match patience {
                Patience::Unlimited => self.bell.wait(ticket, None),
                Patience::WhileMoving(limit) => match limit.checked_sub(since.elapsed()) {
                    None => return false,
                    left => self.bell.wait(ticket, left),
                },
            }
        }
    }
}

/// How long to wait for a consumer.
#[derive(Clone, Copy)]
pub(crate) enum Patience {
    Unlimited,
    /// Until it has made no progress for this long.
    WhileMoving(Duration),
}

impl Buffer {
    /// Asks the buffer's thread for a delivery, and does not wait.
    pub(super) fn deliver_soon(&self) {
        let contents = self.contents();
        if !contents.signalled.swap(true, SeqCst) {
            contents.requested.fetch_add(1, SeqCst);
            self.wake_thread();
        }
    }

    /// Returns once every record written before the call has been consumed.
    pub fn deliver_all(&self, patience: Patience) -> Result {
        let contents = self.contents();
        if contents.budget.used() == 0 && !contents.is_being_delivered() {
            return Ok(());
        }
        let request = contents.requested.fetch_add(1, SeqCst) + 1;
        let served = || contents.served.load(SeqCst) >= request;
        let delivered = if thread::must_deliver_itself(self.thread.load(Relaxed)) {
            self.deliver();
            served()
        } else {
            self.wake_thread();
            // Two of our threads could each be waiting for the other's buffer.
            let patience = match patience {
                Patience::Unlimited if threads::is_ours() => Patience::WhileMoving(Duration::from_secs(2)),
                patience => patience,
            };
            contents.wait_until(patience, served)
        };
        crate::status::require(delivered, ROCPROFILER_STATUS_ERROR_BUFFER_BUSY)
    }

    /// Delivers on the calling thread, unless a delivery is under way.
    pub(super) fn deliver(&self) {
        let contents = self.contents();
        let Some(mut rings) = contents.rings.lock().take() else { return };
        // In this order, a request that finds the flag lowered is never taken for served.
        let request = contents.requested.load(SeqCst);
        contents.signalled.store(false, SeqCst);
        // Anything that a record up to this time refers to was written before we look at any ring.
        let cutoff = now_ns();
        rings.append(&mut contents.new_rings.lock());
        wavetap_preload::boundary((), || while self.deliver_batch(contents, &mut rings, cutoff) {});
        rings.retain(|ring| !ring.is_finished());
        *contents.rings.lock() = Some(rings);
        contents.served.fetch_max(request, SeqCst);
        contents.bell.ring();
        if contents.is_due() {
            self.wake_thread();
        }
    }

    /// Returns whether there was any record.
    fn deliver_batch(&self, contents: &Contents, rings: &mut Vec<Reader>, cutoff: u64) -> bool {
        let (mut headers, bytes, ends) = merge(rings, cutoff, contents.budget.size(), contents.budget.used());
        if headers.is_empty() {
            return false;
        }
        // The buffer can fill again while its consumer is at work.
        contents.budget.release(bytes);
        contents.bell.ring();
        let started_ns = now_ns();
        *contents.in_hand.lock() = Some(InHand { thread: thread_id(), rings: std::mem::take(rings), ends });
        wavetap_preload::boundary((), || self.consume(contents, &mut headers));
        let batch = contents.in_hand.lock().take().expect("only this thread takes its batch back");
        *rings = batch.rings;
        rings.iter_mut().zip(batch.ends).for_each(|(ring, end)| ring.release(end));
        contents.progress.fetch_add(1, SeqCst);
        contents.last_batch_ns.store(now_ns() - started_ns, Relaxed);
        contents.slack.store(0, Relaxed);
        true
    }

    fn consume(&self, contents: &Contents, headers: &mut [rocprofiler_record_header_t]) {
        match self.consumer {
            _ if self.is_closed() => contents.budget.count_dropped(headers.len() as u64),
            Consumer::Internal(consume) => {
                for header in headers {
                    consume(header);
                    contents.progress.fetch_add(1, Relaxed);
                }
            }
            Consumer::Tool(context, callback) => {
                const SMALL_BATCH: usize = 1024;
                let mut pointers = Vec::new();
                let fits = memory::try_reserve(&mut pointers, headers.len());
                for part in headers.chunks_mut(if fits { usize::MAX } else { SMALL_BATCH }) {
                    pointers.clear();
                    pointers.extend(part.iter_mut().map(std::ptr::from_mut));
                    crate::call::as_tool(|| {
                        callback.call(context.id, self.id, &mut pointers, contents.budget.dropped())
                    });
                }
            }
        }
    }
}

/// The oldest records up to `cutoff` that fit in `most_bytes`, their size, and where each ring's end.
fn merge(
    rings: &[Reader],
    cutoff: u64,
    most_bytes: u64,
    expected_bytes: u64,
) -> (Vec<rocprofiler_record_header_t>, u64, Vec<Position>) {
    let mut lanes: Vec<_> = rings.iter().map(Reader::unread).collect();
    let mut ends: Vec<_> = lanes.iter().map(|lane| lane.mark()).collect();
    // Equal times go by the ring's age, which keeps the order of a lane that has outgrown a ring.
    let mut next = |ring: usize| {
        lanes[ring].next().filter(|record| record[TIME] <= cutoff).map(|record| (record, lanes[ring].mark()))
    };
    let mut fronts: Vec<_> = (0..rings.len()).map(&mut next).collect();
    let key = |ring: usize, front: &Option<(&[u64], Position)>| {
        front.as_ref().map(|(record, _)| Reverse((record[TIME], ring)))
    };
    let mut oldest: BinaryHeap<_> =
        fronts.iter().enumerate().filter_map(|(ring, front)| key(ring, front)).collect();

    // Few records are smaller than a call's.
    let expected =
        expected_bytes.min(most_bytes) as usize / size_of::<rocprofiler_buffer_tracing_hip_api_record_t>();
    let (mut headers, mut bytes) = (Vec::new(), 0);
    // Without memory, the batch ends where its list can grow no more.
    let _ = memory::try_reserve(&mut headers, expected);
    while let Some(Reverse((_, ring))) = oldest.pop() {
        while let Some((record, end)) = fronts[ring].take() {
            let payload = &record[PAYLOAD..];
            if bytes + size_of_val(payload) as u64 > most_bytes || !memory::try_reserve(&mut headers, 1) {
                return (headers, bytes, ends);
            }
            bytes += size_of_val(payload) as u64;
            headers.push(rocprofiler_record_header_t {
                category: ROCPROFILER_BUFFER_CATEGORY_TRACING.0,
                kind: record[KIND] as u32,
                payload: payload.as_ptr().cast_mut().cast(),
            });
            ends[ring] = end;
            fronts[ring] = next(ring);
            if let Some(key) = key(ring, &fronts[ring]).filter(|key| Some(key) < oldest.peek()) {
                oldest.push(key);
                break;
            }
        }
    }
    (headers, bytes, ends)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_are_merged_by_time_up_to_the_cutoff_in_batches_that_fit() {
        let lane = |times: &[u64]| {
            let (mut writer, reader) = wavetap_ring::with_capacity(64).unwrap();
            for &time in times {
                writer.try_write(3, |place| place.copy_from_slice(&[time, time, 0])).unwrap();
            }
            reader
        };
        let mut rings = [lane(&[1, 2, 6, 9]), lane(&[]), lane(&[3, 4, 5, 7])];
        let mut batch = || {
            let (headers, bytes, ends) = merge(&rings, 7, 32, 0);
            rings.iter_mut().zip(ends).for_each(|(ring, end)| ring.release(end));
            (headers.iter().map(|header| header.kind).collect::<Vec<_>>(), bytes)
        };
        assert_eq!([batch(), batch(), batch()], [(vec![1, 2, 3, 4], 32), (vec![5, 6, 7], 24), (vec![], 0)]);
    }
}
