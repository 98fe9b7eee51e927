//! What a tool may ask for only while it is being set up.
//!
//! A closure is leaked, because the SDK may call it until the process ends.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr;

use crate::error::sdk_call;
use crate::{
    Buffer, BufferOptions, Context, Event, EventKind, RecordKind, Records, Result, buffer, callback,
};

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
        // SAFETY: the callback is given the closure of its own type, which lives for ever.
        unsafe {
            sdk_call!(rocprofiler_configure_callback_tracing_service(
                context.0,
                kind.raw(),
                ptr::null(),
                0,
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
        let (kind, all) = (kind.raw(), ptr::null());
        // SAFETY: an empty list of operations may be null.
        unsafe { sdk_call!(rocprofiler_configure_buffer_tracing_service(context.0, kind, all, 0, buffer.0)) }
    }
}

fn leak<F>(closure: F) -> *mut c_void {
    Box::into_raw(Box::new(closure)).cast()
}
