//! Attaches that can't work say why and what to do, and leave their target alone.

use std::fs;

use wavetap_tests::{Program, Run, Runtime, stage};

use super::steered;
use super::target::{Live, assert_refused, eventually, standby};

const FIX: &str = "start it with `wavetap run --standby -- CMD`";

#[test]
fn a_hip_program_that_is_not_on_standby_is_refused_and_runs_on() {
    let mut target = Live::start(Run::new(steered(Runtime::Rocm7)));
    target.obey("step");
    assert_refused(target.pid(), &["it is not on standby", FIX]);
    target.obey("step");
    target.succeed();
}

#[test]
fn a_process_without_hip_is_refused_whether_it_is_on_standby_or_not() {
    let plain = (Run::on_host("cat"), &["neither HIP nor HSA", FIX][..]);
    for (run, words) in
        [plain, (standby(stage().wavetap()).arg("cat"), &["has not started HIP", "attach again"])]
    {
        let mut target = Live::start(run);
        target.obey("done");
        assert_refused(target.pid(), words);
        target.succeed();
    }
}

#[test]
fn a_launcher_is_refused_with_the_pid_of_its_process_that_is_on_standby() {
    let script = r#"sh -c 'echo $$; exec "$0"' "$0"; exit"#;
    let mut target =
        Live::start(standby(stage().wavetap()).args(["sh", "-c", script]).arg(steered(Runtime::Rocm7)));
    let child = target.line();
    target.obey("step");
    assert_refused(target.pid(), &[&format!("descendants that are: {child}\n")]);
    target.succeed();
}

#[test]
fn a_process_that_ends_before_anything_is_recorded_is_an_error() {
    let mut target = Live::start(standby(stage().wavetap()).arg(steered(Runtime::Rocm7)));
    target.obey("step");
    let scratch = tempfile::tempdir().unwrap();
    let mut attached = target.attach(scratch.path());
    target.signal(libc::SIGKILL);
    assert_eq!(attached.wait().code(), Some(2));
    assert!(attached.line().contains("it ended before anything was recorded; trace it from its start"));

    let is_zombie = || fs::read_to_string(format!("/proc/{}/stat", target.pid())).unwrap().contains(") Z ");
    eventually("the process was a zombie", || is_zombie().then_some(()));
    assert_refused(target.pid(), &["it has ended"]);
    // Linux never gives out so high a pid.
    assert_refused(1 << 23, &["there is no such process"]);
}

#[test]
fn a_process_of_another_version_is_refused_and_is_sent_nothing() {
    let target = Live::start(Run::on_host(Program::new("control/other_version.c").build(Runtime::Rocm5_2)));
    assert_eq!(target.line(), "done");
    assert_refused(target.pid(), &["another version of wavetap (protocol 99, format 7;", "restart it"]);
    target.succeed();
}

#[test]
fn a_program_that_takes_the_standby_sockets_number_keeps_it() {
    let mut target = Live::start(standby(stage().wavetap()).arg(steered(Runtime::Rocm7)));
    target.obey("step take-over");
    assert_refused(target.pid(), &["it has closed its standby socket"]);
    target.obey("step");
    target.succeed();
}
