//! Buffers: records go into one ring for each producer, and a thread of ours hands them to the tool.
//!
//! Writing never blocks. A buffer's size is a budget (`budget`), not a block of memory: a
//! discarding buffer drops what exceeds it, and a lossless one takes it and then slows its
//! producers down ([`pace`]) at a point where they hold none of our locks.

mod budget;
mod delivery;
mod lane;
mod pacing;
mod thread;
mod writer;

use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use wavetap_abi::sdk::*;
use wavetap_preload::map::{HandleMap, StaticRef};

use self::budget::Budget;
use self::delivery::Contents;
pub(crate) use self::delivery::Patience;
pub(crate) use self::pacing::pace;
pub(crate) use self::thread::{create as create_thread, step_down};
pub(crate) use self::writer::{SharedWriter, ThreadWriter, Writer};
use crate::context::Context;
use crate::foreign::Callback;
use crate::status::{INVALID_ARGUMENT, Result, require};
use crate::{deferred, handles, life};

#[derive(Clone, Copy)]
pub(crate) enum Consumer {
    Tool(&'static Context, Callback<rocprofiler_buffer_tracing_cb_t>),
    Internal(fn(&rocprofiler_record_header_t)),
}

pub(crate) struct Buffer {
    pub id: u64,
    consumer: Consumer,
    size: u64,
    watermark: u64,
    lossless: bool,
    /// Replaced whole in a forked child, which must not deliver its parent's records.
    contents: StaticRef<Contents>,
    thread: AtomicU64,
    closed: AtomicBool,
}

static BY_ID: HandleMap<Buffer> = HandleMap::new();
/// Destroyed ones too: their losses still count.
static ALL: HandleMap<Buffer> = HandleMap::new();
static NEXT_ID: AtomicU64 = AtomicU64::new(handles::FIRST_BUFFER);

/// It takes no lock, which a thread of ours could be holding as the program forks.
fn all() -> Vec<&'static Buffer> {
    (handles::FIRST_BUFFER..NEXT_ID.load(SeqCst)).filter_map(|id| ALL.get(id)).collect()
}

pub(crate) fn find(id: u64) -> Result<&'static Buffer> {
    BY_ID.get(id).filter(|buffer| buffer.client().is_some()).ok_or(ROCPROFILER_STATUS_ERROR_BUFFER_NOT_FOUND)
}

pub(crate) fn create(
    size: u64,
    watermark: u64,
    policy: rocprofiler_buffer_policy_t,
    consumer: Consumer,
) -> Result<&'static Buffer> {
    let lossless = policy == ROCPROFILER_BUFFER_POLICY_LOSSLESS;
    require(size > 0 && (lossless || policy == ROCPROFILER_BUFFER_POLICY_DISCARD), INVALID_ARGUMENT)?;
    thread::start_default();
    Ok(Buffer::register(size, watermark, lossless, consumer))
}

/// Delivers what is left for a tool that is about to be finalized.
pub(crate) fn deliver_all_of(client: u32) {
    // Its callback may be stuck on a lock that the exiting thread holds.
    const PATIENCE: Patience = Patience::WhileMoving(Duration::from_secs(10));
    for buffer in all().into_iter().filter(|buffer| buffer.client() == Some(client)) {
        if buffer.deliver_all(PATIENCE).is_err() {
            buffer.contents().write_off();
        }
    }
}

pub(crate) fn close_all_of(client: u32) {
    all().into_iter().filter(|buffer| buffer.client() == Some(client)).for_each(Buffer::close);
}

pub(crate) fn dropped_records() -> u64 {
    if life::is_inert() { 0 } else { all().iter().map(|buffer| buffer.contents().budget.dropped()).sum() }
}

pub(crate) fn restart_in_child() {
    all().into_iter().for_each(Buffer::empty);
    thread::restart_all();
}

impl Buffer {
    /// One that is delivered as soon as it has a record.
    pub fn internal(size: u64, consumer: Consumer) -> &'static Self {
        Self::register(size, 0, true, consumer)
    }

    fn register(size: u64, watermark: u64, lossless: bool, consumer: Consumer) -> &'static Self {
        let buffer: &Self = Box::leak(Box::new(Self {
            id: NEXT_ID.fetch_add(1, SeqCst),
            consumer,
            size,
            watermark,
            lossless,
            contents: StaticRef::none(),
            thread: AtomicU64::new(thread::DEFAULT),
            closed: AtomicBool::new(false),
        }));
        buffer.empty();
        ALL.get_or_insert(buffer.id, || buffer);
        BY_ID.get_or_insert(buffer.id, || buffer)
    }

    fn empty(&self) {
        let budget = Budget::new(self.size, self.watermark, self.lossless);
        self.contents.set(Some(Box::leak(Box::new(Contents::new(budget)))));
    }

    #[inline]
    fn contents(&self) -> &'static Contents {
        self.contents.get().expect("a buffer is registered with its contents")
    }

    fn client(&self) -> Option<u32> {
        match self.consumer {
            Consumer::Tool(context, _) => Some(context.client),
            Consumer::Internal(_) => None,
        }
    }

    /// Returns once everything that had happened before the call has been delivered. It does not
    /// wait for the GPU.
    pub fn flush(&self) -> Result {
        require(!life::is_over() && !self.is_closed(), ROCPROFILER_STATUS_ERROR_FINALIZED)?;
        wavetap_hsa_intercept::harvest_for_flush();
        deferred::catch_up(Duration::from_millis(100));
        self.deliver_all(Patience::Unlimited)
    }

    pub fn destroy(&self) -> Result {
        require(!self.contents().is_being_delivered(), ROCPROFILER_STATUS_ERROR_BUFFER_BUSY)?;
        if !life::is_inert() {
            self.close();
            BY_ID.remove(self.id);
        }
        Ok(())
    }

    /// What it still holds, and whatever comes later, is counted as dropped.
    fn close(&self) {
        self.closed.store(true, SeqCst);
        self.deliver();
        self.contents().write_off();
    }

    #[inline]
    fn is_closed(&self) -> bool {
        self.closed.load(Acquire)
    }

    pub fn assign(&self, thread: u64) -> Result {
        thread::find(thread)?;
        self.thread.store(thread, SeqCst);
        self.wake_thread();
        Ok(())
    }

    fn has_thread(&self) -> bool {
        thread::runs(self.thread.load(Relaxed))
    }

    fn wake_thread(&self) {
        if let Ok(thread) = thread::find(self.thread.load(Relaxed)) {
            thread.bell.ring();
        }
    }
}
