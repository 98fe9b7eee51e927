//! What a capture lacks, in the one form that every format carries.

use std::collections::HashSet;

use wavetap_trace::settings::Traced;
use wavetap_trace::{Capture, Damage, Ending, Process};

use crate::Domain;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// A word for scripts, such as `unwritten_events` or `damage`.
    pub kind: &'static str,
    pub count: u64,
    pub description: String,
}

impl Note {
    /// Whether [`Capture::damage`] has it too.
    pub fn is_of_a_file(&self) -> bool {
        matches!(self.kind, "damage" | "newer_format")
    }
}

/// What a run traces unless it is told not to, so that a reader would take its absence for the program's.
const USUAL: [(Domain, Traced, &str); 4] = [
    (Domain::Kernel, Traced::KERNEL, "kernels"),
    (Domain::Copy, Traced::COPY, "copies"),
    (Domain::Marker, Traced::MARKER, "markers"),
    (Domain::HipRuntime, Traced::HIP_RUNTIME, "HIP calls"),
];

/// Empty for a process that ended in order, and whose every record of these domains is there and whole.
pub fn notes(process: &Process, domains: &[Domain]) -> Vec<Note> {
    let (losses, counts) = (process.losses, process.counts);
    let counted = [
        ("untraced_dispatches", losses.untraced_dispatches, "dispatches that ran without a record"),
        ("untraced_queues", losses.untraced_queues, "queues whose dispatches could not be seen"),
        ("unwritten_events", losses.unwritten_events, "records that found no room on the disk"),
        ("overwritten_events", losses.overwritten_events, "records that the flight recorder wrote over"),
        ("unfinished_calls", counts.unfinished_calls, "calls that were not seen to return"),
        ("unfinished_dispatches", counts.unfinished_dispatches, "dispatches that were not seen to finish"),
        ("unfinished_copies", counts.unfinished_copies, "copies that were not seen to finish"),
        ("untimed_dispatches", counts.untimed_dispatches, "dispatches that the GPU gave no times for"),
        ("untimed_copies", counts.untimed_copies, "copies that the GPU gave no times for"),
    ];
    let mut notes: Vec<_> = counted
        .into_iter()
        .filter(|&(_, count, _)| count > 0)
        .map(|(kind, count, what)| Note { kind, count, description: format!("{what}: {count}") })
        .collect();
    let mut once = |kind, description: String| notes.push(Note { kind, count: 1, description });
    if let Some(cause) = process.stop_error() {
        once("stopped", format!("recording stopped early: {cause}"));
    }
    if process.left_out.any() {
        once("left_out", format!("records were left out on purpose, by {}", process.left_out));
    }
    let skipped =
        USUAL.iter().filter(|(domain, traced, _)| domains.contains(domain) && !process.traced.has(*traced));
    let skipped: Vec<_> = skipped.map(|row| row.2).collect();
    if !skipped.is_empty() {
        once("not_traced", format!("these were not traced: {}", skipped.join(", ")));
    }
    match process.ending {
        Ending::Running => once("running", "the process was still running".to_owned()),
        Ending::Abrupt => once("abrupt_end", "a signal, _exit or exec ended the process".to_owned()),
        Ending::Finished => {}
    }
    notes.extend(process.damage.iter().map(of_damage));
    notes
}

/// Those that belong to no process.
pub(crate) fn of_capture(capture: &Capture) -> Vec<Note> {
    let files: HashSet<_> = capture.processes.iter().map(|process| &process.path).collect();
    let is_orphan = |damage: &&Damage| !files.contains(&damage.file);
    let nested = capture.nested.then(|| Note {
        kind: "nested_run",
        count: 1,
        description: Capture::NESTED.to_owned(),
    });
    capture.damage().filter(is_orphan).map(of_damage).chain(nested).collect()
}

fn of_damage(damage: &Damage) -> Note {
    let kind = if damage.fault.is_novelty() { "newer_format" } else { "damage" };
    Note { kind, count: damage.count, description: damage.to_string() }
}
