//! The table of a run's kernels, and a line for everything that the table lacks.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use wavetap_trace::selection::LeftOut;
use wavetap_trace::settings::Traced;
use wavetap_trace::{Capture, Ending, Error, Event, Losses, Outcome, Process, Status};

/// How many calls, kernels and copies in flight are named for each process.
const MOST_NAMED: usize = 8;

const NOT_HOOKED: &str = "no GPU runtime was hooked, so nothing was traced: the command never started HIP or \
                          HSA, found no GPU (try --virtual-gpu), or dropped LD_PRELOAD";

const NO_GPU: &str =
    "no GPU was used; if the runtime found none, `wavetap doctor PROGRAM` looks for the cause";

/// A line for when a count of no kernels says nothing of the program's kernels.
pub fn why_no_kernels(capture: &Capture) -> Option<&'static str> {
    let processes = &capture.processes;
    // A process describes its GPUs once it uses one.
    let is_unused = |it: &Process| it.agents().is_empty() && it.counts.dispatches == 0 && !it.left_out.any();
    if processes.is_empty() {
        None
    } else if processes.iter().all(|process| !process.traced.has(Traced::KERNEL)) {
        Some("kernels were not traced")
    } else {
        processes.iter().all(is_unused).then_some(NO_GPU)
    }
}

#[derive(Debug, Default)]
pub struct Summary {
    processes: usize,
    /// By symbol: a kernel has another id in each process and on each GPU.
    kernels: BTreeMap<Vec<u8>, Sum>,
    losses: Losses,
    left_out: LeftOut,
    unfinished_dispatches: u64,
    untimed_dispatches: u64,
    unfinished_copies: u64,
    untimed_copies: u64,
    /// What is wrong with single processes.
    notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    count: u64,
    timed: u64,
    total_ns: u64,
}

impl Sum {
    fn plus(self, other: Self) -> Self {
        let total_ns = self.total_ns.saturating_add(other.total_ns);
        Self { count: self.count + other.count, timed: self.timed + other.timed, total_ns }
    }
}

impl Summary {
    pub fn new(capture: &Capture) -> Result<Self, Error> {
        let mut summary = Self { processes: capture.processes.len(), ..Self::default() };
        capture.processes.iter().try_for_each(|process| summary.add(process))?;
        summary.notes.extend(capture.nested.then(|| Capture::NESTED.to_owned()));
        summary.notes.extend(why_no_kernels(capture).map(String::from));
        summary.notes.extend(capture.damage().map(|damage| printable(&damage.to_string())));
        Ok(summary)
    }

    fn add(&mut self, process: &Process) -> Result<(), Error> {
        let mut sums = vec![Sum::default(); process.kernels().len()];
        let mut in_flight = Vec::new();
        for event in process.events()? {
            if event.in_flight() {
                in_flight.extend((in_flight.len() < MOST_NAMED).then(|| describe(process, &event)).flatten());
            }
            if let Event::Dispatch(dispatch) = event
                && dispatch.outcome != Outcome::Unfinished
            {
                let (sum, time) = (&mut sums[dispatch.kernel.index()], dispatch.outcome.time());
                let total_ns = time.map_or(0, |time| time.end_ns - time.start_ns);
                *sum = sum.plus(Sum { count: 1, timed: time.is_some().into(), total_ns });
            }
        }
        for (kernel, more) in process.kernels().iter().zip(sums).filter(|(_, sum)| sum.count > 0) {
            let sum = self.kernels.entry(kernel.name.clone()).or_default();
            *sum = sum.plus(more);
        }

        let counts = process.counts;
        self.losses += process.losses;
        self.left_out = self.left_out.union(process.left_out);
        self.untimed_dispatches += counts.untimed_dispatches;
        self.untimed_copies += counts.untimed_copies;
        self.unfinished_dispatches += counts.unfinished_dispatches;
        self.unfinished_copies += counts.unfinished_copies;
        let name = format!("process {} ({})", process.identity.pid, text(process.identity.program()));
        if let Some(cause) = process.stop_error() {
            // What seems in flight was so when the file stopped, which says nothing of the process's end.
            self.notes.push(format!("the capture of {name} stopped early: {cause}"));
        } else if let Some(fate) = fate(process) {
            let all = counts.unfinished_calls + counts.unfinished_dispatches + counts.unfinished_copies;
            let more = all.saturating_sub(in_flight.len() as u64);
            in_flight.extend((more > 0).then(|| format!("and {more} more")));
            self.notes.push(match in_flight.is_empty() {
                true => format!("{name} {fate}, with nothing in flight"),
                false => format!("{name} {fate}, with these in flight:\n  {}", in_flight.join("\n  ")),
            });
        }
        Ok(())
    }

    fn write_table(&self, out: &mut fmt::Formatter<'_>, all: Sum) -> fmt::Result {
        let mut kernels: Vec<_> = self.kernels.iter().collect();
        kernels.sort_by_key(|(_, sum)| Reverse(sum.total_ns));
        let mut rows = vec![(["count", "total", "mean", "share"].map(String::from), "kernel".to_owned())];
        rows.extend(kernels.into_iter().map(|(symbol, sum)| (figures(*sum, all), kernel_name(symbol))));

        // The name comes last and is never cut: a template's can fill several lines.
        let widths = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row.0[column].len()).max().unwrap_or(0));
        for (figures, name) in rows {
            for (figure, width) in figures.iter().zip(widths) {
                write!(out, "  {figure:>width$}")?;
            }
            writeln!(out, "  {name}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.processes == 0 {
            if self.notes.is_empty() {
                writeln!(out, "wavetap: {NOT_HOOKED}")?;
            }
            return self.notes.iter().try_for_each(|note| writeln!(out, "wavetap: {note}"));
        }
        let all = self.kernels.values().copied().fold(Sum::default(), Sum::plus);
        let dispatches = counted(all.count, "kernel dispatch", "kernel dispatches");
        writeln!(out, "wavetap: {dispatches} in {}", counted(self.processes as u64, "process", "processes"))?;
        if all.count > 0 {
            self.write_table(out, all)?;
        }

        if self.left_out.any() {
            writeln!(
                out,
                "wavetap: the trace is limited by {}; work outside it is not counted",
                self.left_out
            )?;
        }
        let lost = self.losses;
        let (dispatch, copy, event) = (("dispatch", "dispatches"), ("copy", "copies"), ("event", "events"));
        let (unfinished, untimed) =
            ("in flight when the queue or the capture ended", "counted, but the GPU gave no times");
        for (count, kind, (one, many), meaning) in [
            (self.unfinished_dispatches, "unfinished", dispatch, unfinished),
            (self.unfinished_copies, "unfinished", copy, unfinished),
            (self.untimed_dispatches, "untimed", dispatch, untimed),
            (self.untimed_copies, "untimed", copy, untimed),
            (lost.untraced_dispatches, "untraced", dispatch, "passed to the GPU without a record"),
            (lost.untraced_queues, "untraced", ("queue", "queues"), "written to behind the runtime's back"),
            (lost.unwritten_events, "unwritten", event, "the capture could not grow"),
            (lost.overwritten_events, "overwritten", event, "older than what --last keeps"),
        ] {
            if count > 0 {
                writeln!(out, "wavetap: {count} {kind} {}: {meaning}", if count == 1 { one } else { many })?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "wavetap: {note}"))
    }
}

/// `None` for a process that ended in order.
fn fate(process: &Process) -> Option<String> {
    Some(match (process.ending, process.status) {
        (Ending::Finished, _) => return None,
        (Ending::Running, _) => "is still running".into(),
        (Ending::Abrupt, Some(Status::Signal(signal))) => format!("died of signal {signal}"),
        (Ending::Abrupt, Some(Status::Code(_))) => "ended by _exit or exec".into(),
        (Ending::Abrupt, None) => "ended by a signal, _exit or exec".into(),
    })
}

/// A call, a kernel or a copy that was in flight.
fn describe(process: &Process, event: &Event) -> Option<String> {
    let (what, thread) = match event {
        Event::Call(call) => {
            (format!("call {}", printable(&process.function(call.function).name)), call.thread)
        }
        Event::Dispatch(it) => {
            let name = kernel_name(&process.kernel(it.kernel).name);
            let agent = process.agent(it.agent);
            let device = agent.hip_device.filter(|&device| device != agent.index);
            let device = device.map(|device| format!(" (HIP device {device})")).unwrap_or_default();
            (format!("kernel {name} on GPU {}{device}", agent.index), it.origin.thread)
        }
        Event::Copy(copy) => (format!("copy of {} bytes", copy.bytes), copy.origin.thread),
        _ => return None,
    };
    let since = event.start_ns().saturating_sub(process.identity.start_ns);
    Some(format!("{what}, from thread {thread}, {} into the trace", duration(since as f64)))
}

fn text(bytes: &[u8]) -> String {
    printable(&String::from_utf8_lossy(bytes))
}

fn figures(sum: Sum, all: Sum) -> [String; 4] {
    if sum.timed == 0 {
        return [sum.count.to_string(), "-".into(), "-".into(), "-".into()];
    }
    let total = sum.total_ns as f64;
    let share = 100.0 * total / all.total_ns.max(1) as f64;
    [sum.count.to_string(), duration(total), duration(total / sum.timed as f64), format!("{share:.1}%")]
}

pub(super) fn duration(ns: f64) -> String {
    // The limits are where two decimals round up to the next unit.
    match ns {
        ..999.5 => format!("{ns:.0} ns"),
        ..999.995e3 => format!("{:.2} us", ns / 1e3),
        ..999.995e6 => format!("{:.2} ms", ns / 1e6),
        _ => format!("{:.2} s", ns / 1e9),
    }
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn kernel_name(symbol: &[u8]) -> String {
    let name = symbol.strip_suffix(b".kd").unwrap_or(symbol);
    if name.is_empty() {
        return "(unnamed)".into();
    }
    let demangled = wavetap_demangle::signature(name);
    printable(&demangled.unwrap_or_else(|| String::from_utf8_lossy(name).into_owned()))
}

/// A name is the traced program's to choose, and must not steer the terminal.
pub(super) fn printable(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    use wavetap_trace::settings::Settings;
    use wavetap_trace::{Builder, Call, Dispatch, Domain, GpuTime, Identity, Kernel};

    /// Each process has dispatches of named kernels, and `more` ends it.
    fn lines(processes: &[&[(&str, Outcome)]], more: impl Fn(Builder)) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (pid, dispatches) in (1..).zip(processes) {
            let identity = Identity { pid, command: vec![b"/bin/app".to_vec()], ..Identity::default() };
            let mut process = Builder::new(folder.path(), &identity).unwrap();
            for &(name, outcome) in *dispatches {
                let kernel = process.kernel(Kernel { name: name.into(), ..Kernel::default() });
                process.add(Event::Dispatch(Dispatch { kernel, outcome, ..Dispatch::default() }));
            }
            more(process);
        }
        let summary = Summary::new(&Capture::open(folder.path()).unwrap()).unwrap();
        summary.to_string().lines().map(String::from).collect()
    }

    fn took(ns: u64) -> Outcome {
        Outcome::Timed(GpuTime { start_ns: 10, end_ns: 10 + ns, error_ns: 1 })
    }

    #[test]
    fn processes_add_up_by_kernel_with_the_longest_first_and_untimed_dispatches_out_of_the_mean() {
        let a = ("_Z1aPi.kd", took(500));
        let first = [a, a, a, ("b.kd", took(4000)), ("c.kd", Outcome::Untimed)];
        let second = [("b.kd", took(2000)), ("b.kd", Outcome::Untimed)];
        let expected = [
            "wavetap: 7 kernel dispatches in 2 processes",
            "  count    total     mean  share  kernel",
            "      3  6.00 us  3.00 us  80.0%  b",
            "      3  1.50 us   500 ns  20.0%  a(int*)",
            "      1        -        -      -  c",
            "wavetap: 2 untimed dispatches: counted, but the GPU gave no times",
        ];
        assert_eq!(lines(&[&first, &second], Builder::finish), expected);
    }

    #[test]
    fn every_kind_of_loss_gets_one_line() {
        let stuck: &[_] = &[("k", Outcome::Unfinished)];
        let lines = lines(&[stuck, stuck], |process| {
            process.writer().set_untraced(2, 3);
            process.writer().count_unwritten(4);
            process.finish();
        });
        let counts: Vec<_> = lines[1..].iter().map(|line| line.split(": ").nth(1).unwrap()).collect();
        assert_eq!(
            counts,
            ["2 unfinished dispatches", "4 untraced dispatches", "6 untraced queues", "8 unwritten events"]
        );
    }

    #[test]
    fn a_process_that_died_is_named_with_what_it_had_in_flight() {
        let lines = lines(&[&[("stuck.kd", Outcome::Unfinished)]], |mut process| {
            let function = process.function(Domain::HipRuntime, "hipDeviceSynchronize");
            process.add(Event::Call(Call { function, start_ns: 2000, ..Call::default() }));
        });
        let expected = [
            "wavetap: process 1 (app) ended by a signal, _exit or exec, with these in flight:",
            "  kernel stuck on GPU 0, from thread 1, 0 ns into the trace",
            "  call hipDeviceSynchronize, from thread 1, 2.00 us into the trace",
        ];
        assert_eq!(lines[2..], expected);
    }

    #[test]
    fn a_run_without_kernels_says_if_no_gpu_was_used_or_they_were_not_traced() {
        assert_eq!(lines(&[&[]], Builder::finish)[1..], [format!("wavetap: {NO_GPU}")]);
        let with_a_gpu = lines(&[&[]], |mut process| {
            process.agent(wavetap_trace::Agent::default());
            process.finish();
        });
        assert_eq!(with_a_gpu, ["wavetap: 0 kernel dispatches in 1 process"]);

        let folder = tempfile::tempdir().unwrap();
        let settings = Settings { traced: Traced::COPY, ..Settings::new(folder.path().into()) };
        Builder::with_settings(&settings, &Identity::default()).unwrap().finish();
        assert_eq!(why_no_kernels(&Capture::open(folder.path()).unwrap()), Some("kernels were not traced"));
    }

    #[test]
    fn a_name_that_is_not_mangled_stays_as_it_is_but_cannot_steer_the_terminal() {
        let names = [&b"f.kd"[..], b"_Zbroken.kd", b"a\x1b[2J\n\xff.kd", b""].map(kernel_name);
        assert_eq!(names, ["f", "_Zbroken", "a\\u{1b}[2J\\n\u{fffd}", "(unnamed)"]);
    }

    #[test]
    fn a_duration_never_shows_a_thousand_of_a_unit() {
        let shown = [0.0, 999.4, 999.6, 999_996.0, 999_996_000.0].map(duration);
        assert_eq!(shown, ["0 ns", "999 ns", "1.00 us", "1.00 ms", "1.00 s"]);
    }
}
