//! The reading of one process: each event goes to the tallies, the detectors and the timeline.

use std::collections::BTreeMap;

use wavetap_trace::{
    AgentId, AgentKind, Call, Dispatch, Domain, Event, Marker, MarkerKind, MemoryCopy, Origin, Outcome,
    Process,
};

use super::busy::Busy;
use super::graphs::Recordings;
use super::lexicon::Lexicon;
use super::ranges::Ranges;
use super::{Analysis, Place};
use crate::findings::{Detectors, Work};
use crate::names::NameId;
use crate::role::{CallRole, KernelRole};
use crate::timeline::{Layer, Span, TrackKey, gpu_name};
use crate::{GpuRow, InFlight, ProcessRow};

/// How many events in flight are listed for each process, of the host's and again of the GPU's.
const MOST_IN_FLIGHT: usize = 20;
/// How many copy calls may have their GPU work interleaved, and still have their bytes counted once.
const COPIES_AT_ONCE: usize = 1 << 10;

/// A kernel or a copy.
struct Job<'a> {
    name: NameId,
    role: KernelRole,
    agent: AgentId,
    queue: u64,
    bytes: u64,
    origin: &'a Origin,
    outcome: Outcome,
}

pub struct Pass<'a> {
    analysis: &'a mut Analysis,
    process: &'a Process,
    place: Place,
    lexicon: Lexicon<'a>,
    ranges: Ranges,
    recordings: Recordings,
    detectors: Detectors,
    gpus: BTreeMap<AgentId, Busy>,
    busy: Busy,
    busy_outside_collectives: Busy,
    /// From the program's first kernel or copy to its last.
    active: Option<(u64, u64)>,
    /// For recent copy calls: the correlation id, and the bytes that no GPU work has yet stood for.
    unclaimed: Vec<(u64, u64)>,
    listed: [usize; 2],
    has_named_kernels: bool,
    has_launched: bool,
}

impl<'a> Pass<'a> {
    pub fn new(analysis: &'a mut Analysis, process: &'a Process, place: Place) -> Self {
        Self {
            analysis,
            process,
            place,
            lexicon: Lexicon::new(process),
            ranges: Ranges::default(),
            recordings: Recordings::default(),
            detectors: Detectors::default(),
            gpus: BTreeMap::new(),
            busy: Busy::default(),
            busy_outside_collectives: Busy::default(),
            active: None,
            unclaimed: vec![(0, 0); COPIES_AT_ONCE],
            listed: [0; 2],
            has_launched: false,
            has_named_kernels: process.kernels().iter().any(|kernel| !kernel.name.is_empty()),
        }
    }

    pub fn add(&mut self, event: &Event) {
        self.detectors.advance(event.start_ns());
        match event {
            Event::Call(call) => self.call(call),
            Event::Marker(marker) => self.marker(marker),
            Event::Dispatch(dispatch) => self.dispatch(dispatch),
            Event::Copy(copy) => self.copy(copy),
            Event::Allocation(_) | Event::Scratch(_) => {}
        }
    }

    fn call(&mut self, call: &Call) {
        let (name, role) = self.lexicon.function(&mut self.analysis.names, call.function);
        let layer = match self.process.function(call.function).domain {
            Domain::HsaCore | Domain::HsaAmdExt | Domain::HsaImageExt | Domain::HsaFinalizeExt => Layer::Hsa,
            _ => Layer::Calls,
        };
        let span = Span::new(name, call.start_ns, call.end_ns).linked(call.correlation, call.bytes);
        self.draw(TrackKey::Thread(call.thread, layer), span);
        let Some(end_ns) = call.end_ns else {
            return self.in_flight("call", name, call.thread, call.start_ns);
        };
        self.analysis.tally(name).time.add(end_ns - call.start_ns);
        let role = self.recordings.follow(call, role);
        // Up to a process's first launch or copy, its calls also pay for the runtime's start.
        self.detectors.call(call, end_ns, name, role, self.has_launched || self.active.is_some());
        self.has_launched |= matches!(role, CallRole::Launch | CallRole::GraphLaunch);
        if matches!(role, CallRole::Copy { .. }) {
            self.extend_active(end_ns, end_ns);
        }
    }

    fn marker(&mut self, marker: &Marker) {
        let name = self.lexicon.text(&mut self.analysis.names, marker.text);
        let layer = if marker.kind == MarkerKind::Free { Layer::FreeRanges } else { Layer::Markers };
        self.draw(TrackKey::Thread(marker.thread, layer), Span::new(name, marker.start_ns, marker.end_ns));
        match marker.end_ns {
            _ if marker.kind == MarkerKind::Mark => {}
            Some(end_ns) => self.analysis.tally(name).time.add(end_ns - marker.start_ns),
            None => self.in_flight("range", name, marker.thread, marker.start_ns),
        }
        if marker.kind == MarkerKind::Nested {
            self.ranges.push(marker, name);
            self.detectors.range(marker, name);
        }
    }

    fn dispatch(&mut self, dispatch: &Dispatch) {
        let Dispatch { agent, queue, ref origin, outcome, .. } = *dispatch;
        let (mut name, role) = self.lexicon.kernel(&mut self.analysis.names, dispatch.kernel);
        let mut bytes = 0;
        if let Some(call) = origin.call {
            if role == KernelRole::Copy {
                name = self.lexicon.direction(&mut self.analysis.names, call.direction);
            }
            if matches!(role, KernelRole::Copy | KernelRole::Fill) {
                bytes = self.claim(&call, u64::MAX);
            }
        }
        if outcome.time().is_some() {
            self.analysis.tally(name).by_kernel += 1;
        }
        self.job(Job { name, role, agent, queue, bytes, origin, outcome });
    }

    fn copy(&mut self, copy: &MemoryCopy) {
        let MemoryCopy { source, destination, mut bytes, ref origin, outcome, .. } = *copy;
        if let Some(call) = origin.call.filter(|call| call.bytes > 0) {
            bytes = self.claim(&call, bytes);
        }
        let name = self.lexicon.direction(&mut self.analysis.names, copy.direction);
        let agent = if self.process.agent(source).kind == AgentKind::Gpu { source } else { destination };
        self.job(Job { name, role: KernelRole::Copy, agent, queue: 0, bytes, origin, outcome });
    }

    /// One call may take several pieces of GPU work, and a kernel doesn't say how much it moves.
    fn claim(&mut self, call: &Call, most: u64) -> u64 {
        let (correlation, left) = &mut self.unclaimed[call.correlation as usize % COPIES_AT_ONCE];
        if *correlation != call.correlation {
            (*correlation, *left) = (call.correlation, call.bytes);
        }
        let claimed = most.min(*left);
        *left -= claimed;
        claimed
    }

    fn job(&mut self, job: Job<'_>) {
        let Job { name, role, agent, origin, .. } = job;
        let is_copy = matches!(role, KernelRole::Copy | KernelRole::Fill);
        let call = origin.call.map(|call| self.lexicon.function(&mut self.analysis.names, call.function).1);
        let track = match call {
            None | Some(CallRole::Other) if origin.stream == 0 && !is_copy => {
                TrackKey::Queue(agent, job.queue)
            }
            _ => TrackKey::Stream(agent, origin.stream),
        };
        let Some(time) = job.outcome.time() else {
            let unfinished = job.outcome == Outcome::Unfinished;
            self.detectors.unseen_work(unfinished);
            if unfinished {
                self.in_flight(
                    if is_copy { "copy" } else { "kernel" },
                    name,
                    origin.thread,
                    origin.enqueue_ns,
                );
                self.draw(
                    track,
                    Span::new(name, origin.enqueue_ns, None).linked(origin.correlation, job.bytes),
                );
            }
            return;
        };
        let (start_ns, end_ns) = (time.start_ns, time.end_ns);
        let span = Span::new(name, start_ns, Some(end_ns)).linked(origin.correlation, job.bytes);
        self.draw(track, span.within(time.error_ns));

        self.analysis.errors.add(time.error_ns);
        let tally = self.analysis.tally(name);
        tally.time.add(end_ns - start_ns);
        tally.bytes = tally.bytes.saturating_add(job.bytes);
        let launch = origin.call.filter(|_| call == Some(CallRole::Launch));
        let launch = launch.and_then(|call| Some((call.start_ns, call.end_ns?)));
        if let Some((entered_ns, returned_ns)) = launch {
            tally.call.add(returned_ns - entered_ns);
        }
        tally.queue_wait.add(start_ns.saturating_sub(launch.map_or(origin.enqueue_ns, |launch| launch.1)));
        if let Some(range) = origin.range {
            let name = self.lexicon.text(&mut self.analysis.names, range.text);
            self.ranges.charge(origin.thread, range, name, end_ns - start_ns);
        }

        // The runtime loads code and clears memory as it starts, long before the program's own work.
        let is_runtimes = match role {
            KernelRole::Runtime => self.has_named_kernels,
            _ => is_copy && matches!(call, Some(CallRole::Launch | CallRole::Allocate | CallRole::OtherHip)),
        };
        if is_runtimes && self.active.is_none() {
            return;
        }
        self.extend_active(start_ns, end_ns);
        self.gpus.entry(agent).or_default().add(start_ns, end_ns);
        self.busy.add(start_ns, end_ns);
        if role != KernelRole::Collective {
            self.busy_outside_collectives.add(start_ns, end_ns);
        }
        let from_graph = call == Some(CallRole::GraphLaunch);
        self.detectors.work(&Work { name, start_ns, end_ns, is_copy, from_graph, origin });
    }

    fn extend_active(&mut self, start_ns: u64, end_ns: u64) {
        let (first, last) = self.active.unwrap_or((start_ns, end_ns));
        self.active = Some((first.min(start_ns), last.max(end_ns)));
    }

    fn draw(&mut self, track: TrackKey, span: Span) {
        if let Some(timeline) = &mut self.analysis.timeline {
            timeline.add(self.process, self.place, track, span);
        }
    }

    fn in_flight(&mut self, kind: &'static str, name: NameId, thread: u32, start_ns: u64) {
        self.analysis.unfinished += 1;
        let listed = &mut self.listed[usize::from(matches!(kind, "kernel" | "copy"))];
        if *listed < MOST_IN_FLIGHT {
            *listed += 1;
            let (name, start_ns) = (self.analysis.names.text(name).to_owned(), self.place.moment(start_ns));
            self.analysis.in_flight.push(InFlight {
                kind,
                name,
                process: self.place.process,
                thread,
                start_ns,
            });
        }
    }

    pub fn finish(self) -> ProcessRow {
        let active_ns = self.active.map_or(0, |(first, last)| last - first);
        self.analysis.findings.add(self.detectors, self.process, self.place, active_ns);
        self.ranges.settle(|name, count, gpu_ns| {
            let tally = self.analysis.tally(name);
            (tally.gpu_count, tally.gpu_ns) = (tally.gpu_count + count, tally.gpu_ns.saturating_add(gpu_ns));
        });
        let identity = &self.process.identity;
        let gpu = |(agent, Busy { total_ns, .. })| GpuRow {
            name: gpu_name(self.process, agent),
            busy_ns: total_ns,
            idle_ns: active_ns.saturating_sub(total_ns),
        };
        ProcessRow {
            pid: identity.pid,
            host: identity.host.clone(),
            rank: identity.rank,
            program: String::from_utf8_lossy(identity.program()).into_owned(),
            active_ns,
            busy_ns: self.busy.total_ns,
            collective_ns: self.busy.total_ns.saturating_sub(self.busy_outside_collectives.total_ns),
            gpus: self.gpus.into_iter().map(gpu).collect(),
        }
    }
}
