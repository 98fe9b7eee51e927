//! Hooks on the making and ending of queues, and on their write index.

use std::ffi::c_void;

use wavetap_abi::hsa::{amd_ext, core};
use wavetap_preload::{boundary, thread};

use super::put;
use crate::aql::RawQueue;
use crate::queues::{self, Queue};
use crate::runtime::{Agent, ERROR, SUCCESS, Status, call};
use crate::{ApiTable, Part, session, submit, table};

pub(super) fn install(table: ApiTable) {
    table::hook(table, Part::Core, core::hsa_queue_create, create::<false> as *const ());
    table::hook(table, Part::AmdExt, amd_ext::hsa_amd_queue_intercept_create, create::<true> as *const ());
    put!(table, Core, core, destroy: hsa_queue_destroy);
    put!(table, AmdExt, amd_ext, set_profiling: hsa_amd_profiling_set_profiler_enabled);
    put!(table, Core, core, store: hsa_queue_store_write_index_relaxed, hsa_queue_store_write_index_screlease);
    put!(table, Core, core, compare_and_swap:
        hsa_queue_cas_write_index_scacq_screl, hsa_queue_cas_write_index_scacquire,
        hsa_queue_cas_write_index_relaxed, hsa_queue_cas_write_index_screlease);
    put!(table, Core, core, add:
        hsa_queue_add_write_index_scacq_screl, hsa_queue_add_write_index_scacquire,
        hsa_queue_add_write_index_relaxed, hsa_queue_add_write_index_screlease);
    put!(table, Core, core, load: hsa_queue_load_write_index_scacquire, hsa_queue_load_write_index_relaxed);
}

unsafe extern "C" fn create<const INTERCEPT: bool>(
    agent: u64,
    size: u32,
    kind: u32,
    callback: *const c_void,
    data: *mut c_void,
    private_segment_size: u32,
    group_segment_size: u32,
    queue: *mut u64,
) -> Status {
    type Create =
        unsafe extern "C" fn(u64, u32, u32, *const c_void, *mut c_void, u32, u32, *mut u64) -> Status;
    let (part, slot) = match INTERCEPT {
        true => (Part::AmdExt, amd_ext::hsa_amd_queue_intercept_create),
        false => (Part::Core, core::hsa_queue_create),
    };
    // SAFETY: see `hooks`. After a success, `queue` holds a live queue.
    unsafe {
        let Some(original) = table::original::<Create>(part, slot) else { return ERROR };
        let status =
            original(agent, size, kind, callback, data, private_segment_size, group_segment_size, queue);
        if status == SUCCESS
            && session::is_attached()
            && let Some(raw) = RawQueue::from_address(*queue)
        {
            boundary((), || queues::created(raw, Agent(agent)));
        }
        status
    }
}

unsafe extern "C" fn destroy<const SLOT: usize>(queue: u64) -> Status {
    // SAFETY: see `hooks`.
    let original = || unsafe { call!(Core[SLOT](queue => u64) -> Status) }.unwrap_or(ERROR);
    if session::is_attached() { boundary(ERROR, || queues::destroy(queue, original)) } else { original() }
}

/// The program may turn a queue's profiling on, but not off.
unsafe extern "C" fn set_profiling<const SLOT: usize>(queue: u64, enable: i32) -> Status {
    let enable = if session::is_attached() { 1 } else { enable };
    // SAFETY: see `hooks`.
    unsafe { call!(AmdExt[SLOT](queue => u64, enable => i32) -> Status) }.unwrap_or(ERROR)
}

/// Runs `body` on the queue at `address` if we hold its index. `None` sends the call to the runtime.
///
/// # Safety
/// `address` is the program's argument to a call on a write index.
#[inline(always)]
unsafe fn on_held(address: u64, body: impl FnOnce(&Queue, RawQueue) -> Option<u64>) -> Option<u64> {
    // SAFETY: the runtime's own function would follow this pointer unchecked.
    let raw = unsafe { RawQueue::from_address(address) }?;
    boundary(None, || {
        let queue = queues::for_call(raw)?;
        queue.held()?;
        body(queue, raw).or_else(|| {
            queue.let_go();
            None
        })
    })
}

fn set(queue: &Queue, raw: RawQueue, new: impl Fn(u64) -> Option<u64>) -> Option<u64> {
    let old = queue.index.set(thread::id(), &new)?;
    submit::reserved(queue, raw, old, new(old).unwrap_or(old));
    Some(old)
}

unsafe extern "C" fn load<const SLOT: usize>(queue: u64) -> u64 {
    // SAFETY: see `hooks`.
    unsafe {
        on_held(queue, |held, _| held.index.reserved()).or_else(|| call!(Core[SLOT](queue => u64) -> u64))
    }
    .unwrap_or(0)
}

unsafe extern "C" fn store<const SLOT: usize>(queue: u64, value: u64) {
    // SAFETY: see `hooks`.
    unsafe {
        if on_held(queue, |held, raw| set(held, raw, |_| Some(value))).is_none() {
            call!(Core[SLOT](queue => u64, value => u64) -> ());
        }
    }
}

unsafe extern "C" fn compare_and_swap<const SLOT: usize>(queue: u64, expected: u64, value: u64) -> u64 {
    // SAFETY: see `hooks`.
    unsafe {
        on_held(queue, |held, raw| set(held, raw, |old| (old == expected).then_some(value)))
            .or_else(|| call!(Core[SLOT](queue => u64, expected => u64, value => u64) -> u64))
    }
    .unwrap_or(0)
}

unsafe extern "C" fn add<const SLOT: usize>(queue: u64, count: u64) -> u64 {
    // SAFETY: see `hooks`.
    unsafe {
        on_held(queue, |held, raw| {
            if count == 1 {
                return submit::reserve_one(held, raw);
            }
            held.index
                .add(thread::id(), count)
                .inspect(|&old| submit::reserved(held, raw, old, old.wrapping_add(count)))
        })
        .or_else(|| call!(Core[SLOT](queue => u64, count => u64) -> u64))
    }
    .unwrap_or(0)
}
