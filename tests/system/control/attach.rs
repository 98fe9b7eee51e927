//! `wavetap run --standby` and `wavetap attach`, where the attach works.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use std::{fs, thread};

use wavetap_tests::{Run, Runtime, on_each_runtime, stage};
use wavetap_trace::Ending;

use super::target::{Live, assert_refused, eventually, standby};
use super::{launches, steered, whole};

on_each_runtime!(any_device: each_attach_is_a_whole_capture_of_its_own);

fn target(runtime: Runtime) -> Live {
    let mut target = Live::start(standby(stage().wavetap()).arg(steered(runtime)));
    target.obey("stream step");
    target
}

fn each_attach_is_a_whole_capture_of_its_own(runtime: Runtime) {
    let (mut target, scratch) = (target(runtime), tempfile::tempdir().unwrap());
    let folders = ["a", "b", "c"].map(|name| scratch.path().join(name));
    for folder in &folders {
        let attached = target.attach(folder);
        // Nobody waits for the last launch.
        target.obey("step launch");
        let summary = attached.interrupt();
        assert!(summary.contains("void physics::advance<1>(float*)"), "{summary}");
        target.obey("step");
    }
    for (folder, first) in folders.iter().zip([2, 5, 8]) {
        let process = whole(folder);
        assert_eq!(launches(&process), [first, first + 1]);
        assert_eq!((process.ending, process.identity.pid), (Ending::Finished, target.pid()));
        assert!(process.left_out.attached && process.counts.calls > 0);
        assert!(process.labels().iter().any(|label| label.name == b"named early"));
        let modes =
            [folder, &process.path].map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777);
        assert_eq!(modes, [0o700, 0o600]);
    }
    assert_eq!(whole(target.attach_briefly().dir().join("capture")).counts.events(), 0);
    target.succeed();
}

#[test]
fn a_killed_attach_stops_the_recording_and_the_process_lets_go_of_its_file() {
    let (mut target, scratch) = (target(Runtime::Rocm7), tempfile::tempdir().unwrap());
    let attached = target.attach(scratch.path());
    target.obey("step");
    assert_refused(target.pid(), &["another `wavetap attach` is tracing it"]);
    let (maps, file) = (format!("/proc/{}/maps", target.pid()), whole(scratch.path()).path);
    let is_mapped = || fs::read_to_string(&maps).unwrap().contains(file.to_str().unwrap());
    assert!(is_mapped());
    drop(attached);
    eventually("the file was let go", || (!is_mapped()).then_some(()));

    let bytes = fs::read(&file).unwrap();
    target.obey("step");
    target.attach_briefly();
    target.succeed();
    assert!(fs::read(&file).unwrap() == bytes);
    let process = whole(scratch.path());
    assert_eq!((launches(&process), process.ending), (vec![2], Ending::Finished));
}

#[test]
fn attaches_to_a_busy_process_get_every_launch_between_their_first_and_last() {
    let mut target = target(Runtime::Rocm7);
    (0..4).for_each(|_| target.tell("loop"));
    let (mut recorded, mut attaches) = (0, 0);
    while recorded == 0 || attaches < 8 {
        let numbers = launches(&whole(target.attach_briefly().dir().join("capture")));
        assert!(numbers.windows(2).all(|pair| pair[0] + 1 == pair[1]), "{numbers:?}");
        (recorded, attaches) = (recorded + numbers.len(), attaches + 1);
        assert!(attaches < 50);
    }
    target.succeed();
}

#[test]
fn an_attach_ends_with_its_process_however_that_ends() {
    // After "fork" the process leaves by `_exit`, and a child of it lives on.
    for (word, ending) in [("exit", Ending::Finished), ("fork", Ending::Abrupt)] {
        let (mut target, scratch) = (target(Runtime::Rocm7), tempfile::tempdir().unwrap());
        let attached = target.attach(scratch.path());
        target.obey("step");
        target.tell(word);
        assert!(attached.succeed().contains("ended during the attach"));
        assert!(target.wait().success());
        let process = whole(scratch.path());
        assert_eq!((launches(&process), process.ending), (vec![2], ending));
    }
}

#[test]
fn a_child_that_is_forked_before_the_gpu_is_used_is_on_standby_too() {
    let mut parent = Live::start(standby(stage().wavetap()).arg(steered(Runtime::Rocm7)));
    parent.tell("hand-over");
    let (child, _) = (parent.line().parse().unwrap(), parent.line());
    parent.obey("step");
    let scratch = tempfile::tempdir().unwrap();
    let attached = Live::attach_to(child, scratch.path());
    parent.obey("step");
    attached.interrupt();
    let process = whole(scratch.path());
    assert_eq!((process.identity.pid, launches(&process)), (child, vec![2]));
    parent.succeed();
}

#[test]
fn a_process_whose_install_has_been_replaced_is_traced_by_what_it_has_loaded() {
    let scratch = tempfile::tempdir().unwrap();
    let (prefix, folder) = (scratch.path().join("other"), scratch.path().join("capture"));
    fs::create_dir(&prefix).unwrap();
    Run::on_host("cp")
        .arg("-a")
        .args(["bin", "lib"].map(|it| stage().prefix().join(it)))
        .arg(&prefix)
        .succeed();
    let mut target = Live::start(standby(prefix.join("bin/wavetap")).arg(steered(Runtime::Rocm7)));
    target.obey("step");
    for name in ["libwavetap_capture.so", "librocprofiler-sdk.so.1"] {
        fs::remove_file(prefix.join("lib").join(name)).unwrap();
        fs::write(prefix.join("lib").join(name), "another build").unwrap();
    }
    let attached = target.attach(&folder);
    target.obey("step");
    attached.interrupt();
    assert_eq!(launches(&whole(folder)), [2]);
    target.succeed();
}

#[test]
fn an_idle_process_on_standby_has_no_thread_of_ours_that_wakes() {
    let mut target = target(Runtime::Rocm7);
    target.attach_briefly();
    target.obey("step");
    let tasks = format!("/proc/{}/task", target.pid());
    let wake_ups = || {
        let statuses =
            fs::read_dir(&tasks).unwrap().map(|task| fs::read_to_string(task.unwrap().path().join("status")));
        let ours =
            statuses.flatten().filter(|it| it.starts_with("Name:\twavetap-") && !it.contains("wavetap-vgpu"));
        let telling =
            |line: &&str| ["Name", "State", "voluntary"].iter().any(|start| line.starts_with(start));
        ours.map(|status| status.lines().filter(telling).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    // It may take them a moment to fall asleep. One that polls never gives two equal counts.
    let threads = eventually("our threads slept", || {
        let before = wake_ups();
        thread::sleep(Duration::from_millis(1100));
        (before == wake_ups() && before.iter().all(|thread| thread.contains("sleeping"))).then_some(before)
    });
    assert!(threads.iter().any(|thread| thread.contains("wavetap-standby")), "{threads:?}");
    assert!(!threads.iter().any(|thread| thread.contains("wavetap-attach")), "{threads:?}");
    target.succeed();
}
