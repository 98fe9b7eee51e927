//! Calls into a runtime, as callbacks and as records.
//!
//! The contexts that run at a call's entry get its exit too. A record's times lie inside the
//! callbacks, so they leave the tools' own time out.

use std::cell::Cell;

use smallvec::{SmallVec, smallvec};
use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data, MOST_OPERATIONS};
use wavetap_preload::{boundary, thread, time};

use crate::audience::{Audience, Kept, Member, Seat};
use crate::buffer::{self, ThreadWriter, Writer};
use crate::context::{self, Context, Event};
use crate::correlation::Scope;
use crate::kinds;
use crate::{allocation, hip, life, marker};

wavetap_preload::local! { static IN_TOOL: Cell<bool>; }

static SEATS: [[Seat; MOST_OPERATIONS]; Api::ALL.len()] = [const { [const { Seat::empty() }; _] }; _];

/// Runs tool code. The calls that it makes are not the program's, and tracing them could recurse
/// without end.
#[inline(always)]
pub(crate) fn as_tool<R>(body: impl FnOnce() -> R) -> R {
    let outer = IN_TOOL.replace(true);
    let result = body();
    IN_TOOL.set(outer);
    result
}

/// Whether what the calling thread does now is the traced program's doing.
#[inline(always)]
pub(crate) fn is_programs() -> bool {
    !IN_TOOL.get() && !life::is_inert()
}

pub(crate) fn update_interest() {
    wavetap_calls::set_tracer(route);
    for api in Api::ALL {
        let kinds = kinds::of_api(api);
        let of_api =
            |context: &&Context| context.has_service(kinds.callback, [kinds.record, kinds.extended_record]);
        let listeners: SmallVec<[_; 8]> = context::running().filter(of_api).collect();
        wavetap_calls::set_wanted(api, |operation| {
            let member = |&context: &&'static Context| {
                let plain = Member::new(context, kinds.callback, kinds.record, operation);
                let extended = context.buffer(kinds.extended_record, operation);
                Member { extended, wants_times: plain.wants_times || extended.is_some(), ..plain }
            };
            let is_needed = allocation::wants(api, operation)
                || hip::wants(api, operation)
                || (api.is_marker() && marker::wants(api, operation));
            let is_traced = listeners.iter().any(|context| member(context).listens());
            let seat = &SEATS[api as usize][operation as usize];
            let has_aside = is_needed || (is_traced && (api.is_marker() || hip::learns_from(api, operation)));
            seat.set(listeners.iter().map(member), has_aside);
            seat.get().is_some()
        });
    }
}

#[inline(always)]
fn audience(api: Api, operation: u32) -> Option<&'static Audience> {
    SEATS[api as usize].get(operation as usize)?.get()
}

fn route(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    match audience(api, operation) {
        Some(Audience { members, has_aside: false }) if members.len() == 1 && is_programs() => {
            let _place = api.is_hip().then(wavetap_hip_intercept::enter_table);
            Call::run(api, operation, &members[..1], [Kept::default()], data, invoke);
        }
        _ => route_with_asides(api, operation, data, invoke),
    }
}

#[inline(never)]
fn route_with_asides(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    match api {
        _ if api.is_hip() => hip::trace(api, operation, data, invoke),
        _ if hip::is_hsa_init(api, operation) => {
            hip::hsa_starts();
            trace(api, operation, data, invoke);
        }
        _ if api.is_marker() => marker::trace(api, operation, data, invoke),
        _ if allocation::is_involved(api, operation) => {
            trace(api, operation, data, &mut || allocation::trace(api, operation, data, invoke))
        }
        _ => trace(api, operation, data, invoke),
    }
}

#[inline(always)]
fn members(api: Api, operation: u32) -> Option<&'static [Member]> {
    Some(&audience(api, operation)?.members[..]).filter(|members| !members.is_empty() && is_programs())
}

/// Runs `invoke` as a traced call.
#[inline(always)]
pub(crate) fn trace(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    #[inline(never)]
    fn run(api: Api, operation: u32, members: &'static [Member], data: Data, invoke: &mut dyn FnMut()) {
        let kept: AllKept = smallvec![Kept::default(); members.len()];
        Call::run(api, operation, members, kept, data, invoke);
    }
    match members(api, operation) {
        Some(members) => run(api, operation, members, data, invoke),
        None => invoke(),
    }
}

type AllKept = SmallVec<[Kept; 8]>;

/// A call whose entry and exit are told apart.
pub(crate) struct Open(Call, AllKept);

impl Open {
    /// `None` if nobody listens.
    pub fn enter(api: Api, operation: u32, data: Data) -> Option<Self> {
        let members = members(api, operation)?;
        let mut open = Self(Call::new(api, operation, members), smallvec![Kept::default(); members.len()]);
        open.0.begin(&mut open.1, data);
        Some(open)
    }

    pub fn exit(mut self, data: Data) {
        self.0.end(&self.1, data);
    }
}

/// A call between its entry and its exit. One thread's calls end in reverse order.
struct Call {
    api: Api,
    operation: u32,
    thread: u32,
    /// 0 if no listener wants a record.
    start_ns: u64,
    members: &'static [Member],
    scope: Scope,
}

impl Call {
    #[inline(always)]
    fn new(api: Api, operation: u32, members: &'static [Member]) -> Self {
        Self { api, operation, thread: thread::id(), start_ns: 0, members, scope: Scope::default() }
    }

    #[inline(always)]
    fn run(
        api: Api,
        operation: u32,
        members: &'static [Member],
        mut kept: impl AsMut<[Kept]>,
        data: Data,
        invoke: &mut dyn FnMut(),
    ) {
        // The call stays in one place: moving it would cost as much as the rest of its tracing.
        let mut call = Self::new(api, operation, members);
        boundary(
            (),
            #[inline(always)]
            || call.begin(kept.as_mut(), data),
        );
        invoke();
        boundary(
            (),
            #[inline(always)]
            || call.end(kept.as_mut(), data),
        );
    }

    #[inline(always)]
    fn begin(&mut self, kept: &mut [Kept], data: Data) {
        self.scope.enter(self.api.is_hip());
        let mut timed = false;
        for (member, kept) in self.members.iter().zip(kept) {
            *kept = member.enter(kinds::of_api(self.api).request, self.event(), data.as_ptr());
            timed |= member.wants_times;
        }
        if timed {
            self.start_ns = time::quick_ns();
        }
    }

    #[inline(always)]
    fn event(&self) -> Event {
        let kind = kinds::of_api(self.api).callback;
        Event { kind, operation: self.operation, thread: self.thread, ids: self.scope.ids, external: 0 }
    }

    #[inline(always)]
    fn end(&mut self, kept: &[Kept], data: Data) {
        let end_ns = if self.start_ns == 0 { 0 } else { time::quick_ns() };
        // The call may have forked, and this is the child.
        if life::is_inert() {
            return;
        }
        let kinds = kinds::of_api(self.api);
        for (member, &kept) in self.members.iter().zip(kept).rev() {
            member.exit(self.event(), kept, data.as_ptr());
            // Every table's plain record has this layout.
            let record = |kind| rocprofiler_buffer_tracing_hip_api_record_t {
                size: size_of::<rocprofiler_buffer_tracing_hip_api_record_t>() as u64,
                kind,
                operation: self.operation as i32,
                correlation_id: self.scope.ids.with_external(kept.external),
                start_timestamp: self.start_ns,
                end_timestamp: end_ns,
                thread_id: self.thread.into(),
            };
            if let Some(buffer) = member.buffer {
                ThreadWriter.write_with(
                    buffer,
                    not_in_future(end_ns),
                    kinds.record.0,
                    #[inline(always)]
                    || record(kinds.record),
                );
            }
            if let Some(buffer) = member.extended {
                write_extended(buffer, self.api, record(kinds.extended_record), data);
            }
        }
        self.scope.leave();
        buffer::pace();
    }
}

/// A reading of the quick clock, as a record's place in its buffer.
#[inline(always)]
pub(crate) fn not_in_future(quick_ns: u64) -> u64 {
    quick_ns.saturating_sub(10 * time::QUICK_ERROR_NS)
}

/// A plain record, followed by the arguments and the result as a callback's data has them.
#[inline(never)]
fn write_extended(
    buffer: &'static buffer::Buffer,
    api: Api,
    plain: rocprofiler_buffer_tracing_hip_api_record_t,
    data: Data,
) {
    #[derive(Clone, Copy)]
    #[repr(C)]
    struct Extended<const N: usize>(rocprofiler_buffer_tracing_hip_api_record_t, [u8; N]);

    fn write<const N: usize>(buffer: &'static buffer::Buffer, mut record: Extended<N>) {
        record.0.size = size_of::<Extended<N>>() as u64;
        ThreadWriter.write(buffer, not_in_future(record.0.end_timestamp), record.0.kind.0, record);
    }
    const PLAIN: usize = size_of::<rocprofiler_buffer_tracing_hip_api_record_t>();
    const HIP: usize = size_of::<rocprofiler_buffer_tracing_hip_api_ext_record_t>() - PLAIN;
    const ROCDECODE: usize = size_of::<rocprofiler_buffer_tracing_rocdecode_api_ext_record_t>() - PLAIN;
    if api.is_hip() {
        write(buffer, Extended::<HIP>(plain, data.argument(0)));
    } else {
        write(buffer, Extended::<ROCDECODE>(plain, data.argument(0)));
    }
}
