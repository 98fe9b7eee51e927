//! The self-checking programs in `tests/programs/kernels`.

use std::collections::BTreeSet;
use std::fs;

use wavetap_tests::{Kind, Outcome, Program, Run, Runtime, on_each_runtime, repo};

on_each_runtime!(vgpu_only:
    unoptimised_kernels_get_right_answers,
    optimised_kernels_get_right_answers,
    a_harsh_device_gives_the_same_answers_and_a_true_log,
    a_kernel_reaches_a_peers_memory,
    a_failed_assertion_is_printed_and_ends_the_program,
);

/// Debian 12's compiler makes version 4. ROCm 5.2 loads nothing that the latest one makes.
mod code_objects {
    pub mod vgpu_only {
        use wavetap_tests::Runtime::{self, Rocm6_3, Rocm7};

        fn check(runtime: Runtime, level: &str, version: u32) {
            let program =
                super::super::all(level).latest_compiler().flag(format!("-mcode-object-version={version}"));
            // Otherwise HIP refuses a grid that is no multiple of its workgroup.
            let program = program.flag("-fno-offload-uniform-block");
            super::super::passes(wavetap_tests::Run::new(program.build(runtime)));
        }

        #[test]
        fn version_5_unoptimised_rocm_6_3() {
            check(Rocm6_3, "-O0", 5);
        }

        #[test]
        fn version_5_unoptimised_rocm_7() {
            check(Rocm7, "-O0", 5);
        }

        #[test]
        fn version_6_optimised_rocm_6_3() {
            check(Rocm6_3, "-O3", 6);
        }

        #[test]
        fn version_6_optimised_rocm_7() {
            check(Rocm7, "-O3", 6);
        }
    }
}

fn all(level: &str) -> Program {
    Program::new("kernels/all.hip").flag(level)
}

/// Runs every case. Requires a line from each topic, and what the kernels print.
#[track_caller]
fn passes(run: Run) -> Outcome {
    let outcome = run.gpus(2).succeed();
    assert!(outcome.reports().is_empty(), "{outcome}");
    let (passed, mut printed): (Vec<_>, Vec<_>) =
        outcome.stdout.lines().partition(|line| line.starts_with("ok "));

    let source = fs::read_to_string(repo().join("tests/programs/kernels/all.hip")).unwrap();
    let topics = source.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix(".hip\""));
    let seen = passed.iter().filter_map(|line| line["ok ".len()..].split('.').next());
    assert_eq!(BTreeSet::from_iter(seen), BTreeSet::from_iter(topics), "{outcome}");

    let greetings = [(0, 1, 0.25), (0, 51, 12.75), (1, 1, 0.25), (1, 51, 12.75)]
        .map(|(block, thread, real)| format!("thread {block}.{thread}: text -1099511627776 {real} (nil)"));
    printed.sort_unstable();
    assert_eq!(printed, greetings, "{outcome}");
    outcome
}

fn unoptimised_kernels_get_right_answers(runtime: Runtime) {
    // HIP 5.2 hears `printf` only from the last queue to have run a kernel like these for the first time.
    let apart = r#""$0" services && "$0" atomics calls copies lanes launch matrices memory numbers reductions streams"#;
    let script = if runtime == Runtime::Rocm5_2 { apart } else { r#"exec "$0""# };
    passes(Run::new("sh").args(["-c", script]).arg(all("-O0").build(runtime)));
}

fn optimised_kernels_get_right_answers(runtime: Runtime) {
    passes(Run::new(all("-O3").build(runtime)));
}

fn a_harsh_device_gives_the_same_answers_and_a_true_log(runtime: Runtime) {
    let run = Run::new(all("-O3").build(runtime)).workers(3).vgpu_flags(["--harsh", "--seed=7"]);
    for row in passes(run.with_truth()).truth() {
        assert!(row.start_ns <= row.end_ns && row.start_tick <= row.end_tick, "{row:?}");
        assert_eq!(row.instructions > Some(0), row.kind == Kind::Dispatch, "{row:?}");
    }
}

fn a_kernel_reaches_a_peers_memory(runtime: Runtime) {
    Run::new(all("-O3").build(runtime)).arg("alone.memory_of_a_peer").gpus(2).succeed();
}

fn a_failed_assertion_is_printed_and_ends_the_program(runtime: Runtime) {
    let outcome = Run::new(all("-O3").build(runtime)).arg("alone.an_assertion_that_fails").finish();
    assert!(!outcome.status.success(), "{outcome}");
    assert!(outcome.stderr.contains("assertion `threadIdx.x < limit' failed"), "{outcome}");
    assert!(matches!(outcome.reports()[..], [line] if line.contains("insist_on_less")), "{outcome}");
}
