//! roctx ranges on the GPU. There a range spans the work that was launched within it, at any depth.

use std::collections::BTreeMap;
use std::rc::Rc;

use wavetap_trace::{GpuTime, Marker, RangeRef};

use super::Canvas;
use super::packets::{Category, Key, Slice, Track};
use crate::source::Name;

/// How many correlation ids later a closed range is still known, for work that starts late.
const REMEMBERED: usize = 1 << 17;
/// Deeper ranges are shown at this depth.
const DEEPEST: usize = 64;

pub struct Range {
    id: RangeRef,
    parent: Option<Rc<Range>>,
    end_ns: u64,
}

/// The host's nested ranges, each with those around it.
#[derive(Default)]
pub struct Ranges {
    open: BTreeMap<u32, Vec<Rc<Range>>>,
    recent: Vec<Option<Rc<Range>>>,
}

impl Ranges {
    pub fn push(&mut self, marker: &Marker) {
        let open = self.open.entry(marker.thread).or_default();
        while open.pop_if(|range| range.end_ns <= marker.start_ns).is_some() {}
        open.truncate(DEEPEST - 1);
        let id = RangeRef { text: marker.text, correlation: marker.correlation };
        let range =
            Rc::new(Range { id, parent: open.last().cloned(), end_ns: marker.end_ns.unwrap_or(u64::MAX) });
        open.push(Rc::clone(&range));
        self.recent.resize(REMEMBERED, None);
        self.recent[id.correlation as usize % REMEMBERED] = Some(range);
    }

    /// A range that has been forgotten comes without its parents.
    fn find(&self, thread: u32, id: RangeRef) -> Rc<Range> {
        let recent = self.recent.get(id.correlation as usize % REMEMBERED).into_iter().flatten();
        let mut known = recent.chain(self.open.get(&thread).into_iter().flatten());
        let found = known.find(|range| range.id == id).cloned();
        found.unwrap_or_else(|| Rc::new(Range { id, parent: None, end_ns: 0 }))
    }
}

/// The spans of one thread's ranges on one stream.
pub struct Spans {
    track: Track,
    /// The ranges of the last piece of work, the outermost first.
    open: Vec<RangeRef>,
    next: Vec<RangeRef>,
    latest_start_ns: u64,
    latest_end_ns: u64,
}

impl Spans {
    pub fn new(track: Track) -> Self {
        Self { track, open: Vec::new(), next: Vec::new(), latest_start_ns: 0, latest_end_ns: 0 }
    }

    /// Takes the stream's next piece of work, which was launched in `range`.
    pub fn add(
        &mut self,
        canvas: &mut Canvas,
        ranges: &Ranges,
        thread: u32,
        range: Option<RangeRef>,
        time: GpuTime,
    ) {
        let start_ns = time.start_ns.max(self.latest_start_ns);
        if self.open.last() != range.as_ref() {
            let innermost = range.map(|id| ranges.find(thread, id));
            let chain = std::iter::successors(innermost.as_deref(), |range| range.parent.as_deref());
            self.next.clear();
            self.next.extend(chain.map(|range| range.id));
            self.next.reverse();
            let kept = self.open.iter().zip(&self.next).take_while(|(a, b)| a == b).count();
            // Where the work of two ranges overlaps, the earlier span gives way.
            let end_ns =
                if kept < self.next.len() { self.latest_end_ns.min(start_ns) } else { self.latest_end_ns };
            self.close_to(canvas, kept, end_ns);
            let start_ns = if kept < self.next.len() { start_ns } else { start_ns.max(end_ns) };
            for range in &self.next[kept..] {
                let name = canvas.name(Name::Text(range.text));
                let slice =
                    Slice { track: self.track, category: Category::GpuMarker, name, start_ns, end_ns: None };
                canvas
                    .packets
                    .begin(slice, |details| _ = details.number(Key::Correlation, range.correlation));
            }
            std::mem::swap(&mut self.open, &mut self.next);
            self.latest_start_ns = start_ns;
        }
        if range.is_some() {
            self.latest_end_ns = self.latest_end_ns.max(time.end_ns).max(self.latest_start_ns);
        }
    }

    pub fn finish(mut self, canvas: &mut Canvas) {
        self.close_to(canvas, 0, self.latest_end_ns);
    }

    fn close_to(&mut self, canvas: &mut Canvas, depth: usize, end_ns: u64) {
        self.open.drain(depth..).for_each(|_| canvas.packets.end(self.track, end_ns));
    }
}
