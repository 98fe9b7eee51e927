//! Places for slices that overlap. Two that overlap on one track would be drawn as one within the
//! other, with their ends exchanged, so each that doesn't fit goes on a further track.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::packets::{Packets, Track};

/// A track and its further tracks. No two slices on any one of them overlap.
pub struct Lanes {
    parent: Track,
    name: String,
    tracks: Vec<Track>,
    /// When the first track is free again.
    first_end_ns: u64,
    /// The same for each of the others, with its number.
    others: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Lanes {
    pub fn new(parent: Track, name: String) -> Self {
        Self { parent, name, tracks: Vec::new(), first_end_ns: 0, others: BinaryHeap::new() }
    }

    #[inline]
    pub fn place(&mut self, packets: &mut Packets, start_ns: u64, end_ns: u64) -> Track {
        if self.tracks.is_empty() {
            self.tracks.push(packets.track(Some(self.parent), &self.name));
        }
        if self.first_end_ns <= start_ns {
            self.first_end_ns = end_ns;
            return self.tracks[0];
        }
        let lane = match self.others.peek() {
            Some(&Reverse((free_ns, lane))) if free_ns <= start_ns => {
                self.others.pop();
                lane
            }
            _ => {
                let name = format!("{} (overlap {})", self.name, self.tracks.len());
                self.tracks.push(packets.track(Some(self.parent), &name));
                self.tracks.len() - 1
            }
        };
        self.others.push(Reverse((end_ns, lane)));
        self.tracks[lane]
    }
}

/// The ends of the slices that are open on a thread's track.
#[derive(Default)]
pub struct Nest(Vec<u64>);

impl Nest {
    /// Opens the slice if it lies within all that are open.
    #[inline]
    pub fn admit(&mut self, start_ns: u64, end_ns: u64) -> bool {
        while self.0.pop_if(|open| *open <= start_ns).is_some() {}
        let fits = self.0.last().is_none_or(|&open| end_ns <= open);
        // Of slices that end together, one stands for all, so ranges that are never closed don't pile up.
        if fits && self.0.last() != Some(&end_ns) {
            self.0.push(end_ns);
        }
        fits
    }
}
