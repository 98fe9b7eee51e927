use serde_json::Value;
use wavetap_report::{Losses, Report, SlowestRank};
use wavetap_trace::{Anchor, Call, Direction, Identity, Outcome};

use crate::scene::*;

#[test]
fn a_launch_is_split_into_call_queue_wait_and_execution() {
    let report = report(|app| app.repeat(2, |app| app.launch("_Z5saxpyPf.kd", 100 * US)));
    let [kernel] = &report.kernels[..] else { panic!("{:?}", report.kernels) };
    assert_eq!(kernel.name, "saxpy(float*)");
    assert_eq!((kernel.time.count, kernel.time.total_ns, kernel.time.p50_ns), (2, 200 * US, 100 * US));
    assert_eq!(kernel.call.unwrap().total_ns, 2 * CALL);
    let waits = (LATENCY - CALL, LATENCY + 100 * US - 2 * CALL);
    assert_eq!((kernel.queue_wait.min_ns, kernel.queue_wait.max_ns), waits);
    assert_eq!((&report.calls[0].name[..], report.calls[0].time.count), ("hipLaunchKernel", 2));
    assert_eq!((report.events, report.duration_ns), (4, LATENCY + 200 * US));
    assert_eq!(report.timestamp_error.unwrap().max_ns, ERROR);
    assert_eq!(report.warnings, [""; 0]);
}

#[test]
fn kernels_are_ranked_by_total_time_and_have_percentiles() {
    let report = report(|app| {
        app.launch("once", 5_000);
        (1..=100).for_each(|ns| app.launch("often", ns));
    });
    let time = report.kernels[0].time;
    assert_eq!(report.kernels.iter().map(|it| &it.name[..]).collect::<Vec<_>>(), ["often", "once"]);
    assert_eq!([time.min_ns, time.p50_ns, time.p90_ns, time.p99_ns, time.max_ns], [1, 50, 90, 99, 100]);
    assert!(report.text(1).to_string().contains("Kernels (the first 1 of 2)"));
}

#[test]
fn a_copy_by_a_kernel_counts_as_a_copy_with_its_calls_direction_and_bytes_once() {
    let report = report(|app| {
        let call = |bytes, direction| Call { bytes, direction, ..Call::default() };
        let origin = app.call_with("hipMemcpyAsync", Some(CALL), call(1000, Direction::HostToDevice));
        app.dma(origin, Direction::HostToDevice, 600, 30 * US);
        app.repeat(2, |app| app.kernel("__amd_rocclr_copyBuffer.kd", origin, 10 * US));
        let origin = app.call_with("hipMemcpyAsync", Some(CALL), call(64, Direction::DeviceToHost));
        app.kernel("__amd_rocclr_copyBufferAligned.kd", origin, 9 * US);
        let origin = app.call_with("hipMemsetAsync", Some(CALL), call(8, Direction::Unknown));
        app.kernel("__amd_rocclr_fillBufferAligned.kd", origin, 8 * US);
    });
    let rows = report.copies.iter().map(|it| (&it.name[..], it.time.count, it.by_kernel, it.bytes));
    let expected = [("host to device", 3, 2, 1000), ("device to host", 1, 1, 64), ("fill", 1, 1, 8)];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!(report.kernels, []);
}

#[test]
fn a_gpu_that_the_program_knows_by_another_number_has_both() {
    use wavetap_trace::{Agent, AgentKind};
    let report = report(|app| {
        app.gpus = [(3, 0), (1, 1)].map(|(index, device)| {
            app.builder.agent(Agent {
                kind: AgentKind::Gpu,
                index,
                hip_device: Some(device),
                ..Agent::default()
            })
        });
        for gpu in [0, 1] {
            app.gpu = gpu;
            app.launch("work", US);
        }
    });
    let mut names: Vec<_> = report.processes[0].gpus.iter().map(|gpu| &gpu.name).collect();
    names.sort();
    assert_eq!(names, ["GPU 1", "GPU 3 (HIP device 0)"]);
}

#[test]
fn busy_time_counts_overlaps_once_and_leaves_out_the_runtimes_start() {
    let report = report(|app| {
        app.launch("__amd_rocclr_initHeap.kd", US);
        app.now += 500 * MS;
        for (gpu, stream) in [(0, 1), (0, 2), (1, 1)] {
            (app.gpu, app.stream) = (gpu, stream);
            app.launch("work", 100 * US);
        }
    });
    let process = &report.processes[0];
    assert_eq!((process.active_ns, process.busy_ns), (108 * US, 108 * US));
    let gpus = process.gpus.iter().map(|gpu| (&gpu.name[..], gpu.busy_ns, gpu.idle_ns));
    assert_eq!(gpus.collect::<Vec<_>>(), [("GPU 0", 104 * US, 4 * US), ("GPU 1", 100 * US, 8 * US)]);
}

#[test]
fn a_range_has_the_gpu_time_enqueued_inside_it_even_if_that_ran_later() {
    let report = report(|app| {
        app.launch("outside", 10 * MS);
        app.repeat(2, |app| {
            app.range("step", 100 * US, |app| {
                app.launch("a", 7 * US);
                app.range("solve", 50 * US, |app| {
                    app.range("solve", 20 * US, |app| app.launch("b", 30 * US))
                });
            });
        });
    });
    let rows = report.ranges.iter().map(|it| (&it.name[..], it.time.total_ns, it.gpu_count, it.gpu_ns));
    assert_eq!(rows.collect::<Vec<_>>(), [("step", 200 * US, 4, 74 * US), ("solve", 140 * US, 2, 60 * US)]);
}

#[test]
fn the_slowest_rank_is_the_one_that_the_others_wait_for_whatever_their_clocks() {
    let folder = tempfile::tempdir().unwrap();
    for (rank, work) in [(0, 4 * MS), (1, 9 * MS), (2, 5 * MS), (3, 6 * MS)] {
        let start_ns = EPOCH * u64::from(rank + 1);
        let identity =
            Identity { rank: Some(rank), host: format!("n{rank}"), start_ns, ..identity(10 + rank) };
        let process = Scene::run(folder.path(), &identity, |app| {
            app.builder.writer().anchor(Anchor { boottime_ns: start_ns, realtime_ns: 1 << 60, error_ns: 1 });
            app.launch("work", work);
            app.launch("_Z21ncclDevKernel_Genericv.kd", 10 * MS - work);
        });
        process.finish();
    }
    let report = read(&folder);
    assert_eq!(
        report.slowest_rank,
        Some(SlowestRank { rank: 1, process: 1, own_ns: 9 * MS, median_ns: 5 * MS })
    );
    assert_eq!((report.duration_ns, report.host_alignment_error_ns), (LATENCY + 10 * MS, Some(2)));
    assert!(report.text(1).to_string().contains("±2 ns, if their wall clocks agree"));
    assert_eq!(report.kernels[0].time.count, 4);
}

#[test]
fn a_hang_shows_what_was_in_flight_and_every_loss() {
    let folder = tempfile::tempdir().unwrap();
    drop(Scene::run(folder.path(), &identity(7), |app| {
        for (name, outcome) in [("blank", Outcome::Untimed), ("stuck", Outcome::Unfinished)] {
            let origin = app.call("hipLaunchKernel", CALL);
            app.dispatch(name, origin, outcome);
        }
        app.call_with("hipDeviceSynchronize", None, Call::default());
        app.builder.writer().set_untraced(3, 2);
        app.builder.writer().count_unwritten(5);
    }));
    let report = read(&folder);
    let listed: Vec<_> = report.in_flight.iter().map(|it| (it.kind, &it.name[..], it.start_ns)).collect();
    assert_eq!(listed, [("kernel", "stuck", CALL), ("call", "hipDeviceSynchronize", 2 * CALL)]);
    let lost =
        Losses { untraced_dispatches: 3, untraced_queues: 2, unwritten_events: 5, ..Losses::default() };
    assert_eq!(report.losses, Losses { unfinished: 2, untimed: 1, ..lost });
    assert_eq!(report.warnings.len(), 6, "{:?}", report.warnings);
    assert!(report.text(10).to_string().contains("process 7 (app) ended by a signal, _exit or exec"));
    assert_eq!(report.kernels, []);
}

#[test]
fn a_cut_file_is_reported_with_what_is_whole_in_it() {
    let folder = capture(|app| app.repeat(5_000, |app| app.launch("work", US)));
    let path = wavetap_trace::Capture::open(&folder).unwrap().processes.remove(0).path;
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    let report = read(&folder);
    assert!((1..5_000).contains(&report.kernels[0].time.count));
    assert!(report.losses.damaged_places > 0);
    assert!(report.warnings.iter().any(|line| line.contains("is cut off")), "{:?}", report.warnings);
}

#[test]
fn an_empty_capture_says_so() {
    assert!(report(|_| {}).text(10).to_string().contains("the capture has no events"));
}

#[test]
fn names_past_the_limit_share_a_row_and_none_of_their_time_is_lost() {
    let report = report(|app| (0..10_050).for_each(|step| app.range(format!("step {step}"), US, |_| {})));
    assert_eq!(report.ranges.len(), 10_001);
    assert_eq!((&report.ranges[0].name[..], report.ranges[0].time.total_ns), ("(other names)", 50 * US));
    assert_eq!(report.warnings.len(), 1);
}

#[test]
fn no_name_can_steer_the_terminal() {
    let report = report(|app| {
        app.repeat(100, |app| {
            app.launch(b"a\x1b[2J\n\xff\xe2\x80\xae", US);
            app.now += 50 * US;
        });
    });
    let text = report.text(10).to_string();
    assert_eq!(text.matches("a\\u{1b}[2J\\n\u{fffd}\\u{202e}").count(), 3, "{text}");
    assert!(!text.contains(['\x1b', '\u{202e}']));
}

/// Has something in every field.
fn full_report() -> Report {
    let folder = tempfile::tempdir().unwrap();
    for rank in 0..2 {
        drop(Scene::run(folder.path(), &Identity { rank: Some(rank), ..identity(10 + rank) }, |app| {
            app.range("step", 5 * MS, |app| app.launch("work", MS));
            let origin = app.call("hipMemcpy", 2 * MS);
            app.dma(origin, Direction::HostToDevice, 4096, 20 * US);
            app.call_with("hipDeviceSynchronize", None, Call::default());
        }));
    }
    read(&folder)
}

#[test]
fn the_json_of_version_1_keeps_every_field_and_value() {
    fn contains(now: &Value, then: &Value) -> bool {
        match (now, then) {
            (Value::Object(now), Value::Object(then)) => {
                then.iter().all(|(key, then)| now.get(key).is_some_and(|now| contains(now, then)))
            }
            (Value::Array(now), Value::Array(then)) => {
                now.len() == then.len() && now.iter().zip(then).all(|(now, then)| contains(now, then))
            }
            _ => now == then,
        }
    }
    let now: Value = serde_json::from_str(&full_report().json()).unwrap();
    assert!(contains(&now, &serde_json::from_str(include_str!("version-1.json")).unwrap()), "{now}");
}

#[test]
fn every_field_of_the_json_is_documented() {
    let (json, manual) = (full_report().json(), include_str!("../../../../docs/report.md"));
    for key in json.lines().filter_map(|line| line.trim().strip_prefix('"')?.split_once("\":")) {
        assert!(manual.contains(&format!("`{}`", key.0)), "{}", key.0);
    }
}
