//! The threads' tracks.
//!
//! A call's slice names the arrows that leave it, and the work that they lead to comes later. So each
//! slice is held back for a while, and gathers its arrows.

use std::collections::{BTreeMap, VecDeque};

use wavetap_trace::{Event, MarkerKind, Origin};

use super::Canvas;
use super::lanes::{Lanes, Nest};
use super::packets::{Category, Key, NameId, Slice, Track};
use crate::error::Result;
use crate::kinds::Kind;
use crate::source::thread_and_correlation;

/// How many slices are held back.
const HELD: usize = 1 << 16;
/// How many arrows one call may gather.
const MOST_ARROWS: usize = 1 << 16;

struct Held {
    slice: Slice,
    correlation: u64,
    bytes: u64,
    result: u32,
    stack: Option<NameId>,
    unfinished: bool,
    /// 0 is none.
    first_arrow: u64,
    more_arrows: Vec<u64>,
}

struct Thread {
    track: Track,
    nest: Nest,
    /// For slices that begin within another and end after it.
    crossing: Lanes,
}

pub struct Host {
    threads: BTreeMap<u32, Thread>,
    free_ranges: Lanes,
    memory: Lanes,
    held: VecDeque<Held>,
    /// How many slices have left `held`.
    written: usize,
    /// The number of each call's slice, by the low bits of its correlation id.
    calls: Vec<usize>,
    launch: Option<NameId>,
}

impl Host {
    pub fn new(canvas: &Canvas) -> Self {
        let calls = canvas.source.process.counts.calls.min(HELD as u64) as usize;
        Self {
            threads: BTreeMap::new(),
            free_ranges: Lanes::new(canvas.process, "Process ranges".to_owned()),
            memory: Lanes::new(canvas.process, "Memory".to_owned()),
            held: VecDeque::new(),
            written: 0,
            calls: vec![0; (4 * calls).next_power_of_two().max(1 << 12)],
            launch: None,
        }
    }

    /// A call or a marker.
    #[inline]
    pub fn add(&mut self, canvas: &mut Canvas, event: &Event, kind: &Kind) {
        let (thread, correlation) = thread_and_correlation(event);
        let (start_ns, end_ns) = canvas.extent(event);
        let marker = if let Event::Marker(marker) = event { Some(marker.kind) } else { None };
        let track = if marker == Some(MarkerKind::Free) {
            self.free_ranges.place(canvas.packets, start_ns, end_ns)
        } else {
            let thread = self.thread(canvas, thread);
            if thread.nest.admit(start_ns, end_ns) {
                thread.track
            } else {
                thread.crossing.place(canvas.packets, start_ns, end_ns)
            }
        };
        let (mut bytes, mut result, mut stack) = (0, 0, None);
        if let Event::Call(call) = event {
            (bytes, result) = (call.bytes, call.result);
            stack = call.stack.map(|stack| canvas.stack(stack));
            let slot = self.slot(correlation);
            self.calls[slot] = self.written + self.held.len();
        }
        let name = canvas.name(canvas.source.name_of(event));
        let end_ns = (marker != Some(MarkerKind::Mark)).then_some(end_ns);
        let slice = Slice { track, category: Category::Of(kind.group), name, start_ns, end_ns };
        let (unfinished, more_arrows) = (event.in_flight(), Vec::new());
        self.held.push_back(Held {
            slice,
            stack,
            correlation,
            bytes,
            result,
            unfinished,
            first_arrow: 0,
            more_arrows,
        });
        if self.held.len() == HELD {
            self.write_oldest(canvas);
        }
    }

    /// An allocation, or a change of scratch memory.
    pub fn add_memory(&mut self, canvas: &mut Canvas, event: &Event, kind: &Kind) {
        let (start_ns, end_ns) = canvas.extent(event);
        let track = self.memory.place(canvas.packets, start_ns, end_ns);
        let (source, name) = (canvas.source, canvas.name(canvas.source.name_of(event)));
        let slice = Slice { track, category: Category::Of(kind.group), name, start_ns, end_ns: Some(end_ns) };
        canvas.packets.slice(slice, |details| {
            details.number(Key::Correlation, thread_and_correlation(event).1);
            match event {
                Event::Allocation(it) => {
                    details.number(Key::Bytes, it.bytes).text(Key::Address, &format!("{:#x}", it.address));
                }
                Event::Scratch(it) => _ = details.number(Key::Bytes, it.bytes).number(Key::Queue, it.queue),
                _ => {}
            }
            if let Some(agent) = source.agent_of(event) {
                details.number(Key::Agent, source.process.agent(agent).node);
            }
            if event.in_flight() {
                details.text(Key::State, "unfinished");
            }
        });
    }

    /// Starts an arrow at the call that some work came from. If that is no longer held, the arrow starts
    /// at an instant within it.
    #[inline]
    pub fn arrow(&mut self, canvas: &mut Canvas, origin: &Origin) -> Option<u64> {
        let call = origin.call.as_ref().filter(|call| canvas.shows(call))?;
        let flow = canvas.packets.flow();
        let place = self.calls[self.slot(call.correlation)].checked_sub(self.written);
        match place.and_then(|place| self.held.get_mut(place)).filter(|it| it.correlation == call.correlation)
        {
            Some(held) if held.first_arrow == 0 => held.first_arrow = flow,
            Some(held) if held.more_arrows.len() < MOST_ARROWS => held.more_arrows.push(flow),
            _ => {
                let track = self.thread(canvas, call.thread).track;
                let name = *self.launch.get_or_insert_with(|| canvas.packets.name("launch"));
                let start_ns = origin.enqueue_ns.min(call.end_ns.unwrap_or(u64::MAX));
                let slice = Slice { track, category: Category::Launch, name, start_ns, end_ns: None };
                canvas
                    .packets
                    .slice(slice, |it| it.number(Key::Correlation, call.correlation).arrow_from(flow));
            }
        }
        Some(flow)
    }

    pub fn finish(mut self, canvas: &mut Canvas) -> Result {
        while !self.held.is_empty() {
            self.write_oldest(canvas);
            canvas.packets.file.drain_if_full()?;
        }
        Ok(())
    }

    fn slot(&self, correlation: u64) -> usize {
        correlation as usize & (self.calls.len() - 1)
    }

    fn thread(&mut self, canvas: &mut Canvas, id: u32) -> &mut Thread {
        self.threads.entry(id).or_insert_with(|| Thread {
            track: canvas.thread(id),
            nest: Nest::default(),
            crossing: Lanes::new(canvas.process, format!("Thread {id} (not nested)")),
        })
    }

    #[inline]
    fn write_oldest(&mut self, canvas: &mut Canvas) {
        let Some(held) = self.held.pop_front() else { return };
        self.written += 1;
        canvas.packets.slice(held.slice, |details| {
            details.number(Key::Correlation, held.correlation);
            if held.bytes != 0 {
                details.number(Key::Bytes, held.bytes);
            }
            if held.result != 0 {
                details.number(Key::Result, held.result);
            }
            if let Some(stack) = held.stack {
                details.interned(Key::Stack, stack);
            }
            if held.unfinished {
                details.text(Key::State, "unfinished");
            }
            if held.first_arrow != 0 {
                details.arrow_from(held.first_arrow);
            }
            held.more_arrows.iter().for_each(|&flow| details.arrow_from(flow));
        });
    }
}
