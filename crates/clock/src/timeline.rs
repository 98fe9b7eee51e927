//! Keeps a queue's spans causal and in their order, although each is converted by a different fit.
//!
//! Causality comes first, then order, then overlap, then length. Whatever moves a span is added to
//! its error.

use crate::stretch::Era;
use crate::{Interval, Span};

/// How many spans of one queue may overlap, and still be ordered exactly against the rest.
const DEPTH: usize = 64;
/// A span that its predecessor pushed gives back up to 1 ns and this power of two of its length
/// (0.025%), so that pushes fade instead of adding up.
pub(crate) const GIVE_BACK_SHIFT: u32 = 12;

/// A time and the bounds of its truth, counted from a span's enqueue.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub time: i64,
    pub low: i64,
    pub high: i64,
}

impl Moment {
    #[inline]
    pub fn error_at(self, time: i64, window: i64) -> i64 {
        (time - self.low.max(0)).max(self.high.min(window) - time)
    }
}

/// Where the clock alone would put a span.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draft {
    pub start: Moment,
    pub end: Moment,
    /// How far the end may be pushed before the span is shortened instead.
    pub leeway: i64,
    pub era: Era,
}

#[derive(Clone, Copy, Debug, Default)]
struct Placed {
    start_tick: u64,
    end_tick: u64,
    start_ns: u64,
    end_ns: u64,
    /// The latest placed end of any span whose end tick is no later.
    floor_ns: u64,
}

/// What was last placed on one queue.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// A ring of the spans with the highest end ticks, sorted by them.
    placed: [Placed; DEPTH],
    top: usize,
    era: Era,
    /// When the span at the top was seen to be finished.
    top_seen_ns: u64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { placed: [Placed::default(); DEPTH], top: 0, era: 0, top_seen_ns: 0 }
    }
}

impl Timeline {
    #[inline]
    fn below_top(&self, depth: usize) -> usize {
        self.top.wrapping_sub(depth) % DEPTH
    }

    #[inline]
    fn top(&self) -> &Placed {
        &self.placed[self.below_top(0)]
    }

    pub(crate) fn latest_end_ns(&self) -> u64 {
        self.top().floor_ns
    }

    /// Whether the counter had passed the ticks of `span` before it was even enqueued.
    #[inline]
    pub(crate) fn had_passed(&self, span: &Span, era: Era) -> bool {
        let passed = self.top().end_tick;
        span.start_tick < passed
            && span.end_tick <= passed
            && self.top_seen_ns <= span.enqueue_ns
            && era == self.era
    }

    #[inline]
    pub(crate) fn settle(&mut self, span: &Span, draft: &Draft, ordered: bool) -> Interval {
        let window = (span.seen_ns - span.enqueue_ns) as i64;
        let (mut start, mut end) = (draft.start.time, draft.end.time);
        let mut floor_ns = self.latest_end_ns();
        if span.start_tick < self.top().end_tick {
            (start, end, floor_ns) = self.meet_overlap(span, draft, ordered);
        }

        let mut length = end - start;
        start = start.min(window - length).max(0);
        let push = floor_ns.min(span.seen_ns).saturating_sub(span.enqueue_ns) as i64 - start;
        if push > 0 {
            start += push;
            length -= ((length >> GIVE_BACK_SHIFT) + 1).max(push - draft.leeway).min(push).min(length);
        }
        end = (start + length).min(window);

        let interval = Interval {
            start_ns: span.enqueue_ns + start as u64,
            end_ns: span.enqueue_ns + end as u64,
            error_ns: draft.start.error_at(start, window).max(draft.end.error_at(end, window)) as u64,
        };
        self.era = draft.era;
        self.remember(span, &interval);
        interval
    }

    /// The start, the end and the floor of a span whose ticks begin before an earlier span's end.
    fn meet_overlap(&mut self, span: &Span, draft: &Draft, ordered: bool) -> (i64, i64, u64) {
        let (start, end) = (draft.start.time, draft.end.time);
        let top = *self.top();
        if draft.era != self.era {
            // The counter went back, and the old ticks mean nothing now.
            self.placed = [Placed::default(); DEPTH];
            return (start, end, if ordered { top.floor_ns } else { 0 });
        }
        if ordered {
            // The device's own ticks overlap, and the span cannot have run during those.
            let ticks = span.end_tick - span.start_tick;
            let share = (top.end_tick - span.start_tick).min(ticks) as f64 / ticks.max(1) as f64;
            return (end.min(start + ((end - start) as f64 * share) as i64), end, top.floor_ns);
        }

        let since_enqueue = |time_ns: u64| (time_ns.wrapping_sub(span.enqueue_ns) as i64).max(-1 << 61);
        let (mut least, mut most, mut floor_ns) = (i64::MIN, i64::MAX, 0);
        for other in (0..DEPTH).map(|depth| &self.placed[self.below_top(depth)]) {
            if other.end_tick <= span.start_tick {
                floor_ns = other.floor_ns;
                break;
            } else if other.start_tick < span.end_tick {
                // Ends keep their order too, or a third span could not start between them.
                let outlasted_ns = if other.end_tick < span.end_tick { other.end_ns } else { other.start_ns };
                least = least.max(since_enqueue(outlasted_ns).saturating_sub(end - 1));
                most = most.min(since_enqueue(other.end_ns).saturating_sub(start + 1));
            }
        }
        // A refit explains only so much. Beyond that the overlap is one of ticks, across a step.
        let shift = least.max(0).min(most);
        let explained = 4 * draft.leeway + (draft.start.high - draft.start.low);
        let shift = if shift.saturating_abs() <= explained { shift } else { 0 };
        (start + shift, end + shift, floor_ns)
    }

    #[inline]
    fn remember(&mut self, span: &Span, interval: &Interval) {
        let Interval { start_ns, end_ns, .. } = *interval;
        if span.end_tick >= self.top().end_tick {
            self.top_seen_ns = span.seen_ns;
        }
        self.top = self.top.wrapping_add(1);
        let mut depth = 0;
        let floor_ns = loop {
            let below = self.placed[self.below_top(depth + 1)];
            if below.end_tick <= span.end_tick {
                break below.floor_ns.max(end_ns);
            } else if depth == DEPTH - 1 {
                break end_ns;
            }
            self.placed[self.below_top(depth)] = Placed { floor_ns: below.floor_ns.max(end_ns), ..below };
            depth += 1;
        };
        self.placed[self.below_top(depth)] =
            Placed { start_tick: span.start_tick, end_tick: span.end_tick, start_ns, end_ns, floor_ns };
    }
}
