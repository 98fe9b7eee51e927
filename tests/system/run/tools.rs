//! The example tool, its twin in C, and a user's own tool in Rust.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use wavetap_tests::{Device, Kind, Outcome, Run, Runtime, build_tool, on_each_runtime, repo, stage};

use super::{OFTEN, ONCE, Ran, kernels, truth};

on_each_runtime!(simulated:
    the_example_tool_needs_only_to_be_preloaded,
    the_example_tool_loads_from_the_list_of_tools,
    the_c_twin_builds_with_pkg_config_and_agrees_with_the_device,
    the_c_twin_builds_with_cmake_and_agrees_with_the_device,
    a_rust_tool_built_elsewhere_gets_typed_events_and_records,
);
on_each_runtime!(any_device:
    a_panic_in_a_rust_tool_leaves_the_program_and_other_tools_unharmed,
    a_rust_tool_that_declines_or_fails_to_start_hears_nothing_more,
);

pub fn example_table(outcome: &Outcome) -> BTreeMap<String, Ran> {
    let row = |line: &str| {
        let [count, total, name] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        Some((name.to_owned(), Ran { count: count.parse().ok()?, total_ns: total.parse().ok()? }))
    };
    outcome.stderr.lines().filter_map(row).collect()
}

#[track_caller]
fn assert_example_agrees_with_the_device(run: Run) {
    let outcome = run.arg("30").kernel_ns(1_000_000).with_truth().succeed();
    let (table, truth) = (example_table(&outcome), truth(&outcome));
    assert!(table.keys().eq(truth.keys()), "{truth:?}\n{outcome}");
    truth.iter().for_each(|(name, &ran)| table[name].assert_matches(ran));
    assert_eq!((table[OFTEN].count, table[ONCE].count, outcome.stdout.as_str()), (30, 1, "done\n"));
    assert!(outcome.reports().is_empty() && !outcome.stderr.contains("incomplete"), "{outcome}");
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}\n{stdout}{stderr}");
    stdout.trim_end().to_owned()
}

fn c_twin() -> PathBuf {
    repo().join("crates/tool-example/c")
}

#[test]
fn the_example_tool_is_under_a_hundred_lines_of_safe_rust() {
    let source = fs::read_to_string(repo().join("crates/tool-example/src/lib.rs")).unwrap();
    assert!(source.lines().count() < 100 && source.contains("#![forbid(unsafe_code)]"));
}

fn the_example_tool_needs_only_to_be_preloaded(runtime: Runtime) {
    assert_example_agrees_with_the_device(
        Run::new(kernels(runtime)).preload(stage().lib("libtool_example.so")),
    );
}

fn the_example_tool_loads_from_the_list_of_tools(runtime: Runtime) {
    let run = Run::new(kernels(runtime)).preload(stage().lib("librocprofiler-sdk.so.1"));
    assert_example_agrees_with_the_device(run.env("ROCP_TOOL_LIBRARIES", stage().lib("libtool_example.so")));
}

fn the_c_twin_builds_with_pkg_config_and_agrees_with_the_device(runtime: Runtime) {
    let folder = tempfile::tempdir().unwrap();
    let (lib, tool) = (stage().prefix().join("lib"), folder.path().join("libtwin.so"));
    // pkg-config quotes its answer for a shell.
    let script = r#"eval "set -- \"\$@\" $("$0" --cflags --libs rocprofiler-sdk)" && exec "${CC:-cc}" "$@""#;
    let mut compile = Command::new("sh");
    compile.args(["-c", script, &build_tool("pkg-config")]).env("PKG_CONFIG_PATH", lib.join("pkgconfig"));
    compile.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-pthread", "-Wl,-z,defs"]);
    compile.arg(format!("-Wl,-rpath,{}", lib.display())).arg("-o").arg(&tool);
    output(compile.arg(c_twin().join("tool_example.c")));
    assert_example_agrees_with_the_device(Run::new(kernels(runtime)).preload(tool));
}

fn the_c_twin_builds_with_cmake_and_agrees_with_the_device(runtime: Runtime) {
    let (cmake, folder) = (build_tool("cmake"), tempfile::tempdir().unwrap());
    let mut configure = Command::new(&cmake);
    configure.arg("-S").arg(c_twin()).arg("-B").arg(folder.path());
    configure.arg(format!("-DCMAKE_MAKE_PROGRAM={}", build_tool("make")));
    output(configure.arg(format!("-DCMAKE_PREFIX_PATH={}", stage().prefix().display())));
    output(Command::new(&cmake).arg("--build").arg(folder.path()));
    let tool = folder.path().join("libtool_example_c.so");
    assert_example_agrees_with_the_device(Run::new(kernels(runtime)).preload(tool));
}

/// `rust_tool.rs` as a package of its own with no build script, so the SDK is found by the search path.
fn with_rust_tool(runtime: Runtime) -> Run {
    static TOOL: OnceLock<PathBuf> = OnceLock::new();
    let tool = TOOL.get_or_init(|| {
        let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-tool");
        let (source, interface) =
            (repo().join("tests/programs/run/rust_tool.rs"), repo().join("crates/tool"));
        let manifest = format!(
            "workspace = {{}}\n\
             package = {{ name = 'witness', edition = '2024' }}\n\
             lib = {{ path = {source:?}, crate-type = ['cdylib'] }}\n\
             dependencies = {{ wavetap-tool = {{ path = {interface:?} }} }}\n"
        );
        fs::create_dir_all(&package).unwrap();
        // Tests in other processes may be reading the manifest.
        let draft = tempfile::NamedTempFile::new_in(&package).unwrap();
        fs::write(&draft, manifest).unwrap();
        draft.persist(package.join("Cargo.toml")).unwrap();
        output(
            Command::new(env!("CARGO")).args(["build", "--offline", "--target-dir=."]).current_dir(&package),
        );
        package.join("debug/libwitness.so")
    });
    Run::new(kernels(runtime)).arg("3").preload(tool).env("LD_LIBRARY_PATH", stage().prefix().join("lib"))
}

/// The words after `first`, of each line that starts with it.
fn said<'a>(outcome: &'a Outcome, first: &str) -> Vec<Vec<&'a str>> {
    let rest = |line: &'a str| line.strip_prefix(first)?.strip_prefix(' ');
    outcome.stderr.lines().filter_map(rest).map(|rest| rest.split(' ').collect()).collect()
}

fn a_rust_tool_built_elsewhere_gets_typed_events_and_records(runtime: Runtime) {
    let outcome = with_rust_tool(runtime).gpus(2).kernel_ns(1_000_000).with_truth().succeed();
    let [gpus, code, symbols, enqueued, completed, records, end] =
        ["gpu", "code", "symbol", "enqueue", "complete", "record", "end"].map(|first| said(&outcome, first));
    assert_eq!(gpus.iter().map(|gpu| &gpu[1..]).collect::<Vec<_>>(), [["0", "gfx90a"], ["1", "gfx90a"]]);
    assert_eq!(end, [["false", "42", "true"]], "stopped, with its external id, and nothing lost");

    let mut truth = outcome.truth();
    truth.retain(|row| row.kind == Kind::Dispatch && row.name.ends_with(".kd"));
    assert_eq!(truth.iter().filter(|row| row.name == OFTEN).count(), 3);
    assert_eq!([enqueued.len(), completed.len(), records.len()], [truth.len(); 3], "{outcome}");
    for (record, row) in records.iter().zip(truth) {
        let [id, kernel, agent, thread, external, grid, start, end] = record[..] else { panic!("{outcome}") };
        let symbol = symbols.iter().find(|symbol| symbol[0] == kernel).expect("the kernel was announced");
        assert_eq!(symbol[2..], [row.detail.to_string(), row.name.clone()]);
        assert!(code.iter().any(|code| code[0] == symbol[1] && code[1].contains("://")), "{outcome}");
        assert!(enqueued.contains(&vec![id, "false"]) && completed.contains(&vec![id, "true"]), "{outcome}");
        assert_eq!([agent, thread, external], [gpus[row.gpu as usize][0], &row.pid.to_string(), "42"]);
        assert_eq!(grid == "128x3x1", row.name == OFTEN);
        for (ours, true_ns) in [(start, row.start_ns), (end, row.end_ns)] {
            assert!(ours.parse::<u64>().unwrap().abs_diff(true_ns) <= Device::current().clock_sample_ns());
        }
    }
}

fn a_panic_in_a_rust_tool_leaves_the_program_and_other_tools_unharmed(runtime: Runtime) {
    let run = with_rust_tool(runtime).preload(stage().lib("libtool_example.so")).env("RUST_BACKTRACE", "0");
    for place in ["is_wanted", "initialize", "event", "records", "finalize"] {
        let outcome = run.clone().env("TOOL_FAULT", place).succeed();
        assert!(outcome.stderr.contains(&format!("a panic in {place}")), "{outcome}");
        assert_eq!((example_table(&outcome)[OFTEN].count, outcome.stdout.as_str()), (3, "done\n"));
    }
}

fn a_rust_tool_that_declines_or_fails_to_start_hears_nothing_more(runtime: Runtime) {
    let refusal = "the tool witness could not start: rocprofiler_configure_buffer_tracing_service gave \
                   ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED";
    for (fault, reports) in [("declines", &[][..]), ("twice", &[refusal])] {
        let outcome = with_rust_tool(runtime).env("TOOL_FAULT", fault).succeed();
        assert_eq!(outcome.reports(), reports);
        assert!(["symbol", "enqueue", "record", "end"].iter().all(|first| said(&outcome, first).is_empty()));
    }
}
