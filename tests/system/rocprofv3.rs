//! The `rocprofv3` command: which files a script finds afterwards, and what is in them.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime, repo, stage};

on_each_runtime!(any_device: flags_choose_the_files_and_their_rows);

fn command() -> PathBuf {
    stage().prefix().join("bin/rocprofv3")
}

fn rocprofv3(flags: &str) -> Run {
    Run::new(command()).args(flags.split_whitespace()).arg("--")
}

/// Takes the number of times to launch `often`.
fn kernels() -> PathBuf {
    Program::new("run/kernels.hip").build(Runtime::Rocm6_3)
}

/// The files that the run left, sorted.
fn files(outcome: &Outcome) -> Vec<String> {
    fn walk(path: PathBuf) -> Vec<PathBuf> {
        fs::read_dir(&path).map_or(vec![path], |all| all.flat_map(|it| walk(it.unwrap().path())).collect())
    }
    let name = |path: PathBuf| path.strip_prefix(outcome.dir()).unwrap().display().to_string();
    let mut names: Vec<_> = walk(outcome.dir().into()).into_iter().map(name).collect();
    names.retain(|name| name != "stdout" && name != "stderr");
    names.sort();
    names
}

fn rows(outcome: &Outcome, file: &str, text: &str) -> usize {
    outcome.file(file).lines().filter(|row| row.contains(text)).count()
}

/// How often `often` is in each kernel trace, by the file's name.
fn launches(outcome: &Outcome) -> Vec<(String, usize)> {
    let traces = files(outcome).into_iter().filter(|name| name.ends_with("_kernel_trace.csv"));
    traces.map(|name| (name.replace("_kernel_trace.csv", ""), rows(outcome, &name, "often"))).collect()
}

fn flags_choose_the_files_and_their_rows(runtime: Runtime) {
    let flags = "--kernel-trace --hip-runtime-trace --stats -T -S -u usec -f csv json pftrace -d out/%tag% -o n%arg1%";
    let outcome =
        rocprofv3(flags).arg(Program::new("run/kernels.hip").build(runtime)).args(["5", "fail"]).finish();
    assert_eq!((outcome.status.code(), outcome.stdout.as_str()), (Some(3), "done\n"), "{outcome}");
    let expected = "agent_info.csv domain_stats.csv hip_api_stats.csv hip_api_trace.csv kernel_stats.csv \
                    kernel_trace.csv results.json results.pftrace";
    let expected: Vec<_> = expected.split(' ').map(|name| format!("out/kernels/n5_{name}")).collect();
    let mut found = files(&outcome);
    // The export adds tables of its own, under other names than these.
    found.retain(|name| ["agent_info", "_stats", "_trace", "results"].iter().any(|part| name.contains(part)));
    assert_eq!(found, expected);
    assert_eq!(rows(&outcome, "out/kernels/n5_kernel_trace.csv", "\"often\""), 5);
    assert_eq!(rows(&outcome, "out/kernels/n5_hip_api_trace.csv", "\"hipLaunchKernel\""), 6);
    assert_eq!(rows(&outcome, "out/kernels/n5_hip_api_trace.csv", "__hip"), 0);

    let cells = |start: &str| -> Vec<_> {
        let row = outcome.stderr.lines().find(|line| line.starts_with(start));
        row.unwrap_or_else(|| panic!("{outcome}")).split('|').skip(1).map(str::trim).collect()
    };
    let stats = outcome.file("out/kernels/n5_kernel_stats.csv");
    let total_ns = stats.lines().find_map(|row| row.strip_prefix("\"often\",5,")?.split(',').next()).unwrap();
    let total_us = format!("{:.3}", total_ns.parse::<f64>().unwrap() / 1e3);
    assert_eq!(cells("    | NAME ")[3], "DURATION (usec)");
    assert_eq!(cells("    | often ")[1..4], ["KERNEL_DISPATCH", "5", &total_us]);
}

#[test]
fn the_default_is_a_database_named_after_host_and_pid_even_for_a_killed_program() {
    let outcome = rocprofv3("-s").args(["sh", "-c", "echo $$; exec $0 2 kill"]).arg(kernels()).finish();
    assert_eq!(outcome.status.signal(), Some(libc::SIGKILL), "{outcome}");
    let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    let name = format!("{}/{}_results.db", host.trim(), outcome.stdout.lines().next().unwrap());
    assert_eq!(files(&outcome), [name.as_str()]);
    assert!(fs::read(outcome.dir().join(name)).unwrap().starts_with(b"SQLite format 3"));
    assert!(outcome.stderr.contains("a signal, _exit or exec ended the process"), "{outcome}");
}

#[test]
fn processes_that_share_an_output_name_all_keep_their_records() {
    let script = "$0 1; $0 2 & $0 3 & $0 4; wait";
    let outcome =
        rocprofv3("--kernel-trace -f csv -o out").args(["sh", "-c", script]).arg(kernels()).succeed();
    let mut found = launches(&outcome);
    found.sort_by_key(|(_, count)| *count);
    assert_eq!(Vec::from_iter(found.iter().map(|(_, count)| *count)), [1, 2, 3, 4], "{outcome}");
    assert_eq!(found[0].0, "out");
    assert!(found[1..].iter().all(|(name, _)| name["out_".len()..].parse::<u32>().is_ok()), "{found:?}");
}

#[test]
fn each_mpi_rank_writes_its_own_files_whatever_their_name() {
    let mpi =
        Run::on_host(repo().join("scripts/get-mpi")).limit(std::time::Duration::from_secs(600)).succeed();
    // The fixed name has an earlier job's file in its way.
    let script = r#"echo old >fixed_agent_info.csv; touch -d yesterday fixed_agent_info.csv
        "$0" --allow-run-as-root --oversubscribe --bind-to none -np 2 sh -c '
            for name in r%rank%of%size% fixed; do
                "$0" --kernel-trace -f csv -o $name -- sh -c "touch $name.$OMPI_COMM_WORLD_RANK
                    until [ -e $name.0 -a -e $name.1 ]; do sleep 0.02; done
                    exec $1 $((OMPI_COMM_WORLD_RANK + 1))"
            done' "$1" "$2""#;
    let mpirun = Path::new(mpi.stdout.trim_end()).join("bin/mpirun");
    let outcome = Run::new("sh").args(["-c", script]).args([mpirun, command(), kernels()]).succeed();
    let found = launches(&outcome);
    let found: Vec<_> = found.iter().map(|(name, count)| (name.as_str(), *count)).collect();
    assert_eq!(found[2..], [("r0of2", 1), ("r1of2", 2)], "{outcome}");
    let fixed = [[("fixed", 1), ("fixed_rank1", 2)], [("fixed", 2), ("fixed_rank0", 1)]];
    assert!(fixed.iter().any(|names| names == &found[..2]), "{found:?}\n{outcome}");
}

#[test]
fn each_job_of_an_input_file_runs_into_its_own_folder() {
    let jobs = "jobs:
        - {kernel_trace: true, mangled_kernels: true, agent_index: type-relative}
        - {kernel_trace: true, kernel_rename: true, summary_groups: [KERNEL], summary_output_file: sum}
        - {kernel_trace: true, selected_regions: true, output_config: true}
        - {kernel_trace: true, collection_period: ['1:1:1'], collection_period_unit: hour}
        - {kernel_trace: true, minimum_output_data: 1}";
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("jobs.yaml");
    fs::write(&input, jobs).unwrap();
    let program = Program::new("rocprofv3/ranges.hip").link(stage().lib("librocprofiler-sdk-roctx.so"));
    let run = Run::new(command())
        .arg("-i")
        .arg(input)
        .args(["-f", "csv", "--"])
        .arg(program.build(Runtime::Rocm6_3));
    let outcome = run.env("ROCPROF_OUTPUT_PATH", "d").env("ROCPROF_OUTPUT_FILE_NAME", "x").succeed();

    let counts = |pass, names: [&str; 2]| {
        names.map(|it| rows(&outcome, &format!("d/pass_{pass}/x_kernel_trace.csv"), it))
    };
    assert_eq!(counts(1, ["\"outside.kd\"", "\"GPU 0\""]), [2, 3]);
    assert_eq!(counts(2, ["\"step\"", "inside"]), [1, 0]);
    // To follow ranges is to obey the program's pause, and the user is told.
    assert_eq!(counts(2, ["\"outside\"", "\"Agent "]), [1, 2]);
    assert!(outcome.stderr.split("pass_2/").next().unwrap().contains("pause"), "{outcome}");
    assert_eq!(rows(&outcome, "d/pass_2/x_sum.txt", "ROCPROFV3 KERNEL_DISPATCH SUMMARY"), 1);
    assert_eq!(counts(3, ["inside", "outside"]), [1, 0]);
    assert_eq!(rows(&outcome, "d/pass_3/x_config.json", "\"selected_regions\": true"), 1);
    let absent = ["marker", "pass_4/x_kernel", "pass_5"];
    assert!(files(&outcome).iter().all(|name| absent.iter().all(|it| !name.contains(it))), "{outcome}");
}

#[test]
fn nothing_runs_after_a_refusal_or_with_nowhere_to_write() {
    for (flags, cause) in
        [("-s --pmc SQ_WAVES", "--pmc is refused"), ("-s -d stdout/x", "cannot write in stdout")]
    {
        let outcome = rocprofv3(flags).args(["touch", "ran"]).finish();
        assert!(outcome.status.code() == Some(2) && outcome.stderr.contains(cause), "{outcome}");
        assert_eq!(files(&outcome), [""; 0]);
    }
}

#[test]
fn a_failed_export_fails_the_command_and_keeps_the_capture() {
    let run = rocprofv3("--kernel-trace -d out").env("ROCPROF_TMPDIR", "scratch");
    let outcome = run.args(["sh", "-c", "touch out; $0 1"]).arg(kernels()).finish();
    assert_eq!(outcome.status.code(), Some(1), "{outcome}");
    let kept =
        outcome.stderr.split_once("the capture is kept in ").and_then(|(_, rest)| rest.split(';').next());
    let kept = kept.filter(|path| path.contains("/scratch/")).unwrap_or_else(|| panic!("{outcome}"));
    assert!(Run::on_host(stage().wavetap()).args(["report", kept]).succeed().stdout.contains("often"));
}

#[test]
fn a_library_to_preload_comes_before_all_others() {
    let run = rocprofv3("-s --preload libm.so.6").env("LD_PRELOAD", "libdl.so.2");
    let outcome = run.args(["printenv", "LD_PRELOAD"]).succeed();
    assert!(outcome.stdout.starts_with("libm.so.6:") && outcome.stdout.contains("libdl.so.2"), "{outcome}");
    assert!(outcome.stderr.contains("no GPU runtime was hooked"), "{outcome}");
}

#[test]
fn kokkos_labels_become_ranges_and_name_their_kernels() {
    let program = Program::new("rocprofv3/kokkos.hip").build(Runtime::Rocm6_3);
    let outcome = rocprofv3("--kokkos-trace --kernel-trace -f csv -o k").arg(program).succeed();
    let counts = |file, labels: &[&str]| {
        Vec::from_iter(labels.iter().map(|it| rows(&outcome, file, &format!("\"{it}\""))))
    };
    assert_eq!(counts("k_kernel_trace.csv", &["my for", "my reduce", "my scan"]), [1, 1, 1]);
    assert_eq!(
        counts("k_marker_api_trace.csv", &["my scan", "section", "region", "fence", "event"]),
        [1, 3, 1, 1, 1]
    );
    assert!(!files(&outcome).contains(&"k_incomplete.csv".to_owned()));
}
