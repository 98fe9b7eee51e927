//! Writes made-up captures through the real writer, for tests and benchmarks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::path::Path;

use crate::codec::Raw;
use crate::model::*;
use crate::record::{self, Record};
use crate::settings::Settings;
use crate::write::{Lane, Writer};
use crate::{Error, Job, Sample, folder};

/// How many records are held back for sorting.
const SLACK: usize = 1 << 14;

/// One process of a made-up capture.
///
/// Events may be added in any order, as long as none is more than some thousands out of place, so
/// a capture of any size takes little memory. Ids that are left 0 are filled in. `origin.call` and
/// `origin.range` are ignored: the reader finds them from the correlation id and the times.
pub struct Builder {
    writer: Writer,
    identity: Identity,
    lanes: BTreeMap<u32, Lane>,
    /// The time and number of each record, and its place in `held`.
    order: BinaryHeap<Reverse<(u64, u64, usize)>>,
    held: Vec<(u32, Raw, Vec<u8>)>,
    free: Vec<usize>,
    records: u64,
    agents: Vec<u64>,
    kernels: Vec<u64>,
    functions: u32,
    texts: Vec<Vec<u8>>,
    stacks: Vec<Vec<u8>>,
    correlations: u64,
    dispatches: u64,
    latest_ns: u64,
    /// The handle of the agent whose counter times all GPU work, and how far it has been sampled.
    counter: Option<(u64, u64)>,
}

fn or_next(id: u64, last: &mut u64) -> u64 {
    *last = if id == 0 { *last + 1 } else { id.max(*last) };
    if id == 0 { *last } else { id }
}

impl Builder {
    /// Adds a process to the capture in `folder`, which is made if need be.
    pub fn new(folder: &Path, identity: &Identity) -> Result<Self, Error> {
        Self::with_settings(&Settings::new(folder.to_owned()), identity)
    }

    pub fn with_settings(settings: &Settings, identity: &Identity) -> Result<Self, Error> {
        let folder = &settings.folder;
        folder::claim(folder, Some(&Job { name: "made up".into(), ..Job::default() }))?;
        Ok(Self {
            writer: Writer::create(settings, identity).map_err(Error::io(folder))?,
            identity: identity.clone(),
            lanes: BTreeMap::new(),
            order: BinaryHeap::new(),
            held: Vec::new(),
            free: Vec::new(),
            records: 0,
            agents: Vec::new(),
            kernels: Vec::new(),
            functions: 0,
            texts: Vec::new(),
            stacks: Vec::new(),
            correlations: 0,
            dispatches: 0,
            latest_ns: identity.start_ns,
            counter: None,
        })
    }

    /// For anchors, thread names, code objects, modules, labels and losses.
    pub fn writer(&self) -> &Writer {
        &self.writer
    }

    pub fn agent(&mut self, mut agent: Agent) -> AgentId {
        agent.handle = or_next(agent.handle, &mut self.agents.iter().copied().max().unwrap_or(0));
        self.writer.agent(&agent);
        self.agents.push(agent.handle);
        AgentId(self.agents.len() as u32 - 1)
    }

    /// Gives all later GPU work ticks of this agent's counter, and that counter samples, as a real
    /// capture has them. So the reader refits the work, and its bounds are not those it was given.
    pub fn count_ticks(&mut self, agent: AgentId) {
        self.counter = Some((self.agents[agent.index()], 0));
    }

    /// A tick is a nanosecond, and the host's time.
    fn add_ticks(&mut self, end: Raw) -> Raw {
        const ROUND_NS: u64 = 4_000_000;
        let is_gpu_work = matches!(end.kind, record::DispatchEnd::KIND | record::TransferEnd::KIND);
        let Some((counter, sampled_ns)) = self.counter.as_mut().filter(|_| is_gpu_work) else { return end };
        *sampled_ns = end.time.saturating_sub(2 * ROUND_NS).max(*sampled_ns);
        while *sampled_ns <= end.time {
            *sampled_ns += ROUND_NS;
            for (tick, early_ns) in [(*sampled_ns, 200), (*sampled_ns + 5_000, 2_800)] {
                let sample = Sample { before_ns: tick - early_ns, tick, after_ns: tick - early_ns + 3_000 };
                self.writer.sample(*counter, 1_000_000_000, sample);
            }
        }
        let live: record::TransferEnd = end.get();
        let counter = if end.kind == record::TransferEnd::KIND { *counter } else { 0 };
        let record = record::TransferEnd {
            end_tick: end.time,
            ticks: live.duration_ns,
            unseen_ns: 20_000,
            counter,
            ..live
        };
        Raw { kind: end.kind, ..Raw::new(end.time, end.id, record) }
    }

    pub fn kernel(&mut self, mut kernel: Kernel) -> KernelId {
        kernel.id = or_next(kernel.id, &mut self.kernels.last().copied().unwrap_or(0));
        self.writer.kernel(&kernel);
        self.kernels.push(kernel.id);
        KernelId(self.kernels.len() as u32 - 1)
    }

    pub fn function(&mut self, domain: Domain, name: &str) -> FunctionId {
        self.writer.function(self.functions.into(), domain, self.functions, name.as_bytes());
        self.functions += 1;
        FunctionId(self.functions - 1)
    }

    /// The reader numbers texts and stacks afresh, in the order of their first use.
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> TextId {
        self.texts.push(text.as_ref().to_vec());
        TextId(self.texts.len() as u32 - 1)
    }

    pub fn stack(&mut self, frames: &[u64]) -> StackId {
        self.stacks.push(frames.iter().flat_map(|frame| frame.to_le_bytes()).collect());
        StackId(self.stacks.len() as u32 - 1)
    }

    /// Gives the event's correlation id. Of two that start together, add the outer one first.
    pub fn add(&mut self, event: Event) -> u64 {
        let (Event::Call(Call { correlation, thread, .. })
        | Event::Marker(Marker { correlation, thread, .. })
        | Event::Dispatch(Dispatch { origin: Origin { correlation, thread, .. }, .. })
        | Event::Copy(MemoryCopy { origin: Origin { correlation, thread, .. }, .. })
        | Event::Allocation(Allocation { correlation, thread, .. })
        | Event::Scratch(Scratch { correlation, thread, .. })) = event;
        let correlation = or_next(correlation, &mut self.correlations);
        let (begin, text, end) = self.records_of(event, correlation);
        let thread = if thread == 0 { self.identity.pid } else { thread };
        self.hold(thread, begin, text);
        if let Some(end) = end.map(|end| self.add_ticks(end)) {
            self.hold(thread, Raw { time: end.time.max(begin.time), ..end }, Vec::new());
        }
        correlation
    }

    fn records_of(&mut self, event: Event, correlation: u64) -> (Raw, Vec<u8>, Option<Raw>) {
        let (start, end, id) = (event.start_ns(), event.end_ns(), self.records);
        let handle = |agent: AgentId| self.agents.get(agent.index()).copied().unwrap_or(0);
        let mut text = Vec::new();
        let (begin, end) = match event {
            Event::Call(call) => {
                text = call.stack.map(|stack| self.stacks[stack.index()].clone()).unwrap_or_default();
                let record = record::Call {
                    function: call.function.0.into(),
                    stream: call.stream.into(),
                    ancestor: call.ancestor,
                    bytes: call.bytes,
                    direction: call.direction as u64,
                    host_memory: call.host_memory as u64,
                };
                let result = record::Return { result: call.result.into() };
                (Raw::new(start, correlation, record), end.map(|end| Raw::new(end, correlation, result)))
            }
            Event::Marker(marker) => {
                text.clone_from(&self.texts[marker.text.index()]);
                let id = correlation;
                match marker.kind {
                    MarkerKind::Mark => (Raw::new(start, id, record::Mark {}), None),
                    MarkerKind::Nested => (
                        Raw::new(start, id, record::Push {}),
                        end.map(|end| Raw::new(end, id, record::Pop {})),
                    ),
                    MarkerKind::Free => (
                        Raw::new(start, id, record::Start {}),
                        end.map(|end| Raw::new(end, id, record::Stop {})),
                    ),
                }
            }
            Event::Dispatch(it) => {
                let ([grid_x, grid_y, grid_z], [workgroup_x, workgroup_y, workgroup_z]) =
                    (it.grid.map(u64::from), it.workgroup.map(u64::from));
                let record = record::Dispatch {
                    correlation,
                    kernel: self.kernels.get(it.kernel.index()).copied().unwrap_or(0),
                    agent: handle(it.agent),
                    queue: it.queue,
                    stream: it.origin.stream.into(),
                    grid_x,
                    workgroup_x,
                    grid_y,
                    workgroup_y,
                    grid_z,
                    workgroup_z,
                    group_segment_bytes: it.group_segment_bytes.into(),
                    private_segment_bytes: it.private_segment_bytes.into(),
                    thread: 0,
                };
                let id = or_next(it.id, &mut self.dispatches);
                gpu_work(id, record, record::DispatchEnd::KIND, it.origin, it.outcome)
            }
            Event::Copy(it) => {
                let record = record::Transfer {
                    correlation,
                    direction: it.direction as u64,
                    source: handle(it.source),
                    destination: handle(it.destination),
                    bytes: it.bytes,
                    stream: it.origin.stream.into(),
                    thread: 0,
                };
                gpu_work(id, record, record::TransferEnd::KIND, it.origin, it.outcome)
            }
            Event::Allocation(Allocation { action, agent, address, bytes, .. }) => {
                let ending = record::AllocationEnd { address, bytes, agent: agent.map_or(0, handle) };
                let record = record::Allocation { correlation, action: action as u64 };
                (Raw::new(start, id, record), end.map(|end| Raw::new(end, id, ending)))
            }
            Event::Scratch(Scratch { action, agent, queue, flags, bytes, .. }) => {
                let (action, agent, flags) = (action as u64, handle(agent), flags.into());
                let record = record::Scratch { correlation, action, agent, queue, flags };
                (Raw::new(start, id, record), end.map(|end| Raw::new(end, id, record::ScratchEnd { bytes })))
            }
        };
        (begin, text, end)
    }

    fn hold(&mut self, thread: u32, raw: Raw, text: Vec<u8>) {
        let place = self.free.pop().unwrap_or_else(|| {
            self.held.push(Default::default());
            self.held.len() - 1
        });
        self.held[place] = (thread, raw, text);
        self.order.push(Reverse((raw.time, self.records, place)));
        (self.records, self.latest_ns) = (self.records + 1, self.latest_ns.max(raw.time));
        self.write_down_to(SLACK);
    }

    fn write_down_to(&mut self, left: usize) {
        while self.order.len() > left
            && let Some(Reverse((_, _, place))) = self.order.pop()
        {
            let (thread, raw, text) = &self.held[place];
            let lane = self.lanes.entry(*thread).or_insert_with(|| self.writer.lane(*thread));
            lane.push_any(raw.kind, false, raw.time, raw.id, &raw.fields, text);
            self.free.push(place);
        }
    }

    /// Ends the process in order. A builder that is dropped instead leaves one that died.
    pub fn finish(mut self) {
        self.write_down_to(0);
        self.writer.finish(self.latest_ns);
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.write_down_to(0);
    }
}

/// An enqueue that was left 0 is taken to be at the start.
fn gpu_work(
    id: u64,
    begin: impl Record,
    end_kind: u8,
    origin: Origin,
    outcome: Outcome,
) -> (Raw, Option<Raw>) {
    let time = outcome.time().unwrap_or_default();
    let enqueue_ns = if origin.enqueue_ns == 0 { time.start_ns } else { origin.enqueue_ns };
    let (duration_ns, untimed) = (time.end_ns - time.start_ns, (outcome == Outcome::Untimed).into());
    let end = Raw::new(
        time.end_ns,
        id,
        record::DispatchEnd { duration_ns, error_ns: time.error_ns, untimed, ..Default::default() },
    );
    (
        Raw::new(enqueue_ns, id, begin),
        (outcome != Outcome::Unfinished).then_some(Raw { kind: end_kind, ..end }),
    )
}
