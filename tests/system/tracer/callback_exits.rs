//! A tool calls `exit` from a callback on one of the SDK's threads, which then never returns.

mod any_device {
    use wavetap_tests::{Needs, Program, Run, Runtime, code_object};

    /// What the tool's finaliser prints.
    fn run(scenario: &str) -> String {
        Needs::any_device().declare();
        let program = Program::new("tracer/callback_exits.c").link_sdk().build(Runtime::Rocm7);
        let outcome = Run::new(program).arg(scenario).arg(code_object("tracer/kernels.cl")).succeed();
        assert_eq!(outcome.reports(), ["the trace is incomplete; records dropped: 99"], "{outcome}");
        outcome.stdout.clone()
    }

    #[test]
    fn the_rest_of_that_buffer_is_counted_and_no_flush_waits_for_it() {
        assert_eq!(run("from_a_buffer"), "records=1,100 completions=100 dropped=99\n");
    }

    #[test]
    fn the_completions_behind_that_one_are_counted() {
        assert_eq!(run("from_a_completion"), "records=100,100 completions=1 dropped=99\n");
    }
}
