//! Starts the SDK's threads, and tells the tools that asked.

use std::cell::Cell;
use std::io;

use parking_lot::Mutex;
use wavetap_abi::sdk::rocprofiler_internal_thread_library_cb_t;

use crate::foreign::Callback;

type Notice = Callback<rocprofiler_internal_thread_library_cb_t>;

/// What to call before and after.
static NOTICES: Mutex<Vec<(Notice, Notice)>> = Mutex::new(Vec::new());

thread_local!(static IS_OURS: Cell<bool> = const { Cell::new(false) });

pub(crate) fn add_notices(before: Notice, after: Notice) {
    NOTICES.lock().push((before, after));
}

pub(crate) fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let notices = NOTICES.lock().clone();
    notices.iter().for_each(|(before, _)| before.call());
    let spawned = wavetap_preload::thread::spawn(name, || {
        IS_OURS.set(true);
        body();
    });
    notices.iter().for_each(|(_, after)| after.call());
    spawned
}

/// Whether the calling thread is one of the SDK's. Those must not wait for each other for long.
pub(crate) fn is_ours() -> bool {
    IS_OURS.get()
}
