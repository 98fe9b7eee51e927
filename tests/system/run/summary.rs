//! What `wavetap run` says of a program's kernels.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime, stage};

use super::{OFTEN, ONCE, Ran, kernels, truth};

on_each_runtime!(simulated:
    the_table_agrees_with_the_device,
    child_processes_add_up_in_one_table,
);
on_each_runtime!(vgpu_only: the_demo_program_is_traced_on_both_of_its_streams);
on_each_runtime!(any_device:
    a_process_that_is_killed_is_named_and_its_kernels_are_still_counted,
    a_program_that_clears_our_variable_is_still_traced,
    the_users_own_tool_runs_beside_ours,
);
on_each_runtime!(vgpu_only:
    a_kernel_in_flight_at_exit_is_reported_as_unfinished,
    kernels_without_times_are_counted_and_reported_as_untimed,
    an_install_with_spaces_in_its_path_traces_on_the_virtual_gpu,
);

const OFTEN_DEMANGLED: &str = "void physics::often<3>(float*)";

fn traced() -> Run {
    Run::new(stage().wavetap()).args(["run", "--"])
}

/// The rows that have times, by name, each with its share.
fn table(outcome: &Outcome) -> BTreeMap<String, (Ran, f64)> {
    let ns = |number: &str, unit: &str| {
        let power = ["ns", "us", "ms", "s"].iter().position(|known| *known == unit)?;
        Some(number.parse::<f64>().ok()? * 1000f64.powi(power as i32))
    };
    let row = |line: &str| {
        let (figures, name) = line.split_once("%  ")?;
        let words: Vec<_> = figures.split_whitespace().collect();
        let [count, total, total_unit, _, _, share] = words[..] else { return None };
        let ran = Ran { count: count.parse().ok()?, total_ns: ns(total, total_unit)? };
        Some((name.to_owned(), (ran, share.parse().ok()?)))
    };
    outcome.stderr.lines().filter_map(row).collect()
}

#[track_caller]
fn assert_counts(outcome: &Outcome, often: u64, once: u64) {
    let table = table(outcome);
    let count = |name| table.get(name).map(|row| row.0.count);
    assert_eq!([count(OFTEN_DEMANGLED), count("once")], [Some(often), Some(once)], "{outcome}");
}

fn all_dispatches(outcome: &Outcome) -> u64 {
    truth(outcome).values().map(|ran| ran.count).sum()
}

fn the_table_agrees_with_the_device(runtime: Runtime) {
    let outcome =
        traced().arg(kernels(runtime)).args(["3", "fail"]).kernel_ns(5_000_000).with_truth().finish();
    assert_eq!((outcome.status.code(), outcome.stdout.as_str()), (Some(3), "done\n"), "{outcome}");
    assert_eq!(outcome.reports(), [format!("{} kernel dispatches in 1 process", all_dispatches(&outcome))]);

    let (table, truth) = (table(&outcome), truth(&outcome));
    let all_ns: f64 = truth.values().map(|ran| ran.total_ns).sum();
    assert_counts(&outcome, 3, 1);
    for (name, symbol) in [(OFTEN_DEMANGLED, OFTEN), ("once", ONCE)] {
        let (ran, share) = table[name];
        ran.assert_matches(truth[symbol]);
        assert!((share - 100.0 * truth[symbol].total_ns / all_ns).abs() < 1.0, "{outcome}");
    }
}

fn the_demo_program_is_traced_on_both_of_its_streams(runtime: Runtime) {
    let demo = Program::new("run/demo.hip").build(runtime);
    let outcome = traced().arg(demo).kernel_ns(200_000).with_truth().succeed();
    assert!(outcome.stdout.contains("the GPU agrees with the host"), "{outcome}");
    assert_eq!(outcome.reports(), [format!("{} kernel dispatches in 1 process", all_dispatches(&outcome))]);

    let (table, truth) = (table(&outcome), truth(&outcome));
    for (real, code) in [("float", 'f'), ("double", 'd')] {
        for (kernel, count) in [("start", 1), ("diffuse", 200), ("sum_blocks", 8)] {
            let (name, symbol) = (format!("void heat::{kernel}<{real}>("), format!("{kernel}I{code}E"));
            let (_, (shown, _)) = table.iter().find(|row| row.0.starts_with(&name)).expect(&name);
            shown.assert_matches(*truth.iter().find(|row| row.0.contains(&symbol)).expect(&symbol).1);
            assert_eq!(shown.count, count);
        }
    }
}

fn child_processes_add_up_in_one_table(runtime: Runtime) {
    let run = traced().args(["sh", "-c", r#""$0" 5 & "$0" 20000; wait"#]).arg(kernels(runtime));
    let outcome = run.kernel_ns(100).with_truth().succeed();
    assert_counts(&outcome, 20_005, 2);
    assert_eq!(outcome.reports(), [format!("{} kernel dispatches in 2 processes", all_dispatches(&outcome))]);
}

fn a_process_that_is_killed_is_named_and_its_kernels_are_still_counted(runtime: Runtime) {
    let outcome = traced().args(["sh", "-c", r#""$0" 2 kill; "$0" 7"#]).arg(kernels(runtime)).succeed();
    assert_counts(&outcome, 9, 2);
    let [_, note] = outcome.reports()[..] else { panic!("{outcome}") };
    assert!(
        note.ends_with("(kernels) ended by a signal, _exit or exec, with nothing in flight"),
        "{outcome}"
    );
}

fn a_program_that_clears_our_variable_is_still_traced(runtime: Runtime) {
    assert_counts(&traced().arg(kernels(runtime)).args(["2", "no-environment"]).succeed(), 2, 1);
}

fn the_users_own_tool_runs_beside_ours(runtime: Runtime) {
    let (run, tool) = (traced().arg(kernels(runtime)).arg("6"), stage().lib("libtool_example.so"));
    for run in [run.clone().env("ROCP_TOOL_LIBRARIES", &tool), run.preload(tool)] {
        let outcome = run.succeed();
        assert_counts(&outcome, 6, 1);
        assert_eq!(super::tools::example_table(&outcome)[OFTEN].count, 6);
    }
}

fn a_kernel_in_flight_at_exit_is_reported_as_unfinished(runtime: Runtime) {
    let run = traced().arg(kernels(runtime)).args(["2", "unfinished"]);
    let outcome = run.vgpu_flags(["--kernel-ns", "endless=1000000000000"]).succeed();
    assert_counts(&outcome, 2, 1);
    let [_, loss] = outcome.reports()[..] else { panic!("{outcome}") };
    assert!(loss.starts_with("1 unfinished dispatch:"), "{outcome}");
}

fn kernels_without_times_are_counted_and_reported_as_untimed(runtime: Runtime) {
    let outcome =
        traced().arg(kernels(runtime)).arg("4").vgpu_flags(["--no-timestamps"]).with_truth().succeed();
    let is_row = |line: &str| line.split_whitespace().take(5).eq(["4", "-", "-", "-", "void"]);
    assert!(outcome.stderr.lines().any(is_row), "{outcome}");
    let untimed = format!("{} untimed dispatches:", all_dispatches(&outcome));
    assert!(outcome.reports().iter().any(|line| line.starts_with(&untimed)), "{outcome}");
}

fn an_install_with_spaces_in_its_path_traces_on_the_virtual_gpu(runtime: Runtime) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (prefix, scratch) = (folder.path().join("my tools"), folder.path().join("my scratch"));
    assert!(Command::new("cp").arg("-a").arg(stage().prefix()).arg(&prefix).status().unwrap().success());
    fs::create_dir(&scratch).unwrap();

    let run = Run::on_host(prefix.join("bin/wavetap")).args(["run", "--virtual-gpu", "--"]);
    assert_counts(&run.arg(kernels(runtime)).arg("2").env("TMPDIR", &scratch).succeed(), 2, 1);
}
