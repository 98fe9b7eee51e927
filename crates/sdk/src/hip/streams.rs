//! Ids for HIP's streams, and the callbacks around the calls that make, use and destroy one.
//!
//! HIP gives a new stream the address of a destroyed one, so both are followed while any context has
//! subscribed, running or not. An id is never used again; 0 is the default stream's.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use smallvec::SmallVec;
use wavetap_abi::sdk::*;
use wavetap_calls::Data;
use wavetap_hip_intercept::Hip;
use wavetap_preload::map::HandleMap;
use wavetap_preload::thread;

use super::memory;
use super::shape::{StreamRole, Word};
use crate::call::as_tool;
use crate::context::{self, Context, Event, Phase, payload};
use crate::correlation::Ids;
use crate::foreign::user_data;

const KIND: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_HIP_STREAM;
const CREATE: u32 = ROCPROFILER_HIP_STREAM_CREATE.0;
const DESTROY: u32 = ROCPROFILER_HIP_STREAM_DESTROY.0;
const SET: u32 = ROCPROFILER_HIP_STREAM_SET.0;

/// `hipStreamLegacy` and `hipStreamPerThread`. Higher handles are addresses.
const LEGACY: u64 = 1;
const PER_THREAD: u64 = 2;

static IDS: HandleMap<AtomicU64> = HandleMap::new();
static UNUSED: Mutex<Vec<&'static AtomicU64>> = Mutex::new(Vec::new());

pub(super) fn are_followed() -> bool {
    context::all().any(|context| !context.is_closed() && context.has_service(KIND, []))
}

pub(super) fn wants(role: StreamRole) -> bool {
    match role {
        StreamRole::Creates | StreamRole::Destroys => are_followed(),
        StreamRole::Uses | StreamRole::UsesPerThread | StreamRole::UsesConfigured => {
            listeners(SET).next().is_some()
        }
    }
}

#[inline]
fn listeners(operation: u32) -> impl Iterator<Item = &'static Context> {
    context::running().filter(move |context| context.callback(KIND, operation).is_some())
}

#[derive(Clone, Copy)]
pub(super) struct Stream {
    handle: u64,
    id: u64,
}

fn next_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// A stream that was made before anybody followed them gets its id now.
fn id_of(handle: u64) -> u64 {
    thread_local!(static OWN: Cell<u64> = const { Cell::new(0) });
    match handle {
        0 | LEGACY => 0,
        PER_THREAD => {
            if OWN.get() == 0 {
                OWN.set(next_id());
            }
            OWN.get()
        }
        _ => {
            let make = || {
                let id = UNUSED.lock().pop().unwrap_or_else(|| Box::leak(Box::default()));
                id.store(next_id(), Relaxed);
                id
            };
            IDS.get_or_insert(handle, make).load(Relaxed)
        }
    }
}

fn forget(handle: u64) {
    if let Some(id) = IDS.remove(handle) {
        UNUSED.lock().push(id);
    }
}

fn exists(handle: u64) -> bool {
    handle > PER_THREAD && Hip::find().is_none_or(|hip| as_tool(|| hip.has_stream(handle)))
}

/// What is left to do at a call's exit.
pub(super) enum Visit {
    Creating { output: Word, before: u64 },
    Destroying(Stream),
    Using(Stream, SmallVec<[(&'static Context, rocprofiler_user_data_t); 2]>),
}

impl Visit {
    #[inline]
    pub fn enter((role, argument): (StreamRole, Word), data: Data) -> Option<Self> {
        if !wants(role) {
            return None;
        }
        let handle = role.handle(argument, data);
        match role {
            StreamRole::Creates => {
                Some(Self::Creating { output: argument, before: memory::pointee(argument, data)? })
            }
            StreamRole::Destroys => exists(handle).then(|| {
                let stream = Stream { handle, id: id_of(handle) };
                // Another thread may be given the address before this call has returned.
                forget(handle);
                Self::Destroying(stream)
            }),
            StreamRole::Uses | StreamRole::UsesPerThread | StreamRole::UsesConfigured => {
                let is_own = role == StreamRole::UsesPerThread && handle <= LEGACY;
                let stream = Stream { handle, id: id_of(if is_own { PER_THREAD } else { handle }) };
                let enter = |context| {
                    (context, stream.tell(context, SET, ROCPROFILER_CALLBACK_PHASE_ENTER, user_data(0)))
                };
                Some(Self::Using(stream, listeners(SET).map(enter).collect()))
            }
        }
    }

    /// `succeeded` is `None` where the result cannot be had.
    pub fn exit(self, data: Data, succeeded: Option<bool>) {
        match self {
            Self::Creating { output, before } => {
                let handle = memory::pointee(output, data).unwrap_or(0);
                // A call that fails leaves its output alone.
                let is_new = || handle != before || (IDS.get(handle).is_none() && exists(handle));
                if handle > PER_THREAD && succeeded.unwrap_or_else(is_new) {
                    forget(handle);
                    Stream { handle, id: id_of(handle) }.tell_all(CREATE);
                }
            }
            Self::Destroying(stream) if succeeded == Some(false) => {
                IDS.get_or_insert(stream.handle, || Box::leak(Box::new(stream.id.into())));
            }
            Self::Destroying(stream) => stream.tell_all(DESTROY),
            Self::Using(stream, listeners) => {
                for (context, kept) in listeners.into_iter().rev() {
                    stream.tell(context, SET, ROCPROFILER_CALLBACK_PHASE_EXIT, kept);
                }
            }
        }
    }
}

impl Stream {
    fn tell_all(self, operation: u32) {
        for context in listeners(operation) {
            self.tell(context, operation, ROCPROFILER_CALLBACK_PHASE_NONE, user_data(0));
        }
    }

    fn tell(
        self,
        context: &Context,
        operation: u32,
        phase: Phase,
        mut kept: rocprofiler_user_data_t,
    ) -> rocprofiler_user_data_t {
        let thread = thread::id();
        let event = Event {
            kind: KIND,
            operation,
            thread,
            ids: Ids::default(),
            external: context.external.top(thread),
        };
        let mut data = rocprofiler_callback_tracing_hip_stream_data_t {
            size: size_of::<rocprofiler_callback_tracing_hip_stream_data_t>() as u64,
            stream_id: rocprofiler_stream_id_t { handle: self.id },
            stream_value: rocprofiler_address_t { value: self.handle },
        };
        context.call(&event, phase, payload(&mut data), &mut kept);
        kept
    }
}
