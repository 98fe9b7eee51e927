//! One test for each case of `programs/manners`. Each runs on one runtime, as some crash or hang
//! the others even untraced.

use wavetap_tests::Runtime::{Rocm5_2, Rocm6_3, Rocm7};
use wavetap_tests::{Program, code_object};

use super::{ALL, Tracer, check, program, run_case, wavetap_run};

macro_rules! cases {
    ($($case:ident on $runtime:ident),+ $(,)?) => {$(
        #[test]
        fn $case() {
            wavetap_tests::Needs::any_device().declare();
            check($runtime, stringify!($case), ALL);
        }
    )+};
}

mod any_device {
    use super::*;

    mod a_program_is_unharmed_and_traced_that {
        use super::*;

        cases! {
            starts_helpers_in_every_way on Rocm7,
            waits_for_all_children on Rocm7,
            becomes_a_daemon on Rocm5_2,

            quick_exits on Rocm7,
            exits_from_a_thread on Rocm5_2,
            exits_from_a_host_function on Rocm6_3,
            exits_from_a_buffer_callback on Rocm5_2,
            works_after_main_has_left on Rocm5_2,
            works_in_an_exit_handler on Rocm6_3,
            execs_from_a_thread on Rocm7,

            starts_in_a_constructor on Rocm5_2,
            exits_in_a_constructor on Rocm5_2,
            works_while_a_constructor_waits on Rocm6_3,
            loads_modules_from_many_threads on Rocm7,

            resets_the_device on Rocm7,
            captures_a_graph on Rocm7,
            has_host_functions on Rocm5_2,
            keeps_its_last_error on Rocm7,
            destroys_streams_as_they_finish on Rocm7,
            uses_per_thread_streams on Rocm7,
            polls_events on Rocm7,

            changes_folder on Rocm7,
            closes_every_descriptor_first on Rocm7,
            traps_floating_point_errors on Rocm5_2,
            reads_errno_after_calls on Rocm7,
            reads_errno_after_its_first_mark on Rocm7,

            cancels_a_thread on Rocm7,
            is_cancelled_at_its_first_mark on Rocm7,
            is_cancelled_inside_hip on Rocm6_3,
            has_small_stacks on Rocm7,
            marks_on_a_signal_stack on Rocm7,
            launches_as_threads_end on Rocm7,
            has_thousands_of_threads on Rocm7,
            is_sampled_while_it_flushes on Rocm7,
            keeps_its_signal_settings on Rocm7,
            takes_signals_with_sigwait on Rocm7,
        }
    }

    #[test]
    fn a_program_with_address_sanitizer_runs_with_its_own_options_and_is_traced() {
        wavetap_tests::Needs::any_device().declare();
        let program = Program::new("tracer/queues.c").flag("-fsanitize=address").build(Rocm6_3);
        let run = wavetap_run().arg(program).arg("every_index_call").arg(code_object("tracer/kernels.cl"));
        // The runtime leaks.
        assert_eq!(Tracer::Capture.kernels(&run.env("ASAN_OPTIONS", "detect_leaks=0").succeed()), 10);
    }

    #[test]
    fn quick_exit_from_a_signal_handler_ends_the_program_and_a_line_says_what_is_missing() {
        wavetap_tests::Needs::any_device().declare();
        let program = program(Rocm7);
        for tracer in [Tracer::Capture, Tracer::Tool] {
            let outcome = run_case(tracer.run(&program), "quick_exits_from_a_signal_in_malloc");
            let lines = outcome.stderr.matches("a signal handler calls quick_exit").count();
            assert_eq!((outcome.status.code(), lines), (Some(7), 1), "{tracer:?}\n{outcome}");
        }
    }

    /// roctracer leaves out what its own callbacks cause.
    #[test]
    fn a_tool_may_launch_and_wait_in_its_buffer_callback() {
        wavetap_tests::Needs::any_device().declare();
        check(Rocm6_3, "works_in_a_buffer_callback", &[Tracer::Tool]);
    }
}
