//! Packets, signals and copies, through raw HSA.

use wavetap_tests::{Kind, Run, Runtime, on_each_runtime};

use super::{FOREVER, dispatches, hsa_case, numbers, run_in_turn};

on_each_runtime!(vgpu_only:
    a_signal_gets_the_ticks_of_a_truth_row_that_is_already_written,
    a_device_without_timestamps_writes_no_ticks,
    a_barrier_holds_its_queue_until_its_signals_are_met,
    a_ring_wraps_and_a_completion_reaches_an_async_handler,
    copies_and_fills_move_their_bytes_after_their_dependencies,
    valid_packets_below_the_write_index_run_with_no_doorbell_and_no_others_do,
    dispatches_with_the_barrier_bit_run_in_turn,
    dispatches_without_the_barrier_bit_overlap_and_finish_in_a_seeded_order,
    the_read_index_passes_only_finished_and_invalidated_packets,
    the_profiling_bit_is_latched_at_the_first_dispatch_and_again_after_a_remap,
    kernels_of_a_rendezvous_finish_only_in_groups_across_sixteen_gpus,
    a_stuck_kernel_holds_up_neither_other_queues_nor_destruction_nor_exit,
    a_packet_of_no_known_format_reaches_the_queues_error_callback,
);

fn case(runtime: Runtime, name: &str) -> Run {
    hsa_case(runtime, "queues.c", name)
}

fn a_signal_gets_the_ticks_of_a_truth_row_that_is_already_written(runtime: Runtime) {
    let run =
        case(runtime, "timed").gpus(2).with_truth().vgpu_flags(["--kernel-ns=5", "--kernel-ns=uic=70000"]);
    let outcome = run.no_execute().succeed();
    let (seen, rows) = (numbers(&outcome), dispatches(&outcome, "quick"));
    assert_eq!((seen.len(), rows.len()), (40, 40));
    for ([gpu, signal, before, after, start_tick, end_tick], row) in seen.into_iter().zip(rows) {
        assert_eq!((row.pid, u64::from(row.gpu), row.signal), (outcome.pid, gpu, signal));
        assert_eq!((row.start_tick, row.end_tick), (start_tick, end_tick));
        assert_eq!((row.end_ns - row.start_ns, end_tick - start_tick), (70_000, 7_000));
        assert!(before <= row.start_ns && row.end_ns <= after, "{row:?} is not within {before}..{after}");
    }
}

fn a_device_without_timestamps_writes_no_ticks(runtime: Runtime) {
    let outcome = case(runtime, "timed").gpus(1).with_truth().vgpu_flags(["--no-timestamps"]).succeed();
    let ticks: Vec<_> = numbers(&outcome).into_iter().map(|[_, _, _, _, start, end]| (start, end)).collect();
    assert_eq!(ticks, [(0, 0); 20]);
}

fn a_barrier_holds_its_queue_until_its_signals_are_met(runtime: Runtime) {
    let outcome = case(runtime, "barriers").with_truth().succeed();
    let queue = dispatches(&outcome, "quick")[0].queue;
    let kinds: Vec<_> = outcome.truth().iter().filter(|row| row.queue == queue).map(|row| row.kind).collect();
    assert_eq!(kinds, [Kind::BarrierAnd, Kind::Dispatch, Kind::BarrierOr, Kind::Dispatch]);
}

fn a_ring_wraps_and_a_completion_reaches_an_async_handler(runtime: Runtime) {
    let outcome = case(runtime, "handler").with_truth().succeed();
    let mut indices: Vec<_> = dispatches(&outcome, "quick").iter().map(|row| row.index).collect();
    indices.sort_unstable();
    assert_eq!(indices, Vec::from_iter(0..640));
}

fn copies_and_fills_move_their_bytes_after_their_dependencies(runtime: Runtime) {
    let mut copies = case(runtime, "copies").with_truth().succeed().truth();
    copies.retain(|row| row.kind == Kind::Copy && row.detail == 1 << 20);
    assert!(copies.len() >= 2 && run_in_turn(&copies), "{copies:?}");
}

fn valid_packets_below_the_write_index_run_with_no_doorbell_and_no_others_do(runtime: Runtime) {
    let outcome = case(runtime, "no_doorbell").with_truth().succeed();
    assert_eq!(dispatches(&outcome, "quick").len(), 2);
}

fn dispatches_with_the_barrier_bit_run_in_turn(runtime: Runtime) {
    let rows = dispatches(&case(runtime, "ordered_burst").with_truth().succeed(), "quick");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.index)), Vec::from_iter(0..32));
    assert!(run_in_turn(&rows) && rows.iter().all(|row| row.header == Some(0x102)), "{rows:?}");
}

fn dispatches_without_the_barrier_bit_overlap_and_finish_in_a_seeded_order(runtime: Runtime) {
    let order = |seed: &str| {
        let run = case(runtime, "free_burst").no_execute().with_truth().vgpu_flags(["--seed", seed]);
        let rows = dispatches(&run.succeed(), "quick");
        assert_eq!(rows.len(), 32);
        assert!(rows.is_sorted_by_key(|row| row.end_ns), "{rows:?}");
        assert!(rows.iter().all(|row| row.start_ns < rows[0].end_ns), "not all overlap: {rows:?}");
        Vec::from_iter(rows.iter().map(|row| row.index))
    };
    let first = order("1");
    assert!(!first.is_sorted());
    assert_eq!(first, order("1"));
    assert_ne!(first, order("2"));
}

fn the_read_index_passes_only_finished_and_invalidated_packets(runtime: Runtime) {
    case(runtime, "read_index").vgpu_flags(["--rendezvous", "meet=2"]).succeed();
}

fn the_profiling_bit_is_latched_at_the_first_dispatch_and_again_after_a_remap(runtime: Runtime) {
    case(runtime, "profiling_latch").succeed();
}

fn kernels_of_a_rendezvous_finish_only_in_groups_across_sixteen_gpus(runtime: Runtime) {
    let run = case(runtime, "rendezvous").gpus(16).with_truth().vgpu_flags(["--rendezvous", "meet=16"]);
    let rows = dispatches(&run.succeed(), "meet");
    assert_eq!(rows.len(), 32);
    for group in rows.chunks(16) {
        let last_start = group.iter().map(|row| row.start_ns).max().unwrap();
        assert!(group.iter().all(|row| row.end_ns >= last_start), "{group:?}");
        assert!((0..16).all(|gpu| group.iter().any(|row| row.gpu == gpu)), "{group:?}");
    }
}

fn a_stuck_kernel_holds_up_neither_other_queues_nor_destruction_nor_exit(runtime: Runtime) {
    let outcome =
        case(runtime, "stuck").with_truth().vgpu_flags([format!("--kernel-ns=stuck={FOREVER}")]).succeed();
    assert_eq!([dispatches(&outcome, "quick").len(), dispatches(&outcome, "stuck").len()], [1, 0]);
}

fn a_packet_of_no_known_format_reaches_the_queues_error_callback(runtime: Runtime) {
    let outcome = case(runtime, "bad_packet").succeed();
    assert!(
        matches!(outcome.reports()[..], [line] if line.ends_with("no known format: header 0x7f")),
        "{outcome}"
    );
}
