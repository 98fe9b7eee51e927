//! A clock's fit from all of its samples, those after a tick as well as those before.
//!
//! Samples stream through a buffer of fixed size. They are split into eras wherever one contradicts
//! those before it, and each era becomes a curve from ticks to host time.

mod curve;
mod fit;
mod sides;

use curve::{Draughtsman, PAUSE_NS};
use fit::{Curve, Era};
pub use fit::{Estimate, Fit};

use crate::Sample;
use crate::bounds::{Bounds, since};
use crate::clock::is_window;
use crate::envelope::{Envelope, keep_informative};
use crate::history::History;
use sides::{Bracket, Model};

/// Samples wait in batches of this size, so that the rate is known before the first is judged.
const BATCH: usize = 4096;
/// The samples on either side of the part of an era that has been drawn so far.
const CONTEXT: usize = 256;
/// A sample next to a step may have been read while the counter stood still, and yet fit its era
/// by this much.
const HALT_NS: u64 = 20_000;
/// A fit ends here: 80 MB, and more than a day of unbroken work.
const MOST_KNOTS: usize = 1 << 21;

/// Makes a [`Fit`] in one pass over a clock's samples.
///
/// ```
/// use wavetap_clock::{Hindsight, Sample, Sequence, Span};
///
/// let mut hindsight = Hindsight::new(Some(100_000_000));
/// for round in 1..100 {
///     let time_ns = round * 4_000_000;
///     hindsight.add(Sample { before_ns: time_ns - 400, tick: time_ns / 10, after_ns: time_ns + 400 });
/// }
/// let span = Span { enqueue_ns: 200_000_000, start_tick: 20_100_000, end_tick: 20_110_000, seen_ns: 204_000_000 };
/// let estimate = hindsight.finish().estimate(&span, None).unwrap();
///
/// let interval = Sequence::default().place(&estimate, Default::default());
/// assert_eq!((interval.start_ns, interval.end_ns), (201_000_000, 201_100_000));
/// assert!(interval.error_ns < 1_000);
/// ```
#[derive(Debug)]
pub struct Hindsight {
    /// Learns the rate.
    history: History,
    narrowest_ns: f64,
    waiting: Vec<Sample>,
    open: Option<OpenEra>,
    fit: Fit,
    knots: usize,
}

#[derive(Debug)]
struct OpenEra {
    era: Era,
    samples: Vec<Sample>,
    envelope: Envelope,
    draughtsman: Draughtsman,
}

impl Hindsight {
    /// `nominal_hz` is as for [`Clock::new`](crate::Clock::new).
    pub fn new(nominal_hz: Option<u64>) -> Self {
        let history = History::new(nominal_hz);
        Self {
            history,
            narrowest_ns: f64::INFINITY,
            waiting: Vec::new(),
            open: None,
            fit: Fit::default(),
            knots: 0,
        }
    }

    /// Takes the samples in the order in which they were made.
    pub fn add(&mut self, sample: Sample) {
        if sample.tick == 0 || !is_window(sample.before_ns, sample.after_ns) {
            return;
        }
        if self.is_full() {
            self.fit.full_at_ns.get_or_insert(self.open.as_ref().map_or(0, OpenEra::drawn_until_ns));
            return;
        }
        self.history.add(sample, false);
        self.narrowest_ns = self.narrowest_ns.min(sample.duration());
        self.waiting.push(sample);
        if self.waiting.len() == BATCH {
            self.digest();
        }
    }

    pub fn finish(mut self) -> Fit {
        self.digest();
        self.close(u64::MAX);
        self.fit
    }

    fn is_full(&self) -> bool {
        self.knots + self.open.as_ref().map_or(0, |open| open.era.curve.knots.len()) >= MOST_KNOTS
    }

    fn model(&self) -> Model {
        let rate = &self.history.rate;
        Model { periods: rate.possible_periods(), period: rate.period(), narrowest_ns: self.narrowest_ns }
    }

    fn digest(&mut self) {
        let model = self.model();
        for sample in std::mem::take(&mut self.waiting) {
            match &mut self.open {
                Some(open) if open.envelope.admits(&sample, model.periods) => {
                    open.envelope.add(sample, model.periods);
                    open.push(sample);
                }
                Some(open) => {
                    let from_ns = open.step_before(sample, model.periods);
                    self.close(sample.after_ns.saturating_add(HALT_NS));
                    self.open = Some(OpenEra::new(sample, from_ns));
                }
                None => self.open = Some(OpenEra::new(sample, 0)),
            }
        }
        if let Some(open) = &mut self.open {
            open.draw(model, CONTEXT);
        }
    }

    fn close(&mut self, to_ns: u64) {
        let Some(mut open) = self.open.take() else { return };
        open.draw(self.model(), 0);
        open.era.curve.knots.shrink_to_fit();
        self.knots += open.era.curve.knots.len();
        self.fit.push(Era { to_ns, ..open.era });
    }
}

impl OpenEra {
    fn new(first: Sample, from_ns: u64) -> Self {
        let era = Era {
            last_knot: Default::default(),
            from_ns,
            to_ns: u64::MAX,
            origin_tick: first.tick,
            origin_ns: first.before_ns,
            curve: Curve::default(),
        };
        let mut open = Self {
            era,
            samples: Vec::new(),
            envelope: Envelope::new(first),
            draughtsman: Draughtsman::default(),
        };
        open.push(first);
        open
    }

    fn push(&mut self, mut sample: Sample) {
        if self.era.from_ns != 0 && sample.tick == self.era.origin_tick {
            sample.after_ns = sample.after_ns.saturating_add(HALT_NS);
        }
        self.samples.push(sample);
    }

    fn drawn_until_ns(&self) -> u64 {
        self.samples.first().map_or(0, |sample| sample.before_ns)
    }

    /// Gives the earliest time of the step that `first_after` shows. The last samples before that
    /// one may be so wide that they fit either side, and are dropped.
    fn step_before(&mut self, first_after: Sample, periods: Bounds) -> u64 {
        let mut after = Envelope::new(first_after);
        while let [_, .., last] = self.samples[..]
            && after.admits(&last, periods)
        {
            after.add(last, periods);
            self.samples.pop();
        }
        let last_tick = self.samples.last().map(|sample| sample.tick);
        for sample in self.samples.iter_mut().rev().take_while(|sample| Some(sample.tick) == last_tick) {
            sample.before_ns = sample.before_ns.saturating_sub(HALT_NS);
        }
        self.samples.last().map_or(0, |sample| sample.before_ns)
    }

    /// Extends the curve up to the last `spared` samples. With none, it completes the curve.
    fn draw(&mut self, model: Model, spared: usize) {
        let Era { origin_tick, origin_ns, .. } = self.era;
        self.samples.sort_by_key(|sample| sample.tick.wrapping_sub(origin_tick).cast_signed());
        keep_informative(&mut self.samples, model.periods, model.ticks(PAUSE_NS));
        let bracket = |sample: &Sample| Bracket {
            tick: since(origin_tick, sample.tick),
            times: Bounds {
                low: since(origin_ns, sample.before_ns),
                high: since(origin_ns, sample.after_ns),
            },
        };
        let brackets: Vec<_> = self.samples.iter().map(bracket).collect();
        self.draughtsman.draw(&brackets, spared, model, &mut self.era.curve);
        self.samples.drain(..self.samples.len().saturating_sub(2 * CONTEXT));
    }
}
