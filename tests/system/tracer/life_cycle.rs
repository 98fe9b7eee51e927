//! Tools are configured, initialised and finalised once each, in order.

use std::env::join_paths;

use wavetap_tests::{Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(any_device:
    tools_are_all_configured_then_all_initialised_in_priority_order,
    a_tool_is_flushed_then_finalised_once_and_hears_nothing_more,
    a_tool_that_opts_out_starts_no_thread,
    a_tool_that_opts_out_does_not_affect_another,
    thread_callbacks_bracket_each_thread_of_the_sdk,
    a_tool_can_force_its_configuration_before_the_runtime_starts,
    a_tool_forced_after_start_up_sees_the_later_kernels,
    a_sole_tool_can_end_early,
    a_tool_that_ends_early_leaves_the_others_running,
);

fn forced_tool() -> std::path::PathBuf {
    tool_source("forced").flag("-DFORCED").library_named("libforced.so")
}

fn tools_are_all_configured_then_all_initialised_in_priority_order(runtime: Runtime) {
    let trace = Trace::compare(hsa(runtime, "steering", "one_external_id"), |run| {
        let listed = join_paths([tool("second"), tool("third"), tool("second")]).unwrap();
        run.preload(tool("recorder")).env("ROCP_TOOL_LIBRARIES", listed)
    });
    let order = ["second", "third", "recorder"];
    let tools = |step| trace.events(step).iter().map(|event| event.text("tool")).collect::<Vec<_>>();
    assert_eq!((tools("configure"), tools("initialize")), (order.to_vec(), order.to_vec()));
    assert_eq!(trace.numbers("configure", "priority"), [0, 1, 2]);
    assert_eq!(trace.numbers("configure", "version"), [10201; 3]);
    assert!(trace.events("configure")[2].at < trace.events("initialize")[0].at);
    assert_eq!(tools("finalize").len(), 3);

    let seen = |tool| {
        let records = trace.records_of(tool);
        records
            .iter()
            .map(|record| (record.id, record.internal, record.start, record.end))
            .collect::<Vec<_>>()
    };
    assert_eq!(seen("recorder").len(), 20);
    assert_eq!([seen("second"), seen("third")], [seen("recorder"), seen("recorder")]);
}

fn a_tool_is_flushed_then_finalised_once_and_hears_nothing_more(runtime: Runtime) {
    for options in ["callbacks", "callbacks final_flush"] {
        let trace = trace(hip(runtime, "four_streams"), options);
        let state = |event| ["initialized", "finalized"].map(|key| trace.event(event).text(key));
        assert_eq!([state("initialize"), state("finalize")], [["-1", "0"], ["1", "-1"]]);
        assert_eq!(trace.records().len(), 40);
        assert_eq!(
            trace.event("finalize").number("delivered"),
            trace.all_records_of("recorder").len() as u64
        );
        assert_eq!(trace.events.last().unwrap().name, "finalize");
        assert_eq!(trace.numbers("final_flush", "status"), vec![0; options.matches("final_flush").count()]);
    }
}

fn a_tool_that_opts_out_starts_no_thread(runtime: Runtime) {
    let trace = trace_with_losses(hsa(runtime, "queues", "mixed"), "opt_out");
    let heard: Vec<_> = trace.events.iter().filter(|event| event.is("tool", "recorder")).collect();
    assert!(matches!(heard[..], [only] if only.name == "configure"), "{heard:?}");
    let untraced = Event::read_all(&trace.untraced);
    assert_eq!(trace.event("threads").number("count"), untraced.last().unwrap().number("count"));
}

fn a_tool_that_opts_out_does_not_affect_another(runtime: Runtime) {
    let trace = Trace::compare(hsa(runtime, "steering", "thousand_kernels"), |run| {
        run.preload(tool("recorder")).env("recorder_OPTIONS", "opt_out").preload(tool("second"))
    });
    assert_eq!(trace.numbers("configure", "priority"), [0, 1]);
    assert_eq!(trace.event("finalize").text("tool"), "second");
    assert_eq!(trace.records_of("second").len(), 1000);
}

fn thread_callbacks_bracket_each_thread_of_the_sdk(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "mixed"), "own_thread watermark=1");
    let (before, after) =
        (trace.numbers("before_thread", "threads"), trace.numbers("after_thread", "threads"));
    assert!(!before.is_empty());
    assert_eq!(after, before.iter().map(|threads| threads + 1).collect::<Vec<_>>());
    let (threads, untraced) = (trace.event("threads"), Event::read_all(&trace.untraced));
    let announced = trace.events("after_thread").iter().filter(|event| event.at < threads.at).count() as u64;
    assert_eq!(threads.number("count") - untraced.last().unwrap().number("count"), announced);
}

fn a_tool_can_force_its_configuration_before_the_runtime_starts(runtime: Runtime) {
    let trace = Trace::compare(hip(runtime, "four_streams"), |run| {
        run.preload(forced_tool()).env("ROCP_TOOL_LIBRARIES", tool("second"))
    });
    let configured: Vec<_> = trace.events("configure").iter().map(|event| event.text("tool")).collect();
    assert_eq!(configured, ["forced", "second"]);
    assert_eq!([trace.records_of("forced").len(), trace.records_of("second").len()], [40, 40]);
}

fn a_tool_forced_after_start_up_sees_the_later_kernels(runtime: Runtime) {
    let trace = Trace::compare(hsa(runtime, "steering", "loads_tool_late"), |run| {
        run.preload(tool("recorder")).env("LATE_TOOL", forced_tool())
    });
    assert_eq!(trace.numbers("configure", "priority"), [0, 1]);
    assert_eq!(counts(&trace.records()), [(MARKED, 20), (PLAIN, 10)]);
    assert_eq!(counts(&trace.records_of("forced")), [(MARKED, 20)]);
    assert_eq!(trace.events("finalize").len(), 2);
}

#[track_caller]
fn assert_recorder_ended_early(trace: &Trace) {
    let heard: Vec<_> = trace.events.iter().filter(|event| event.is("tool", "recorder")).collect();
    let last = heard.last().unwrap();
    assert!(last.name == "finalize" && last.at < trace.event("ended").at, "{last:?}");
    assert_eq!(heard.iter().filter(|event| event.name == "finalize").count(), 1);
    assert_eq!(counts(&trace.records()), [(MARKED, 10)]);
}

fn a_sole_tool_can_end_early(runtime: Runtime) {
    assert_recorder_ended_early(&trace(hsa(runtime, "steering", "ends_tool_early"), "callbacks"));
}

fn a_tool_that_ends_early_leaves_the_others_running(runtime: Runtime) {
    let trace = Trace::compare(hsa(runtime, "steering", "ends_tool_early"), |run| {
        run.preload(tool("recorder")).env("recorder_OPTIONS", "callbacks").preload(tool("second"))
    });
    assert_recorder_ended_early(&trace);
    assert_eq!(counts(&trace.records_of("second")), [(MARKED, 10), (PLAIN, 10)]);
}
