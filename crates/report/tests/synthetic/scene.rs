//! Writes what a made-up HIP program does, on a clock that only it advances.

use std::collections::HashMap;
use std::path::Path;

use tempfile::TempDir;
use wavetap_report::Report;
use wavetap_trace::settings::Settings;
use wavetap_trace::*;

pub const US: u64 = 1_000;
pub const MS: u64 = 1_000_000;
/// When every program starts.
pub const EPOCH: u64 = 5_000 * MS;
/// A launch takes this long, and enqueues its kernel as it starts.
pub const CALL: u64 = 4 * US;
/// An idle GPU starts a kernel this long after its enqueue.
pub const LATENCY: u64 = 6 * US;
pub const ERROR: u64 = 100;

pub struct Scene {
    pub builder: Builder,
    pub now: u64,
    pub thread: u32,
    pub gpu: usize,
    pub stream: u32,
    pub gpus: [AgentId; 2],
    cpu: AgentId,
    /// When each GPU's streams will have run dry.
    dry: HashMap<(usize, u32), u64>,
    functions: HashMap<String, FunctionId>,
    kernels: HashMap<Vec<u8>, KernelId>,
}

pub fn identity(pid: u32) -> Identity {
    Identity {
        pid,
        host: "node".into(),
        command: vec![b"/bin/app".to_vec()],
        start_ns: EPOCH,
        ..Identity::default()
    }
}

pub fn capture(program: impl FnOnce(&mut Scene)) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    Scene::run(folder.path(), &identity(7), program).finish();
    folder
}

pub fn report(program: impl FnOnce(&mut Scene)) -> Report {
    read(&capture(program))
}

pub fn read(folder: &TempDir) -> Report {
    Report::new(&Capture::open(folder).unwrap(), &mut |_, _| {}).unwrap()
}

impl Scene {
    pub fn run(folder: &Path, identity: &Identity, program: impl FnOnce(&mut Self)) -> Builder {
        Self::run_with(&Settings::new(folder.into()), identity, program)
    }

    pub fn run_with(settings: &Settings, identity: &Identity, program: impl FnOnce(&mut Self)) -> Builder {
        let mut builder = Builder::with_settings(settings, identity).unwrap();
        let cpu = builder.agent(Agent { kind: AgentKind::Cpu, ..Agent::default() });
        let gpus =
            [0, 1].map(|index| builder.agent(Agent { kind: AgentKind::Gpu, index, ..Agent::default() }));
        let (now, thread) = (identity.start_ns, identity.pid);
        let (dry, functions, kernels) = Default::default();
        let mut scene = Self { builder, now, thread, gpu: 0, stream: 0, gpus, cpu, dry, functions, kernels };
        program(&mut scene);
        scene.builder
    }

    pub fn repeat(&mut self, times: u64, mut step: impl FnMut(&mut Self)) {
        (0..times).for_each(|_| step(self));
    }

    /// Calls a function for `ns`, or for ever, and gives the origin of any work that it enqueues.
    pub fn call_with(&mut self, name: &str, ns: Option<u64>, call: Call) -> Origin {
        let domain = if name.starts_with("hip") { Domain::HipRuntime } else { Domain::HsaCore };
        if !self.functions.contains_key(name) {
            self.functions.insert(name.into(), self.builder.function(domain, name));
        }
        let (function, thread, start_ns) = (self.functions[name], self.thread, self.now);
        self.now += ns.unwrap_or(0);
        let end_ns = ns.map(|_| self.now);
        let correlation = self.builder.add(Event::Call(Call { function, thread, start_ns, end_ns, ..call }));
        Origin { thread, correlation, stream: self.stream, enqueue_ns: start_ns, ..Origin::default() }
    }

    pub fn call(&mut self, name: &str, ns: u64) -> Origin {
        self.call_with(name, Some(ns), Call::default())
    }

    pub fn takes(&mut self, origin: Origin, ns: u64) -> Outcome {
        let dry = self.dry.entry((self.gpu, self.stream)).or_default();
        let start_ns = (origin.enqueue_ns + LATENCY).max(*dry);
        *dry = start_ns + ns;
        Outcome::Timed(GpuTime { start_ns, end_ns: *dry, error_ns: ERROR })
    }

    pub fn dispatch(&mut self, symbol: impl AsRef<[u8]>, origin: Origin, outcome: Outcome) {
        let name = symbol.as_ref();
        if !self.kernels.contains_key(name) {
            let kernel = self.builder.kernel(Kernel { name: name.to_vec(), ..Kernel::default() });
            self.kernels.insert(name.to_vec(), kernel);
        }
        let (kernel, agent) = (self.kernels[name], self.gpus[self.gpu]);
        self.builder.add(Event::Dispatch(Dispatch { kernel, agent, origin, outcome, ..Dispatch::default() }));
    }

    pub fn kernel(&mut self, symbol: impl AsRef<[u8]>, origin: Origin, ns: u64) {
        let outcome = self.takes(origin, ns);
        self.dispatch(symbol, origin, outcome);
    }

    pub fn launch(&mut self, symbol: impl AsRef<[u8]>, ns: u64) {
        let origin = self.call("hipLaunchKernel", CALL);
        self.kernel(symbol, origin, ns);
    }

    pub fn dma(&mut self, origin: Origin, direction: Direction, bytes: u64, ns: u64) {
        let (source, destination, outcome) = (self.cpu, self.gpus[self.gpu], self.takes(origin, ns));
        self.builder.add(Event::Copy(MemoryCopy { direction, source, destination, bytes, origin, outcome }));
    }

    /// A call that waits for the GPUs, and then takes `ns` more.
    pub fn blocking(&mut self, name: &str, ns: u64, call: Call) -> Origin {
        let dry = self.dry.values().copied().max().unwrap_or(0);
        self.call_with(name, Some(dry.saturating_sub(self.now) + ns), call)
    }

    pub fn sync(&mut self) {
        self.blocking("hipDeviceSynchronize", 0, Call::default());
    }

    /// A range that must last `ns`, since it is written before its contents.
    pub fn range(&mut self, text: impl AsRef<[u8]>, ns: u64, inside: impl FnOnce(&mut Self)) {
        let (text, thread, start_ns, end_ns) =
            (self.builder.text(text), self.thread, self.now, self.now + ns);
        let range =
            Marker { kind: MarkerKind::Nested, text, thread, correlation: 0, start_ns, end_ns: Some(end_ns) };
        self.builder.add(Event::Marker(range));
        inside(self);
        assert!(self.now < end_ns);
        self.now = end_ns + 1;
    }
}
