//! What waves start with, and how they fail. The program checks what the runtime tells it.

use wavetap_tests::{Program, Run, Runtime, code_object, on_each_runtime};

use super::passes_quietly;

on_each_runtime!(vgpu_only:
    a_wave_starts_with_the_registers_that_its_descriptor_asks_for,
    scratch_grows_on_request_and_a_large_grant_is_given_back,
    a_dispatch_makes_do_with_fewer_scratch_slots_than_it_has_waves,
    queues_take_turns_at_scratch_that_does_not_suffice_for_all,
    a_kernel_may_wait_for_another_whose_scratch_fits_beside_its_own,
    waiting_waves_fill_the_chip_and_take_memory_only_for_the_registers_in_use,
    code_is_decoded_again_after_the_loader_flushes_the_cache,
    an_endless_kernel_holds_up_neither_other_queues_nor_destruction_nor_exit,
    a_wild_address_is_a_gpu_fault_with_a_line_that_names_the_instruction,
    memory_that_goes_away_under_a_running_kernel_faults,
    a_bad_instruction_or_a_trap_reaches_the_queues_error_callback,
    a_dispatch_that_cannot_run_reaches_the_queues_error_callback,
);

pub fn case(runtime: Runtime, name: &str) -> Run {
    Run::new(Program::new("vgpu/waves.c").build(runtime)).arg(name).arg(code_object("vgpu/waves.cl"))
}

/// Requires one line, in which `parts` come in order.
#[track_caller]
fn reports(runtime: Runtime, name: &str, parts: &[&str]) {
    let outcome = case(runtime, name).succeed();
    let [line] = outcome.reports()[..] else { panic!("expected one line\n{outcome}") };
    let rest = line.strip_prefix("virtual GPU 0, queue ");
    let rest = parts.iter().fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    assert!(rest.is_some(), "expected {parts:?} in: {line}");
}

fn a_wave_starts_with_the_registers_that_its_descriptor_asks_for(runtime: Runtime) {
    passes_quietly(case(runtime, "every_register"));
    passes_quietly(case(runtime, "preloaded_arguments"));
}

fn scratch_grows_on_request_and_a_large_grant_is_given_back(runtime: Runtime) {
    passes_quietly(case(runtime, "scratch").workers(4));
}

fn a_dispatch_makes_do_with_fewer_scratch_slots_than_it_has_waves(runtime: Runtime) {
    passes_quietly(case(runtime, "scarce_scratch"));
}

fn queues_take_turns_at_scratch_that_does_not_suffice_for_all(runtime: Runtime) {
    passes_quietly(case(runtime, "contested_scratch"));
}

fn a_kernel_may_wait_for_another_whose_scratch_fits_beside_its_own(runtime: Runtime) {
    passes_quietly(case(runtime, "scratch_side_by_side"));
}

fn waiting_waves_fill_the_chip_and_take_memory_only_for_the_registers_in_use(runtime: Runtime) {
    passes_quietly(case(runtime, "full_chip").workers(2));
}

fn code_is_decoded_again_after_the_loader_flushes_the_cache(runtime: Runtime) {
    passes_quietly(case(runtime, "changed_code"));
}

fn an_endless_kernel_holds_up_neither_other_queues_nor_destruction_nor_exit(runtime: Runtime) {
    passes_quietly(case(runtime, "endless").workers(3));
    passes_quietly(case(runtime, "endless").vgpu_flags(["--thread"]));
}

fn a_wild_address_is_a_gpu_fault_with_a_line_that_names_the_instruction(runtime: Runtime) {
    let store = ": kernel stores+20, workgroup 0,0,0, wave 0: memory fault: write at unmapped address 0x";
    let instruction = " by lane 3 in `global_store_dword v0, v0, s[0:1]`";
    reports(runtime, "wild_store", &[store, instruction]);
    reports(runtime, "other_gpus_memory", &[store, instruction, "only other GPUs have it mapped"]);
    reports(runtime, "wild_jump", &[": kernel jumps at 0x", "instruction fetch at unmapped address"]);
    reports(runtime, "beyond_the_address_space", &["stores+20", "out-of-range address 0x70000", instruction]);
}

fn memory_that_goes_away_under_a_running_kernel_faults(runtime: Runtime) {
    reports(runtime, "freed_while_running", &[": kernel poll+", "memory fault: read at unmapped address"]);
    reports(runtime, "withdrawn_while_running", &[": kernel poll+", "has unmapped or protected"]);
}

fn a_bad_instruction_or_a_trap_reaches_the_queues_error_callback(runtime: Runtime) {
    reports(runtime, "illegal", &["kernel illegal+4,", "illegal instruction", "0xffffffff"]);
    reports(runtime, "unbuilt", &["kernel unbuilt+4,", "unimplemented instruction"]);
    reports(runtime, "aborts", &["kernel aborts+4,", "abort by lane 5 in `s_trap 2`"]);
    reports(runtime, "breakpoint", &["kernel breakpoint+0,", "trap by lane 0 in `s_trap 1`"]);
}

fn a_dispatch_that_cannot_run_reaches_the_queues_error_callback(runtime: Runtime) {
    reports(runtime, "no_dimensions", &["packet 0 has a grid of no dimensions"]);
    reports(runtime, "no_code", &["packet 0 has a null kernel object"]);
    reports(runtime, "large_workgroup", &["packet 0 has a workgroup of 1025x1x1"]);
    reports(runtime, "much_lds", &["packet 0 asks for 65537 bytes of LDS"]);
    reports(runtime, "many_registers", &["packet 0 has workgroups of 5 waves with 512 vector registers"]);
    reports(runtime, "much_scratch", &["packet 0 needs ", " MiB of scratch memory, and the runtime stopped"]);
}
