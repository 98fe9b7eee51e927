//! The host clock for hot paths: the processor's counter, tied to `CLOCK_BOOTTIME` every few
//! microseconds.
//!
//! The kernel's own reading waits for all earlier instructions, and costs three times as much. Each
//! thread keeps its own tie and its own rate, so nothing is shared. A rate is used only while two
//! measurements in a row agree, so a suspend, a migration or a fast slew falls back to the kernel.

use std::cell::Cell;

use once_cell::race::OnceBool;

use super::now_ns;

/// How far [`quick_ns`] may be from the kernel's clock: half the widest tie, and the drift between
/// two ties at the fastest slew that is tolerated.
pub const QUICK_ERROR_NS: u64 = 100;

/// About 25 µs.
const TIE_TICKS: u64 = 1 << 16;
const WIDEST_TIE_NS: u64 = 120;
const RATE_INTERVAL_NS: u64 = 2_000_000;
/// Rates are nanoseconds a tick, with this many bits after the point.
const FRACTION: u32 = 32;

/// The counter and the kernel's clock at one instant.
#[derive(Clone, Copy, Default)]
struct Tie {
    tick: u64,
    ns: u64,
}

#[derive(Default)]
struct State {
    tie: Cell<Tie>,
    /// How many ticks the tie is good for. 0 while there is no rate to trust.
    reach: Cell<u64>,
    rate: Cell<u64>,
    rate_is_steady: Cell<bool>,
    /// Where the present measurement of the rate began.
    base: Cell<Tie>,
    latest_ns: Cell<u64>,
}

crate::local! { static STATE: State; }

/// `CLOCK_BOOTTIME` to within [`QUICK_ERROR_NS`]. It never goes back on one thread.
#[inline(always)]
pub fn quick_ns() -> u64 {
    STATE.with(|state| {
        let tie = state.tie.get();
        let ticks = tick().wrapping_sub(tie.tick);
        let ns = if ticks < state.reach.get() {
            tie.ns + ((ticks * state.rate.get()) >> FRACTION)
        } else {
            state.renew()
        };
        state.latest_ns.set(ns.max(state.latest_ns.get()));
        state.latest_ns.get()
    })
}

#[inline(always)]
fn tick() -> u64 {
    // SAFETY: every x86-64 processor has this instruction.
    unsafe { std::arch::x86_64::_rdtsc() }
}

/// The kernel keeps time by the counter only if that is steady and the same on every core.
fn kernel_trusts_the_counter() -> bool {
    static TRUSTED: OnceBool = OnceBool::new();
    TRUSTED.get_or_init(|| {
        std::fs::read("/sys/devices/system/clocksource/clocksource0/current_clocksource")
            .is_ok_and(|name| name == b"tsc\n")
    })
}

impl State {
    #[cold]
    fn renew(&self) -> u64 {
        if !kernel_trusts_the_counter() {
            return now_ns();
        }
        // SAFETY: every x86-64 processor has this instruction. It keeps the reading in its place.
        let fenced_tick = || unsafe {
            std::arch::x86_64::_mm_lfence();
            tick()
        };
        let (before, ns, after) = (fenced_tick(), now_ns(), fenced_tick());
        let width = after.wrapping_sub(before);
        self.take(Tie { tick: before.wrapping_add(width / 2), ns }, width);
        ns
    }

    /// `width` is the uncertainty of the tie, in ticks.
    fn take(&self, tie: Tie, width: u64) {
        let (base, old) = (self.base.get(), self.rate.get());
        self.reach.set(0);
        if self.rate_is_steady.get() && width.saturating_mul(old) >> FRACTION > WIDEST_TIE_NS {
            return;
        }
        if tie.ns - base.ns >= RATE_INTERVAL_NS {
            let ticks = tie.tick.wrapping_sub(base.tick).max(1);
            // No counter is slower than 16 MHz, which also keeps the product in `quick_ns` small.
            let rate =
                ((u128::from(tie.ns - base.ns) << FRACTION) / u128::from(ticks)).min(64 << FRACTION) as u64;
            self.rate_is_steady.set(rate.abs_diff(old) < old / 2000 && rate < 64 << FRACTION);
            self.rate.set(rate);
            self.base.set(tie);
        }
        self.tie.set(tie);
        let is_narrow = width.saturating_mul(self.rate.get()) >> FRACTION <= WIDEST_TIE_NS;
        self.reach.set(if self.rate_is_steady.get() && is_narrow { TIE_TICKS } else { 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_between_the_kernels_readings_and_never_goes_back() {
        let (end, mut last) = (now_ns() + 100_000_000, 0);
        while last < end {
            let (before, quick, after) = (now_ns(), quick_ns(), now_ns());
            assert!(
                (before - QUICK_ERROR_NS..=after + QUICK_ERROR_NS).contains(&quick),
                "{before} {quick} {after}"
            );
            assert!(quick >= last);
            last = quick;
        }
    }

    #[test]
    fn a_rate_is_trusted_only_while_two_measurements_agree() {
        let state = State::default();
        let mut tie = Tie { tick: 1 << 40, ns: 1 << 30 };
        let mut after = |ticks, ns, width| {
            tie = Tie { tick: tie.tick + ticks, ns: tie.ns + ns };
            state.take(tie, width);
            state.reach.get() > 0
        };
        let steady = (6_000_000, 3_000_000);
        assert_eq!([0; 3].map(|_| after(steady.0, steady.1, 100)), [false, false, true]);
        assert!(!after(1000, 500, 5000), "a tie that was interrupted");
        assert!(after(1000, 500, 100));
        assert!(!after(1000, 60_000_000_000, 100), "a suspend");
        assert_eq!([0; 2].map(|_| after(steady.0, steady.1, 100)), [false, true]);
        assert_eq!(state.rate.get(), 1 << (FRACTION - 1));
    }
}
