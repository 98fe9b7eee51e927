//! `wavetap report` and `wavetap diff`, on real HIP programs. Their arithmetic is tested on made-up
//! captures in the report's crate, and doesn't depend on the runtime, so one runtime serves here.

mod vgpu_only {
    use std::ffi::OsStr;
    use std::path::PathBuf;

    use serde_json::Value;
    use wavetap_tests::{Needs, Outcome, Program, Run, Runtime, stage};

    /// Traces a case of `habits.hip`, in which the kernel `small` takes `small_ns`.
    fn trace(case: &str, variant: &str, small_ns: u64) -> Outcome {
        Needs::vgpu_only().declare();
        let roctx = stage().lib("librocprofiler-sdk-roctx.so");
        let program = Program::new("report/habits.hip").link(roctx).build(Runtime::Rocm7);
        let durations = ["tiny=0".into(), format!("small={small_ns}"), "large=1000000000".into()];
        let run = Run::new(stage().wavetap())
            .gpus(1)
            .no_execute()
            .vgpu_flags(durations.map(|it| format!("--kernel-ns={it}")));
        run.args(["run", "-o", "capture", "--"]).arg(program).args([case, variant]).succeed()
    }

    fn capture(traced: &Outcome) -> PathBuf {
        traced.dir().join("capture")
    }

    fn wavetap(subcommand: &str, first: impl AsRef<OsStr>) -> Run {
        Run::on_host(stage().wavetap()).arg(subcommand).arg(first)
    }

    fn report(traced: &Outcome) -> Value {
        serde_json::from_str(&wavetap("report", capture(traced)).arg("--json").succeed().stdout).unwrap()
    }

    /// The finding that the case has until it is repaired.
    #[track_caller]
    fn finding(case: &str, kind: &str) -> Value {
        let [wasteful, repaired] =
            ["wasteful", "repaired"].map(|variant| report(&trace(case, variant, 20_000)));
        let find =
            |report: &Value| report["findings"].as_array()?.iter().find(|it| it["kind"] == kind).cloned();
        assert_eq!(find(&repaired), None);
        assert!(repaired["kernels"][0]["time"]["count"].as_u64() > Some(0), "{repaired}");
        find(&wasteful).unwrap_or_else(|| panic!("no {kind} in {}", wasteful["findings"]))
    }

    #[test]
    fn many_tiny_kernels_are_launch_bound_until_they_are_fused() {
        assert_eq!(finding("launches", "launch_bound")["causes"][0]["name"], "tiny(char*)");
    }

    #[test]
    fn a_wait_after_each_launch_is_found_until_it_is_dropped() {
        assert_eq!(finding("waits", "needless_sync")["causes"][0]["name"], "hipDeviceSynchronize");
    }

    #[test]
    fn pageable_copies_are_found_until_the_buffer_is_pinned() {
        assert_eq!(finding("pageable", "pageable_copies")["count"], 15);
    }

    #[test]
    fn tiny_copies_are_found_until_they_are_gathered() {
        assert_eq!(finding("pieces", "tiny_copies")["count"], 499);
    }

    #[test]
    fn allocation_in_a_loop_is_found_until_it_is_hoisted() {
        assert_eq!(finding("allocations", "allocation_in_loop")["count"], 199);
    }

    #[test]
    fn idle_gaps_name_the_hosts_range_until_it_overlaps_a_kernel() {
        let gaps = finding("gaps", "idle_gaps");
        assert!(gaps["text"].as_str().unwrap().contains("in \"load\""), "{gaps}");
        assert!(gaps["cost_ns"].as_u64() >= Some(4 * 20_000_000), "{gaps}");
    }

    #[test]
    fn what_hip_copies_with_a_kernel_is_a_copy_in_json_text_and_page() {
        let traced = trace("kernel_copies", "wasteful", 20_000);
        let report = report(&traced);
        for (name, bytes) in [("device to device", 4096), ("fill", 8192)] {
            let row =
                report["copies"].as_array().unwrap().iter().find(|row| row["name"] == name).expect(name);
            assert_eq!((&row["bytes"], &row["by_kernel"]), (&bytes.into(), &1.into()), "{row}");
        }
        assert!(!report["kernels"].to_string().contains("Buffer"), "{}", report["kernels"]);

        let printed = wavetap("report", capture(&traced)).args(["--html", "page.html"]).succeed();
        for text in [&printed.stdout, &printed.file("page.html")] {
            assert!(text.contains("device to device") && text.contains("small(char*)"));
        }
        let refused = wavetap("report", capture(&traced)).args(["--html", "missing/page.html"]).finish();
        assert_eq!(refused.status.code(), Some(2));
        assert!(refused.stderr.contains("cannot write missing/page.html"), "{refused}");
    }

    #[test]
    fn diff_exits_with_3_if_a_run_failed_or_lost_work_and_not_for_a_worker_that_skipped_its_exit_handlers() {
        use wavetap_trace::{
            Builder, Dispatch, Event, GpuTime, Identity, Outcome, Status, folder, settings::Settings,
        };
        let made = |end: fn(Builder, &Settings)| {
            let place = tempfile::tempdir().unwrap();
            let identity = Identity { pid: 7, host: folder::host(), ..Identity::default() };
            let mut process = Builder::new(place.path(), &identity).unwrap();
            let outcome = Outcome::Timed(GpuTime { start_ns: 1, end_ns: 1000, error_ns: 1 });
            process.add(Event::Dispatch(Dispatch { outcome, ..Dispatch::default() }));
            end(process, &Settings::new(place.path().into()));
            place
        };
        fn ended(process: Builder, settings: &Settings, status: Status) {
            drop(process);
            folder::note_status(settings, 7, status).unwrap();
        }
        let whole = made(|process, _| process.finish());
        for (other, status) in [
            (made(|process, _| drop(process)), 0),
            (made(|process, settings| ended(process, settings, Status::Signal(9))), 3),
            (made(|process, settings| ended(process, settings, Status::Code(1))), 3),
            (made(|process, _| process.writer().count_unwritten(1)), 3),
            (made(|mut process, _| _ = process.add(Event::Dispatch(Dispatch::default()))), 3),
        ] {
            for (first, second) in [(&whole, &other), (&other, &whole)] {
                let diff = || wavetap("diff", first.path()).arg(second.path());
                let outcome = diff().finish();
                assert_eq!(outcome.status.code(), Some(status), "{outcome}");
                assert_eq!(outcome.stdout.starts_with("Incomplete"), status == 3, "{outcome}");
                diff().arg("--allow-incomplete").succeed();
            }
        }
    }

    #[test]
    fn diff_exits_with_1_for_a_slower_kernel_0_for_a_faster_and_2_for_bad_input() {
        let traced = [100_000, 300_000].map(|ns| trace("waits", "repaired", ns));
        let [quick, slow] = traced.each_ref().map(capture);
        let saved = traced[0].dir().join("saved.json");
        std::fs::write(&saved, report(&traced[0]).to_string()).unwrap();

        let slower = wavetap("diff", &saved).arg(&slow).arg("--json").finish();
        let changes = &serde_json::from_str::<Value>(&slower.stdout).unwrap()["changes"];
        let kernel = changes.as_array().unwrap().iter().find(|it| it["name"] == "small(char*)").unwrap();
        assert_eq!((slower.status.code(), kernel["verdict"].as_str()), (Some(1), Some("slower")));
        wavetap("diff", &quick).arg(&slow).args(["--threshold", "500%"]).succeed();
        assert!(wavetap("diff", &slow).arg(&quick).succeed().stdout.contains("\nFaster\n"));

        for (run, cause) in [
            (wavetap("diff", &quick).arg("missing"), "missing: No such file"),
            (wavetap("diff", &quick).arg("."), ". is not a capture"),
            (wavetap("diff", &quick).arg(&slow).arg("--threshold=nan"), "expected a percentage"),
            (wavetap("diff", &quick).arg(&slow).arg("--fail-on=ranges"), "has no ranges to compare"),
            (wavetap("report", "."), ". is not a capture"),
        ] {
            let refused = run.finish();
            assert!(refused.status.code() == Some(2) && refused.stderr.contains(cause), "{refused}");
        }
    }
}
