//! `wavetap run` stands between a command and its caller, and neither can tell.

use std::os::unix::process::ExitStatusExt;

use wavetap_tests::{Outcome, Program, Run, Runtime, stage};

/// Runs a shell script in which `$0` is the `wavetap` command.
fn shell(script: &str) -> Run {
    Run::on_host("bash").args(["-c", script]).arg(stage().wavetap())
}

fn traced_shell(script: &str) -> Run {
    Run::on_host(stage().wavetap()).args(["run", "--", "bash", "-c", script])
}

#[track_caller]
fn assert_summarised(outcome: &Outcome) {
    let [line] = outcome.reports()[..] else { panic!("{outcome}") };
    assert!(line.starts_with("no GPU runtime was hooked"), "{outcome}");
}

#[test]
fn the_command_keeps_its_streams_its_flags_and_its_exit_code() {
    let outcome = shell(r#"echo in | "$0" run sh -c 'cat; echo "$1" >&2; exit 7' sh --virtual-gpu"#).finish();
    assert_eq!((outcome.status.code(), outcome.stdout.as_str()), (Some(7), "in\n"), "{outcome}");
    assert!(outcome.stderr.starts_with("--virtual-gpu\n"), "{outcome}");
    assert_summarised(&outcome);
}

#[test]
fn a_standard_error_that_cannot_be_written_leaves_the_exit_code_alone() {
    assert_eq!(shell(r#""$0" run -- sh -c 'exit 7' 2>/dev/full"#).finish().status.code(), Some(7));
}

#[test]
fn wavetap_dies_of_the_signal_that_the_command_died_of() {
    for signal in [libc::SIGTERM, libc::SIGKILL, libc::SIGSEGV, libc::SIGPIPE] {
        let outcome = traced_shell(&format!("ulimit -c 0; kill -{signal} $$")).finish();
        assert_eq!(
            (outcome.status.signal(), outcome.status.core_dumped()),
            (Some(signal), false),
            "{outcome}"
        );
        assert_summarised(&outcome);
    }
}

#[test]
fn a_signal_for_wavetap_goes_to_the_command() {
    for signal in ["TERM", "USR1", "USR2"] {
        let script = format!("trap 'exit 9' {signal}; (kill -{signal} $PPID); while sleep 0.01; do :; done");
        let outcome = traced_shell(&script).finish();
        assert_eq!(outcome.status.code(), Some(9), "{outcome}");
        assert_summarised(&outcome);
    }
}

#[test]
fn ctrl_c_reaches_the_command_once_and_the_summary_is_still_printed() {
    let [terminal, interrupts] =
        ["run/terminal.c", "run/interrupts.c"].map(|source| Program::new(source).build(Runtime::Rocm5_2));
    let on_terminal = Run::on_host(terminal).arg(stage().wavetap()).args(["run", "--"]);

    let screen = on_terminal.clone().arg(&interrupts).succeed().stdout.replace("^C", "");
    let ["ready", "interrupted by the terminal", summary, "exit 5"] = screen.lines().collect::<Vec<_>>()[..]
    else {
        panic!("{screen}")
    };
    assert!(summary.starts_with("wavetap: no GPU runtime"), "{screen}");

    let screen = on_terminal.arg(interrupts).arg("die").succeed().stdout.clone();
    assert!(screen.contains("wavetap: no GPU runtime") && screen.ends_with("signal 2\n"), "{screen}");
}

#[test]
fn the_command_inherits_the_signals_that_were_ignored_and_blocked() {
    for ignored in ["", "--ignore-signal=HUP,PIPE,CHLD,INT --block-signal=USR1"] {
        let show = "grep -E '^Sig(Blk|Ign)' /proc/self/status";
        let untraced = shell(&format!("env {ignored} {show}")).succeed();
        let traced = shell(&format!(r#"env {ignored} "$0" run -- {show}"#)).succeed();
        assert_eq!(traced.stdout, untraced.stdout);
    }
}

#[test]
fn a_command_that_cannot_start_gets_a_shells_status_and_one_line() {
    for (command, status, cause) in [
        ("no-such-command", 127, "No such file"),
        ("./plain", 126, "Permission denied"),
        ("/", 126, "Permission denied"),
    ] {
        let outcome = shell(&format!(r#"touch plain; "$0" run -- {command}"#)).finish();
        assert_eq!(outcome.status.code(), Some(status), "{outcome}");
        let [line] = outcome.reports()[..] else { panic!("{outcome}") };
        assert!(line.starts_with(&format!("cannot run {command}: {cause}")), "{outcome}");
    }
}

#[test]
fn the_users_preloads_stay_ahead_of_ours() {
    let outcome = traced_shell("echo $LD_PRELOAD").env("LD_PRELOAD", "libm.so.6").succeed();
    assert!(outcome.stdout.starts_with("libm.so.6:"), "{outcome}");
    assert!(outcome.stdout.ends_with("libwavetap_capture.so\n"), "{outcome}");
}

#[test]
fn another_sdk_on_the_search_path_is_not_loaded() {
    let script = r#"echo broken >librocprofiler-sdk.so.1; LD_LIBRARY_PATH=$PWD "$0" run -- true"#;
    assert_summarised(&shell(script).succeed());
}

#[test]
fn the_folder_of_a_run_is_private_and_gone_afterwards() {
    let show = r#"sh -c 'stat -c "%a %n" "$WAVETAP_CAPTURE_FOLDER"; kill $$'"#;
    let outcome =
        shell(&format!(r#"mkdir scratch; TMPDIR=scratch "$0" run -- {show}; ls -A scratch"#)).succeed();
    let [folder] = outcome.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{outcome}") };
    assert!(folder.starts_with("700 /") && folder.contains("/scratch/"), "{outcome}");
}

#[test]
fn without_a_temporary_folder_the_command_does_not_run() {
    let outcome = traced_shell("echo ran").env("TMPDIR", "/no/such/folder").finish();
    assert_eq!((outcome.status.code(), outcome.stdout.as_str()), (Some(2), ""));
    assert!(outcome.stderr.contains("/no/such/folder") && outcome.stderr.contains("TMPDIR"), "{outcome}");
}

#[test]
fn a_run_inside_a_run_is_named_as_the_reason_for_an_empty_trace() {
    let outcome = shell(r#""$0" run -o outer -- "$0" run -- true && "$0" report outer"#).succeed();
    let [inner, outer] = outcome.reports()[..] else { panic!("{outcome}") };
    assert!(inner.starts_with("no GPU runtime was hooked"), "{outcome}");
    assert!(outer.contains("ran wavetap or rocprofv3 itself") && outcome.stdout.contains(outer), "{outcome}");
}
