//! The scripts that fetch runtimes and run programs on them.

use std::fs;
use std::os::unix::fs::symlink;

use wavetap_tests::{Program, Run, Runtime, on_each_runtime, repo};

on_each_runtime!(any_device: with_rocm_serves_a_program_that_another_one_starts);

fn script(name: &str) -> Run {
    Run::on_host(repo().join("scripts").join(name))
}

fn with_rocm_serves_a_program_that_another_one_starts(runtime: Runtime) {
    // This build has the host's loader, and a RUNPATH, which the search path overrides.
    let program = Program::new("runtime_path.c").link_flag("-Wl,--enable-new-dtags").build(Runtime::Rocm5_2);
    let expected = runtime.lib("libhsa-runtime64.so.1").canonicalize().unwrap();
    for no_bubblewrap in ["", "1"] {
        let run = script("with-rocm").env("WAVETAP_NO_BWRAP", no_bubblewrap);
        let outcome = run.args([runtime.name(), "--", "env", "--"]).arg(&program).succeed();
        assert_eq!(fs::canonicalize(outcome.stdout.trim_end()).unwrap(), expected);
    }
}

#[test]
fn an_installed_rocm_is_used_and_an_interrupted_attempt_is_not() {
    let (cache, installed) = (tempfile::tempdir().unwrap(), Runtime::Rocm6_3.dir());
    let folder = cache.path().canonicalize().unwrap().join("rocm/installed");
    fs::create_dir_all(folder.join("lib/left-over")).unwrap();
    let run =
        script("get-rocm").arg("installed").env("WAVETAP_CACHE", cache.path()).env("ROCM_PATH", installed);

    let outcomes = std::thread::scope(|scope| {
        [scope.spawn(|| run.succeed()), scope.spawn(|| run.succeed())].map(|thread| thread.join().unwrap())
    });
    assert!(outcomes.iter().all(|outcome| outcome.stdout.trim_end() == folder.to_str().unwrap()));
    assert_eq!(outcomes.iter().filter(|outcome| outcome.stderr.contains("using the ROCm 6.3")).count(), 1);
    assert_eq!(folder.join("lib").canonicalize().unwrap(), installed.join("lib").canonicalize().unwrap());

    let moved = run.env("ROCM_PATH", Runtime::Rocm7.dir()).succeed();
    assert!(moved.stderr.contains("using the ROCm 7."), "{moved}");
}

#[test]
fn a_missing_package_manager_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for tool in ["bash", "dirname", "realpath", "mkdir", "flock", "rm"] {
        let found = Run::on_host("bash").args(["-c", "type -P $0", tool]).succeed();
        symlink(found.stdout.trim_end(), folder.path().join(tool)).unwrap();
    }
    for (runtime, missing) in [("5.2", "apt-get"), ("6.3", "micromamba"), ("7", "apt-get")] {
        let run = script("get-rocm").env("PATH", folder.path()).env("WAVETAP_CACHE", folder.path());
        let outcome = run.args(["--private", runtime]).finish();
        assert_eq!(outcome.status.code(), Some(1), "{outcome}");
        assert!(outcome.stderr.contains(&format!("get-rocm: {missing} is missing")), "{outcome}");
    }
}

mod vgpu_only {
    use super::*;

    /// What `scripts/test --hardware` would choose on such a machine.
    fn prepared_for(flags: &[&str]) -> Run {
        let script = r#"source "$0/common.sh"; source "$0/hardware.sh"; left_out=(); prepare_gpu_tests
            echo "$WAVETAP_GPU_ARCH $WAVETAP_GPU_COMPILER ${left_out[*]}""#;
        Run::new("bash").args(["-c", script]).arg(repo().join("scripts/lib")).vgpu_flags(flags)
    }

    #[test]
    fn hardware_tests_get_a_compiler_and_the_runtimes_that_know_the_gpu() {
        assert_eq!(prepared_for(&["--unsupported=0"]).succeed().stdout, "gfx90a 5.2 \n");
        let choice = prepared_for(&["--chip=gfx942"]).succeed().stdout.clone();
        assert!(
            ["gfx942 7 rocm_5_2\n", "gfx942 installed rocm_5_2\n"].contains(&choice.as_str()),
            "{choice}"
        );

        let too_old = prepared_for(&["--chip=gfx1201"]).env("WAVETAP_GPU_COMPILER", "5.2");
        let unknown = prepared_for(&["--unsupported=0,1"]);
        for (run, cause) in [(too_old, "no compiler builds for gfx1201"), (unknown, "finds no GPU")] {
            let outcome = run.finish();
            assert!(outcome.status.code() == Some(1) && outcome.stderr.contains(cause), "{outcome}");
        }
    }
}

#[test]
fn an_unknown_runtime_is_refused_with_the_choices() {
    for run in [script("get-rocm").arg("8"), script("with-rocm").args(["8", "--", "true"])] {
        let outcome = run.finish();
        assert_eq!(outcome.status.code(), Some(1));
        assert_eq!(outcome.stderr, "get-rocm: unknown runtime '8'; choose 5.2, 6.3, 7 or installed\n");
    }
}
