//! Many processes in one capture, and never those of two runs.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use wavetap_tests::{Needs, Run, Runtime, on_each_runtime, repo, stage};
use wavetap_trace::{Ending, Process};

use super::{calls, capture, only_process, steps, traced, work};

on_each_runtime!(any_device: forked_children_and_a_new_program_each_get_a_file_of_their_own);

fn forked_children_and_a_new_program_each_get_a_file_of_their_own(runtime: Runtime) {
    let outcome = traced().arg(work(runtime)).arg("family").succeed();
    let processes = capture(&outcome).processes;
    let first = processes[0].identity.pid;
    let facts = |it: &Process| (steps(it), it.identity.pid == first, it.identity.parent == first, it.ending);
    let expected = [
        (4, true, false, Ending::Abrupt),
        (2, false, true, Ending::Finished),
        (3, false, true, Ending::Finished),
        (5, true, false, Ending::Finished),
    ];
    assert_eq!(processes.iter().map(facts).collect::<Vec<_>>(), expected, "{outcome}");
    assert!(
        processes
            .iter()
            .all(|it| calls(it, "hipLaunchKernel").len() == steps(it) && !it.anchors().is_empty())
    );
}

/// A shell script in which `$0` is the `wavetap` command.
fn shell(script: &str) -> Run {
    Run::new("bash").args(["-c", script]).arg(stage().wavetap())
}

mod any_device {
    use super::*;

    #[test]
    fn workers_that_are_forked_while_a_thread_records_leave_the_parents_capture_alone() {
        Needs::any_device().declare();
        let outcome = traced().arg(work(Runtime::Rocm7)).arg("workers").succeed();
        let process = only_process(&outcome);
        assert_eq!(steps(&process).to_string(), outcome.stdout.trim());
        assert_eq!((process.counts.markers, process.ending), (0, Ending::Finished));
    }

    #[test]
    fn pythons_workers_of_every_kind_land_in_the_capture() {
        Needs::any_device().declare();
        let run = traced().arg("python3").arg(repo().join("tests/programs/capture/pool.py"));
        let hip = Runtime::Rocm5_2.lib("libamdhip64.so.5");
        let outcome = run.arg(&hip).env("LD_LIBRARY_PATH", hip.parent().unwrap()).succeed();
        let processes = capture(&outcome).processes;
        let filled = |it: &Process| (calls(it, "hipMemset")[0].bytes >> 10, it.counts.dispatches > 0);
        assert_eq!(processes.iter().map(filled).collect::<Vec<_>>(), [1, 2, 3, 4].map(|size| (size, true)));
    }

    #[test]
    fn the_ranks_of_a_job_share_a_private_capture_and_each_summarises_its_own() {
        Needs::any_device().declare();
        let script = r#"umask 0; export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=3
            for rank in 0 1 2; do SLURM_PROCID=$rank "$0" run -o capture "$1" steps $((rank + 1)) 2>$rank & done
            wait"#;
        let outcome = shell(script).arg(work(Runtime::Rocm7)).succeed();
        let processes = capture(&outcome).processes;
        let facts = |it: &Process| (it.identity.rank, it.identity.ranks, steps(it));
        let expected = [0, 1, 2].map(|rank| (Some(rank), Some(3), rank as usize + 1));
        assert_eq!(processes.iter().map(facts).collect::<Vec<_>>(), expected);
        let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
        assert!(processes.iter().all(|it| it.identity.host == host.trim()));
        assert!(outcome.file("2").contains("wavetap: 3 kernel dispatches in 1 process\n"));

        let folder = outcome.dir().join("capture");
        let mode = |metadata: fs::Metadata| metadata.permissions().mode() & 0o777;
        let files = fs::read_dir(&folder).unwrap().map(|file| mode(file.unwrap().metadata().unwrap()));
        assert_eq!((mode(fs::metadata(folder).unwrap()), files.collect()), (0o700, BTreeSet::from([0o600])));
    }

    #[test]
    fn a_capture_takes_in_no_other_run_unless_both_name_the_same_job() {
        Needs::any_device().declare();
        let script = r#"try() { "$0" run "$@" 2>>errors; echo -n "$? "; }
            try -o plain ./missing; try -o plain true; try -o plain echo ran
            export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=0
            try -o plain echo ran; try -o ranks true; try -o ranks echo ran
            SLURM_STEP_ID=1 SLURM_PROCID=1 try -o ranks echo ran
            try -o named --job a true; try -o named --job a true; try -o named --job b echo ran
            try -o errors echo ran"#;
        let outcome = shell(script).succeed();
        assert_eq!(outcome.stdout, "127 0 2 2 0 2 2 0 0 2 2 ");
        assert_eq!(outcome.file("errors").matches("holds the capture of another run").count(), 5);
    }
}
