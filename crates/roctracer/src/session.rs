//! Our life as a tool of the SDK's. It begins when a client first enables something.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_void};
use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_abi::sdk::*;
use wavetap_preload::{boundary, process, report};

use crate::domain::Domain::{HipApi, HipOps, HsaApi, HsaEvents, HsaOps, Roctx};
use crate::error::{Error, Result};
use crate::sdk::{self, Buffer, Context};
use crate::switches::{self, wants_callbacks, wants_records};
use crate::{calls, events, fork, gpu, pool, records};

const BUFFER_BYTES: usize = 4 << 20;

/// A context, and when it should run.
struct Source {
    context: Context,
    is_wanted: fn() -> bool,
    running: AtomicBool,
}

pub(crate) struct Session {
    /// In the order in which they start, and in which the SDK serves them.
    sources: Vec<Source>,
    buffer: Buffer,
    changing: Mutex<()>,
}

static SESSION: OnceBox<Session> = OnceBox::new();

pub(crate) fn existing() -> Option<&'static Session> {
    SESSION.get()
}

pub(crate) fn get() -> Result<&'static Session> {
    if let Some(session) = existing() {
        return Ok(session);
    }
    // The process's other tools go first, and keep the priorities that they would have without us.
    // The SDK refuses if there are none.
    let _ = sdk::force_configure(None);
    let forced = if existing().is_none() { sdk::force_configure(Some(configure)) } else { Ok(()) };
    // The client is itself a tool that is being set up. Windows don't nest, so we share its own.
    if existing().is_none() && sdk::is_window_open() {
        set_up()?;
    }
    existing().ok_or_else(|| {
        forced.err().unwrap_or(Error::Sdk("rocprofiler_force_configure", ROCPROFILER_STATUS_ERROR))
    })
}

/// Stopping cannot fail, and what could not start was reported when it was asked for.
pub(crate) fn stop_unwanted() {
    let _ = existing().map(Session::follow_switches);
}

/// Hands the pools all that has finished.
pub(crate) fn catch_up() -> Result {
    let result = existing().map_or(Ok(()), |session| session.buffer.flush());
    gpu::release_held();
    result
}

impl Session {
    fn new() -> Result<Self> {
        let mut sources = Vec::new();
        let mut source = |is_wanted| {
            let context = Context::new()?;
            sources.push(Source { context, is_wanted, running: AtomicBool::new(false) });
            Ok(context)
        };
        gpu::name_kernels(source(|| wants_records(HipOps))?)?;
        events::trace(source(|| wants_callbacks(HsaEvents))?)?;
        // Callbacks come before records, so that an external id pushed at a call's entry applies to it.
        calls::hip::trace(source(|| wants_callbacks(HipApi) || wants_records(HipOps))?)?;
        calls::hsa::trace(source(|| wants_callbacks(HsaApi))?)?;
        calls::roctx::trace(source(|| wants_callbacks(Roctx))?)?;

        let hip_records = source(|| wants_records(HipApi))?;
        // A pool should hear of its records when it is full, and not much later.
        let watermark = pool::smallest_bytes().unwrap_or(4096).min(BUFFER_BYTES / 64);
        let buffer = Buffer::new(hip_records, BUFFER_BYTES, watermark, records::consume)?;
        calls::hip::record(hip_records, buffer)?;
        calls::hsa::record(source(|| wants_records(HsaApi))?, buffer)?;
        gpu::record_hip_work(source(|| wants_records(HipOps))?, buffer)?;
        gpu::record_hsa_copies(source(|| wants_records(HsaOps))?, buffer)?;
        Ok(Self { sources, buffer, changing: Mutex::new(()) })
    }

    /// Starts the contexts that are wanted, and stops the others.
    pub fn follow_switches(&self) -> Result {
        let _changing = fork::lock(&self.changing);
        let mut result = Ok(());
        for source in &self.sources {
            match (source.running.load(SeqCst), (source.is_wanted)()) {
                // The SDK tells a context that starts of earlier code objects. To the client they
                // are no events, and its callback must not run under this lock.
                (false, true) => match switches::muted(|| source.context.start()) {
                    Ok(()) => source.running.store(true, SeqCst),
                    failure => result = failure,
                },
                (true, false) => {
                    source.context.stop();
                    source.running.store(false, SeqCst);
                }
                _ => {}
            }
        }
        result
    }
}

fn set_up() -> Result {
    fork::watch();
    SESSION.get_or_try_init(|| Session::new().map(Box::new))?;
    // This runs after the SDK's own end, which has no finaliser of ours in a shared window.
    extern "C" fn at_exit() {
        boundary((), finish);
    }
    process::at_exit(at_exit);
    Ok(())
}

/// Keeps the client's buffer callbacks from running while the process is taken apart. What is left
/// in a pool waits for the client's own flush.
fn finish() {
    gpu::release_held();
    pool::settle_all();
}

unsafe extern "C" fn configure(
    _: u32,
    _: *const c_char,
    _: u32,
    client: *mut rocprofiler_client_id_t,
) -> *mut rocprofiler_tool_configure_result_t {
    extern "C" fn initialize(_: rocprofiler_client_finalize_t, _: *mut c_void) -> c_int {
        let result = boundary(Err(Error::Panicked), set_up);
        result.inspect_err(|cause| report!("roctracer could not start: {cause}")).map_or(-1, |()| 0)
    }
    extern "C" fn finalize(_: *mut c_void) {
        boundary((), finish);
    }
    // SAFETY: the SDK passes this tool's id.
    unsafe { (*client).name = c"roctracer".as_ptr() };
    Box::into_raw(Box::new(rocprofiler_tool_configure_result_t {
        size: size_of::<rocprofiler_tool_configure_result_t>(),
        initialize: Some(initialize),
        finalize: Some(finalize),
        tool_data: ptr::null_mut(),
    }))
}
