//! The GPUs' tracks: a group for each GPU, with its streams and its queues.

use std::collections::BTreeMap;

use wavetap_trace::{AgentId, Event, Named, Origin, Outcome};

use super::Canvas;
use super::lanes::Lanes;
use super::packets::{Category, Details, Key, Slice, Track};
use super::ranges::{Ranges, Spans};
use crate::kinds::{self, Kind};
use crate::source::{Source, agent_type};

#[derive(Default)]
pub struct Gpus {
    pub ranges: Ranges,
    groups: BTreeMap<AgentId, Track>,
    streams: BTreeMap<(AgentId, u32), Stream>,
    queues: BTreeMap<(AgentId, u64), Lanes>,
}

struct Stream {
    group: Track,
    name: String,
    lanes: Lanes,
    /// By the thread that the ranges are on.
    spans: BTreeMap<u32, Spans>,
    /// For work without times.
    incomplete: Option<Track>,
    is_stuck: bool,
}

impl Gpus {
    /// A dispatch or a copy, at which the arrow `flow` ends.
    #[inline]
    pub fn add(
        &mut self,
        canvas: &mut Canvas,
        event: &Event,
        kind: &Kind,
        (origin, outcome): (&Origin, Outcome),
        flow: Option<u64>,
    ) {
        let source = canvas.source;
        let agent = source.agent_of(event).unwrap_or_default();
        let stream = self.streams.entry((agent, origin.stream)).or_insert_with(|| {
            let group = *(self.groups.entry(agent))
                .or_insert_with(|| canvas.packets.track(Some(canvas.process), &agent_name(source, agent)));
            let name = match source.label(Named::Stream, origin.stream.into()) {
                Some(label) => format!("Stream {}: {label}", origin.stream),
                None => format!("Stream {}", origin.stream),
            };
            let lanes = Lanes::new(group, name.clone());
            Stream { group, name, lanes, spans: BTreeMap::new(), incomplete: None, is_stuck: false }
        });
        let (name, category) = (canvas.name(source.name_of(event)), Category::Of(kind.group));
        let (start_ns, end_ns) = canvas.extent(event);

        let Some(time) = outcome.time() else {
            let new_track =
                || canvas.packets.track(Some(stream.group), &format!("{} (no times)", stream.name));
            let track = *stream.incomplete.get_or_insert_with(new_track);
            // The first that never finished is what the stream was waiting for.
            let is_bar = outcome == Outcome::Unfinished && !std::mem::replace(&mut stream.is_stuck, true);
            let slice = Slice { track, category, name, start_ns, end_ns: is_bar.then_some(end_ns) };
            return canvas.packets.slice(slice, |details| {
                describe(details.text(Key::State, kinds::state(event)), source, event, origin, flow);
            });
        };

        let track = stream.lanes.place(canvas.packets, start_ns, end_ns);
        let slice = Slice { track, category, name, start_ns, end_ns: Some(end_ns) };
        canvas
            .packets
            .slice(slice, |it| describe(it.number(Key::Error, time.error_ns), source, event, origin, flow));
        if let Event::Dispatch(dispatch) = event {
            let new_lanes = || Lanes::new(stream.group, format!("Queue {}", dispatch.queue));
            let queue = self.queues.entry((agent, dispatch.queue)).or_insert_with(new_lanes);
            let track = queue.place(canvas.packets, start_ns, end_ns);
            let slice = Slice { track, category: Category::Queue, ..slice };
            canvas.packets.slice(slice, |details| _ = details.number(Key::Dispatch, dispatch.id));
        }

        let range = origin.range.filter(|_| canvas.shows_markers);
        if range.is_some() || stream.spans.contains_key(&origin.thread) {
            let spans = stream.spans.entry(origin.thread).or_insert_with(|| {
                let name = format!("{} markers (thread {})", stream.name, origin.thread);
                Spans::new(canvas.packets.track(Some(stream.group), &name))
            });
            spans.add(canvas, &self.ranges, origin.thread, range, time);
        }
    }

    pub fn finish(self, canvas: &mut Canvas) {
        let spans = self.streams.into_values().flat_map(|stream| stream.spans.into_values());
        spans.for_each(|spans| spans.finish(canvas));
    }
}

#[inline]
fn describe(details: &mut Details, source: &Source, event: &Event, origin: &Origin, flow: Option<u64>) {
    let volume = |size: [u32; 3]| size.iter().fold(1_u64, |all, &side| all.saturating_mul(side.into()));
    let node = |id| source.process.agent(id).node;
    details.number(Key::Correlation, origin.correlation);
    match event {
        Event::Dispatch(it) => {
            details.number(Key::Dispatch, it.id).number(Key::Queue, it.queue);
            details.number(Key::Grid, volume(it.grid)).number(Key::Workgroup, volume(it.workgroup));
        }
        Event::Copy(it) => {
            details.number(Key::Bytes, it.bytes);
            details.number(Key::Source, node(it.source)).number(Key::Destination, node(it.destination));
        }
        _ => {}
    }
    if let Some(flow) = flow {
        details.arrow_to(flow);
    }
}

/// Such as `GPU 3 (node 4, HIP device 0): gfx90a`.
fn agent_name(source: &Source, id: AgentId) -> String {
    let agent = source.process.agent(id);
    let device = agent.hip_device.map(|device| format!(", HIP device {device}")).unwrap_or_default();
    let name = source.agent_label(id).unwrap_or_else(|| agent.name.as_str().into());
    format!("{} {} (node {}{device}): {name}", agent_type(agent.kind), agent.index, agent.node)
}
