//! Names, statuses, marks, and the domains of HSA.

use wavetap_tests::{Outcome, Run, Runtime, code_object, on_each_runtime, stage};

use super::client;

on_each_runtime!(any_device: hsa_calls_copies_and_events_reach_the_client);

fn run(case: &str) -> Outcome {
    let program = client("interface.c").link_sdk().link(stage().lib("libroctx64.so"));
    Run::on_host(program.build(Runtime::Rocm7)).arg(case).succeed()
}

#[test]
fn each_misuse_has_its_status_and_a_text_that_names_the_cause() {
    let stderr = run("misuse").stderr.clone();
    // One case asks for a pool of an absurd size.
    assert!(
        stderr.starts_with("wavetap: roctracer cannot open a pool") && stderr.lines().count() == 1,
        "{stderr}"
    );
}

#[test]
fn operations_have_names_that_lead_back_to_them() {
    assert_eq!(run("names").stderr, "");
}

#[test]
fn the_sdk_is_left_alone_until_something_is_enabled() {
    assert_eq!(run("idle").stderr, "");
}

#[test]
fn a_tool_that_comes_later_still_has_the_first_priority() {
    assert_eq!(run("later_tool").stdout, "priority 0\n");
}

#[test]
fn each_mark_reaches_the_latest_callback_once_even_after_a_stop() {
    let expected = "first 0 mark 0\nfirst 1 pushed 0\nfirst 2 - 0\nfirst 3 started 1\nsecond 4 - 1\n";
    assert_eq!(run("marks").stdout, expected);
}

fn hsa_calls_copies_and_events_reach_the_client(runtime: Runtime) {
    let run = Run::new(client("hsa_domains.c").build(runtime)).arg(code_object("tracer/kernels.cl"));
    assert_eq!(run.succeed().stderr, "");
}

#[test]
fn a_client_needs_only_the_roctracer_folder_on_its_include_path() {
    let headers =
        ["roctracer.h", "roctracer_ext.h", "roctracer_hip.h", "roctracer_hsa.h", "roctracer_roctx.h"];
    for (runtime, language) in [(Runtime::Rocm5_2, "c"), (Runtime::Rocm5_2, "c++"), (Runtime::Rocm7, "c++")] {
        let mut run =
            Run::on_host("cc").args(["-fsyntax-only", "-Wall", "-Werror", "-x", language, "/dev/null"]);
        run = run.arg("-I").arg(stage().prefix().join("include/roctracer"));
        run = run.arg("-isystem").arg(runtime.dir().join("include"));
        // With this, HIP's header prints every argument of every call.
        run = run.args((language == "c++").then_some("-DHIP_PROF_HIP_API_STRING=1"));
        assert_eq!(run.args(headers.iter().flat_map(|header| ["-include", header])).succeed().stderr, "");
    }
}
