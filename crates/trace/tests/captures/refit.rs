//! GPU times are made again from their ticks and the samples, and hosts are put on one clock.

use std::path::{Path, PathBuf};

use wavetap_trace::settings::Settings;
use wavetap_trace::write::Writer;
use wavetap_trace::{Anchor, Builder, Capture, Event, GpuTime, Identity, Sample, record};

use crate::{events, only_process};

const MS: u64 = 1_000_000;
const KERNEL_NS: u64 = 10_000;
/// What every live time is late by, and its bound.
const LIVE_ERROR_NS: u64 = 3_000;
const RELAYED: u64 = record::MAY_HAVE_WAITED | record::MAY_BE_AWAITED;

/// Two GPUs at 100 MHz, whose counters are a second apart.
fn tick(gpu: u64, time_ns: u64) -> u64 {
    (time_ns + gpu * 1_000 * MS) / 10
}

/// The samples of GPU 1 make it seem 400 ns late, and those of GPU 2 as much early. Each kernel starts
/// as the one before it ends, on the other GPU.
fn write(folder: &Path, kernels: u64, sampled: bool, signals: u64) -> Writer {
    let identity = Identity { pid: 7, host: "node".into(), ..Identity::default() };
    let writer = Writer::create(&Settings::new(folder.into()), &identity).unwrap();
    for time_ns in (1..50).map(|round| round * 4 * MS).filter(|_| sampled) {
        for (gpu, before_ns) in [(1, time_ns - 100), (2, time_ns - 900)] {
            writer.sample(
                gpu,
                100_000_000,
                Sample { before_ns, tick: tick(gpu, time_ns), after_ns: before_ns + 1_000 },
            );
        }
    }
    let (mut launches, mut harvest) = (writer.lane(1), writer.lane(2));
    for id in 0..kernels {
        let (gpu, end_ns) = (1 + id % 2, true_start_ns(id) + KERNEL_NS);
        launches.push(90 * MS + id, id, record::Dispatch { agent: gpu, queue: gpu, ..Default::default() });
        let end = record::DispatchEnd {
            duration_ns: KERNEL_NS,
            error_ns: LIVE_ERROR_NS,
            untimed: 0,
            end_tick: tick(gpu, end_ns),
            ticks: KERNEL_NS / 10,
            unseen_ns: MS,
            signals,
        };
        harvest.push(end_ns + LIVE_ERROR_NS, id, end);
    }
    writer
}

fn true_start_ns(id: u64) -> u64 {
    100 * MS + id * KERNEL_NS
}

fn times(folder: &Path) -> Vec<GpuTime> {
    let process = only_process(folder);
    assert_eq!(process.damage, []);
    let time = |event: Event| match event {
        Event::Dispatch(dispatch) => {
            let time = dispatch.outcome.time().unwrap();
            assert!(time.start_ns.abs_diff(true_start_ns(dispatch.id)) <= time.error_ns, "{dispatch:?}");
            assert!(time.end_ns <= process.end_ns);
            Some(time)
        }
        _ => None,
    };
    events(&process).into_iter().filter_map(time).collect()
}

/// Leaves the process unfinished, as a kill does.
fn killed(kernels: u64, sampled: bool, signals: u64) -> Vec<GpuTime> {
    let folder = tempfile::tempdir().unwrap();
    drop(write(folder.path(), kernels, sampled, signals));
    times(folder.path())
}

#[test]
fn a_killed_process_is_refitted_and_its_ticks_come_through_many_chunks() {
    let times = killed(6_000, true, record::MAY_HAVE_WAITED);
    assert_eq!(times.len(), 6_000);
    for (id, time) in (0..).zip(times) {
        let seeming_ns = true_start_ns(id).wrapping_add_signed([400, -400][id as usize % 2]);
        assert_eq!((time.start_ns, time.end_ns), (seeming_ns, seeming_ns + KERNEL_NS));
        assert!(time.error_ns < 1_200, "{time:?}");
    }
}

#[test]
fn work_that_may_have_waited_for_another_gpu_is_put_after_it() {
    check_in_order(&killed(1_000, true, RELAYED));
}

fn check_in_order(times: &[GpuTime]) {
    assert!(times.windows(2).all(|pair| pair[0].end_ns <= pair[1].start_ns));
    assert!(
        times
            .iter()
            .all(|time| (time.end_ns - time.start_ns).abs_diff(KERNEL_NS) <= 10 && time.error_ns < 2_000)
    );
}

#[test]
fn without_samples_the_live_times_and_bounds_stay() {
    let start_ns = true_start_ns(0) + LIVE_ERROR_NS;
    assert_eq!(
        killed(1, false, 0),
        [GpuTime { start_ns, end_ns: start_ns + KERNEL_NS, error_ns: LIVE_ERROR_NS }]
    );
}

fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/version-1-ticks")
}

#[test]
fn the_sample_with_ticks_is_refitted() {
    let times = times(&sample());
    assert_eq!(times.len(), 4);
    check_in_order(&times);

    let events = events(&only_process(&sample()));
    let [_, _, _, _, Event::Copy(copy)] = events[..] else { panic!("{events:?}") };
    let time = copy.outcome.time().unwrap();
    assert_eq!((copy.bytes, copy.origin.thread), (77, 9));
    assert_eq!((time.start_ns, time.end_ns), (COPY_END_NS - KERNEL_NS - 400, COPY_END_NS - 400));
}

const COPY_END_NS: u64 = 120 * MS;

/// One that the runtime refuses, and one of another thread that GPU 2 times.
fn write_copies(writer: &Writer) {
    let mut lane = writer.lane(3);
    let copy = record::Transfer { source: 1, destination: 2, bytes: 77, ..Default::default() };
    lane.push(110 * MS, 1, record::Transfer { bytes: 55, ..copy });
    lane.push(111 * MS, 1, record::TransferEnd { untimed: record::REFUSED, ..Default::default() });
    lane.switch(9);
    lane.push(112 * MS, 2, copy);
    let end = record::TransferEnd {
        duration_ns: KERNEL_NS,
        error_ns: LIVE_ERROR_NS,
        untimed: 0,
        end_tick: tick(2, COPY_END_NS),
        ticks: KERNEL_NS / 10,
        unseen_ns: MS,
        signals: RELAYED,
        counter: 2,
    };
    lane.push(COPY_END_NS + LIVE_ERROR_NS, 2, end);
}

#[test]
#[ignore = "writes a sample, for a version that has none"]
fn write_the_ticks_sample() {
    std::fs::create_dir(sample()).unwrap();
    let writer = write(&sample(), 4, true, RELAYED);
    write_copies(&writer);
    writer.finish(300 * MS);
}

#[test]
fn a_host_is_shifted_by_its_anchors_and_the_error_covers_a_wall_clock_that_was_set() {
    let folder = tempfile::tempdir().unwrap();
    let anchor = |boottime_ns, realtime_ns, error_ns| Anchor { boottime_ns, realtime_ns, error_ns };
    for (host, pid, anchors) in [
        ("a", 1, vec![anchor(100, 5_100, 10), anchor(900, 5_900, 20)]),
        ("b", 1, vec![anchor(100, 8_100, 3)]),
        ("b", 2, vec![anchor(200, 7_700, 4)]),
        ("c", 1, vec![]),
    ] {
        let process =
            Builder::new(folder.path(), &Identity { pid, host: host.into(), ..Identity::default() }).unwrap();
        anchors.into_iter().for_each(|anchor| process.writer().anchor(anchor));
    }
    let alignments = Capture::open(folder.path()).unwrap().alignments();
    let found: Vec<_> = alignments.iter().map(|it| (it.shift_ns, it.error_ns)).collect();
    assert_eq!(found, [(0, Some(0)), (3_000, Some(524)), (3_000, Some(524)), (0, None)]);
}
