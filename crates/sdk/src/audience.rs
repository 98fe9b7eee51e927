//! Who listens to an operation. It is worked out when a context changes, so that an event need not.
//!
//! A thread may keep an audience for as long as it likes, so none is freed. Equal ones are shared.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use wavetap_preload::map::StaticRef;

use crate::buffer::Buffer;
use crate::context::{Context, TracingCallback};
use crate::kinds::{BufferKind, CallbackKind};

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
