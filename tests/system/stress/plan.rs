//! What a seed stands for, besides the steps that the program itself draws from it.

use std::ffi::OsString;
use std::time::Duration;

use wavetap_tests::{Outcome, Program, Run, Runtime, code_object, stage};

use super::memcheck;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracer {
    None,
    Tool,
    Capture,
    Roctracer,
}

/// As `programs/stress/frame.h` describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Orderly,
    InFlight,
    Racing,
    Abrupt,
}

/// The buffer of the tool's context that always runs. Without one, nothing is traced between windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum First {
    Absent,
    Lossless,
    Discarding,
}

#[derive(Debug)]
pub struct Plan {
    pub seed: u64,
    pub runtime: Runtime,
    pub is_hip: bool,
    pub ending: Ending,
    pub first: First,
    pub callbacks: bool,
    pub calls: bool,
    pub memcheck: bool,
    own_threads: bool,
    buffer_bytes: u64,
    sleep_us: u64,
    kernel_ns: u64,
}

impl Plan {
    /// Each ending of the HSA program, and two of the HIP program, which is slow to start.
    pub fn usual_seeds(runtime: Runtime) -> [u64; 6] {
        match runtime {
            Runtime::Rocm5_2 => [0, 2, 4, 6, 1, 7],
            Runtime::Rocm6_3 => [0, 2, 4, 6, 3, 5],
            Runtime::Rocm7 => [0, 2, 4, 6, 1, 5],
        }
    }

    pub fn new(runtime: Runtime, seed: u64) -> Self {
        // Each runtime gets other options, so that a few seeds cover more.
        let mut random = fastrand::Rng::with_seed(seed.wrapping_mul(3).wrapping_add(runtime as u64));
        let endings = [Ending::Orderly, Ending::InFlight, Ending::Racing, Ending::Abrupt];
        Self {
            seed,
            runtime,
            is_hip: seed % 2 == 1,
            ending: endings[(seed / 2 % 4) as usize],
            first: [First::Absent, First::Lossless, First::Lossless, First::Discarding][random.usize(..4)],
            callbacks: random.bool(),
            calls: random.bool(),
            memcheck: memcheck::is_wanted(),
            own_threads: random.bool(),
            buffer_bytes: [1 << 10, 1 << 13, 1 << 20][random.usize(..3)],
            sleep_us: [0, 200, 2000][random.usize(..3)],
            kernel_ns: [0, 2000, 100_000][random.usize(..3)],
        }
    }

    pub fn run(&self, tracer: Tracer) -> Outcome {
        let mut words: Vec<OsString> = Vec::new();
        if tracer == Tracer::Capture {
            words.push(stage().wavetap().into());
            words.extend(["run", "-o", "capture", "--"].map(Into::into));
        }
        let memcheck = self.memcheck && tracer != Tracer::None;
        if memcheck {
            words.extend(memcheck::launcher(self.runtime));
        }
        let source = if self.is_hip { "stress/hip.hip" } else { "stress/hsa.c" };
        words.push(Program::new(source).build(self.runtime).into());
        let ending = ["orderly", "in_flight", "racing", "abrupt"][self.ending as usize];
        let run = Run::new(&words[0]).args(&words[1..]).arg(code_object("stress/kernels.cl"));
        let run = run.args([&self.seed.to_string(), ending]).with_truth().kernel_ns(self.kernel_ns);
        // The slow kernel outlasts the tracer's patience at exit.
        let run = run.vgpu_flags(["--harsh", "--kernel-ns=slow=150000000", &format!("--seed={}", self.seed)]);
        let run = if memcheck { run.limit(Duration::from_secs(1800)) } else { run };
        let listener = match tracer {
            Tracer::None | Tracer::Capture => return run.finish(),
            Tracer::Tool => Program::new("stress/tool.c"),
            Tracer::Roctracer => Program::new("stress/client.c").link(stage().lib("libroctracer64.so")),
        };
        let run = self.with_listener(run, listener);
        if self.is_hip && self.calls { run.preload(stage().lib("libwavetap_hip.so")) } else { run }.finish()
    }

    fn with_listener(&self, run: Run, listener: Program) -> Run {
        let settings = [
            ("STRESS_FIRST", self.first as u64),
            ("STRESS_CALLBACKS", self.callbacks.into()),
            ("STRESS_CALLS", self.calls.into()),
            ("STRESS_THREADS", self.own_threads.into()),
            ("STRESS_BYTES", self.buffer_bytes),
            ("STRESS_SLEEP_US", self.sleep_us),
        ];
        let run = settings.iter().fold(run, |run, (name, value)| run.env(name, value.to_string()));
        run.preload(listener.link_sdk().library_named("libstress_tool.so"))
    }
}
