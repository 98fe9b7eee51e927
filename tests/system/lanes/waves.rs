//! `wavetap waves`.

use super::*;

debugged!(
    a_hung_kernels_waves_are_shown_by_line_and_it_goes_on,
    a_process_that_cannot_be_shown_gets_its_reason_and_status,
    a_target_that_exits_at_any_moment_gets_a_clear_answer,
    an_earlier_fault_is_shown_and_not_raised_again,
    being_killed_at_any_moment_leaves_the_program_running,
);

/// Runs a script in which `waves` looks at the program, which hangs until `release`.
fn while_hung(runtime: Runtime, text: &str) -> Outcome {
    let setting = r#"wavetap=$0 work=$1
        hang() {
            rm -f gate result; mkfifo gate
            "$wavetap" vgpu -- "$work" ${1:-hang} <gate >result & pid=$!
            exec 3>gate; until grep -qs stuck result; do sleep 0.02; done
        }
        waves() { "$wavetap" waves "$@"; echo "status $?"; }
        release() { exec 3>&-; wait $pid; }
    "#;
    Run::on_host("sh")
        .args(["-c", &format!("{setting}{text}")])
        .arg(stage().wavetap())
        .arg(work(runtime))
        .succeed()
}

fn statuses(outcome: &Outcome) -> Vec<&str> {
    outcome.stdout.lines().filter_map(|line| line.strip_prefix("status ")).collect()
}

fn a_hung_kernels_waves_are_shown_by_line_and_it_goes_on() {
    // The waves need a moment from saying that they are in to their places.
    let text = "hang; until waves --all $pid >seen; grep -q '6 waves in' seen && grep -q '2 waves in' seen; do :; done; cat seen; release";
    let outcome = while_hung(Runtime::Rocm7, text);
    let listing: Vec<_> = outcome.stdout.lines().map(str::trim).collect();
    let has =
        |start: &str, end: &str| listing.iter().any(|line| line.starts_with(start) && line.ends_with(end));
    assert!(
        has("process ", ": 8 waves") && has("GPU 0: ", "") && has("GPU 1: ", "") && has("queue ", " packets"),
        "{outcome}"
    );
    assert!(has("dispatch ", ": stuck, grid 512,1,1, workgroup 256,1,1: 8 waves"), "{outcome}");
    assert!(has("dispatch ", ": gives_up: no waves"), "{outcome}");
    assert!(has("2 waves in stuck at ", &source_line("spins")), "{outcome}");
    assert!(has("6 waves in stuck at ", &source_line("waits")), "{outcome}");
    assert!(
        has("stuck+", "group=0,0,0 wave=3; group=1,0,0 wave=1; group=1,0,0 wave=2; group=1,0,0 wave=3"),
        "{outcome}"
    );
    assert_eq!((statuses(&outcome), outcome.reports()), (vec!["0"], vec![]));
    let expected: String = (0..256).map(|item| format!(" {item}")).collect();
    assert!(outcome.file("result").ends_with(&format!("hang:{expected}\n")));
}

fn a_process_that_cannot_be_shown_gets_its_reason_and_status() {
    // The second is the command itself, which no process may trace.
    let text = r#"waves 2147483647; sh -c 'exec "$0" waves $$' "$wavetap"; echo "status $?"
        "$wavetap" vgpu -- sh -c '"$0" waves $$; echo "status $?"' "$wavetap"
        "$wavetap" lanes --virtual-gpu f 0 trace -- sh -c '"$0" waves $$; echo "status $?"' "$wavetap" 2>&1
        waves $$
        hang; waves $pid; release"#;
    let outcome = while_hung(Runtime::Rocm5_2, text);
    assert_eq!(statuses(&outcome), ["1", "2", "1", "2", "1", "2"], "{outcome}");
    let causes =
        ["there is no process", "no permission to ptrace", "has used no GPU", "has used no GPU", "ROCm 7"];
    assert!(outcome.reports().len() == 5 && outcome.stdout.contains("has a debugger already"), "{outcome}");
    assert!(outcome.reports().iter().zip(causes).all(|(report, cause)| report.contains(cause)), "{outcome}");
}

fn a_target_that_exits_at_any_moment_gets_a_clear_answer() {
    let text = "for delay in 0 0.002 0.004 0.008 0.016 0.05; do
            hang; (sleep $delay; kill -9 $pid) &
            while \"$wavetap\" waves $pid >/dev/null; status=$?; [ $status = 0 ]; do :; done
            echo status $status; release 2>/dev/null; wait
        done";
    let outcome = while_hung(Runtime::Rocm7, text);
    assert_eq!(statuses(&outcome), ["1"; 6], "{outcome}");
    let is_clear =
        |report: &&str| report.ends_with("has exited") || report.starts_with("there is no process");
    assert!(outcome.reports().len() == 6 && outcome.reports().iter().all(is_clear), "{outcome}");
}

fn an_earlier_fault_is_shown_and_not_raised_again() {
    let outcome = while_hung(Runtime::Rocm7, "hang outlive; waves $pid; waves $pid; release");
    assert_eq!(statuses(&outcome), ["0", "0"], "{outcome}");
    assert_eq!(outcome.stdout.matches(" (memory violation): group=1,0,0 wave=1\n").count(), 2, "{outcome}");
    assert!(!outcome.stderr.contains("Queue error"), "{outcome}");
}

fn being_killed_at_any_moment_leaves_the_program_running() {
    let text = r#"hang
        for delay in 0 0.001 0.002 0.003 0.004 0.006 0.008 0.012; do
            "$wavetap" waves $pid >/dev/null 2>&1 & look=$!
            until grep -q '^TracerPid:.[1-9]' /proc/$pid/status || ! grep -qs '^VmSize' /proc/$look/status; do :; done
            sleep $delay; kill -9 $look 2>/dev/null; wait $look
        done
        release"#;
    let expected: String = (0..256).map(|item| format!(" {item}")).collect();
    assert!(while_hung(Runtime::Rocm7, text).file("result").ends_with(&format!("hang:{expected}\n")));
}
