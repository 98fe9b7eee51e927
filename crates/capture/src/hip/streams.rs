//! Numbers for HIP's streams. 0 is the default stream's, and none is used twice.
//!
//! Where HIP's calls are traced, a call's stream is read from its arguments. That saves every
//! launch the SDK's two callbacks, which serve where they are not.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wavetap_abi::sdk::*;
use wavetap_preload::map::HandleMap;
use wavetap_tool::Result;
use wavetap_trace::settings::Traced;

use crate::recorder;
use crate::sdk::{Context, Event, Kind};

const KIND: Kind = ROCPROFILER_CALLBACK_TRACING_HIP_STREAM;

/// `hipStreamLegacy` and `hipStreamPerThread`. Higher handles are addresses.
const LEGACY: u64 = 1;
const PER_THREAD: u64 = 2;

/// A new stream that gets the address of a destroyed one takes over its entry.
static NUMBERS: HandleMap<AtomicU64> = HandleMap::new();

pub fn subscribe(always: Context, recording: Context, traced: Traced) -> Result<()> {
    let reads_arguments = traced.has(Traced::HIP_RUNTIME);
    always.on(KIND, &[ROCPROFILER_HIP_STREAM_CREATE.0], move |event| {
        let (handle, id) = stream_of(&event);
        let entry = NUMBERS.get_or_insert(handle, || Box::leak(Box::default()));
        entry.store(if reads_arguments { next_number() } else { id }, Relaxed);
    })?;
    if reads_arguments || !traced.has(Traced::KERNEL | Traced::COPY) {
        return Ok(());
    }
    recording.on(KIND, &[ROCPROFILER_HIP_STREAM_SET.0], |mut event| {
        let id = stream_of(&event).1;
        follow(&mut event, |_| id);
    })
}

/// Its handle, and the SDK's id.
fn stream_of(event: &Event<'_>) -> (u64, u64) {
    // SAFETY: this is the kind's payload, and each member of the address's union fills it.
    unsafe {
        let data: &rocprofiler_callback_tracing_hip_stream_data_t = event.payload();
        (data.stream_value.value, data.stream_id.handle)
    }
}

fn next_number() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// `None` for the handle that stands for each thread's own stream, and for what is no stream.
#[inline(always)]
pub fn number(handle: u64) -> Option<u64> {
    if handle <= LEGACY { Some(0) } else { Some(NUMBERS.get(handle)?.load(Relaxed)) }
}

/// Makes `handle` the thread's stream from a call's entry to its exit. With `per_thread`, the
/// default stream means the thread's own.
#[inline(always)]
pub fn follow_handle(event: &mut Event<'_>, handle: u64, per_thread: bool) {
    follow(event, |own| {
        if handle != PER_THREAD && !(per_thread && handle <= LEGACY) {
            return number(handle).unwrap_or(0);
        }
        if own.get() == 0 {
            own.set(next_number());
        }
        own.get()
    });
}

#[inline(always)]
fn follow(event: &mut Event<'_>, number: impl FnOnce(&Cell<u64>) -> u64) {
    *event.slot = recorder::local(|local| {
        local.stream.replace(if event.enters() { number(&local.own_stream) } else { *event.slot })
    });
}
