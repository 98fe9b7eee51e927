//! Calls into a runtime, as callbacks and as records.
//!
//! The contexts that run at a call's entry get its exit too. A record's times lie inside the
//! callbacks, so they leave the tools' own time out.

use std::cell::Cell;
use std::ffi::c_void;

use smallvec::SmallVec;
use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data};
use wavetap_preload::{boundary, thread, time};

use crate::buffer::{self, ThreadWriter, Writer};
use crate::context::{self, Context, Event};
use crate::correlation::Scope;
use crate::foreign::user_data;
use crate::kinds::{self, ApiKinds};
use crate::{allocation, external, hip, life, marker};

thread_local!(static IN_TOOL: Cell<bool> = const { Cell::new(false) });

/// Runs tool code. The calls that it makes are not the program's, and tracing them could recurse
/// without end.
#[inline]
pub(crate) fn as_tool<R>(body: impl FnOnce() -> R) -> R {
    let outer = IN_TOOL.replace(true);
    let result = body();
    IN_TOOL.set(outer);
    result
}

/// Whether what the calling thread does now is the traced program's doing.
#[inline]
pub(crate) fn is_programs() -> bool {
    !IN_TOOL.get() && !life::is_inert()
}

fn listens(context: &Context, kinds: &ApiKinds, operation: u32) -> bool {
    context.listens(kinds.callback, kinds.record, operation)
        || context.buffer(kinds.extended_record, operation).is_some()
}

pub(crate) fn update_interest() {
    wavetap_calls::set_tracer(route);
    for api in Api::ALL {
        let kinds = kinds::of_api(api);
        let of_api =
            |context: &&Context| context.has_service(kinds.callback, [kinds.record, kinds.extended_record]);
        let listeners: SmallVec<[_; 8]> = context::running().filter(of_api).collect();
        wavetap_calls::set_wanted(api, |operation| {
            listeners.iter().any(|context| listens(context, kinds, operation))
                || allocation::wants(api, operation)
                || hip::wants(api, operation)
                || (api.is_marker() && marker::wants(api, operation))
        });
    }
}

fn route(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    match api {
        _ if api.is_hip() => hip::trace(api, operation, data, invoke),
        _ if hip::is_hsa_init(api, operation) => {
            hip::hsa_starts();
            trace(api, operation, data, invoke);
        }
        _ if api.is_marker() => marker::trace(api, operation, data, invoke),
        _ if allocation::is_involved(api, operation) => {
            trace(api, operation, data, &mut || allocation::trace(api, operation, data, invoke))
        }
        _ => trace(api, operation, data, invoke),
    }
}

/// Runs `invoke` as a traced call.
#[inline]
pub(crate) fn trace(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    let call = boundary(None, || Call::enter(api, operation, data));
    invoke();
    if let Some(call) = call {
        boundary((), || call.exit(data));
    }
}

struct Listener {
    context: &'static Context,
    external: u64,
    /// The tool's word, from the entry to the exit.
    kept: rocprofiler_user_data_t,
}

/// A call between its entry and its exit. One thread's calls end in reverse order.
pub(crate) struct Call {
    api: Api,
    operation: u32,
    thread: u32,
    /// 0 if no listener wants a record.
    start_ns: u64,
    listeners: SmallVec<[Listener; 4]>,
    scope: Scope,
}

impl Call {
    /// `None` if nobody listens.
    #[inline]
    pub fn enter(api: Api, operation: u32, data: Data) -> Option<Self> {
        let kinds = kinds::of_api(api);
        let mut contexts = context::running().filter(|context| listens(context, kinds, operation)).peekable();
        contexts.peek().filter(|_| is_programs())?;
        let (scope, thread) = (Scope::enter(api.is_hip()), thread::id());
        let mut call = Self { api, operation, thread, start_ns: 0, listeners: SmallVec::new(), scope };
        let mut timed = false;
        for context in contexts {
            let requested =
                external::requested(context, thread, kinds.request, operation, call.scope.ids.internal);
            let external = || requested.unwrap_or_else(|| context.external.top(thread));
            let mut listener = Listener { context, external: external(), kept: user_data(0) };
            if context.callback(kinds.callback, operation).is_some() {
                listener.call(call.event(), ROCPROFILER_CALLBACK_PHASE_ENTER, data.as_ptr());
                // An id that the callback pushed applies to this call.
                listener.external = external();
            }
            timed |= context
                .buffer(kinds.record, operation)
                .or(context.buffer(kinds.extended_record, operation))
                .is_some();
            call.listeners.push(listener);
        }
        call.start_ns = if timed { time::now_ns() } else { 0 };
        Some(call)
    }

    #[inline]
    fn event(&self) -> Event {
        let kind = kinds::of_api(self.api).callback;
        Event { kind, operation: self.operation, thread: self.thread, ids: self.scope.ids, external: 0 }
    }

    #[inline]
    pub fn exit(mut self, data: Data) {
        let end_ns = if self.start_ns == 0 { 0 } else { time::now_ns() };
        // The call may have forked, and this is the child.
        if life::is_inert() {
            return;
        }
        let (kinds, event) = (kinds::of_api(self.api), self.event());
        for listener in self.listeners.iter_mut().rev() {
            listener.call(event, ROCPROFILER_CALLBACK_PHASE_EXIT, data.as_ptr());
            let record = |kind| rocprofiler_buffer_tracing_hip_api_record_t {
                size: size_of::<rocprofiler_buffer_tracing_hip_api_record_t>() as u64,
                kind,
                operation: event.operation as i32,
                correlation_id: event.ids.with_external(listener.external),
                start_timestamp: self.start_ns,
                end_timestamp: end_ns,
                thread_id: event.thread.into(),
            };
            // Every table's plain record has this layout.
            if let Some(buffer) = listener.context.buffer(kinds.record, event.operation) {
                ThreadWriter.write(buffer, end_ns, kinds.record.0, record(kinds.record));
            }
            if let Some(buffer) = listener.context.buffer(kinds.extended_record, event.operation) {
                write_extended(buffer, self.api, record(kinds.extended_record), data);
            }
        }
        drop(self);
        buffer::pace();
    }
}

impl Listener {
    #[inline]
    fn call(&mut self, event: Event, phase: context::Phase, payload: *mut c_void) {
        self.context.call(&Event { external: self.external, ..event }, phase, payload, &mut self.kept);
    }
}

/// A plain record, followed by the arguments and the result as a callback's data has them.
fn write_extended(
    buffer: &'static buffer::Buffer,
    api: Api,
    plain: rocprofiler_buffer_tracing_hip_api_record_t,
    data: Data,
) {
    #[derive(Clone, Copy)]
    #[repr(C)]
    struct Extended<const N: usize>(rocprofiler_buffer_tracing_hip_api_record_t, [u8; N]);

    fn write<const N: usize>(buffer: &'static buffer::Buffer, mut record: Extended<N>) {
        record.0.size = size_of::<Extended<N>>() as u64;
        ThreadWriter.write(buffer, record.0.end_timestamp, record.0.kind.0, record);
    }
    const PLAIN: usize = size_of::<rocprofiler_buffer_tracing_hip_api_record_t>();
    const HIP: usize = size_of::<rocprofiler_buffer_tracing_hip_api_ext_record_t>() - PLAIN;
    const ROCDECODE: usize = size_of::<rocprofiler_buffer_tracing_rocdecode_api_ext_record_t>() - PLAIN;
    if api.is_hip() {
        write(buffer, Extended::<HIP>(plain, data.argument(0)));
    } else {
        write(buffer, Extended::<ROCDECODE>(plain, data.argument(0)));
    }
}
