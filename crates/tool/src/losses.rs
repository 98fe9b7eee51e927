//! What the trace lacks. Only wavetap's SDK counts this, so its query is looked up at run time.
#![allow(unsafe_code)]

use std::mem;

use wavetap_abi::sdk::{ROCPROFILER_STATUS_SUCCESS, rocprofiler_status_t, wavetap_losses_t};
use wavetap_preload::library::{Address, global_symbol};

/// Running totals for the whole process. They are final when a tool's finaliser runs at exit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// Still in flight when their queue or the process ended.
    pub unfinished_dispatches: u64,
    /// Recorded, but the GPU gave no times.
    pub untimed_dispatches: u64,
    /// Passed to the GPU without a record.
    pub untraced_dispatches: u64,
    /// Queues whose packets can't be seen.
    pub untraced_queues: u64,
    /// Records that found no room in a buffer, of any tool.
    pub dropped_records: u64,
}

/// `None` under an SDK that doesn't count its losses.
pub fn losses() -> Option<Losses> {
    type Query = unsafe extern "C" fn(*mut wavetap_losses_t) -> rocprofiler_status_t;
    let address = global_symbol(c"wavetap_query_losses")?;
    let mut raw = wavetap_losses_t { size: size_of::<wavetap_losses_t>() as u64, ..Default::default() };
    // SAFETY: `wavetap/losses.h` gives the function this signature, and `raw` states its own size.
    let status = unsafe { mem::transmute::<Address, Query>(address)(&mut raw) };
    (status == ROCPROFILER_STATUS_SUCCESS).then_some(Losses {
        unfinished_dispatches: raw.unfinished_dispatches,
        untimed_dispatches: raw.untimed_dispatches,
        untraced_dispatches: raw.untraced_dispatches,
        untraced_queues: raw.untraced_queues,
        dropped_records: raw.dropped_records,
    })
}
