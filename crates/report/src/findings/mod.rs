//! Patterns that waste time. Detectors follow one process and gather evidence; what costs enough
//! there is summed over the processes and put into words.

mod evidence;
mod idle;
mod launches;
mod memory;
mod waits;
mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wavetap_trace::settings::Traced;
use wavetap_trace::{Call, Marker, Origin, Process};

use self::evidence::Evidence;
use crate::analysis::Place;
use crate::names::{NameId, Names};
use crate::role::CallRole;
use crate::{Finding, FindingKind};

/// A finding must cost its process this long, and this share of its active time.
const LEAST_COST_NS: u64 = 1_000_000;
const LEAST_SHARE: f64 = 0.02;
/// What takes less than this is the overhead of launching. What takes longer is work, or a gap.
const BRIEF_NS: u64 = 200_000;

/// A timed kernel or copy.
pub struct Work<'a> {
    pub name: NameId,
    pub start_ns: u64,
    pub end_ns: u64,
    pub is_copy: bool,
    pub from_graph: bool,
    pub origin: &'a Origin,
}

/// Events must come in the order of their starts.
#[derive(Debug, Default)]
pub struct Detectors {
    idle: idle::Idle,
    launches: launches::Launches,
    memory: memory::Memory,
    waits: waits::Waits,
}

impl Detectors {
    /// Comes before each event, with its start.
    pub fn advance(&mut self, now_ns: u64) {
        self.memory.advance(now_ns);
    }

    pub fn call(&mut self, call: &Call, end_ns: u64, name: NameId, role: CallRole, is_active: bool) {
        self.idle.call(call, end_ns, name);
        self.waits.call(call, end_ns, name, role);
        if is_active {
            self.memory.call(call, end_ns, name, role);
        }
    }

    pub fn range(&mut self, range: &Marker, name: NameId) {
        self.idle.range(range, name);
    }

    /// The GPU has work whose times aren't known, so it may be busy when it seems idle.
    pub fn unseen_work(&mut self, for_good: bool) {
        self.idle.go_blind(for_good);
    }

    /// The gap before some work is charged to one finding at most.
    pub fn work(&mut self, work: &Work<'_>) {
        let gap_ns = self.idle.gap_before(work);
        let mut charged = false;
        if !work.is_copy {
            self.memory.kernel(work);
            let follows = self.waits.kernel(work, gap_ns);
            let in_stretch = self.launches.kernel(work, gap_ns, follows != waits::Follows::NoWait);
            charged = in_stretch || follows == waits::Follows::NeedlessWait;
        }
        self.idle.work(work, if charged { 0 } else { gap_ns });
    }
}

#[derive(Debug, Default)]
struct Sum {
    evidence: Evidence,
    processes: Vec<usize>,
    active_ns: u64,
}

#[derive(Debug, Default)]
pub struct Findings(BTreeMap<FindingKind, Sum>);

impl Findings {
    /// Every cost is time in which no kernel was seen to run, so work that went unseen voids it.
    pub fn add(&mut self, detectors: Detectors, process: &Process, place: Place, active_ns: u64) {
        if process.left_out.filter || !process.traced.has(Traced::KERNEL) {
            return;
        }
        let lost = process.losses;
        let is_whole = !process.left_out.any()
            && process.traced.has(Traced::COPY)
            && lost.untraced_dispatches == 0
            && lost.untraced_queues == 0;
        let Detectors { idle, launches, memory, waits } = detectors;
        let least_ns = LEAST_COST_NS.max((LEAST_SHARE * active_ns as f64) as u64);
        let (mut gaps, memory) = (idle.finish().only_if(is_whole), memory.finish());
        for (_, evidence) in memory.iter().filter(|(_, evidence)| evidence.cost_ns >= least_ns) {
            gaps.discount(&evidence.causes);
        }
        let others = [
            (FindingKind::IdleGaps, gaps),
            (FindingKind::LaunchBound, launches.finish()),
            (FindingKind::NeedlessSync, waits.finish()),
        ];
        for (kind, evidence) in memory.into_iter().chain(others).filter(|it| it.1.cost_ns >= least_ns) {
            let sum = self.0.entry(kind).or_default();
            sum.evidence.absorb(evidence.placed(place));
            sum.processes.push(place.process);
            sum.active_ns = sum.active_ns.saturating_add(active_ns);
        }
    }

    pub fn explain(&self, names: &Names) -> Vec<Finding> {
        let mut findings: Vec<_> =
            self.0.iter().map(|(&kind, sum)| words::explain(kind, sum, names)).collect();
        findings.sort_by_key(|finding| Reverse(finding.cost_ns));
        findings
    }
}
