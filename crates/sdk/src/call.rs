//! Calls into a runtime, as callbacks and as records.
//!
//! The contexts that run at a call's entry get its exit too. A record's times lie inside the
//! callbacks, so they leave the tools' own time out.

use std::cell::Cell;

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
    // The call stays in one place: moving it would cost as much as the rest of its tracing.
    let mut call = Call::new(api, operation);
    boundary((), || call.begin(data));
    invoke();
    boundary((), || call.end(data));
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
    #[inline(always)]
    fn new(api: Api, operation: u32) -> Self {
        Self { api, operation, thread: 0, start_ns: 0, listeners: SmallVec::new(), scope: Scope::default() }
    }

    /// For a call whose entry and exit are told apart. `None` if nobody listens.
    pub fn enter(api: Api, operation: u32, data: Data) -> Option<Self> {
        let mut call = Self::new(api, operation);
        call.begin(data);
        (!call.listeners.is_empty()).then_some(call)
    }

    pub fn exit(mut self, data: Data) {
        self.end(data);
    }

    #[inline(always)]
    fn begin(&mut self, data: Data) {
        if !is_programs() {
            return;
        }
        let (kinds, operation) = (kinds::of_api(self.api), self.operation);
        let mut timed = false;
        for context in context::running() {
            let calls_back = context.callback(kinds.callback, operation).is_some();
            let records = context
                .buffer(kinds.record, operation)
                .or_else(|| context.buffer(kinds.extended_record, operation))
                .is_some();
            if !calls_back && !records {
                continue;
            }
            if self.listeners.is_empty() {
                self.scope.enter(self.api.is_hip());
                self.thread = thread::id();
            }
            let thread = self.thread;
            let requested =
                external::requested(context, thread, kinds.request, operation, self.scope.ids.internal);
            let external = || requested.unwrap_or_else(|| context.external.top(thread));
            let mut kept = user_data(0);
            if calls_back {
                context.call(
                    &self.event(external()),
                    ROCPROFILER_CALLBACK_PHASE_ENTER,
                    data.as_ptr(),
                    &mut kept,
                );
            }
            // An id that the callback pushed applies to this call.
            self.listeners.push(Listener { context, external: external(), kept });
            timed |= records;
        }
        if timed {
            self.start_ns = time::quick_ns();
        }
    }

    #[inline(always)]
    fn event(&self, external: u64) -> Event {
        let kind = kinds::of_api(self.api).callback;
        Event { kind, operation: self.operation, thread: self.thread, ids: self.scope.ids, external }
    }

    #[inline(always)]
    fn end(&mut self, data: Data) {
        let end_ns = if self.start_ns == 0 { 0 } else { time::quick_ns() };
        // The call may have forked, and this is the child.
        if self.listeners.is_empty() || life::is_inert() {
            return;
        }
        let (kinds, operation) = (kinds::of_api(self.api), self.operation);
        for &Listener { context, external, mut kept } in self.listeners.iter().rev() {
            if context.callback(kinds.callback, operation).is_some() {
                context.call(
                    &self.event(external),
                    ROCPROFILER_CALLBACK_PHASE_EXIT,
                    data.as_ptr(),
                    &mut kept,
                );
            }
            // Every table's plain record has this layout.
            let record = |kind| rocprofiler_buffer_tracing_hip_api_record_t {
                size: size_of::<rocprofiler_buffer_tracing_hip_api_record_t>() as u64,
                kind,
                operation: operation as i32,
                correlation_id: self.scope.ids.with_external(external),
                start_timestamp: self.start_ns,
                end_timestamp: end_ns,
                thread_id: self.thread.into(),
            };
            if let Some(buffer) = context.buffer(kinds.record, operation) {
                ThreadWriter
                    .write_with(buffer, not_in_future(end_ns), kinds.record.0, || record(kinds.record));
            }
            if let Some(buffer) = context.buffer(kinds.extended_record, operation) {
                write_extended(buffer, self.api, record(kinds.extended_record), data);
            }
        }
        self.scope.leave();
        buffer::pace();
    }
}

/// A reading of the quick clock, as a record's place in its buffer.
#[inline]
fn not_in_future(quick_ns: u64) -> u64 {
    quick_ns.saturating_sub(10 * time::QUICK_ERROR_NS)
}

/// A plain record, followed by the arguments and the result as a callback's data has them.
#[inline(never)]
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
        ThreadWriter.write(buffer, not_in_future(record.0.end_timestamp), record.0.kind.0, record);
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
