//! Memory that a GPU cannot reach. The program checks the GPU and the address that it is told of.

use std::os::unix::process::ExitStatusExt;

use wavetap_tests::{Runtime, on_each_runtime};

use super::hsa_case;

on_each_runtime!(vgpu_only:
    each_kind_of_access_to_unmapped_memory_faults,
    memory_that_is_mapped_only_to_another_gpu_faults,
    pinned_memory_that_the_program_withdrew_faults_and_does_not_crash_the_device,
    a_fault_with_no_handler_ends_the_program_as_on_hardware,
);

fn expect_fault(runtime: Runtime, case: &str, what: &str, problem: &str) {
    let outcome = hsa_case(runtime, "faults.c", case).succeed();
    let [line] = outcome.reports()[..] else { panic!("expected one line\n{outcome}") };
    assert!(line.starts_with("virtual GPU 1, queue ") && line.ends_with(problem), "{line}");
    assert!(line.contains(&format!("memory fault: {what} at 0x")), "{line}");
}

fn each_kind_of_access_to_unmapped_memory_faults(runtime: Runtime) {
    let cases = [
        ("ring", "the queue's ring"),
        ("completion_signal", "a completion signal"),
        ("barrier_signal", "a barrier's signal"),
        ("kernarg", "the kernel's argument block"),
        ("code", "the kernel's code"),
        ("copy", "a copy's source"),
    ];
    for (case, what) in cases {
        expect_fault(runtime, case, what, "is not mapped to any GPU");
    }
}

fn memory_that_is_mapped_only_to_another_gpu_faults(runtime: Runtime) {
    expect_fault(runtime, "other_gpus_kernarg", "the kernel's argument block", "only to others");
}

fn pinned_memory_that_the_program_withdrew_faults_and_does_not_crash_the_device(runtime: Runtime) {
    expect_fault(runtime, "withdrawn_host_memory", "a copy's source", "has unmapped or protected");
}

fn a_fault_with_no_handler_ends_the_program_as_on_hardware(runtime: Runtime) {
    let outcome = hsa_case(runtime, "faults.c", "unhandled").finish();
    assert_eq!(outcome.status.signal(), Some(libc::SIGABRT), "{outcome}");
    assert!(outcome.stderr.contains("Memory access fault by GPU node-2"), "{outcome}");
}
