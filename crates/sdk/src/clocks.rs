//! Passes the samples of the GPUs' counters on to the capture, which keeps them for a refit.

use once_cell::race::OnceBox;
use wavetap_hsa_intercept::Sample;

/// `nominal_hz` is 0 if the runtime doesn't state it.
pub(crate) type Watcher =
    extern "C" fn(agent: u64, nominal_hz: u64, before_ns: u64, tick: u64, after_ns: u64);

static WATCHER: OnceBox<Watcher> = OnceBox::new();

/// Only the first counts.
pub(crate) fn watch(watcher: Watcher) {
    WATCHER.get_or_init(|| Box::new(watcher));
}

pub(crate) fn sampled(agent: u64, nominal_hz: Option<u64>, Sample { before_ns, tick, after_ns }: Sample) {
    WATCHER.get().inspect(|watcher| watcher(agent, nominal_hz.unwrap_or(0), before_ns, tick, after_ns));
}
