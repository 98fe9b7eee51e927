//! A capture outlives its process, and never harms it.

use std::hash::{BuildHasher, RandomState};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use wavetap_tests::{Needs, Outcome, Program, Run, Runtime, code_object, on_each_runtime, stage};
use wavetap_trace::{Capture, Ending, Event, Process, Status};

use super::{calls, dispatches, only_process, steps, traced, work};

on_each_runtime!(any_device: a_kill_at_any_moment_leaves_every_call_that_returned_and_every_kernel_waited_for);

fn case(words: &[&str]) -> Outcome {
    traced().arg(work(Runtime::Rocm7)).args(words).finish()
}

/// `WAVETAP_TEST_KILLS` sets how many moments are tried on each runtime.
fn a_kill_at_any_moment_leaves_every_call_that_returned_and_every_kernel_waited_for(runtime: Runtime) {
    for kill in 0..std::env::var("WAVETAP_TEST_KILLS").map_or(4, |kills| kills.parse().unwrap()) {
        let after_ns = 1 + RandomState::new().hash_one(kill) % 100_000_000;
        let outcome = traced().arg(work(runtime)).args(["victim", &after_ns.to_string()]).finish();
        assert_eq!(outcome.status.signal(), Some(libc::SIGKILL), "{outcome}");
        let process = only_process(&outcome);
        assert_eq!((process.ending, process.status), (Ending::Abrupt, Some(Status::Signal(9))));

        let (launches, kernels) = (calls(&process, "hipLaunchKernel"), dispatches(&process, "step"));
        let progress = fs::read(outcome.dir().join("progress")).unwrap();
        let progress: Vec<_> = progress.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect();
        assert!(progress[2] > 0);
        for &[thread, returned, waited] in progress.as_chunks().0 {
            let ended = launches.iter().filter(|it| u64::from(it.thread) == thread && it.end_ns.is_some());
            let ended = ended.count() as u64;
            assert!((returned..=returned + 1).contains(&ended), "{ended} launches of {returned}\n{outcome}");
            let mut own: Vec<_> = kernels.iter().filter(|it| u64::from(it.origin.thread) == thread).collect();
            own.sort_by_key(|it| it.id);
            let timed = own.iter().take_while(|it| it.outcome.time().is_some()).count() as u64;
            assert!(
                timed >= waited && own.len() as u64 >= returned,
                "{timed} kernels of {waited}\n{outcome}"
            );
        }
    }
}

#[track_caller]
fn assert_unharmed_and_counted(outcome: &Outcome, launches: u64, cause: i32) {
    assert!(outcome.status.success(), "{outcome}");
    let process = only_process(outcome);
    let (waits, lost) = (launches / 256 + 2, process.losses.unwritten_events);
    assert_eq!(
        (process.stop_cause, process.counts.events() + lost),
        (Some(cause), 2 * (launches + 10) + waits)
    );
    assert!(steps(&process) >= 10 && lost > 0);
    let said = |text: &str| outcome.reports().iter().filter(|line| line.contains(text)).count();
    assert_eq!([said(&format!("{lost} unwritten events")), said("stopped early")], [1, 1], "{outcome}");
}

mod any_device {
    use super::*;

    #[test]
    fn a_crash_and_an_exit_without_handlers_lose_nothing() {
        Needs::any_device().declare();
        for (ending, status, note) in [
            ("_exit", Status::Code(4), "ended by _exit or exec, with nothing in flight"),
            ("crash", Status::Signal(libc::SIGSEGV as u8), "died of signal 11, with nothing in flight"),
        ] {
            let outcome = case(&[ending]);
            let process = only_process(&outcome);
            assert_eq!((steps(&process), process.ending, process.status), (5, Ending::Abrupt, Some(status)));
            assert!(outcome.reports()[1].ends_with(note), "{outcome}");
        }
    }

    #[test]
    fn an_untraced_queue_is_counted_once_whether_its_process_exits_or_is_killed() {
        Needs::any_device().declare();
        let program = Program::new("tracer/queues.c").build(Runtime::Rocm7);
        for (scenario, ending) in
            [("direct_write_index", Ending::Finished), ("direct_write_index_then_die", Ending::Abrupt)]
        {
            let outcome = traced().arg(&program).arg(scenario).arg(code_object("tracer/kernels.cl")).finish();
            let process = only_process(&outcome);
            assert_eq!((process.ending, process.losses.untraced_queues), (ending, 1), "{outcome}");
        }
    }

    #[test]
    fn a_handler_that_raises_its_signal_again_runs_once_and_the_capture_is_whole() {
        Needs::any_device().declare();
        for (signal, marks) in [(libc::SIGINT, 1), (libc::SIGABRT, 0)] {
            let outcome = case(&["handled", &signal.to_string()]);
            assert_eq!((outcome.status.signal(), outcome.stdout.as_str()), (Some(signal), "handled\n"));
            let process = only_process(&outcome);
            assert_eq!((steps(&process), process.counts.markers), (5, marks));
        }
    }

    #[test]
    fn a_sampling_timer_costs_no_record() {
        Needs::any_device().declare();
        let outcome = case(&["sampled", "5000"]);
        assert_eq!((outcome.status.code(), outcome.reports().len()), (Some(0), 1), "{outcome}");
        assert_eq!(steps(&only_process(&outcome)).to_string(), outcome.stdout.trim());
    }

    #[test]
    fn a_file_that_cannot_grow_stops_the_capture_with_every_lost_event_counted() {
        Needs::any_device().declare();
        assert_unharmed_and_counted(&case(&["file-size", "5000"]), 5000, libc::EFBIG);
        assert_unharmed_and_counted(&case(&["no-descriptors", "5000"]), 5000, libc::EMFILE);
    }

    #[test]
    fn a_program_that_closes_and_reuses_every_descriptor_is_still_traced_and_its_files_are_untouched() {
        Needs::any_device().declare();
        let outcome = case(&["reuse-descriptors", "20000"]);
        assert!(outcome.status.success(), "{outcome}");
        assert_eq!(only_process(&outcome).counts.markers, 20_001);
    }

    #[test]
    fn a_process_that_cannot_create_its_file_runs_on_and_says_what_it_lost() {
        Needs::any_device().declare();
        let script = r#"rm -r capture; "$0" steps 3"#;
        let outcome = traced().args(["sh", "-c", script]).arg(work(Runtime::Rocm7)).succeed();
        let [refused, lost, summary] = outcome.reports()[..] else { panic!("{outcome}") };
        assert!(
            refused.contains("is not traced: cannot write to") && lost.contains("lost 7 events"),
            "{outcome}"
        );
        assert!(summary.starts_with("the trace is lost"), "{outcome}");
    }
}

mod vgpu_only {
    use super::*;

    const ENDLESS: [&str; 2] = ["--kernel-ns", "endless=1000000000000"];

    fn in_flight(process: &Process) -> Vec<String> {
        let name = |event| match event {
            Event::Call(call) => process.function(call.function).name.clone(),
            Event::Dispatch(it) => String::from_utf8_lossy(&process.kernel(it.kernel).name).into_owned(),
            other => format!("{other:?}"),
        };
        process.events().unwrap().filter(Event::in_flight).map(name).collect()
    }

    #[test]
    fn a_hang_shows_its_kernel_and_its_call_while_it_lasts_and_after_the_kill() {
        let folder = tempfile::tempdir().unwrap();
        let run =
            Run::new(stage().wavetap()).args(["run", "-o"]).arg(folder.path()).arg(work(Runtime::Rocm7));
        let mut command = run.arg("hang").vgpu_flags(ENDLESS).command();
        let child = command.stderr(Stdio::piped()).spawn().unwrap();

        let hung = |process: &Process| in_flight(process) == ["endless.kd", "hipStreamSynchronize"];
        let deadline = Instant::now() + Duration::from_secs(60);
        let mut seen = None;
        while seen.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(20));
            seen = Capture::open(folder.path())
                .ok()
                .and_then(|capture| capture.processes.into_iter().find(hung));
        }
        assert!(Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap().success());
        let summary = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(seen.map(|process| process.ending), Some(Ending::Running), "{summary}");

        let process = &Capture::open(folder.path()).unwrap().processes[0];
        assert!(hung(process) && steps(process) == 3 && process.ending == Ending::Abrupt);
        let [.., fate, kernel, call] = summary.lines().collect::<Vec<_>>()[..] else { panic!("{summary}") };
        assert!(fate.ends_with("(work) died of signal 15, with these in flight:"), "{summary}");
        assert!(kernel.starts_with("  kernel endless on GPU 0") && call.starts_with("  call hipStreamSync"));
    }

    #[test]
    fn an_exit_with_work_outstanding_keeps_what_both_gpus_finished() {
        let outcome =
            traced().arg(work(Runtime::Rocm7)).arg("outstanding").gpus(2).vgpu_flags(ENDLESS).succeed();
        let process = only_process(&outcome);
        let devices: Vec<_> =
            dispatches(&process, "step").iter().map(|it| process.agent(it.agent).hip_device).collect();
        assert_eq!((devices, steps(&process)), ([0, 0, 1, 1, 1].map(Some).into(), 5));
        assert_eq!((in_flight(&process), process.ending), (vec!["endless.kd".into()], Ending::Finished));
    }
}
