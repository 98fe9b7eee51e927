//! Starts the SDK's threads, and tells the tools that asked.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use parking_lot::Mutex;
use wavetap_abi::sdk::rocprofiler_internal_thread_library_cb_t;
use wavetap_preload::report;

use crate::foreign::Callback;
use crate::life;

type Notice = Callback<rocprofiler_internal_thread_library_cb_t>;

static COUNT: AtomicUsize = AtomicUsize::new(0);
/// What to call before and after, and whose they are.
static NOTICES: Mutex<Vec<(Notice, Notice, u32)>> = Mutex::new(Vec::new());

thread_local!(static IS_OURS: Cell<bool> = const { Cell::new(false) });

pub(crate) fn add_notices(before: Notice, after: Notice) {
    NOTICES.lock().push((before, after, life::configuring_client().unwrap_or(0)));
}

/// The first failure gets a line.
pub(crate) fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut notices = NOTICES.lock().clone();
    notices.retain(|&(.., client)| !life::has_been_finalized(client));
    notices.iter().for_each(|(before, ..)| before.call());
    let spawned = wavetap_preload::thread::spawn(name, || {
        IS_OURS.set(true);
        body();
    });
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if let Some(cause) = spawned.as_ref().err().filter(|_| !REPORTED.swap(true, SeqCst)) {
        report!("cannot start a thread, so records wait until the program waits, flushes or ends: {cause}");
    }
    if spawned.is_ok() {
        count_new();
    }
    notices.iter().for_each(|(_, after, _)| after.call());
    spawned
}

/// Whether the calling thread is one of the SDK's. Those must not wait for each other for long.
pub(crate) fn is_ours() -> bool {
    IS_OURS.get()
}

pub(crate) fn count_new() {
    COUNT.fetch_add(1, SeqCst);
    let _ = crate::exit::await_last_thread();
}

/// How many threads the SDK and the capture have in this process. None of them ever ends.
pub(crate) fn count() -> usize {
    COUNT.load(SeqCst)
}

pub(crate) fn forget_in_child() {
    COUNT.store(0, SeqCst);
}
