//! What HIP's calls say beyond their names: the stream, the result, and what they copy or allocate.
#![allow(unsafe_code)]

mod places;
mod shape;

use wavetap_abi::calls::HIP_RUNTIME;
use wavetap_abi::sdk::*;
use wavetap_tool::Result;
use wavetap_trace::settings::Traced;
use wavetap_trace::{Domain, record};

use crate::sdk::{Context, Event};
use crate::{calls, recorder};
use shape::Shape;

const CALLS: crate::sdk::Kind = ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API;

pub fn subscribe(always: Context, recording: Context, traced: Traced) -> Result<()> {
    if traced.has(Traced::KERNEL | Traced::COPY | Traced::HIP_RUNTIME) {
        recording.on(
            ROCPROFILER_CALLBACK_TRACING_HIP_STREAM,
            &[ROCPROFILER_HIP_STREAM_SET.0],
            follow_stream,
        )?;
    }
    if !traced.has(Traced::HIP_RUNTIME) {
        return Ok(());
    }
    let shapes: &[Shape] = HIP_RUNTIME.calls.iter().map(Shape::new).collect::<Vec<_>>().leak();
    let managing: Vec<u32> =
        (0..).zip(shapes).filter(|row| row.1.manages_memory()).map(|row| row.0).collect();
    always.on(CALLS, &managing, |event| {
        let shape = &shapes[event.operation() as usize];
        // SAFETY: the event is a call of that shape.
        unsafe { shape.follow_memory(&event, result(&event, shape) == 0) }
    })?;
    recording.on(CALLS, &[], |event| {
        let shape = &shapes[event.operation() as usize];
        if event.enters() {
            let details =
                // SAFETY: the event is a call of that shape.
                if shape.has_size() { unsafe { shape.details(&event) } } else { record::Call::default() };
            calls::enter(&event, Domain::HipRuntime, &HIP_RUNTIME, details);
        } else {
            calls::leave(&event, result(&event, shape));
        }
    })
}

/// Means something only at the exit.
#[inline(always)]
fn result(event: &Event<'_>, shape: &Shape) -> u64 {
    const OFFSET: usize = size_of::<rocprofiler_hip_api_args_t>();
    // SAFETY: a HIP call's result follows its arguments.
    if shape.returns_error && !event.enters() { unsafe { event.argument::<u32>(OFFSET) }.into() } else { 0 }
}

fn follow_stream(event: Event<'_>) {
    // SAFETY: this is the kind's payload.
    let data: &rocprofiler_callback_tracing_hip_stream_data_t = unsafe { event.payload() };
    let stream = if event.enters() { data.stream_id.handle } else { *event.slot };
    *event.slot = recorder::local(|local| local.stream.replace(stream));
}
