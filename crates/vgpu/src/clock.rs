//! The GPUs' counters. Each is a function of the host's `CLOCK_BOOTTIME`, so the truth file can
//! give both for any instant.

use std::ops::Range;

use wavetap_preload::time::now_ns;
use wavetap_vgpu_settings::{Settings, variable};

use crate::gpu::Gpu;
use crate::random;

pub const TICKS_PER_SECOND: u64 = 100_000_000;
const TICK_NS: u64 = 1_000_000_000 / TICKS_PER_SECOND;
/// Each GPU is this far ahead of the one before, so a tick converted with the wrong clock stands out.
const GPU_STEP_NS: i64 = 1_000_000_000_000;
const SAMPLE_NS: Range<u64> = 2_000..10_000;
const FRACTION_BITS: u32 = 60;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The rate's excess over 1, in fixed point.
    drift: i64,
    offset_ns: i64,
    seed: u64,
}

impl Clock {
    pub fn new(settings: &Settings) -> Self {
        let drift = (settings.drift_ppm * 1e-6 * (1u64 << FRACTION_BITS) as f64) as i64;
        Self { drift, offset_ns: settings.offset_ns, seed: settings.seed }
    }

    /// No real counter is below zero or wraps.
    pub fn check(&self) -> Result<(), String> {
        if self.gpu_ns(Gpu::FIRST, now_ns()) >= TICK_NS as i64 {
            return Ok(());
        }
        let (name, offset) = (variable::OFFSET_NS, self.offset_ns);
        Err(format!("{name}={offset}: the GPU's clock would be negative, as the host has been up for less"))
    }

    fn gpu_ns(&self, gpu: Gpu, host_ns: u64) -> i64 {
        let gained = ((i128::from(host_ns) * i128::from(self.drift)) >> FRACTION_BITS) as i64;
        host_ns as i64 + gained + self.offset_ns + gpu.index() as i64 * GPU_STEP_NS
    }

    pub fn tick(&self, gpu: Gpu, host_ns: u64) -> u64 {
        self.gpu_ns(gpu, host_ns) as u64 / TICK_NS
    }

    /// Reads a counter as the driver does over the bus: the call takes microseconds, and the value
    /// is that of some instant within it. `number` counts the samples.
    pub fn sample(&self, gpu: Gpu, number: u64) -> u64 {
        let start = now_ns();
        let length = SAMPLE_NS.start + random::below(SAMPLE_NS.end - SAMPLE_NS.start, self.seed, [number, 0]);
        while now_ns() < start + length {
            std::hint::spin_loop();
        }
        self.tick(gpu, start + random::below(length, self.seed, [number, 1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_follows_its_offset_and_a_fractional_negative_drift() {
        let clock = Clock::new(&Settings { drift_ppm: -0.5, offset_ns: 75, ..Settings::default() });
        let ticks: Vec<_> = Gpu::all(2).map(|gpu| clock.tick(gpu, 1_000_000_000_000)).collect();
        assert_eq!(ticks, [99_999_950_007, 199_999_950_007]);
    }

    #[test]
    fn an_offset_that_makes_the_counter_negative_is_refused() {
        let clock = |offset_ns| Clock::new(&Settings { offset_ns, ..Settings::default() });
        assert!(clock(-1000).check().is_ok());
        assert!(clock(-(2 * now_ns() as i64)).check().is_err());
    }
}
