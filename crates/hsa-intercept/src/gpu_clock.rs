//! One agent's clock: takes samples from the driver and keeps the fit.
#![allow(unsafe_code)]

use std::os::fd::AsRawFd;

use once_cell::race::OnceBox;
use wavetap_clock::{Clock, Sample};
use wavetap_preload::time::now_ns;

use crate::agents::Known;
use crate::runtime;

pub(crate) struct GpuClock {
    pub clock: Clock,
    pub known: &'static Known,
    /// How long a sample takes at best, of late. 0 before the first.
    narrowest_ns: u64,
}

impl GpuClock {
    pub fn new(known: &'static Known) -> Self {
        let hz =
            if known.is_gpu { known.agent.ticks_per_second() } else { runtime::system_ticks_per_second() };
        Self { clock: Clock::new(hz), known, narrowest_ns: 0 }
    }

    /// Takes samples if the fit needs them. Without the driver, the runtime's own conversion of
    /// `recent_tick` stands in for one.
    pub fn refresh(&mut self, recent_tick: Option<u64>) {
        // A sample that was preempted, or found the caches cold, is too wide to help.
        const QUICK_NS: u64 = 1000;
        let mut too_wide = false;
        for attempt in 0..4 {
            if !too_wide && !self.clock.wants_sample(now_ns()) {
                return;
            }
            let sample =
                if self.known.is_gpu { self.known.driver_id.and_then(ask_driver) } else { ask_system() };
            let Some(sample) = sample else {
                recent_tick
                    .and_then(|tick| self.ask_runtime(tick))
                    .inspect(|&sample| self.clock.add_sample(sample));
                return;
            };
            self.clock.add_sample(sample);
            let width_ns = (sample.after_ns - sample.before_ns).max(1);
            // The first warms the caches for the second, so it counts only if it was quick anyway.
            too_wide = width_ns > if attempt == 0 { QUICK_NS } else { (2 * self.narrowest_ns).max(QUICK_NS) };
            let relaxed = self.narrowest_ns + self.narrowest_ns.div_ceil(256);
            self.narrowest_ns = if relaxed == 0 { width_ns } else { width_ns.min(relaxed) };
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
    /// Every open of the device by one process reaches that process's one driver context.
    static DEVICE: OnceBox<Option<std::fs::File>> = OnceBox::new();
    let open = || Box::new(std::fs::OpenOptions::new().read(true).write(true).open("/dev/kfd").ok());
    let device = DEVICE.get_or_init(open).as_ref()?.as_raw_fd();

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
