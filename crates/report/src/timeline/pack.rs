//! The timeline as the page reads it.
//!
//! A track has lanes, so that spans which overlap are drawn apart. A lane is base64 of LEB128
//! numbers: how many spans it has, and for each its start less the last one's, its duration, name
//! and count. Several events then have their busy time; one has its link, bytes and error.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{MOST_TRACKS, Span, Timeline, TrackKey};
use crate::Report;
use crate::names::Names;
use crate::units::{count, counted, time};

/// Spans that overlap more deeply share the last lane.
const MOST_LANES: usize = 12;

#[derive(Default)]
struct Lane {
    count: u64,
    bytes: Vec<u8>,
    start_ns: u64,
    end_ns: u64,
}

fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

impl Lane {
    fn add(&mut self, span: &Span) {
        let head = [
            span.start_ns - self.start_ns,
            span.end_ns - span.start_ns,
            span.name.0.into(),
            span.count.into(),
        ];
        let one = [span.link.into(), span.amount, span.error_ns.into()];
        let tail = if span.count > 1 { &[span.amount][..] } else { &one };
        head.iter().chain(tail).for_each(|&number| put(&mut self.bytes, number));
        (self.count, self.start_ns, self.end_ns) = (self.count + 1, span.start_ns, span.end_ns);
    }

    fn encode(self) -> String {
        let mut bytes = Vec::new();
        put(&mut bytes, self.count);
        bytes.extend(self.bytes);
        BASE64_STANDARD.encode(bytes)
    }
}

fn lanes(mut spans: Vec<Span>) -> Vec<String> {
    spans.sort_by_key(|span| span.start_ns);
    let mut lanes: Vec<Lane> = Vec::new();
    for span in &spans {
        let free = lanes.iter().position(|lane| lane.end_ns <= span.start_ns);
        let index = free.unwrap_or(lanes.len()).min(MOST_LANES - 1);
        if index == lanes.len() {
            lanes.push(Lane::default());
        }
        lanes[index].add(span);
    }
    lanes.into_iter().map(Lane::encode).collect()
}

impl Timeline {
    pub fn pack(mut self, names: &Names, report: &Report) -> Value {
        self.fit();
        let note = self.note();
        let mut tracks: Vec<_> = self.tracks.into_iter().collect();
        tracks.sort_unstable_by_key(|track| track.0);
        let tracks = tracks.into_iter().map(|((process, key), track)| {
            let gpu = !matches!(key, TrackKey::Thread(..));
            json!({ "process": process, "gpu": gpu, "label": track.label, "lanes": lanes(track.spans) })
        });
        json!({
            "span_ns": report.duration_ns,
            "note": note,
            "names": names.all,
            "processes": report.processes.iter().map(|process| process.label()).collect::<Vec<_>>(),
            "tracks": tracks.collect::<Vec<_>>(),
        })
    }

    fn note(&self) -> String {
        let blocks = self.tracks.values().flat_map(|track| &track.spans).filter(|span| span.count > 1);
        let (blocks, events) = blocks.fold((0, 0), |sum, span| (sum.0 + 1, sum.1 + u64::from(span.count)));
        let merged = (blocks > 0).then(|| {
            format!(
                "To keep this page small, {} events shorter than {} are merged into {}, and a search sees \
                 one name for each. The findings and tables count every event.",
                count(events),
                time(self.grain_ns),
                counted(blocks, "block", "blocks"),
            )
        });
        let left_out = (self.left_out > 0).then(|| {
            let (most, events) = (count(MOST_TRACKS as u64), counted(self.left_out, "event", "events"));
            format!("Only the first {most} tracks are drawn, which leaves out {events}.")
        });
        merged.into_iter().chain(left_out).collect::<Vec<_>>().join(" ")
    }
}
