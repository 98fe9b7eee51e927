//! What the client has asked for: a callback and a pool for each operation, and whether it has
//! stopped tracing. Recording reads all of it with no lock.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU16};

use parking_lot::Mutex;
use wavetap_abi::roctracer::*;
use wavetap_preload::map::StaticRef;

use crate::domain::{Domain, Selection};
use crate::error::{Error, Result};
use crate::pool::PoolId;
use crate::{fork, session};

type Function = unsafe extern "C" fn(u32, u32, *const c_void, *mut c_void);

/// A function and its argument, which are replaced together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Callback {
    function: usize,
    argument: usize,
}

impl Callback {
    /// A call may still be using one that was replaced, so each distinct pair is kept for good.
    ///
    /// # Safety
    /// `function` may be called with `argument` on any thread, with the data of the domains it is set for.
    pub unsafe fn new(function: activity_rtapi_callback_t, argument: *mut c_void) -> Result<&'static Self> {
        static KNOWN: Mutex<BTreeSet<&Callback>> = Mutex::new(BTreeSet::new());
        let function = function.ok_or(Error::Null("callback"))? as *const ();
        let callback =
            Self { function: function.expose_provenance(), argument: argument.expose_provenance() };
        fork::watch();
        let mut known = fork::lock(&KNOWN);
        if let Some(&same) = known.as_ref().and_then(|known| known.get(&callback)) {
            return Ok(same);
        }
        let callback: &Self = Box::leak(Box::new(callback));
        known.as_mut().map(|known| known.insert(callback));
        Ok(callback)
    }

    /// `data` must be of the domain's type. The client may write to it: HIP's `hipApiArgsInit` does.
    pub fn call<T>(&self, domain: Domain, operation: u32, data: &mut T) {
        // SAFETY: `new` took the address from a function of this type, with the promise that it may be called.
        unsafe {
            let function =
                std::mem::transmute::<*const (), Function>(ptr::with_exposed_provenance(self.function));
            let argument = ptr::with_exposed_provenance_mut(self.argument);
            function(domain as u32, operation, ptr::from_mut(data).cast(), argument);
        }
    }
}

/// A static with one slot for each operation of a domain.
macro_rules! slots {
    ($domain:ident, $type:ty, $empty:expr) => {{
        static SLOTS: [$type; Domain::$domain.operation_count() as usize] = [const { $empty }; _];
        &SLOTS
    }};
}

#[inline]
fn callbacks(domain: Domain) -> &'static [StaticRef<Callback>] {
    match domain {
        Domain::HsaApi => slots!(HsaApi, StaticRef<Callback>, StaticRef::none()),
        Domain::HipApi => slots!(HipApi, StaticRef<Callback>, StaticRef::none()),
        Domain::Roctx => slots!(Roctx, StaticRef<Callback>, StaticRef::none()),
        Domain::HsaEvents => slots!(HsaEvents, StaticRef<Callback>, StaticRef::none()),
        Domain::HsaOps | Domain::HipOps | Domain::External => &[],
    }
}

#[inline]
fn pools(domain: Domain) -> &'static [AtomicU16] {
    match domain {
        Domain::HsaApi => slots!(HsaApi, AtomicU16, AtomicU16::new(0)),
        Domain::HipApi => slots!(HipApi, AtomicU16, AtomicU16::new(0)),
        Domain::HsaOps => slots!(HsaOps, AtomicU16, AtomicU16::new(0)),
        Domain::HipOps => slots!(HipOps, AtomicU16, AtomicU16::new(0)),
        Domain::Roctx | Domain::HsaEvents | Domain::External => &[],
    }
}

static STOPPED: AtomicBool = AtomicBool::new(false);
static ON_CHANGE: Mutex<roctracer_ext_properties_t> =
    Mutex::new(roctracer_ext_properties_t { start_cb: None, stop_cb: None });

thread_local!(static MUTED: Cell<bool> = const { Cell::new(false) });

/// Tells the client nothing of what this thread does in `body`.
pub(crate) fn muted<R>(body: impl FnOnce() -> R) -> R {
    let outer = MUTED.replace(true);
    let result = body();
    MUTED.set(outer);
    result
}

pub(crate) fn is_muted() -> bool {
    MUTED.get()
}

#[inline]
fn is_on(domain: Domain) -> bool {
    domain == Domain::Roctx || !STOPPED.load(Relaxed)
}

/// The callback for an operation that happens on this thread now.
#[inline]
pub(crate) fn callback(domain: Domain, operation: u32) -> Option<&'static Callback> {
    callbacks(domain).get(operation as usize)?.get().filter(|_| is_on(domain) && !MUTED.get())
}

/// The pool for an operation that begins on this thread now.
#[inline]
pub(crate) fn pool(domain: Domain, operation: u32) -> Option<PoolId> {
    let number = pools(domain).get(operation as usize)?.load(Relaxed);
    PoolId::unpack(number.into()).filter(|_| is_on(domain) && !MUTED.get())
}

pub(crate) fn wants_callbacks(domain: Domain) -> bool {
    is_on(domain) && callbacks(domain).iter().any(|slot| slot.get().is_some())
}

pub(crate) fn wants_records(domain: Domain) -> bool {
    is_on(domain) && pools(domain).iter().any(|slot| slot.load(Relaxed) != 0)
}

pub(crate) fn enable_callback(selection: Selection, callback: &'static Callback) -> Result {
    enable(selection.of(callbacks(selection.domain)), |slot| slot.set(Some(callback)))
}

pub(crate) fn disable_callback(selection: Selection) {
    selection.of(callbacks(selection.domain)).iter().for_each(|slot| slot.set(None));
    session::stop_unwanted();
}

pub(crate) fn enable_activity(selection: Selection, pool: PoolId) -> Result {
    if selection.domain == Domain::HipOps && selection.operation == Some(HIP_OP_ID_BARRIER.0) {
        return Err(Error::NoBarrierRecords);
    }
    enable(selection.of(pools(selection.domain)), |slot| slot.store(pool.number(), SeqCst))
}

pub(crate) fn disable_activity(selection: Selection) {
    selection.of(pools(selection.domain)).iter().for_each(|slot| slot.store(0, SeqCst));
    session::stop_unwanted();
}

/// Disables every activity that goes to `pool`.
pub(crate) fn forget(pool: PoolId) {
    for slot in Domain::ALL.into_iter().flat_map(pools) {
        let _ = slot.compare_exchange(pool.number(), 0, SeqCst, SeqCst);
    }
    session::stop_unwanted();
}

fn enable<T>(slots: &[T], set: impl Fn(&T)) -> Result {
    if slots.is_empty() {
        return Ok(());
    }
    let session = session::get()?;
    slots.iter().for_each(set);
    session.follow_switches()
}

/// # Safety
/// The functions may be called on any thread.
pub(crate) unsafe fn on_start_and_stop(callbacks: roctracer_ext_properties_t) {
    fork::watch();
    if let Some(mut kept) = fork::lock(&ON_CHANGE) {
        *kept = callbacks;
    }
}

pub(crate) fn set_stopped(stopped: bool) -> Result {
    if STOPPED.swap(stopped, SeqCst) == stopped {
        return Ok(());
    }
    let result = session::existing().map_or(Ok(()), session::Session::follow_switches);
    let hook = fork::lock(&ON_CHANGE).and_then(|hooks| if stopped { hooks.stop_cb } else { hooks.start_cb });
    if let Some(hook) = hook {
        // SAFETY: the promise made to `on_start_and_stop`.
        unsafe { hook() };
    }
    result
}
