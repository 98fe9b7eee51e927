//! Keeps refitted spans in their order: on a queue, on a GPU, and between GPUs.
//!
//! Nobody says which span waited for which. But a span can have waited for another clock's only if
//! their bounds allow that the one ended before the other began, and then it is put after it. Where
//! they allow both orders, the one that was enqueued first goes first.
//! Causality comes first, then order, then length. Whatever moves a span is added to its error.

use std::collections::VecDeque;

use crate::timeline::GIVE_BACK_SHIFT;
use crate::{Estimate, Interval};

/// How many spans may run at once, and still be ordered exactly against the rest.
const MOST_RUNNING: usize = 256;
const QUEUES: usize = 509;
/// A span is shortened rather than have its end pushed by more than this and twice its bounds.
const LEEWAY_NS: i64 = 20_000;

/// What a span's place depends on, beside its times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ties {
    /// Names the counter that timed it.
    pub clock: u64,
    /// Its queue, and its start and end as they were placed live, which are in that queue's order.
    pub queue: Option<(u64, [u64; 2])>,
    /// It may have waited for a signal from another clock's work.
    pub may_have_waited: bool,
    /// Another clock's work may have waited for it.
    pub may_be_awaited: bool,
}

/// A span that a later one may have to follow, in absolute times.
#[derive(Clone, Copy, Debug)]
struct Earlier {
    ties: Ties,
    near_step: bool,
    estimated_end: i128,
    earliest_end: i128,
    /// No follower starts before this: its turn, or once it is placed, its end.
    floor_ns: u64,
}

impl Earlier {
    #[inline]
    fn new(estimate: &Estimate, ties: Ties, floor_ns: u64) -> Self {
        let [estimated_end, earliest_end] =
            [estimate.end.time, estimate.end.low].map(|time| estimate.absolute(time));
        Self { ties, near_step: estimate.near_step, estimated_end, earliest_end, floor_ns }
    }

    #[inline]
    fn precedes(&self, estimate: &Estimate, ties: Ties) -> bool {
        let on_one_clock = self.ties.clock == ties.clock;
        // Two sides of a step are as good as two clocks.
        let on_one_curve = on_one_clock && !self.near_step && !estimate.near_step;
        let may_have_ended = || self.earliest_end <= estimate.absolute(estimate.start.high);
        (on_one_clock && self.estimated_end <= estimate.absolute(estimate.start.time))
            || (!on_one_curve && ties.may_have_waited && self.ties.may_be_awaited && may_have_ended())
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Admitted {
    queue: u64,
    live_start_ns: u64,
    turn_ns: u64,
}

/// The spans that may still hold up later ones.
#[derive(Debug, Default)]
pub struct Sequence {
    running: Vec<Earlier>,
    /// The last that were admitted and may be awaited.
    awaited: VecDeque<Earlier>,
    /// The last span that was admitted for each queue, by the queue's number modulo [`QUEUES`].
    admitted: Vec<Admitted>,
}

impl Sequence {
    /// Takes spans in the order of their enqueues, and gives each its turn to be placed. Near a step,
    /// an estimate can come before that of work which it followed, but a turn does not.
    #[inline]
    pub fn admit(&mut self, estimate: &mut Estimate, ties: Ties) -> u64 {
        if ties.may_have_waited {
            self.wait_for_awaited(estimate, ties);
        }
        if let Some((queue, [live_start_ns, _])) = ties.queue {
            self.admitted.resize(QUEUES, Admitted::default());
            let last = &mut self.admitted[(queue % QUEUES as u64) as usize];
            if last.queue != queue || last.live_start_ns <= live_start_ns {
                estimate.hold_until(if last.queue == queue { last.turn_ns } else { 0 });
                *last = Admitted { queue, live_start_ns, turn_ns: estimate.start_ns() };
            }
        }
        if ties.may_be_awaited {
            if self.awaited.len() == MOST_RUNNING {
                self.awaited.pop_front();
            }
            self.awaited.push_back(Earlier::new(estimate, ties, estimate.start_ns()));
        }
        estimate.start_ns()
    }

    fn wait_for_awaited(&mut self, estimate: &mut Estimate, ties: Ties) {
        while self.awaited.front().is_some_and(|other| other.floor_ns <= estimate.enqueue_ns) {
            self.awaited.pop_front();
        }
        let start_ns = estimate.start_ns();
        let ahead =
            self.awaited.iter().filter(|other| other.floor_ns > start_ns && other.precedes(estimate, ties));
        estimate.hold_until(ahead.map(|other| other.floor_ns).max().unwrap_or(0));
    }

    /// Takes spans in the order of their turns. The result starts no earlier than its turn.
    #[inline]
    pub fn place(&mut self, estimate: &Estimate, ties: Ties) -> Interval {
        let Estimate { enqueue_ns, window, start: first, end: last, .. } = *estimate;
        let start_ns = estimate.start_ns();
        self.running.retain(|other| other.floor_ns > start_ns);

        let (mut floor_ns, mut overlap) = (start_ns, 0);
        for other in &self.running {
            let in_queue = other.ties.queue.zip(ties.queue);
            let queued =
                in_queue.is_some_and(|((its, before), (own, after))| its == own && before[1] <= after[0]);
            if queued || other.precedes(estimate, ties) {
                floor_ns = floor_ns.max(other.floor_ns);
            }
            if queued {
                // The device's own ticks overlap, and the span cannot have run during those.
                overlap = overlap.max(other.estimated_end - estimate.absolute(first.time));
            }
        }

        let mut start = (start_ns - enqueue_ns) as i64;
        let mut end = (start + last.time - first.time).min(window);
        let push = (floor_ns - start_ns).min((window - start) as u64) as i64;
        if push > 0 {
            let leeway = LEEWAY_NS + 2 * (last.high - last.low);
            let given_back = overlap.min(push.into()) as i64 + ((end - start) >> GIVE_BACK_SHIFT);
            start += push;
            end = (end + (push - given_back).clamp(0, leeway)).clamp(start, window);
        }
        let end_ns = enqueue_ns + end as u64;
        if self.running.len() == MOST_RUNNING {
            self.running.remove(0);
        }
        self.running.push(Earlier::new(estimate, ties, end_ns));
        let error_ns = first.error_at(start, window).max(last.error_at(end, window)).max(0) as u64;
        Interval { start_ns: enqueue_ns + start as u64, end_ns, error_ns }
    }
}
