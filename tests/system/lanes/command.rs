//! `wavetap lanes` as the parent of a command: arguments, signals, processes and statuses.

use std::os::unix::process::ExitStatusExt;

use super::*;

debugged!(
    the_commands_status_is_kept_and_whole_lines_survive_its_crash,
    a_command_that_is_killed_mid_step_leaves_whole_lines,
    signals_and_job_control_reach_the_command,
    the_stop_key_reaches_the_command_before_it_stops_us,
    threads_and_child_processes_are_followed,
    a_process_that_outlives_the_command_goes_on_undisturbed,
    being_killed_at_any_moment_leaves_the_commands_results_right,
    what_the_command_sends_to_its_job_does_not_come_back,
    what_kept_the_trace_empty_is_said,
    a_full_disk_is_reported_and_the_command_runs_on,
    an_old_runtime_is_named_and_runs_undisturbed,
);

fn script(symbol: &str, text: &str) -> Run {
    lanes(&format!("{symbol} 0 {FILE}")).args(["sh", "-c", text]).arg(work(Runtime::Rocm7))
}

#[test]
fn bad_arguments_are_refused_before_anything_is_touched() {
    let cases = [
        ("f", "<LANE>"),
        ("f 0", "<FILE>"),
        ("f 64 trace", "64"),
        ("f -1 trace", "-1"),
        ("f 0x1 trace", "0x1"),
        ("0xzz 0 trace", "hexadecimal"),
        ("f 0 trace 1e3", "1e3"),
        ("f 0 trace ./app", "goes after --"),
        ("f 0 trace 8 4", "less than MIN"),
        ("f 0 trace 0 0 0", "unexpected"),
        ("f 0 trace --group 1,2,3,4", "three numbers"),
    ];
    for (words, cause) in cases {
        let command = Run::on_host(stage().wavetap()).arg("lanes").args(words.split(' '));
        let outcome = command.args(["--", "touch", "started"]).finish();
        assert!(outcome.status.code() == Some(2) && outcome.stderr.contains(cause), "{outcome}");
        assert!(["started", FILE].iter().all(|name| !outcome.dir().join(name).exists()), "{outcome}");
    }
}

#[test]
fn a_file_that_is_no_trace_is_trouble_for_diff() {
    let source = repo().join("tests/programs").join(SOURCE);
    for (other, cause) in [(source, "line 1 is not of the form"), ("missing".into(), "missing: No such file")]
    {
        let outcome =
            Run::on_host(stage().wavetap()).args(["lanes", "diff", "/dev/null"]).arg(other).finish();
        assert!(outcome.status.code() == Some(2) && outcome.stderr.contains(cause), "{outcome}");
    }
}

fn the_commands_status_is_kept_and_whole_lines_survive_its_crash() {
    let own_device =
        Run::on_host(stage().wavetap()).args(["lanes", "--virtual-gpu", "face", "0", FILE, "--"]);
    let failed = own_device.arg(work(Runtime::Rocm7)).args(["face", "fail"]).finish();
    let killed = tracing("face", 0, "", "face kill").finish();
    assert_eq!((failed.status.code(), killed.status.signal()), (Some(3), Some(libc::SIGKILL)));
    for outcome in [failed, killed] {
        assert_eq!(lines(&outcome).last().unwrap().instruction, "s_endpgm");
    }

    let faulted = tracing("stray", 37, "--group 1 --wave 1", "fault").finish();
    assert!(!faulted.status.success() && faulted.stderr.contains("illegal memory access"), "{faulted}");
    assert!(lines(&faulted).last().unwrap().instruction.starts_with("global_store_dword"));
    assert!(faulted.file(FILE).ends_with("\n# fault memory violation\n"));

    let missing = lanes("f 0 trace").arg("./missing").finish();
    assert!(missing.status.code() == Some(127) && !missing.dir().join(FILE).exists(), "{missing}");
}

fn a_command_that_is_killed_mid_step_leaves_whole_lines() {
    let text =
        r#"mkfifo never; (until [ -s trace ]; do sleep 0.05; done; kill -9 $$) & exec "$0" hang 0<>never"#;
    let outcome = script("stuck", text).finish();
    assert_eq!((outcome.status.signal(), outcome.reports()), (Some(libc::SIGKILL), vec![]), "{outcome}");
    assert!(!lines(&outcome).is_empty());
}

fn signals_and_job_control_reach_the_command() {
    let text = r#"
        trap 'echo trapped' TRAP; kill -TRAP $$
        (until [ -e stopping ]; do sleep 0.01; done; sleep 0.3; echo continuing
         until [ -e resumed ]; do kill -CONT $$; sleep 0.01; done) &
        touch stopping; kill -STOP $$; touch resumed; echo resumed; wait
        trap 'echo terminated; exit 9' TERM
        (kill -TERM $PPID); while sleep 0.01; do :; done"#;
    let outcome = script("f", text).finish();
    assert_eq!(
        (outcome.status.code(), &*outcome.stdout),
        (Some(9), "trapped\ncontinuing\nresumed\nterminated\n")
    );
}

fn the_stop_key_reaches_the_command_before_it_stops_us() {
    let inner = r#"trap 'echo tidied; trap - TSTP; kill -TSTP $$; exit 4' TSTP; echo $$ >pid; while sleep 0.01; do :; done"#;
    let outer = r#""$0" lanes f 0 trace -- sh -c "$1" & until [ -s pid ]; do sleep 0.01; done
        kill -TSTP $! $(cat pid); until grep -q '^State:.T' /proc/$!/status; do sleep 0.01; done
        echo stopped; kill -CONT $! $(cat pid); wait $!"#;
    let outcome = Run::new("sh").args(["-c", outer]).arg(stage().wavetap()).arg(inner).finish();
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(4), "tidied\nstopped\n"));
}

fn threads_and_child_processes_are_followed() {
    let outcome = script("face", r#""$0" thread && "$0" fork face"#).succeed();
    // The second process's queue is another, whatever its packet's id.
    let text = outcome.file(FILE);
    assert_eq!(
        (text.matches(": s_endpgm\n").count(), text.matches("\n# queue 2\n# wave ").count()),
        (2, 1),
        "{text}"
    );
}

fn a_process_that_outlives_the_command_goes_on_undisturbed() {
    let inner = r#""$0" hang face 0<gate >result & until [ -s trace ]; do sleep 0.05; done"#;
    let outer = r#"mkfifo gate; exec 3<>gate; "$0" lanes stuck 0 trace -- sh -c "$1" "$2" 3>&- || exit
        exec 3>&-; until grep -q face: result; do sleep 0.05; done"#;
    let outcome = Run::new("sh")
        .args(["-c", outer])
        .arg(stage().wavetap())
        .arg(inner)
        .arg(work(Runtime::Rocm7))
        .succeed();
    assert!(outcome.file("result").contains("hang: 0 1 2 3 ") && outcome.reports().is_empty(), "{outcome}");
}

/// After the kill, each run enters traced code and loads a code object, so a breakpoint that was left
/// of either kind would end it.
fn being_killed_at_any_moment_leaves_the_commands_results_right() {
    let (program, module) = (work(Runtime::Rocm7), wavetap_tests::code_object("lanes/late.cl"));
    let inner = r#"touch started; "$0" collatz hang reduce "$1" collatz <gate; echo status $?"#;
    let results =
        |text: &str| text.lines().filter(|it| !it.starts_with("stuck")).collect::<Vec<_>>().join("\n");
    let untraced =
        Run::new("sh").args(["-c", &format!(": >gate; {inner}")]).args([&program, &module]).succeed();
    for moment in ["[ -e started ]", "[ -s trace ]", "grep -q ^stuck+ trace"] {
        let outer = format!(
            r#"mkfifo gate out; exec 3<>gate; (cat out >result; touch ended) 3>&- &
            "$0" lanes . 0 trace -- sh -c "$@" >out 3>&- &
            until [ -e started ] && {moment}; do sleep 0.01; done
            kill -9 $!; until grep -q ^stuck result || [ -e ended ]; do sleep 0.01; done; exec 3>&-; wait"#
        );
        let run = Run::new("sh").args(["-c", &outer]).arg(stage().wavetap()).arg(inner);
        let outcome = run.args([&program, &module]).succeed();
        assert_eq!(results(&outcome.file("result")), results(&untraced.stdout), "{outcome}");
        assert!(matches!(outcome.reports()[..], [it] if it.starts_with("killed: ")), "{outcome}");
        assert!(lines(&outcome).iter().all(|line| line.function != "reduce"), "{outcome}");
    }
}

fn what_the_command_sends_to_its_job_does_not_come_back() {
    // The second signal takes the same way as an echo of the first would, and can't overtake it.
    let text = r#"trap 'echo first' USR1; trap 'echo second; exit 4' USR2
        kill -USR1 0; (kill -USR2 $0); while sleep 0.01; do :; done"#;
    let outer = r#"exec "$0" lanes f 0 trace -- sh -c "$1" $$"#;
    let outcome =
        Run::new("setsid").args(["-w", "sh", "-c", outer]).arg(stage().wavetap()).arg(text).finish();
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(4), "first\nsecond\n"), "{outcome}");
}

fn what_kept_the_trace_empty_is_said() {
    let cases = [
        (tracing("nowhere", 0, "", "face"), 2, "no GPU function that the program loaded matches `nowhere`"),
        (tracing("nowhere", 0, "", "face fail"), 3, "matches `nowhere`"),
        (tracing("work", 0, "", "face"), 0, "no wave came to"),
        (tracing("face", 0, "9000", "face"), 0, "no instruction of face"),
        (tracing("face", 0, "--wave 2", "face"), 0, "one that did is dispatch="),
        (lanes("f 0 trace").arg("true"), 2, "has used no GPU"),
    ];
    for (run, status, words) in cases {
        let outcome = run.finish();
        assert!(matches!(outcome.reports()[..], [report] if report.contains(words)), "{outcome}");
        assert_eq!((outcome.status.code(), outcome.file(FILE).as_str()), (Some(status), ""), "{outcome}");
    }
}

fn a_full_disk_is_reported_and_the_command_runs_on() {
    let early = lanes("f 0 missing/trace").args(["touch", "started"]).finish();
    assert!(
        early.stderr.contains("cannot write missing/trace") && !early.dir().join("started").exists(),
        "{early}"
    );
    assert_eq!(early.status.code(), Some(2));

    let [traced, untraced] =
        [lanes("reduce 0 /dev/full").arg(work(Runtime::Rocm7)), Run::new(work(Runtime::Rocm7))]
            .map(|run| run.args(["reduce", "many"]).finish());
    assert!(matches!(traced.reports()[..], [it] if it.starts_with("cannot write /dev/full")), "{traced}");
    assert_eq!((traced.status.code(), &traced.stdout), (Some(2), &untraced.stdout));
}

fn an_old_runtime_is_named_and_runs_undisturbed() {
    let recent = lanes("face 0 trace").arg(work(Runtime::Rocm6_3)).arg("face").succeed();
    assert_eq!(lines(&recent).last().unwrap().instruction, "s_endpgm");

    let outcome = lanes("face 0 trace").arg(work(Runtime::Rocm5_2)).arg("face").finish();
    assert!(matches!(outcome.reports()[..], [report] if report.contains("ROCm 7")), "{outcome}");
    assert!(outcome.status.code() == Some(2) && outcome.stdout.starts_with("face: 6 7 8 "), "{outcome}");
}
