//! Each format, read back by its real reader. `scripts/get-readers` installs those.

mod fixtures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use wavetap_export::{AgentIndex, Domain, Error, Format, KernelNames, Options, Output, export, statistics};
use wavetap_trace::{Capture, Dispatch, Event, Kernel, MarkerKind};

const FORMATS: [Format; 5] = [Format::Csv, Format::Json, Format::Perfetto, Format::Sqlite, Format::Parquet];

struct Case {
    capture: Capture,
    options: Options,
    _folder: TempDir,
}

impl Case {
    fn new(make: impl FnOnce(&Path), formats: &[Format]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        make(&folder.path().join("capture"));
        let capture = Capture::open(folder.path().join("capture")).unwrap();
        let options = Options { formats: formats.to_vec(), ..Options::new(folder.path().join("out")) };
        Self { capture, options, _folder: folder }
    }

    fn export(&self) -> Result<Vec<PathBuf>, Error> {
        export(&self.capture, &self.options, &mut |_, _| {})
    }

    fn output(&self, prefix: &str, processes: &[usize]) -> Output {
        Output { folder: self.options.folder.clone(), prefix: prefix.into(), processes: processes.to_vec() }
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.options.folder.join(name)).unwrap()
    }

    /// Every file under the output's folder, hidden or not.
    fn files(&self) -> Vec<String> {
        let mut find = Command::new("find");
        let found = succeed(find.arg(&self.options.folder).args(["-type", "f", "-printf", "%P\n"]));
        let mut files: Vec<_> = found.lines().map(str::to_owned).collect();
        files.sort();
        files
    }

    /// Exports, and runs that function of `checks.py`.
    fn check(&self, name: &str) {
        self.export().unwrap();
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let python = succeed(&mut Command::new(here.join("../../scripts/get-readers")));
        let mut check = Command::new(python.trim_end());
        check.arg(here.join("tests/readers/checks.py")).arg(name).arg(&self.options.folder);
        succeed(check.env("PYTHONDONTWRITEBYTECODE", "1").env_remove("PYTHONOPTIMIZE"));
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn pandas_finds_every_record_in_rocprofv3s_csv_layout() {
    Case::new(fixtures::cluster, &[Format::Csv]).check("csv");
}

#[test]
fn a_json_parser_finds_every_record_in_rocprofv3s_layout() {
    Case::new(fixtures::cluster, &[Format::Json]).check("json");
}

#[test]
fn perfetto_has_nested_calls_arrows_gpu_markers_and_overlapping_kernels_side_by_side() {
    Case::new(fixtures::cluster, &[Format::Perfetto]).check("perfetto");
}

#[test]
fn sqlite_finds_every_record_through_rocpds_views() {
    Case::new(fixtures::cluster, &[Format::Sqlite]).check("sqlite");
}

#[test]
fn duckdb_finds_every_record_by_host_and_rank() {
    Case::new(fixtures::cluster, &[Format::Parquet]).check("parquet");
}

#[test]
fn a_capture_without_processes_opens_in_every_reader() {
    Case::new(|folder| wavetap_trace::folder::claim(folder, None).map(drop).unwrap(), &FORMATS)
        .check("nothing");
}

#[test]
fn a_kernel_that_starts_long_after_its_call_keeps_its_arrow() {
    let make = |folder: &Path| {
        let mut process = fixtures::process(folder, "a", 0);
        let it = &mut process;
        let launch = fixtures::call(it, wavetap_trace::Domain::HipRuntime, "hipLaunchKernel", 10, Some(20));
        let launch = it.add(Event::Call(launch));
        it.add(Event::Dispatch(fixtures::dispatch(launch, 15, fixtures::timed(90_000, 90_010, 1))));
        (100..70_000).for_each(|time| fixtures::marker(it, MarkerKind::Mark, b"tick", time, Some(time)));
        process.finish();
    };
    Case::new(make, &[Format::Perfetto]).check("long_run");
}

#[test]
fn records_beyond_one_buffer_or_row_group_all_arrive_and_progress_reaches_its_total() {
    let make = |folder: &Path| {
        let mut process = fixtures::process(folder, "a", 0);
        let kernel = process.kernel(Kernel { name: b"k.kd".to_vec(), ..Kernel::default() });
        for start in 0..110_000 {
            let dispatch = fixtures::dispatch(0, 0, fixtures::timed(start, start + 1, 1));
            process.add(Event::Dispatch(Dispatch { kernel, ..dispatch }));
        }
        process.finish();
    };
    let case = Case::new(make, &[Format::Parquet, Format::Json]);
    case.check("many_rows");

    let (options, mut steps) = (Options { domains: Vec::new(), ..case.options }, Vec::new());
    export(&case.capture, &options, &mut |done, total| steps.push((done, total))).unwrap();
    assert!(steps.len() > 4 && steps.is_sorted(), "{steps:?}");
    assert_eq!(steps.last(), Some(&(220_000, 220_000)));
}

#[test]
fn a_caller_chooses_processes_domains_files_and_names() {
    let mut case = Case::new(fixtures::cluster, &[Format::Csv]);
    case.options.outputs = vec![case.output("run/x", &[0])];
    case.export().unwrap();
    assert!(case.files().contains(&"run/x_hip_api_stats.csv".to_owned()));

    case.options.domains = vec![Domain::Kernel];
    case.options.stats = false;
    for (names, rename, index, row) in [
        (
            KernelNames::Mangled,
            false,
            AgentIndex::Absolute,
            r#""Agent 2",7,1,10,1,1,"_ZN2ns5scaleILi3EEEvPf.kd","#,
        ),
        (KernelNames::Truncated, false, AgentIndex::TypeRelative, r#""GPU 0",7,1,10,1,1,"scale","#),
        (KernelNames::Demangled, true, AgentIndex::Relative, r#""Agent 1",7,1,10,1,1,"inner","#),
    ] {
        (case.options.kernel_names, case.options.rename_kernels, case.options.agent_index) =
            (names, rename, index);
        case.export().unwrap();
        assert!(case.text("run/x_kernel_trace.csv").contains(row), "{row}");
    }
    // Nothing of the first export is left to pass for a part of these.
    let names = ["agent_info", "device_info", "error_bounds", "kernel_trace", "process_info"];
    assert_eq!(case.files(), names.map(|name| format!("run/x_{name}.csv")));
}

#[test]
fn statistics_unite_one_name_across_processes_and_count_only_complete_records() {
    let mut case = Case::new(fixtures::cluster, &[]);
    case.options.domains = vec![Domain::Kernel];
    let [kernels] = &statistics(&case.capture, &case.options, &[0, 1]).unwrap()[..] else { panic!() };
    let top = &kernels.rows[0];
    assert_eq!((kernels.domain, kernels.total.calls, kernels.rows.len()), ("KERNEL_DISPATCH", 11, 7));
    assert_eq!((top.calls, top.total_ns, top.min_ns, top.max_ns), (5, 753, 50, 300));
}

#[test]
fn two_processes_with_one_pid_get_files_of_their_own() {
    let make = |folder: &Path| (0..2).for_each(|_| fixtures::process(folder, "../a", 0).finish());
    let case = Case::new(make, &[Format::Json]);
    case.export().unwrap();
    assert_eq!(case.files(), ["%2E.%2Fa/10-2_results.json", "%2E.%2Fa/10_results.json"]);
}

#[test]
fn a_failed_export_says_why_and_leaves_the_folder_as_it_was() {
    let mut case = Case::new(fixtures::cluster, &FORMATS);
    let out = case.options.folder.clone();
    fs::create_dir(&out).unwrap();
    // Parquet comes last, and needs a folder of this name.
    ["kernels", "results.db"].iter().for_each(|name| fs::write(out.join(name), "old").unwrap());
    let failure = case.export().unwrap_err().to_string();
    assert!(
        failure.starts_with("cannot make the folder") && failure.contains("Not a directory"),
        "{failure}"
    );

    case.options.outputs = vec![case.output("x", &[0]), case.output("x", &[1])];
    assert!(matches!(case.export(), Err(Error::SameOutput(_))));
    case.options.outputs = vec![case.output("x", &[0, 2])];
    assert!(matches!(case.export(), Err(Error::NoSuchProcess(2))));
    assert_eq!(case.files(), ["kernels", "results.db"]);
    assert_eq!(case.text("results.db"), "old");
}

#[test]
fn every_format_has_call_stacks_the_boot_id_and_a_note_of_what_was_not_traced() {
    Case::new(fixtures::with_stacks, &FORMATS).check("stacks");
}

#[test]
fn a_database_of_many_processes_is_sound_and_has_them_all() {
    let make = |folder: &Path| {
        for rank in 0..40 {
            let mut process = fixtures::process(folder, "a", rank);
            process.add(Event::Dispatch(fixtures::dispatch(
                0,
                0,
                fixtures::timed(10, 11 + u64::from(rank), 1),
            )));
            process.finish();
        }
    };
    Case::new(make, &[Format::Sqlite]).check("many_processes");
}
