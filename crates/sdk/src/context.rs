//! Contexts: what a tool has subscribed to, and whether it is listening now.
//!
//! A context is never freed and a service is set once, so recording reads both with no lock.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_abi::sdk::*;
use wavetap_preload::map::{HandleMap, StaticRef};

use crate::buffer::Buffer;
use crate::correlation::Ids;
use crate::external::ExternalIds;
use crate::foreign::Callback;
use crate::kinds::{BufferKind, CallbackKind, Kind};
use crate::operations::Operations;
use crate::status::{LOCKED, NOT_IMPLEMENTED, Result, require};
use crate::{call, code_object, correlation, handles, hip, job, life, marker};

struct Service<T> {
    operations: Operations,
    target: T,
}

pub(crate) type TracingCallback = Callback<rocprofiler_callback_tracing_cb_t>;

pub(crate) struct Context {
    pub id: u64,
    /// The handle of the tool that made it.
    pub client: u32,
    running: AtomicBool,
    /// Its tool has been finalized, and must hear nothing more.
    closed: AtomicBool,
    /// Its completion callbacks are ours, and fit to run inside the harvest.
    pub completes_directly: AtomicBool,
    /// Its completion callbacks that wait for their turn. Closing it counts them as dropped.
    pub calls_due: AtomicU64,
    next: StaticRef<Context>,
    pub external: ExternalIds,
    callbacks: [OnceBox<Service<TracingCallback>>; ROCPROFILER_CALLBACK_TRACING_LAST.0 as usize],
    buffers: [OnceBox<Service<&'static Buffer>>; ROCPROFILER_BUFFER_TRACING_LAST.0 as usize],
    /// The code objects that it has been told are loaded.
    pub code_objects: Mutex<HashMap<u64, code_object::Kept>>,
}

static BY_ID: HandleMap<Context> = HandleMap::new();
static FIRST: StaticRef<Context> = StaticRef::none();
/// Held to add a context, and to work out what the running ones want.
static CHANGING: Mutex<()> = Mutex::new(());

/// Oldest first.
#[inline]
pub(crate) fn all() -> impl Iterator<Item = &'static Context> {
    std::iter::successors(FIRST.get(), |context| context.next.get())
}

#[inline]
pub(crate) fn running() -> impl Iterator<Item = &'static Context> {
    all().filter(|context| context.is_running())
}

#[inline]
pub(crate) fn find(id: u64) -> Result<&'static Context> {
    BY_ID.get(id).ok_or(ROCPROFILER_STATUS_ERROR_CONTEXT_NOT_FOUND)
}

pub(crate) fn create() -> Result<&'static Context> {
    let client = life::configuring_client()?;
    let _changing = CHANGING.lock();
    let last = all().last();
    let context: &Context = Box::leak(Box::new(Context {
        id: last.map_or(handles::FIRST_CONTEXT, |last| last.id + 1),
        client,
        running: AtomicBool::new(false),
        closed: AtomicBool::new(false),
        completes_directly: AtomicBool::new(false),
        calls_due: AtomicU64::new(0),
        next: StaticRef::none(),
        external: ExternalIds::default(),
        callbacks: [const { OnceBox::new() }; _],
        buffers: [const { OnceBox::new() }; _],
        code_objects: Mutex::default(),
    }));
    last.map_or(&FIRST, |last| &last.next).set(Some(context));
    Ok(BY_ID.get_or_insert(context.id, || context))
}

/// Tells the sources of events what is wanted now.
pub(crate) fn changed() {
    {
        let _changing = CHANGING.lock();
        call::update_interest();
        marker::update_interest();
        correlation::update_interest();
        job::update_interest();
    }
    // Starting a thread runs tool code, so it happens outside the lock.
    job::start_threads();
    hip::contexts_changed();
}

fn subscribe<T>(slot: &OnceBox<Service<T>>, kind: Kind, operations: &[i32], target: T) -> Result {
    require(kind.provided, NOT_IMPLEMENTED)?;
    let service = Service { operations: Operations::new(operations, kind.operation_count())?, target };
    slot.set(Box::new(service)).map_err(|_| ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED)?;
    changed();
    Ok(())
}

impl Context {
    pub fn add_callback(
        &'static self,
        kind: CallbackKind,
        operations: &[i32],
        callback: TracingCallback,
    ) -> Result {
        let facts = Kind::of_callback(kind)?;
        subscribe(&self.callbacks[kind.0 as usize], facts, operations, callback)?;
        if self.is_running() {
            code_object::catch_up(self);
        }
        Ok(())
    }

    pub fn add_buffer(&self, kind: BufferKind, operations: &[i32], buffer: &'static Buffer) -> Result {
        let facts = Kind::of_buffer(kind)?;
        subscribe(&self.buffers[kind.0 as usize], facts, operations, buffer)
    }

    pub fn start(&'static self) -> Result {
        require(!life::is_ending() && !self.is_closed(), LOCKED)?;
        crate::counting::require_no_rival(self)?;
        // A kernel's name must arrive before its first dispatch does.
        code_object::catch_up(self);
        self.running.store(true, SeqCst);
        changed();
        code_object::catch_up(self);
        Ok(())
    }

    /// It does not wait for the GPU: what was enqueued before is still delivered when it finishes.
    pub fn stop(&self) -> Result {
        if life::is_inert() {
            return Ok(());
        }
        let was_running = self.running.swap(false, SeqCst);
        changed();
        require(
            was_running || life::is_ending() || self.is_closed(),
            ROCPROFILER_STATUS_ERROR_CONTEXT_NOT_FOUND,
        )
    }

    pub fn close(&self) {
        (0..self.calls_due.swap(0, SeqCst)).for_each(|_| crate::losses::count_dropped());
        self.closed.store(true, SeqCst);
        let _ = self.stop();
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.running.load(Acquire)
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        self.closed.load(Acquire)
    }

    #[inline]
    pub fn callback(&self, kind: CallbackKind, operation: u32) -> Option<TracingCallback> {
        let service = self.callbacks.get(kind.0 as usize)?.get()?;
        service.operations.contains(operation).then_some(service.target)
    }

    #[inline]
    pub fn buffer(&self, kind: BufferKind, operation: u32) -> Option<&'static Buffer> {
        let service = self.buffers.get(kind.0 as usize)?.get()?;
        service.operations.contains(operation).then_some(service.target)
    }

    #[inline]
    pub fn listens(&self, callbacks: CallbackKind, records: BufferKind, operation: u32) -> bool {
        self.buffer(records, operation).is_some() || self.callback(callbacks, operation).is_some()
    }

    /// Whether it asked for callbacks of this very operation, and not just for all of its kind.
    pub fn names(&self, kind: CallbackKind, operation: u32) -> bool {
        let service = self.callbacks[kind.0 as usize].get();
        service.is_some_and(|service| service.operations.are_named && service.operations.contains(operation))
    }

    /// Whether it has subscribed to any of these kinds, for whichever operations.
    pub fn has_service(
        &self,
        callbacks: CallbackKind,
        records: impl IntoIterator<Item = BufferKind>,
    ) -> bool {
        self.callbacks[callbacks.0 as usize].get().is_some()
            || records.into_iter().any(|kind| self.buffers[kind.0 as usize].get().is_some())
    }

    /// Calls the tool, if it asked for this event.
    #[inline]
    pub fn call(
        &self,
        event: &Event,
        phase: Phase,
        payload: *mut c_void,
        data: &mut rocprofiler_user_data_t,
    ) {
        if let Some(callback) = self.callback(event.kind, event.operation) {
            self.call_back(callback, event, phase, payload, data);
        }
    }

    /// As [`call`](Self::call), for a caller that has looked the callback up.
    #[inline(always)]
    pub fn call_back(
        &self,
        callback: TracingCallback,
        event: &Event,
        phase: Phase,
        payload: *mut c_void,
        data: &mut rocprofiler_user_data_t,
    ) {
        let record = || rocprofiler_callback_tracing_record_t {
            context_id: rocprofiler_context_id_t { handle: self.id },
            thread_id: event.thread.into(),
            correlation_id: event.ids.with_external(event.external),
            kind: event.kind,
            operation: event.operation as i32,
            phase,
            payload,
        };
        crate::presence::enter(self, || callback.call(record(), data));
    }
}

pub(crate) type Phase = rocprofiler_callback_phase_t;

/// An event as one context's callback sees it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Event {
    pub kind: CallbackKind,
    pub operation: u32,
    pub thread: u32,
    pub ids: Ids,
    pub external: u64,
}

/// A payload's address, for [`Context::call`].
#[inline]
pub(crate) fn payload<T>(payload: &mut T) -> *mut c_void {
    std::ptr::from_mut(payload).cast()
}
