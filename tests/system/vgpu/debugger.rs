//! KFD's debug interface, ioctl by ioctl. What a debugger makes of it is tested with AMD's library, in `debug`.

use wavetap_tests::{Needs, Program, Run, Runtime, code_object, stage};

fn case(name: &str) -> Run {
    Needs::vgpu_only().declare();
    let program = Program::new("vgpu/debugger.c").build(Runtime::Rocm7);
    Run::new(program).arg(name).arg(code_object("vgpu/waves.cl")).gpus(2).env("WAVETAP", stage().wavetap())
}

/// Each test runs a case, during which the device prints nothing, or one line with the given part.
macro_rules! cases {
    ($($test:ident: $run:expr $(=> $part:literal)?,)+) => {
        mod vgpu_only {
            use super::case;
            $(
                #[test]
                fn $test() {
                    super::reports($run, &[$($part)?]);
                }
            )+
        }
    };
}

#[track_caller]
fn reports(run: Run, parts: &[&str]) {
    let outcome = run.succeed();
    let lines = outcome.reports();
    let is_right =
        lines.len() == parts.len() && lines.iter().zip(parts).all(|(line, part)| line.contains(part));
    assert!(is_right, "expected lines with {parts:?}\n{outcome}");
}

cases! {
    only_the_tracing_thread_or_the_target_may_debug_and_only_one_at_a_time: case("permissions"),
    the_device_hangs_up_on_a_process_that_is_not_the_tracer: case("strangers"),
    a_session_from_before_exec_holds_the_runtime_as_it_starts_and_ends: case("before_exec"),
    a_target_of_another_command_has_its_own_gpus: case("another_vgpu"),
    bad_settings_get_their_statuses: case("settings"),
    new_suspended_and_destroyed_queues_follow_the_drivers_rules: case("queues"),
    waves_can_start_in_single_step_mode: case("starts_stepping"),
    a_bad_packet_reaches_the_runtime_through_the_debugger: case("bad_packet") => "null kernel object",
    a_page_fault_reaches_the_runtime_through_the_debugger: case("page_fault") => "memory fault",
    memory_that_only_the_gpu_sees_can_be_read_and_written: case("memory"),
    waves_are_saved_while_every_thread_of_the_target_is_stopped: case("stopped_threads"),
    the_debuggers_death_resumes_queues_and_resets_settings: case("killed_debugger"),
    a_target_that_exits_at_any_stage_is_gone_for_every_operation: case("exits"),
    a_device_that_is_a_thread_is_refused:
        case("device_is_a_thread").vgpu_flags(["--thread"]) => "runs as a thread",
}
