//! How wrong a GPU's times may be. Only wavetap's SDK knows, so its query is looked up at run time.
#![allow(unsafe_code)]

use std::mem;
use std::sync::OnceLock;

use wavetap_abi::sdk::{ROCPROFILER_STATUS_SUCCESS, rocprofiler_status_t};
use wavetap_preload::library::{Address, global_symbol};

use crate::Interval;

type Query = unsafe extern "C" fn(u64, *mut u64) -> rocprofiler_status_t;

/// The true start and end of a kernel or a copy are each within this many nanoseconds of `time`'s.
/// Records that were collected together share their widest bound. `None` under an SDK that states none.
pub fn error_bound_ns(time: Interval) -> Option<u64> {
    static QUERY: OnceLock<Option<Query>> = OnceLock::new();
    // SAFETY: `wavetap/timestamps.h` gives the function this signature.
    let typed = |address| unsafe { mem::transmute::<Address, Query>(address) };
    // The lookup takes the loader's lock, so no other thread is made to wait for it.
    let query = match QUERY.get() {
        Some(query) => *query,
        None => {
            let found = global_symbol(c"wavetap_query_timestamp_error").map(typed);
            *QUERY.get_or_init(|| found)
        }
    }?;
    let mut error_ns = 0;
    // SAFETY: the place is writable.
    (unsafe { query(time.end_ns, &mut error_ns) } == ROCPROFILER_STATUS_SUCCESS).then_some(error_ns)
}
