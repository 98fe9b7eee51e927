//! The harsh modes. Each must show in what a program sees, and leave the truth file true.

use wavetap_tests::{Kind, Program, Run, Runtime, TruthRow, on_each_runtime};

use super::{dispatches, hsa_case, numbers};

on_each_runtime!(vgpu_only:
    the_ticks_of_a_harsh_clock_are_in_the_truth_file_and_at_the_rate_that_was_set,
    jitter_delays_starts_and_the_news_of_ends_as_the_seed_says,
    jitter_delays_copies,
    reordering_spreads_the_ends_of_dispatches_that_overlap,
    a_stuck_queue_stops_at_the_chosen_launch_and_no_other_queue_does,
);

const MS: u64 = 1_000_000;

fn case(runtime: Runtime, name: &str, flags: &[&str]) -> Run {
    hsa_case(runtime, "queues.c", name).with_truth().vgpu_flags(flags)
}

fn the_ticks_of_a_harsh_clock_are_in_the_truth_file_and_at_the_rate_that_was_set(runtime: Runtime) {
    let flags = ["--harsh", "--wander-period-ns=1000000", "--step-ns=100000", "--step-period-ns=2000000"];
    let outcome = case(runtime, "timed", &flags).gpus(2).kernel_ns(4 * MS).no_execute().succeed();
    let (seen, rows) = (numbers(&outcome), dispatches(&outcome, "quick"));
    assert_eq!((seen.len(), rows.len()), (40, 40));
    for ([_, _, before, after, start_tick, end_tick], row) in seen.into_iter().zip(rows) {
        assert_eq!((row.start_tick, row.end_tick, row.end_ns - row.start_ns), (start_tick, end_tick, 4 * MS));
        assert!(before <= row.start_ns && row.end_ns <= after, "{row:?} is not within {before}..{after}");
        // At 27 MHz less 500 ppm, 4 ms are 107,946 ticks, and each of one to three steps adds 2,699.
        let ticks = end_tick - start_tick;
        assert!((1..=3).any(|steps| ticks.abs_diff(107_946 + steps * 2699) <= 5), "{row:?}");
    }
}

fn jitter_delays_starts_and_the_news_of_ends_as_the_seed_says(runtime: Runtime) {
    let gaps = |seed: &str| {
        let run = case(runtime, "ordered_burst", &["--jitter-ns=1000000", seed]).no_execute();
        let rows = dispatches(&run.succeed(), "quick");
        assert!(rows.iter().all(|row| row.end_ns - row.start_ns == 2000), "{rows:?}");
        Vec::from_iter(rows.windows(2).map(|pair| pair[1].start_ns - pair[0].end_ns))
    };
    let first = gaps("--seed=1");
    // Only both delays together can make a gap of more than the jitter.
    assert!((MS..2 * MS + 100).contains(first.iter().max().unwrap()), "{first:?}");
    assert!(first == gaps("--seed=1") && first != gaps("--seed=2"));
}

fn jitter_delays_copies(runtime: Runtime) {
    let mut rows = case(runtime, "copies", &["--jitter-ns=100000000"]).succeed().truth();
    rows.retain(|row| row.kind == Kind::Copy);
    assert!(rows[1].start_ns > rows[0].end_ns + 10 * MS, "{rows:?}");
}

fn reordering_spreads_the_ends_of_dispatches_that_overlap(runtime: Runtime) {
    let rows =
        dispatches(&case(runtime, "free_burst", &["--reorder-ns=50000000"]).no_execute().succeed(), "quick");
    let longest = rows.iter().map(|row| row.end_ns - row.start_ns).max().unwrap();
    assert!((25 * MS..51 * MS).contains(&longest), "{rows:?}");
    assert!(rows.is_sorted_by_key(|row| row.end_ns) && !rows.is_sorted_by_key(|row| row.index), "{rows:?}");
}

fn a_stuck_queue_stops_at_the_chosen_launch_and_no_other_queue_does(runtime: Runtime) {
    let rows = dispatches(&case(runtime, "stuck_queue", &["--stuck=quick=3"]).succeed(), "quick");
    let place = |row: &TruthRow| (row.queue == rows[0].queue, row.index);
    assert_eq!(Vec::from_iter(rows.iter().map(place)), [(true, 0), (true, 1), (false, 0)]);
}

mod vgpu_only {
    use super::*;

    #[test]
    fn a_stalled_clock_sample_still_reads_the_counter_inside_the_call() {
        let flags = ["--tick-khz=1000000", "--sample-ns=50000", "--sample-stall-ns=2000000"];
        let program = Program::new("vgpu/clock.c").build(Runtime::Rocm5_2);
        let samples = numbers(&Run::new(program).gpus(1).offset_ns(0).vgpu_flags(flags).succeed());
        let (mut early, mut late) = (0, 0);
        for [_, before, read_at, host, _] in samples {
            assert!(
                before <= read_at && read_at <= host && before + 10_000 <= host,
                "{read_at} in {before}..{host}"
            );
            early += u32::from(read_at + MS / 10 < host);
            late += u32::from(read_at > before + MS / 10);
        }
        assert!(
            early > 50 && late > 50,
            "{early} were read long before the end, {late} long after the start"
        );
    }
}
