//! The SDK's callback services, with no conversion on the way: they run inside every launch.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::time::Duration;
use std::{io, mem, ptr};

use wavetap_abi::sdk::functions::*;
use wavetap_abi::sdk::*;
use wavetap_preload::library::{Address, global_symbol};
use wavetap_preload::{boundary, thread};
use wavetap_tool::{Error, Result};

pub type Kind = rocprofiler_callback_tracing_kind_t;

fn check(function: &'static str, status: rocprofiler_status_t) -> Result<()> {
    if status == ROCPROFILER_STATUS_SUCCESS { Ok(()) } else { Err(Error::Sdk { function, status: status.0 }) }
}

fn extension(name: &CStr) -> Result<Address> {
    global_symbol(name)
        .ok_or_else(|| Error::tool("the process uses another librocprofiler-sdk than wavetap's"))
}

type Watcher = extern "C" fn(dispatches: u64, queues: u64);

/// Has `watcher` told of untraced work as the SDK counts it.
pub fn watch_untraced(watcher: Watcher) -> Result<()> {
    type Extension = unsafe extern "C" fn(Watcher) -> rocprofiler_status_t;
    let address = extension(c"wavetap_watch_untraced")?;
    // SAFETY: the SDK gives the function this signature.
    check("wavetap_watch_untraced", unsafe { mem::transmute::<Address, Extension>(address)(watcher) })
}

type ClockWatcher = extern "C" fn(agent: u64, nominal_hz: u64, before_ns: u64, tick: u64, after_ns: u64);

/// Has `watcher` given the samples of each agent's counter.
pub fn watch_clocks(watcher: ClockWatcher) -> Result<()> {
    type Extension = unsafe extern "C" fn(ClockWatcher) -> rocprofiler_status_t;
    let address = extension(c"wavetap_watch_clocks")?;
    // SAFETY: the SDK gives the function this signature.
    check("wavetap_watch_clocks", unsafe { mem::transmute::<Address, Extension>(address)(watcher) })
}

/// Starts a thread that does not keep the process alive once the program's own have ended.
pub fn spawn_background(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    type Extension = unsafe extern "C" fn() -> rocprofiler_status_t;
    thread::spawn(name, || {
        boundary((), body);
        // The SDK has counted it for good.
        loop {
            std::thread::sleep(Duration::MAX);
        }
    })?;
    if let Ok(address) = extension(c"wavetap_count_thread") {
        // SAFETY: the SDK gives the function this signature.
        unsafe { mem::transmute::<Address, Extension>(address)() };
    }
    Ok(())
}

/// HIP's number for an agent.
pub fn hip_device(agent: u64) -> Option<u32> {
    type Extension = unsafe extern "C" fn(u64, *mut u32) -> rocprofiler_status_t;
    let (address, mut device) = (extension(c"wavetap_query_hip_device").ok()?, 0);
    // SAFETY: the SDK gives the function this signature.
    let status = unsafe { mem::transmute::<Address, Extension>(address)(agent, &mut device) };
    (status == ROCPROFILER_STATUS_SUCCESS).then_some(device)
}

/// One callback.
pub struct Event<'a> {
    record: &'a rocprofiler_callback_tracing_record_t,
    /// Kept from the entry to the exit.
    pub slot: &'a mut u64,
}

impl<'a> Event<'a> {
    #[inline(always)]
    pub fn enters(&self) -> bool {
        self.record.phase == ROCPROFILER_CALLBACK_PHASE_ENTER
    }

    #[inline(always)]
    pub fn exits(&self) -> bool {
        self.record.phase == ROCPROFILER_CALLBACK_PHASE_EXIT
    }

    #[inline(always)]
    pub fn operation(&self) -> u32 {
        self.record.operation as u32
    }

    #[inline(always)]
    pub fn correlation(&self) -> u64 {
        self.record.correlation_id.internal
    }

    #[inline(always)]
    pub fn ancestor(&self) -> u64 {
        self.record.correlation_id.ancestor
    }

    #[inline(always)]
    pub fn thread(&self) -> u64 {
        self.record.thread_id
    }

    /// # Safety
    /// The payload of this kind and operation is, or starts with, a `T`.
    #[inline(always)]
    pub unsafe fn payload<T>(&self) -> &'a T {
        // SAFETY: the caller's promise. It lasts as long as the callback.
        unsafe { &*self.record.payload.cast() }
    }

    /// The argument at `offset` in a call's union of arguments.
    ///
    /// # Safety
    /// The event is a call, whose description has a `T` there.
    #[inline(always)]
    pub unsafe fn argument<T: Copy>(&self, offset: usize) -> T {
        // SAFETY: the caller's promise. The union follows the payload's size.
        unsafe { self.record.payload.byte_add(size_of::<u64>() + offset).cast::<T>().read_unaligned() }
    }
}

/// # Safety
/// `text` is null, which reads as empty, or a C string that lives for `'a`.
pub unsafe fn text<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

#[derive(Clone, Copy, Debug)]
pub struct Context(rocprofiler_context_id_t);

impl Context {
    pub fn new() -> Result<Self> {
        let mut id = Default::default();
        // SAFETY: the place is writable.
        check("rocprofiler_create_context", unsafe { rocprofiler_create_context(&mut id) })?;
        Ok(Self(id))
    }

    /// Has its completions told before the program learns of them, each with its error bound and ticks.
    /// It also shows that the SDK is of this build, so that every payload has the size we know.
    pub fn complete_directly(self) -> Result<()> {
        type Extension = unsafe extern "C" fn(rocprofiler_context_id_t) -> rocprofiler_status_t;
        let address = extension(c"wavetap_complete_directly")?;
        // SAFETY: the SDK gives the function this signature.
        check("wavetap_complete_directly", unsafe { mem::transmute::<Address, Extension>(address)(self.0) })
    }

    /// An empty list of operations means all.
    pub fn on<F: Fn(Event<'_>) + Sync + 'static>(
        self,
        kind: Kind,
        operations: &[u32],
        handler: F,
    ) -> Result<()> {
        unsafe extern "C" fn deliver<F: Fn(Event<'_>)>(
            record: rocprofiler_callback_tracing_record_t,
            slot: *mut rocprofiler_user_data_t,
            handler: *mut c_void,
        ) {
            let mut spare = 0;
            // SAFETY: the handler is the one leaked below, and the slot is null or one word of ours.
            let (handler, slot) = unsafe { (&*handler.cast::<F>(), slot.cast::<u64>().as_mut()) };
            boundary((), || handler(Event { record: &record, slot: slot.unwrap_or(&mut spare) }));
        }
        let list = if operations.is_empty() { ptr::null() } else { operations.as_ptr().cast() };
        let (count, handler) = (operations.len(), Box::into_raw(Box::new(handler)).cast());
        // SAFETY: the list has that length, and `deliver` gets a handler of its own type.
        let status = unsafe {
            rocprofiler_configure_callback_tracing_service(
                self.0,
                kind,
                list,
                count,
                Some(deliver::<F>),
                handler,
            )
        };
        check("rocprofiler_configure_callback_tracing_service", status)
    }

    /// Asking for the state that it is in is harmless.
    pub fn set_running(self, on: bool) -> Result<()> {
        // SAFETY: both calls take only an id.
        match unsafe { if on { rocprofiler_start_context(self.0) } else { rocprofiler_stop_context(self.0) } }
        {
            ROCPROFILER_STATUS_ERROR_CONTEXT_NOT_FOUND if !on => Ok(()),
            status => {
                check(if on { "rocprofiler_start_context" } else { "rocprofiler_stop_context" }, status)
            }
        }
    }
}
