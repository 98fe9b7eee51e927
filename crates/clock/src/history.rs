//! What the samples have told of one clock, in bounded memory.
//!
//! Stretches give the likeliest time of a tick and reach far back. The latest samples themselves
//! give a tighter bound. Ticks repeat after a step back, so both are in the order of host time.

use std::collections::VecDeque;

use crate::bounds::{Bounds, since};
use crate::lines::Lines;
use crate::pace::{IDLE_NS, is_slow};
use crate::rate::{Rate, SWING};
use crate::stretch::{Era, Reading, Stretch};
use crate::{Sample, Span};

const MAX_STRETCHES: usize = 2048;
const MAX_RECENT: usize = 32;
/// The stretches on each side of a span that may know better than a nearer one of slow samples.
const NEIGHBOURS: usize = 3;

#[derive(Debug)]
pub(crate) struct History {
    pub rate: Rate,
    stretches: Vec<Stretch>,
    /// Those that fit the last stretch.
    lines: Option<Lines>,
    /// Newest first.
    recent: VecDeque<(Sample, Era)>,
    /// The tick of a sample that was behind those before it, until the counter is seen to move again.
    fell_behind_at: Option<u64>,
    pub era: Era,
    /// Work that was enqueued since then ran in the present era.
    pub era_certain_ns: u64,
}

impl History {
    pub fn new(nominal_hz: Option<u64>) -> Self {
        Self {
            rate: Rate::new(nominal_hz),
            stretches: Vec::with_capacity(MAX_STRETCHES),
            lines: None,
            recent: VecDeque::with_capacity(MAX_RECENT),
            fell_behind_at: None,
            era: 0,
            era_certain_ns: 0,
        }
    }

    #[inline]
    pub fn latest(&self) -> Option<&Stretch> {
        self.stretches.last()
    }

    /// Adds a sample, and tells whether it shows a step.
    pub fn add(&mut self, sample: Sample, slow: bool) -> bool {
        let expected =
            self.tighten(Bounds::ALL, sample.tick, self.era, sample.before_ns, self.rate.periods());
        let stepped = expected.overlap(Bounds { low: 0.0, high: sample.duration() }).is_none();
        if stepped {
            self.era = self.era.wrapping_add(1);
            self.era_certain_ns = sample.after_ns;
            self.rate.restart(sample);
            self.fell_behind_at = (expected.high < 0.0).then_some(sample.tick);
        } else if slow && (sample.duration() > expected.width() || self.fell_behind_at.is_some()) {
            return false;
        } else {
            if self.fell_behind_at.take_if(|tick| *tick != sample.tick).is_some() {
                self.forget_era();
            }
            self.rate.follow(sample);
        }
        if self.extend_stretch(sample).is_none() {
            self.begin_stretch(sample);
        }
        self.recent.truncate(MAX_RECENT - 1);
        self.recent.push_front((sample, self.era));
        stepped
    }

    /// The era's samples may be from the end of a standstill, and so put its ticks too early.
    fn forget_era(&mut self) {
        let era = self.era;
        self.stretches.truncate(self.stretches.iter().rposition(|it| it.era != era).map_or(0, |at| at + 1));
        self.recent.retain(|&(_, of)| of != era);
    }

    fn extend_stretch(&mut self, sample: Sample) -> Option<()> {
        let stretch = self.stretches.last_mut().filter(|stretch| stretch.era == self.era)?;
        let durations = stretch.durations.hull(Bounds::at(sample.duration()));
        // One long gap or one slow sample would widen the bound of the whole stretch.
        if since(stretch.last.after_ns, sample.before_ns) > IDLE_NS || is_slow(durations.high, durations.low)
        {
            return None;
        }
        let lines = stretch.narrow(self.lines.as_ref()?, &sample, &self.rate)?;
        stretch.extend(sample);
        stretch.fit(self.lines.insert(lines), &self.rate);
        Some(())
    }

    /// The new line also goes through as many of the latest samples as it can.
    fn begin_stretch(&mut self, sample: Sample) {
        let (mut stretch, mut lines) = Stretch::begin(sample, self.era, &self.rate);
        for (earlier, era) in &self.recent {
            let near = *era == self.era && since(earlier.after_ns, sample.before_ns) <= IDLE_NS;
            let Some(fewer) = stretch.narrow(&lines, earlier, &self.rate).filter(|_| near) else { break };
            lines = fewer;
        }
        stretch.fit(self.lines.insert(lines), &self.rate);
        if self.stretches.len() == MAX_STRETCHES {
            self.stretches.drain(..MAX_STRETCHES / 8);
        }
        self.stretches.push(stretch);
    }

    /// Moves the latest line so that `span` is causal, and tells whether the samples allow that.
    /// The bounds are left alone, so ticks that are stale after all cannot make them wrong.
    pub fn respect(&mut self, span: &Span) -> bool {
        let (Some(stretch), Some(lines)) = (self.stretches.last_mut(), &mut self.lines) else { return false };
        for tick in [span.start_tick, span.end_tick] {
            if (stretch.beyond(tick) * stretch.period()).abs() <= IDLE_NS {
                let bracket = Sample { before_ns: span.enqueue_ns, tick, after_ns: span.seen_ns };
                let Some(fewer) = stretch.narrow_exactly(lines, &bracket) else { return false };
                *lines = fewer;
                stretch.fit(lines, &self.rate);
            }
        }
        true
    }

    /// The last sample still known that was over by `time_ns`.
    pub fn sample_before(&self, time_ns: u64) -> Option<Sample> {
        let recent = self.recent.iter().map(|&(sample, _)| sample);
        let older = self.stretches.iter().rev().flat_map(|stretch| [stretch.last, stretch.first]);
        recent.chain(older).find(|sample| sample.after_ns <= time_ns)
    }

    /// When `tick` of `span` was read, counted from the enqueue, or `None` without any sample.
    ///
    /// Near a step each era has an answer. The bounds then cover them all, and what lies between, as the
    /// counter may have stood still. The time is the first causal one from `earliest` on.
    /// If none is causal, the nearest is given.
    pub fn read(&self, tick: u64, span: &Span, earliest: f64) -> Option<Reading> {
        let origin = span.enqueue_ns;
        let from = self.stretches.partition_point(|stretch| stretch.last.after_ns < origin);
        let to =
            from + self.stretches[from..].partition_point(|stretch| stretch.first.before_ns <= span.seen_ns);
        let near =
            &self.stretches[from.saturating_sub(NEIGHBOURS)..self.stretches.len().min(to + NEIGHBOURS)];

        let (mut best, mut all) = (None::<(Reading, (f64, bool, f64))>, Bounds::NONE);
        let mut eras = near.chunk_by(|a, b| a.era == b.era).peekable();
        let mut began = f64::NEG_INFINITY;
        while let Some(stretches) = eras.next() {
            let ended = eras.peek().map_or(f64::INFINITY, |next| since(origin, next[0].first.after_ns));
            let possible = Bounds { low: began.max(0.0), high: ended.min(since(origin, span.seen_ns)) };
            began = since(origin, stretches[stretches.len() - 1].last.before_ns);
            if possible.width() < 0.0 {
                continue;
            }
            let reading = self.read_in_era(stretches, tick, origin)?;
            let miss = (possible.low - reading.bounds.high).max(reading.bounds.low - possible.high).max(0.0);
            all = all.hull(reading.bounds);
            let rank =
                (miss, reading.bounds.high + reading.noise < earliest, (reading.time - earliest).abs());
            if best.is_none_or(|(_, best)| rank < best) {
                best = Some((reading, rank));
            }
        }
        best.map(|(reading, _)| Reading { bounds: reading.bounds.hull(all), ..reading })
    }

    fn read_in_era(&self, stretches: &[Stretch], tick: u64, origin_ns: u64) -> Option<Reading> {
        let spread = SWING * self.rate.period();
        let doubt = |stretch: &Stretch| stretch.durations.low + spread * stretch.beyond(tick).abs();
        let stretch = stretches.iter().min_by(|a, b| doubt(a).total_cmp(&doubt(b)))?;
        let reading = stretch.read(tick, origin_ns, &self.rate);
        let bounds = self.tighten(reading.bounds, tick, stretch.era, origin_ns, self.rate.possible_periods());
        Some(Reading { time: bounds.nearest(reading.time), bounds, ..reading })
    }

    /// Narrows `bounds` on `tick` by each of the latest samples of `era` that agrees with them.
    fn tighten(&self, bounds: Bounds, tick: u64, era: Era, origin_ns: u64, periods: Bounds) -> Bounds {
        let samples = self.recent.iter().filter(|&&(_, of)| of == era);
        samples.fold(bounds, |bounds, (sample, _)| {
            bounds.overlap(sample.allows(tick, periods, origin_ns)).unwrap_or(bounds)
        })
    }
}
