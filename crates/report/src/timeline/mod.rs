//! The events that the page draws. There is a limit to their number: past it, brief neighbours on a
//! track are merged, at a grain that doubles until the rest fit.

mod pack;

use rustc_hash::FxHashMap;
use wavetap_trace::{AgentId, AgentKind, Named, Process};

use crate::analysis::Place;
use crate::names::NameId;

const MOST_TRACKS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    FreeRanges,
    Markers,
    Calls,
    Hsa,
}

/// Tracks are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TrackKey {
    Thread(u32, Layer),
    Stream(AgentId, u32),
    /// For kernels that came through no HIP stream.
    Queue(AgentId, u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    start_ns: u64,
    end_ns: u64,
    name: NameId,
    /// How many events it stands for, or 0 for one that never ended.
    count: u32,
    /// The low half of the correlation id.
    link: u32,
    error_ns: u32,
    /// Of one event its bytes, and of several the sum of their durations.
    amount: u64,
}

impl Span {
    pub fn new(name: NameId, start_ns: u64, end_ns: Option<u64>) -> Self {
        let count = end_ns.is_some().into();
        Self { start_ns, end_ns: end_ns.unwrap_or(start_ns), name, count, link: 0, error_ns: 0, amount: 0 }
    }

    pub fn linked(self, correlation: u64, bytes: u64) -> Self {
        Self { link: correlation as u32, amount: bytes, ..self }
    }

    pub fn within(self, error_ns: u64) -> Self {
        Self { error_ns: error_ns.try_into().unwrap_or(u32::MAX), ..self }
    }

    fn busy_ns(self) -> u64 {
        if self.count > 1 { self.amount } else { self.end_ns - self.start_ns }
    }

    fn merged(self, other: Self) -> Self {
        let mean_ns = |span: Self| span.busy_ns() / u64::from(span.count.max(1));
        Self {
            start_ns: self.start_ns.min(other.start_ns),
            end_ns: self.end_ns.max(other.end_ns),
            name: if mean_ns(other) > mean_ns(self) { other.name } else { self.name },
            count: self.count.max(1).saturating_add(other.count.max(1)),
            amount: self.busy_ns().saturating_add(other.busy_ns()),
            ..self
        }
    }
}

#[derive(Debug)]
struct Track {
    label: String,
    spans: Vec<Span>,
}

impl Track {
    /// Merges the spans that are shorter than the grain and start within the same one.
    fn merge(&mut self, grain_ns: u64) {
        let (mut kept, mut open) = (0, None::<usize>);
        for index in 0..self.spans.len() {
            let span = self.spans[index];
            let is_brief = span.end_ns - span.start_ns < grain_ns;
            match open
                .filter(|&open| is_brief && self.spans[open].start_ns / grain_ns == span.start_ns / grain_ns)
            {
                Some(open) => self.spans[open] = self.spans[open].merged(span),
                None => {
                    self.spans[kept] = span;
                    open = if is_brief { Some(kept) } else { open };
                    kept += 1;
                }
            }
        }
        self.spans.truncate(kept);
        self.spans.shrink_to_fit();
    }
}

#[derive(Debug)]
pub struct Timeline {
    most_spans: usize,
    tracks: FxHashMap<(usize, TrackKey), Track>,
    spans: usize,
    /// How many spans there may be before the next merge.
    room: usize,
    /// 0 while nothing has been merged.
    grain_ns: u64,
    /// Events of tracks for which there was no room.
    left_out: u64,
}

impl Timeline {
    pub fn new(most_spans: usize) -> Self {
        Self {
            most_spans,
            tracks: FxHashMap::default(),
            spans: 0,
            room: most_spans,
            grain_ns: 0,
            left_out: 0,
        }
    }

    pub fn add(&mut self, process: &Process, place: Place, key: TrackKey, span: Span) {
        if self.tracks.len() >= MOST_TRACKS && !self.tracks.contains_key(&(place.process, key)) {
            self.left_out += 1;
            return;
        }
        let end_ns = if span.count == 0 { process.end_ns.max(span.end_ns) } else { span.end_ns };
        let new_track = || Track { label: label(process, key), spans: Vec::new() };
        let track = self.tracks.entry((place.process, key)).or_insert_with(new_track);
        track.spans.push(Span {
            start_ns: place.moment(span.start_ns),
            end_ns: place.moment(end_ns),
            ..span
        });
        self.spans += 1;
        if self.spans > self.room {
            self.fit();
        }
    }

    fn fit(&mut self) {
        if self.grain_ns == 0 && self.spans <= self.most_spans {
            return;
        }
        self.grain_ns = self.grain_ns.max(1024);
        loop {
            self.tracks.values_mut().for_each(|track| track.merge(self.grain_ns));
            self.spans = self.tracks.values().map(|track| track.spans.len()).sum();
            match self.grain_ns.checked_mul(2) {
                Some(grain_ns) if self.spans > self.most_spans.max(self.tracks.len()) => {
                    self.grain_ns = grain_ns
                }
                _ => break,
            }
        }
        // The slack keeps the work of merging in proportion to the events.
        self.room = self.most_spans.max(self.spans).saturating_mul(3) / 2;
    }
}

pub fn gpu_name(process: &Process, agent: AgentId) -> String {
    let agent = process.agent(agent);
    let name = format!("{} {}", if agent.kind == AgentKind::Cpu { "CPU" } else { "GPU" }, agent.index);
    match agent.hip_device {
        Some(device) if device != agent.index => format!("{name} (HIP device {device})"),
        _ => name,
    }
}

fn label(process: &Process, key: TrackKey) -> String {
    match key {
        TrackKey::Thread(id, layer) => {
            let thread = process.threads().iter().find(|thread| thread.id == id && !thread.name.is_empty());
            let name = thread.map_or("thread".into(), |thread| String::from_utf8_lossy(&thread.name));
            let layer = match layer {
                Layer::FreeRanges => "ranges",
                Layer::Markers => "markers",
                Layer::Calls => "calls",
                Layer::Hsa => "HSA",
            };
            format!("{layer}, {name} {id}")
        }
        TrackKey::Stream(agent, id) => {
            let label = process.labels().iter().rfind(|it| it.of == Named::Stream && it.id == u64::from(id));
            let stream = match (label, id) {
                (Some(label), _) => String::from_utf8_lossy(&label.name).into_owned(),
                (None, 0) => "default stream".into(),
                (None, _) => format!("stream {id}"),
            };
            format!("{}, {stream}", gpu_name(process, agent))
        }
        TrackKey::Queue(agent, id) => format!("{}, queue {id}", gpu_name(process, agent)),
    }
}
