//! Decides how the end of a packet or a copy will become known.
//!
//! | it is | its own signal | what happens |
//! |---|---|---|
//! | traced | none | it is lent one of ours |
//! | traced | free | that signal stays, and is watched |
//! | traced | in use by other work | ours is substituted, and the completion is forwarded |
//! | untraced | in use by traced work | the same, or it would overwrite that work's ticks |
//! | untraced | any other | that signal stays, and is noted as in use |
//!
//! Work for which there is no memory, signal or thread keeps what it has, and is counted as untraced.

use std::sync::atomic::Ordering::Relaxed;

use wavetap_preload::{thread, time};

use crate::flight::{self, Boxed, Completion, Flight};
use crate::mailbox::Mailbox;
use crate::signal::{Signal, Use};
use crate::watch::{self, Ending};
use crate::{Listener, Submitter, Work, session, timer};

/// `work` is present if the listener may want it, and `owner` is its thread, or 0 for this one.
/// A flight must go to [`launch`] or [`cancel`], and its replacement signal to the GPU.
#[inline(always)]
pub(crate) fn begin(
    listener: &dyn Listener,
    work: Option<impl FnOnce() -> Work>,
    owner: u32,
    of: Use,
    own_signal: Option<Signal>,
) -> Option<Boxed> {
    let announced = if let Some(work) = work { announce(listener, work, owner) } else { None };
    let mut flight = match (announced, own_signal) {
        (Some(flight), None) => lend(listener, flight),
        (Some(flight), Some(signal)) => watch_or_substitute(listener, flight, of, signal),
        (None, Some(signal)) => keep_apart(listener, of, signal),
        (None, None) => None,
    }?;
    flight.of = of;

    Some(flight)
}

/// Hands the flight to the harvest. Returns whether it is traced.
#[inline(always)]
pub(crate) fn launch(flight: Boxed, mailbox: &Mailbox<Flight>) -> bool {
    let (traced, forwarded) = (flight.traced, matches!(flight.completion, Completion::Substituted { .. }));
    mailbox.push(flight);
    if forwarded {
        timer::hurry()
    } else {
        timer::wake()
    }
    traced
}

/// The packet keeps the signal that it has, because its queue is being let go. The queue's loss covers it.
#[cold]
pub(crate) fn withdraw(listener: &dyn Listener, flight: Option<Boxed>) {
    let Some(flight) = flight else { return };
    if let Completion::Substituted { watch, .. } = flight.completion {
        watch.crowd();
    }
    cancel(listener, flight);
}

/// The runtime has refused the work.
#[cold]
pub(crate) fn cancel(listener: &dyn Listener, flight: Boxed) {
    flight.give_up();
    if let Completion::Substituted { signal, watch, incarnation } = flight.completion {
        watch.forward(signal, flight.of, incarnation, Ending::Unknown);
    }
    if flight.traced {
        listener.abandoned(&flight.job);
    }
    flight::give_back(flight);
}

#[inline(always)]
fn announce(listener: &dyn Listener, work: impl FnOnce() -> Work, owner: u32) -> Option<Boxed> {
    let this_thread = thread::id();
    let Some(mut flight) = flight::take() else {
        count_untraced(listener);
        return None;
    };
    let job = &mut flight.job;
    job.work = work();
    job.thread = if owner == 0 { this_thread } else { owner };
    job.time = None;
    job.enqueue_ns = time::quick_ns();
    let submitter = if job.thread == this_thread { Submitter::ThisThread } else { Submitter::OtherThread };
    flight.traced = listener.enqueue(job, submitter);
    if !flight.traced {
        flight::give_back(flight);
        return None;
    }
    Some(flight)
}

#[inline(always)]
fn lend(listener: &dyn Listener, mut flight: Boxed) -> Option<Boxed> {
    flight.completion = Completion::Lent;
    if flight.signal().is_none() {
        let_pass(listener, flight);
        return None;
    }
    Some(flight)
}

/// The work goes to the GPU as the program made it.
#[cold]
fn let_pass(listener: &dyn Listener, mut flight: Boxed) {
    if flight.traced {
        count_untraced(listener);
    }
    flight.completion = Completion::Lent;
    cancel(listener, flight);
}

#[cold]
fn count_untraced(listener: &dyn Listener) {
    session::LOSSES.untraced_dispatches.fetch_add(1, Relaxed);
    listener.untraced(1, 0);
}

#[inline(never)]
fn watch_or_substitute(listener: &dyn Listener, mut flight: Boxed, of: Use, signal: Signal) -> Option<Boxed> {
    let watch = watch::of(signal);
    let Some(claim) = watch.claim(signal, of, Some(flight.outcome())) else {
        return substitute(listener, flight, signal);
    };
    flight.completion = Completion::Own { signal, watch, claim };
    Some(flight)
}

#[inline(never)]
fn keep_apart(listener: &dyn Listener, of: Use, signal: Signal) -> Option<Boxed> {
    let watch = watch::of(signal);
    // The work that has the signal may end at any moment, and then this must take its place.
    while watch.claim(signal, of, None).is_none() {
        if let Some(mut flight) = watch.is_traced().then(flight::take).flatten() {
            flight.traced = false;
            return substitute(listener, flight, signal);
        }
        if watch.crowd() {
            break;
        }
    }
    None
}

fn substitute(listener: &dyn Listener, flight: Boxed, signal: Signal) -> Option<Boxed> {
    let watch = watch::of(signal);
    // With no thread to forward the completion, the program would wait for ever.
    let lent = if timer::is_missing() {
        let_pass(listener, flight);
        None
    } else {
        lend(listener, flight)
    };
    let Some(mut flight) = lent else {
        watch.crowd();
        return None;
    };
    flight.completion = Completion::Substituted { signal, watch, incarnation: watch.expect_forward() };
    Some(flight)
}
