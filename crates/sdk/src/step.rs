//! Something that the runtime does on the host with a beginning and an end, and that is no call of
//! its own: it shares the correlation id of the call that causes it.

use std::ffi::c_void;

use smallvec::SmallVec;
use wavetap_abi::sdk::*;
use wavetap_preload::time;

use crate::audience::{Kept, Member};
use crate::buffer::{self, ThreadWriter, Writer};
use crate::call;
use crate::context::{self, Event};
use crate::correlation::{self, Cause};
use crate::kinds::{BufferKind, CallbackKind, RequestKind};

pub(crate) type Kinds = (CallbackKind, BufferKind, RequestKind);

pub(crate) struct Step {
    kinds: Kinds,
    operation: u32,
    cause: Cause,
    pub start_ns: u64,
    listeners: SmallVec<[(Member, Kept); 4]>,
}

impl Step {
    /// `None` if nobody listens.
    pub fn begin(
        kinds @ (callbacks, records, request): Kinds,
        operation: u32,
        payload: *mut c_void,
    ) -> Option<Self> {
        let member = |context| Member::new(context, callbacks, records, operation);
        let mut members = context::running().map(member).filter(Member::listens).peekable();
        members.peek().filter(|_| call::is_programs())?;
        let cause = correlation::of_gpu_work();
        let mut step = Self { kinds, operation, cause, start_ns: 0, listeners: SmallVec::new() };
        step.listeners =
            members.map(|member| (member, member.enter(request, step.event(), payload))).collect();
        step.start_ns = time::now_ns();
        Some(step)
    }

    fn event(&self) -> Event {
        Event {
            kind: self.kinds.0,
            operation: self.operation,
            thread: self.cause.thread,
            ids: self.cause.ids,
            external: 0,
        }
    }

    /// `record` makes a listener's record from its correlation id and the thread.
    pub fn end<T: Copy>(
        self,
        end_ns: u64,
        payload: *mut c_void,
        record: impl Fn(rocprofiler_correlation_id_t, u64) -> T,
    ) {
        for &(member, kept) in self.listeners.iter().rev() {
            member.exit(self.event(), kept, payload);
            if let Some(buffer) = member.buffer {
                let record = record(self.cause.ids.with_external(kept.external), self.cause.thread.into());
                ThreadWriter.write(buffer, end_ns, self.kinds.1.0, record);
            }
        }
        correlation::release(&mut ThreadWriter, self.cause.ids.internal, self.cause.hold);
        buffer::pace();
    }
}
