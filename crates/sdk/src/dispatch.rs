//! Kernel dispatches, as callbacks and as records.

use std::mem::offset_of;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam::utils::CachePadded;
use wavetap_abi::sdk::*;
use wavetap_hsa_intercept::{Dispatch, Job, Submitter, Work};
use wavetap_preload::time;

use crate::audience::{Member, Seat};
use crate::buffer::Writer;
use crate::context::{self, Context, Event, TracingCallback, payload};
use crate::foreign::user_data;
use crate::job::{self, Batch};
use crate::{deferred, external};

const CALLBACKS: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH;
const RECORDS: rocprofiler_buffer_tracing_kind_t = ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH;
const ENQUEUE: u32 = ROCPROFILER_KERNEL_DISPATCH_ENQUEUE.0;
const COMPLETE: u32 = ROCPROFILER_KERNEL_DISPATCH_COMPLETE.0;

pub(crate) fn has_late_callback(context: &Context) -> bool {
    context.callback(CALLBACKS, COMPLETE).is_some()
}

fn wants_completion(context: &Context) -> bool {
    context.buffer(RECORDS, COMPLETE).is_some() || has_late_callback(context)
}

pub(crate) fn is_wanted(context: &Context) -> bool {
    wants_completion(context) || context.callback(CALLBACKS, ENQUEUE).is_some()
}

static AUDIENCE: Seat = Seat::empty();

pub(crate) fn update_audience() {
    let member = |context| Member {
        wants_times: wants_completion(context),
        ..Member::new(context, CALLBACKS, RECORDS, ENQUEUE)
    };
    AUDIENCE.set(context::running().map(member), false);
}

/// Returns whether anybody waits for its completion.
#[inline(always)]
pub(crate) fn enqueue(job: &mut Job, submitter: Submitter) -> bool {
    static LAST_ID: CachePadded<AtomicU64> = CachePadded::new(AtomicU64::new(0));
    let Some(audience) = AUDIENCE.get() else { return false };
    job::open_note(job, submitter, LAST_ID.fetch_add(1, Relaxed) + 1);
    match &audience.members[..] {
        [only] => tell(only, job),
        all => tell_all(all, job),
    }
    if job.note.row_count == 0 {
        job::abandoned(job);
    }
    job.note.row_count != 0
}

#[inline(never)]
fn tell_all(members: &[Member], job: &mut Job) {
    members.iter().for_each(|member| tell(member, job));
}

#[inline(always)]
fn tell(member: &Member, job: &mut Job) {
    let (kind, event) =
        (ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_KERNEL_DISPATCH, job::event(job, CALLBACKS, ENQUEUE, 0));
    let mut kept = user_data(0);
    let enter = member.callback.map(|callback| {
        let (job, kept) = (&*job, &mut kept);
        move |event: &Event| call_at_entry(member.context, callback, job, event.external, kept)
    });
    let external = external::at_entry(member.context, kind, event, enter);
    // Our own tool needs no second call.
    if member.callback.is_some() && !member.context.completes_directly.load(Relaxed) {
        call_at_exit(member.context, job, external, kept);
    }
    if member.wants_times {
        job::add_listener(job, member.context, external, 0);
    }
}

#[inline(never)]
fn call_at_entry(
    context: &Context,
    callback: TracingCallback,
    job: &Job,
    external: u64,
    kept: &mut rocprofiler_user_data_t,
) {
    let Work::Dispatch(dispatch) = &job.work else { return };
    let (event, mut data) = (job::event(job, CALLBACKS, ENQUEUE, external), callback_data(job, dispatch));
    if context.completes_directly.load(Relaxed) {
        // This saves our own tool a reading of the clock.
        data.start_timestamp = job.enqueue_ns;
    }
    context.call_back(callback, &event, ROCPROFILER_CALLBACK_PHASE_ENTER, payload(&mut data), kept);
}

#[inline(never)]
fn call_at_exit(context: &Context, job: &mut Job, external: u64, mut kept: rocprofiler_user_data_t) {
    let Work::Dispatch(dispatch) = &job.work else { return };
    let (event, mut data) = (job::event(job, CALLBACKS, ENQUEUE, external), callback_data(job, dispatch));
    context.call(&event, ROCPROFILER_CALLBACK_PHASE_EXIT, payload(&mut data), &mut kept);
    job.enqueue_ns = time::quick_ns();
}

/// Returns whether a callback is now due.
#[inline]
pub(crate) fn complete(batch: &mut Batch, job: &Job, dispatch: &Dispatch) -> bool {
    let mut has_callback = false;
    for (context, external, _) in job::listeners(job) {
        if let Some(buffer) = context.buffer(RECORDS, COMPLETE) {
            batch.writer.write_with(buffer, batch.time, RECORDS.0, || record(job, dispatch, external));
        }
        if has_late_callback(context) {
            let (event, phase) =
                (job::event(job, CALLBACKS, COMPLETE, external), ROCPROFILER_CALLBACK_PHASE_NONE);
            let call =
                deferred::Call { context, event, phase, kept: 0, payload: callback_data(job, dispatch) };
            has_callback |= batch.call(job, call);
        }
    }
    has_callback
}

#[inline(always)]
fn info(job: &Job, dispatch: &Dispatch) -> rocprofiler_kernel_dispatch_info_t {
    let dimensions = |[x, y, z]: [u32; 3]| rocprofiler_dim3_t { x, y, z };
    rocprofiler_kernel_dispatch_info_t {
        size: offset_of!(rocprofiler_kernel_dispatch_info_t, reserved_padding) as u64,
        agent_id: rocprofiler_agent_id_t { handle: dispatch.agent },
        queue_id: rocprofiler_queue_id_t { handle: dispatch.queue },
        kernel_id: dispatch.kernel,
        dispatch_id: job.note.words[job::NUMBER],
        private_segment_size: dispatch.private_segment_size,
        group_segment_size: dispatch.group_segment_size,
        workgroup_size: dimensions(dispatch.workgroup.map(u32::from)),
        grid_size: dimensions(dispatch.grid),
        reserved_padding: [0; _],
    }
}

#[inline(always)]
fn callback_data(job: &Job, dispatch: &Dispatch) -> rocprofiler_callback_tracing_kernel_dispatch_data_t {
    let (start_timestamp, end_timestamp) = job::times(job);
    let size = size_of::<rocprofiler_callback_tracing_kernel_dispatch_data_t>() as u64;
    rocprofiler_callback_tracing_kernel_dispatch_data_t {
        size,
        start_timestamp,
        end_timestamp,
        dispatch_info: info(job, dispatch),
    }
}

#[inline]
fn record(
    job: &Job,
    dispatch: &Dispatch,
    external: u64,
) -> rocprofiler_buffer_tracing_kernel_dispatch_record_t {
    let (start_timestamp, end_timestamp) = job::times(job);
    rocprofiler_buffer_tracing_kernel_dispatch_record_t {
        size: size_of::<rocprofiler_buffer_tracing_kernel_dispatch_record_t>() as u64,
        kind: RECORDS,
        operation: ROCPROFILER_KERNEL_DISPATCH_COMPLETE,
        correlation_id: job::ids(job).for_async(external),
        thread_id: job.thread.into(),
        start_timestamp,
        end_timestamp,
        dispatch_info: info(job, dispatch),
    }
}
