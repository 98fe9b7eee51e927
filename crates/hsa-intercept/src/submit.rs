//! The doorbell: packets are read, given a signal where they need one, and published.
//!
//! One packet goes in and one comes out, with its header unchanged. Only its completion signal is
//! ever written.

use std::sync::atomic::Ordering::Relaxed;

use wavetap_preload::{boundary, thread, time};

use crate::aql::{Packet, RawQueue};
use crate::flight::{self, Boxed, Completion};
use crate::queue::Claim;
use crate::queues::Queue;
use crate::signal::Signal;
use crate::{Interest, Listener, Submitter, code_object, runtime, session, timer, watch};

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
    queue.index.publish(raw).inspect(|&last| runtime::ring_doorbell(raw, last))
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
    let own_signal = packet.completion_signal(header);
    let wanted = header.is_dispatch() && session::interest() == Interest::Now;
    let traced = if wanted { announce(listener, queue, packet, owner) } else { None };
    let is_traced = traced.is_some();
    let flight = match (traced, own_signal) {
        (Some(flight), None) => lend(listener, flight, packet),
        (Some(flight), Some(signal)) => follow(listener, flight, packet, signal),
        (None, Some(signal)) => keep_apart(listener, packet, signal),
        (None, None) => None,
    };
    if let Some(mut flight) = flight {
        let forwarded = matches!(flight.completion, Completion::Substituted { .. });
        flight.index = index;
        flight.ordered = header.is_ordered();
        flight.enqueue_ns = time::now_ns();
        queue.submitted.push(flight);
        if forwarded { timer::hurry() } else { timer::wake() }
    }
    is_traced
}

#[inline]
fn announce(listener: &dyn Listener, queue: &Queue, packet: &Packet, owner: u32) -> Option<Boxed> {
    let this_thread = thread::id();
    let mut flight = flight::take();
    let dispatch = &mut flight.dispatch;
    packet.describe(dispatch);
    dispatch.agent = queue.agent();
    dispatch.queue = queue.id();
    dispatch.kernel = code_object::kernel_id(packet.kernel_object());
    dispatch.thread = if owner == 0 { this_thread } else { owner };
    dispatch.time = None;
    dispatch.note.clear();
    let submitter =
        if dispatch.thread == this_thread { Submitter::ThisThread } else { Submitter::OtherThread };
    flight.traced = listener.enqueue(dispatch, submitter);
    if !flight.traced {
        flight::give_back(flight);
        return None;
    }
    Some(flight)
}

/// Puts the flight's own signal into the packet.
#[inline]
fn lend(listener: &dyn Listener, mut flight: Boxed, packet: &Packet) -> Option<Boxed> {
    let Some(signal) = flight.signal() else {
        if flight.traced {
            session::LOSSES.untraced_dispatches.fetch_add(1, Relaxed);
            listener.abandoned(&flight.dispatch);
        }
        flight::give_back(flight);
        return None;
    };
    packet.set_completion_signal(signal);
    flight.completion = Completion::Lent;
    Some(flight)
}

/// Follows a traced dispatch through the program's own signal, unless that is shared.
fn follow(listener: &dyn Listener, mut flight: Boxed, packet: &Packet, signal: Signal) -> Option<Boxed> {
    let watch = watch::of(signal);
    match watch.claim(signal, Some(flight.outcome())) {
        Some(claim) => {
            flight.completion = Completion::Own { signal, watch, claim };
            Some(flight)
        }
        None => substitute(listener, flight, packet, signal),
    }
}

/// Notes that an untraced packet has the signal, and keeps it from overwriting a traced one's ticks.
fn keep_apart(listener: &dyn Listener, packet: &Packet, signal: Signal) -> Option<Boxed> {
    let watch = watch::of(signal);
    if watch.claim(signal, None).is_some() {
        return None;
    }
    if !watch.is_traced() {
        watch.crowd();
        return None;
    }
    let mut flight = flight::take();
    flight.traced = false;
    substitute(listener, flight, packet, signal)
}

fn substitute(listener: &dyn Listener, flight: Boxed, packet: &Packet, signal: Signal) -> Option<Boxed> {
    let watch = watch::of(signal);
    let mut flight = lend(listener, flight, packet)?;
    flight.completion = Completion::Substituted { signal, watch, incarnation: watch.expect_forward() };
    Some(flight)
}
