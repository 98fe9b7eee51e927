//! Pools. They don't depend on the runtime, so each test uses one.

use wavetap_tests::{Needs, Outcome, Run, Runtime};

use super::client;

fn succeed(case: &str) -> Outcome {
    Needs::any_device().declare();
    Run::new(client("pools.c").build(Runtime::Rocm7)).arg(case).succeed()
}

/// What the case prints.
fn run(case: &str) -> String {
    let outcome = succeed(case);
    assert_eq!(outcome.stderr, "");
    outcome.stdout.clone()
}

mod any_device {
    use super::{run, succeed};

    #[test]
    fn a_pool_of_one_record_loses_none_of_a_million_calls() {
        assert_eq!(run("one_record"), "");
    }

    #[test]
    fn a_record_goes_to_the_pool_of_its_time_in_the_clients_own_memory() {
        assert_eq!(run("routing"), "");
    }

    #[test]
    fn a_threads_own_external_id_precedes_each_of_its_calls() {
        let wide = "4000000000000:call ffffffffffffffff:call call 4000000000000:call";
        assert_eq!(run("external_ids"), format!("call 0:call 3ffffffffffff:call {wide} e:call "));
    }

    #[test]
    fn a_buffer_callback_may_call_the_runtime_and_flush_and_close_its_pool() {
        assert_eq!(run("reentrant"), "");
    }

    #[test]
    fn a_flush_at_exit_delivers_everything_in_the_parent_and_nothing_in_its_child() {
        assert_eq!(run("fork_and_exit"), "0 1000 ");
    }

    #[test]
    fn exit_from_a_buffer_callback_frees_other_flushes_and_counts_the_rest() {
        let line = "the program ends in the middle of a pool's callback; records dropped: 99";
        assert_eq!(succeed("exit_from_the_callback").reports(), [line]);
    }
}
