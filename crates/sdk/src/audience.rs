//! Who listens to an operation. It is worked out when a context changes, so that an event need not.
//!
//! A thread may keep an audience for as long as it likes, so none is freed. Equal ones are shared.

use std::collections::BTreeMap;
use std::ffi::c_void;

use parking_lot::Mutex;
use wavetap_abi::sdk::*;
use wavetap_preload::map::StaticRef;

use crate::buffer::Buffer;
use crate::context::{Context, Event, TracingCallback};
use crate::external;
use crate::foreign::{user_data, value_of};
use crate::kinds::{BufferKind, CallbackKind, RequestKind};

/// A running context, and how it wants to hear of the operation.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub context: &'static Context,
    pub callback: Option<TracingCallback>,
    pub buffer: Option<&'static Buffer>,
    /// For records with arguments.
    pub extended: Option<&'static Buffer>,
    /// It needs the times: of a call for a record, or of a dispatch once that completes.
    pub wants_times: bool,
}

/// What is kept for a member from an event's entry to its exit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Kept {
    pub external: u64,
    /// The tool's own word.
    pub word: u64,
}

impl Member {
    pub fn new(
        context: &'static Context,
        callbacks: CallbackKind,
        records: BufferKind,
        operation: u32,
    ) -> Self {
        let (callback, buffer) = (context.callback(callbacks, operation), context.buffer(records, operation));
        Self { context, callback, buffer, extended: None, wants_times: buffer.is_some() }
    }

    pub fn listens(&self) -> bool {
        self.callback.is_some() || self.wants_times
    }

    /// Finds the event's external id, and runs the entry's callback.
    #[inline(always)]
    pub fn enter(&self, request: RequestKind, event: Event, payload: *mut c_void) -> Kept {
        let mut word = user_data(0);
        let enter = self.callback.map(|callback| {
            let word = &mut word;
            #[inline(always)]
            move |event: &Event| {
                self.context.call_back(callback, event, ROCPROFILER_CALLBACK_PHASE_ENTER, payload, word)
            }
        });
        let external = external::at_entry(self.context, request, event, enter);
        Kept { external, word: value_of(word) }
    }

    /// Runs the exit's callback.
    #[inline(always)]
    pub fn exit(&self, event: Event, kept: Kept, payload: *mut c_void) {
        if let Some(callback) = self.callback {
            let (event, phase) =
                (Event { external: kept.external, ..event }, ROCPROFILER_CALLBACK_PHASE_EXIT);
            self.context.call_back(callback, &event, phase, payload, &mut user_data(kept.word));
        }
    }

    fn key(&self) -> [u64; 6] {
        let id = |buffer: Option<&Buffer>| buffer.map_or(0, |buffer| buffer.id);
        let [function, data] = self.callback.map_or([0; 2], TracingCallback::addresses);
        [self.context.id, function, data, id(self.buffer), id(self.extended), self.wants_times.into()]
    }
}

pub(crate) struct Audience {
    /// Oldest context first.
    pub members: Vec<Member>,
    /// The SDK has work of its own to do around the operation.
    pub has_aside: bool,
}

/// Holds an operation's audience of the moment.
pub(crate) struct Seat(StaticRef<Audience>);

impl Seat {
    pub const fn empty() -> Self {
        Self(StaticRef::none())
    }

    /// `None` if there is nothing to do.
    #[inline(always)]
    pub fn get(&self) -> Option<&'static Audience> {
        self.0.get()
    }

    /// Seats those of the candidates that listen. Calls must not overlap.
    pub fn set(&self, candidates: impl Iterator<Item = Member>, has_aside: bool) {
        type Key = (Vec<[u64; 6]>, bool);
        static ALL: Mutex<BTreeMap<Key, &Audience>> = Mutex::new(BTreeMap::new());
        let members: Vec<_> = candidates.filter(Member::listens).collect();
        let audience = (has_aside || !members.is_empty()).then(|| {
            let key = (members.iter().map(Member::key).collect(), has_aside);
            *ALL.lock().entry(key).or_insert_with(|| Box::leak(Box::new(Audience { members, has_aside })))
        });
        // Writing only changes leaves the seats of unwanted operations untouched.
        if audience.map(std::ptr::from_ref) != self.get().map(std::ptr::from_ref) {
            self.0.set(audience);
        }
    }
}
