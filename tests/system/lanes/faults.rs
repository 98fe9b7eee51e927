//! `wavetap run --on-fault`.

use super::*;

debugged!(
    a_stray_store_is_traced_to_its_line_lane_address_and_launch,
    a_trap_is_reported_and_ends_the_program_as_ever,
    a_program_without_a_fault_is_traced_as_ever,
);

fn watching(runtime: Runtime, steps: &str) -> Outcome {
    let command = Run::on_host(stage().wavetap()).args(["run", "--on-fault", "--virtual-gpu", "--"]);
    command.arg(work(runtime)).args(steps.split(' ')).finish()
}

fn row<'o>(outcome: &'o Outcome, name: &str) -> &'o str {
    let found = outcome.stderr.lines().find_map(|line| line.strip_prefix(&format!("  {name} ")));
    found.unwrap_or_else(|| panic!("no {name}\n{outcome}")).trim_start()
}

/// Runs the step, which must end as it does with no debugger.
fn faulting(step: &str, what: &str) -> Outcome {
    let (watched, plain) =
        (watching(Runtime::Rocm7, step), Run::new(work(Runtime::Rocm7)).arg(step).finish());
    assert!(!plain.status.success(), "{plain}");
    assert_eq!(watched.status, plain.status, "{watched}");
    let headings: Vec<_> =
        watched.reports().into_iter().filter(|it| it.starts_with("GPU fault in")).collect();
    assert!(matches!(headings[..], [heading] if heading.ends_with(what)), "{watched}");
    watched
}

fn a_stray_store_is_traced_to_its_line_lane_address_and_launch() {
    let outcome = faulting("fault", "memory violation");
    assert_eq!(row(&outcome, "kernel"), "stray, grid 256,1,1, workgroup 128,1,1");
    assert!(row(&outcome, "source").ends_with(&source_line("strays")), "{outcome}");
    assert!(row(&outcome, "instruction").contains(": global_store_dword "), "{outcome}");
    assert!(row(&outcome, "wave").ends_with(" group=1,0,0 wave=1"), "{outcome}");
    assert_eq!(row(&outcome, "lane"), "37 (work-item 101,0,0 of its group)");
    assert_eq!(
        row(&outcome, "address"),
        format!("{}, which is not mapped to the GPU", outcome.stdout.trim())
    );
    assert!(row(&outcome, "launched by").starts_with("hipLaunchKernel on thread "), "{outcome}");
    assert!(outcome.stderr.contains(&format!("{} (", source_line("launches"))), "{outcome}");
    assert!(outcome.stderr.contains("work: an illegal memory access"), "{outcome}");
}

fn a_trap_is_reported_and_ends_the_program_as_ever() {
    let outcome = faulting("trap", "abort");
    assert!(row(&outcome, "source").ends_with(&source_line("gives up")), "{outcome}");
    assert!(row(&outcome, "instruction").ends_with(": s_trap 2"), "{outcome}");
    assert_eq!(row(&outcome, "lane"), "9 (work-item 9,0,0 of its group)");
}

fn a_program_without_a_fault_is_traced_as_ever() {
    for (runtime, is_too_old) in [(Runtime::Rocm7, false), (Runtime::Rocm5_2, true)] {
        let outcome = watching(runtime, "work2 fail");
        assert!(outcome.status.code() == Some(3) && outcome.stdout.starts_with("work2: 5 6 7 "), "{outcome}");
        assert!(outcome.stderr.contains("work2") && !outcome.stderr.contains("GPU fault"), "{outcome}");
        assert_eq!(outcome.stderr.contains("ROCm 7"), is_too_old, "{outcome}");
    }
}
