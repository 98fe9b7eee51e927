//! `wavetap run --on-fault`: adds the host's side, from the capture, to the report of a GPU fault.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::{Command, ExitStatus};

use wavetap_export::Stacks;
use wavetap_inspect::fault::{self, Fault};
use wavetap_trace::{Dispatch, Event, Outcome, Process};

use super::Session;
use super::summary::{duration, printable};
use crate::error::Error;

/// Runs `command` to its end, and gives its pid too.
pub fn watch(session: &Session, command: &mut Command) -> Result<(u32, ExitStatus), Error> {
    // A closed standard error must not change how the command ends.
    let say = |text: String| _ = write!(io::stderr(), "wavetap: {text}");
    let mut report = |fault: &Fault| {
        let launch = launched_by(session, fault).unwrap_or_else(|cause| format!("unknown: {cause}\n"));
        say(format!("{fault}  launched by  {launch}"));
    };
    let ending = session
        .signals()
        .debug(command, false, |command, relay| fault::watch(command, relay, &mut report))?;
    // The summary says so if no GPU was used.
    if let Some(trouble) = ending.trouble.filter(|it| !matches!(it, wavetap_inspect::Error::NoGpuUsed)) {
        say(format!("faults were not watched for: {trouble}\n"));
    }
    Ok((ending.pid, ending.status))
}

fn launched_by(session: &Session, fault: &Fault) -> Result<String, String> {
    let capture = session.capture().map_err(|cause| cause.to_string())?;
    // A process has a capture for each program that it executes.
    let same_pid = capture.processes.iter().filter(|process| process.identity.pid == fault.pid);
    let process =
        same_pid.max_by_key(|process| process.identity.start_ns).ok_or("the process is not traced")?;
    let launches = launches(process, fault).map_err(|cause| cause.to_string())?;
    if launches.is_empty() {
        return Err("the launch is not in the trace".into());
    }
    let stacks = Stacks::new(process);
    let each: Vec<_> = launches.iter().map(|launch| describe(process, &stacks, launch)).collect();
    Ok(each.join("  or by        "))
}

/// Those that may be the faulting one: more than one only if several queues run the kernel alike.
///
/// A launch that has finished may not be recorded so yet, so they are counted from the latest.
fn launches(process: &Process, fault: &Fault) -> Result<Vec<Dispatch>, wavetap_trace::Error> {
    let Some(packet) = &fault.dispatch else { return Ok(Vec::new()) };
    let mut queues = BTreeMap::<u64, Vec<Dispatch>>::new();
    for event in process.events()? {
        if let Event::Dispatch(it) = event
            && process.kernel(it.kernel).object == packet.kernel_descriptor
            && (it.outcome == Outcome::Unfinished || queues.contains_key(&it.queue))
        {
            queues.entry(it.queue).or_default().push(it);
        }
    }
    let of_queue = |mut launches: Vec<Dispatch>| {
        launches.sort_by_key(|it| it.id);
        launches.into_iter().nth_back(fault.later_launches)
    };
    let fits = |it: &Dispatch| it.outcome == Outcome::Unfinished && it.grid == packet.grid_size;
    Ok(queues.into_values().filter_map(of_queue).filter(fits).collect())
}

fn describe(process: &Process, stacks: &Stacks<'_>, launch: &Dispatch) -> String {
    let origin = launch.origin;
    let call = origin.call.map_or("a packet".into(), |call| printable(&process.function(call.function).name));
    let since = duration(origin.enqueue_ns.saturating_sub(process.identity.start_ns) as f64);
    let range = origin.range.map(|range| printable(&String::from_utf8_lossy(process.text(range.text))));
    let range = range.map(|text| format!(", in the range {text}")).unwrap_or_default();
    let mut text = format!(
        "{call} on thread {}, stream {}, {since} into the trace{range} (dispatch id {})\n",
        origin.thread, origin.stream, launch.id
    );
    for frame in origin.call.and_then(|call| call.stack).into_iter().flat_map(|stack| stacks.frames(stack)) {
        text += &format!("{:17}{}\n", "", printable(&frame.to_string()));
    }
    text
}
