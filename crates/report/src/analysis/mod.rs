//! One pass over a capture, from which the report and the timeline both come.

pub mod busy;
mod graphs;
mod lexicon;
mod pass;
mod ranges;
mod warnings;

use std::cmp::Reverse;

use wavetap_trace::{Alignment, Capture, Error, Process};

use crate::findings::Findings;
use crate::histogram::Histogram;
use crate::names::{Kind, NameId, Names};
use crate::timeline::Timeline;
use crate::*;

/// All that is summed for one name.
#[derive(Debug, Default)]
struct Tally {
    time: Histogram,
    call: Histogram,
    queue_wait: Histogram,
    bytes: u64,
    by_kernel: u64,
    gpu_count: u64,
    gpu_ns: u64,
}

#[derive(Debug, Default)]
pub struct Analysis {
    pub names: Names,
    pub timeline: Option<Timeline>,
    tallies: Vec<Tally>,
    errors: Histogram,
    findings: Findings,
    in_flight: Vec<InFlight>,
    unfinished: u64,
}

/// Turns one process's times into moments of the report.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub process: usize,
    shift: i128,
}

impl Place {
    pub fn moment(self, ns: u64) -> u64 {
        (i128::from(ns) + self.shift).clamp(0, u64::MAX.into()) as u64
    }

    /// The processes of a host share its clock. Hosts are lined up by their wall clocks.
    fn of_each(processes: &[Process], alignments: &[Alignment]) -> Result<Vec<Self>, Error> {
        let offset = |process: usize| i128::from(alignments[process].shift_ns);
        let mut starts = Vec::new();
        for (process, it) in processes.iter().enumerate() {
            starts.extend(it.events()?.next().map(|first| i128::from(first.start_ns()) + offset(process)));
        }
        let origin = starts.into_iter().min().unwrap_or(0);
        let place = |process| Self { process, shift: offset(process) - origin };
        Ok((0..processes.len()).map(place).collect())
    }
}

impl Report {
    pub fn new(capture: &Capture, progress: Progress<'_>) -> Result<Self, Error> {
        Analysis::default().read(capture, progress)
    }
}

impl Analysis {
    pub fn with_timeline(timeline: Timeline) -> Self {
        Self { timeline: Some(timeline), ..Self::default() }
    }

    pub fn read(&mut self, capture: &Capture, progress: Progress<'_>) -> Result<Report, Error> {
        let mut report = Report { format: FORMAT, version: VERSION, ..Report::default() };
        let (total, alignments) = (capture.event_count(), capture.alignments());
        for (process, place) in capture.processes.iter().zip(Place::of_each(&capture.processes, &alignments)?)
        {
            let mut pass = pass::Pass::new(self, process, place);
            for event in process.events()? {
                pass.add(&event);
                report.events += 1;
                if report.events.is_multiple_of(1 << 16) {
                    progress(report.events, total);
                }
            }
            report.processes.push(pass.finish());
            if process.counts.events() > 0 {
                report.duration_ns = report.duration_ns.max(place.moment(process.end_ns));
            }
        }
        progress(total, total);
        self.fill_tables(&mut report);
        report.findings = self.findings.explain(&self.names);
        report.slowest_rank = slowest_rank(&report.processes);
        report.timestamp_error = self.errors.times();
        report.host_alignment_error_ns =
            alignments.iter().try_fold(0, |most, it| Some(it.error_ns?.max(most)));
        report.in_flight = std::mem::take(&mut self.in_flight);
        report.losses = warnings::losses(capture, self.unfinished);
        report.incomplete = warnings::is_incomplete(capture);
        report.warnings = warnings::of(capture, &report, self.names.overflowed);
        Ok(report)
    }

    fn tally(&mut self, name: NameId) -> &mut Tally {
        if self.tallies.len() <= name.0 as usize {
            self.tallies.resize_with(self.names.all.len(), Tally::default);
        }
        &mut self.tallies[name.0 as usize]
    }

    fn fill_tables(&self, report: &mut Report) {
        let named = self.names.all.iter().zip(&self.tallies);
        let mut rows: Vec<_> = named.filter_map(|(name, it)| Some((name, it, it.time.times()?))).collect();
        rows.sort_by_key(|(name, _, time)| (Reverse(time.total_ns), &name.text));
        for (name, tally, time) in rows {
            let (kind, name) = (name.kind, name.text.clone());
            let Tally { bytes, by_kernel, gpu_count, gpu_ns, .. } = *tally;
            match kind {
                Kind::Kernel => {
                    let (call, queue_wait) =
                        (tally.call.times(), tally.queue_wait.times().unwrap_or_default());
                    report.kernels.push(KernelRow { name, time, call, queue_wait });
                }
                Kind::Copy => report.copies.push(CopyRow { name, time, bytes, by_kernel }),
                Kind::Call | Kind::Wait | Kind::Allocation => report.calls.push(CallRow { name, time }),
                Kind::Marker => report.ranges.push(RangeRow { name, time, gpu_count, gpu_ns }),
            }
        }
    }
}

/// Ranks that exchange data all end together, and the fast ones spend the difference in collectives.
fn slowest_rank(processes: &[ProcessRow]) -> Option<SlowestRank> {
    let mut ranks = std::collections::BTreeMap::new();
    for (process, row) in processes.iter().enumerate().filter(|(_, row)| row.active_ns > 0) {
        let Some(rank) = row.rank else { continue };
        let own = (row.active_ns.saturating_sub(row.collective_ns), process);
        ranks.entry(rank).and_modify(|most| *most = own.max(*most)).or_insert(own);
    }
    let mut ranks: Vec<_> = ranks.into_iter().collect();
    ranks.sort_by_key(|&(rank, (own_ns, _))| (own_ns, Reverse(rank)));
    let (rank, (own_ns, process)) = ranks.pop()?;
    let median_ns = ranks.get(ranks.len() / 2)?.1.0;
    Some(SlowestRank { rank, process, own_ns, median_ns })
}
