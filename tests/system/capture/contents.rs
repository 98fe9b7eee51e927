//! What a capture holds.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, SystemTime};

use wavetap_tests::{Kind, Runtime, on_each_runtime};
use wavetap_trace::*;

use super::{calls, dispatches, only_process, steps, traced, work};

on_each_runtime!(vgpu_only:
    a_capture_has_calls_markers_kernels_and_copies_as_they_happened,
    a_copy_or_fill_in_three_dimensions_has_its_size_and_direction,
);

/// Of a stream that was made, the default one, and the own streams of two threads.
const STREAMS: [u32; 6] = [1, 0, 2, 2, 3, 3];

fn streams(process: &Process) -> Vec<u32> {
    ["other", "step", "own"]
        .iter()
        .flat_map(|name| dispatches(process, name))
        .map(|it| it.origin.stream)
        .collect()
}

fn a_copy_or_fill_in_three_dimensions_has_its_size_and_direction(runtime: Runtime) {
    let outcome = traced().arg(work(runtime)).arg("boxes").succeed();
    let process = only_process(&outcome);
    let details = |name| calls(&process, name).first().map(|it| (it.bytes, it.direction, it.host_memory));
    assert_eq!(details("hipMemcpy3D"), Some((32 * 3 * 2, Direction::HostToDevice, HostMemory::Pageable)));
    assert_eq!(details("hipMemcpy3DAsync"), Some((32 * 3 * 2, Direction::DeviceToHost, HostMemory::Pinned)));
    assert_eq!(details("hipMemset3D"), Some((16 * 3 * 2, Direction::Unknown, HostMemory::Unknown)));
}

fn a_capture_has_calls_markers_kernels_and_copies_as_they_happened(runtime: Runtime) {
    let run = traced().arg(work(runtime)).arg("tour").gpus(2).env("HIP_VISIBLE_DEVICES", "1");
    let before = SystemTime::now();
    let outcome = run.with_truth().succeed();
    let (process, truth) = (only_process(&outcome), outcome.truth());
    let events: Vec<_> = process.events().unwrap().collect();
    assert!(events.is_sorted_by_key(Event::start_ns) && !events.iter().any(Event::in_flight));
    assert_eq!((process.ending, process.status), (Ending::Finished, Some(Status::Code(0))));
    assert_eq!((process.identity.pid, process.identity.parent), (truth[0].pid, outcome.pid));
    assert_eq!((process.identity.program(), &process.identity.command[1][..]), (&b"work"[..], &b"tour"[..]));
    let started = process.identity.start_ns.wrapping_add(process.realtime_offset_ns());
    assert!((before..SystemTime::now()).contains(&(SystemTime::UNIX_EPOCH + Duration::from_nanos(started))));

    let details =
        |name| calls(&process, name).iter().map(|it| (it.bytes, it.direction, it.host_memory)).next_back();
    assert_eq!(details("hipMemcpy"), Some((1 << 20, Direction::HostToDevice, HostMemory::Pageable)));
    assert_eq!(details("hipMemcpyAsync"), Some((1 << 19, Direction::DeviceToHost, HostMemory::Pinned)));
    assert_eq!(details("hipMemsetD32"), Some((400, Direction::Unknown, HostMemory::Unknown)));
    assert_eq!(details("hipMalloc").map(|details| details.0), Some(1 << 20));
    const INVALID_DEVICE: u32 = 101;
    assert_eq!(calls(&process, "hipSetDevice")[0].result, INVALID_DEVICE);

    let [[side], [default]] =
        ["other", "step"].map(|name| <[_; 1]>::try_from(dispatches(&process, name)).unwrap());
    assert_eq!((side.grid, side.workgroup, side.group_segment_bytes), ([16, 12, 2], [8, 4, 2], 128));
    assert_eq!(
        [side.origin.call, default.origin.call].map(Option::unwrap),
        calls(&process, "hipLaunchKernel")[..2]
    );
    let range = |it: Dispatch| process.text(it.origin.range.unwrap().text);
    assert_eq!([range(side), range(default)], [&b"in\"ner\xff"[..], b"outer"]);
    assert_eq!(
        process.labels(),
        [Label { of: Named::Stream, id: side.origin.stream.into(), name: b"side".into() }]
    );
    assert_eq!(streams(&process), STREAMS);
    let (gpu, kernel) = (process.agent(side.agent), process.kernel(side.kernel));
    assert_eq!(
        (gpu.kind, gpu.index, gpu.hip_device, gpu.name.as_str()),
        (AgentKind::Gpu, 1, Some(0), "gfx90a")
    );
    assert!(gpu.property("cu_count") > Some(0) && kernel.sgprs > 0);
    assert!(
        process.code_objects().iter().any(|it| it.id == kernel.code_object && it.agent_handle == gpu.handle)
    );
    assert!(process.threads().contains(&Thread { id: process.identity.pid, name: b"conductor".into() }));

    let markers =
        events.iter().filter_map(|event| if let Event::Marker(it) = event { Some(it) } else { None });
    let markers: Vec<_> =
        markers.map(|it| (it.kind, process.text(it.text).len(), it.thread == process.identity.pid)).collect();
    use MarkerKind::{Free, Mark, Nested};
    assert_eq!(markers, [(Nested, 5, true), (Nested, 7, true), (Free, 11, true), (Mark, 10_000, false)]);

    // The kernels without a name are ROCr's own, on queues that no tool is shown.
    for row in truth.iter().filter(|row| row.kind == Kind::Copy || row.name.ends_with(".kd")) {
        let agrees = |event: &Event| {
            let (origin, outcome) = match event {
                Event::Dispatch(it) if process.kernel(it.kernel).object == row.detail => {
                    (it.origin, it.outcome)
                }
                Event::Copy(it) if row.kind == Kind::Copy && it.bytes == row.detail => {
                    (it.origin, it.outcome)
                }
                _ => return false,
            };
            let time = outcome.time().unwrap();
            let [start, end] = [row.start_ns.abs_diff(time.start_ns), row.end_ns.abs_diff(time.end_ns)];
            // A copy's ticks are written by packets of their own, before it and after it.
            let encloses =
                time.start_ns <= row.start_ns + time.error_ns && row.end_ns <= time.end_ns + time.error_ns;
            origin.call.is_some()
                && if row.kind == Kind::Copy { encloses } else { start.max(end) <= time.error_ns }
        };
        assert!(events.iter().any(agrees), "{row:?}\n{events:?}");
    }
}

mod vgpu_only {
    use super::*;

    fn domains(flags: &[&str]) -> (BTreeSet<Domain>, Counts) {
        let outcome = traced().args(flags).arg(work(Runtime::Rocm7)).arg("tour").succeed();
        let process = only_process(&outcome);
        assert_eq!(streams(&process), STREAMS);
        (process.functions().iter().map(|function| function.domain).collect(), process.counts)
    }

    #[test]
    fn flags_add_to_what_is_traced_and_take_from_it() {
        let (domains_of_all, all) = domains(&["--trace", "hsa,hip-compiler", "--trace=allocation"]);
        use Domain::*;
        assert_eq!(domains_of_all, [HipRuntime, HipCompiler, HsaCore, HsaAmdExt, MarkerName].into());
        assert!(all.allocations >= 3 && all.markers == 4, "{all:?}");

        let (none, kernels) = domains(&["--skip", "hip,marker,copy"]);
        assert_eq!((none, kernels), ([].into(), Counts { dispatches: all.dispatches, ..Counts::default() }));
    }

    #[test]
    fn a_dispatch_with_its_call_takes_at_most_64_bytes() {
        let outcome = traced().arg(work(Runtime::Rocm7)).args(["steps", "20000"]).kernel_ns(1000).succeed();
        let process = only_process(&outcome);
        assert_eq!(steps(&process), 20_000);
        let bytes = fs::metadata(&process.path).unwrap().len();
        assert!(bytes <= 64 * 20_000, "{bytes}");
    }

    #[test]
    fn the_flight_recorder_keeps_the_latest_events_with_their_names_and_counts_the_rest() {
        let run = traced().args(["--last", "128K"]).arg(work(Runtime::Rocm7)).args(["steps", "20000"]);
        let outcome = run.kernel_ns(1000).succeed();
        let process = only_process(&outcome);
        assert!(fs::metadata(&process.path).unwrap().len() <= (128 + 64) << 10);

        let mut kept = dispatches(&process, "step");
        kept.retain(|it| Some(it.origin.enqueue_ns) > process.horizon_ns);
        assert!(kept.len() > 1000 && kept.iter().map(|it| it.id).eq(20_001 - kept.len() as u64..=20_000));
        assert_eq!(process.counts.unfinished_dispatches + process.counts.unfinished_calls, 0);
        let (waits, lost) = (20_000 / 256 + 1, process.losses.overwritten_events);
        assert_eq!(process.counts.events() + lost, 2 * 20_000 + waits);
        assert!(outcome.reports()[1].starts_with(&format!("{lost} overwritten events")), "{outcome}");
    }
}

on_each_runtime!(vgpu_only: a_copy_that_the_runtime_refuses_is_no_event);

/// HIP 7 gives the second copy to the engine of the first, which ROCr refuses on an MI200.
fn a_copy_that_the_runtime_refuses_is_no_event(runtime: Runtime) {
    let outcome = traced().arg(work(runtime)).arg("there-and-back").gpus(1).with_truth().succeed();
    let process = only_process(&outcome);
    let copies = process.events().unwrap().filter(|event| matches!(event, Event::Copy(_))).count();
    assert_eq!(copies, outcome.truth().iter().filter(|row| row.kind == Kind::Copy).count(), "{outcome}");
    assert!(!outcome.stderr.contains("unfinished"), "{outcome}");
}
