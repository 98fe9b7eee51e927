//! Hooks on signals: doorbells, writes that would wipe a dispatch's ticks, and everything that can
//! tell the program of a completion.

use std::ffi::c_void;

use wavetap_preload::boundary;

use super::put;
use crate::runtime::{ERROR, Status, call};
use crate::signal::Signal;
use crate::watch::{self, Watch};
use crate::{ApiTable, harvest, queues, session, submit};

pub(super) fn install(table: ApiTable) {
    put!(table, Core, core, store: hsa_signal_store_relaxed, hsa_signal_store_screlease,
        hsa_signal_silent_store_relaxed, hsa_signal_silent_store_screlease);
    put!(table, Core, core, update:
        hsa_signal_and_relaxed, hsa_signal_and_scacquire, hsa_signal_and_screlease, hsa_signal_and_scacq_screl,
        hsa_signal_or_relaxed, hsa_signal_or_scacquire, hsa_signal_or_screlease, hsa_signal_or_scacq_screl,
        hsa_signal_xor_relaxed, hsa_signal_xor_scacquire, hsa_signal_xor_screlease, hsa_signal_xor_scacq_screl,
        hsa_signal_add_relaxed, hsa_signal_add_scacquire, hsa_signal_add_screlease, hsa_signal_add_scacq_screl,
        hsa_signal_subtract_relaxed, hsa_signal_subtract_scacquire,
        hsa_signal_subtract_screlease, hsa_signal_subtract_scacq_screl);
    put!(table, Core, core, exchange: hsa_signal_exchange_relaxed, hsa_signal_exchange_scacquire,
        hsa_signal_exchange_screlease, hsa_signal_exchange_scacq_screl);
    put!(table, Core, core, compare_and_swap: hsa_signal_cas_relaxed, hsa_signal_cas_scacquire,
        hsa_signal_cas_screlease, hsa_signal_cas_scacq_screl);
    put!(table, Core, core, destroy: hsa_signal_destroy);
    put!(table, Core, core, load: hsa_signal_load_relaxed, hsa_signal_load_scacquire);
    put!(table, Core, core, wait: hsa_signal_wait_relaxed, hsa_signal_wait_scacquire);
    put!(table, Core, core, wait_group: hsa_signal_group_wait_any_scacquire, hsa_signal_group_wait_any_relaxed);
    put!(table, AmdExt, amd_ext, wait_many: hsa_amd_signal_wait_any, hsa_amd_signal_wait_all);
    put!(table, AmdExt, amd_ext, set_handler: hsa_amd_signal_async_handler);
}

/// # Safety
/// `handle` is the program's argument to a call that would follow it.
#[inline(always)]
unsafe fn watched(handle: u64) -> Option<(&'static Watch, Signal)> {
    let watch = watch::find(handle).filter(|_| session::is_attached())?;
    // SAFETY: the caller vouches for the handle.
    Some((watch, unsafe { Signal::from_handle(handle) }?))
}

/// # Safety
/// As for [`watched`].
#[inline(always)]
unsafe fn before_write(handle: u64) {
    // SAFETY: the caller vouches for the handle.
    if let Some((watch, signal)) = unsafe { watched(handle) } {
        boundary((), || watch.before_write(signal));
    }
}

/// The program is about to learn that the signal has this value.
#[inline(always)]
fn after_read(handle: u64, value: i64) -> i64 {
    if let Some(watch) = watch::find(handle).filter(|watch| watch.is_news(value)) {
        after_wait(());
        watch.harvested(value);
    }
    value
}

fn after_wait<R>(result: R) -> R {
    boundary((), harvest::harvest);
    result
}

unsafe extern "C" fn store<const SLOT: usize>(handle: u64, value: i64) {
    // SAFETY: see `hooks`.
    unsafe {
        match queues::by_doorbell(handle).filter(|_| session::is_attached()) {
            Some(queue) if boundary(false, || submit::ring(queue, value as u64)) => return,
            Some(_) => {}
            None => before_write(handle),
        }
        call!(Core[SLOT](handle => u64, value => i64) -> ());
    }
}

unsafe extern "C" fn update<const SLOT: usize>(handle: u64, value: i64) {
    // SAFETY: see `hooks`.
    unsafe {
        before_write(handle);
        call!(Core[SLOT](handle => u64, value => i64) -> ());
    }
}

unsafe extern "C" fn exchange<const SLOT: usize>(handle: u64, value: i64) -> i64 {
    // SAFETY: see `hooks`.
    unsafe {
        before_write(handle);
        after_read(handle, call!(Core[SLOT](handle => u64, value => i64) -> i64).unwrap_or(0))
    }
}

unsafe extern "C" fn compare_and_swap<const SLOT: usize>(handle: u64, expected: i64, value: i64) -> i64 {
    // SAFETY: see `hooks`.
    unsafe {
        before_write(handle);
        after_read(
            handle,
            call!(Core[SLOT](handle => u64, expected => i64, value => i64) -> i64).unwrap_or(0),
        )
    }
}

unsafe extern "C" fn destroy<const SLOT: usize>(handle: u64) -> Status {
    // SAFETY: see `hooks`.
    unsafe {
        if let Some((watch, signal)) = watched(handle) {
            boundary((), || {
                harvest::between_passes(|| {
                    watch.settle(signal);
                    watch.destroyed();
                });
            });
        }
        call!(Core[SLOT](handle => u64) -> Status).unwrap_or(ERROR)
    }
}

unsafe extern "C" fn load<const SLOT: usize>(handle: u64) -> i64 {
    // SAFETY: see `hooks`.
    after_read(handle, unsafe { call!(Core[SLOT](handle => u64) -> i64) }.unwrap_or(0))
}

unsafe extern "C" fn wait<const SLOT: usize>(
    handle: u64,
    condition: u32,
    value: i64,
    timeout: u64,
    state: u32,
) -> i64 {
    // SAFETY: see `hooks`.
    let seen = unsafe {
        call!(Core[SLOT](handle => u64, condition => u32, value => i64, timeout => u64, state => u32) -> i64)
    };
    let seen = after_wait(seen.unwrap_or(0));
    watch::find(handle).inspect(|watch| watch.harvested(seen));
    seen
}

type Pointer = *mut c_void;

unsafe extern "C" fn wait_group<const SLOT: usize>(
    group: u64,
    conditions: Pointer,
    values: Pointer,
    state: u32,
    signal: Pointer,
    value: Pointer,
) -> Status {
    // SAFETY: see `hooks`.
    let status = unsafe {
        call!(Core[SLOT](
            group => u64, conditions => Pointer, values => Pointer, state => u32, signal => Pointer, value => Pointer
        ) -> Status)
    };
    after_wait(status.unwrap_or(ERROR))
}

unsafe extern "C" fn wait_many<const SLOT: usize>(
    count: u32,
    signals: Pointer,
    conditions: Pointer,
    values: Pointer,
    timeout: u64,
    state: u32,
    seen: Pointer,
) -> u32 {
    // SAFETY: see `hooks`.
    let index = unsafe {
        call!(AmdExt[SLOT](
            count => u32, signals => Pointer, conditions => Pointer, values => Pointer,
            timeout => u64, state => u32, seen => Pointer
        ) -> u32)
    };
    after_wait(index.unwrap_or(u32::MAX))
}

type Handler = unsafe extern "C" fn(i64, Pointer) -> bool;

/// An asynchronous handler tells the program of a completion too, so ours runs before it.
unsafe extern "C" fn set_handler<const SLOT: usize>(
    handle: u64,
    condition: u32,
    value: i64,
    handler: Option<Handler>,
    data: Pointer,
) -> Status {
    unsafe extern "C" fn harvest_first(value: i64, boxed: Pointer) -> bool {
        after_wait(());
        let boxed = boxed.cast::<(Handler, Pointer)>();
        // SAFETY: `boxed` is the box below. The runtime calls a handler from one thread, and never
        // again once it has returned false.
        unsafe {
            let (handler, data) = *boxed;
            let again = handler(value, data);
            if !again {
                drop(Box::from_raw(boxed));
            }
            again
        }
    }
    let wrapped = handler.filter(|_| session::interest() != crate::Interest::None && session::is_attached());
    let boxed = wrapped.map(|handler| Box::into_raw(Box::new((handler, data))));
    let (handler, data) =
        boxed.map_or((handler, data), |boxed| (Some(harvest_first as Handler), boxed.cast()));
    // SAFETY: see `hooks`. A refused handler is never called, so its box is still ours.
    unsafe {
        let status = call!(AmdExt[SLOT](
            handle => u64, condition => u32, value => i64, handler => Option<Handler>, data => Pointer
        ) -> Status);
        if let Some(boxed) = boxed.filter(|_| status != Some(crate::runtime::SUCCESS)) {
            drop(Box::from_raw(boxed));
        }
        status.unwrap_or(ERROR)
    }
}
