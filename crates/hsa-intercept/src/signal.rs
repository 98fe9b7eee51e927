//! A signal as the GPU sees it.
//!
//! # Safety
//! A signal's handle is the address of its `amd_signal_t`. A [`Signal`] is used only while the
//! signal lives: ours until the runtime shuts down, the program's until its destroy hook returns.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicI64, AtomicU64};

#[repr(C)]
#[derive(Debug, Default)]
pub(crate) struct Layout {
    kind: AtomicI64,
    value: AtomicI64,
    mailbox_and_event: [AtomicU64; 2],
    start_tick: AtomicU64,
    end_tick: AtomicU64,
    queue: AtomicU64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ticks {
    pub start: u64,
    pub end: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal(&'static Layout);

impl Signal {
    /// # Safety
    /// `handle` is 0 or a live signal.
    #[inline]
    pub unsafe fn from_handle(handle: u64) -> Option<Self> {
        // SAFETY: see the module. Every field is atomic, because the GPU writes them.
        unsafe { (handle as *const Layout).as_ref().map(Self) }
    }

    #[inline]
    pub fn handle(self) -> u64 {
        std::ptr::from_ref(self.0) as u64
    }

    #[inline]
    pub fn value(self) -> i64 {
        self.0.value.load(Acquire)
    }

    /// The GPU writes these before it lowers the value, so read the value first.
    #[inline]
    pub fn ticks(self) -> Ticks {
        let end = self.0.end_tick.load(Acquire);
        Ticks { start: self.0.start_tick.load(Acquire), end }
    }

    pub fn set_ticks(self, ticks: Ticks) {
        self.0.start_tick.store(ticks.start, Relaxed);
        self.0.end_tick.store(ticks.end, Relaxed);
    }

    /// Readies one of our own signals for its next packet.
    pub fn rearm(self) {
        self.set_ticks(Ticks::default());
        self.0.value.store(1, Relaxed);
    }

    /// The address of the hardware queue whose doorbell this is.
    pub fn doorbell_of(self) -> Option<u64> {
        (self.0.kind.load(Relaxed) < 0).then(|| self.0.queue.load(Relaxed))
    }
}

#[cfg(test)]
impl Signal {
    pub fn in_plain_memory(value: i64) -> Self {
        Self(Box::leak(Box::new(Layout { value: value.into(), ..Layout::default() })))
    }

    pub fn add(self, amount: i64) {
        self.0.value.fetch_add(amount, std::sync::atomic::Ordering::SeqCst);
    }
}
