//! The GPUs' counters. Each is a function of the host's `CLOCK_BOOTTIME` and the settings alone, so
//! all processes of a run agree on it, and the truth file can give both times for any instant.
//! No counter ever runs backwards.

use std::time::Duration;

use wavetap_preload::time::now_ns;
use wavetap_vgpu_settings::{Settings, variable};

use crate::gpu::Gpu;
use crate::random;

/// Each GPU is this far ahead of the one before, so a tick converted with the wrong clock stands out.
const GPU_STEP_NS: i128 = 1_000_000_000_000;
/// One sample in this many stalls, if any do.
const STALL_ODDS: u64 = 4;
/// Rates and times have this many bits after the point, so that their sum is rounded only once.
const FRACTION_BITS: u32 = 60;
const ONE: f64 = (1u64 << FRACTION_BITS) as f64;

/// What a seeded number is for.
#[derive(Clone, Copy)]
enum Draw {
    SampleLength,
    SampleInstant,
    Stalls,
    StallLength,
    Wander,
    Step,
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The rate's excess over 1, in fixed point.
    drift: i64,
    settings: &'static Settings,
}

impl Clock {
    pub fn new(settings: &'static Settings) -> Self {
        Self { drift: (settings.drift_ppm * 1e-6 * ONE) as i64, settings }
    }

    /// No real counter is below zero or wraps.
    pub fn check(&self) -> Result<(), String> {
        const LONGEST_TICK_NS: i128 = 1000;
        if self.gpu_ns(Gpu::FIRST, now_ns()) >= LONGEST_TICK_NS {
            return Ok(());
        }
        let (name, offset) = (variable::OFFSET_NS, self.settings.offset_ns);
        Err(format!("{name}={offset}: the GPU's clock would be negative, as the host has been up for less"))
    }

    fn draw(&self, what: Draw, gpu: Gpu, number: u64, limit: u64) -> u64 {
        random::below(limit, self.settings.seed, [number, (gpu.index() as u64) << 8 | what as u64])
    }

    fn gpu_ns(&self, gpu: Gpu, host_ns: u64) -> i128 {
        let running_ns = host_ns.saturating_add_signed(self.stepped_ns(gpu, host_ns));
        let gained = i128::from(running_ns) * i128::from(self.drift) + self.wandered(gpu, running_ns);
        let offset_ns = i128::from(self.settings.offset_ns) + gpu.index() as i128 * GPU_STEP_NS;
        i128::from(running_ns) + (gained >> FRACTION_BITS) + offset_ns
    }

    /// What all steps so far add up to. Each begins somewhere in the first half of its period.
    fn stepped_ns(&self, gpu: Gpu, host_ns: u64) -> i64 {
        let &Settings { step_ns, step_period_ns: period, .. } = self.settings;
        if step_ns == 0 {
            return 0;
        }
        let number = host_ns / period;
        let since_step = (host_ns % period).checked_sub(self.draw(Draw::Step, gpu, number, period / 2));
        let latest = since_step.map_or(0, |since| step_ns.max(-(since as i64)));
        number as i64 * step_ns + latest
    }

    /// The time gained by wandering, in fixed point: a quadratic spline through seeded points. So in
    /// each period the rate moves evenly to a new value, which is the difference of two points.
    fn wandered(&self, gpu: Gpu, ns: u64) -> i128 {
        const LEVELS: u64 = 1 << 32;
        let &Settings { wander_ppm, wander_period_ns: period, .. } = self.settings;
        if wander_ppm == 0.0 {
            return 0;
        }
        let part = (ns % period) as f64 / period as f64;
        let [a, b, c] = [0, 1, 2]
            .map(|next| self.draw(Draw::Wander, gpu, ns / period + next, LEVELS) as f64 / LEVELS as f64);
        let level = (a + b) / 2.0 + (b - a) * part + (a - 2.0 * b + c) * part * part / 2.0;
        (level * wander_ppm * 1e-6 * period as f64 * ONE) as i128
    }

    pub fn tick(&self, gpu: Gpu, host_ns: u64) -> u64 {
        const MILLISECOND: u64 = 1_000_000;
        let (ns, khz) = (self.gpu_ns(gpu, host_ns) as u64, u64::from(self.settings.tick_khz));
        ns / MILLISECOND * khz + ns % MILLISECOND * khz / MILLISECOND
    }

    /// Reads a counter as the driver does over the bus: the call takes microseconds, and the value
    /// is that of some instant within it. `number` counts the samples.
    pub fn sample(&self, gpu: Gpu, number: u64) -> u64 {
        let &Settings { sample_ns, sample_stall_ns, .. } = self.settings;
        let draw = |what, limit| self.draw(what, gpu, number, limit);
        let start = now_ns();
        let stall =
            if draw(Draw::Stalls, STALL_ODDS) == 0 { draw(Draw::StallLength, sample_stall_ns) } else { 0 };
        let length = sample_ns / 5 + draw(Draw::SampleLength, sample_ns - sample_ns / 5) + stall;
        if stall > 0 {
            std::thread::sleep(Duration::from_nanos(stall));
        }
        while now_ns() < start + length {
            std::hint::spin_loop();
        }
        self.tick(gpu, start + draw(Draw::SampleInstant, length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: u64 = 1_000_000;
    const UPTIME: u64 = 30 * 86_400_000 * MS;

    fn clock(settings: Settings) -> Clock {
        Clock::new(Box::leak(Box::new(settings)))
    }

    /// What a 1 GHz counter gains on the host in each of 10,000 successive spans.
    fn gains(settings: Settings, span_ns: u64) -> Vec<i64> {
        let clock = clock(Settings { tick_khz: 1_000_000, ..settings });
        let tick = |span| clock.tick(Gpu::FIRST, UPTIME + span * span_ns) as i64;
        (0..10_000).map(|span| tick(span + 1) - tick(span) - span_ns as i64).collect()
    }

    #[test]
    fn a_counter_follows_its_offset_and_a_fractional_negative_drift() {
        let clock = clock(Settings { drift_ppm: -0.5, offset_ns: 75, ..Settings::default() });
        let ticks: Vec<_> = Gpu::all(2).map(|gpu| clock.tick(gpu, 1_000_000_000_000)).collect();
        assert_eq!(ticks, [99_999_950_007, 199_999_950_007]);
    }

    #[test]
    fn a_tick_need_not_be_a_whole_number_of_nanoseconds() {
        let clock = clock(Settings { tick_khz: 27_000, offset_ns: 0, ..Settings::default() });
        let ticks = [37, 38, UPTIME + 1000].map(|ns| clock.tick(Gpu::FIRST, ns));
        assert_eq!(ticks, [0, 1, UPTIME / 1000 * 27 + 27]);
    }

    #[test]
    fn the_rate_wanders_smoothly_within_its_bound_and_as_the_seed_says() {
        let ppm = |seed| {
            let settings = Settings { drift_ppm: 500.0, wander_ppm: 100.0, seed, ..Settings::default() };
            gains(Settings { wander_period_ns: 100 * MS, ..settings }, MS)
        };
        let rates = ppm(1);
        let (least, most) = (*rates.iter().min().unwrap(), *rates.iter().max().unwrap());
        assert!((399..450).contains(&least) && (550..=601).contains(&most), "{least} to {most} ppm");
        assert!(rates.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 4));
        assert!(rates == ppm(1) && rates != ppm(2));
    }

    #[test]
    fn a_counter_jumps_once_in_each_period() {
        let gains = gains(Settings { step_ns: 7000, step_period_ns: 100 * MS, ..Settings::default() }, MS);
        for period in gains.chunks(100) {
            assert_eq!(Vec::from_iter(period.iter().filter(|&&gain| gain != 0)), [&7000]);
        }
    }

    #[test]
    fn a_negative_step_stops_the_counter_and_never_turns_it_back() {
        let settings = Settings { step_ns: -500_000, step_period_ns: MS, ..Settings::default() };
        assert!(
            gains(settings.clone(), 1000).chunks(1000).all(|period| period.iter().sum::<i64>() == -500_000)
        );
        let gains = gains(Settings { drift_ppm: -100_000.0, wander_ppm: 100_000.0, ..settings }, 1000);
        assert_eq!(gains.iter().min(), Some(&-1000));
    }

    #[test]
    fn an_offset_that_makes_the_counter_negative_is_refused() {
        let clock = |offset_ns| clock(Settings { offset_ns, ..Settings::default() });
        assert!(clock(-1000).check().is_ok());
        assert!(clock(-(2 * now_ns() as i64)).check().is_err());
    }
}
