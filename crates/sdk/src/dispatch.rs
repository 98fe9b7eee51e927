//! Kernel dispatches, as callbacks and as records.
//!
//! The contexts that run at a dispatch's enqueue hear of its completion, whether or not they still
//! run then. They are listed in the dispatch's note, each with its external id.

use std::mem::offset_of;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;
use wavetap_abi::sdk::*;
use wavetap_hsa_intercept::{self as intercept, Dispatch, Interest, Submitter};

use crate::buffer::{SharedWriter, ThreadWriter, Writer};
use crate::context::{self, Context, Event, payload};
use crate::correlation::{self, Hold, Ids};
use crate::foreign::user_data;
use crate::{deferred, external, losses};

const CALLBACKS: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH;
const RECORDS: rocprofiler_buffer_tracing_kind_t = ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH;
const ENQUEUE: u32 = ROCPROFILER_KERNEL_DISPATCH_ENQUEUE.0;
const COMPLETE: u32 = ROCPROFILER_KERNEL_DISPATCH_COMPLETE.0;

/// A dispatch's note: these words, then a context's id and its external id for each listener.
const INTERNAL: usize = 0;
const ANCESTOR: usize = 1;
const DISPATCH_ID: usize = 2;
const HOLD: usize = 3;
const LISTENERS: usize = 4;

fn wants_completion(context: &Context) -> bool {
    context.buffer(RECORDS, COMPLETE).is_some() || context.callback(CALLBACKS, COMPLETE).is_some()
}

fn wants_dispatches(context: &Context) -> bool {
    wants_completion(context) || context.callback(CALLBACKS, ENQUEUE).is_some()
}

pub(crate) fn update_interest() -> Interest {
    let of = |context: &Context| if context.is_running() { Interest::Now } else { Interest::Later };
    let interest =
        context::all().filter(|context| wants_dispatches(context)).map(of).max().unwrap_or(Interest::None);
    intercept::set_interest(interest);
    interest
}

/// Starts the threads that dispatches will need, so that no launch has to.
pub(crate) fn prepare_for(interest: Interest) {
    if interest != Interest::None {
        intercept::start_harvesting();
    }
    if context::all().any(|context| context.callback(CALLBACKS, COMPLETE).is_some()) {
        deferred::start();
    }
}

/// Returns whether anybody waits for its completion.
#[inline]
pub(crate) fn enqueue(dispatch: &mut Dispatch, submitter: Submitter) -> bool {
    static LAST_ID: CachePadded<AtomicU64> = CachePadded::new(AtomicU64::new(0));
    for context in context::running().filter(|context| wants_dispatches(context)) {
        if dispatch.note.is_empty() {
            let cause = match submitter {
                Submitter::ThisThread => correlation::of_gpu_work(),
                Submitter::OtherThread => correlation::of_other_thread(dispatch.thread),
            };
            dispatch.thread = cause.thread;
            let id = LAST_ID.fetch_add(1, Relaxed) + 1;
            dispatch.note.extend_from_slice(&[
                cause.ids.internal,
                cause.ids.ancestor,
                id,
                cause.hold.to_word(),
            ]);
        }
        let kind = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_KERNEL_DISPATCH;
        let requested = external::requested(context, dispatch.thread, kind, ENQUEUE, dispatch.note[INTERNAL]);
        let external = || requested.unwrap_or_else(|| context.external.top(dispatch.thread));
        if context.callback(CALLBACKS, ENQUEUE).is_some() {
            call_at_enqueue(context, dispatch, external);
        }
        if wants_completion(context) {
            let external = external();
            dispatch.note.push(context.id);
            dispatch.note.push(external);
        }
    }
    if dispatch.note.len() == LISTENERS {
        abandoned(dispatch);
    }
    dispatch.note.len() > LISTENERS
}

pub(crate) fn abandoned(dispatch: &Dispatch) {
    correlation::release(&mut ThreadWriter, dispatch.note[INTERNAL], Hold::from_word(dispatch.note[HOLD]));
}

#[inline(never)]
fn call_at_enqueue(context: &Context, dispatch: &Dispatch, external: impl Fn() -> u64) {
    let mut kept = user_data(0);
    for phase in [ROCPROFILER_CALLBACK_PHASE_ENTER, ROCPROFILER_CALLBACK_PHASE_EXIT] {
        context.call(
            &event(dispatch, ENQUEUE, external()),
            phase,
            payload(&mut callback_data(dispatch)),
            &mut kept,
        );
    }
}

/// This runs under the harvest's lock, so callbacks are left to a thread of their own.
pub(crate) fn completed(dispatches: &mut dyn Iterator<Item = &Dispatch>) {
    let (mut writer, now) = (SharedWriter::default(), wavetap_preload::time::now_ns());
    for dispatch in dispatches {
        let mut has_callback = false;
        for listener in dispatch.note[LISTENERS..].chunks_exact(2) {
            let (Ok(context), external) = (context::find(listener[0]), listener[1]) else { continue };
            if context.is_closed() {
                losses::count_dropped();
                continue;
            }
            if let Some(buffer) = context.buffer(RECORDS, COMPLETE) {
                writer.write(buffer, now, RECORDS.0, record(dispatch, external));
            }
            if context.callback(CALLBACKS, COMPLETE).is_some() {
                let event = event(dispatch, COMPLETE, external);
                let (phase, payload) = (ROCPROFILER_CALLBACK_PHASE_NONE, callback_data(dispatch));
                deferred::call(&mut writer, now, deferred::Call { context, event, phase, kept: 0, payload });
                has_callback = true;
            }
        }
        let (internal, hold) = (dispatch.note[INTERNAL], Hold::from_word(dispatch.note[HOLD]));
        if has_callback {
            deferred::release(&mut writer, now, internal, hold);
        } else {
            correlation::release(&mut writer, internal, hold);
        }
    }
}

fn event(dispatch: &Dispatch, operation: u32, external: u64) -> Event {
    let ids = Ids { internal: dispatch.note[INTERNAL], ancestor: dispatch.note[ANCESTOR] };
    Event { kind: CALLBACKS, operation, thread: dispatch.thread, ids, external }
}

/// Both are 0 at the enqueue, and for a dispatch that the GPU did not time.
fn times(dispatch: &Dispatch) -> (u64, u64) {
    dispatch.time.map_or((0, 0), |time| (time.start_ns, time.end_ns))
}

#[inline]
fn info(dispatch: &Dispatch) -> rocprofiler_kernel_dispatch_info_t {
    let dimensions = |[x, y, z]: [u32; 3]| rocprofiler_dim3_t { x, y, z };
    rocprofiler_kernel_dispatch_info_t {
        size: offset_of!(rocprofiler_kernel_dispatch_info_t, reserved_padding) as u64,
        agent_id: rocprofiler_agent_id_t { handle: dispatch.agent },
        queue_id: rocprofiler_queue_id_t { handle: dispatch.queue },
        kernel_id: dispatch.kernel,
        dispatch_id: dispatch.note[DISPATCH_ID],
        private_segment_size: dispatch.private_segment_size,
        group_segment_size: dispatch.group_segment_size,
        workgroup_size: dimensions(dispatch.workgroup.map(u32::from)),
        grid_size: dimensions(dispatch.grid),
        reserved_padding: [0; _],
    }
}

fn callback_data(dispatch: &Dispatch) -> rocprofiler_callback_tracing_kernel_dispatch_data_t {
    let (start_timestamp, end_timestamp) = times(dispatch);
    let size = size_of::<rocprofiler_callback_tracing_kernel_dispatch_data_t>() as u64;
    rocprofiler_callback_tracing_kernel_dispatch_data_t {
        size,
        start_timestamp,
        end_timestamp,
        dispatch_info: info(dispatch),
    }
}

#[inline]
fn record(dispatch: &Dispatch, external: u64) -> rocprofiler_buffer_tracing_kernel_dispatch_record_t {
    let (start_timestamp, end_timestamp) = times(dispatch);
    rocprofiler_buffer_tracing_kernel_dispatch_record_t {
        size: size_of::<rocprofiler_buffer_tracing_kernel_dispatch_record_t>() as u64,
        kind: RECORDS,
        operation: ROCPROFILER_KERNEL_DISPATCH_COMPLETE,
        correlation_id: rocprofiler_async_correlation_id_t {
            internal: dispatch.note[INTERNAL],
            external: user_data(external),
        },
        thread_id: dispatch.thread.into(),
        start_timestamp,
        end_timestamp,
        dispatch_info: info(dispatch),
    }
}
