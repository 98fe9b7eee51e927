//! What a refit promises, checked against the same simulated truth.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use wavetap_clock::{Estimate, Hindsight, Interval, Sample, Sequence, Span, Ties, place_by_causality};

use crate::world::{Device, HOUR, Kernel, MS, Outcome, SECOND, US, World, pick};
use crate::{assert_bounded, assert_in_order, cases, device, percentile, setup, wild, world};

const DAY: u64 = 24 * HOUR;
const STEPS: [i64; 6] = [40_000, 100_000, 1_000_000, 50_000_000, 2_000_000_000, 3_600_000_000_000];

fn plain_device(hz: u64, drift_ppm: f64, sample_ns: RangeInclusive<u64>) -> Device {
    let (flip_ns, preempt_one_in) = (u64::MAX, u64::MAX);
    Device {
        hz,
        first_tick: 1 << 50,
        drift_ppm,
        flip_ns,
        wander_ppm: 50.0,
        steps: Vec::new(),
        halt: 0..0,
        sample_ns,
        preempt_one_in,
    }
}

fn bound(outcome: &Outcome) -> u64 {
    outcome.placed.error_ns
}

/// Whether a step falls within `margin` of the kernel's run.
fn is_near_a_step(device: &Device, outcome: &Outcome, margin: u64) -> bool {
    device
        .steps
        .iter()
        .any(|step| outcome.kernel.start < step.0 + margin && step.0 < outcome.kernel.end + margin)
}

fn keeps_length(device: &Device, outcome: &Outcome) -> bool {
    outcome.length_error() <= outcome.length() / 1000 + device.tick_ns()
}

/// Bursts and steady work with pauses of every size, a step an hour amid work, and a suspend.
fn a_day(seed: u64) -> (World, Vec<Outcome>) {
    let hz = [100_000_000, 25_000_000, 27_000_001, 19_200_000][seed as usize / 2 % 4];
    let mut device = plain_device(hz, [500.0, -500.0][seed as usize % 2], 2 * US..=10 * US);
    (device.preempt_one_in, device.flip_ns) = (50, DAY / 2);
    let (mut world, mut outcomes) = (world((device, Some(hz), seed)), Vec::new());
    for hour in 1..=24 {
        let size = STEPS[world.pick(0..=5) as usize] * [1, -1][world.pick(0..=1) as usize];
        let (step_ns, steady_until) = (world.now + world.pick(100 * MS..=200 * MS), world.now + 300 * MS);
        world.device.steps.push((step_ns, size));
        while world.now < steady_until {
            outcomes.extend(world.bursts(1, MS));
        }
        if hour == 7 {
            world.idle(SECOND);
            world.device.steps.push((world.now, -(HOUR as i64) / 2));
            world.now += HOUR / 2;
        }
        while world.now < hour * HOUR {
            outcomes.extend(world.bursts(1, HOUR / 2));
        }
    }
    world.idle(SECOND);
    (world, outcomes)
}

fn describe(what: &str, outcomes: &[Outcome]) {
    let [errors, bounds] = [Outcome::error, bound].map(|of| [50, 99].map(|at| percentile(outcomes, at, of)));
    println!(
        "{what}: {} kernels, errors {errors:?}, bounds {bounds:?} (median and 99th, ns)",
        outcomes.len()
    );
}

#[test]
fn over_a_day_every_bound_holds_and_the_median_one_is_narrower_than_any_sample() {
    #[allow(clippy::disallowed_methods, reason = "it is a test")]
    let days = std::env::var("WAVETAP_TEST_DAYS").map_or(8, |days| days.parse().expect("a number"));
    for seed in 0..days {
        let (world, live) = a_day(seed);
        let (device, refitted) = (&world.device, world.refit(&live));
        describe("live", &live);
        describe("refitted", &refitted);
        assert_bounded(&refitted);
        assert_in_order(&refitted);
        assert!(percentile(&refitted, 50, bound) <= world.narrowest_ns);
        assert!(percentile(&refitted, 99, Outcome::error) <= world.narrowest_ns / 2);
        let changed: Vec<_> = refitted
            .iter()
            .filter(|it| !keeps_length(device, it) && !is_near_a_step(device, it, 20 * MS))
            .collect();
        assert!(changed.is_empty(), "{} {:?}", changed.len(), &changed[..changed.len().min(3)]);

        // The first sample after a step comes within 4 ms, and here may be held up for 3 ms more.
        let unseen =
            |it: &Outcome| device.steps.iter().any(|step| (step.0..step.0 + 8 * MS).contains(&it.kernel.end));
        assert_bounded(&live.into_iter().filter(|it| !unseen(it)).collect::<Vec<_>>());
    }
}

#[test]
fn the_targets_hold_for_steady_work_for_lone_bursts_and_for_quick_samples() {
    for (sample_ns, longest_idle) in [(2 * US..=10 * US, 0), (2 * US..=10 * US, HOUR), (250..=350, 0)] {
        let mut world = world((plain_device(100_000_000, 500.0, sample_ns.clone()), Some(100_000_000), 1));
        let mut live = Vec::new();
        for _ in 0..3_000 {
            live.extend(world.bursts(1, 0));
            world.idle(longest_idle);
        }
        let refitted = world.refit(&live);
        println!(
            "samples of {sample_ns:?} ns, {longest_idle} ns between bursts, {} samples kept",
            world.kept.len()
        );
        describe("live", &live);
        describe("refitted", &refitted);
        assert_bounded(&live);
        assert_bounded(&refitted);
        assert!(percentile(&refitted, 50, bound) <= world.narrowest_ns);
        assert!(percentile(&refitted, 99, Outcome::error) <= world.narrowest_ns / 2);
    }
}

proptest! {
    #![proptest_config(cases(128))]

    #[test]
    fn the_bound_holds_whatever_is_known_of_the_rate_and_wherever_the_samples_stop(
        (mut device, nominal, seed) in setup(),
        introduced: bool,
        flip_ns in 0..3 * SECOND,
        bursts in 1..60u32,
    ) {
        (device.flip_ns, device.preempt_one_in) = (flip_ns, 10);
        let mut world = World::new(device, nominal, seed);
        world = if introduced { world.introduced() } else { world };
        let live = world.bursts(bursts, 20 * SECOND);
        let refitted = world.refit(&live);
        assert_bounded(&refitted);
        assert_in_order(&refitted);
    }

    #[test]
    fn a_step_of_any_size_amid_steady_work_is_inside_the_bound(
        device in device(),
        seed: u64,
        size in prop_oneof![-3_000..3_000i64, -30_000..30_000i64, -5_000_000..5_000_000i64],
    ) {
        let mut world = world((device.clone(), Some(device.hz), seed));
        let step_ns = world.now + world.pick(300 * MS..=310 * MS);
        world.device.steps.push((step_ns, size));
        let mut live = Vec::new();
        while world.now < step_ns + 300 * MS {
            let train = world.train(16, US..=100 * US, 0..=3 * US);
            live.extend(world.run(&train));
        }
        let refitted = world.refit(&live);
        assert_bounded(&refitted);
        assert_in_order(&refitted);
    }

    #[test]
    fn a_clock_that_is_seen_to_step_is_not_trusted_over_a_pause(device in device(), seed: u64, size in 20_000..100_000i64) {
        let mut world = world((device.clone(), Some(device.hz), seed));
        let mut live = world.bursts(5, SECOND);
        world.idle(SECOND);
        world.device.steps.push((world.now, SECOND as i64));
        live.extend(world.bursts(5, SECOND));
        world.idle(SECOND);
        // After the first kernels, but before the first sample.
        world.device.steps.push((world.now + 500 * US, size));
        let train = world.train(100, 20 * US..=40 * US, 0..=US);
        live.extend(world.run(&train));
        world.idle(SECOND);
        assert_bounded(&world.refit(&live));
    }

    #[test]
    fn work_that_runs_while_the_counter_stands_still_is_inside_the_bound(
        device in device(),
        seed: u64,
        length in prop_oneof![30 * US..300 * US, MS..20 * MS],
    ) {
        let mut world = world((device.clone(), Some(device.hz), seed));
        let halt_ns = world.now + world.pick(50 * MS..=60 * MS);
        world.device.halt = halt_ns..halt_ns + length;
        let mut live = Vec::new();
        while world.now < halt_ns + 60 * MS {
            let train = world.train(2, US..=40 * US, 0..=3 * US);
            live.extend(world.run(&train));
        }
        let refitted = world.refit(&live);
        assert_bounded(&refitted);
        assert_in_order(&refitted);
    }

    #[test]
    fn a_small_step_before_the_rate_is_measured_breaks_no_bound(device in device(), seed: u64, size in -400_000..400_000i64) {
        let mut world = world((device.clone(), Some(device.hz), seed));
        world.device.steps.push((world.now, size));
        world.now += 10 * MS;
        let live = world.bursts(10, 100 * MS);
        assert_bounded(&live);
        assert_bounded(&world.refit(&live));
    }

    #[test]
    fn any_samples_give_a_causal_interval_or_none(
        nominal in prop::option::of(wild()),
        inputs in prop::collection::vec([wild(), wild(), wild(), wild()], 0..100),
    ) {
        let span = |&[from, ticks, more_ticks, duration]: &[u64; 4]| Span {
            enqueue_ns: from,
            start_tick: ticks,
            end_tick: ticks.wrapping_add(more_ticks),
            seen_ns: from.wrapping_add(duration),
        };
        let spans: Vec<_> = inputs.iter().map(span).collect();
        let mut hindsight = Hindsight::new(nominal);
        spans.iter().for_each(|it| hindsight.add(Sample { before_ns: it.enqueue_ns, tick: it.start_tick, after_ns: it.seen_ns }));
        let (fit, mut sequence) = (hindsight.finish(), Sequence::default());
        for (span, [start_ns, end_ns, error_ns, clock]) in spans.iter().zip(inputs.iter().rev().copied()) {
            if let Some(estimate) = fit.estimate(span, Some(Interval { start_ns, end_ns, error_ns })) {
                let ties = Ties { clock: clock % 2, queue: Some((1, [start_ns, end_ns])), may_have_waited: true, may_be_awaited: true };
                let placed = sequence.place(&estimate, ties);
                prop_assert!([span.enqueue_ns, placed.start_ns, placed.end_ns, span.seen_ns].is_sorted());
            }
        }
        prop_assert_eq!(place_by_causality(&spans, 32).intervals.len(), spans.len());
    }

    #[test]
    fn causality_alone_bounds_a_clock_that_drifts_wanders_and_steps(
        drift_ppm in -500.0..500.0,
        seed: u64,
        size in prop::sample::select(STEPS.to_vec()),
        back: bool,
        pause_ns in 20 * MS..300 * MS,
    ) {
        let mut world = World::new(plain_device(31_250_000, drift_ppm, 0..=0), None, seed);
        let (mut kernels, mut spans) = (Vec::new(), Vec::new());
        for index in 0..400 {
            let kernel = world.train(1, 30 * US..=150 * US, 0..=0)[0];
            if index == 200 {
                let step_ns = kernel.enqueue + world.pick(0..=600 * US);
                world.device.steps.push((step_ns, if back { -size } else { size }));
            }
            world.now = kernel.end + world.pick(2 * US..=8 * US);
            let span = world.span(kernel);
            kernels.push(kernel);
            spans.push(Span { start_tick: span.start_tick * 32, end_tick: span.end_tick * 32, ..span });
            world.now += if index % 4 == 3 { pause_ns } else { US };
        }
        let placement = place_by_causality(&spans, 32);
        let all = kernels.into_iter().zip(spans).zip(placement.intervals);
        let mut outcomes: Vec<_> = all.map(|((kernel, span), placed)| Outcome { kernel, span, placed }).collect();
        // A step that drift over the pause can explain may go unseen, and mislead about its burst.
        outcomes.retain(|it| size >= 1_000_000 || !is_near_a_step(&world.device, it, MS));
        assert_bounded(&outcomes);
        prop_assert!(percentile(&outcomes, 50, bound) <= 10 * US);
        let device = &world.device;
        let changed = outcomes.iter().find(|it| !keeps_length(device, it) && !is_near_a_step(device, it, MS));
        prop_assert!(changed.is_none(), "{changed:?}");
    }
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn back_to_back_kernels_stay_in_order_and_their_error_does_not_add_up(
        device in device(),
        seed: u64,
        early_ticks in prop_oneof![Just(0u64), 1..5u64],
    ) {
        let mut world = world((device.clone(), Some(device.hz), seed));
        world.early_ticks = early_ticks;
        let train = world.train(100_000, 300..=2 * US, 0..=0);
        let live = world.run(&train);
        world.idle(SECOND);
        let refitted = world.refit(&live);
        assert_in_order(&refitted);
        assert_bounded(&refitted);
        prop_assert!(percentile(&refitted, 100, Outcome::error) <= 2 * US);
    }

    #[test]
    fn a_long_kernel_is_accurate_at_both_ends_from_the_few_samples_that_are_kept(device in device(), seed: u64) {
        let mut world = world((device.clone(), Some(device.hz), seed));
        let train = world.train(2, 100 * SECOND..=120 * SECOND, 0..=0);
        let live = world.run(&train);
        world.idle(SECOND);
        let refitted = world.refit(&live);
        assert_bounded(&refitted);
        prop_assert!(percentile(&refitted, 100, bound) <= 8 * US, "{refitted:?}");
        prop_assert!(world.kept.len() < 500, "{}", world.kept.len());
    }

    #[test]
    fn work_that_two_gpus_hand_back_and_forth_stays_in_order(devices in [device(), device()], seed: u64) {
        let refitted = relay(devices, seed, 3 * US..=20 * US);
        assert_in_order(&refitted);
        assert_bounded(&refitted);
        prop_assert!(percentile(&refitted, 100, Outcome::error) <= 2 * US);
    }

    #[test]
    fn work_that_is_handed_on_stays_in_order_though_it_is_shorter_than_its_bounds(
        mut devices in [device(), device()],
        seed: u64,
        step_ns in 305 * MS..310 * MS,
        size in prop::sample::select(vec![0, 40_000, -40_000, 200_000, -200_000, 1_000_000, -1_000_000]),
    ) {
        devices[seed as usize % 2].steps.push((step_ns, size));
        let refitted = relay(devices, seed, 200..=10 * US);
        assert_in_order(&refitted);
        assert_bounded(&refitted);
    }
}

/// Kernels of two GPUs, each of which waits for the one before it, as an export would give them.
fn relay(devices: [Device; 2], seed: u64, length_ns: RangeInclusive<u64>) -> Vec<Outcome> {
    let mut random = seed;
    let (mut free, mut kernels) = (300 * MS + 10 * US, Vec::new());
    for index in 0..4_000 {
        let start = free + pick(&mut random, 0..=100);
        free = start + pick(&mut random, length_ns.clone());
        kernels.push(Kernel { enqueue: 300 * MS + index, start, end: free });
    }
    let mut estimates = Vec::new();
    for (gpu, device) in devices.into_iter().enumerate() {
        let mut world = world((device.clone(), Some(device.hz), seed ^ gpu as u64));
        world.now = 300 * MS;
        let live = world.run(&kernels.iter().copied().skip(gpu).step_by(2).collect::<Vec<_>>());
        let mut hindsight = Hindsight::new(Some(device.hz));
        world.kept.iter().for_each(|&sample| hindsight.add(sample));
        let fit = hindsight.finish();
        let ties = Ties { clock: gpu as u64, queue: None, may_have_waited: true, may_be_awaited: true };
        let estimate = |it: &Outcome| {
            fit.estimate(&it.span, Some(it.placed)).unwrap_or(Estimate::unchanged(&it.span, it.placed))
        };
        estimates.extend(live.into_iter().map(|it| (0, estimate(&it), ties, it)));
    }
    let mut sequence = Sequence::default();
    estimates.sort_by_key(|(.., outcome)| outcome.kernel.enqueue);
    estimates.iter_mut().for_each(|(turn, estimate, ties, _)| *turn = sequence.admit(estimate, *ties));
    estimates.sort_by_key(|&(turn, ..)| turn);
    let place = |(_, estimate, ties, outcome)| Outcome { placed: sequence.place(&estimate, ties), ..outcome };
    let mut refitted: Vec<_> = estimates.into_iter().map(place).collect();
    refitted.sort_by_key(|outcome| outcome.kernel.start);
    refitted
}
