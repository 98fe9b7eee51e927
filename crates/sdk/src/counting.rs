//! Dispatch counting, which needs the chip's own counters. A context may have the service, since
//! tools give up without it, but it never calls back.

use wavetap_abi::sdk::*;
use wavetap_preload::map::HandleMap;

use crate::context::{self, Context};
use crate::status::{Result, require};

static COUNTING: HandleMap<Context> = HandleMap::new();

fn counts(context: &Context) -> bool {
    COUNTING.get(context.id).is_some()
}

pub(crate) fn add_to(context: &'static Context) -> Result {
    require(!counts(context), ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED)?;
    COUNTING.get_or_insert(context.id, || context);
    Ok(())
}

/// Only one context that counts may run at a time.
pub(crate) fn require_no_rival(context: &Context) -> Result {
    let has_rival =
        counts(context) && context::running().any(|other| other.id != context.id && counts(other));
    require(!has_rival, ROCPROFILER_STATUS_ERROR_CONTEXT_CONFLICT)
}
