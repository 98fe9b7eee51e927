//! Gaps in which none of a process's GPUs works, and what the thread that ended each was doing.
//!
//! A gap's length is known only at its end, so each thread keeps a running account of the gap that
//! may be open. A call or range enters the account once it is over: by then all work that started
//! during it has been seen.

use rustc_hash::FxHashMap;
use wavetap_trace::{Call, Marker};

use super::evidence::{Blame, Evidence};
use super::{BRIEF_NS, Work};
use crate::names::NameId;

const DEEPEST: usize = 1 << 10;

#[derive(Clone, Copy, Debug)]
struct Interval {
    name: NameId,
    start_ns: u64,
    end_ns: u64,
}

impl Interval {
    fn within(self, from_ns: u64, to_ns: u64) -> u64 {
        self.end_ns.min(to_ns).saturating_sub(self.start_ns.max(from_ns))
    }
}

#[derive(Debug, Default)]
struct Thread {
    /// Its latest outermost call.
    call: Option<Interval>,
    ranges: Vec<Interval>,
    /// When the gap of the account began.
    account_ns: u64,
    in_calls: Blame,
    in_ranges: Blame,
}

impl Thread {
    /// Closes what had ended by `now_ns`, for a gap that began at `idle_ns`.
    fn settle(&mut self, idle_ns: u64, now_ns: u64) {
        if self.account_ns != idle_ns {
            self.account_ns = idle_ns;
            self.in_calls.clear();
            self.in_ranges.clear();
        }
        if let Some(call) = self.call.take_if(|call| call.end_ns <= now_ns) {
            self.in_calls.add(call.name, call.within(idle_ns, now_ns));
        }
        while let Some(range) = self.ranges.pop_if(|range| range.end_ns <= now_ns) {
            self.in_ranges.add(range.name, range.within(idle_ns, now_ns));
        }
    }

    /// The innermost range that fills half of the gap. Of those that do, it fills the least.
    fn range_of(&self, from_ns: u64, to_ns: u64) -> Option<(NameId, u64)> {
        let open = self.ranges.iter().rev().map(|range| (range.name, range.within(from_ns, to_ns)));
        let all = self.in_ranges.iter().chain(open);
        let (name, ns) = all.filter(|&(_, ns)| ns >= (to_ns - from_ns) / 2).min_by_key(|&(_, ns)| ns)?;
        Some((name, ns.min(to_ns - from_ns)))
    }
}

#[derive(Debug, Default)]
pub struct Idle {
    /// The latest end of any work so far.
    since_ns: Option<u64>,
    /// Work that wasn't timed may fill the next gap, or every one.
    blind: bool,
    blind_for_good: bool,
    threads: FxHashMap<u32, Thread>,
    evidence: Evidence,
}

impl Idle {
    fn thread(&mut self, id: u32, now_ns: u64) -> &mut Thread {
        let thread = self.threads.entry(id).or_default();
        thread.settle(self.since_ns.unwrap_or(u64::MAX), now_ns);
        thread
    }

    pub fn call(&mut self, call: &Call, end_ns: u64, name: NameId) {
        let start_ns = call.start_ns;
        self.thread(call.thread, start_ns).call.get_or_insert(Interval { name, start_ns, end_ns });
    }

    pub fn range(&mut self, range: &Marker, name: NameId) {
        let ranges = &mut self.thread(range.thread, range.start_ns).ranges;
        ranges.truncate(DEEPEST);
        ranges.push(Interval { name, start_ns: range.start_ns, end_ns: range.end_ns.unwrap_or(u64::MAX) });
    }

    pub fn go_blind(&mut self, for_good: bool) {
        (self.blind, self.blind_for_good) = (true, self.blind_for_good || for_good);
    }

    pub fn gap_before(&self, work: &Work<'_>) -> u64 {
        self.since_ns.filter(|_| !self.blind).map_or(0, |since_ns| work.start_ns.saturating_sub(since_ns))
    }

    pub fn work(&mut self, work: &Work<'_>, gap_ns: u64) {
        if gap_ns >= BRIEF_NS {
            let (from_ns, to_ns) = (work.start_ns - gap_ns, work.start_ns);
            self.evidence.add(1, 0, gap_ns, (from_ns, to_ns));
            let thread = self.threads.entry(work.origin.thread).or_default();
            thread.settle(from_ns, to_ns);
            self.evidence.causes.absorb(&thread.in_calls);
            if let Some(call) = thread.call {
                self.evidence.causes.add(call.name, call.within(from_ns, to_ns));
            }
            if let Some((name, ns)) = thread.range_of(from_ns, to_ns) {
                self.evidence.ranges.add(name, ns);
            }
        }
        self.blind = self.blind_for_good;
        self.since_ns = self.since_ns.max(Some(work.end_ns));
    }

    pub fn finish(self) -> Evidence {
        self.evidence
    }
}
