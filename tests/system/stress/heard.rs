//! Reads what the tool, the roctracer client and the capture heard, and holds it against the accounts.

use wavetap_tests::Outcome;
use wavetap_trace::{AgentKind, Capture, Event as Recorded, Losses, Outcome as Fate};

use super::accounts::{Accounts, COPY, Job, without};
use super::plan::{Ending, First};
use crate::tracer::trace::Event;

/// The kernels and copies that reached one listener.
fn heard_by(accounts: &Accounts, events: &[&Event], who: &str) -> Vec<Job> {
    let heard = || events.iter().filter(|it| it.name == "heard" && it.is("by", who));
    let untimed: Vec<_> = heard().filter(|it| it.is("timed", "0")).map(|it| Job::of_event(it)).collect();
    accounts.require_none("have no times", &untimed);
    let jobs: Vec<_> = heard().map(|it| Job::of_event(it)).collect();
    accounts.require_real(who, &jobs);
    jobs
}

/// What the tracer has owned up to, to its tool and on standard error.
struct Reported {
    unfinished: usize,
    dropped: usize,
    launch_calls: u64,
}

impl Reported {
    fn of(outcome: &Outcome, events: &[&Event]) -> Self {
        let losses: Vec<_> = events.iter().filter(|event| event.name == "losses").collect();
        let [losses] = losses[..] else { panic!("the tool ended {} times\n{outcome}", losses.len()) };
        let [unfinished, dropped, untimed, untraced] =
            ["unfinished", "dropped", "untimed", "untraced"].map(|key| losses.number(key) as usize);
        assert_eq!((untimed, untraced), (0, 0), "{outcome}");
        require_printed(outcome, "of their queue: ", unfinished);
        Self { unfinished, dropped, launch_calls: losses.number("launch_calls") }
    }
}

/// The number after each `label` in the tracer's lines.
fn printed<'a>(outcome: &'a Outcome, label: &'a str) -> impl Iterator<Item = usize> {
    let rests = outcome.reports().into_iter().filter_map(move |line| Some(line.split_once(label)?.1));
    rests.map(|rest| rest.split(';').next().unwrap().parse().unwrap())
}

#[track_caller]
fn require_printed(outcome: &Outcome, label: &str, count: usize) {
    assert!(count == 0 || printed(outcome, label).any(|it| it >= count), "no {label}{count}\n{outcome}");
}

/// Such a callback never returns, so what was to follow it is dropped.
fn exits_from_a_callback(events: &[&Event]) -> bool {
    events.iter().any(|event| event.name == "exit" && event.is("from", "callback"))
}

/// Only a call or a launch that overlaps the trace's end can be dropped, as those of HIP's own threads
/// may in any ending. Returns how many missing kernels and copies that excuses.
#[track_caller]
fn require_lossless(accounts: &Accounts, dropped: usize) -> usize {
    let Accounts { plan, outcome, .. } = accounts;
    assert!(dropped == 0 || plan.is_hip || plan.ending == Ending::Racing, "{dropped} dropped\n{outcome}");
    0
}

pub fn check_tool(accounts: &Accounts, events: &[&Event]) {
    let Accounts { plan, outcome, .. } = accounts;
    let [first, second, callbacks] =
        ["first", "second", "callback"].map(|who| heard_by(accounts, events, who));
    let allowed = accounts.launched(|it| !it.is("window", "closed"));
    accounts.require_none("came from a stopped context", &without(&accounts.listed(&second), &allowed));
    if plan.ending == Ending::Abrupt {
        return;
    }

    let Reported { unfinished, dropped, launch_calls } = Reported::of(outcome, events);
    let may_drop = plan.first == First::Discarding || exits_from_a_callback(events);
    let dropped = if may_drop { dropped } else { require_lossless(accounts, dropped) };
    require_printed(outcome, "records dropped: ", dropped);
    let [of_first, of_second, of_callbacks] = match plan.first {
        First::Absent => [0, dropped, 0],
        First::Lossless if plan.callbacks => [0, 0, dropped],
        First::Lossless | First::Discarding => [dropped, 0, 0],
    };
    for (key, excused) in [("waited", of_second), ("returned", of_second + unfinished)] {
        let unheard = without(&accounts.launched(|it| it.is("window", "open") && it.is(key, "1")), &second);
        assert!(unheard.len() <= excused, "{excused} lost, but {key} in a window: {unheard:?}\n{outcome}");
    }
    if plan.first != First::Absent {
        accounts.require_balance("the first context", &first, of_first, unfinished);
    }
    if plan.first != First::Absent && of_first == 0 {
        accounts.require_none("reached only the second context", &without(&second, &first));
    }
    if plan.first != First::Absent && plan.callbacks {
        accounts.require_balance("the callback", &callbacks, of_callbacks, unfinished);
    }
    if plan.calls {
        check_launch_calls(accounts, launch_calls);
    }
}

pub fn check_client(accounts: &Accounts, events: &[&Event]) {
    let (heard, outcome) = (heard_by(accounts, events, "pool"), accounts.outcome);
    if accounts.plan.ending == Ending::Abrupt {
        return;
    }
    let Reported { unfinished, dropped, .. } = Reported::of(outcome, events);
    require_lossless(accounts, dropped);
    // Only the line tells of these, and it does not name its process.
    let mut dropped: Vec<_> = printed(outcome, "of a pool's callback; records dropped: ").collect();
    dropped.retain(|_| exits_from_a_callback(events));
    let exits = Event::read_all(outcome).iter().filter(|event| exits_from_a_callback(&[event])).count();
    if dropped.is_empty() || dropped.len() < exits {
        dropped.push(0);
    }
    let own = dropped.iter().find(|&count| accounts.balances(&heard, count + unfinished));
    accounts.require_balance("the pool", &heard, *own.unwrap_or(&dropped[0]), unfinished);
}

/// What one process's file holds.
#[derive(Clone)]
pub struct Captured {
    pub finished: Vec<Job>,
    pub unfinished: Vec<Job>,
    launch_calls: u64,
}

pub fn read_capture(outcome: &Outcome, pid: u32) -> Captured {
    let capture = Capture::open(outcome.dir().join("capture")).unwrap_or_else(|e| panic!("{e}\n{outcome}"));
    assert_eq!(capture.damage().next(), None, "{outcome}");
    let own: Vec<_> = capture.processes.iter().filter(|process| process.identity.pid == pid).collect();
    let [process] = own[..] else { panic!("process {pid} has {} files\n{outcome}", own.len()) };
    assert_eq!(process.losses, Losses::default(), "{outcome}");

    let (mut finished, mut unfinished, mut launch_calls) = (Vec::new(), Vec::new(), 0);
    for event in process.events().unwrap() {
        let (name, agent, tag, fate) = match event {
            Recorded::Dispatch(it) => {
                let name = String::from_utf8_lossy(&process.kernel(it.kernel).name).into_owned();
                (name, it.agent, it.group_segment_bytes.into(), it.outcome)
            }
            Recorded::Copy(it) => {
                let from_gpu = process.agent(it.source).kind == AgentKind::Gpu;
                (COPY.into(), if from_gpu { it.source } else { it.destination }, it.bytes, it.outcome)
            }
            Recorded::Call(it) => {
                launch_calls += u64::from(process.function(it.function).name == "hipLaunchKernel");
                continue;
            }
            _ => continue,
        };
        let job = Job { name, gpu: process.agent(agent).index.into(), tag };
        assert_ne!(fate, Fate::Untimed, "{job:?}\n{outcome}");
        if fate == Fate::Unfinished { &mut unfinished } else { &mut finished }.push(job);
    }
    Captured { finished, unfinished, launch_calls }
}

pub fn check_capture(accounts: &Accounts, Captured { finished, unfinished, launch_calls }: Captured) {
    accounts.require_balance("the capture", &finished, 0, unfinished.len());
    // Unlike a tool, it names what was unfinished.
    let all = [finished, unfinished].concat();
    accounts.require_none(
        "are not in the capture",
        &without(&accounts.launched(|it| it.is("returned", "1")), &all),
    );
    check_launch_calls(accounts, launch_calls);
}

#[track_caller]
fn check_launch_calls(accounts: &Accounts, recorded: u64) {
    let (made, late) = (accounts.launch_calls, accounts.launched(|it| it.is("returned", "0")).len() as u64);
    let expected = made.saturating_sub(late)..=made;
    assert!(expected.contains(&recorded), "{recorded} launch calls of {expected:?}\n{}", accounts.outcome);
}
