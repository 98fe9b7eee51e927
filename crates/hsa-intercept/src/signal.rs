//! A signal as the GPU sees it.
//!
//! # Safety
//! A signal's handle is the address of its `amd_signal_t`, at the start of 128 bytes of ROCr's.
//! A [`Signal`] is used only while the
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
    reserved: AtomicU64,
    // The rest is ROCr's own, and is used only if `mark` shows that it is laid out as we know it.
    copy_start_tick: AtomicU64,
    object: AtomicU64,
    mark: AtomicU64,
    padding: AtomicU64,
    copy_end_tick: AtomicU64,
}

const MARK: u64 = 0x71fc_ca6a_3d5d_5276;

/// What a signal is the completion of. A copy engine writes its ticks to a place of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Packet,
    Copy,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ticks {
    pub start: u64,
    pub end: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal(pub &'static Layout);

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

    #[inline]
    fn packet_ticks(self) -> [&'static AtomicU64; 2] {
        [&self.0.start_tick, &self.0.end_tick]
    }

    fn copy_ticks(self) -> Option<[&'static AtomicU64; 2]> {
        (self.0.mark.load(Relaxed) == MARK).then_some([&self.0.copy_start_tick, &self.0.copy_end_tick])
    }

    /// The GPU writes these before it lowers the value, so read the value first. A copy that the
    /// runtime performs with a kernel, or on the CPU, has them where a packet has.
    #[inline]
    pub fn ticks(self, of: Use) -> Ticks {
        let by_engine =
            if of == Use::Copy { self.copy_ticks().filter(|[_, end]| end.load(Acquire) != 0) } else { None };
        let [start, end] = by_engine.unwrap_or(self.packet_ticks());
        let end = end.load(Acquire);
        Ticks { start: start.load(Acquire), end }
    }

    #[inline]
    pub fn set_ticks(self, of: Use, ticks: Ticks) {
        let places = if of == Use::Copy { self.copy_ticks() } else { Some(self.packet_ticks()) };
        if let Some([start, end]) = places {
            start.store(ticks.start, Relaxed);
            end.store(ticks.end, Relaxed);
        }
    }

    /// Readies one of our own signals for its next use.
    #[inline]
    pub fn rearm(self) {
        self.set_ticks(Use::Packet, Ticks::default());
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
