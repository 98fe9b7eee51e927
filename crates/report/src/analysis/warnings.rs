//! What a capture lacks, counted and in words.

use std::collections::BTreeSet;

use wavetap_trace::settings::Traced;
use wavetap_trace::{Capture, Ending, Fault, Process, Status};

use crate::names::{MOST_NAMES, OTHER_NAMES};
use crate::units::{count, counted};
use crate::{Losses, Report};

/// A job may have thousands of processes that all have the same trouble.
const MOST_OF_A_KIND: usize = 10;

pub fn losses(capture: &Capture, unfinished: u64) -> Losses {
    let mut lost = wavetap_trace::Losses::default();
    capture.processes.iter().for_each(|process| lost += process.losses);
    let counts = capture.processes.iter().map(|process| process.counts);
    Losses {
        unfinished,
        untimed: counts.map(|counts| counts.untimed_dispatches + counts.untimed_copies).sum(),
        untraced_dispatches: lost.untraced_dispatches,
        untraced_queues: lost.untraced_queues,
        unwritten_events: lost.unwritten_events,
        overwritten_events: lost.overwritten_events,
        damaged_places: capture.damage().map(|damage| damage.count).sum(),
    }
}

/// Workers that end by `_exit`, and threads that are in a call at exit, are usual and lose no GPU work.
pub fn is_incomplete(capture: &Capture) -> bool {
    let lacks_work = |Process { losses, counts, .. }: &Process| {
        let lost = [losses.untraced_dispatches, losses.untraced_queues, losses.unwritten_events];
        let without_times = [
            counts.unfinished_dispatches,
            counts.unfinished_copies,
            counts.untimed_dispatches,
            counts.untimed_copies,
        ];
        lost.into_iter().chain(without_times).any(|count| count > 0)
    };
    let broke_off = |it: &Process| {
        it.stop_cause.is_some()
            || it.ending == Ending::Running
            || it.status.is_some_and(|status| status != Status::Code(0))
    };
    capture.processes.iter().any(|process| lacks_work(process) || broke_off(process))
        || capture.damage().any(|damage| damage.fault != Fault::UnknownField)
}

pub fn of(capture: &Capture, report: &Report, too_many_names: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if capture.nested {
        lines.push(Capture::NESTED.into());
    } else if report.events == 0 {
        lines.push(
            "the capture has no events: the program never started HIP or HSA, or nothing was recorded".into(),
        );
    }
    lines.extend(first_few(capture.processes.iter().filter_map(fate)));
    lines.extend(holes(capture));
    for (kind, name, missing) in
        [(Traced::KERNEL, "kernels", "findings"), (Traced::COPY, "copies", "idle gaps")]
    {
        if capture.processes.iter().any(|process| !process.traced.has(kind)) {
            lines.push(format!(
                "{name} were not traced: idle time may be overstated, and no {missing} are looked for"
            ));
        }
    }
    lines.extend(first_few(capture.damage().map(ToString::to_string)));
    let lost = report.losses;
    let event = ("event", "events");
    for (number, (one, many), what) in [
        (lost.unfinished, event, "still in flight at the end, and in no table of times"),
        (
            lost.untimed,
            ("kernel or copy", "kernels or copies"),
            "without GPU times, and counted as idle time",
        ),
        (lost.untraced_dispatches, ("dispatch", "dispatches"), "passed to the GPU without a record"),
        (lost.untraced_queues, ("queue", "queues"), "could not be traced"),
        (lost.unwritten_events, event, "could not be written"),
        (lost.overwritten_events, event, "overwritten by the flight recorder"),
    ] {
        lines.extend((number > 0).then(|| format!("{} {what}", counted(number, one, many))));
    }
    if too_many_names {
        let most = count(MOST_NAMES as u64);
        lines.push(format!("names beyond the first {most} of a kind are summed as {OTHER_NAMES}"));
    }
    lines
}

/// One line for each way in which processes were told to leave things out.
fn holes(capture: &Capture) -> BTreeSet<String> {
    let all = capture.processes.iter().map(|process| process.left_out).filter(|left_out| left_out.any());
    all.map(|left_out| {
        let missing = if left_out.filter { "findings" } else { "idle gaps" };
        format!(
            "the trace has holes ({left_out}): idle time may be overstated, and no {missing} are looked for"
        )
    })
    .collect()
}

fn first_few(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    if lines.len() > MOST_OF_A_KIND {
        let more = lines.drain(MOST_OF_A_KIND..).count();
        lines.push(format!("and {} more like that", count(more as u64)));
    }
    lines
}

fn fate(process: &Process) -> Option<String> {
    let fate = match (process.stop_error(), process.ending, process.status) {
        (Some(cause), ..) => format!("stopped recording early: {cause}"),
        (_, Ending::Running, _) => "is still running".into(),
        (.., Some(Status::Signal(signal))) => format!("was ended by signal {signal}"),
        (.., Some(Status::Code(code @ 1..))) => format!("exited with status {code}"),
        // Shells and launchers end by `exec` all the time, and have nothing to lose.
        (_, Ending::Abrupt, _) if process.counts.events() > 0 => "ended by a signal, _exit or exec".into(),
        _ => return None,
    };
    let program = String::from_utf8_lossy(process.identity.program());
    Some(format!("process {} ({program}) {fate}", process.identity.pid))
}
