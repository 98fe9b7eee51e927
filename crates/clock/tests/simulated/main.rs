//! The clock's promises, checked against a simulated truth with fixed seeds.

mod hindsight;
mod world;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavetap_clock::{Clock, Sample, Span, Timeline};
use world::{BOOT_NS, Device, HOUR, Kernel, MS, Outcome, SECOND, US, World};

fn cases(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig { cases, rng_seed, failure_persistence, max_shrink_iters: 0, ..Default::default() }
}

prop_compose! {
    fn device()(
        hz in prop::sample::select(vec![19_200_000, 25_000_000, 27_000_001, 100_000_000, 2_100_000_000]),
        first_tick in prop_oneof![1u64 << 46..1 << 47, 1u64 << 62..u64::MAX - (1 << 60)],
        drift_ppm in prop_oneof![Just(-500.0), Just(500.0), -500.0..500.0],
        wander_ppm in prop_oneof![Just(0.0), 0.0..5.0],
        sample_ns in prop_oneof![Just(2 * US..=10 * US), Just(250..=350)],
    ) -> Device {
        let (flip_ns, preempt_one_in) = (u64::MAX, u64::MAX);
        Device { hz, first_tick, drift_ppm, flip_ns, wander_ppm, steps: Vec::new(), halt: 0..0, sample_ns, preempt_one_in }
    }
}

/// A device, and a nominal rate for it that is right, missing or wrong.
fn setup() -> impl Strategy<Value = (Device, Option<u64>, u64)> {
    let factor = prop::sample::select(vec![Some(1.0), Some(1.0), None, Some(4.0), Some(0.99), Some(0.0)]);
    (device(), factor, any::<u64>()).prop_map(|(device, factor, seed)| {
        let nominal = factor.map(|factor| (device.hz as f64 * factor) as u64);
        (device, nominal, seed)
    })
}

fn world((device, nominal, seed): (Device, Option<u64>, u64)) -> World {
    World::new(device, nominal, seed).introduced()
}

fn assert_bounded(outcomes: &[Outcome]) {
    for outcome in outcomes {
        assert!(outcome.error() <= outcome.placed.error_ns, "off by {}: {outcome:?}", outcome.error());
    }
}

/// Within the stated bound, and within a sample's duration (2 µs, where samples are quicker).
fn assert_accurate(world: &World, outcomes: &[Outcome]) {
    assert_bounded(outcomes);
    let limit = (*world.device.sample_ns.end()).max(2 * US);
    for outcome in outcomes {
        assert!(outcome.error() <= limit, "off by {}: {outcome:?}", outcome.error());
    }
}

fn assert_in_order(outcomes: &[Outcome]) {
    for pair in outcomes.windows(2) {
        assert!(pair[0].placed.end_ns <= pair[1].placed.start_ns, "{pair:?}");
    }
}

fn percentile(outcomes: &[Outcome], percent: usize, of: impl Fn(&Outcome) -> u64) -> u64 {
    let mut values: Vec<_> = outcomes.iter().map(of).collect();
    values.sort_unstable();
    values[(values.len() - 1) * percent / 100]
}

fn keeps_length(world: &World, outcome: &Outcome) -> bool {
    outcome.length_error() <= outcome.length() / 1000 + world.device.tick_ns() + 2
}

proptest! {
    #![proptest_config(cases(128))]

    #[test]
    fn times_are_accurate_from_the_first_kernel_and_after_hours_of_idleness(setup in setup()) {
        let mut world = world(setup);
        let outcomes = world.bursts(40, 5 * HOUR);
        assert_accurate(&world, &outcomes);
        assert_in_order(&outcomes);
        prop_assert!(percentile(&outcomes, 50, |outcome| outcome.placed.error_ns) <= 8 * US);
    }

    #[test]
    fn the_nominal_rate_serves_a_first_kernel_that_no_sample_precedes(device in device(), seed: u64) {
        let mut world = World::new(device.clone(), Some(device.hz), seed);
        let outcomes = world.bursts(3, SECOND);
        assert_accurate(&world, &outcomes);
    }

    #[test]
    fn the_bound_holds_for_a_first_kernel_of_whose_clock_nothing_is_known((device, nominal, seed) in setup()) {
        assert_bounded(&World::new(device, nominal, seed).bursts(5, SECOND));
    }

    #[test]
    fn lengths_are_kept_to_a_thousandth_and_a_tick(setup in setup()) {
        let mut world = world(setup);
        world.now += SECOND;
        for _ in 0..30 {
            let longest = US << world.pick(0..=16);
            let train = world.train(4, 100..=longest, 0..=20 * US);
            world.now += 20 * US;
            let train: Vec<_> = train.iter().map(|k| Kernel { start: k.start + 20 * US, end: k.end + 20 * US, ..*k }).collect();
            for outcome in world.run(&train) {
                prop_assert!(keeps_length(&world, &outcome), "{outcome:?}");
            }
        }
    }

    #[test]
    fn a_clock_that_runs_fast_and_then_slow_is_followed(mut setup in setup(), flip_ns in 0..3 * SECOND) {
        setup.0.flip_ns = flip_ns;
        let mut harsh = world(setup.clone());
        assert_bounded(&harsh.bursts(60, 20 * SECOND));

        setup.0.drift_ppm = setup.0.drift_ppm.clamp(-200.0, 200.0);
        let mut world = world(setup);
        let outcomes = world.bursts(60, 20 * SECOND);
        assert_accurate(&world, &outcomes);
    }

    #[test]
    fn preempted_samples_break_no_bound_and_leave_most_times_accurate(mut setup in setup()) {
        setup.0.preempt_one_in = 10;
        let mut world = world(setup);
        let outcomes = world.bursts(100, 10 * SECOND);
        assert_bounded(&outcomes);
        prop_assert!(percentile(&outcomes, 95, Outcome::error) <= 6 * US);
    }

    #[test]
    fn a_step_amid_work_loses_no_kernel_and_is_inside_the_bound(
        setup in setup(),
        size in prop::sample::select(vec![100_000, 1_000_000, 50_000_000, 3_600_000_000_000i64]),
        back: bool,
    ) {
        let mut world = world(setup);
        world.bursts(10, SECOND);
        let step_ns = world.now + world.pick(20 * MS..=40 * MS);
        world.device.steps.push((step_ns, if back { -size } else { size }));
        let mut outcomes = Vec::new();
        while world.now < step_ns + 50 * MS {
            let count = 1 << world.pick(0..=8);
            let train = world.train(count, US..=100 * US, 0..=3 * US);
            outcomes.extend(world.run(&train));
        }
        assert_in_order(&outcomes);
        // A step that leaves a kernel causal goes unseen until the next sample.
        outcomes.retain(|outcome| size > 4_000_000 || !(step_ns..step_ns + 4 * MS).contains(&outcome.kernel.end));
        assert_bounded(&outcomes);
        outcomes.retain(|outcome| outcome.kernel.enqueue > step_ns + 12 * MS);
        assert_accurate(&world, &outcomes);
    }

    #[test]
    fn a_counter_that_pauses_or_restarts_during_suspend_is_found_again(setup in setup(), restarts: bool) {
        let mut world = world(setup);
        for _ in 0..3 {
            let outcomes = world.bursts(10, SECOND);
            assert_accurate(&world, &outcomes);
            let asleep = world.pick(SECOND..=HOUR);
            let lost = asleep + if restarts { world.pick(SECOND..=HOUR) } else { 0 };
            world.device.steps.push((world.now + 1, -(lost as i64)));
            world.now += asleep;
        }
    }

    #[test]
    fn a_step_before_the_rate_is_measured_is_not_taken_for_the_rate(setup in setup(), size in 1..30i64) {
        let mut world = world(setup);
        world.device.steps.push((world.now, size * MS as i64));
        let train = world.train(1, 100 * MS..=100 * MS, 0..=0);
        world.run(&train);
        let outcomes = world.bursts(10, SECOND);
        assert_accurate(&world, &outcomes);
    }

    #[test]
    fn overlapping_kernels_overlap_and_the_others_stay_apart(setup in setup()) {
        let mut world = world(setup);
        world.ordered = false;
        world.now += SECOND;
        let mut kernels: Vec<_> = (0..4).flat_map(|_| world.train(300, 200..=100 * US, 0..=200)).collect();
        kernels.iter_mut().for_each(|kernel| kernel.enqueue = world.now - 30 * US);
        kernels.sort_by_key(|kernel| kernel.end);
        let outcomes = world.run(&kernels);
        assert_accurate(&world, &outcomes);
        let mut lost_overlaps = Vec::new();
        for (index, later) in outcomes.iter().enumerate() {
            for earlier in &outcomes[index.saturating_sub(40)..index] {
                if later.span.start_tick >= earlier.span.end_tick {
                    prop_assert!(later.placed.start_ns >= earlier.placed.end_ns, "{earlier:?} {later:?}");
                } else if later.placed.start_ns >= earlier.placed.end_ns {
                    lost_overlaps.push(earlier.kernel.end - later.kernel.start);
                }
            }
        }
        // Of thousands. A refit can put a brief overlap at odds with the order of a third kernel.
        let brief = lost_overlaps.iter().all(|lost| lost < world.device.sample_ns.end());
        prop_assert!(brief && lost_overlaps.len() <= 2, "{lost_overlaps:?}");
    }

    #[test]
    fn stale_ticks_are_untimed_and_do_not_disturb_the_clock(setup in setup(), same_queue: bool) {
        let mut world = world(setup);
        for _ in 0..10 {
            let old = *world.bursts(2, HOUR).last().unwrap();
            assert_accurate(&world, &[old]);
            let enqueue_ns = BOOT_NS + world.now + if same_queue { 0 } else { 50 * US };
            world.now += 80 * US;
            let stale = Span { enqueue_ns, seen_ns: BOOT_NS + world.now, ..old.span };
            world.clock.observe(&stale);
            if world.pick(0..=1) == 1 {
                world.sample_if_wanted();
            }
            let mut timeline = if same_queue { world.timeline.clone() } else { Timeline::default() };
            prop_assert_eq!(world.clock.place(&stale, &mut timeline, true), None);
        }
    }

    #[test]
    fn causality_alone_follows_a_drifting_clock(device in device(), seed: u64) {
        let mut world = World::new(device.clone(), Some(device.hz), seed);
        world.takes_samples = false;
        let mut outcomes = Vec::new();
        for index in 0..200 {
            let train = world.train(1, 50 * US..=150 * US, 0..=0);
            outcomes.extend(world.run(&train));
            world.now += if index % 4 == 3 { 150 * MS } else { US };
        }
        assert_bounded(&outcomes);
        prop_assert!(percentile(&outcomes, 50, Outcome::error) <= 10 * US);
    }

    #[test]
    fn any_input_gives_a_causal_interval_or_none(
        nominal in prop::option::of(wild()),
        inputs in prop::collection::vec((any::<bool>(), [wild(), wild(), wild(), wild()]), 0..100),
    ) {
        let (mut clock, mut timeline) = (Clock::new(nominal), Timeline::default());
        for (is_sample, [from, ticks, more_ticks, duration]) in inputs {
            let to = from.wrapping_add(duration);
            if is_sample {
                clock.add_sample(Sample { before_ns: from, tick: ticks, after_ns: to });
                continue;
            }
            let span = Span { enqueue_ns: from, start_tick: ticks, end_tick: ticks.wrapping_add(more_ticks), seen_ns: to };
            clock.observe(&span);
            if let Some(placed) = clock.place(&span, &mut timeline, duration % 2 == 0) {
                prop_assert!([from, placed.start_ns, placed.end_ns, to].is_sorted() && placed.error_ns <= duration);
                prop_assert!(span.start_tick != 0 && span.start_tick <= span.end_tick);
            }
        }
    }
}

fn wild() -> impl Strategy<Value = u64> {
    prop_oneof![
        0..4u64,
        0..100_000u64,
        (any::<u64>(), 0..64).prop_map(|(n, shift)| n >> shift),
        u64::MAX - 3..
    ]
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn error_does_not_add_up_over_100_000_back_to_back_kernels(
        setup in setup(),
        ordered: bool,
        early_ticks in prop_oneof![Just(0u64), 1..5u64],
    ) {
        let mut world = world(setup);
        (world.ordered, world.early_ticks) = (ordered || early_ticks > 0, early_ticks);
        let train = world.train(100_000, 300..=2 * US, 0..=0);
        let outcomes = world.run(&train);
        assert_accurate(&world, &outcomes);
        assert_in_order(&outcomes);
        prop_assert!(outcomes.iter().filter(|outcome| !keeps_length(&world, outcome)).count() < 100);
    }

    #[test]
    fn a_kernel_that_runs_for_minutes_is_accurate_at_both_ends_and_needs_few_samples(
        mut setup in setup(),
        flip_ns in 0..300 * SECOND,
    ) {
        setup.0.flip_ns = flip_ns;
        let mut world = world(setup);
        let train = world.train(2, 100 * SECOND..=120 * SECOND, 0..=0);
        let outcomes = world.run(&train);
        assert_accurate(&world, &outcomes);
        prop_assert!(outcomes.iter().all(|outcome| outcome.placed.error_ns <= 100 * US), "{outcomes:?}");
        prop_assert!(world.rounds < world.now / (4 * MS));
    }
}

proptest! {
    #![proptest_config(cases(2_000))]

    #[test]
    fn a_step_that_young_or_slow_samples_hide_makes_no_ticks_stale(
        device in device(),
        seed: u64,
        step_ns in 0..20 * MS,
        size in prop::sample::select(vec![50_000, 200_000, 1_000_000]),
        first_work_ns in 0..10 * MS,
    ) {
        let device = Device { steps: vec![(step_ns, size)], preempt_one_in: 3, ..device };
        let mut world = World::new(device.clone(), Some(device.hz), seed);
        world.sample_if_wanted();
        world.now += first_work_ns;
        while world.now < 30 * MS {
            let train = world.train(2, US..=20 * US, 0..=US);
            prop_assert_eq!(world.run(&train).len(), train.len());
            let pause = world.pick(0..=MS);
            world.idle(pause);
        }
    }
}

proptest! {
    #![proptest_config(cases(3_000))]

    #[test]
    fn a_sample_from_the_end_of_a_standstill_breaks_no_later_bound(device in device(), seed: u64, from_ns in 230 * MS..234 * MS) {
        let halt = from_ns..from_ns + 200 * US;
        let mut world = world((Device { halt: halt.clone(), ..device.clone() }, Some(device.hz), seed));
        let mut outcomes = Vec::new();
        world.now = 210 * MS;
        while world.now < 250 * MS {
            let train = world.train(2, 20 * US..=20 * US, 0..=US);
            outcomes.extend(world.run(&train));
        }
        outcomes.retain(|it| it.kernel.start > halt.end + 4 * MS);
        assert_bounded(&outcomes);
    }
}
