//! How long a tick lasts: the best guess, and the range that every error bound rests on.
//!
//! A sample that contradicts the range is a step of the clock, unless the contradiction before it
//! suggested the same other rate. Then the range was wrong, and is replaced.

use crate::Sample;
use crate::bounds::{Bounds, since};

/// How far the rate may stray from a nominal rate that the samples confirm. Time daemons slew the
/// host's clock by up to 500 ppm.
const DRIFT: f64 = 600e-6;
/// How far the rate may stray from a measured one, which may be at either extreme.
pub(crate) const SWING: f64 = 2.0 * DRIFT;
/// A measurement this narrow is complete, and the next one begins.
const PRECISE: f64 = 40e-6;
/// A rate that is measured this near the nominal one may be the nominal one and a step, until a second
/// measurement is complete.
const SPOILT: f64 = 0.05;
/// Nanoseconds a tick, for any counter from 1 kHz to 1 THz.
const ANY_PERIOD: Bounds = Bounds { low: 1e-3, high: 1e6 };

#[derive(Debug)]
pub(crate) struct Rate {
    /// 0 if there is none. The compiler would compute ahead with a `None`'s unset value, and valgrind
    /// would report that in the traced program.
    nominal: f64,
    /// Holds the mean period of some recent time.
    measured: Bounds,
    /// How many measurements have been completed.
    completed: u32,
    /// The sample that the running measurement began with.
    base: Option<Sample>,
    /// What the period would be if the last step was none.
    rival: Option<Bounds>,
}

impl Rate {
    pub fn new(nominal_hz: Option<u64>) -> Self {
        let nominal = nominal_hz.map(|hz| 1e9 / hz as f64).filter(|&period| ANY_PERIOD.contains(period));
        // A step before the first measurement spoils it, and the nominal rate then wins it back.
        let rival = nominal.map(|period| Bounds::at(period).loosened(DRIFT));
        Self { nominal: nominal.unwrap_or(0.0), measured: ANY_PERIOD, completed: 0, base: None, rival }
    }

    /// The nanoseconds that any one tick is expected to last.
    pub fn periods(&self) -> Bounds {
        self.near_nominal()
            .filter(|near| near.contains(self.measured.low) && near.contains(self.measured.high))
            .unwrap_or(self.measured.loosened(SWING))
    }

    /// Those that it may last, which are more while a step may have spoilt the measurement.
    pub fn possible_periods(&self) -> Bounds {
        let periods = self.periods();
        let rivals = |near: &Bounds| self.completed < 2 && near.loosened(SPOILT).overlap(periods).is_some();
        self.near_nominal().filter(rivals).map_or(periods, |near| near.hull(periods))
    }

    /// Whether it agrees with the nominal rate, or has been measured twice.
    pub fn is_confirmed(&self) -> bool {
        self.completed >= 2 || self.near_nominal().is_some_and(|near| near.contains(self.measured.middle()))
    }

    fn nominal(&self) -> Option<f64> {
        (self.nominal > 0.0).then_some(self.nominal)
    }

    fn near_nominal(&self) -> Option<Bounds> {
        self.nominal().map(|period| Bounds::at(period).loosened(DRIFT))
    }

    /// The likeliest period: the nominal one, until the samples know better.
    pub fn period(&self) -> f64 {
        match self.nominal() {
            Some(period) if self.doubt() > DRIFT && self.periods().contains(period) => {
                self.measured.nearest(period)
            }
            _ => self.measured.middle(),
        }
    }

    /// The share by which the measured rate may be off.
    pub fn doubt(&self) -> f64 {
        self.measured.width() / 2.0 / self.measured.low
    }

    /// Takes a sample that agrees with those before it.
    pub fn follow(&mut self, sample: Sample) {
        let base = *self.base.get_or_insert(sample);
        if let Some(measured) = measure(base, sample) {
            let precise = measured.width() < PRECISE * measured.low;
            if precise || measured.width() < self.measured.width() {
                self.measured = measured;
            }
            self.rival = self.rival.filter(|rival| rival.overlap(measured).is_some());
            if precise {
                self.completed = self.completed.saturating_add(1);
                self.base = Some(sample);
            }
        }
        if 4.0 * sample.duration() < base.duration() {
            self.base = Some(sample);
        }
    }

    /// Takes a sample that contradicts those before it.
    pub fn restart(&mut self, sample: Sample) {
        let measured = self.base.replace(sample).and_then(|base| measure(base, sample));
        let rival = self.rival.take().filter(|rival| !self.periods().contains(rival.middle()));
        match (measured, rival) {
            (Some(measured), Some(rival)) if rival.overlap(measured).is_some() => self.measured = measured,
            _ => self.rival = measured.map(|measured| measured.loosened(DRIFT / 2.0)),
        }
    }
}

/// The mean period between two samples.
fn measure(from: Sample, to: Sample) -> Option<Bounds> {
    let ticks = Some(since(from.tick, to.tick)).filter(|&ticks| ticks > 1.0)?;
    let low = since(from.after_ns, to.before_ns) / (ticks + 1.0);
    let high = since(from.before_ns, to.after_ns) / (ticks - 1.0);
    Bounds { low, high }.overlap(ANY_PERIOD)
}
