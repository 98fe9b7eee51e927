//! Kernels and copies: one record at the enqueue, and one when the work is seen to have finished.
//!
//! A completion is told under the SDK's harvest lock, before the program can learn of it.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wavetap_abi::sdk::*;
use wavetap_preload::time;
use wavetap_tool::Result;
use wavetap_trace::settings::Traced;
use wavetap_trace::write::Lane;
use wavetap_trace::{Direction, Sample, record};

use crate::sdk::{self, Context, Event};
use crate::{filter, recorder, standby};

type DispatchData = rocprofiler_callback_tracing_kernel_dispatch_data_t;
type CopyData = rocprofiler_callback_tracing_memory_copy_data_t;

/// The payload of a direct completion.
#[repr(C)]
struct Completed<T> {
    data: T,
    error_ns: u64,
    timing: Timing,
}

/// As the SDK lays it out.
#[repr(C)]
struct Timing {
    start_tick: u64,
    end_tick: u64,
    seen_ns: u64,
    counter: u64,
    may_have_waited: bool,
    may_be_awaited: bool,
}

impl<T> Completed<T> {
    /// The record of its end, and that record's time.
    #[inline(always)]
    fn record(&self, start_ns: u64, end_ns: u64) -> (u64, record::DispatchEnd) {
        if end_ns == 0 {
            return (time::quick_ns(), record::DispatchEnd { untimed: 1, ..Default::default() });
        }
        let record = record::DispatchEnd {
            duration_ns: end_ns.saturating_sub(start_ns),
            error_ns: self.error_ns,
            untimed: 0,
            end_tick: self.timing.end_tick,
            ticks: self.timing.end_tick.wrapping_sub(self.timing.start_tick),
            unseen_ns: self.timing.seen_ns.saturating_sub(end_ns),
            signals: (u64::from(self.timing.may_have_waited) * record::MAY_HAVE_WAITED)
                | (u64::from(self.timing.may_be_awaited) * record::MAY_BE_AWAITED),
        };
        (end_ns, record)
    }
}

extern "C" fn sampled(agent: u64, nominal_hz: u64, before_ns: u64, tick: u64, after_ns: u64) {
    wavetap_preload::boundary((), || {
        let sample = Sample { before_ns, tick, after_ns };
        recorder::current().inspect(|recorder| recorder.writer.sample(agent, nominal_hz, sample));
    });
}

pub fn subscribe(recording: Context, traced: Traced) -> Result<()> {
    recording.complete_directly()?;
    sdk::watch_clocks(sampled)?;
    if traced.has(Traced::KERNEL) {
        recording.on(ROCPROFILER_CALLBACK_TRACING_KERNEL_DISPATCH, &[], |event| {
            if event.operation() == ROCPROFILER_KERNEL_DISPATCH_COMPLETE.0 {
                dispatch_ends(&event);
            } else if event.enters() {
                dispatch_begins(&event);
            }
        })?;
    }
    if traced.has(Traced::COPY) {
        recording.on(ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY, &[], |event| {
            if event.enters() {
                copy_begins(event);
            } else if event.exits() {
                copy_ends(&event);
            } else {
                copy_is_refused(&event);
            }
        })?;
    }
    Ok(())
}

/// A number for an event that the SDK gives none.
pub fn fresh_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// The thread that caused the work, or 0 if it is the lane's own.
#[inline(always)]
fn other_thread(event: &Event<'_>, lane: &Lane) -> u64 {
    if event.thread() == u64::from(lane.thread()) { 0 } else { event.thread() }
}

#[inline(always)]
fn dispatch_begins(event: &Event<'_>) {
    // SAFETY: this is the kind's payload.
    let DispatchData { dispatch_info: info, start_timestamp: enqueue_ns, .. } = unsafe { event.payload() };
    if !filter::keeps(info.kernel_id) {
        return;
    }
    standby::work_begins();
    recorder::begin(|lane, local, _| {
        let record = record::Dispatch {
            correlation: event.correlation(),
            kernel: info.kernel_id,
            agent: info.agent_id.handle,
            queue: info.queue_id.handle,
            stream: local.stream.get(),
            grid_x: info.grid_size.x.into(),
            workgroup_x: info.workgroup_size.x.into(),
            grid_y: info.grid_size.y.into(),
            workgroup_y: info.workgroup_size.y.into(),
            grid_z: info.grid_size.z.into(),
            workgroup_z: info.workgroup_size.z.into(),
            group_segment_bytes: info.group_segment_size.into(),
            private_segment_bytes: info.private_segment_size.into(),
            thread: other_thread(event, lane),
        };
        lane.push(*enqueue_ns, info.dispatch_id, record);
    });
}

#[inline(always)]
fn dispatch_ends(event: &Event<'_>) {
    // SAFETY: this is the kind's payload, and the context completes directly.
    let completed @ Completed::<DispatchData> { data, .. } = unsafe { event.payload() };
    if !filter::keeps(data.dispatch_info.kernel_id) {
        return;
    }
    let (time, record) = completed.record(data.start_timestamp, data.end_timestamp);
    recorder::end(|lane| lane.push(time, data.dispatch_info.dispatch_id, record));
    standby::work_ends();
}

fn copy_begins(event: Event<'_>) {
    // SAFETY: this is the kind's payload.
    let data: &CopyData = unsafe { event.payload() };
    let direction = match rocprofiler_memory_copy_operation_t(event.operation()) {
        ROCPROFILER_MEMORY_COPY_HOST_TO_HOST => Direction::HostToHost,
        ROCPROFILER_MEMORY_COPY_HOST_TO_DEVICE => Direction::HostToDevice,
        ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST => Direction::DeviceToHost,
        ROCPROFILER_MEMORY_COPY_DEVICE_TO_DEVICE => Direction::DeviceToDevice,
        _ => Direction::Unknown,
    };
    *event.slot = fresh_id();
    standby::work_begins();
    recorder::begin(|lane, local, recorder| {
        recorder.define_agents();
        let record = record::Transfer {
            correlation: event.correlation(),
            direction: direction as u64,
            source: data.src_agent_id.handle,
            destination: data.dst_agent_id.handle,
            bytes: data.bytes,
            stream: local.stream.get(),
            thread: other_thread(&event, lane),
        };
        lane.push(time::quick_ns(), *event.slot, record);
    });
}

/// That is no error of the program's: HIP 7 tries engines that an MI200 reserves, and then uses a kernel.
fn copy_is_refused(event: &Event<'_>) {
    let record = record::TransferEnd { untimed: record::REFUSED, ..Default::default() };
    recorder::end(|lane| lane.push(time::quick_ns(), *event.slot, record));
    standby::work_ends();
}

fn copy_ends(event: &Event<'_>) {
    // SAFETY: this is the kind's payload, and the context completes directly.
    let completed @ Completed::<CopyData> { data, .. } = unsafe { event.payload() };
    let (time, record::DispatchEnd { duration_ns, error_ns, untimed, end_tick, ticks, unseen_ns, signals }) =
        completed.record(data.start_timestamp, data.end_timestamp);
    let counter = completed.timing.counter;
    let record =
        record::TransferEnd { duration_ns, error_ns, untimed, end_tick, ticks, unseen_ns, signals, counter };
    recorder::end(|lane| lane.push(time, *event.slot, record));
    standby::work_ends();
}
