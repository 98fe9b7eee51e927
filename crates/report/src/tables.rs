//! The report's tables, the same in the terminal and on the page. A name comes last, as it may be long.

use crate::table::Unit::{Bytes, Count, Rate, Share, Text, Time};
use crate::table::{Cell, Table, Unit};
use crate::units::share;
use crate::{Report, Times};

/// Those that have rows.
pub fn of(report: &Report) -> Vec<Table> {
    let tables = [in_flight, kernels, launches, copies, calls, ranges, gpus].map(|table| table(report));
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn timed<'a, const N: usize>(
    title: &str,
    more: [(&'static str, Unit); N],
    rows: impl Iterator<Item = (&'a Times, [Cell; N])>,
) -> Table {
    let spread =
        [("count", Count), ("total", Time), ("p50", Time), ("p90", Time), ("p99", Time), ("max", Time)];
    let rows = rows.map(|(it, more)| {
        let spread = [it.count, it.total_ns, it.p50_ns, it.p90_ns, it.p99_ns, it.max_ns];
        spread.into_iter().map(Cell::Whole).chain(more).collect()
    });
    Table::new(title, &[&spread[..], &more].concat(), rows)
}

fn in_flight(report: &Report) -> Table {
    let columns = [("began", Time), ("process", Text), ("thread", Text), ("kind", Text), ("name", Text)];
    let rows = report.in_flight.iter().map(|it| {
        let (process, thread) = (report.processes[it.process].label(), it.thread.to_string());
        vec![it.start_ns.into(), Cell::Text(process), Cell::Text(thread), it.kind.into(), it.name[..].into()]
    });
    Table::new("In flight at the end", &columns, rows)
        .note("Kernels and copies count from their enqueue. After a hang, look at the first of them.")
}

fn kernels(report: &Report) -> Table {
    let all_ns = report.kernels.iter().fold(0, |sum, it| it.time.total_ns.saturating_add(sum));
    let rows = report.kernels.iter();
    let rows =
        rows.map(|it| (&it.time, [Cell::Fraction(share(it.time.total_ns, all_ns)), it.name[..].into()]));
    timed("Kernels", [("share", Share), ("kernel", Text)], rows)
}

fn launches(report: &Report) -> Table {
    let labels = ["call p50", "call p99", "queue p50", "queue p99", "run p50", "run p99"];
    let columns: Vec<_> = labels.into_iter().map(|label| (label, Time)).chain([("kernel", Text)]).collect();
    let rows = report.kernels.iter().map(|it| {
        let parts = [it.call, Some(it.queue_wait), Some(it.time)].into_iter();
        let cells = parts.flat_map(|part| [part.map(|it| it.p50_ns).into(), part.map(|it| it.p99_ns).into()]);
        cells.chain([it.name[..].into()]).collect()
    });
    Table::new("Launches: the call, the wait in the queue, and the run", &columns, rows)
}

fn copies(report: &Report) -> Table {
    let rows = report.copies.iter().map(|it| {
        let rate = (it.bytes > 0).then(|| (1e9 * share(it.bytes, it.time.total_ns)) as u64);
        (&it.time, [it.bytes.into(), rate.into(), it.by_kernel.into(), it.name[..].into()])
    });
    timed("Copies", [("size", Bytes), ("rate", Rate), ("by kernel", Count), ("direction", Text)], rows)
}

fn calls(report: &Report) -> Table {
    timed("Calls", [("function", Text)], report.calls.iter().map(|it| (&it.time, [it.name[..].into()])))
}

fn ranges(report: &Report) -> Table {
    let rows = report
        .ranges
        .iter()
        .map(|it| (&it.time, [it.gpu_count.into(), it.gpu_ns.into(), it.name[..].into()]));
    timed("Marker ranges", [("GPU work", Count), ("GPU time", Time), ("range", Text)], rows)
        .note("GPU work is the kernels and copies enqueued inside a pushed range, whenever they ran.")
}

fn gpus(report: &Report) -> Table {
    let columns = [
        ("active", Time),
        ("busy", Time),
        ("idle", Time),
        ("busy share", Share),
        ("GPU", Text),
        ("process", Text),
    ];
    let mut gpus: Vec<_> =
        report.processes.iter().flat_map(|it| it.gpus.iter().map(move |gpu| (it, gpu))).collect();
    gpus.sort_by_key(|(_, gpu)| std::cmp::Reverse(gpu.busy_ns));
    let rows = gpus.into_iter().map(|(process, gpu)| {
        let times = [process.active_ns, gpu.busy_ns, gpu.idle_ns].map(Cell::Whole);
        let busy = Cell::Fraction(share(gpu.busy_ns, process.active_ns));
        times.into_iter().chain([busy, gpu.name[..].into(), Cell::Text(process.label())]).collect()
    });
    Table::new("GPUs", &columns, rows).note("A process is active from its first kernel or copy to its last.")
}
