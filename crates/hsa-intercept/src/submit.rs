//! The doorbell: packets are read, given a signal where they need one, and published.
//!
//! One packet goes in and one comes out, with its header unchanged. Only its completion signal is
//! ever written.

use wavetap_preload::{boundary, thread};

use crate::aql::{Packet, RawQueue};

use crate::queue::Claim;
use crate::queues::Queue;
use crate::signal::Use;
use crate::{Interest, Listener, Work, code_object, flight, follow, runtime, session, timer};

/// The program reserves one slot. `None` if the queue has been let go.
#[inline(always)]
pub(crate) fn reserve_one(queue: &Queue, raw: RawQueue) -> Option<u64> {
    let index = queue.index.add_one(thread::id())?;
    if session::interest() != Interest::None {
        timer::wake();
    } else if !queue.index.pass_one_unread(raw, index) {
        reserved(queue, raw, index, index + 1);
    }
    Some(index)
}

/// The program has moved its write index on from `start`.
#[inline(never)]
pub(crate) fn reserved(queue: &Queue, raw: RawQueue, start: u64, end: u64) {
    if session::interest() != Interest::None {
        // The timer publishes packets whose doorbell never comes through us.
        timer::wake();
    } else if !queue.index.pass_unread(start, end) {
        queue.let_go();
    }
    if let Some(last) = queue.index.publish_around(raw, start..end) {
        runtime::ring_doorbell(raw, last);
    }
}

/// The program rings for every packet up to `index`. Returns false if the program's own store must go
/// through as well.
#[inline(always)]
pub(crate) fn ring(queue: &'static Queue, index: u64) -> bool {
    queue.note_doorbell();
    !queue.index.is_settled(index) && ring_for_head(queue, index)
}

#[inline(never)]
fn ring_for_head(queue: &'static Queue, index: u64) -> bool {
    let Some(raw) = queue.held() else { return false };
    let thread = thread::id();
    if !queue.index.claim_head(raw, index, thread) {
        return ring_for_all(queue, raw, index, false);
    }
    let traced = prepare_guarded::<true>(queue, raw.packet(index), index, thread);
    let is_all = queue.index.pass_head(raw, index);
    if !is_all {
        return ring_for_all(queue, raw, index, true);
    }
    ring_doorbell(raw, index);
    if let Some(listener) = session::listener().filter(|_| traced) {
        listener.pace();
    }
    true
}

/// `had_head` says that this thread has just prepared the packet at `index`.
#[inline(never)]
fn ring_for_all(queue: &'static Queue, raw: RawQueue, index: u64, had_head: bool) -> bool {
    let end = index.saturating_add(1);
    let (own, traced) = prepare_all(queue, raw, Claim::OwnedBy(thread::id()));
    let last = publish(queue, raw);
    // Whoever moved the index over this packet may not have rung for it.
    let done = match last {
        Some(last) if last >= index => true,
        _ if index < queue.index.published() => false,
        _ => ring_for_others(queue, raw, end, own),
    };
    if let Some(listener) = session::listener().filter(|_| traced || had_head) {
        listener.pace();
    }
    done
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
    timer::wake();
    true
}

/// Prepares and publishes the finished packets below `end`, whoever made them.
pub(crate) fn take_over(queue: &'static Queue, raw: RawQueue, end: u64) {
    prepare_all(queue, raw, Claim::Below(end));
    publish(queue, raw);
}

fn publish(queue: &Queue, raw: RawQueue) -> Option<u64> {
    queue.index.publish(raw).inspect(|&last| ring_doorbell(raw, last))
}

#[inline(always)]
fn ring_doorbell(raw: RawQueue, last: u64) {
    /// Far enough for the line to arrive in time, and not to be fetched back with its neighbour.
    const AHEAD: u64 = 8;
    runtime::ring_doorbell(raw, last);
    wavetap_preload::prefetch::for_writing(raw.packet(last + AHEAD), size_of::<Packet>());
}

/// Returns whether any packet was prepared, and whether any is traced.
fn prepare_all(queue: &'static Queue, raw: RawQueue, claim: Claim) -> (bool, bool) {
    let mut traced = false;
    let any = queue.index.prepare(raw, claim, |packet, index, owner| {
        traced |= prepare_guarded::<false>(queue, packet, index, owner);
    });
    (any, traced)
}

/// Returns whether the packet is traced. Each caller has its own copy, or the guarded part would not be inlined.
#[inline(always)]
fn prepare_guarded<const HEAD: bool>(queue: &'static Queue, packet: &Packet, index: u64, owner: u32) -> bool {
    let listener = session::listener().filter(|_| session::interest() != Interest::None);
    // A panic must not leave the slot claimed and the queue stuck behind it.
    listener.is_some_and(|listener| {
        boundary(false, || prepare(listener, queue, packet, index, if HEAD { 0 } else { owner }))
    })
}

#[inline(always)]
fn prepare(listener: &dyn Listener, queue: &'static Queue, packet: &Packet, index: u64, owner: u32) -> bool {
    let contents = packet.read();
    let work = (contents.is_dispatch() && session::wants_dispatches()).then_some(|| {
        Work::Dispatch(contents.describe(
            queue.agent(),
            queue.id(),
            code_object::kernel_id(contents.kernel_object),
        ))
    });
    // A program that writes only the fields that it uses leaves our signal of the last lap in the slot.
    let found = contents.completion_signal();
    let own_signal = found.filter(|&signal| !flight::is_ours(signal));
    let flight = follow::begin(listener, work, owner, Use::Packet, own_signal);
    let replacement = flight.as_ref().and_then(|flight| flight.replacement());
    if replacement.is_some() || found.is_some() != own_signal.is_some() {
        if !queue.index.may_patch() {
            follow::withdraw(listener, flight);
            return false;
        }
        packet.set_completion_signal(replacement);
    }
    let Some(mut flight) = flight else { return false };
    flight.index = index;
    flight.ordered = contents.header.is_ordered();
    flight.has_dependency = contents.has_dependency();
    follow::launch(flight, &queue.submitted)
}
