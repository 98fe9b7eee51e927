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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub label: &'static str,
    pub tracer: Tracer,
    /// Any other number of records makes the run void.
    pub records_per_call: u64,
}

pub const UNTRACED: Variant = Variant { label: "untraced", tracer: Tracer::None, records_per_call: 0 };
const CODE_OBJECTS: Variant =
    Variant { label: "code objects only", tracer: Tracer::Tool("code-objects"), records_per_call: 0 };
const STOPPED: Variant =
    Variant { label: "never started", tracer: Tracer::Tool("stopped"), records_per_call: 0 };
pub const TRACED: Variant = Variant { label: "traced", tracer: Tracer::Tool("kernels"), records_per_call: 1 };
const ROCM_7_0: Variant =
    Variant { label: "ROCm 7.0's design", tracer: Tracer::InterceptQueue, records_per_call: 1 };
/// Its records are counted in the capture, once the worker has ended.
const CAPTURE: Variant = Variant { label: "wavetap run", tracer: Tracer::Capture, records_per_call: 0 };
const STANDBY: Variant = Variant { label: "on standby", tracer: Tracer::Standby, records_per_call: 0 };
const LTTNG: Variant = Variant { label: "LTTng-UST", tracer: Tracer::Lttng, records_per_call: 1 };
const HSA_STOPPED: Variant = Variant { tracer: Tracer::Tool("hsa-call-stopped"), ..STOPPED };
const HSA_TRACED: Variant = Variant { tracer: Tracer::Tool("hsa-call"), ..TRACED };
const SHIM: Variant = Variant { label: "shim only", tracer: Tracer::Shim, records_per_call: 0 };
const HIP_STOPPED: Variant = Variant { tracer: Tracer::ToolBehindShim("hip-call-stopped"), ..STOPPED };
const HIP_TRACED: Variant = Variant { tracer: Tracer::ToolBehindShim("hip-call"), ..TRACED };

#[derive(Clone, Copy, Debug)]
pub enum Program {
    Hip,
    Hsa,
}

/// What a worker is asked to do in one round.
#[derive(Clone, Copy, Debug)]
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
    TimesUntraced(f64),
    /// What the variant adds is at most one part in this many of what the other one adds.
    PartOfAdded(u32, Variant),
    /// What the variant adds is at most the larger of these. The percentage is of the untraced cost.
    Added {
        ns: f64,
        percent: f64,
    },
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
const HIP_CALL: Work = Work { name: "call", calls_per_burst: 2500, ..HIP_LAUNCH };

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "launch",
        title: "a HIP launch",
        work: HIP_LAUNCH,
        variants: &[CODE_OBJECTS, STOPPED, TRACED, CAPTURE, STANDBY, ROCM_7_0],
        targets: &[
            Target(CAPTURE, Metric::Time, Limit::TimesUntraced(1.35)),
            Target(TRACED, Metric::Time, Limit::TimesUntraced(1.25)),
            Target(CODE_OBJECTS, Metric::Time, Limit::TimesUntraced(1.05)),
            Target(STOPPED, Metric::Time, Limit::TimesUntraced(1.05)),
            Target(STANDBY, Metric::Time, Limit::TimesUntraced(1.05)),
        ],
    },
    Benchmark {
        name: "submit",
        title: "a raw HSA submit",
        work: Work { program: Program::Hsa, name: "submit", bursts: 4, calls_per_burst: 250, waits: false },
        variants: &[TRACED, ROCM_7_0],
        targets: &[
            Target(TRACED, Metric::Time, Limit::PartOfAdded(5, ROCM_7_0)),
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
        name: "hip-call",
        title: "hipGetDevice",
        work: HIP_CALL,
        variants: &[SHIM, HIP_STOPPED, HIP_TRACED, LTTNG],
        targets: &[
            Target(HIP_TRACED, Metric::Time, Limit::PartOfAdded(3, LTTNG)),
            Target(HIP_STOPPED, Metric::Time, Limit::Added { ns: 2.0, percent: 3.0 }),
        ],
    },
    Benchmark {
        name: "hsa-call",
        title: "hsa_system_get_info",
        work: Work { program: Program::Hsa, ..HIP_CALL },
        variants: &[HSA_STOPPED, HSA_TRACED, LTTNG],
        targets: &[
            Target(HSA_TRACED, Metric::Time, Limit::PartOfAdded(3, LTTNG)),
            Target(HSA_STOPPED, Metric::Time, Limit::Added { ns: 2.0, percent: 0.0 }),
        ],
    },
];
