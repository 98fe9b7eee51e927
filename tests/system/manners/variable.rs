//! Programs that rewrite `HSA_TOOLS_LIB`, through which alone ROCr 5 finds a tool.

use std::path::Path;

use wavetap_tests::{Needs, Outcome, Program, Runtime, on_each_runtime, repo};

use super::{ALL, Tracer, check, wavetap_run};

on_each_runtime!(any_device: the_programs_own_hsa_tool_is_loaded_and_its_kernels_are_traced);

fn the_programs_own_hsa_tool_is_loaded_and_its_kernels_are_traced(runtime: Runtime) {
    assert!(check(runtime, "names_its_own_hsa_tool", ALL).starts_with("OnLoad\n"));
}

fn load_late(tracer: Tracer) -> Outcome {
    let library = Runtime::Rocm5_2.lib("libhsa-runtime64.so.1");
    let run = tracer.run(Path::new("python3")).arg(repo().join("tests/programs/manners/late_runtime.py"));
    run.arg(&library).env("LD_LIBRARY_PATH", library.parent().unwrap()).succeed()
}

mod any_device {
    use super::*;

    #[test]
    fn a_program_that_clears_the_variable_or_its_whole_environment_is_traced() {
        Needs::any_device().declare();
        check(Runtime::Rocm5_2, "clears_hsa_tools", ALL);
        check(Runtime::Rocm5_2, "clears_its_environment", ALL);
        check(Runtime::Rocm7, "clears_its_environment", &[Tracer::Capture]);
    }

    #[test]
    fn another_tracer_of_queues_is_named_as_a_cause_of_wrong_times() {
        Needs::any_device().declare();
        let tracer = Program::new(repo().join("tests/bench/programs/intercept_queue.c")).library();
        let run = wavetap_run().arg(Program::new("run/kernels.hip").build(Runtime::Rocm6_3)).arg("3");
        let outcome = run.env("HSA_TOOLS_LIB", &tracer).succeed();
        let line = outcome.reports()[0];
        assert!(line.starts_with(tracer.to_str().unwrap()) && line.contains("times are wrong"), "{outcome}");
    }

    #[test]
    fn a_runtime_that_is_loaded_afterwards_and_missed_is_reported_with_the_cause() {
        Needs::any_device().declare();
        for tracer in [Tracer::Capture, Tracer::Tool] {
            let outcome = load_late(tracer);
            let line = outcome.reports()[0];
            assert!(line.contains("never hooked") && line.contains("HSA_TOOLS_LIB"), "{outcome}");
        }
    }
}
