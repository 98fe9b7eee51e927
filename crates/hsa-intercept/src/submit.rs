//! The doorbell: packets are read, given a signal where they need one, and published.
//!
//! One packet goes in and one comes out, with its header unchanged. Only its completion signal is
//! ever written.

use wavetap_preload::{boundary, thread};

use crate::aql::{Packet, RawQueue};

use crate::queue::Claim;
use crate::queues::Queue;
use crate::signal::Use;
use crate::{Interest, Listener, Work, code_object, follow, runtime, session, timer};

/// The program rings for every packet up to `index`. Returns false if the queue is not held, and
/// the program's own store must go through.
#[inline]
pub(crate) fn ring(queue: &'static Queue, index: u64) -> bool {
    let Some(raw) = queue.held() else { return false };
    let end = index.saturating_add(1);
    let (own, traced) = prepare_all(queue, raw, Claim::OwnedBy(thread::id()));
    let last = publish(queue, raw);
    if last.is_none_or(|last| last < index) && !ring_for_others(queue, raw, end, own) {
        return false;
    }
    if let Some(listener) = session::listener().filter(|_| traced) {
        listener.pace();
    }
    true
}

/// Deals with a doorbell that covers more than its own thread's packets could publish.
#[cold]
fn ring_for_others(queue: &'static Queue, raw: RawQueue, end: u64, had_own: bool) -> bool {
    if !had_own {
        // A thread with no packet of its own rings on behalf of others.
        take_over(queue, raw, end);
        let reserved = queue.index.reserved().unwrap_or(0);
        if end > reserved && queue.index.is_filled(raw, reserved) && queue.index.reserved() == Some(reserved)
        {
            queue.let_go();
            return false;
        }
    }
    // The owners of the missing packets will normally ring in a moment. The timer is for those
    // that never do.
    queue.index.owe(end);
    if queue.index.debt().is_some() {
        timer::start_and_wake();
    }
    true
}

/// Prepares and publishes the finished packets below `end`, whoever made them.
pub(crate) fn take_over(queue: &'static Queue, raw: RawQueue, end: u64) {
    prepare_all(queue, raw, Claim::Below(end));
    publish(queue, raw);
}

#[inline]
fn publish(queue: &Queue, raw: RawQueue) -> Option<u64> {
    /// Far enough for the line to arrive in time, and not to be fetched back with its neighbour.
    const AHEAD: u64 = 8;
    let last = queue.index.publish(raw)?;
    runtime::ring_doorbell(raw, last);
    wavetap_preload::prefetch::for_writing(raw.packet(last + AHEAD), size_of::<Packet>());
    Some(last)
}

/// Returns whether any packet was prepared, and whether any is traced.
#[inline]
fn prepare_all(queue: &'static Queue, raw: RawQueue, claim: Claim) -> (bool, bool) {
    let mut traced = false;
    let any = queue.index.prepare(raw, claim, |packet, index, owner| {
        if let Some(listener) = session::listener().filter(|_| session::interest() != Interest::None) {
            // A panic must not leave the slot claimed and the queue stuck behind it.
            traced |= boundary(false, || prepare(listener, queue, packet, index, owner));
        }
    });
    (any, traced)
}

#[inline]
fn prepare(listener: &dyn Listener, queue: &'static Queue, packet: &Packet, index: u64, owner: u32) -> bool {
    let header = packet.header();
    let work = (header.is_dispatch() && session::wants_dispatches()).then(|| {
        Work::Dispatch(packet.describe(
            queue.agent(),
            queue.id(),
            code_object::kernel_id(packet.kernel_object()),
        ))
    });
    let Some(mut flight) =
        follow::begin(listener, work, owner, Use::Packet, packet.completion_signal(header))
    else {
        return false;
    };
    if let Some(signal) = flight.replacement() {
        packet.set_completion_signal(signal);
    }
    flight.index = index;
    flight.ordered = header.is_ordered();
    follow::launch(flight, &queue.submitted)
}
