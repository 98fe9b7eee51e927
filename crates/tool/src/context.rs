//! Contexts, which turn tracing on and off, and the ids that tie records to their causes.
#![allow(unsafe_code)]

use wavetap_abi::sdk::*;

use crate::Result;
use crate::error::sdk_call;

/// A group of services that start and stop together. It may be used on any thread, at any time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context(pub(crate) rocprofiler_context_id_t);

/// The kernel's id of a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(pub u64);

impl ThreadId {
    pub fn current() -> Self {
        Self(wavetap_preload::thread::id().into())
    }
}

/// What caused an event or a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Correlation {
    /// The SDK's own id, which all that stems from one call shares.
    pub internal: u64,
    /// The top of the thread's stack of [external ids](Context::push_external_id), or 0.
    pub external: u64,
    /// The internal id of the traced call that this happened inside, or 0. Records of kernels and copies
    /// have none.
    pub ancestor: u64,
}

impl Correlation {
    pub(crate) fn new(internal: u64, external: rocprofiler_user_data_t) -> Self {
        Self { internal, external: number(external), ancestor: 0 }
    }

    pub(crate) fn nested(raw: rocprofiler_correlation_id_t) -> Self {
        Self { ancestor: raw.ancestor, ..Self::new(raw.internal, raw.external) }
    }
}

fn number(data: rocprofiler_user_data_t) -> u64 {
    // SAFETY: both members of the union fill it, and any bits are a number.
    unsafe { data.value }
}

impl Context {
    /// Starting a context that runs is harmless.
    pub fn start(self) -> Result<()> {
        // SAFETY: the call takes only an id.
        unsafe { sdk_call!(rocprofiler_start_context(self.0)) }
    }

    /// Fails if the context is not running. Kernels that are in flight still get their records.
    pub fn stop(self) -> Result<()> {
        // SAFETY: the call takes only an id.
        unsafe { sdk_call!(rocprofiler_stop_context(self.0)) }
    }

    pub fn is_active(self) -> Result<bool> {
        let mut active = 0;
        // SAFETY: the place is writable.
        unsafe { sdk_call!(rocprofiler_context_is_active(self.0, &mut active)) }.map(|()| active != 0)
    }

    /// Marks all that `thread` causes in this context with `id`, until the matching pop.
    pub fn push_external_id(self, thread: ThreadId, id: u64) -> Result<()> {
        let id = rocprofiler_user_data_t { value: id };
        // SAFETY: the call takes only numbers.
        unsafe { sdk_call!(rocprofiler_push_external_correlation_id(self.0, thread.0, id)) }
    }

    /// Gives the id that was on top, or 0 if there was none.
    pub fn pop_external_id(self, thread: ThreadId) -> Result<u64> {
        let mut id = rocprofiler_user_data_t::default();
        // SAFETY: the place is writable.
        unsafe { sdk_call!(rocprofiler_pop_external_correlation_id(self.0, thread.0, &mut id)) }?;
        Ok(number(id))
    }
}
