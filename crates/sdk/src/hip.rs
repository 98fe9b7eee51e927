//! What HIP's calls mean beyond themselves: streams, host functions, and work that they cause later.

use wavetap_calls::{Api, Data};

use crate::call;
use crate::correlation::Cause;

/// Whether this module needs to see the call even if no context traces it. It is asked for every
/// function, under a lock, whenever a context changes.
pub(crate) fn wants(_: Api, _: u32) -> bool {
    false
}

/// Runs after every change of a context, under no lock.
pub(crate) fn contexts_changed() {}

/// Gets every wanted call that came through a dispatch table.
#[inline]
pub(crate) fn trace(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    call::trace(api, operation, data, invoke);
}

/// The call behind a dispatch or copy that this thread makes outside any traced call.
#[inline]
pub(crate) fn cause_outside_calls() -> Option<Cause> {
    None
}
