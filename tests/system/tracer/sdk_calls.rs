//! What the SDK's functions answer, to right calls and to wrong ones.

use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime};

use super::trace::{Event, assert_distinct};

on_each_runtime!(any_device: agents_are_listed_before_the_runtime_starts_and_agree_with_it);

#[track_caller]
fn call(runtime: Runtime, scenario: &str) -> Outcome {
    let outcome =
        Run::new(Program::new("tracer/sdk_calls.c").link_sdk().build(runtime)).arg(scenario).succeed();
    assert!(outcome.stdout.ends_with(&format!("{scenario} finished\n")), "{outcome}");
    outcome
}

/// For the scenarios that never start the runtime.
#[track_caller]
fn call_without_runtime(scenario: &str) -> Vec<String> {
    let mut lines: Vec<_> = call(Runtime::Rocm5_2, scenario).stdout.lines().map(String::from).collect();
    lines.pop();
    lines
}

#[test]
fn each_misuse_gets_its_own_status() {
    call_without_runtime("misuse");
}

#[test]
fn a_null_pointer_is_an_invalid_argument() {
    call_without_runtime("null_pointers");
}

#[test]
fn a_context_says_whether_it_is_active_and_valid() {
    let expected = [
        "new: active 0, valid 1",
        "started twice: active 1, valid 1",
        "stopped: active 0, valid 1",
        "unknown: active 0, valid 0",
    ];
    assert_eq!(call_without_runtime("contexts"), expected);
}

#[test]
fn kinds_operations_and_statuses_have_their_usual_names() {
    let expected = [
        "0 NONE",
        "1 HSA_CORE_API",
        "0 KERNEL_DISPATCH_NONE",
        "1 KERNEL_DISPATCH_ENQUEUE",
        "2 KERNEL_DISPATCH_COMPLETE",
        "ROCPROFILER_STATUS_ERROR_BUFFER_BUSY",
    ];
    assert_eq!(call_without_runtime("names"), expected);
}

fn agents_are_listed_before_the_runtime_starts_and_agree_with_it(runtime: Runtime) {
    let events = Event::read_all(&call(runtime, "agents"));
    let listed = |name: &str, keys: &[&str]| -> Vec<Vec<&str>> {
        let agents = events.iter().filter(|event| event.name == name);
        agents.map(|agent| keys.iter().map(|key| agent.text(key)).collect()).collect()
    };
    let facts = ["node", "name", "units", "wave", "chip"];
    assert!(!listed("hsa_gpu", &facts).is_empty());
    assert_eq!(listed("sdk_gpu", &facts), listed("hsa_gpu", &facts));
    assert_eq!(listed("sdk_cpu", &["node"]), listed("hsa_cpu", &["node"]));
    let numbers = listed("sdk_gpu", &["number"]).concat();
    assert_eq!(numbers, (0..numbers.len()).map(|number| number.to_string()).collect::<Vec<_>>());
    assert_distinct(
        "agent id",
        events.iter().filter(|event| event.name.starts_with("sdk_")).map(|agent| agent.number("id")),
    );
}
