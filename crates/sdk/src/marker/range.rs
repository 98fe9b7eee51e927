//! One event of the range kind, from its opening call to its closing one.
//!
//! # Safety
//! The message of a roctx call is null or a C string that lives for that call.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr;

use smallvec::SmallVec;
use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data};
use wavetap_preload::time;

use crate::buffer::{self, ThreadWriter, Writer};
use crate::context::{self, Context, Event, Phase};
use crate::correlation::{self, Cause};
use crate::foreign::user_data;
use crate::kinds::{BufferKind, CallbackKind, RequestKind};
use crate::{call, external, life};

const CALLBACKS: CallbackKind = ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API;
const RECORDS: BufferKind = ROCPROFILER_BUFFER_TRACING_MARKER_CORE_RANGE_API;
const REQUESTS: RequestKind = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CORE_RANGE_API;

pub(super) type Operation = rocprofiler_marker_core_range_api_id_t;

pub(super) fn listens(context: &Context, operation: Operation) -> bool {
    let operation = operation.0 as u32;
    context.buffer(RECORDS, operation).is_some() || context.callback(CALLBACKS, operation).is_some()
}

struct Listener {
    context: &'static Context,
    external: u64,
    /// The tool's word, from the entry to the exit.
    kept: u64,
}

impl Listener {
    fn call(&mut self, event: Event, phase: Phase, payload: *mut c_void) {
        let mut kept = user_data(self.kept);
        self.context.call(&Event { external: self.external, ..event }, phase, payload, &mut kept);
        self.kept = crate::foreign::value_of(kept);
    }
}

/// The contexts that run when it opens get its end too, with the opening thread's id.
pub(super) struct Range {
    operation: u32,
    pub cause: Cause,
    start_ns: u64,
    listeners: SmallVec<[Listener; 2]>,
    /// With its final zero; empty for a null message.
    message: SmallVec<[u8; 96]>,
    result: u64,
}

impl Range {
    /// `None` if nobody listens.
    pub fn open(operation: Operation, data: Data) -> Option<Self> {
        let mut contexts = context::running().filter(|context| listens(context, operation)).peekable();
        contexts.peek().filter(|_| call::is_programs())?;
        let (operation, cause) = (operation.0 as u32, correlation::fresh());
        let (listeners, message) = Default::default();
        let mut range = Self { operation, cause, start_ns: 0, listeners, message, result: 0 };
        for context in contexts {
            let requested =
                external::requested(context, cause.thread, REQUESTS, operation, cause.ids.internal);
            let external = || requested.unwrap_or_else(|| context.external.top(cause.thread));
            let mut listener = Listener { context, external: external(), kept: 0 };
            listener.call(range.event(), ROCPROFILER_CALLBACK_PHASE_ENTER, data.as_ptr());
            // An id that the callback pushed applies to this range.
            listener.external = external();
            range.listeners.push(listener);
        }
        range.start_ns = time::now_ns();
        Some(range)
    }

    /// Copies the opening call's message and result, since the program may free the message next.
    pub fn outliving(mut self, opener: Data) -> Self {
        let message = usize::from_ne_bytes(opener.argument(0));
        let is_read = |listener: &Listener| listener.context.callback(CALLBACKS, self.operation).is_some();
        if message != 0 && self.listeners.iter().any(is_read) {
            // SAFETY: see the module.
            let message = unsafe { CStr::from_ptr(ptr::with_exposed_provenance(message)) };
            self.message.extend_from_slice(message.to_bytes_with_nul());
        }
        self.result = u64::from_ne_bytes(opener.result());
        self
    }

    /// Ends a range that has outlived its opening call.
    pub fn close(mut self, end_ns: u64) {
        let (mut words, message) = ([0; Data::MOST_WORDS], std::mem::take(&mut self.message));
        let data = Data::new(Api::MarkerCore, &mut words);
        data.set_argument(0, if message.is_empty() { ptr::null() } else { message.as_ptr() });
        data.set_result(self.result);
        self.end(end_ns, data);
    }

    pub fn end(mut self, end_ns: u64, data: Data) {
        if life::is_inert() {
            return;
        }
        let event = self.event();
        for listener in self.listeners.iter_mut().rev() {
            listener.call(event, ROCPROFILER_CALLBACK_PHASE_EXIT, data.as_ptr());
            let Some(buffer) = listener.context.buffer(RECORDS, event.operation) else { continue };
            let record = rocprofiler_buffer_tracing_marker_api_record_t {
                size: size_of::<rocprofiler_buffer_tracing_marker_api_record_t>() as u64,
                kind: RECORDS,
                operation: event.operation as i32,
                correlation_id: event.ids.with_external(listener.external),
                start_timestamp: self.start_ns,
                end_timestamp: end_ns,
                thread_id: event.thread.into(),
            };
            ThreadWriter.write(buffer, end_ns, RECORDS.0, record);
        }
        correlation::release(&mut ThreadWriter, event.ids.internal, self.cause.hold);
        buffer::pace();
    }

    fn event(&self) -> Event {
        let Cause { thread, ids, .. } = self.cause;
        Event { kind: CALLBACKS, operation: self.operation, thread, ids, external: 0 }
    }
}
