//! What one process gave its GPUs, by the device's log and the program's ledger, and whether a
//! tracer's account agrees.

use std::collections::BTreeMap;

use wavetap_tests::{Kind, Outcome, TruthRow};

use super::plan::{Ending, Plan, Tracer};
use crate::tracer::trace::Event;

pub const COPY: &str = "copy";
/// The kernel whose queue is destroyed under it.
const DOOMED: &str = "doomed.kd";
const HIPS_OWN: &str = "__amd_rocclr_";

/// A kernel or a copy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Job {
    pub name: String,
    pub gpu: u64,
    /// A copy's size. For a kernel, the program's number for it, which the device does not log.
    pub tag: u64,
}

impl Job {
    pub fn of_event(event: &Event) -> Self {
        Self { name: event.text("name").into(), gpu: event.number("gpu"), tag: event.number("tag") }
    }

    /// `None` for what ROCr does for itself, through none of its own functions.
    fn of_row(row: &TruthRow) -> Option<Self> {
        let (name, tag) = match row.kind {
            Kind::Dispatch if !row.name.is_empty() => (row.name.as_str(), 0),
            Kind::Copy if row.detail % 2 == 1 => (COPY, row.detail),
            _ => return None,
        };
        Some(Self { name: name.into(), gpu: row.gpu.into(), tag })
    }

    fn as_logged(&self) -> Self {
        Self { tag: if self.name == COPY { self.tag } else { 0 }, ..self.clone() }
    }
}

/// Those of `jobs` that are left when each of `others` has cancelled one.
pub fn without(jobs: &[Job], others: &[Job]) -> Vec<Job> {
    let mut counts = BTreeMap::<_, usize>::new();
    others.iter().for_each(|job| *counts.entry(job).or_default() += 1);
    let is_left =
        |job: &&Job| counts.get_mut(*job).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
    jobs.iter().filter(is_left).cloned().collect()
}

fn as_logged(jobs: &[Job]) -> Vec<Job> {
    jobs.iter().map(Job::as_logged).collect()
}

pub struct Accounts<'a> {
    pub plan: &'a Plan,
    pub outcome: &'a Outcome,
    pub launch_calls: u64,
    tracer: Tracer,
    ledger: Vec<&'a Event>,
    ran: Vec<Job>,
    /// HIP's own kernels, and the copies that it gave to an engine.
    unlisted: Vec<Job>,
}

impl<'a> Accounts<'a> {
    pub fn new(plan: &'a Plan, tracer: Tracer, outcome: &'a Outcome, pid: u32, events: &[&'a Event]) -> Self {
        let ledger = events.iter().copied().filter(|event| event.name == "launched").collect();
        let closing = events.iter().find(|event| event.name == "ledger");
        let launch_calls = closing.unwrap_or_else(|| panic!("no ledger\n{outcome}")).number("launch_calls");
        let mut ran: Vec<_> =
            outcome.truth().iter().filter(|row| row.pid == pid).filter_map(Job::of_row).collect();
        // To a roctracer client, HIP's own kernels are copies, and this one does not ask for those.
        ran.retain(|job| tracer != Tracer::Roctracer || !job.name.starts_with(HIPS_OWN));
        let unlisted = ran.iter().filter(|job| !is_listed(plan, job)).cloned().collect();
        let accounts = Self { plan, outcome, launch_calls, tracer, ledger, ran, unlisted };

        let launched = as_logged(&accounts.launched(|_| true));
        accounts.require_none("ran unlaunched", &without(&accounts.listed(&accounts.ran), &launched));
        let due = accounts.launched(|it| match plan.ending {
            Ending::Abrupt => it.is("waited", "1"),
            _ => !it.is("name", DOOMED),
        });
        accounts.require_none("never ran", &without(&as_logged(&due), &accounts.ran));
        accounts
    }

    /// All that ran, and all that was launched and never did.
    pub fn total(&self) -> usize {
        self.ledger.len() + self.unlisted.len()
    }

    pub fn launched(&self, wanted: impl Fn(&Event) -> bool) -> Vec<Job> {
        let jobs: Vec<_> = self.ledger.iter().filter(|it| wanted(it)).map(|it| Job::of_event(it)).collect();
        if self.tracer == Tracer::Roctracer { as_logged(&jobs) } else { jobs }
    }

    /// Those of a kind that the ledger lists.
    pub fn listed(&self, jobs: &[Job]) -> Vec<Job> {
        jobs.iter().filter(|job| is_listed(self.plan, job)).cloned().collect()
    }

    #[track_caller]
    pub fn require_none(&self, what: &str, jobs: &[Job]) {
        let some = &jobs[..jobs.len().min(10)];
        assert!(jobs.is_empty(), "{} {what}, such as {some:?}\n{}", jobs.len(), self.outcome);
    }

    /// Nothing is recorded as finished that did not run, and nothing twice.
    #[track_caller]
    pub fn require_real(&self, who: &str, finished: &[Job]) {
        self.require_none(&format!("of {who}'s never ran"), &without(&as_logged(finished), &self.ran));
        let unlaunched = without(&self.listed(finished), &self.launched(|_| true));
        self.require_none(&format!("of {who}'s were not launched, or came twice"), &unlaunched);
    }

    pub fn balances(&self, finished: &[Job], lost: usize) -> bool {
        // A launch that had not returned when the trace began to end may be no part of it.
        let late = self.launched(|it| it.is("returned", "0"));
        let unheard = without(&self.launched(|_| true), finished);
        let late_and_unheard = unheard.len() - without(&unheard, &late).len();
        self.total().checked_sub(finished.len() + lost).is_some_and(|missing| missing <= late_and_unheard)
    }

    /// For a listener that ran all along: its records and the losses reported make up the total.
    #[track_caller]
    pub fn require_balance(&self, who: &str, finished: &[Job], dropped: usize, unfinished: usize) {
        self.require_real(who, finished);
        let sums = format!(
            "{who} has {} records, {dropped} dropped and {unfinished} unfinished, of {}\n{}",
            finished.len(),
            self.total(),
            self.outcome
        );
        assert!(self.balances(finished, dropped + unfinished), "{sums}");

        let unwaited = self.launched(|it| it.is("waited", "0"));
        assert!(unfinished <= unwaited.len(), "only {} were not waited for, but {sums}", unwaited.len());
        if dropped == 0 {
            let waited = self.launched(|it| it.is("waited", "1"));
            self.require_none(&format!("were waited for, and {who} lacks them"), &without(&waited, finished));
            let doomed: Vec<_> = self.ran.iter().filter(|job| job.name == DOOMED).cloned().collect();
            let owed = [doomed, self.unlisted.clone()].concat();
            self.require_none(&format!("ran, and {who} lacks them"), &without(&owed, &as_logged(finished)));
        }
    }
}

fn is_listed(plan: &Plan, job: &Job) -> bool {
    !(plan.is_hip && (job.name == COPY || job.name.starts_with(HIPS_OWN)))
}
