//! The calls of each HSA table, as callbacks and as records.

use wavetap_tests::{Runtime, on_each_runtime};

use super::log::*;
use crate::tracer::trace::assert_distinct;

on_each_runtime!(any_device:
    core_amd_and_image_calls_have_their_names_arguments_and_results,
    finalizer_calls_are_traced_though_no_finalizer_is_installed,
);

fn core_amd_and_image_calls_have_their_names_arguments_and_results(runtime: Runtime) {
    let trace = logged(hsa(runtime, "hsa_calls", "three_tables"), &both(&HSA_KINDS));
    let calls = Told::new(&trace, "first").calls(&HSA_KINDS);
    assert_are_the_programs(&trace, &calls);
    assert_distinct("correlation id", calls.iter().map(|call| call.enter.number("id")));
    let names = ["hsa_signal_create", "hsa_amd_pointer_info", "hsa_ext_sampler_create"];
    assert_eq!(names.map(|name| first_call(&calls, name).enter.text("kind")), HSA_KINDS[..3]);

    let [.., outer, inner] =
        calls[..=calls.iter().rposition(|call| call.enter.is("kind", HSA_KINDS[0])).unwrap()]
    else {
        panic!("{calls:?}")
    };
    assert_eq!(texts([outer.enter, inner.enter], "op"), ["hsa_iterate_agents", "hsa_agent_get_info"]);
    assert_eq!(inner.record.text("ancestor"), outer.record.text("id"));
    assert_arguments(&trace, &calls);
}

fn assert_arguments(trace: &Trace, calls: &[Span]) {
    let (made, create) = (trace.event("made"), first_call(calls, "hsa_signal_create"));
    assert_eq!(
        [0, 1, 2, 3].map(|number| argument(create.exit, number)),
        [
            "hsa_signal_value_t|initial_value|-41|0|0",
            "uint32_t|num_consumers|0|0|0",
            "const hsa_agent_t *|consumers|(null)|1|0",
            &format!("hsa_signal_t *|signal|{{handle={}}}|1|1", made.text("signal")),
        ]
    );
    assert_eq!(argument(create.enter, 3), "hsa_signal_t *|signal|{handle=0}|1|1");
    assert_eq!(create.enter.text("signal.value"), made.text("place"));

    let wait = first_call(calls, "hsa_signal_wait_scacquire").enter;
    assert_eq!(argument(wait, 1), "hsa_signal_condition_t|condition|HSA_SIGNAL_CONDITION_GTE|0|0");
    let status = first_call(calls, "hsa_status_string");
    assert_eq!(argument(status.enter, 1), "const char **|status_string|0x10|2|1");
    assert!(argument(status.exit, 1).starts_with("const char **|status_string|HSA_STATUS_SUCCESS"));
    assert_eq!(
        argument(first_call(calls, "hsa_isa_from_name").enter, 0),
        "const char *|name|no such chip|1|0"
    );

    let (allocate, address) =
        (first_call(calls, "hsa_amd_memory_pool_allocate").exit, trace.event("allocated"));
    assert_eq!(allocate.number("size.value"), 8192);
    assert_eq!(argument(allocate, 3), format!("void **|ptr|{:#x}|2|1", address.number("address")));
}

fn finalizer_calls_are_traced_though_no_finalizer_is_installed(runtime: Runtime) {
    let trace = logged(hsa(runtime, "hsa_calls", "finalizer"), &both(&HSA_KINDS));
    let calls = Told::new(&trace, "first").calls(&["HSA_FINALIZE_EXT_API"]);
    assert_are_the_programs(&trace, &calls);
    let finalize = first_call(&calls, "hsa_ext_program_finalize").enter;
    assert_eq!(
        [2, 4].map(|at| argument(finalize, at)),
        ["int32_t|call_convention|-1|0|0", "const char *|options|-O9|1|0"]
    );
}

mod any_device {
    use super::*;

    #[test]
    fn two_tools_each_get_what_their_own_filters_ask_for() {
        let filters = "callbacks:HSA_CORE_API:hsa_signal_create,hsa_status_string records:HSA_CORE_API:hsa_isa_from_name \
                       records:HSA_AMD_EXT_API:hsa_amd_pointer_info,hsa_amd_signal_value_pointer";
        let trace = Trace::compare(hsa(Runtime::Rocm7, "hsa_calls", "three_tables"), |run| {
            with_logger(with_logger(run, "first", &both(&HSA_KINDS)), "second", filters)
        });
        let (first, second) = (Told::new(&trace, "first"), Told::new(&trace, "second"));
        let calls = first.calls(&HSA_KINDS);
        assert_are_the_programs(&trace, &calls);
        let (create, status) = ("hsa_signal_create", "hsa_status_string");
        assert_eq!(texts(second.callbacks, "op"), [create, create, status, status]);
        let recorded = ["hsa_isa_from_name", "hsa_amd_pointer_info", "hsa_amd_signal_value_pointer"];
        assert_eq!(texts(second.records.clone(), "op"), recorded);
        for record in second.records {
            assert_same(&["id", "start", "end"], record, first_call(&calls, record.text("op")).record);
        }
    }

    /// One of them is slow, and `calls` requires that no record's time includes a callback's.
    #[test]
    fn two_tools_keep_their_own_words_and_ids_and_are_not_timed() {
        let all = both(&HSA_KINDS);
        let trace = Trace::compare(hsa(Runtime::Rocm7, "hsa_calls", "pushed_ids"), |run| {
            with_logger(with_logger(run, "first", &all), "second", &format!("{all} slow"))
        });
        let [first, second] = ["first", "second"].map(|tool| Told::new(&trace, tool).calls(&HSA_KINDS));
        for (calls, externals) in [(&first, ["0", "11", "22", "22", "11", "0"]), (&second, ["0"; 6])] {
            assert_are_the_programs(&trace, calls);
            assert_eq!(texts(calls.iter().map(|call| call.record), "external"), externals);
        }
        for (one, other) in first.iter().zip(&second) {
            assert_same(&["id", "thread", "start", "end"], one.record, other.record);
        }
    }

    #[test]
    fn a_call_is_whole_or_absent_when_its_context_stops_or_starts_inside_it() {
        let trace = logged(hsa(Runtime::Rocm7, "hsa_calls", "stop_and_start"), &both(&HSA_KINDS));
        let calls = Told::new(&trace, "first").calls(&HSA_KINDS);
        assert_eq!(
            texts(calls.iter().map(|call| call.enter), "op"),
            ["hsa_iterate_agents", "hsa_system_get_info"]
        );
        let made = trace.events("called");
        assert!(calls[0].exit.at < made[0].at && made[2].at < calls[1].enter.at);
    }
}
