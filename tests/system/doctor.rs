//! `wavetap doctor`, and the installed man pages and completions.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime, repo, stage};

on_each_runtime!(any_device: a_programs_runtime_and_both_ways_in_are_named);

fn doctor() -> Run {
    Run::on_host(stage().wavetap()).args(["doctor", "--virtual-gpu"])
}

/// Some line must have that level and subject, and hold all of `words` in itself or its fix.
#[track_caller]
fn assert_finds(outcome: &Outcome, level: &str, subject: &str, words: &[&str]) {
    let findings = outcome.stdout.replace("\n ", " ");
    let mut lines = findings.lines().filter(|line| line.split_whitespace().take(2).eq([level, subject]));
    assert!(lines.any(|line| words.iter().all(|word| line.contains(word))), "{words:?}\n{outcome}");
    assert_eq!(outcome.status.code(), Some(i32::from(findings.contains("PROBLEM"))), "{outcome}");
}

fn stand_in(kind: &str, name: &str) -> std::path::PathBuf {
    Program::new("doctor/stand_in.c").flag(format!("-D{kind}")).library_named(name)
}

fn a_programs_runtime_and_both_ways_in_are_named(runtime: Runtime) {
    let (hsa_way, hip_way) = match runtime {
        Runtime::Rocm5_2 => ("OnLoad, through HSA_TOOLS_LIB", "shim, or hipRegisterApiCallback"),
        _ => ("OnLoad, which it finds", "shim, or hipRegisterTracerCallback"),
    };
    let [hsa, hip] =
        ["libhsa-runtime64.so.1", "libamdhip64.so"].map(|name| runtime.lib(name).canonicalize().unwrap());
    // The second links no runtime, but has one on its RPATH.
    for source in ["run/kernels.hip", "doctor/telltale.c"] {
        let outcome =
            Run::new(stage().wavetap()).arg("doctor").arg(Program::new(source).build(runtime)).succeed();
        assert_finds(&outcome, "ok", "HSA", &[hsa.to_str().unwrap(), hsa_way]);
        assert_finds(&outcome, "ok", "HIP", &[hip.to_str().unwrap(), hip_way]);
        assert_finds(&outcome, "ok", "probe", &["gfx"]);
        assert_finds(&outcome, "ok", "probe", &["a trace of it holds its calls to HSA and HIP"]);
        assert!(outcome.stdout.ends_with("0 problems, 0 warnings\n"), "{outcome}");
        assert_eq!(fs::read_dir(outcome.dir()).unwrap().count(), 2, "only the two output streams");
    }
}

#[test]
fn a_program_that_takes_no_preload_is_a_problem() {
    let folder = tempfile::tempdir().unwrap();
    let [fixed, raised, script] = ["fixed", "raised", "script"].map(|name| folder.path().join(name));
    let source = repo().join("tests/programs/doctor/telltale.c");
    Run::on_host("cc").arg("-static").arg(source).arg("-o").arg(&fixed).succeed();
    fs::copy(Program::new("doctor/telltale.c").build(Runtime::Rocm5_2), &raised).unwrap();
    fs::set_permissions(&raised, Permissions::from_mode(0o4700)).unwrap();
    fs::write(&script, format!("#!/usr/bin/env -S A=1 {}\n", raised.display())).unwrap();

    for (program, words) in [(fixed, ["statically", "dynamically"]), (script, ["set-user-id", "cp"])] {
        let outcome = doctor().arg(program).finish();
        assert_finds(&outcome, "PROBLEM", "program", &words);
        assert!(!outcome.dir().join("ran").exists());
    }
    let missing = doctor().arg("no-such-program").finish();
    assert!(missing.status.code() == Some(2) && missing.stderr.contains("no-such-program"), "{missing}");
}

#[test]
fn a_python_wheels_own_runtime_and_sdk_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let (bin, lib) =
        (folder.path().join("bin"), folder.path().join("lib/python3.12/site-packages/torch/lib"));
    fs::create_dir_all(&bin).unwrap();
    fs::create_dir_all(&lib).unwrap();
    symlink("/bin/sh", bin.join("python")).unwrap();
    fs::copy(stand_in("SDK", "librocprofiler-sdk.so"), lib.join("librocprofiler-sdk.so")).unwrap();
    let hip = Program::new("doctor/stand_in.c").flag("-DREGISTERING_HIP");
    let hip = hip.link(Runtime::Rocm6_3.lib("libhsa-runtime64.so.1")).library_named("libamdhip64.so");
    fs::copy(hip, lib.join("libamdhip64.so")).unwrap();

    let outcome = doctor().arg(bin.join("python")).finish();
    assert_finds(&outcome, "ok", "HIP", &["torch/lib/libamdhip64.so; way in: the register call"]);
    assert_finds(&outcome, "ok", "HSA", &["way in: OnLoad, which"]);
    // This HIP never makes its register call.
    assert_finds(&outcome, "PROBLEM", "probe", &["lacks its calls to HIP"]);
    assert_finds(&outcome, "warning", "copies", &["torch/lib/librocprofiler-sdk.so", "wavetap run"]);
}

#[test]
fn variables_that_hide_the_gpus_or_preload_another_sdk_are_problems() {
    let program = Program::new("run/kernels.hip").build(Runtime::Rocm6_3);
    let outcome = doctor().arg(&program).env("HIP_VISIBLE_DEVICES", "9").finish();
    assert_finds(&outcome, "PROBLEM", "probe", &["HIP finds no GPU", "unset HIP_VISIBLE_DEVICES"]);
    let outcome = doctor().arg(&program).env("LD_PRELOAD", stand_in("SDK", "librocprofiler-sdk.so")).finish();
    assert_finds(&outcome, "PROBLEM", "variable", &["another rocprofiler SDK", "remove it from LD_PRELOAD"]);
}

#[test]
fn a_library_of_the_runtime_can_be_asked_about() {
    let outcome = doctor().arg(Runtime::Rocm6_3.lib("libamdhip64.so")).succeed();
    assert_finds(&outcome, "ok", "HIP", &["libamdhip64.so.6"]);
}

#[test]
fn a_runtime_that_crashes_takes_only_the_probe_with_it() {
    let library = stand_in("CRASHING_HSA", "libhsa-runtime64.so");
    let outcome = doctor().env("ROCM_PATH", "").env("LD_LIBRARY_PATH", library.parent().unwrap()).finish();
    assert_finds(&outcome, "PROBLEM", "probe", &["does not start", "SIGILL"]);
}

#[test]
fn a_missing_or_cut_library_of_the_install_is_named() {
    let prefix = tempfile::tempdir().unwrap();
    let place = |name: &str| prefix.path().join(name);
    fs::create_dir(place("bin")).unwrap();
    fs::create_dir(place("lib")).unwrap();
    Run::on_host("cp").arg(stage().wavetap()).arg(place("bin")).succeed();
    fs::write(place("lib/libwavetap_hip.so"), &fs::read(stage().lib("libwavetap_hip.so")).unwrap()[..9000])
        .unwrap();
    symlink(stage().lib("librocprofiler-sdk.so.1"), place("lib/librocprofiler-sdk.so.1")).unwrap();

    let outcome = Run::on_host(place("bin/wavetap")).args(["doctor", "--virtual-gpu"]).finish();
    let words = ["libwavetap_capture.so is missing", "libwavetap_hip.so is unusable", "scripts/install"];
    assert_finds(&outcome, "PROBLEM", "install", &words);
    assert!(!outcome.stdout.contains("librocprofiler-sdk.so.1 is"), "{outcome}");
}

#[test]
fn every_subcommand_has_a_man_page_and_is_completed() {
    let share = stage().prefix().join("share");
    let complete = |words: &str| {
        let script = r#"source "$0/$1"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            "_$1" "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}""#;
        let run = Run::on_host("bash").args(["-c", script]).arg(share.join("bash-completion/completions"));
        run.args(words.split(' ')).succeed().stdout.clone()
    };
    let read = |file: &str| fs::read_to_string(Path::new(&share).join(file)).unwrap();
    let help = Run::on_host(stage().wavetap()).arg("--help").succeed();
    let lines = help.stdout.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> =
        lines.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert!(names.contains(&"doctor"), "{help}");

    let offered = complete("wavetap ");
    for name in names {
        assert!(offered.split_whitespace().any(|word| word == name), "{name} is not in {offered}");
        assert!(read(&format!("man/man1/wavetap-{name}.1")).contains(".SH OPTIONS"));
        assert!(read("zsh/site-functions/_wavetap").contains(&format!("'{name}:")));
        assert!(read("fish/vendor_completions.d/wavetap.fish").contains(&format!("-a \"{name}\"")));
    }
    assert_eq!(complete("wavetap doctor --v"), "--virtual-gpu\n");
    assert_eq!(complete("rocprofv3 --output-format pf"), "pftrace\n");
    assert!(read("man/man1/rocprofv3.1").contains(r"\-\-kernel\-trace"));
}
