//! The report for a terminal, and the wording that the page shares with it.

use std::fmt;

use crate::units::{count, counted, percent, printable, share, time};
use crate::{Finding, ProcessRow, Report, tables};

pub const NO_FINDINGS: &str =
    "None: no pattern that this capture can show costs both 1 ms and 2% of the active time.";
const WIDTH: usize = 100;

impl ProcessRow {
    pub(crate) fn label(&self) -> String {
        match self.rank {
            Some(rank) => format!("rank {rank}: {} {} on {}", self.program, self.pid, self.host),
            None => format!("{} {}", self.program, self.pid).trim_start().to_owned(),
        }
    }
}

impl Finding {
    pub(crate) fn cost(&self) -> String {
        let cost = format!("{}, {} of the active time", time(self.cost_ns), percent(self.share));
        match self.processes.len() {
            1 => cost,
            many => format!("{cost} of {} processes", count(many as u64)),
        }
    }
}

impl Report {
    /// The busiest program.
    pub(crate) fn subject(&self) -> String {
        let busiest = self.processes.iter().rev().max_by_key(|process| process.busy_ns);
        let program = busiest.map_or("", |process| &process.program);
        match self.processes.len() {
            1 => program.to_owned(),
            many => {
                format!("{program} ({})", counted(many as u64, "process", "processes")).trim_start().into()
            }
        }
    }

    pub(crate) fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = vec![("duration", time(self.duration_ns)), ("events", count(self.events))];
        let gpus = self.processes.iter().flat_map(|process| &process.gpus);
        let (busy_ns, idle_ns) = gpus
            .fold((0, 0), |sum, gpu| (gpu.busy_ns.saturating_add(sum.0), gpu.idle_ns.saturating_add(sum.1)));
        if let Some(error) = self.timestamp_error {
            let busy = percent(share(busy_ns, busy_ns.saturating_add(idle_ns)));
            figures.push(("GPU busy", format!("{}, {busy}", time(busy_ns))));
            figures.push(("GPU idle", format!("{}, summed over the GPUs in use", time(idle_ns))));
            figures.push((
                "timestamp error",
                format!("±{}, at most ±{}", time(error.p50_ns), time(error.max_ns)),
            ));
        }
        match self.host_alignment_error_ns {
            Some(0) => {}
            Some(error_ns) => {
                figures.push(("between hosts", format!("±{}, if their wall clocks agree", time(error_ns))))
            }
            None => figures.push(("between hosts", "not aligned: one has no clock anchor".into())),
        }
        if let Some(it) = self.slowest_rank {
            let (own, others) = (time(it.own_ns), time(it.median_ns));
            figures.push(("slowest rank", format!("{}: {own} against {others}", it.rank)));
        }
        figures
    }

    pub fn json(&self) -> String {
        json(self)
    }

    /// The report in words, with at most `rows` rows in each table.
    pub fn text(&self, rows: usize) -> impl fmt::Display {
        Text { report: self, rows }
    }
}

struct Text<'a> {
    report: &'a Report,
    rows: usize,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.report;
        writeln!(out, "Report on {}", printable(&report.subject()))?;
        for (label, value) in report.figures() {
            writeln!(out, "  {label:<16} {value}")?;
        }
        write_warnings(out, &report.warnings)?;
        writeln!(out, "\nFindings")?;
        if report.findings.is_empty() {
            writeln!(out, "  {NO_FINDINGS}")?;
        }
        for (number, finding) in (1..).zip(&report.findings) {
            writeln!(out, "  {number}. {}: costs {}", finding.title, finding.cost())?;
            write_paragraph(out, &finding.text)?;
            write_paragraph(out, &format!("Fix: {}", finding.fix))?;
        }
        tables::of(report).into_iter().try_for_each(|table| write!(out, "\n{}", table.first(self.rows)))
    }
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data, with no map") + "\n"
}

pub fn write_warnings(out: &mut fmt::Formatter<'_>, warnings: &[String]) -> fmt::Result {
    if !warnings.is_empty() {
        writeln!(out, "\nWarnings")?;
    }
    warnings.iter().try_for_each(|warning| writeln!(out, "  {}", printable(warning)))
}

fn write_paragraph(out: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    const INDENT: &str = "    ";
    let mut line = INDENT.to_owned();
    for word in printable(text).split(' ') {
        if line.chars().count() + word.chars().count() >= WIDTH {
            writeln!(out, "{line}")?;
            line = INDENT.to_owned();
        }
        line = line + " " + word;
    }
    writeln!(out, "{line}")
}
