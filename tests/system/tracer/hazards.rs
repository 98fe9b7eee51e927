//! Programs and tools that are unusual, legal, and easy to harm.

use wavetap_tests::{Program, Run, Runtime, code_object, on_each_runtime, stage};

use super::trace::{Trace, tool};

fn hazard(runtime: Runtime, scenario: &str) -> Run {
    let program = Program::new("tracer/hazards.c").link_sdk().build(runtime);
    Run::new(program).arg(scenario).arg(code_object("tracer/kernels.cl"))
}

fn recorded(run: Run) -> Trace {
    Trace::compare(run, |run| run.preload(tool("recorder")))
}

on_each_runtime!(any_device:
    a_runtime_that_a_constructor_starts_is_hooked_and_the_tool_ends_in_time,
    a_tool_may_start_while_another_thread_starts_the_runtime,
);

fn a_tool_may_start_while_another_thread_starts_the_runtime(runtime: Runtime) {
    let outcome = Run::new(Program::new("tracer/racing_start.c").link_sdk().build(runtime)).succeed();
    assert_eq!((outcome.stdout.as_str(), outcome.reports().len()), ("tables=1\n", 0));
}

fn a_runtime_that_a_constructor_starts_is_hooked_and_the_tool_ends_in_time(runtime: Runtime) {
    let source = || Program::new("tracer/early.c");
    let program = source().link(source().flag("-DLIBRARY").library()).build(runtime);
    let outcome = Run::new(program).preload(source().flag("-DTOOL").link_sdk().library()).succeed();
    assert_eq!(outcome.stdout, "tables=1 destroyed=0\n");
}

mod any_device {
    use super::*;

    const RUNTIME: Runtime = Runtime::Rocm6_3;

    #[test]
    fn a_lent_signal_that_stays_in_the_ring_is_not_taken_for_the_programs() {
        let trace = recorded(hazard(RUNTIME, "only_the_fields_in_use"));
        trace.assert_losses(&[]);
        assert_eq!(trace.records().len(), 2000);
    }

    #[test]
    fn a_queue_whose_doorbell_is_written_directly_runs_and_is_reported() {
        let trace = recorded(hazard(RUNTIME, "direct_doorbell"));
        assert_eq!((trace.records().len(), trace.event("losses").number("untraced_queues")), (3, 1));
    }

    #[test]
    fn exit_from_a_signal_handler_ends_the_program_wherever_it_interrupts() {
        let run = hazard(RUNTIME, "exit_from_a_handler").preload(tool("recorder"));
        assert_eq!([0; 10].map(|_| run.finish().status.code()), [Some(3); 10]);
    }

    #[test]
    fn a_callback_that_waits_for_the_program_does_not_hold_up_another_queues_end() {
        assert!(hazard(RUNTIME, "destroy_a_queue_under_a_lock").succeed().reports().is_empty());
    }

    #[test]
    fn a_finaliser_runs_beside_no_callback() {
        assert!(
            hazard(RUNTIME, "exit_beside_a_busy_thread").succeed().stdout.ends_with("running=0 late=0\n")
        );
    }

    #[test]
    fn a_slow_consumer_bounds_the_backlog_of_a_lossless_buffer() {
        let outcome = hazard(RUNTIME, "outrun_a_slow_tool").succeed();
        let buffers_behind: u64 = outcome.stdout.lines().last().unwrap().parse().unwrap();
        assert!(buffers_behind <= 8, "{outcome}");
    }

    #[test]
    fn our_threads_do_not_keep_a_process_alive_after_its_last_thread() {
        let program = Program::new("tracer/hazards.c").link_sdk().build(RUNTIME);
        let captured = |flag| Run::new(stage().wavetap()).args(["run", flag, "--"]).arg(&program);
        for scenario in ["end_by_pthread_exit", "start_after_pthread_exit"] {
            for run in [Run::new(&program), captured("--standby"), captured("--delay=1000")] {
                let outcome = run.arg(scenario).arg(code_object("tracer/kernels.cl")).succeed();
                assert!(outcome.stdout.ends_with("last thread\n"), "{outcome}");
            }
        }
    }

    #[test]
    fn an_exception_from_a_tools_set_up_reaches_the_tool_and_spares_the_next() {
        let outcome = Run::on_host(Program::new("tracer/thrower.hip").link_sdk().build(RUNTIME)).succeed();
        assert_eq!(outcome.stdout, "caught refused\nfinalized the other\n");
    }
}
