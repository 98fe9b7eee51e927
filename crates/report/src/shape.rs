//! The report. These types are its JSON, field for field, and `docs/report.md` describes them: a
//! field may be added, but any other change needs a new [`VERSION`].

use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "wavetap-report";
pub const VERSION: u32 = 1;

/// Moments count from the capture's first event. A `process` is a place in `processes`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    pub format: &'static str,
    pub version: u32,
    pub events: u64,
    pub duration_ns: u64,
    /// What the capture lacks, in words.
    pub warnings: Vec<String>,
    /// A process failed or is still running, or GPU work or records were lost. What the trace was told to
    /// leave out does not count.
    pub incomplete: bool,
    pub losses: Losses,
    /// The earliest of what had begun and not ended.
    pub in_flight: Vec<InFlight>,
    /// This and the next four are sorted by cost or total time, the largest first.
    pub findings: Vec<Finding>,
    pub kernels: Vec<KernelRow>,
    pub copies: Vec<CopyRow>,
    pub calls: Vec<CallRow>,
    pub ranges: Vec<RangeRow>,
    pub processes: Vec<ProcessRow>,
    pub slowest_rank: Option<SlowestRank>,
    /// The error bounds of all GPU times.
    pub timestamp_error: Option<Times>,
    /// How far any host's times may be off the first host's, if their wall clocks agree.
    pub host_alignment_error_ns: Option<u64>,
}

/// Percentiles are within 1/128 of the truth. The rest is exact to the nanosecond.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Times {
    pub count: u64,
    pub total_ns: u64,
    pub mean_ns: u64,
    pub deviation_ns: u64,
    pub min_ns: u64,
    pub p50_ns: u64,
    pub p90_ns: u64,
    pub p99_ns: u64,
    pub max_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct KernelRow {
    pub name: String,
    pub time: Times,
    /// The calls that launched it. A graph's launch is left out, since it serves many kernels.
    pub call: Option<Times>,
    /// From the call's return, or without one from the enqueue, to the start.
    pub queue_wait: Times,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CopyRow {
    /// The direction.
    pub name: String,
    pub time: Times,
    pub bytes: u64,
    /// How many were done by a kernel and not by a DMA engine.
    pub by_kernel: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CallRow {
    pub name: String,
    pub time: Times,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RangeRow {
    pub name: String,
    pub time: Times,
    /// The kernels and copies that were enqueued inside it or a range that it holds, whenever they ran.
    pub gpu_count: u64,
    pub gpu_ns: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ProcessRow {
    pub pid: u32,
    pub host: String,
    pub rank: Option<u32>,
    pub program: String,
    /// From its first kernel or copy to its last.
    pub active_ns: u64,
    /// The part of that in which any of its GPUs worked.
    pub busy_ns: u64,
    /// The part of that in which it ran RCCL's kernels and no others.
    pub collective_ns: u64,
    pub gpus: Vec<GpuRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GpuRow {
    pub name: String,
    pub busy_ns: u64,
    pub idle_ns: u64,
}

/// The rank with the most active time outside collectives, and the median of the other ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SlowestRank {
    pub rank: u32,
    pub process: usize,
    pub own_ns: u64,
    pub median_ns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    LaunchBound,
    NeedlessSync,
    PageableCopies,
    TinyCopies,
    AllocationInLoop,
    IdleGaps,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub title: &'static str,
    pub text: String,
    pub fix: &'static str,
    /// How many launches, waits, copies, allocations or gaps it is about.
    pub count: u64,
    pub cost_ns: u64,
    /// The cost over the active time of the processes that have it.
    pub share: f64,
    pub processes: Vec<usize>,
    /// The names that the cost falls on, the dearest first.
    pub causes: Vec<Cause>,
    /// The dearest single case.
    pub example: Stretch,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    pub name: String,
    pub cost_ns: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stretch {
    pub process: usize,
    pub start_ns: u64,
    pub end_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct InFlight {
    /// `kernel`, `copy`, `call` or `range`.
    pub kind: &'static str,
    pub name: String,
    pub process: usize,
    pub thread: u32,
    /// For GPU work, the enqueue.
    pub start_ns: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Losses {
    pub unfinished: u64,
    pub untimed: u64,
    pub untraced_dispatches: u64,
    pub untraced_queues: u64,
    pub unwritten_events: u64,
    pub overwritten_events: u64,
    pub damaged_places: u64,
}
