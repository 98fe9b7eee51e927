//! What HIP's calls say beyond their names: the stream, the result, and what they copy or allocate.
#![allow(unsafe_code)]

mod places;
mod shape;
pub mod streams;

use wavetap_abi::calls::{Call, HIP_RUNTIME};
use wavetap_abi::sdk::*;
use wavetap_tool::Result;
use wavetap_trace::settings::Traced;
use wavetap_trace::{Domain, record};

use crate::sdk::{Context, Event};
use crate::{calls, stacks};
use shape::Shape;

const CALLS: crate::sdk::Kind = ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API;

pub fn subscribe(always: Context, recording: Context, traced: Traced, with_stacks: bool) -> Result<()> {
    streams::subscribe(always, recording, traced)?;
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
    let gets_stack = |call: &Call| with_stacks && stacks::is_launch(&call.name.to_string_lossy());
    let gets_stack: &[bool] = HIP_RUNTIME.calls.iter().map(gets_stack).collect::<Vec<_>>().leak();
    recording.on(CALLS, &[], move |mut event| {
        let shape = &shapes[event.operation() as usize];
        if let Some(offset) = shape.stream {
            // SAFETY: the event is a call of that shape.
            let handle = unsafe { event.argument(offset) };
            streams::follow_handle(&mut event, handle, shape.per_thread);
        }
        if event.enters() {
            let wants_stack = with_stacks && gets_stack[event.operation() as usize];
            if shape.has_size() || wants_stack {
                return enter_with_details(&event, shape, wants_stack);
            }
            calls::enter(&event, Domain::HipRuntime, &HIP_RUNTIME, record::Call::default(), &[]);
        } else {
            calls::leave(&event, result(&event, shape));
        }
    })
}

#[inline(never)]
fn enter_with_details(event: &Event<'_>, shape: &Shape, wants_stack: bool) {
    // SAFETY: the event is a call of that shape.
    let details = if shape.has_size() { unsafe { shape.details(event) } } else { record::Call::default() };
    let stack = wants_stack.then(stacks::Stack::here);
    calls::enter(
        event,
        Domain::HipRuntime,
        &HIP_RUNTIME,
        details,
        stack.as_ref().map_or(&[], |stack| stack.text()),
    );
}

/// Means something only at the exit.
#[inline(always)]
fn result(event: &Event<'_>, shape: &Shape) -> u64 {
    const OFFSET: usize = size_of::<rocprofiler_hip_api_args_t>();
    // SAFETY: a HIP call's result follows its arguments.
    if shape.returns_error && !event.enters() { unsafe { event.argument::<u32>(OFFSET) }.into() } else { 0 }
}
