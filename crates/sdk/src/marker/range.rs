//! One event of the range kind, from its opening call to its closing one.
//!
//! # Safety
//! The message of a roctx call is null or a C string that lives for that call.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::CStr;
use std::ptr;

use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data};
use wavetap_preload::{memory, time};

use crate::audience::{Kept, Member, Seat};
use crate::buffer::{self, ThreadWriter, Writer};
use crate::context::{self, Context, Event};
use crate::correlation::{self, Cause};
use crate::kinds::{BufferKind, CallbackKind, RequestKind};
use crate::{call, life, losses};

const CALLBACKS: CallbackKind = ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API;
const RECORDS: BufferKind = ROCPROFILER_BUFFER_TRACING_MARKER_CORE_RANGE_API;
const REQUESTS: RequestKind = ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MARKER_CORE_RANGE_API;

pub(super) type Operation = rocprofiler_marker_core_range_api_id_t;

pub(super) fn listens(context: &Context, operation: Operation) -> bool {
    let operation = operation.0 as u32;
    context.buffer(RECORDS, operation).is_some() || context.callback(CALLBACKS, operation).is_some()
}

static SEATS: [Seat; ROCPROFILER_MARKER_CORE_RANGE_API_ID_LAST.0 as usize] = [const { Seat::empty() }; _];

pub(super) fn update_audiences() {
    for (operation, seat) in (0..).zip(&SEATS) {
        seat.set(
            context::running().map(|context| Member::new(context, CALLBACKS, RECORDS, operation)),
            false,
        );
    }
}

/// The contexts that run when it opens get its end too, with the opening thread's id.
#[derive(Default)]
pub(super) struct Range {
    operation: u32,
    pub cause: Cause,
    start_ns: u64,
    members: &'static [Member],
    kept: Vec<Kept>,
    /// With its final zero; empty for a null message.
    message: Vec<u8>,
    result: u64,
    /// While it is spare: the next spare one, and how many follow.
    next: Option<Box<Self>>,
    spares: u32,
}

/// Ranges that have ended are used again, so that a warm thread allocates none.
const MOST_SPARES: u32 = 64;

wavetap_preload::per_thread! { static SPARE: Cell<Option<Box<Range>>>; }

impl Range {
    /// `None` if nobody listens, or there is no memory. If it `outlives` its call, the message and the
    /// result are copied, since the program may free the message next.
    #[inline(always)]
    pub fn open(operation: Operation, data: Data, outlives: bool) -> Option<Box<Self>> {
        let members = &SEATS.get(operation.0 as usize)?.get().filter(|_| call::is_programs())?.members[..];
        let mut range = SPARE.with(|spare| {
            let mut range = spare.take().or_else(|| Self::fresh(members))?;
            spare.set(range.next.take());
            Some(range)
        })?;
        (range.operation, range.cause, range.members) = (operation.0 as u32, correlation::fresh(), members);
        range.result = u64::from_ne_bytes(data.result());
        range.kept.clear();
        range.message.clear();
        let mut is_read = false;
        for member in members {
            let kept = member.enter(REQUESTS, range.event(), data.as_ptr());
            range.kept.push(kept);
            is_read |= member.callback.is_some();
        }
        let message = usize::from_ne_bytes(data.argument(0));
        if outlives && is_read && message != 0 {
            // SAFETY: see the module.
            let message = unsafe { CStr::from_ptr(ptr::with_exposed_provenance(message)) };
            let message = message.to_bytes_with_nul();
            if memory::try_reserve(&mut range.message, message.len()) {
                range.message.extend_from_slice(message);
            } else {
                range.keep_start_of(message);
            }
        }
        range.start_ns = time::quick_ns();
        Some(range)
    }

    #[cold]
    fn fresh(members: &[Member]) -> Option<Box<Self>> {
        if memory::may_grow() {
            return Some(Box::default());
        }
        memory::report_loss();
        members.iter().for_each(|_| losses::count_dropped());
        None
    }

    #[cold]
    fn keep_start_of(&mut self, message: &[u8]) {
        const KEPT_BYTES: usize = 1024;
        memory::report_loss();
        self.message.extend(message.iter().take(KEPT_BYTES).chain(&[0]));
    }

    /// Ends a range that has outlived its opening call.
    #[inline(always)]
    pub fn close(self: Box<Self>, end_ns: u64) {
        let mut words = [0; Api::MarkerCore.data_layout().0 / 8];
        let data = Data::new(Api::MarkerCore, &mut words);
        data.set_argument(0, if self.message.is_empty() { ptr::null() } else { self.message.as_ptr() });
        data.set_result(self.result);
        self.end(end_ns, data);
    }

    #[inline(always)]
    pub fn end(mut self: Box<Self>, end_ns: u64, data: Data) {
        if life::is_inert() {
            return;
        }
        // It may have begun on another thread, whose reading of the clock can be a little ahead.
        let end_ns = end_ns.max(self.start_ns);
        for (member, &kept) in self.members.iter().zip(&self.kept[..]).rev() {
            let event = self.event();
            member.exit(event, kept, data.as_ptr());
            let Some(buffer) = member.buffer else { continue };
            let record = || rocprofiler_buffer_tracing_marker_api_record_t {
                size: size_of::<rocprofiler_buffer_tracing_marker_api_record_t>() as u64,
                kind: RECORDS,
                operation: event.operation as i32,
                correlation_id: event.ids.with_external(kept.external),
                start_timestamp: self.start_ns,
                end_timestamp: end_ns,
                thread_id: event.thread.into(),
            };
            ThreadWriter.write_with(buffer, call::not_in_future(end_ns), RECORDS.0, record);
        }
        correlation::release(&mut ThreadWriter, self.cause.ids.internal, self.cause.hold);
        SPARE.with(|spare| {
            self.next = spare.take();
            self.spares = self.next.as_ref().map_or(0, |next| next.spares + 1);
            spare.set(if self.spares < MOST_SPARES { Some(self) } else { self.next.take() });
        });
        buffer::pace();
    }

    #[inline(always)]
    fn event(&self) -> Event {
        let Cause { thread, ids, .. } = self.cause;
        Event { kind: CALLBACKS, operation: self.operation, thread, ids, external: 0 }
    }
}
