//! The process that the device runs in. The program makes the checks.

use wavetap_tests::{Run, Runtime, on_each_runtime};

use super::{FOREVER, hsa_case, passes_quietly};

on_each_runtime!(vgpu_only:
    the_device_runs_while_all_of_the_programs_threads_are_stopped,
    the_device_is_no_child_to_wait_for_and_holds_none_of_the_programs_pipes,
    the_device_ends_when_the_program_exits_is_killed_or_execs,
    the_device_survives_a_fork_after_init,
    workers_sleep_through_small_dispatches_and_end_with_the_device,
    the_device_can_be_a_thread_instead,
    a_killed_device_is_reported_to_the_runtime,
);

fn case(runtime: Runtime, name: &str) -> Run {
    hsa_case(runtime, "process.c", name).vgpu_flags([format!("--kernel-ns=stuck={FOREVER}")])
}

fn the_device_runs_while_all_of_the_programs_threads_are_stopped(runtime: Runtime) {
    passes_quietly(case(runtime, "runs_while_stopped"));
}

fn the_device_is_no_child_to_wait_for_and_holds_none_of_the_programs_pipes(runtime: Runtime) {
    passes_quietly(case(runtime, "invisible"));
    passes_quietly(case(runtime, "invisible_to_a_subreaper"));
}

fn the_device_ends_when_the_program_exits_is_killed_or_execs(runtime: Runtime) {
    for name in ["ends_on_exit", "ends_on_kill", "ends_on_exec"] {
        passes_quietly(case(runtime, name));
    }
}

fn the_device_survives_a_fork_after_init(runtime: Runtime) {
    passes_quietly(case(runtime, "fork_after_init"));
}

fn workers_sleep_through_small_dispatches_and_end_with_the_device(runtime: Runtime) {
    passes_quietly(case(runtime, "workers").workers(3));
}

fn the_device_can_be_a_thread_instead(runtime: Runtime) {
    passes_quietly(case(runtime, "as_thread").vgpu_flags(["--thread"]));
}

fn a_killed_device_is_reported_to_the_runtime(runtime: Runtime) {
    let outcome = case(runtime, "device_killed").succeed();
    assert_eq!(outcome.reports(), ["the virtual GPU has stopped: its process was killed or failed"]);
}
