//! What a tool may ask for only while it is being set up.
//!
//! A closure is leaked, because the SDK may call it until the process ends.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::c_void;

use crate::error::sdk_call;
use crate::{Buffer, BufferOptions, Context, Event, EventKind, IdRequest, RecordKind, Records, Result};
use crate::{buffer, callback, request};

/// The right to make contexts, buffers and services. It lasts for [`Tool::initialize`](crate::Tool).
#[derive(Debug)]
pub struct Setup {
    contexts: RefCell<Vec<Context>>,
}

impl Setup {
    pub(crate) fn new() -> Self {
        Self { contexts: RefCell::default() }
    }

    /// Silences a tool whose set-up failed half-way.
    pub(crate) fn abandon(self) {
        for context in self.contexts.into_inner() {
            // One that never started refuses, and is as it should be.
            let _ = context.stop();
        }
    }

    /// A new context, which is stopped.
    pub fn context(&self) -> Result<Context> {
        let mut id = Default::default();
        // SAFETY: the place is writable.
        unsafe { sdk_call!(rocprofiler_create_context(&mut id)) }?;
        self.contexts.borrow_mut().push(Context(id));
        Ok(Context(id))
    }

    /// Calls `on_event` as each event of `kind` happens, on any thread, the program's own included.
    /// A context takes each kind once.
    pub fn trace_events<F>(&self, context: Context, kind: EventKind, on_event: F) -> Result<()>
    where
        F: Fn(Event<'_>) + Send + Sync + 'static,
    {
        self.trace_events_of(context, kind, &[], on_event)
    }

    /// As [`Self::trace_events`], for the [operations](EventKind::operations) of these names alone.
    /// An empty list means all.
    pub fn trace_events_of<F>(
        &self,
        context: Context,
        kind: EventKind,
        names: &[&str],
        on_event: F,
    ) -> Result<()>
    where
        F: Fn(Event<'_>) + Send + Sync + 'static,
    {
        let (raw, operations) = (kind.raw()?, kind.operations_named(names)?);
        // SAFETY: the callback is given the closure of its own type, which lives for ever.
        unsafe {
            sdk_call!(rocprofiler_configure_callback_tracing_service(
                context.0,
                raw,
                operations.as_ptr(),
                operations.len(),
                Some(callback::deliver::<F>),
                leak(on_event),
            ))
        }
    }

    /// A buffer that hands its records to `on_records` in batches, on a thread of the SDK's.
    pub fn buffer<F>(&self, context: Context, options: BufferOptions, on_records: F) -> Result<Buffer>
    where
        F: Fn(Records<'_>) + Send + Sync + 'static,
    {
        let mut id = Default::default();
        // SAFETY: the place is writable, and the callback is given the closure of its own type,
        // which lives for ever.
        unsafe {
            sdk_call!(rocprofiler_create_buffer(
                context.0,
                options.bytes,
                options.watermark_bytes,
                options.when_full.raw(),
                Some(buffer::deliver::<F>),
                leak(on_records),
                &mut id,
            ))
        }?;
        Ok(Buffer(id))
    }

    /// Sends the records of `kind` to `buffer`. A context takes each kind once.
    pub fn trace_records(&self, context: Context, kind: RecordKind, buffer: Buffer) -> Result<()> {
        self.trace_records_of(context, kind, &[], buffer)
    }

    /// As [`Self::trace_records`], for the [operations](RecordKind::operations) of these names alone.
    /// An empty list means all.
    pub fn trace_records_of(
        &self,
        context: Context,
        kind: RecordKind,
        names: &[&str],
        buffer: Buffer,
    ) -> Result<()> {
        let (raw, operations) = (kind.raw()?, kind.operations_named(names)?);
        let (first, count) = (operations.as_ptr(), operations.len());
        // SAFETY: the list has that length.
        unsafe {
            sdk_call!(rocprofiler_configure_buffer_tracing_service(context.0, raw, first, count, buffer.0))
        }
    }

    /// Asks `on_request` for the external id of each call, dispatch, copy, allocation or scratch event of
    /// these kinds, as it starts. Where it gives `None`, the [pushed id](Context::push_external_id)
    /// applies. An empty list means all.
    pub fn supply_external_ids<F>(&self, context: Context, kinds: &[EventKind], on_request: F) -> Result<()>
    where
        F: Fn(IdRequest) -> Option<u64> + Send + Sync + 'static,
    {
        let kinds = kinds.iter().map(|kind| kind.request()).collect::<Result<Vec<_>>>()?;
        // SAFETY: the list has that length, and the callback is given the closure of its own type, which
        // lives for ever.
        unsafe {
            sdk_call!(rocprofiler_configure_external_correlation_id_request_service(
                context.0,
                kinds.as_ptr(),
                kinds.len(),
                Some(request::deliver::<F>),
                leak(on_request),
            ))
        }
    }
}

fn leak<F>(closure: F) -> *mut c_void {
    Box::into_raw(Box::new(closure)).cast()
}
