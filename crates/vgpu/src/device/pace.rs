//! How long the device rests between steps.
//!
//! A packet arrives by a plain store, so the device has to poll. It sleeps to do so: on a small
//! machine a spinning device starves the application's threads, and one that yields hands a
//! spinning waiter a whole time slice.

use std::time::Duration;

use super::Step;

/// The kernel's timer slack adds about 50 µs to any sleep.
const SHORTEST_NS: u64 = 1_000;
const LONGEST_NS: u64 = 4_000_000;
/// A rest is this fraction of the time that the device has had nothing to do.
const IDLE_DIVISOR: u64 = 32;
/// An end this near is waited for awake. Where time is kept on paper, once between two rests.
const SPIN_NS: u64 = 5_000;

#[derive(Debug, Default)]
pub struct Pace {
    /// Whether kernels execute, so that the next cannot start while the device sleeps.
    executes: bool,
    last_busy_ns: u64,
    /// The end that has been waited for awake since the last rest.
    spun_until_ns: Option<u64>,
}

impl Pace {
    pub fn new(executes: bool) -> Self {
        Self { executes, ..Self::default() }
    }

    pub fn note_activity(&mut self, now_ns: u64) {
        self.last_busy_ns = now_ns;
    }

    pub fn rest_after(&mut self, step: Step, now_ns: u64) -> Duration {
        if step.moved {
            self.note_activity(now_ns);
        }
        let due_in_ns = step.due_ns.map_or(u64::MAX, |due_ns| due_ns.saturating_sub(now_ns));
        let stays_awake = match step.due_ns {
            Some(due_ns) if due_in_ns <= SPIN_NS => {
                self.executes || *self.spun_until_ns.get_or_insert(now_ns + SPIN_NS) >= due_ns
            }
            _ => false,
        };
        if stays_awake || (step.moved && due_in_ns > SPIN_NS) || due_in_ns == 0 {
            return Duration::ZERO;
        }
        self.spun_until_ns = None;
        let idle_ns = now_ns.saturating_sub(self.last_busy_ns);
        Duration::from_nanos((idle_ns / IDLE_DIVISOR).min(due_in_ns).clamp(SHORTEST_NS, LONGEST_NS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000_000;

    #[test]
    fn an_idle_device_polls_ever_more_rarely_but_wakes_for_an_end() {
        let mut pace = Pace::default();
        let mut rest =
            |due_ns, now_ns| pace.rest_after(Step { moved: false, due_ns }, now_ns).as_nanos() as u64;
        assert_eq!([0, 320_000, SECOND].map(|now| rest(None, now)), [SHORTEST_NS, 10_000, LONGEST_NS]);
        assert_eq!(rest(Some(SECOND + 70_000), SECOND), 70_000);
    }

    #[test]
    fn a_stream_of_short_kernels_does_not_keep_the_device_spinning() {
        let mut pace = Pace::default();
        let mut rest = |now| pace.rest_after(Step { moved: true, due_ns: Some(now + 2000) }, now);
        assert_eq!([0, 2000, 4000].map(|now| rest(now).is_zero()), [true, true, false]);
    }
}
