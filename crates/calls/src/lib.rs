//! A wrapper for every function of every traced table. It knows no tool.
//!
//! A wrapper tests one byte and jumps to the runtime's function. Only if the byte is set does it
//! lay the arguments out as the SDK's callbacks get them, and hand the call to the [`Tracer`].

mod api;
mod data;
mod wrappers;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use api::Api;
pub use data::Data;
use once_cell::race::OnceBox;
pub use wrappers::{Wrapped, leading_size_slots, wrap};

/// Gets a call whose function is wanted. It must run `invoke` exactly once; that calls the runtime
/// and puts the result into the data.
pub type Tracer = fn(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut());

/// No table has more functions than this.
pub const MOST_OPERATIONS: usize = 640;

static TRACER: OnceBox<Tracer> = OnceBox::new();
static WANTED: [[AtomicBool; MOST_OPERATIONS]; Api::ALL.len()] =
    [const { [const { AtomicBool::new(false) }; _] }; _];

/// Names the one tracer of the process. Later calls do nothing.
pub fn set_tracer(tracer: Tracer) {
    let _ = TRACER.set(Box::new(tracer));
}

/// Says which of a table's functions go to the tracer from now on.
pub fn set_wanted(api: Api, wanted: impl Fn(u32) -> bool) {
    for (operation, flag) in (0..).zip(&WANTED[api as usize][..api.description().calls.len()]) {
        let wanted = wanted(operation);
        // Writing only changes keeps these lines in every core's cache.
        if flag.load(Relaxed) != wanted {
            flag.store(wanted, Relaxed);
        }
    }
}

#[inline(always)]
pub fn wanted(api: Api, operation: u32) -> bool {
    WANTED[api as usize].get(operation as usize).is_some_and(|flag| flag.load(Relaxed))
}
