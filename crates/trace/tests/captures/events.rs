//! Events come whole and in order, however their records are spread.

use std::thread;

use proptest::prelude::*;
use wavetap_trace::settings::Settings;
use wavetap_trace::write::Writer;
use wavetap_trace::*;

use crate::{builder, events, only_process};

proptest! {
    #![proptest_config(crate::cases())]

    #[test]
    fn launches_of_many_threads_come_in_order_and_joined_to_their_calls(
        launches in prop::collection::vec((1..5u32, 1..50u64, 0..5000u64, 0..500u64), 1..800),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let mut process = builder(folder.path());
        let (function, kernel) = (process.function(Domain::HipRuntime, "f"), process.kernel(Kernel::default()));
        let (mut now, mut expected) = (0, Vec::new());
        for (id, (thread, lasts, waits, runs)) in (1..).zip(launches) {
            let call = Call { function, thread, correlation: id, start_ns: now, end_ns: Some(now + lasts), ..Call::default() };
            let origin = Origin { thread, correlation: id, enqueue_ns: now + 1, call: Some(call), ..Origin::default() };
            let outcome = Outcome::Timed(GpuTime { start_ns: now + 1 + waits, end_ns: now + 1 + waits + runs, error_ns: 0 });
            expected.extend([Event::Call(call), Event::Dispatch(Dispatch { id, kernel, origin, outcome, ..Dispatch::default() })]);
            now += lasts + 1;
        }
        expected.iter().for_each(|&event| _ = process.add(event));
        process.finish();
        expected.sort_by_key(Event::start_ns);
        prop_assert_eq!(events(&only_process(folder.path())), expected);
    }
}

#[test]
fn an_event_that_outlasts_very_many_others_still_comes_whole_and_first() {
    const MARKS: u64 = 70_000;
    let folder = tempfile::tempdir().unwrap();
    let mut process = builder(folder.path());
    let text = process.text("");
    let marker =
        |kind, start_ns, end_ns| Event::Marker(Marker { kind, text, start_ns, end_ns, ..Marker::default() });
    process.add(marker(MarkerKind::Free, 1, None));
    process.add(marker(MarkerKind::Nested, 2, Some(MARKS * 2)));
    (3..MARKS).for_each(|time| _ = process.add(marker(MarkerKind::Mark, time, Some(time))));
    process.finish();
    let process = only_process(folder.path());
    let ends: Vec<_> = events(&process).iter().map(Event::end_ns).take(3).collect();
    assert_eq!((ends, process.counts.markers), (vec![None, Some(MARKS * 2), Some(3)], MARKS - 1));
}

#[test]
fn work_is_never_shown_to_start_before_its_enqueue_even_if_its_end_is_read_first() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::create(&Settings::new(folder.path().into()), &Identity::default()).unwrap();
    writer.lane(1).push(100, 1, record::Dispatch::default());
    writer.lane(2).push(98, 1, record::DispatchEnd { duration_ns: 3, error_ns: 9, ..Default::default() });
    let [Event::Dispatch(dispatch)] = events(&only_process(folder.path()))[..] else { panic!() };
    assert_eq!(dispatch.outcome, Outcome::Timed(GpuTime { start_ns: 100, end_ns: 100, error_ns: 9 }));
}

#[test]
fn a_flight_recorder_that_is_running_reads_the_same_each_time_and_has_no_holes() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings { last_bytes: Some(128 << 10), ..Settings::new(folder.path().into()) };
    let writer = Writer::create(&settings, &Identity::default()).unwrap();
    let mut lane = writer.lane(1);
    let mut times = 1..;
    let mut mark = |count| times.by_ref().take(count).for_each(|time| lane.push(time, time, record::Mark {}));
    mark(100_000);
    let still = only_process(folder.path());
    let before = events(&still);
    assert_eq!(
        (still.ending, before.len() as u64 + still.losses.overwritten_events),
        (Ending::Running, 100_000)
    );

    thread::scope(|scope| {
        let writing = scope.spawn(|| mark(1_000_000));
        while !writing.is_finished() {
            let process = only_process(folder.path());
            let mut times: Vec<_> = events(&process).iter().map(Event::start_ns).collect();
            times.retain(|&time| Some(time) > process.horizon_ns);
            assert!(times.windows(2).all(|pair| pair[0] + 1 == pair[1]));
            assert_eq!(process.damage, []);
        }
    });
    assert_eq!(events(&still), before);
    assert!(std::fs::metadata(writer.path()).unwrap().len() <= (128 + 64 + 4) << 10);
}

#[test]
fn a_refused_copy_is_no_event_however_late_its_refusal_comes() {
    for marks_between in [0, 70_000] {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::create(&Settings::new(folder.path().into()), &Identity::default()).unwrap();
        let mut lane = writer.lane(1);
        for bytes in 1..=4 {
            lane.push(bytes, bytes, record::Transfer { bytes, ..Default::default() });
        }
        (0..marks_between).for_each(|id| lane.push_text(5, id, record::Mark {}, b"between"));
        for (id, untimed) in [(1, record::REFUSED), (2, record::REFUSED), (3, 1), (4, record::REFUSED)] {
            lane.push(6, id, record::TransferEnd { untimed, ..Default::default() });
        }
        drop(lane);
        let process = only_process(folder.path());
        let copy = |event| if let Event::Copy(it) = event { Some((it.bytes, it.outcome)) } else { None };
        assert_eq!(Vec::from_iter(events(&process).into_iter().filter_map(copy)), [(3, Outcome::Untimed)]);
        assert_eq!((process.counts.copies, process.counts.unfinished_copies), (1, 0));
    }
}
