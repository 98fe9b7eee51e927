//! Hands the runtimes' tables to tools that wrap functions themselves, once ours are wrapped.
//!
//! A tool that comes late gets the tables that are there already when its window closes.

use parking_lot::Mutex;
use wavetap_abi::sdk::*;

use crate::foreign::Callback;
use crate::life;
use crate::status::{INVALID_ARGUMENT, Result, require};
use crate::tables::Edition;

#[derive(Clone, Copy)]
pub(crate) struct Offered {
    pub kind: rocprofiler_intercept_table_t,
    pub edition: Edition,
    pub address: usize,
}

struct Subscriber {
    callback: Callback<rocprofiler_intercept_library_cb_t>,
    client: u32,
    kinds: u32,
    /// The serial number of the last table that it has been shown.
    seen: u64,
}

struct State {
    /// With their serial numbers.
    tables: Vec<(u64, Offered)>,
    subscribers: Vec<Subscriber>,
}

static STATE: Mutex<State> = Mutex::new(State { tables: Vec::new(), subscribers: Vec::new() });

pub(crate) fn subscribe(callback: Callback<rocprofiler_intercept_library_cb_t>, kinds: u32) -> Result {
    life::require_window_or_earlier()?;
    require(callback.0.is_some(), INVALID_ARGUMENT)?;
    STATE.lock().subscribers.push(Subscriber {
        callback,
        client: life::configuring_client().unwrap_or(0),
        kinds,
        seen: 0,
    });
    Ok(())
}

pub(crate) fn offer(table: Offered) {
    let mut state = STATE.lock();
    let serial = state.tables.last().map_or(0, |(serial, _)| *serial) + 1;
    // A runtime that starts again offers the same table, with its own functions back in it.
    state.tables.retain(|(_, known)| known.address != table.address);
    state.tables.push((serial, table));
    drop(state);
    catch_up();
}

/// Shows each subscriber the tables that it has not seen.
pub(crate) fn catch_up() {
    let mut due = Vec::new();
    let mut state = STATE.lock();
    let State { tables, subscribers } = &mut *state;
    subscribers.retain(|subscriber| !life::has_been_finalized(subscriber.client));
    for subscriber in subscribers {
        let unseen = tables
            .iter()
            .filter(|(serial, table)| *serial > subscriber.seen && table.kind.0 & subscriber.kinds != 0);
        due.extend(unseen.map(|&(_, table)| (subscriber.callback, table)));
        subscriber.seen = tables.last().map_or(0, |(serial, _)| *serial);
    }
    drop(state);
    for (callback, table) in due.into_iter().filter(|_| !life::is_ending()) {
        callback.call(table.kind, table.edition, table.address);
    }
}

pub(crate) fn name(kind: rocprofiler_intercept_table_t) -> Result<&'static std::ffi::CStr> {
    Ok(match kind {
        ROCPROFILER_HSA_TABLE => c"HSA",
        ROCPROFILER_HIP_RUNTIME_TABLE => c"HIP (runtime)",
        ROCPROFILER_HIP_COMPILER_TABLE => c"HIP (compiler)",
        ROCPROFILER_MARKER_CORE_TABLE => c"MARKER (ROCTx)",
        ROCPROFILER_MARKER_CONTROL_TABLE => c"MARKER (ROCTx Control)",
        ROCPROFILER_MARKER_NAME_TABLE => c"MARKER (ROCTx Name)",
        ROCPROFILER_RCCL_TABLE => c"RCCL",
        ROCPROFILER_ROCDECODE_TABLE => c"rocDecode",
        ROCPROFILER_ROCJPEG_TABLE => c"rocJPEG",
        _ => return Err(ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND),
    })
}
