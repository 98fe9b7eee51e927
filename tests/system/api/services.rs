//! What a tool is told as HSA starts: its table, its version, and the SDK's own threads.

use wavetap_tests::{Runtime, on_each_runtime};

use super::log::*;

on_each_runtime!(any_device: a_tool_is_told_of_hsas_start_and_can_wrap_its_table_outside_our_tracing);

fn a_tool_is_told_of_hsas_start_and_can_wrap_its_table_outside_our_tracing(runtime: Runtime) {
    let options = format!("tables {}", both(&["HSA_CORE_API", "RUNTIME_INITIALIZATION"]));
    let trace = logged(hsa(runtime, "hsa_calls", "pushed_ids"), &options);
    let (table, told) = (trace.event("table"), Told::new(&trace, "first"));
    assert_eq!(["name", "instance", "count"].map(|key| table.text(key)), ["HSA", "0", "1"]);
    assert!((10_000..20_000).contains(&table.number("version")), "{table:?}");

    let mut starts = trace.events("callback");
    starts.retain(|event| event.is("kind", "RUNTIME_INITIALIZATION"));
    let (&[callback], &[record]) = (&starts[..], &told.records_of("RUNTIME_INITIALIZATION")[..]) else {
        panic!("{starts:?}")
    };
    assert_eq!([callback.text("op"), callback.text("phase")], ["RUNTIME_INITIALIZATION_HSA", "none"]);
    assert_same(&["op", "id", "thread", "version", "instance"], callback, record);
    assert_same(&["version", "instance"], callback, table);

    let mut calls = told.calls(&["HSA_CORE_API"]);
    assert_are_the_programs(&trace, &calls);
    calls.retain(|call| call.enter.is("op", "hsa_system_get_info"));
    let just_before = |call: &Span| trace.events[call.enter.at - 1].name.as_str();
    assert_eq!(calls.iter().map(just_before).collect::<Vec<_>>(), ["intercepted"; 5]);
}

mod any_device {
    use super::*;

    #[test]
    fn each_thread_of_the_sdk_is_made_between_two_notices() {
        let trace = logged(hsa(Runtime::Rocm7, "hsa_calls", "held_work"), "threads records:KERNEL_DISPATCH");
        let notices = trace.events("thread");
        // One delivers the buffer and one watches the GPU.
        assert_eq!(texts(notices.clone(), "when"), ["before", "after", "before", "after"]);
        assert!(
            notices.iter().all(|notice| notice.is("library", "1") && notice.is("data", "sdk")),
            "{notices:?}"
        );
        for pair in notices.chunks(2) {
            assert_eq!(pair[0].number("count") + 1, pair[1].number("count"));
            assert_same(&["tid"], pair[0], pair[1]);
        }
    }
}
