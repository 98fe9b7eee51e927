//! The SDK's C functions, as safe ones.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_void};
use std::{ptr, slice};

use wavetap_abi::sdk::*;
use wavetap_preload::{boundary, report};

use crate::error::{Error, Result};

macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        match functions::$function($($argument),*) {
            ROCPROFILER_STATUS_SUCCESS => Ok(()),
            status => Err(Error::Sdk(stringify!($function), status)),
        }
    };
}

pub(crate) type Event = rocprofiler_callback_tracing_record_t;
pub(crate) type RequestKind = rocprofiler_external_correlation_id_request_kind_t;

/// Takes an event, and the word that is kept from its entry to its exit.
///
/// # Safety
/// The event's payload is of the type of a kind that the handler was set for.
pub(crate) type EventHandler = unsafe fn(&Event, &mut u64);

/// Gives the word that a record is to carry, from its kind, its operation and its correlation id.
pub(crate) type Tagger = fn(RequestKind, u32, u64) -> u64;

/// Gives the tools that are new, and `tool`, a window in which to set themselves up.
pub(crate) fn force_configure(tool: rocprofiler_configure_func_t) -> Result {
    // SAFETY: ours is the only tool that is passed, and it stays loaded.
    unsafe { call!(rocprofiler_force_configure(tool)) }
}

pub(crate) fn is_window_open() -> bool {
    let mut state = 0;
    // SAFETY: the place is writable.
    unsafe { call!(rocprofiler_is_initialized(&mut state)) }.is_ok() && state == -1
}

/// Offers HSA's table to the SDK, which ignores one that it has already.
///
/// # Safety
/// `table` is ROCr's root table.
pub(crate) unsafe fn offer_hsa_table(mut table: *mut c_void) -> bool {
    // The headers don't declare it, because only the runtimes' side calls it.
    unsafe extern "C" {
        fn rocprofiler_set_api_table(
            name: *const c_char,
            version: u64,
            instance: u64,
            tables: *mut *mut c_void,
            count: u64,
        ) -> c_int;
    }
    // SAFETY: the caller's promise.
    unsafe { rocprofiler_set_api_table(c"hsa".as_ptr(), 0, 0, &mut table, 1) == 0 }
}

#[derive(Clone, Copy)]
pub(crate) struct Context(rocprofiler_context_id_t);

impl Context {
    pub fn new() -> Result<Self> {
        let mut id = Default::default();
        // SAFETY: the place is writable.
        unsafe { call!(rocprofiler_create_context(&mut id)) }.map(|()| Self(id))
    }

    pub fn start(self) -> Result {
        // SAFETY: the call takes only an id.
        unsafe { call!(rocprofiler_start_context(self.0)) }
    }

    /// The SDK refuses only if it has stopped the context itself.
    pub fn stop(self) {
        // SAFETY: the call takes only an id.
        let _ = unsafe { call!(rocprofiler_stop_context(self.0)) };
    }

    /// An empty list of operations means all.
    pub fn trace_events(
        self,
        kind: rocprofiler_callback_tracing_kind_t,
        operations: &[i32],
        handler: EventHandler,
    ) -> Result {
        unsafe extern "C" fn deliver(event: Event, kept: *mut rocprofiler_user_data_t, handler: *mut c_void) {
            // SAFETY: `handler` is the one below, `kept` is a word of ours, and the event is of its kind.
            boundary((), || unsafe {
                let handler = std::mem::transmute::<*mut c_void, EventHandler>(handler);
                handler(&event, kept.cast::<u64>().as_mut().unwrap_or(&mut 0));
            });
        }
        let (list, count, handler) = (operations.as_ptr(), operations.len(), handler as *mut c_void);
        // SAFETY: the list has that length, and `deliver` gets the handler that it expects.
        unsafe {
            call!(rocprofiler_configure_callback_tracing_service(
                self.0,
                kind,
                list,
                count,
                Some(deliver),
                handler
            ))
        }
    }

    /// An empty list of operations means all.
    pub fn trace_records(
        self,
        kind: rocprofiler_buffer_tracing_kind_t,
        operations: &[i32],
        buffer: Buffer,
    ) -> Result {
        let (list, count) = (operations.as_ptr(), operations.len());
        // SAFETY: the list has that length.
        unsafe { call!(rocprofiler_configure_buffer_tracing_service(self.0, kind, list, count, buffer.0)) }
    }

    /// Has each record of the context carry a word of `tagger`'s as its external id.
    pub fn tag_records(self, tagger: Tagger) -> Result {
        unsafe extern "C" fn ask(
            _: rocprofiler_thread_id_t,
            _: rocprofiler_context_id_t,
            kind: RequestKind,
            operation: i32,
            id: u64,
            tag: *mut rocprofiler_user_data_t,
            tagger: *mut c_void,
        ) -> c_int {
            // SAFETY: `tagger` is the one below, and the SDK passes a writable word.
            unsafe {
                let tagger = std::mem::transmute::<*mut c_void, Tagger>(tagger);
                (*tag).value = boundary(0, || tagger(kind, operation as u32, id));
            }
            0
        }
        let tagger = tagger as *mut c_void;
        // SAFETY: an empty list means every kind, and `ask` gets the tagger that it expects.
        unsafe {
            call!(rocprofiler_configure_external_correlation_id_request_service(
                self.0,
                ptr::null(),
                0,
                Some(ask),
                tagger
            ))
        }
    }
}

/// A record from the buffer.
pub(crate) enum Record<'a> {
    /// Calls of HIP and of HSA have records of one layout.
    Call(&'a rocprofiler_buffer_tracing_hip_api_record_t),
    Dispatch(&'a rocprofiler_buffer_tracing_kernel_dispatch_record_t),
    Copy(&'a rocprofiler_buffer_tracing_memory_copy_record_t),
}

impl Record<'_> {
    /// What its context's tagger gave.
    pub fn tag(&self) -> u64 {
        let external = match self {
            Self::Call(call) => call.correlation_id.external,
            Self::Dispatch(dispatch) => dispatch.correlation_id.external,
            Self::Copy(copy) => copy.correlation_id.external,
        };
        // SAFETY: both members fill the union, and any bits are a number.
        unsafe { external.value }
    }
}

pub(crate) type Consumer = fn(&mut dyn Iterator<Item = Record<'_>>);

/// A buffer that loses nothing, and takes only the kinds that [`Record`] has.
#[derive(Clone, Copy)]
pub(crate) struct Buffer(rocprofiler_buffer_id_t);

impl Buffer {
    /// It has a thread of its own, so that a slow client holds up no other tool.
    pub fn new(context: Context, bytes: usize, watermark: usize, consumer: Consumer) -> Result<Self> {
        let (mut id, mut thread) = Default::default();
        let (policy, consumer) = (ROCPROFILER_BUFFER_POLICY_LOSSLESS, consumer as *mut c_void);
        // SAFETY: the places are writable, and `consume` gets the consumer that it expects.
        unsafe {
            call!(rocprofiler_create_buffer(
                context.0,
                bytes,
                watermark,
                policy,
                Some(consume),
                consumer,
                &mut id
            ))?;
            call!(rocprofiler_create_callback_thread(&mut thread))?;
            call!(rocprofiler_assign_callback_thread(id, thread))?;
        }
        Ok(Self(id))
    }

    /// Returns once the consumer has had all that has finished.
    pub fn flush(self) -> Result {
        // SAFETY: the call takes only an id.
        match unsafe { call!(rocprofiler_flush_buffer(self.0)) } {
            // The SDK delivered everything as it ended.
            Err(Error::Sdk(_, ROCPROFILER_STATUS_ERROR_FINALIZED)) => Ok(()),
            result => result,
        }
    }
}

unsafe extern "C" fn consume(
    _: rocprofiler_context_id_t,
    _: rocprofiler_buffer_id_t,
    headers: *mut *mut rocprofiler_record_header_t,
    count: usize,
    consumer: *mut c_void,
    _: u64,
) {
    // SAFETY: the SDK passes `count` headers whose kinds give their payloads' types, and our consumer.
    let consumed = boundary(false, || unsafe {
        let mut records = slice::from_raw_parts(headers, count).iter().map(|&header| {
            let rocprofiler_record_header_t { kind, payload, .. } = *header;
            match rocprofiler_buffer_tracing_kind_t(kind) {
                ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH => Record::Dispatch(&*payload.cast()),
                ROCPROFILER_BUFFER_TRACING_MEMORY_COPY => Record::Copy(&*payload.cast()),
                _ => Record::Call(&*payload.cast()),
            }
        });
        std::mem::transmute::<*mut c_void, Consumer>(consumer)(&mut records);
        true
    });
    if !consumed {
        report!("roctracer failed over a batch of {count} records, and may have lost some of them");
    }
}
