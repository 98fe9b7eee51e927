//! Something that the runtime does on the host with a beginning and an end, and that is no call of
//! its own: it shares the correlation id of the call that causes it.

use std::ffi::c_void;

use smallvec::SmallVec;
use wavetap_abi::sdk::*;
use wavetap_preload::time;

use crate::buffer::{self, ThreadWriter, Writer};
use crate::context::{self, Context, Event};
use crate::correlation::{self, Cause};
use crate::foreign::user_data;
use crate::kinds::{BufferKind, CallbackKind, RequestKind};
use crate::{call, external};

pub(crate) type Kinds = (CallbackKind, BufferKind, RequestKind);

pub(crate) struct Step {
    kinds: Kinds,
    operation: u32,
    cause: Cause,
    pub start_ns: u64,
    /// With their external ids and their own words.
    listeners: SmallVec<[(&'static Context, u64, rocprofiler_user_data_t); 4]>,
}

impl Step {
    /// `None` if nobody listens.
    pub fn begin(
        kinds @ (callbacks, records, request): Kinds,
        operation: u32,
        payload: *mut c_void,
    ) -> Option<Self> {
        let mut contexts =
            context::running().filter(|context| context.listens(callbacks, records, operation)).peekable();
        contexts.peek().filter(|_| call::is_programs())?;
        let cause = correlation::of_gpu_work();
        let mut step = Self { kinds, operation, cause, start_ns: 0, listeners: SmallVec::new() };
        for context in contexts {
            let mut kept = user_data(0);
            let enter =
                |event: &Event| context.call(event, ROCPROFILER_CALLBACK_PHASE_ENTER, payload, &mut kept);
            let external = external::at_entry(context, request, step.event(0), Some(enter));
            step.listeners.push((context, external, kept));
        }
        step.start_ns = time::now_ns();
        Some(step)
    }

    fn event(&self, external: u64) -> Event {
        Event {
            kind: self.kinds.0,
            operation: self.operation,
            thread: self.cause.thread,
            ids: self.cause.ids,
            external,
        }
    }

    /// `record` makes a listener's record from its correlation id and the thread.
    pub fn end<T: Copy>(
        self,
        end_ns: u64,
        payload: *mut c_void,
        record: impl Fn(rocprofiler_correlation_id_t, u64) -> T,
    ) {
        for &(context, external, mut kept) in self.listeners.iter().rev() {
            context.call(&self.event(external), ROCPROFILER_CALLBACK_PHASE_EXIT, payload, &mut kept);
            if let Some(buffer) = context.buffer(self.kinds.1, self.operation) {
                let record = record(self.cause.ids.with_external(external), self.cause.thread.into());
                ThreadWriter.write(buffer, end_ns, self.kinds.1.0, record);
            }
        }
        correlation::release(&mut ThreadWriter, self.cause.ids.internal, self.cause.hold);
        buffer::pace();
    }
}
