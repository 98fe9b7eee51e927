//! The table of a run's kernels, and a line for everything that the table lacks.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use wavetap_trace::totals::{Kernel, Losses, Totals};

const NOT_HOOKED: &str = "no GPU runtime was hooked, so nothing was traced: the command never started HIP or \
                          HSA, found no GPU (try --virtual-gpu), or dropped LD_PRELOAD";

#[derive(Debug, Default)]
pub struct Summary {
    processes: usize,
    /// By symbol: a kernel has another id in each process and on each GPU.
    kernels: BTreeMap<Vec<u8>, Sum>,
    losses: Losses,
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
    pub fn new(processes: Vec<Option<Totals>>, is_running: impl Fn(u32) -> bool) -> Self {
        let mut summary = Self { processes: processes.len(), ..Self::default() };
        for totals in processes {
            let Some(totals) = totals else {
                summary.notes.push("a process could not write its totals, so its kernels are missing".into());
                continue;
            };
            summary.notes.extend(note(&totals, &is_running));
            summary.losses += totals.losses.unwrap_or_default();
            for Kernel { symbol, count, timed, total_ns } in totals.kernels {
                let sum = summary.kernels.entry(symbol).or_default();
                *sum = sum.plus(Sum { count, timed, total_ns });
            }
        }
        summary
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
            return writeln!(out, "wavetap: {NOT_HOOKED}");
        }
        let all = self.kernels.values().copied().fold(Sum::default(), Sum::plus);
        let dispatches = counted(all.count, "kernel dispatch", "kernel dispatches");
        writeln!(out, "wavetap: {dispatches} in {}", counted(self.processes as u64, "process", "processes"))?;
        if all.count > 0 {
            self.write_table(out, all)?;
        }

        let lost = self.losses;
        let dispatch = ("dispatch", "dispatches");
        for (count, kind, (one, many), meaning) in [
            (
                lost.unfinished_dispatches,
                "unfinished",
                dispatch,
                "in flight when the queue or the process ended",
            ),
            (all.count - all.timed, "untimed", dispatch, "counted, but the GPU gave no times"),
            (lost.untraced_dispatches, "untraced", dispatch, "passed to the GPU without a record"),
            (lost.untraced_queues, "untraced", ("queue", "queues"), "written to behind the runtime's back"),
            (lost.dropped_records, "dropped", ("record", "records"), "no room in a buffer"),
        ] {
            if count > 0 {
                writeln!(out, "wavetap: {count} {kind} {}: {meaning}", if count == 1 { one } else { many })?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "wavetap: {note}"))
    }
}

fn note(totals: &Totals, is_running: impl Fn(u32) -> bool) -> Option<String> {
    let process =
        format!("process {} ({})", totals.pid, printable(&String::from_utf8_lossy(&totals.program)));
    if totals.complete {
        let unknown = format!("{process} ran under an SDK that does not count its losses");
        return totals.losses.is_none().then_some(unknown);
    }
    let fate = if is_running(totals.pid) {
        "is still running"
    } else {
        "died before it could report (a signal, _exit or exec)"
    };
    Some(match totals.kernels.iter().map(|kernel| kernel.count).sum::<u64>() {
        0 => format!("{process} {fate}: none of its kernels are counted"),
        count => format!("{process} {fate}: only its first {count} dispatches are counted"),
    })
}

fn figures(sum: Sum, all: Sum) -> [String; 4] {
    if sum.timed == 0 {
        return [sum.count.to_string(), "-".into(), "-".into(), "-".into()];
    }
    let total = sum.total_ns as f64;
    let share = 100.0 * total / all.total_ns.max(1) as f64;
    [sum.count.to_string(), duration(total), duration(total / sum.timed as f64), format!("{share:.1}%")]
}

fn duration(ns: f64) -> String {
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
    // The demangler also takes bare types, and would turn a C kernel named `f` into `float`.
    let mangled = name.starts_with(b"_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    let demangled = mangled.and_then(|symbol| symbol.demangle(&Default::default()).ok());
    printable(&demangled.unwrap_or_else(|| String::from_utf8_lossy(name).into_owned()))
}

/// A name is the traced program's to choose, and must not steer the terminal.
fn printable(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(pid: u32, kernels: &[(&str, u64, u64, u64)]) -> Totals {
        let kernel = |&(symbol, count, timed, total_ns): &(&str, _, _, _)| Kernel {
            symbol: symbol.into(),
            count,
            timed,
            total_ns,
        };
        let kernels = kernels.iter().map(kernel).collect();
        Totals { pid, program: b"app".to_vec(), complete: true, losses: Some(Losses::default()), kernels }
    }

    fn lines(processes: Vec<Option<Totals>>) -> Vec<String> {
        Summary::new(processes, |pid| pid == 2).to_string().lines().map(String::from).collect()
    }

    #[test]
    fn processes_add_up_by_kernel_with_the_longest_first_and_untimed_dispatches_out_of_the_mean() {
        let first = process(1, &[("_Z1aPi.kd", 3, 3, 1500), ("b.kd", 1, 1, 4000), ("c.kd", 1, 0, 0)]);
        let second = process(2, &[("b.kd", 2, 1, 2000)]);
        let expected = [
            "wavetap: 7 kernel dispatches in 2 processes",
            "  count    total     mean  share  kernel",
            "      3  6.00 us  3.00 us  80.0%  b",
            "      3  1.50 us   500 ns  20.0%  a(int*)",
            "      1        -        -      -  c",
            "wavetap: 2 untimed dispatches: counted, but the GPU gave no times",
        ];
        assert_eq!(lines(vec![Some(first), Some(second)]), expected);
    }

    #[test]
    fn every_kind_of_loss_gets_a_line() {
        let losses = Losses {
            unfinished_dispatches: 1,
            untraced_dispatches: 2,
            untraced_queues: 3,
            dropped_records: 4,
        };
        let lossy = Some(Totals { losses: Some(losses), ..process(1, &[]) });
        let lines = lines(vec![lossy.clone(), lossy]);
        let counts: Vec<_> = lines[1..].iter().map(|line| line.split(": ").nth(1).unwrap()).collect();
        assert_eq!(
            counts,
            ["2 unfinished dispatches", "4 untraced dispatches", "6 untraced queues", "8 dropped records"]
        );
    }

    #[test]
    fn a_process_with_less_than_a_full_report_is_named() {
        let cut = |totals| Some(Totals { complete: false, losses: None, ..totals });
        let uncounted = Some(Totals { losses: None, ..process(3, &[]) });
        let lines = lines(vec![cut(process(1, &[("k", 9, 9, 9)])), cut(process(2, &[])), uncounted, None]);
        let expected = [
            "wavetap: process 1 (app) died before it could report (a signal, _exit or exec): only its first 9 \
             dispatches are counted",
            "wavetap: process 2 (app) is still running: none of its kernels are counted",
            "wavetap: process 3 (app) ran under an SDK that does not count its losses",
            "wavetap: a process could not write its totals, so its kernels are missing",
        ];
        assert_eq!(lines[3..], expected);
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
