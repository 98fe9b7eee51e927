//! The commands themselves, on a machine that is short of something.

use tempfile::TempDir;
use wavetap_tests::{Outcome, Run, stage};
use wavetap_trace::{Builder, Event, Identity, Marker};

use super::trial::OWN_MOUNTS;

/// `$0` is the command, and `$1` a capture.
fn shell(script: &str) -> Outcome {
    let capture = capture();
    let run = Run::on_host(OWN_MOUNTS[0]).args(&OWN_MOUNTS[1..]).args(["sh", "-c", script]);
    run.arg(stage().wavetap()).arg(capture.path()).finish()
}

fn capture() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut process = Builder::new(folder.path(), &Identity::default()).unwrap();
    for start_ns in 1..2000 {
        let text = process.text(format!("mark {}", start_ns * 0x9e37_79b9));
        process.add(Event::Marker(Marker { text, start_ns, ..Marker::default() }));
    }
    process.finish();
    folder
}

#[test]
fn a_full_or_read_only_disk_is_named_and_what_was_there_stays() {
    let exports =
        ["csv", "json", "perfetto", "sqlite", "parquet"].map(|it| format!("export -f {it} -o disk"));
    for command in exports.into_iter().chain(["report --html disk/old".into()]) {
        for (access, causes) in [("rw", &["no space left", "disk is full"][..]), ("ro", &["read-only"])] {
            let outcome = shell(&format!(
                r#"mkdir disk && mount -t tmpfs -o size=12k none disk && echo old >disk/old &&
                mount --bind -o {access} disk disk && "$0" {command} "$1"; echo $?; find disk -type f; cat disk/old"#
            ));
            let [line] = outcome.reports()[..] else { panic!("{outcome}") };
            let is_named = causes.iter().any(|cause| line.to_lowercase().contains(cause));
            assert!(is_named && line.contains(" disk"), "{outcome}");
            assert_eq!(outcome.stdout, "2\ndisk/old\nold\n", "{outcome}");
        }
    }
}

#[test]
fn a_report_that_standard_output_refuses_is_an_error() {
    let outcome = shell(r#""$0" report "$1" >/dev/full"#);
    assert_eq!(outcome.status.code(), Some(2));
    assert!(matches!(outcome.reports()[..], [line] if line.contains("No space left")), "{outcome}");
}

#[test]
fn a_standard_error_that_takes_nothing_changes_no_exit_status() {
    let outcome = shell(
        r#""$0" export "$1" -f json -o out 2>/dev/full; a=$?; "$0" report absent 2>/dev/full; b=$?
        (ulimit -f 0; exec "$0" run -- sh -c 'exit 7' 2>log); c=$?
        head -c 4096 /dev/zero >log; (ulimit -f 1; exec "$0" run -- sh -c 'exit 7' 2>>log); echo $a $b $c $?"#,
    );
    assert_eq!(outcome.stdout, "0 2 7 7\n", "{outcome}");
}

#[test]
fn a_standard_stream_that_is_closed_is_closed_for_the_command_too() {
    for flags in ["", "--standby"] {
        let look = "for fd in 0 1 2; do test ! -e /proc/$$/fd/$fd || echo $fd; done";
        let outcome = shell(&format!(r#""$0" run {flags} -- sh -c '{look}' <&- 2>&-"#));
        assert_eq!(outcome.stdout, "1\n", "{outcome}");
    }
}

#[test]
fn with_no_room_for_a_temporary_folder_the_command_runs_with_its_signals_as_they_were() {
    let outcome = shell(
        r#"mkdir disk && mount -t tmpfs -o ro none disk && grep SigBlk /proc/self/status &&
        TMPDIR=disk "$0" run grep SigBlk /proc/self/status && "$0" run -o disk grep SigBlk /proc/self/status"#,
    );
    let masks: Vec<_> = outcome.stdout.lines().collect();
    assert_eq!(masks, [masks[0]; 3], "{outcome}");
    let is_clear = |line: &str| line.starts_with("the command runs untraced") && line.contains("Read-only");
    assert!(matches!(outcome.reports()[..], [a, b] if is_clear(a) && is_clear(b)), "{outcome}");
}

#[test]
fn without_proc_exports_and_reports_are_written_and_an_attach_says_what_it_lacks() {
    let outcome = shell(
        r#"mount -t tmpfs none /proc && "$0" export "$1" -f perfetto -o out && "$0" report "$1" --html out/page >text
        ls -A out; "$0" attach $$ -o capture"#,
    );
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(2), "page\nresults.pftrace\n"), "{outcome}");
    assert!(outcome.stderr.ends_with("/proc, which is not mounted\n"), "{outcome}");
}
