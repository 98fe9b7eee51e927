//! One agent's clock: takes samples from the driver and keeps the fit.
#![allow(unsafe_code)]

mod device;

use wavetap_clock::{Clock, Counter, Sample, Sampler};
use wavetap_preload::time::now_ns;

pub(crate) use self::device::close as close_driver;
use crate::agents::Known;
use crate::{runtime, session};

pub(crate) struct GpuClock {
    pub clock: Clock,
    pub sampler: Sampler,
    pub known: &'static Known,
    nominal_hz: Option<u64>,
}

impl Counter for &Known {
    fn now_ns(&mut self) -> u64 {
        now_ns()
    }

    fn sample(&mut self) -> Option<Sample> {
        if self.is_gpu { self.driver_id.and_then(ask_driver) } else { ask_system() }
    }
}

impl GpuClock {
    pub fn new(known: &'static Known) -> Self {
        let nominal_hz =
            if known.is_gpu { known.agent.ticks_per_second() } else { runtime::system_ticks_per_second() };
        Self { clock: Clock::new(nominal_hz), sampler: Sampler::default(), known, nominal_hz }
    }

    /// Takes samples if the fit needs them. Without the driver, the runtime's own conversion of
    /// `recent_tick` stands in for one.
    pub fn refresh(&mut self, recent_tick: Option<u64>) {
        if !self.sampler.round(&mut self.clock, &mut self.known, false)
            && let Some(sample) = recent_tick.and_then(|tick| self.ask_runtime(tick))
        {
            self.clock.add_sample(sample);
        }
        self.hand_over();
    }

    /// Also takes some of the samples that only a refit needs, and tells whether it needs more.
    pub fn refresh_at_leisure(&mut self) -> bool {
        self.sampler.round(&mut self.clock, &mut self.known, true);
        self.hand_over();
        self.sampler.is_owed()
    }

    /// Takes a sample after the last work, if there is none yet.
    pub fn close(&mut self) {
        if self.sampler.is_behind() {
            self.sampler.owe();
        }
        while self.sampler.is_owed() && self.refresh_at_leisure() {}
    }

    fn hand_over(&mut self) {
        for sample in self.sampler.kept() {
            session::listener().inspect(|listener| listener.sampled(self.known.id, self.nominal_hz, sample));
        }
    }

    fn ask_runtime(&self, tick: u64) -> Option<Sample> {
        /// The runtime reads the same two counters, and keeps no bracket.
        const UNCERTAINTY_NS: u64 = 10_000;
        let ns = self.known.agent.convert_tick(tick)?;
        Some(Sample { before_ns: ns.saturating_sub(UNCERTAINTY_NS), tick, after_ns: ns + UNCERTAINTY_NS })
    }
}

fn ask_system() -> Option<Sample> {
    let before_ns = now_ns();
    Some(Sample { before_ns, tick: runtime::system_tick()?, after_ns: now_ns() })
}

/// `kfd_ioctl_get_clock_counters_args`.
#[repr(C)]
#[derive(Default)]
struct Counters {
    gpu_tick: u64,
    monotonic_raw_ns: u64,
    boottime_ns: u64,
    frequency: u64,
    gpu_id: u32,
    padding: u32,
}

fn ask_driver(gpu_id: u32) -> Option<Sample> {
    const GET_CLOCK_COUNTERS: libc::Ioctl = libc::_IOWR::<Counters>(b'K' as u32, 5);
    let device = device::descriptor()?;

    let mut counters = Counters { gpu_id, ..Counters::default() };
    let before_ns = now_ns();
    // SAFETY: the request's size is that of `counters`, which outlives the call. `errno` is the
    // thread's own, and is put back because the thread may be the program's.
    let status = unsafe {
        let errno = *libc::__errno_location();
        let status = libc::ioctl(device, GET_CLOCK_COUNTERS, &mut counters);
        *libc::__errno_location() = errno;
        status
    };
    let returned_ns = now_ns();
    // The driver reads the host's clock after the GPU's, which closes the bracket sooner. In a time
    // namespace its reading is not on our clock.
    let inside = (before_ns..=returned_ns).contains(&counters.boottime_ns);
    let after_ns = if inside { counters.boottime_ns } else { returned_ns };
    (status == 0 && counters.gpu_tick != 0).then_some(Sample { before_ns, tick: counters.gpu_tick, after_ns })
}
