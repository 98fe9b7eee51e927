//! One GPU's clock: takes the evidence, and turns spans into intervals.

use crate::bounds::{Bounds, since};
use crate::history::History;
use crate::pace::Pace;
use crate::rate::SWING;
use crate::stretch::{Era, Reading};
use crate::timeline::{Draft, Moment};
use crate::{Interval, Sample, Span, Timeline};

/// The most time that one [`Segment`] serves, and the most error that this may add.
const SEGMENT_NS: f64 = 500_000.0;
const SEGMENT_ERROR_NS: f64 = 400.0;
/// A step of this size can hide between samples, so ticks that are off by no more are not stale.
const HIDDEN_STEP_NS: f64 = 20_000.0;
/// A span that is this many times longer than a sample has its length from its two ends, and a
/// shorter one from the rate.
const LONG_SPAN: f64 = 2_000.0;
const MIN_LEEWAY_NS: f64 = 1_000.0;
/// Eighteen years. Sums of a few such times fit an `i64`.
const MAX_NS: u64 = 1 << 59;

/// A short run of ticks that converts with one multiplication.
#[derive(Clone, Copy, Debug, Default)]
struct Segment {
    first_tick: u64,
    /// Zero when there is no segment.
    ticks: u64,
    first_ns: u64,
    /// Nanoseconds a tick, times 2³².
    period: u64,
    below: i64,
    above: i64,
    leeway: i64,
}

impl Segment {
    #[inline]
    fn draft(&self, span: &Span, era: Era) -> Option<Draft> {
        let moment = |tick: u64| {
            let ticks = Some(tick.wrapping_sub(self.first_tick)).filter(|&ticks| ticks < self.ticks)?;
            let time_ns = self.first_ns.wrapping_add((ticks * self.period + (1 << 31)) >> 32);
            let time = time_ns.wrapping_sub(span.enqueue_ns) as i64;
            Some(Moment { time, low: time.wrapping_sub(self.below), high: time.wrapping_add(self.above) })
        };
        let (start, end) = (moment(span.start_tick)?, moment(span.end_tick)?);
        let causal = start.high >= 0 && end.time >= 0 && end.low <= (span.seen_ns - span.enqueue_ns) as i64;
        causal.then_some(Draft { start, end, leeway: self.leeway, era })
    }
}

/// The clock of one GPU. It allocates only when it is made.
#[derive(Debug)]
pub struct Clock {
    history: History,
    pace: Pace,
    segment: Segment,
    last_sample: Option<Sample>,
    /// The highest tick of this era that was sampled or placed.
    highest_tick: u64,
    /// The end tick of the last span that was placed, and when that was seen.
    last_placed: (u64, u64),
    /// How far the line must move to explain the spans that contradict it since the last sample.
    unsampled_step: f64,
}

impl Clock {
    /// `nominal_hz` is the counter's rate, if the runtime tells it. It serves as a first guess, and
    /// no error bound relies on it before samples confirm it.
    pub fn new(nominal_hz: Option<u64>) -> Self {
        Self {
            history: History::new(nominal_hz),
            pace: Pace::new(),
            segment: Segment::default(),
            last_sample: None,
            highest_tick: 0,
            last_placed: (0, 0),
            unsampled_step: 0.0,
        }
    }

    /// Adds a sample. One with a zero tick, or that ends before it begins, is ignored.
    pub fn add_sample(&mut self, sample: Sample) {
        if sample.tick != 0 && is_window(sample.before_ns, sample.after_ns) {
            let stepped = self.learn(sample, self.pace.is_slow(&sample));
            self.pace.note(&sample, stepped, &self.history.rate);
            self.last_sample = Some(sample);
        }
    }

    fn learn(&mut self, sample: Sample, slow: bool) -> bool {
        let stepped = self.history.add(sample, slow);
        self.highest_tick = if stepped { sample.tick } else { self.highest_tick.max(sample.tick) };
        self.segment.ticks = 0;
        self.unsampled_step = 0.0;
        stepped
    }

    /// Whether a tick of `now_ns` would convert too poorly without another sample, or an observed
    /// span has cast doubt on the fit. Once the rate is known, that is every 4 ms.
    #[inline]
    pub fn wants_sample(&self, now_ns: u64) -> bool {
        self.pace.is_due(now_ns)
    }

    /// The likeliest length of a tick, in nanoseconds.
    pub(crate) fn period(&self) -> f64 {
        self.history.rate.period()
    }

    /// Takes a span's causality as evidence. A clock that never got a sample runs on this alone.
    #[inline]
    pub fn observe(&mut self, span: &Span) {
        if let (Some(_), Some(line)) = (self.last_sample, self.history.latest()) {
            let early = line.time(span.start_tick, span.enqueue_ns) < -line.period();
            let late = line.time(span.end_tick, span.seen_ns) > line.period();
            if !early && !late {
                return;
            }
        }
        self.weigh(span);
    }

    #[cold]
    fn weigh(&mut self, span: &Span) {
        if !has_ticks(span) {
            return;
        }
        let Some(last_sample) = self.last_sample else {
            for tick in [span.start_tick, span.end_tick] {
                self.learn(Sample { before_ns: span.enqueue_ns, tick, after_ns: span.seen_ns }, false);
            }
            return;
        };
        let Some((start, end)) = self.read(span, 0.0) else { return };
        let missed = miss(span, &start, &end) > 0.0;
        if missed {
            let step = (-start.time).max(0.0) + (window(span).high - end.time).min(0.0);
            if step.abs() > self.unsampled_step.abs() {
                self.unsampled_step = step;
            }
        } else if start.era == self.history.era {
            self.segment.ticks = 0;
            if self.history.respect(span) {
                return;
            }
        }
        if last_sample.before_ns < span.seen_ns {
            self.pace.hurry();
        }
    }

    /// Converts a span, so that enqueue ≤ start ≤ end ≤ seen. Gives `None` if its ticks are zero,
    /// reversed or stale.
    ///
    /// `timeline` is its queue's. `ordered` says that it ran after every span placed there so far,
    /// whatever the ticks say.
    #[inline]
    pub fn place(&mut self, span: &Span, timeline: &mut Timeline, ordered: bool) -> Option<Interval> {
        if !has_ticks(span) {
            return None;
        }
        let draft = match self.segment.draft(span, self.history.era) {
            Some(draft) if span.enqueue_ns >= self.history.era_certain_ns => {
                self.highest_tick = self.highest_tick.max(span.end_tick);
                draft
            }
            _ => self.draft(span, timeline)?,
        };
        self.last_placed = (span.end_tick, span.seen_ns);
        (!timeline.had_passed(span, draft.era)).then(|| timeline.settle(span, &draft, ordered))
    }

    fn read(&self, span: &Span, earliest: f64) -> Option<(Reading, Reading)> {
        let start = self.history.read(span.start_tick, span, earliest)?;
        Some((start, self.history.read(span.end_tick, span, start.time)?))
    }

    #[cold]
    fn draft(&mut self, span: &Span, timeline: &Timeline) -> Option<Draft> {
        if self.history.latest().is_none() {
            self.weigh(span);
        }
        let (mut start, mut end) =
            self.read(span, since(span.enqueue_ns, timeline.latest_end_ns()).max(0.0))?;
        let (miss, window) = (miss(span, &start, &end), window(span));

        if self.is_stale(span, miss, &start) {
            return None;
        }
        if miss > 0.0 {
            // The clock stepped, and only causality is certain until a sample says by how much.
            for reading in [&mut start, &mut end] {
                reading.time += if miss > HIDDEN_STEP_NS { self.unsampled_step } else { 0.0 };
                reading.bounds = window;
            }
        } else if span.enqueue_ns >= self.history.era_certain_ns {
            self.highest_tick = self.highest_tick.max(span.end_tick);
            self.segment = self.segment_at(span, &start);
        }

        let noise = start.noise.max(end.noise);
        let length = since(span.start_tick, span.end_tick) * (start.period + end.period) / 2.0;
        if start.era == end.era && (length < LONG_SPAN * noise || miss > 0.0) {
            let length = length.max(0.0).min(window.high);
            start.time = (start.time + end.time - length) / 2.0;
            start.time = Bounds { low: 0.0, high: window.high - length }.nearest(start.time).round();
            end.time = start.time + length;
        } else {
            start.time = window.nearest(start.time);
            end.time = window.nearest(end.time).max(start.time);
        }
        let moment = |reading: Reading| Moment {
            time: reading.time.round() as i64,
            low: window.nearest(reading.bounds.low).floor() as i64,
            high: window.nearest(reading.bounds.high).ceil() as i64,
        };
        Some(Draft { start: moment(start), end: moment(end), leeway: leeway(noise), era: end.era })
    }

    /// Whether no step explains ticks that miss causality by `miss`.
    fn is_stale(&self, span: &Span, miss: f64, start: &Reading) -> bool {
        if miss <= HIDDEN_STEP_NS {
            return false;
        }
        let later = self.last_sample.filter(|sample| sample.before_ns >= span.seen_ns);
        if start.time >= 0.0 {
            // Too new for the fit. That is a step, unless the counter has since been seen behind them.
            return later.is_some_and(|sample| sample.tick < span.end_tick);
        }
        // A step passes for drift over a long gap, hides in a slow sample, and is taken for the rate
        // between the first samples.
        let before = self.history.sample_before(span.enqueue_ns);
        let hidden = before.map_or(0.0, |it| SWING * since(it.before_ns, span.enqueue_ns) + it.duration());
        let (placed_tick, placed_seen_ns) = self.last_placed;
        let is_rate_needless = before.is_some_and(|sample| span.end_tick < sample.tick)
            || (span.end_tick <= placed_tick && placed_seen_ns <= span.enqueue_ns);
        if miss <= HIDDEN_STEP_NS + hidden || !(is_rate_needless || self.history.rate.is_confirmed()) {
            return false;
        }
        // A later sample would have shown the step. Without one, go by whether the ticks are new.
        later.is_some() || span.end_tick <= self.highest_tick
    }

    /// A segment for the spans that follow `span`, whose start is `reading`.
    fn segment_at(&self, span: &Span, reading: &Reading) -> Segment {
        let spread = self.history.rate.possible_periods().reach(reading.period);
        let ticks = (SEGMENT_NS / reading.period).min(SEGMENT_ERROR_NS / spread);
        // Spans that overlap come a little out of order.
        let back = (ticks / 8.0) as u64;
        let error = |side: f64| (side + ticks * spread + 2.0).min(MAX_NS as f64) as i64;
        let first = reading.time - back as f64 * reading.period;
        Segment {
            first_tick: span.start_tick.wrapping_sub(back),
            ticks: ticks as u64 + back,
            first_ns: span.enqueue_ns.wrapping_add_signed(first.round() as i64),
            period: (reading.period * (1u64 << 32) as f64) as u64,
            below: error(reading.time - reading.bounds.low),
            above: error(reading.bounds.high - reading.time),
            leeway: leeway(reading.noise),
        }
    }
}

#[inline]
pub(crate) fn is_window(from_ns: u64, to_ns: u64) -> bool {
    from_ns <= to_ns && to_ns - from_ns < MAX_NS
}

#[inline]
pub(crate) fn has_ticks(span: &Span) -> bool {
    span.start_tick != 0 && span.start_tick <= span.end_tick && is_window(span.enqueue_ns, span.seen_ns)
}

/// The times that causality allows, counted from the enqueue.
fn window(span: &Span) -> Bounds {
    Bounds { low: 0.0, high: since(span.enqueue_ns, span.seen_ns) }
}

/// By how much the readings break causality, even at the edge of their bounds.
fn miss(span: &Span, start: &Reading, end: &Reading) -> f64 {
    (-start.bounds.high).max(end.bounds.low - window(span).high).max(0.0)
}

fn leeway(noise: f64) -> i64 {
    (noise / 2.0).clamp(MIN_LEEWAY_NS, MAX_NS as f64) as i64
}
