//! Everything that could not be recorded, in one place.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;
use wavetap_abi::sdk::wavetap_losses_t;
use wavetap_preload::report;

use crate::buffer;

/// Records that had no buffer left to be counted in.
static DROPPED: AtomicU64 = AtomicU64::new(0);

pub(crate) fn count_dropped() {
    DROPPED.fetch_add(1, Relaxed);
}

pub(crate) type Watcher = extern "C" fn(dispatches: u64, queues: u64);

static WATCHER: OnceBox<Watcher> = OnceBox::new();

/// Only the first counts.
pub(crate) fn watch(watcher: Watcher) {
    WATCHER.get_or_init(|| Box::new(watcher));
}

pub(crate) fn tell_watcher(dispatches: u64, queues: u64) {
    WATCHER.get().inspect(|watcher| watcher(dispatches, queues));
}

pub(crate) fn current() -> wavetap_losses_t {
    let losses = wavetap_hsa_intercept::losses();
    wavetap_losses_t {
        size: size_of::<wavetap_losses_t>() as u64,
        unfinished_dispatches: losses.unfinished_dispatches,
        untimed_dispatches: losses.untimed_dispatches,
        untraced_dispatches: losses.untraced_dispatches,
        untraced_queues: losses.untraced_queues,
        dropped_records: DROPPED.load(Relaxed) + buffer::dropped_records(),
    }
}

/// One line for the user, since most tools don't know to ask. An untraced queue has had its own.
pub(crate) fn report() {
    let mut losses = current();
    // The capture has the others in its file, and `wavetap run` tells them.
    if crate::context::all().any(|context| context.completes_directly.load(Relaxed)) {
        losses = wavetap_losses_t { dropped_records: losses.dropped_records, ..Default::default() };
    }
    let counts = [
        (
            losses.unfinished_dispatches,
            "kernels or copies unfinished at the end of the trace or of their queue",
        ),
        (losses.untimed_dispatches, "kernels or copies that the GPU did not time"),
        (losses.untraced_dispatches, "kernels or copies untraced for lack of memory, a signal or a thread"),
        (losses.dropped_records, "records dropped"),
    ];
    let parts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what}: {count}"))
        .collect();
    if !parts.is_empty() {
        report!("the trace is incomplete; {}", parts.join("; "));
    }
}
