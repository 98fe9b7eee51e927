//! Error bounds against the device's truth, on clocks that drift, wander and step.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::Duration;

use wavetap_tests::{Outcome, Program, Run, Runtime, TruthRow, stage};
use wavetap_trace::{Dispatch, GpuTime};

use super::{dispatches, only_process, traced};

/// The virtual GPU's.
const NARROWEST_SAMPLE_NS: u64 = 2_000;
const KERNEL_NS: u64 = 20_000;
const STEP_NS: i64 = 200_000;
/// The live clock takes a sample at least this often, and its time can be wrong until then.
const SAMPLE_PERIOD_NS: u64 = 4_100_000;

#[derive(Debug)]
struct Kernel {
    truth: TruthRow,
    enqueue_ns: u64,
    live: GpuTime,
    refitted: GpuTime,
    /// How far it is from the nearest time at which the clock may have stepped.
    to_step_ns: u64,
}

impl Kernel {
    fn error_ns(&self, time: GpuTime) -> u64 {
        time.start_ns.abs_diff(self.truth.start_ns).max(time.end_ns.abs_diff(self.truth.end_ns))
    }
}

fn seconds() -> u64 {
    std::env::var("WAVETAP_TEST_CLOCK_SECONDS").map_or(2, |text| text.parse().expect("a number"))
}

fn kernels(runtime: Runtime, drift_ppm: i32, tick_khz: u64, step_ns: i64) -> Vec<Kernel> {
    let tool = Program::new("capture/bounds.c").link_sdk().library();
    let outcome = traced()
        .arg(Program::new("capture/clocks.hip").build(runtime))
        .arg((seconds() * 1_000).to_string())
        .env("ROCP_TOOL_LIBRARIES", tool)
        .limit(Duration::from_secs(60 + 2 * seconds()))
        .gpus(2)
        .no_execute()
        .kernel_ns(KERNEL_NS)
        .drift_ppm(drift_ppm)
        .vgpu_flags([
            format!("--tick-khz={tick_khz}"),
            format!("--step-ns={step_ns}"),
            "--wander-ppm=20".into(),
        ])
        .with_truth()
        .succeed();
    let (process, live) = (only_process(&outcome), live_times(&outcome));
    let mut traced: Vec<Dispatch> =
        ["alone", "relayed"].iter().flat_map(|name| dispatches(&process, name)).collect();
    traced.sort_by_key(|it| (process.agent(it.agent).index, it.id));
    let mut truth = outcome.truth();
    truth.retain(|row| ["alone.kd", "relayed.kd"].contains(&row.name.as_str()));
    truth.sort_by_key(|row| (row.gpu, row.index));
    assert_eq!(traced.len(), truth.len());

    let tick_ns = 1e6 / tick_khz as f64 / (1.0 + f64::from(drift_ppm) * 1e-6);
    let steps = [0, 1].map(|gpu| steps(truth.iter().filter(|row| row.gpu == gpu), tick_ns));
    let kernel = |(dispatch, truth): (Dispatch, TruthRow)| {
        let distance = |&(from_ns, to_ns): &(u64, u64)| {
            from_ns.saturating_sub(truth.end_ns).max(truth.start_ns.saturating_sub(to_ns))
        };
        let to_step_ns = steps[truth.gpu as usize].iter().map(distance).min().unwrap_or(u64::MAX);
        let refitted = dispatch.outcome.time().unwrap_or_else(|| panic!("untimed: {truth:?}"));
        Kernel {
            truth,
            enqueue_ns: dispatch.origin.enqueue_ns,
            live: live[&dispatch.id],
            refitted,
            to_step_ns,
        }
    };
    traced.into_iter().zip(truth).map(kernel).collect()
}

fn live_times(outcome: &Outcome) -> HashMap<u64, GpuTime> {
    let row = |line: &str| {
        let numbers: Vec<u64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        (numbers[0], GpuTime { start_ns: numbers[1], end_ns: numbers[2], error_ns: numbers[3] })
    };
    outcome.file("live").lines().map(row).collect()
}

/// The times between which a GPU's counter strayed from its rate by more than wander explains.
fn steps<'a>(rows: impl Iterator<Item = &'a TruthRow>, tick_ns: f64) -> Vec<(u64, u64)> {
    let points: Vec<_> =
        rows.flat_map(|row| [(row.start_ns, row.start_tick), (row.end_ns, row.end_tick)]).collect();
    let strays = |pair: &&[(u64, u64)]| {
        let (elapsed_ns, ticks) = ((pair[1].0 - pair[0].0) as f64, (pair[1].1 - pair[0].1) as f64);
        (ticks * tick_ns - elapsed_ns).abs() > 100.0 + 25e-6 * elapsed_ns
    };
    points.windows(2).filter(strays).map(|pair| (pair[0].0, pair[1].0)).collect()
}

fn percentile(kernels: &[Kernel], percent: usize, of: impl Fn(&Kernel) -> u64) -> u64 {
    let mut values: Vec<_> = kernels.iter().map(of).collect();
    values.sort_unstable();
    values[(values.len() - 1) * percent / 100]
}

fn check(runtime: Runtime, drift_ppm: i32, tick_khz: u64, step_ns: i64) {
    let kernels = kernels(runtime, drift_ppm, tick_khz, step_ns);
    let [live, refitted] = [|it: &Kernel| it.live, |it: &Kernel| it.refitted].map(|time| {
        let errors = [50, 99].map(|percent| percentile(&kernels, percent, |it| it.error_ns(time(it))));
        (errors, [50, 99].map(|percent| percentile(&kernels, percent, |it| time(it).error_ns)))
    });
    let is_changed = |it: &&Kernel| {
        let length_ns = it.truth.end_ns - it.truth.start_ns;
        (it.refitted.end_ns - it.refitted.start_ns).abs_diff(length_ns)
            > length_ns / 1_000 + 1_000_000_u64.div_ceil(tick_khz)
    };
    let changed: Vec<_> = kernels.iter().filter(is_changed).collect();
    let missed_live = kernels.iter().filter(|it| it.error_ns(it.live) > it.live.error_ns).count();
    println!("{} kernels; median and 99th percentile of errors and of bounds, in ns:", kernels.len());
    println!(
        "live {live:?}, refitted {refitted:?}; {} lengths changed, {missed_live} outside their live bound",
        changed.len()
    );

    let mut relayed: Vec<_> = kernels.iter().filter(|it| it.truth.name == "relayed.kd").collect();
    relayed.sort_by_key(|it| it.truth.start_ns);
    let far_from_steps: Vec<_> = changed.iter().filter(|it| it.to_step_ns > SAMPLE_PERIOD_NS).collect();
    println!("{} of those lengths far from steps; {} relays", far_from_steps.len(), relayed.len());

    for kernel in &kernels {
        assert!(kernel.error_ns(kernel.refitted) <= kernel.refitted.error_ns, "{kernel:#?}");
        assert!(kernel.enqueue_ns <= kernel.refitted.start_ns, "{kernel:#?}");
        let is_bounded_live = kernel.error_ns(kernel.live) <= kernel.live.error_ns;
        assert!(is_bounded_live || kernel.to_step_ns < SAMPLE_PERIOD_NS, "{kernel:#?}");
    }
    assert!(far_from_steps.len() <= kernels.len() / 1_000, "{far_from_steps:#?}");
    for pair in kernels.windows(2).filter(|pair| pair[0].truth.gpu == pair[1].truth.gpu) {
        assert!(pair[0].refitted.end_ns <= pair[1].refitted.start_ns, "{pair:#?}");
    }
    for pair in relayed.windows(2) {
        assert!(
            pair[0].truth.end_ns <= pair[1].truth.start_ns && pair[0].truth.gpu != pair[1].truth.gpu,
            "{pair:#?}"
        );
        assert!(pair[0].refitted.end_ns <= pair[1].refitted.start_ns, "{pair:#?}");
    }
    // A loaded machine starves the thread that takes the samples, so only the long form holds it to the targets.
    let ([median_error_ns, high_error_ns], [median_bound_ns, _]) = refitted;
    assert!(median_error_ns <= NARROWEST_SAMPLE_NS);
    if seconds() >= 60 {
        assert!(median_bound_ns <= NARROWEST_SAMPLE_NS && high_error_ns <= NARROWEST_SAMPLE_NS / 2);
    }
}

mod vgpu_only {
    use super::*;

    #[test]
    fn the_truth_is_inside_every_bound_on_a_fast_clock_that_jumps_ahead() {
        check(Runtime::Rocm7, 500, 100_000, STEP_NS);
    }

    #[test]
    fn the_truth_is_inside_every_bound_on_a_slow_clock_that_stands_still_at_times() {
        check(Runtime::Rocm6_3, -500, 27_000, -STEP_NS);
    }
}

#[test]
fn clock_check_bounds_each_row_of_a_log_and_refuses_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let [log, out] = ["log.csv", "out.csv"].map(|name| folder.path().join(name));
    let start_ns = |row: u64| 1_000_000 + row / 4 * 100_000_000 + row % 4 * 200_000;
    let length_ns = |row: u64| 50_000 + row * 7_919 % 90_000;
    let gpu_ns = |time_ns: u64| (time_ns + time_ns / 2_500 + 3_000_000 * (time_ns / 5_050_000_000)) / 32 * 32;
    let mut text = String::from("host_enqueue_ns,gpu_start_ns,gpu_end_ns,host_observed_ns\n");
    for row in 0..400 {
        let (start, end) = (start_ns(row), start_ns(row) + length_ns(row));
        let (enqueue, seen) = (start - 3_000 - row * 613 % 5_000, end + 2_000 + row * 389 % 5_000);
        writeln!(text, "{enqueue},{},{},{seen}", gpu_ns(start), gpu_ns(end)).unwrap();
    }
    let check = |text: &str| {
        std::fs::write(&log, text).unwrap();
        Run::on_host(stage().wavetap()).arg("clock-check").arg(&log).arg("--out").arg(&out).finish()
    };

    let outcome = check(&text);
    let summary = outcome.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        outcome.status.success() && summary.contains("tick: 32 ns") && summary.contains("steps: 1"),
        "{outcome}"
    );
    let written = std::fs::read_to_string(&out).unwrap();
    assert_eq!((written.lines().next(), written.lines().count()), (Some("start_ns,end_ns,error_ns"), 401));
    for (row, line) in (0..).zip(written.lines().skip(1)) {
        let [start, end, error] =
            line.split(',').map(|word| word.parse::<u64>().unwrap()).collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        // Either row next to the step may have run during it.
        let widest = if matches!(row, 203 | 204) { 200_000 } else { 8_000 };
        assert!(start.abs_diff(start_ns(row)) <= error && error < widest, "{row}: {line}");
        assert!((end - start).abs_diff(length_ns(row)) <= length_ns(row) / 1_000 + 32, "{row}: {line}");
    }

    let too_long = check(&format!("{text}11000000000,11010400000,11010900000,11000100000\n"));
    assert!(
        too_long.status.code() == Some(1) && too_long.stdout.contains("1, first on line 402"),
        "{too_long}"
    );
    let cut = check(&format!("{text}1,2\n"));
    assert!(cut.status.code() == Some(2) && cut.stderr.contains("line 402: gpu_end_ns is missing"), "{cut}");
}
