//! What is measured, and against which targets. A new benchmark is a `work` in a worker's source
//! and an entry in [`BENCHMARKS`].

/// Who watches a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracer {
    None,
    /// `programs/tool.c` on our SDK, in this mode.
    Tool(&'static str),
    /// `programs/intercept_queue.c`.
    InterceptQueue,
    /// Our HIP shim with no tool.
    Shim,
    /// As `Tool`, behind our HIP shim.
    ToolBehindShim(&'static str),
    /// `programs/lttng_pair.c`, recorded by a session daemon.
    Lttng,
    /// `wavetap run`, tracing what it does by default.
    Capture,
    /// `wavetap run --standby`, with nobody attached.
    Standby,
    /// `programs/tool.c` on the SDK that `--peer` names. Without that flag the variant is left out.
    Peer(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub label: &'static str,
    pub tracer: Tracer,
    /// Any other number of records makes the run void.
    pub records_per_call: u64,
    /// A work of its own, in place of the benchmark's.
    pub work: Option<Work>,
}

impl Variant {
    const fn new(label: &'static str, tracer: Tracer, records_per_call: u64) -> Self {
        Self { label, tracer, records_per_call, work: None }
    }

    const fn doing(self, label: &'static str, work: Work) -> Self {
        Self { label, work: Some(work), ..self }
    }
}

pub const UNTRACED: Variant = Variant::new("untraced", Tracer::None, 0);
pub const CODE_OBJECTS: Variant = Variant::new("code objects only", Tracer::Tool("code-objects"), 0);
const STOPPED: Variant = Variant::new("never started", Tracer::Tool("stopped"), 0);
pub const TRACED: Variant = Variant::new("traced", Tracer::Tool("kernels"), 1);
const ROCM_7_0: Variant = Variant::new("ROCm 7.0's design", Tracer::InterceptQueue, 1);
/// Its records are counted in the capture, once the worker has ended.
pub const CAPTURE: Variant = Variant::new("wavetap run", Tracer::Capture, 0);
pub const STANDBY: Variant = Variant::new("on standby", Tracer::Standby, 0);
const LTTNG: Variant = Variant::new("LTTng-UST", Tracer::Lttng, 1);
const HSA_STOPPED: Variant = Variant { tracer: Tracer::Tool("hsa-call-stopped"), ..STOPPED };
pub const HSA_TRACED: Variant = Variant { tracer: Tracer::Tool("hsa-call"), ..TRACED };
const SHIM: Variant = Variant::new("shim only", Tracer::Shim, 0);
const HIP_STOPPED: Variant = Variant { tracer: Tracer::ToolBehindShim("hip-call-stopped"), ..STOPPED };
pub const HIP_TRACED: Variant = Variant { tracer: Tracer::ToolBehindShim("hip-call"), ..TRACED };

pub const RANGE_TRACED: Variant = Variant { tracer: Tracer::Tool("range"), ..TRACED };
const PEER: Variant = Variant::new("the peer SDK", Tracer::Peer("kernels"), 1);
const HSA_PEER: Variant = Variant { tracer: Tracer::Peer("hsa-call"), ..PEER };
const SMALL_GRAPH: Variant = TRACED.doing("traced, 1,000 kernels", Work { calls_per_burst: 1000, ..GRAPH });
const TWO_THREADS: Variant = HSA_TRACED.doing("traced, 2 threads", Work { name: "call-on-2", ..ON_THREADS });
const EIGHT_THREADS: Variant =
    HSA_TRACED.doing("traced, 8 threads", Work { name: "call-on-8", ..ON_THREADS });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Hip,
    Hsa,
    /// The HSA worker with our roctx.
    Marker,
}

/// What a worker is asked to do in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    pub program: Program,
    pub name: &'static str,
    pub bursts: u64,
    pub calls_per_burst: u64,
    /// Whether the timed part waits for the device. A simulated one must then poll as often as it can,
    /// or its rest is all that is measured.
    pub waits: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Metric {
    /// The time that the calls take.
    Time,
    /// The CPU time of all threads, until the last record is delivered.
    Cpu,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// The variant costs at most this many times what the other one does.
    Times(f64, Variant),
    /// What the variant adds is at most one part in this many of what the other one adds.
    PartOfAdded(u32, Variant),
    /// What the variant adds is at most the larger of these. The percentage is of the untraced cost.
    Added { ns: f64, percent: f64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Target(pub Variant, pub Metric, pub Limit);

#[derive(Debug)]
pub struct Benchmark {
    pub name: &'static str,
    pub title: &'static str,
    pub work: Work,
    /// The untraced one is always run too.
    pub variants: &'static [Variant],
    pub targets: &'static [Target],
}

/// HIP adds a packet of its own after 1,000 launches without a wait, and its queue holds 16,384.
pub const HIP_LAUNCH: Work =
    Work { program: Program::Hip, name: "launch", bursts: 4, calls_per_burst: 250, waits: false };

/// A round's records fill more than half of the buffer, so each round has a delivery in it.
pub const HIP_CALL: Work = Work { name: "call", calls_per_burst: 2500, ..HIP_LAUNCH };

pub const HSA_CALL: Work = Work { program: Program::Hsa, ..HIP_CALL };
pub const RANGE: Work = Work { program: Program::Marker, name: "range", ..HIP_CALL };
const GRAPH: Work = Work { name: "graph", bursts: 1, calls_per_burst: 10_000, ..HIP_LAUNCH };
/// The calls are shared out among the threads.
const ON_THREADS: Work = Work { name: "call-on-1", bursts: 1, calls_per_burst: 80_000, ..HSA_CALL };

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "launch",
        title: "a HIP launch",
        work: HIP_LAUNCH,
        variants: &[CODE_OBJECTS, STOPPED, TRACED, CAPTURE, STANDBY, ROCM_7_0, PEER],
        targets: &[
            Target(CAPTURE, Metric::Time, Limit::Times(1.25, UNTRACED)),
            Target(TRACED, Metric::Time, Limit::Times(1.10, UNTRACED)),
            Target(TRACED, Metric::Time, Limit::PartOfAdded(20, PEER)),
            Target(CODE_OBJECTS, Metric::Time, Limit::Times(1.05, UNTRACED)),
            Target(STOPPED, Metric::Time, Limit::Times(1.05, UNTRACED)),
            Target(STANDBY, Metric::Time, Limit::Times(1.05, UNTRACED)),
        ],
    },
    Benchmark {
        name: "submit",
        title: "a raw HSA submit",
        work: Work { program: Program::Hsa, name: "submit", bursts: 4, calls_per_burst: 250, waits: false },
        variants: &[TRACED, ROCM_7_0],
        targets: &[
            Target(TRACED, Metric::Time, Limit::PartOfAdded(8, ROCM_7_0)),
            Target(TRACED, Metric::Cpu, Limit::PartOfAdded(5, ROCM_7_0)),
        ],
    },
    Benchmark {
        name: "sync",
        title: "a HIP launch, then hipStreamSynchronize",
        work: Work {
            program: Program::Hip,
            name: "launch-and-wait",
            bursts: 100,
            calls_per_burst: 1,
            waits: true,
        },
        variants: &[TRACED, ROCM_7_0],
        targets: &[Target(TRACED, Metric::Time, Limit::PartOfAdded(3, ROCM_7_0))],
    },
    Benchmark {
        name: "graph",
        title: "a kernel in a graph of 10,000",
        work: GRAPH,
        variants: &[STOPPED, TRACED, SMALL_GRAPH],
        targets: &[
            Target(TRACED, Metric::Time, Limit::Times(1.15, UNTRACED)),
            Target(TRACED, Metric::Time, Limit::Times(1.5, SMALL_GRAPH)),
        ],
    },
    Benchmark {
        name: "hip-call",
        title: "hipGetDevice",
        work: HIP_CALL,
        variants: &[SHIM, HIP_STOPPED, HIP_TRACED, LTTNG],
        targets: &[
            Target(HIP_TRACED, Metric::Time, Limit::PartOfAdded(4, LTTNG)),
            Target(HIP_STOPPED, Metric::Time, Limit::Added { ns: 2.0, percent: 3.0 }),
        ],
    },
    Benchmark {
        name: "hsa-call",
        title: "hsa_system_get_info",
        work: HSA_CALL,
        variants: &[HSA_STOPPED, HSA_TRACED, LTTNG, HSA_PEER],
        targets: &[
            Target(HSA_TRACED, Metric::Time, Limit::PartOfAdded(10, HSA_PEER)),
            Target(HSA_TRACED, Metric::Time, Limit::PartOfAdded(4, LTTNG)),
            Target(HSA_STOPPED, Metric::Time, Limit::Added { ns: 2.0, percent: 0.0 }),
        ],
    },
    Benchmark {
        name: "range",
        title: "roctxRangePush and roctxRangePop",
        work: RANGE,
        variants: &[RANGE_TRACED, LTTNG],
        targets: &[Target(RANGE_TRACED, Metric::Time, Limit::PartOfAdded(4, LTTNG))],
    },
    Benchmark {
        name: "threads",
        title: "hsa_system_get_info, on 1 thread or several",
        work: ON_THREADS,
        variants: &[HSA_TRACED, TWO_THREADS, EIGHT_THREADS],
        targets: &[
            Target(TWO_THREADS, Metric::Cpu, Limit::Times(1.15, HSA_TRACED)),
            Target(EIGHT_THREADS, Metric::Cpu, Limit::Times(1.15, HSA_TRACED)),
        ],
    },
];
