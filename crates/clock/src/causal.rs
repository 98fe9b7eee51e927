//! Places spans for which there are no samples, from causality alone.

use crate::{Estimate, Hindsight, Interval, Sample, Sequence, Span, Ties};

/// What [`place_by_causality`] made of a log.
#[derive(Debug)]
pub struct Placement {
    /// One for each span, in the same order.
    pub intervals: Vec<Interval>,
    pub steps: usize,
    /// The spans that no curve explains. Each is given its whole window as its bound.
    pub unexplained: usize,
}

/// Each span's enqueue and sighting bracket both of its ticks, and those brackets serve as samples.
/// The ticks count nanoseconds of the GPU's, `resolution_ns` at a time.
pub fn place_by_causality(spans: &[Span], resolution_ns: u64) -> Placement {
    let mut order: Vec<_> = (0..spans.len()).collect();
    order.sort_by_key(|&at| spans[at].enqueue_ns);
    let mut hindsight = Hindsight::new(Some(1_000_000_000));
    for span in order.iter().map(|&at| &spans[at]) {
        let before_ns = span.enqueue_ns.saturating_sub(resolution_ns);
        let after_ns = span.seen_ns.saturating_add(resolution_ns);
        [span.start_tick, span.end_tick]
            .into_iter()
            .for_each(|tick| hindsight.add(Sample { before_ns, tick, after_ns }));
    }
    let fit = hindsight.finish();

    let mut unexplained = 0;
    let estimate = |span: &Span| {
        fit.estimate(span, None).unwrap_or_else(|| {
            unexplained += 1;
            let window = span.seen_ns.saturating_sub(span.enqueue_ns);
            let length = span.end_tick.saturating_sub(span.start_tick).min(window);
            let start_ns = span.enqueue_ns + (window - length) / 2;
            Estimate::unchanged(span, Interval { start_ns, end_ns: start_ns + length, error_ns: window })
        })
    };
    let mut estimates: Vec<_> = spans.iter().map(estimate).collect();
    let mut sequence = Sequence::default();
    order.sort_by_cached_key(|&at| sequence.admit(&mut estimates[at], Ties::default()));
    let mut intervals = vec![Interval { start_ns: 0, end_ns: 0, error_ns: 0 }; spans.len()];
    for at in order {
        let interval = sequence.place(&estimates[at], Ties::default());
        intervals[at] = Interval { error_ns: interval.error_ns.saturating_add(resolution_ns), ..interval };
    }
    Placement { intervals, steps: fit.steps(), unexplained }
}
