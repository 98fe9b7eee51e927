//! No memory, threads, descriptors, `/proc` or standard error, under each kind of client.

use std::fs;

use wavetap_tests::{Program, Run, Runtime, code_object, on_each_runtime, stage};

use super::trial::Client::{Capture, Roctracer, Tool};
use super::trial::{Fault, injector};

on_each_runtime!(vgpu_only:
    without_memory_from_the_start_every_record_is_counted_as_lost,
    without_memory_for_a_while_the_program_goes_on_and_the_losses_are_counted,
    without_threads_the_program_goes_on_and_the_losses_are_counted,
    without_descriptors_only_the_capture_loses_records,
    without_proc_nothing_is_lost,
);

const NO_MEMORY: &str = "out of memory: the program goes on";
const NO_THREAD: &str = "cannot start a thread";
const NO_FILE: &str = "is empty: its process could not write to it";

fn without_memory_from_the_start_every_record_is_counted_as_lost(runtime: Runtime) {
    let trial = Fault::at_start("memory").on(runtime);
    trial.under(Capture).says(&[NO_MEMORY, "Cannot allocate memory", NO_FILE]).counts_its_losses();
    trial.under(Tool).says(&[NO_MEMORY]).counts_its_losses();
    trial.under(Roctracer).says(&[NO_MEMORY]).counts_its_losses();
}

fn without_memory_for_a_while_the_program_goes_on_and_the_losses_are_counted(runtime: Runtime) {
    for fault in ["memory", "limit_addresses"] {
        let trial = Fault::midway(fault).on(runtime);
        // Whether the SDK too needs more depends on how far the GPU falls behind.
        let captured = trial.under(Capture).counts_its_losses();
        assert!(
            captured.outcome.stderr.contains("stopped early: Cannot allocate memory"),
            "{}",
            captured.outcome
        );
        trial.under(Tool).says(&[NO_MEMORY]).counts_its_losses();
        trial.under(Roctracer).adds_up();
    }
}

fn without_threads_the_program_goes_on_and_the_losses_are_counted(runtime: Runtime) {
    let trial = Fault::at_start("threads").on(runtime);
    trial.under(Capture).says(&[NO_THREAD]).loses_nothing();
    trial.under(Tool).says(&[NO_THREAD]).counts_its_losses();
    assert_eq!(trial.under(Roctracer).says(&["cannot start the pool's thread"]).delivered(), 0);
}

fn without_descriptors_only_the_capture_loses_records(runtime: Runtime) {
    const NO_TOPOLOGY: &str = "described from the runtime alone";
    let trial = Fault::at_start("descriptors").on(runtime);
    trial.under(Capture).says(&["is not traced: cannot write", NO_TOPOLOGY, NO_FILE]).counts_its_losses();
    trial.under(Tool).says(&[NO_TOPOLOGY]).loses_nothing();
    trial.under(Roctracer).says(&[NO_TOPOLOGY]).loses_nothing();

    let trial = Fault::midway("limit_descriptors").on(runtime);
    trial.under(Capture).says(&["stopped early: Too many open files"]).counts_its_losses();
    trial.under(Tool).says(&[]).loses_nothing();
    trial.under(Roctracer).says(&[]).loses_nothing();
}

/// All that is left of it is what the runtime and the virtual GPU can't start without.
fn without_proc_nothing_is_lost(runtime: Runtime) {
    let script = "mkdir real; mount --rbind /proc real; mount -t tmpfs none /proc
        mkdir /proc/self; cp real/cpuinfo /proc; ln -s $PWD/real/self/fd /proc/self/fd";
    let trial = Fault::before(script).on(runtime);
    assert!(!trial.untraced.stdout.contains("launches 0"), "{}", trial.untraced);
    for client in [Capture, Tool, Roctracer] {
        trial.under(client).says(&[]).loses_nothing();
    }
}

mod vgpu_only {
    use super::*;

    #[test]
    fn faults_that_touch_nothing_of_ours_cost_nothing_and_get_no_line() {
        for fault in [
            Fault::midway("threads"),
            Fault::midway("take_descriptors").with_only_marks(),
            Fault::default().then("mount -t tmpfs none /proc"),
        ] {
            let trial = fault.on(Runtime::Rocm7);
            for client in [Capture, Tool, Roctracer] {
                trial.under(client).says(&[]).loses_nothing();
            }
        }
    }

    #[test]
    fn a_descriptor_that_the_program_takes_from_the_sdk_is_never_used_again() {
        let traced = Fault::midway("take_the_drivers_descriptor").on(Runtime::Rocm7).under(Capture).says(&[]);
        assert!(traced.outcome.dir().join("own").exists());
        traced.loses_nothing();
    }

    #[test]
    fn a_program_whose_runtime_cannot_start_fares_as_it_does_untraced() {
        let without_proc = Fault::before("mount -t tmpfs none /proc").on(Runtime::Rocm7);
        // ROCr needs far more addresses.
        let limited = Fault::before("ulimit -c 0; ulimit -v 1500000").on(Runtime::Rocm7);
        assert!(!limited.untraced.stdout.contains("launches 1"), "{}", limited.untraced);
        for client in [Capture, Tool, Roctracer] {
            without_proc.under(client).loses_nothing();
            limited.under(client);
        }
    }

    #[test]
    fn with_the_whole_heap_used_up_marks_are_recorded_or_counted() {
        let trial = Fault::midway("exhaust_memory").with_only_marks().on(Runtime::Rocm7);
        trial.under(Capture).says(&["stopped early: Cannot allocate memory"]).counts_its_losses();
        trial.under(Tool).says(&[NO_MEMORY]).counts_its_losses();
        trial.under(Roctracer).says(&[]).loses_nothing();
    }

    #[test]
    fn a_line_never_ends_the_program_or_lands_in_a_file_of_its_own() {
        for fault in ["break_standard_error", "reuse_standard_error"] {
            let trial = Fault::midway(fault).on(Runtime::Rocm7);
            for client in [Capture, Tool, Roctracer] {
                let traced = trial.under(client);
                assert_eq!(traced.outcome.status.code(), Some(3), "{}", traced.outcome);
                assert_eq!(fs::read(traced.outcome.dir().join("own")).unwrap_or_default(), b"");
            }
        }
        let trial = Fault { before: "exec 2>&-", ..Fault::at_start("threads") }.on(Runtime::Rocm7);
        trial.under(Capture).loses_nothing();
        assert!(trial.under(Tool).delivered() > 0);
    }

    #[test]
    fn without_a_thread_to_forward_it_a_shared_signal_still_completes() {
        let program = Program::new("tracer/signals.c").build(Runtime::Rocm7);
        let run = Run::new(stage().wavetap()).args(["run", "--", "env", "REFUSE_AT_START=threads"]);
        let run = run.arg(program).arg("shared").arg(code_object("tracer/kernels.cl"));
        let outcome = run.preload(injector()).succeed();
        assert!(
            outcome.stderr.contains(NO_THREAD) && outcome.stderr.contains("untraced dispatch"),
            "{outcome}"
        );
    }
}
