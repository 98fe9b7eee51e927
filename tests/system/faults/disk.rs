//! A capture's disk is full or read-only, or its files are taken away.

mod vgpu_only {
    use wavetap_tests::Runtime::Rocm7;
    use wavetap_trace::Fault as Damage;

    use crate::faults::trial::Client::{Capture, Roctracer, Tool};
    use crate::faults::trial::{Fault, Traced};

    const SMALL_DISK: &str = "mount -t tmpfs -o size=1m none disk";
    const DISPLACED: &str = "was removed, renamed or truncated under process";
    const EMPTY: &str = "is empty: its process could not write to it";

    #[track_caller]
    fn captured(fault: Fault) -> Traced {
        let traced = fault.on(Rocm7).under(Capture);
        assert_eq!(traced.outcome.status.code(), Some(3), "{}", traced.outcome);
        traced
    }

    #[test]
    fn a_disk_that_takes_no_capture_gets_one_line_and_the_command_runs_untraced() {
        for (script, cause) in [
            ("mount -t tmpfs -o size=4k none disk; echo >disk/filler", "No space left on device"),
            ("mount -t tmpfs -o ro none disk", "Read-only file system"),
        ] {
            let traced = captured(Fault::before(script)).says(&[cause]);
            assert!(traced.outcome.stderr.starts_with("wavetap: the command runs untraced: "));
            assert!(wavetap_trace::Capture::open(traced.outcome.dir().join("kept/capture")).is_err());
        }
    }

    #[test]
    fn a_process_with_no_room_for_its_file_is_missed_by_every_reader() {
        let traced = captured(Fault::before("mount -t tmpfs -o size=4k none disk"));
        let capture = traced.says(&["No space left on device", EMPTY]).counts_its_losses().capture();
        assert_eq!(capture.damage().map(|it| &it.fault).collect::<Vec<_>>(), [&Damage::Empty]);
    }

    #[test]
    fn a_disk_that_fills_or_turns_read_only_stops_the_capture_with_every_loss_counted() {
        for (script, cause) in [
            ("! cat /dev/zero >disk/filler 2>/dev/null", "stopped early: No space left on device"),
            ("mount --bind -o ro disk disk", "stopped early: Read-only file system"),
        ] {
            let traced = captured(Fault::before(SMALL_DISK).then(script)).says(&[cause]).counts_its_losses();
            assert!(traced.delivered() > 300);
        }
    }

    #[test]
    fn a_limit_on_file_sizes_raises_no_signal_under_any_client() {
        let trial = Fault::midway("limit_file_size").with_only_marks().on(Rocm7);
        trial.under(Capture).says(&["stopped early: File too large"]).counts_its_losses();
        trial.under(Tool).says(&[]).loses_nothing();
        trial.under(Roctracer).says(&[]).loses_nothing();
    }

    #[test]
    fn a_file_or_folder_that_is_removed_is_reported() {
        captured(Fault::default().then("rm -f disk/capture/*.wavetap")).says(&[DISPLACED, EMPTY]);
        captured(Fault::default().then("rm -rf disk/capture")).says(&[DISPLACED, "the trace is lost"]);
    }

    #[test]
    fn on_request_a_program_outlives_the_truncation_of_its_file() {
        let guarded = Fault { flags: &["--catch-sigbus"], ..Fault::default() };
        let emptied = guarded.clone().then("find disk -name '*.wavetap' -exec truncate -s 0 {} +");
        captured(emptied).says(&[DISPLACED, EMPTY]);
        let cut = captured(guarded.then("find disk -name '*.wavetap' -exec truncate -s 20K {} +"));
        assert!(cut.capture().damage().any(|it| it.fault == Damage::Cut));
        assert!(cut.outcome.stderr.contains(DISPLACED), "{}", cut.outcome);
    }

    #[test]
    fn the_programs_own_sigbus_ends_it_all_the_same() {
        let trial = Fault { flags: &["--catch-sigbus"], ..Fault::midway("fault_in_own_file") }.on(Rocm7);
        assert_eq!(trial.under(Capture).outcome.status.code(), Some(128 + libc::SIGBUS));
    }
}
