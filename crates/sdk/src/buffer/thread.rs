//! The threads that buffers are delivered on. Each sleeps until one of its buffers is due.

use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use wavetap_abi::sdk::*;
use wavetap_preload::map::HandleMap;
use wavetap_preload::thread::Bell;

use crate::status::Result;
use crate::{life, threads};

/// The thread of a buffer that has not been assigned to another.
pub(super) const DEFAULT: u64 = 0;

pub(super) struct Thread {
    id: u64,
    name: &'static str,
    started: AtomicBool,
    pub bell: Bell,
}

static DEFAULT_THREAD: Thread = Thread::new(DEFAULT, "wavetap-buffers");
static OTHERS: HandleMap<Thread> = HandleMap::new();

thread_local!(static CURRENT: Cell<Option<u64>> = const { Cell::new(None) });

/// The calling thread is in `exit`. If a consumer made that call, another thread takes its place: a
/// later exit handler may wait for a thread that is waiting for this one.
pub(crate) fn step_down() {
    let Some(Ok(thread)) = CURRENT.take().filter(|_| !life::is_inert()).map(find) else { return };
    super::all().into_iter().for_each(|buffer| buffer.contents().strand());
    thread.spawn();
}

pub(super) fn find(id: u64) -> Result<&'static Thread> {
    if id == DEFAULT {
        Ok(&DEFAULT_THREAD)
    } else {
        OTHERS.get(id).ok_or(ROCPROFILER_STATUS_ERROR_THREAD_NOT_FOUND)
    }
}

pub(super) fn start_default() {
    DEFAULT_THREAD.start();
}

pub(crate) fn create(name: &'static str) -> u64 {
    static LAST_ID: AtomicU64 = AtomicU64::new(DEFAULT);
    let thread: &Thread = Box::leak(Box::new(Thread::new(LAST_ID.fetch_add(1, SeqCst) + 1, name)));
    thread.start();
    OTHERS.get_or_insert(thread.id, || thread).id
}

pub(super) fn runs(id: u64) -> bool {
    find(id).is_ok_and(|thread| thread.started.load(SeqCst))
}

/// Whether waiting for thread `id` would be for ever: it is the caller, or does not run.
pub(super) fn must_deliver_itself(id: u64) -> bool {
    CURRENT.get() == Some(id) || !runs(id)
}

/// No thread came along into this forked child.
pub(super) fn restart_all() {
    for thread in OTHERS.entries().map(|(_, thread)| thread).chain([&DEFAULT_THREAD]) {
        if thread.started.swap(false, SeqCst) {
            thread.start();
        }
    }
}

impl Thread {
    const fn new(id: u64, name: &'static str) -> Self {
        Self { id, name, started: AtomicBool::new(false), bell: Bell::new() }
    }

    /// If it can't, its buffers are delivered by whoever flushes them. Many tools end the program at an error.
    fn start(&'static self) {
        if !self.started.swap(true, SeqCst) {
            self.spawn();
        }
    }

    fn spawn(&'static self) {
        if threads::spawn(self.name, || self.run()).is_err() {
            self.started.store(false, SeqCst);
        }
    }

    fn run(&self) {
        CURRENT.set(Some(self.id));
        loop {
            let ticket = self.bell.ticket();
            for buffer in super::all() {
                if buffer.thread.load(SeqCst) == self.id && buffer.contents().is_due() {
                    buffer.deliver();
                }
            }
            self.bell.wait(ticket, None);
        }
    }
}
