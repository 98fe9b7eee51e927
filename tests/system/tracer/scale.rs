//! A long run loses nothing, confuses nothing and doesn't grow.

use std::time::Duration;

use wavetap_tests::{Outcome, Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(any_device: a_million_launches_give_a_million_right_records_in_flat_memory);

const LAUNCHES_A_THREAD: u64 = 250_000;

/// KiB gained between 100,000 and 1,000,000 launches.
fn growth(outcome: &Outcome, measure: &str) -> u64 {
    let events = Event::read_all(outcome);
    let bytes: Vec<_> =
        events.iter().filter(|event| event.name == "memory").map(|event| event.number(measure)).collect();
    bytes[1].saturating_sub(bytes[0]) / 1024
}

fn a_million_launches_give_a_million_right_records_in_flat_memory(runtime: Runtime) {
    let trace = trace(hip(runtime, "million").no_execute().limit(Duration::from_secs(600)), "");
    let mut records = trace.records();
    assert_eq!(records.len() as u64, 4 * LAUNCHES_A_THREAD);
    records.sort_unstable_by_key(|record| record.external);

    let by_thread: Vec<_> = records.chunks(LAUNCHES_A_THREAD as usize).collect();
    assert_distinct("queue", by_thread.iter().map(|records| records[0].queue));
    assert_eq!(trace.events("launcher").len(), 4);
    for launcher in trace.events("launcher") {
        let [number, thread, gpu] = ["number", "tid", "gpu"].map(|key| launcher.number(key));
        let records = by_thread[number as usize];
        for (n, record) in (1..).zip(records) {
            assert_eq!(
                (record.external, record.name.as_str(), record.tag, record.thread, record.gpu, record.queue),
                (number << 32 | n, kernel_name(number + n), n % 100 + 1, thread, gpu, records[0].queue)
            );
        }
        assert!(records.is_sorted_by_key(|record| record.internal), "correlation ids rise along a thread");
    }

    // The heap in use may gain less than 4 bytes a launch. Resident memory, which also shows other
    // mappings, is coarser: HIP 6.3 alone scatters several MiB over the heap's free pages.
    for (measure, allowance) in [("heap", 3 * 1024), ("resident", 12 * 1024)] {
        let (traced, untraced) = (growth(&trace.traced, measure), growth(&trace.untraced, measure));
        assert!(
            traced <= untraced + allowance,
            "{measure} gained {traced} KiB traced, {untraced} KiB untraced"
        );
    }
}
