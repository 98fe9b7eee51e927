//! Keeps refitted spans in their order: on a queue, on a GPU, and between GPUs.
//!
//! Nobody says which span waited for which. But a span can have waited for another clock's only if
//! their bounds allow that the one ended before the other began, and then it is put after it.
//! Causality comes first, then order, then length. Whatever moves a span is added to its error.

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

/// A span that was placed, in absolute times.
#[derive(Clone, Copy, Debug)]
struct Running {
    ties: Ties,
    estimated_end: i128,
    earliest_end: i128,
    end_ns: u64,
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
    running: Vec<Running>,
    /// The last span that was admitted for each queue, by the queue's number modulo [`QUEUES`].
    admitted: Vec<Admitted>,
}

impl Sequence {
    /// Takes spans in the order of their enqueues, and gives each its turn to be placed. Near a step,
    /// estimates can be out of their queue's order, but turns are not.
    #[inline]
    pub fn admit(&mut self, estimate: &mut Estimate, ties: Ties) -> u64 {
        if let Some((queue, [live_start_ns, _])) = ties.queue {
            self.admitted.resize(QUEUES, Admitted::default());
            let last = &mut self.admitted[(queue % QUEUES as u64) as usize];
            if last.queue != queue || last.live_start_ns <= live_start_ns {
                let floor_ns = if last.queue == queue { last.turn_ns } else { 0 };
                estimate.floor =
                    floor_ns.saturating_sub(estimate.enqueue_ns).min(estimate.window as u64) as i64;
                *last = Admitted { queue, live_start_ns, turn_ns: estimate.start_ns() };
            }
        }
        estimate.start_ns()
    }

    /// Takes spans in the order of their turns. The result starts no earlier than its turn.
    #[inline]
    pub fn place(&mut self, estimate: &Estimate, ties: Ties) -> Interval {
        let Estimate { enqueue_ns, window, start: first, end: last, .. } = *estimate;
        let absolute = |time: i64| i128::from(enqueue_ns) + i128::from(time);
        let start_ns = estimate.start_ns();
        self.running.retain(|other| other.end_ns > start_ns);

        let (mut floor_ns, mut overlap) = (start_ns, 0);
        for other in &self.running {
            let in_queue = other.ties.queue.zip(ties.queue);
            let queued =
                in_queue.is_some_and(|((its, before), (own, after))| its == own && before[1] <= after[0]);
            let follows = if other.ties.clock == ties.clock {
                other.estimated_end <= absolute(first.time)
            } else {
                ties.may_have_waited
                    && other.ties.may_be_awaited
                    && other.earliest_end <= absolute(first.high)
            };
            if queued || follows {
                floor_ns = floor_ns.max(other.end_ns);
            }
            if queued {
                // The device's own ticks overlap, and the span cannot have run during those.
                overlap = overlap.max(other.estimated_end - absolute(first.time));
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
        self.running.push(Running {
            ties,
            estimated_end: absolute(last.time),
            earliest_end: absolute(last.low),
            end_ns,
        });
        let error_ns = first.error_at(start, window).max(last.error_at(end, window)).max(0) as u64;
        Interval { start_ns: enqueue_ns + start as u64, end_ns, error_ns }
    }
}
