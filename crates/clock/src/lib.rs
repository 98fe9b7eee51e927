//! GPU ticks to host time, with an error bound. Pure arithmetic: the caller reads the clocks.
//! `docs/timestamps.md` gives the method and its limits.
//!
//! Take a first sample as soon as a GPU is known, so that the rate is measured by the time of the
//! first kernel. Then, for each batch of finished work:
//! 1. [`Clock::observe`] every span.
//! 2. [`Clock::add_sample`] while [`Clock::wants_sample`], as [`Sampler::round`] does. Coming after
//!    step 1, this is what tells a counter that jumped back from stale ticks.
//! 3. [`Clock::place`] every span.
//!
//! Afterwards, [`Hindsight`] makes a tighter [`Fit`] of the samples that the [`Sampler`] kept, and a
//! [`Sequence`] keeps the refitted spans in order.
//!
//! ```
//! use wavetap_clock::{Clock, Sample, Span, Timeline};
//!
//! let mut clock = Clock::new(Some(100_000_000));
//! clock.add_sample(Sample { before_ns: 9_000, tick: 501_000, after_ns: 11_000 });
//!
//! let span = Span { enqueue_ns: 400_000, start_tick: 550_000, end_tick: 560_000, seen_ns: 900_000 };
//! clock.observe(&span);
//! assert!(clock.wants_sample(999_000));
//! clock.add_sample(Sample { before_ns: 999_000, tick: 600_000, after_ns: 1_001_000 });
//!
//! let interval = clock.place(&span, &mut Timeline::default(), true).unwrap();
//! assert_eq!((interval.start_ns, interval.end_ns), (500_000, 600_000));
//! assert!(interval.error_ns < 3_000);
//! ```

mod bounds;
mod causal;
mod clock;
mod envelope;
mod hindsight;
mod history;
mod ledger;
mod lines;
mod pace;
mod rate;
mod sampler;
mod sequence;
mod stretch;
mod timeline;

pub use causal::{Placement, place_by_causality};
pub use clock::Clock;
pub use hindsight::{Estimate, Fit, Hindsight};
pub use ledger::Ledger;
pub use sampler::{Counter, Sampler};
pub use sequence::{Sequence, Ties};
pub use timeline::Timeline;

/// A reading of the GPU's counter, made somewhere between two readings of the host's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub before_ns: u64,
    pub tick: u64,
    pub after_ns: u64,
}

/// A piece of GPU work: its raw ticks, between the host times that caused it and saw it finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub enqueue_ns: u64,
    pub start_tick: u64,
    pub end_tick: u64,
    pub seen_ns: u64,
}

/// A span in host time. The true start and end are each within `error_ns` of those given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub start_ns: u64,
    pub end_ns: u64,
    pub error_ns: u64,
}
