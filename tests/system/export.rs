//! `wavetap export`: real runs read back in every format, and what the command says.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tempfile::TempDir;
use wavetap_tests::{Kind, Outcome, Program, Run, Runtime, on_each_runtime, repo, stage};
use wavetap_trace::{Builder, Dispatch, Event, GpuTime, Identity};

const FORMATS: [&str; 5] = ["csv", "json", "perfetto", "sqlite", "parquet"];
const HIP: &str = "HIP_VISIBLE_DEVICES";
const ROCR: &str = "ROCR_VISIBLE_DEVICES";

on_each_runtime!(simulated: every_format_gives_each_kernel_its_device_and_stream);

fn every_format_gives_each_kernel_its_device_and_stream(runtime: Runtime) {
    check_devices(runtime, 2, &[], [0, 1]);
}

mod simulated {
    use super::*;

    #[test]
    fn every_format_maps_masked_devices_to_the_programs_numbers() {
        wavetap_tests::Needs::simulated().declare();
        check_devices(Runtime::Rocm7, 4, &[(HIP, "3,1")], [3, 1]);
        check_devices(Runtime::Rocm7, 4, &[(ROCR, "2,0")], [2, 0]);
        check_devices(Runtime::Rocm7, 4, &[(ROCR, "2,0,3"), (HIP, "2,1")], [3, 0]);
    }
}

/// `gpus` are those that the program knows as devices 0 and 1.
fn check_devices(runtime: Runtime, count: u32, masks: &[(&str, &str)], gpus: [u64; 2]) {
    let program = Program::new("export/devices.hip").build(runtime);
    let run = Run::new(stage().wavetap()).args(["run", "-o", "capture", "--"]).arg(program);
    let run = masks.iter().fold(run, |run, (name, value)| run.env(name, value));
    let traced = run.gpus(count).with_truth().succeed();
    let exported = export(&traced.dir().join("capture"), &FORMATS.join(",")).succeed();
    assert_eq!(exported.reports().len(), 1, "{exported}");

    let python =
        Run::on_host(repo().join("scripts/get-readers")).limit(std::time::Duration::from_secs(900)).succeed();
    let readers =
        Run::on_host(python.stdout.trim_end()).arg(repo().join("crates/export/tests/readers/readers.py"));
    let read = readers.arg(exported.dir().join("out")).succeed();
    let mut formats = BTreeMap::<_, Vec<(&str, [u64; 8])>>::new();
    for line in read.stdout.lines() {
        let words: Vec<_> = line.split('\t').collect();
        if words[1].starts_with("device_") {
            formats
                .entry(words[0])
                .or_default()
                .push((words[1], std::array::from_fn(|at| words[2 + at].parse().unwrap())));
        }
    }

    let kernels = &formats["csv"];
    assert!(FORMATS.iter().all(|format| formats[format] == *kernels), "{read}");
    let names: Vec<_> = kernels.iter().map(|kernel| kernel.0).collect();
    assert_eq!(names, ["device_0_a", "device_0_b", "device_1_a", "device_1_b"]);
    let truth = traced.truth();
    for (at, &(name, [_, gpu, hip_device, stream, _, start_ns, end_ns, error_ns])) in
        kernels.iter().enumerate()
    {
        let ran =
            truth.iter().find(|row| row.kind == Kind::Dispatch && row.name == format!("{name}.kd")).unwrap();
        assert_eq!((gpu, gpu, hip_device), (ran.gpu.into(), gpus[at / 2], at as u64 / 2), "{name}");
        // Streams are numbered as they are made.
        assert_eq!(stream, at as u64 + 1, "{name}");
        assert!(
            start_ns.abs_diff(ran.start_ns).max(end_ns.abs_diff(ran.end_ns)) <= error_ns,
            "{ran:?}\n{read}"
        );
    }
}

fn export(capture: &Path, formats: &str) -> Run {
    export_by(Run::on_host(stage().wavetap()), capture, formats)
}

fn export_by(wavetap: Run, capture: &Path, formats: &str) -> Run {
    wavetap.arg("export").arg(capture).args(["--format", formats, "-o", "out"])
}

/// A process that died with one kernel in flight, after 20,000 others.
fn capture() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut process = Builder::new(folder.path(), &Identity { pid: 7, ..Identity::default() }).unwrap();
    for start_ns in 1..=20_000 {
        let outcome = wavetap_trace::Outcome::Timed(GpuTime { start_ns, end_ns: start_ns + 1, error_ns: 1 });
        process.add(Event::Dispatch(Dispatch { outcome, ..Dispatch::default() }));
    }
    process.add(Event::Dispatch(Dispatch::default()));
    folder
}

fn files(outcome: &Outcome) -> Vec<String> {
    let found =
        Run::on_host("find").arg(outcome.dir().join("out")).args(["-type", "f", "-printf", "%f\n"]).succeed();
    found.stdout.lines().map(str::to_owned).collect()
}

#[test]
fn the_command_names_what_it_wrote_and_what_the_capture_lacks() {
    let outcome = export(capture().path(), "perfetto").succeed();
    let expected = "wavetap: process 7: a signal, _exit or exec ended the process\n\
                    wavetap: process 7: dispatches that were not seen to finish: 1\n\
                    wavetap: wrote out/results.pftrace; records: 20001\n";
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("", expected));
    assert_eq!(files(&outcome), ["results.pftrace"]);
}

#[test]
fn a_terminal_gets_a_progress_bar() {
    let on_terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    let wavetap =
        Run::on_host("python3").args(["-c", on_terminal]).arg(stage().wavetap()).env("TERM", "xterm");
    let outcome = export_by(wavetap, capture().path(), "csv").succeed();
    assert!(outcome.stdout.contains("exporting ") && outcome.stdout.contains("wavetap: wrote "), "{outcome}");
}

#[test]
fn a_disk_without_room_is_named_and_no_file_is_left() {
    let capture = capture();
    for format in FORMATS {
        let limited = Run::on_host("sh").args(["-c", r#"trap '' XFSZ; ulimit -f 64; exec "$0" "$@""#]);
        let outcome = export_by(limited.arg(stage().wavetap()), capture.path(), format).finish();
        let cause = if format == "sqlite" { "disk I/O error" } else { "File too large" };
        let [report] = outcome.reports()[..] else { panic!("{outcome}") };
        assert!(report.starts_with("cannot write out/") && report.contains(cause), "{outcome}");
        assert_eq!((outcome.status.code(), files(&outcome)), (Some(2), vec![]), "{outcome}");
    }
}

#[test]
fn an_export_that_is_killed_leaves_no_file() {
    let capture = capture();
    for format in FORMATS {
        let limited = Run::on_host("sh").args(["-c", r#"ulimit -c 0; ulimit -f 128; exec "$0" "$@""#]);
        let outcome = export_by(limited.arg(stage().wavetap()), capture.path(), format).finish();
        assert_eq!((outcome.status.code(), files(&outcome)), (None, vec![]), "{outcome}");
    }
}

#[test]
fn exports_are_private_whatever_the_umask_and_however_few_descriptors_there_are() {
    let capture = tempfile::tempdir().unwrap();
    (1..=50).for_each(|pid| {
        Builder::new(capture.path(), &Identity { pid, ..Identity::default() }).unwrap().finish()
    });
    let lax = Run::on_host("sh").args(["-c", r#"umask 0; ulimit -n 80; exec "$0" "$@""#]);
    let outcome = export_by(lax.arg(stage().wavetap()), capture.path(), &FORMATS.join(",")).succeed();
    let find = Run::on_host("find").arg(outcome.dir().join("out")).args(["-type", "f", "-printf", "%m\n"]);
    let modes = &find.succeed().stdout;
    assert!(modes.lines().count() > 100 && modes.lines().all(|mode| mode == "600"), "{modes}");
}

#[test]
fn a_bad_folder_or_format_is_refused_by_name() {
    let (capture, other) = (capture(), tempfile::tempdir().unwrap());
    let file = other.path().join("file");
    fs::write(&file, "").unwrap();
    let into_file =
        Run::on_host(stage().wavetap()).arg("export").arg(capture.path()).args(["-f", "sqlite", "-o"]);
    for (run, cause) in [
        (export(other.path(), "csv"), "is not a capture"),
        (export(&other.path().join("absent"), "csv"), "absent"),
        (export(capture.path(), "xml"), "csv, json, perfetto, sqlite, parquet"),
        (into_file.arg(&file), "file: not a directory"),
    ] {
        let outcome = run.finish();
        assert!(outcome.status.code() == Some(2) && outcome.stderr.contains(cause), "{outcome}");
        assert!(!outcome.dir().join("out").exists());
    }
}
