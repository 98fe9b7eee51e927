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
use wavetap_trace::{Direction, record};

use crate::sdk::{Context, Event};
use crate::{filter, recorder, standby};

type DispatchData = rocprofiler_callback_tracing_kernel_dispatch_data_t;
type CopyData = rocprofiler_callback_tracing_memory_copy_data_t;

/// The payload of a direct completion.
#[repr(C)]
struct Completed<T> {
    data: T,
    error_ns: u64,
}

pub fn subscribe(recording: Context, traced: Traced) -> Result<()> {
    recording.complete_directly()?;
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
        let copy = |event: Event<'_>| if event.enters() { copy_begins(event) } else { copy_ends(&event) };
        recording.on(ROCPROFILER_CALLBACK_TRACING_MEMORY_COPY, &[], copy)?;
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
    let info = &unsafe { event.payload::<DispatchData>() }.dispatch_info;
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
        lane.push(time::quick_ns(), info.dispatch_id, record);
    });
}

/// The record's time, the duration, and whether the GPU gave no times.
#[inline(always)]
fn times(start_ns: u64, end_ns: u64) -> (u64, u64, u64) {
    if end_ns == 0 { (time::quick_ns(), 0, 1) } else { (end_ns, end_ns.saturating_sub(start_ns), 0) }
}

#[inline(always)]
fn dispatch_ends(event: &Event<'_>) {
    // SAFETY: this is the kind's payload, and the context completes directly.
    let Completed::<DispatchData> { data, error_ns } = unsafe { event.payload() };
    if !filter::keeps(data.dispatch_info.kernel_id) {
        return;
    }
    let (time, duration_ns, untimed) = times(data.start_timestamp, data.end_timestamp);
    let record = record::DispatchEnd { duration_ns, error_ns: *error_ns, untimed };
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

fn copy_ends(event: &Event<'_>) {
    // SAFETY: this is the kind's payload, and the context completes directly.
    let Completed::<CopyData> { data, error_ns } = unsafe { event.payload() };
    let (time, duration_ns, untimed) = times(data.start_timestamp, data.end_timestamp);
    let record = record::TransferEnd { duration_ns, error_ns: *error_ns, untimed };
    recorder::end(|lane| lane.push(time, *event.slot, record));
    standby::work_ends();
}
