//! The calls behind the work that HIP's worker threads submit, when `AMD_DIRECT_DISPATCH` is off.
//!
//! Each call gets a ticket, which HIP writes into its dispatch packets. A copy engine has no packet,
//! so a copy goes to the only unfinished call that can have asked for it. Where several can, or
//! none, there is no answer.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;
use smallvec::SmallVec;
use wavetap_hip_intercept::{Command, on_worker_thread, replays_packets};

use crate::buffer::ThreadWriter;
use crate::correlation::{self, Cause};
use crate::external::ExternalIds;
use crate::{context, life};

/// HIP does not report every command. Past this many calls, the oldest is given up.
const MOST_PENDING: usize = 1 << 18;

/// A copy between plain addresses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transfer {
    pub destination: u64,
    pub source: u64,
    pub bytes: u64,
}

impl Transfer {
    /// HIP splits a copy, and puts memory of its own on the host's side.
    fn may_include(self, part: Self) -> bool {
        let range = |start: u64| -> Range<u64> { start..start.saturating_add(self.bytes) };
        range(self.destination).contains(&part.destination) || range(self.source).contains(&part.source)
    }
}

/// Each context's external id as it was at the call, by the address of the context's stacks.
type Externals = SmallVec<[(usize, u64); 2]>;

/// A call with commands that HIP has not finished.
struct Pending {
    /// `None` if the call is not traced.
    cause: Option<Cause>,
    externals: Externals,
    transfer: Option<Transfer>,
    kernels: u32,
    copies: u32,
}

struct Calls {
    by_ticket: BTreeMap<u64, Pending>,
    copying: BTreeSet<u64>,
}

static FOLLOWED: AtomicBool = AtomicBool::new(false);
static CALLS: Mutex<Calls> = Mutex::new(Calls { by_ticket: BTreeMap::new(), copying: BTreeSet::new() });

thread_local! {
    static TICKET: Cell<u64> = const { Cell::new(0) };
    static TRANSFER: Cell<Option<Transfer>> = const { Cell::new(None) };
}

wavetap_preload::per_thread! {
    /// On a worker: the thread whose call it is carrying out, and that call's external ids.
    static ACTING_FOR: RefCell<(u32, Externals)>;
}

pub(super) fn follow(on: bool) {
    FOLLOWED.store(on, Relaxed);
}

#[inline]
pub(super) fn are_followed() -> bool {
    FOLLOWED.load(Relaxed) && !life::is_inert()
}

pub(super) fn ticket() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    TICKET.set(LAST.fetch_add(1, Relaxed) + 1);
    TICKET.get()
}

/// Says what the call that this thread is in copies.
pub(super) fn set_transfer(transfer: Option<Transfer>) {
    TRANSFER.set(transfer);
}

fn key(ids: &ExternalIds) -> usize {
    std::ptr::from_ref(ids).addr()
}

pub(super) fn command_made(command: Command) {
    if !are_followed() {
        return;
    }
    let mut calls = CALLS.lock();
    let pending = calls.by_ticket.entry(TICKET.get()).or_insert_with(|| {
        let cause = correlation::current();
        let of = |cause: Cause| {
            context::all().map(move |context| (key(&context.external), context.external.top(cause.thread)))
        };
        let externals = cause.into_iter().flat_map(of).collect();
        Pending { cause, externals, transfer: TRANSFER.get(), kernels: 0, copies: 0 }
    });
    match command {
        Command::Kernel => pending.kernels += 1,
        Command::Copy => {
            pending.copies += 1;
            calls.copying.insert(TICKET.get());
        }
    }
    let oldest = calls.by_ticket.keys().next().copied().filter(|_| calls.by_ticket.len() > MOST_PENDING);
    let dropped = oldest.and_then(|ticket| calls.remove(ticket));
    drop(calls);
    release(dropped);
}

pub(super) fn command_done(command: Command, ticket: u64) {
    if !are_followed() {
        return;
    }
    let mut calls = CALLS.lock();
    let Some(pending) = calls.by_ticket.get_mut(&ticket) else { return };
    let count = if command == Command::Kernel { &mut pending.kernels } else { &mut pending.copies };
    *count = count.saturating_sub(1);
    let (kernels, copies) = (pending.kernels, pending.copies);
    if copies == 0 {
        calls.copying.remove(&ticket);
    }
    let finished = (kernels + copies == 0).then(|| calls.remove(ticket)).flatten();
    drop(calls);
    release(finished);
}

impl Calls {
    fn remove(&mut self, ticket: u64) -> Option<Cause> {
        self.copying.remove(&ticket);
        self.by_ticket.remove(&ticket)?.cause
    }

    fn behind(&self, copy: Transfer) -> Option<&Pending> {
        let copying = self.copying.iter().filter_map(|ticket| self.by_ticket.get(ticket));
        let mut possible = copying.filter(|call| call.transfer.is_none_or(|asked| asked.may_include(copy)));
        let only = possible.next().filter(|_| possible.next().is_none())?;
        (only.transfer.is_some() || self.copying.len() == 1).then_some(only)
    }
}

fn release(cause: Option<Cause>) {
    if let Some(cause) = cause {
        correlation::release(&mut ThreadWriter, cause.ids.internal, cause.hold);
    }
}

fn act_for(find: impl FnOnce(&Calls) -> Option<&Pending>) -> Option<Cause> {
    if !on_worker_thread() {
        return None;
    }
    let calls = CALLS.lock();
    let pending = find(&calls)?;
    let cause = pending.cause?;
    ACTING_FOR.with(|acting| acting.replace((cause.thread, pending.externals.clone())));
    Some(Cause { hold: cause.hold.another(), ..cause })
}

/// The call behind a dispatch packet of this thread's, by the packet's last reserved word.
pub(super) fn cause_of_packet(ticket: u64) -> Option<Cause> {
    if replays_packets() {
        command_done(Command::Kernel, TICKET.get());
    }
    act_for(|calls| calls.by_ticket.get(&ticket))
}

/// The call behind a copy that this thread hands to HSA.
pub(super) fn cause_of_copy(copy: Transfer) -> Option<Cause> {
    act_for(|calls| calls.behind(copy))
}

/// The external id that `thread` had at the call that this worker carries out. Its stack has moved on.
#[inline]
pub(crate) fn external_at_call(ids: &ExternalIds, thread: u32) -> Option<u64> {
    let mut found = None;
    if FOLLOWED.load(Relaxed) {
        ACTING_FOR.if_present(|acting| {
            let (caller, externals) = &*acting.borrow();
            found =
                externals.iter().find(|entry| *caller == thread && entry.0 == key(ids)).map(|entry| entry.1);
        });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transfer(destination: u64, source: u64) -> Transfer {
        Transfer { destination, source, bytes: 100 }
    }

    /// The position of the call that `copy` is put down to.
    fn choice(asked: &[Option<Transfer>], copy: Transfer) -> Option<u32> {
        let pending = |(at, &transfer): (u32, _)| {
            (
                at.into(),
                Pending { cause: None, externals: Externals::new(), transfer, kernels: at, copies: 1 },
            )
        };
        let by_ticket: BTreeMap<_, _> = (0..).zip(asked).map(pending).collect();
        Calls { copying: by_ticket.keys().copied().collect(), by_ticket }
            .behind(copy)
            .map(|call| call.kernels)
    }

    #[test]
    fn a_copy_goes_to_a_call_only_if_no_other_can_have_asked_for_it() {
        let (first, second, staged) =
            (Some(transfer(1000, 5000)), Some(transfer(2000, 6000)), transfer(2050, 9));
        assert_eq!(choice(&[first, second], staged), Some(1));
        assert_eq!(choice(&[None], staged), Some(0));
        for asked in [&[first][..], &[second, second], &[second, None], &[first, None], &[]] {
            assert_eq!(choice(asked, staged), None, "{asked:?}");
        }
    }
}
