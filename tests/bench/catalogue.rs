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

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "launch",
        title: "a HIP launch",
        work: HIP_LAUNCH,
        variants: &[CODE_OBJECTS, STOPPED, TRACED, ROCM_7_0],
        targets: &[
            Target(TRACED, Metric::Time, Limit::TimesUntraced(1.25)),
            Target(CODE_OBJECTS, Metric::Time, Limit::TimesUntraced(1.05)),
            Target(STOPPED, Metric::Time, Limit::TimesUntraced(1.05)),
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
];
