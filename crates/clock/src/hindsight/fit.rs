//! A finished fit, and the times that it gives a span.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::bounds::{Bounds, since};
use crate::clock::has_ticks;
use crate::timeline::Moment;
use crate::{Interval, Span};

/// Covers the rounding of a knot's bounds and of its time.
const ROUNDING_NS: f64 = 2.0;
const ROUNDING_SHARE: f64 = 1e-6;
/// A span that has seen more steps than this is placed by causality alone.
const MOST_ERAS: usize = 64;

/// The end of a straight piece of the curve, with that piece's bounds at its start and at its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub tick: f64,
    pub time: f64,
    pub below: [f32; 2],
    pub above: [f32; 2],
    /// The piece is far from every sample that was kept.
    pub remote: bool,
}

impl Knot {
    pub fn at(tick: f64, time: f64) -> Self {
        Self { tick, time, below: [0.0; 2], above: [0.0; 2], remote: false }
    }
}

/// Ticks between which there is no sample, so that a step of up to `hidden_ns` would pass for drift.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pause {
    pub from: f64,
    pub to: f64,
    pub hidden_ns: f64,
}

#[derive(Debug, Default)]
pub(super) struct Curve {
    pub knots: Vec<Knot>,
    pub pauses: Vec<Pause>,
}

impl Curve {
    fn hidden_ns(&self, tick: f64) -> f64 {
        let pause = self.pauses.get(self.pauses.partition_point(|pause| pause.to <= tick));
        pause.filter(|pause| pause.from < tick).map_or(0.0, |pause| pause.hidden_ns)
    }
}

/// The time between two steps. It may have lasted from `from_ns` to `to_ns`, so neighbours overlap.
#[derive(Debug)]
pub(super) struct Era {
    pub from_ns: u64,
    pub to_ns: u64,
    pub origin_tick: u64,
    pub origin_ns: u64,
    pub curve: Curve,
    /// Where the last search of the curve ended. Ticks are mostly asked for in their order.
    pub last_knot: AtomicUsize,
}

/// When a tick was read, counted from its span's enqueue.
#[derive(Clone, Copy)]
struct Reading {
    time: f64,
    bounds: Bounds,
    remote: bool,
}

impl Era {
    /// `None` if the tick, read in this era, would not be within its span's window.
    #[inline]
    fn read(&self, tick: u64, span: &Span, trusted: bool) -> Option<Reading> {
        let reading = self.convert(tick, span, trusted)?;
        Some(Reading { bounds: reading.bounds.overlap(within(span, self.from_ns, self.to_ns))?, ..reading })
    }

    /// A clock that is known to step is not `trusted` to have kept from it where no sample would show that.
    #[inline]
    fn convert(&self, tick: u64, span: &Span, trusted: bool) -> Option<Reading> {
        let tick = since(self.origin_tick, tick);
        let knots = &self.curve.knots;
        let mut next = self.last_knot.load(Relaxed);
        if !matches!(knots.get(next.wrapping_sub(1)..=next), Some([from, to]) if from.tick < tick && tick <= to.tick)
        {
            next = knots.partition_point(|knot| knot.tick < tick);
            self.last_knot.store(next, Relaxed);
        }
        let (from, to) = (knots.get(next.checked_sub(1)?)?, knots.get(next)?);
        // From the nearer knot, since the other may be too far away for any precision.
        let (done, left) =
            ((tick - from.tick) / (to.tick - from.tick), (to.tick - tick) / (to.tick - from.tick));
        let rise = to.time - from.time;
        let time = if done < left { from.time + rise * done } else { to.time - rise * left };
        let time = (time + 0.5).floor() + since(span.enqueue_ns, self.origin_ns);
        let hidden_ns = if trusted { 0.0 } else { self.curve.hidden_ns(tick) };
        let reach = |[first, last]: [f32; 2]| {
            let reach = f64::from(first) * left + f64::from(last) * done;
            reach + reach.abs() * ROUNDING_SHARE + ROUNDING_NS + hidden_ns
        };
        let bounds = Bounds { low: time - reach(to.below), high: time + reach(to.above) };
        Some(Reading { time, bounds, remote: to.remote })
    }
}

/// The part of the span's window between two times, counted from its enqueue.
#[inline]
fn within(span: &Span, from_ns: u64, to_ns: u64) -> Bounds {
    let since_enqueue = |time_ns: u64| since(span.enqueue_ns, time_ns.clamp(span.enqueue_ns, span.seen_ns));
    Bounds { low: since_enqueue(from_ns), high: since_enqueue(to_ns) }
}

/// One clock's ticks as host times. See [`Hindsight`](super::Hindsight).
#[derive(Debug, Default)]
pub struct Fit {
    eras: Vec<Era>,
    /// Where the fit stops for lack of room.
    pub(super) full_at_ns: Option<u64>,
}

/// Where a fit puts a span, before a [`Sequence`](crate::Sequence) has its say.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub(crate) enqueue_ns: u64,
    /// From the enqueue until the span was seen to be finished.
    pub(crate) window: i64,
    pub(crate) start: Moment,
    pub(crate) end: Moment,
    /// The earliest start that the work before it leaves it.
    floor: i64,
    /// Its times may be those of the wrong side of a step.
    pub(crate) near_step: bool,
}

impl Estimate {
    /// For a span that no fit covers: it stays where it was placed live.
    pub fn unchanged(span: &Span, live: Interval) -> Self {
        let since_enqueue = |time_ns: u64| time_ns.saturating_sub(span.enqueue_ns).min(MOST_NS) as i64;
        let error = live.error_ns.min(MOST_NS) as i64;
        let moment = |time| Moment { time, low: time - error, high: time + error };
        let (start, end) = (since_enqueue(live.start_ns), since_enqueue(live.end_ns.max(live.start_ns)));
        let window = since_enqueue(span.seen_ns).max(end);
        let (start, end) = (moment(start), moment(end));
        Self { enqueue_ns: span.enqueue_ns, window, start, end, floor: 0, near_step: false }
    }

    #[inline]
    pub(crate) fn absolute(&self, time: i64) -> i128 {
        i128::from(self.enqueue_ns) + i128::from(time)
    }

    /// As far as causality lets it wait.
    #[inline]
    pub(crate) fn hold_until(&mut self, time_ns: u64) {
        self.floor = self.floor.max(time_ns.saturating_sub(self.enqueue_ns).min(self.window as u64) as i64);
    }

    /// The start that causality leaves it, with its length kept if that fits.
    #[inline]
    pub(crate) fn start_ns(&self) -> u64 {
        let length = self.end.time - self.start.time;
        self.enqueue_ns + self.start.time.min(self.window - length).max(self.floor) as u64
    }
}

const MOST_NS: u64 = 1 << 59;

impl Fit {
    /// The steps of the clock that were found.
    pub fn steps(&self) -> usize {
        self.eras.len().saturating_sub(1)
    }

    /// Keeps both limits of the eras in order, which they are unless the samples were not.
    pub(super) fn push(&mut self, mut era: Era) {
        if let Some(last) = self.eras.last() {
            (era.from_ns, era.to_ns) = (era.from_ns.max(last.from_ns), era.to_ns.max(last.to_ns));
        }
        self.eras.push(era);
    }

    /// `live` is where the span was placed at the time, if it was. It settles on which side of a step
    /// to put a span that could be on either, and knows best where no samples were kept.
    ///
    /// Gives `None` if the ticks are zero or reversed, or if the samples and causality disagree.
    #[inline]
    pub fn estimate(&self, span: &Span, live: Option<Interval>) -> Option<Estimate> {
        if !has_ticks(span) || self.full_at_ns.is_some_and(|full_ns| span.seen_ns >= full_ns) {
            return None;
        }
        let trusted = self.steps() == 0;
        let eras = &self.eras[self.eras.partition_point(|era| era.to_ns < span.enqueue_ns)..];
        let eras = &eras[..eras.partition_point(|era| era.from_ns <= span.seen_ns)];
        let (mut start, mut end) = match eras {
            [era] => (era.read(span.start_tick, span, trusted)?, era.read(span.end_tick, span, trusted)?),
            eras => near_steps(eras, span, live)?,
        };
        if let Some(live) = live.filter(|_| start.remote || end.remote) {
            for (reading, time_ns) in [(&mut start, live.start_ns), (&mut end, live.end_ns)] {
                let time = since(span.enqueue_ns, time_ns);
                if reading.remote {
                    let bounds = reading.bounds.overlap(Bounds::at(time).padded(live.error_ns as f64))?;
                    *reading = Reading { time, bounds, remote: false };
                }
            }
        }
        let moment = |reading: Reading| Moment {
            time: reading.time.clamp(-(MOST_NS as f64), MOST_NS as f64) as i64,
            low: reading.bounds.low as i64,
            high: reading.bounds.high as i64 + 1,
        };
        end.time = end.time.max(start.time);
        let window = (span.seen_ns - span.enqueue_ns) as i64;
        Some(Estimate {
            enqueue_ns: span.enqueue_ns,
            window,
            start: moment(start),
            end: moment(end),
            floor: 0,
            near_step: eras.len() > 1,
        })
    }
}

/// The bounds cover every era that is possible, and what lies between two, as the counter may have
/// stood still. The times are those of one era, if any serves both ticks.
#[cold]
fn near_steps(eras: &[Era], span: &Span, live: Option<Interval>) -> Option<(Reading, Reading)> {
    let anywhere = |time_ns: u64| Reading {
        time: since(span.enqueue_ns, time_ns),
        bounds: within(span, 0, u64::MAX),
        remote: false,
    };
    let unexplained =
        live.filter(|_| !eras.is_empty()).map(|live| (anywhere(live.start_ns), anywhere(live.end_ns)));
    if eras.len() > MOST_ERAS {
        return unexplained;
    }
    let readings =
        |tick| eras.iter().enumerate().filter_map(move |(at, era)| Some((at, era.read(tick, span, false)?)));
    let hint = live.map_or(0.0, |live| since(span.enqueue_ns, live.start_ns));
    let (mut best, mut all) = (None::<(Reading, Reading, (bool, f64))>, [Bounds::NONE; 2]);
    for (first, start) in readings(span.start_tick) {
        for (last, end) in readings(span.end_tick) {
            if last < first || end.bounds.high < start.bounds.low {
                continue;
            }
            all = [all[0].hull(start.bounds), all[1].hull(end.bounds)];
            let rank = (first != last, (start.time - hint).abs());
            if best.is_none_or(|(.., best)| rank < best) {
                best = Some((start, end, rank));
            }
        }
    }
    let Some((start, end, _)) = best else { return unexplained };
    for (all, tick) in all.iter_mut().zip([span.start_tick, span.end_tick]) {
        for pair in eras.windows(2) {
            let readings = pair.iter().filter_map(|era| era.convert(tick, span, false));
            let between = readings.fold(Bounds::NONE, |between, reading| between.hull(reading.bounds));
            let during = between.overlap(within(span, pair[1].from_ns, pair[0].to_ns));
            *all = during.map_or(*all, |during| all.hull(during));
        }
    }
    Some((
        Reading { bounds: all[0], remote: false, ..start },
        Reading { bounds: all[1], remote: false, ..end },
    ))
}
