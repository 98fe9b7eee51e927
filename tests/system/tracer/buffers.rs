//! Buffers deliver every record, or count it as dropped.

use std::collections::HashSet;

use wavetap_tests::{Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(any_device:
    flush_returns_only_after_a_slow_callback_has_everything,
    the_watermark_starts_a_delivery,
    records_arrive_though_the_program_never_waits,
    a_small_lossless_buffer_loses_nothing,
    a_discarding_buffer_counts_what_it_drops,
    a_record_larger_than_its_buffer_is_counted_as_dropped,
    a_buffer_with_its_own_thread_is_delivered_there,
    a_buffer_cannot_be_destroyed_during_its_flush,
);

fn flush_returns_only_after_a_slow_callback_has_everything(runtime: Runtime) {
    let trace = trace(hip(runtime, "ten_thousand").no_execute(), "size=200000 sleep_us=20000");
    assert_eq!(tags(&trace.records()), Vec::from_iter(1..=10_000));
    assert_eq!(trace.numbers("flushed", "count"), [trace.all_records_of("recorder").len() as u64]);
}

fn the_watermark_starts_a_delivery(runtime: Runtime) {
    // The program waits for a delivery without flushing. A record is 184 bytes.
    let trace = trace(hsa(runtime, "steering", "watermark"), "watermark=9200");
    assert_eq!(trace.numbers("below", "count"), [0]);
    assert_eq!(trace.records().len(), 100);
}

fn records_arrive_though_the_program_never_waits(runtime: Runtime) {
    assert_eq!(trace(hsa(runtime, "steering", "never_waits"), "watermark=1").records().len(), 10);
}

fn a_small_lossless_buffer_loses_nothing(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "thousand_kernels"), "size=4096 sleep_us=1000");
    assert_eq!(tags(&trace.all_records_of("recorder")), Vec::from_iter(1..=1000), "in completion order");
    assert_eq!(trace.numbers("flushed", "count"), [1000]);
    for batch in trace.events("batch") {
        assert!(batch.number("count") > 0 && batch.number("dropped") == 0, "{batch:?}");
        assert_ne!(batch.number("tid"), batch.number("pid"), "delivered on the program's thread");
    }
}

fn a_discarding_buffer_counts_what_it_drops(runtime: Runtime) {
    let trace = trace_with_losses(hsa(runtime, "steering", "thousand_kernels"), "size=4096 discard hold");
    let dropped = 1000 - trace.records().len() as u64;
    assert!((1..1000).contains(&dropped), "{dropped} dropped");
    trace.assert_losses(&[("dropped", dropped)]);
    let running_totals = trace.numbers("batch", "dropped");
    assert!(running_totals.is_sorted() && running_totals.last() == Some(&dropped), "{running_totals:?}");
}

fn a_record_larger_than_its_buffer_is_counted_as_dropped(runtime: Runtime) {
    for options in ["size=64", "size=64 discard"] {
        let trace = trace_with_losses(hsa(runtime, "steering", "thousand_kernels"), options);
        trace.assert_losses(&[("dropped", 1000)]);
        assert!(trace.events("batch").is_empty());
    }
}

fn a_buffer_with_its_own_thread_is_delivered_there(runtime: Runtime) {
    // The first tool's callback blocks until all kernels have run, and holds up no one else.
    let trace = Trace::compare(hsa(runtime, "steering", "thousand_kernels"), |run| {
        run.preload(tool("recorder"))
            .env("recorder_OPTIONS", "own_thread watermark=1 hold")
            .preload(tool("second"))
            .env("second_OPTIONS", "size=4096")
    });
    let threads = ["recorder", "second"].map(|tool| {
        assert_eq!(trace.records_of(tool).len(), 1000);
        let batches = trace.events("batch").into_iter().filter(|batch| batch.is("tool", tool));
        batches.map(|batch| batch.number("tid")).collect::<HashSet<_>>()
    });
    assert!(threads[0].len() == 1 && threads[0].is_disjoint(&threads[1]), "{threads:?}");
}

fn a_buffer_cannot_be_destroyed_during_its_flush(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "thousand_kernels"), "destroy");
    assert_eq!(trace.events("destroy")[0].text("status"), "ROCPROFILER_STATUS_ERROR_BUFFER_BUSY");
    assert_eq!(trace.records().len(), 1000);
}
