//! A file that is cut, damaged, hostile or from the future.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use proptest::prelude::*;
use tempfile::TempDir;
use wavetap_trace::record::Record;
use wavetap_trace::*;

use crate::{builder, events, only_process};

const HEADER: usize = 4096;
const CHUNK: usize = 16 << 10;
const MARKS: u64 = 2500;

/// A file of marks at the times 1, 2, 3…, in the three chunks after that of the definitions.
static WHOLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let mut process = builder(folder.path());
    let (text, path) = (process.text("ten bytes."), process.writer().path().to_owned());
    for start_ns in 1..=MARKS {
        process.add(Event::Marker(Marker { text, start_ns, ..Marker::default() }));
    }
    process.finish();
    fs::read(path).unwrap()
});

fn folder_with(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("process.wavetap");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn read(bytes: &[u8]) -> (Vec<u64>, Vec<Fault>) {
    let (folder, _) = folder_with(bytes);
    let process = only_process(folder.path());
    let events = events(&process);
    for event in &events {
        match event {
            Event::Call(call) => _ = process.function(call.function),
            Event::Dispatch(it) => _ = (process.kernel(it.kernel), process.agent(it.agent)),
            Event::Copy(it) => _ = (process.agent(it.source), process.agent(it.destination)),
            _ => {}
        }
        assert!(event.end_ns().is_none_or(|end| end >= event.start_ns()));
    }
    (
        events.iter().map(Event::start_ns).collect(),
        process.damage.into_iter().map(|damage| damage.fault).collect(),
    )
}

/// Where each mark's record ends.
fn record_ends() -> Vec<usize> {
    let ends = WHOLE.windows(10).enumerate().filter(|window| window.1 == b"ten bytes.");
    ends.map(|window| window.0 + 10).collect()
}

proptest! {
    #![proptest_config(crate::cases())]

    #[test]
    fn a_cut_file_gives_every_record_before_the_cut_and_says_that_it_is_cut(length in 1..HEADER + 4 * CHUNK) {
        let whole = record_ends().iter().filter(|&&end| end <= length).count() as u64;
        let (times, faults) = read(&WHOLE[..length]);
        prop_assert!(times.into_iter().eq(1..=whole));
        prop_assert_eq!(faults.is_empty(), whole == MARKS);
    }

    #[test]
    fn a_changed_byte_costs_its_own_chunk_and_is_reported(mark in 0..MARKS as usize, back in 1..16usize, bits in 1..=255u8) {
        let (ends, mut bytes) = (record_ends(), WHOLE.clone());
        bytes[ends[mark] - back] ^= bits;
        let chunk_of = |end: usize| (end - HEADER) / CHUNK;
        let kept = (1..).zip(&ends).filter(|other| chunk_of(*other.1) != chunk_of(ends[mark])).map(|other| other.0);
        prop_assert_eq!(read(&bytes), (kept.collect(), vec![Fault::Chunk]));
    }

    #[test]
    fn wrong_counts_in_any_header_do_no_harm(
        changes in prop::collection::vec((0..5usize, 0..13usize, prop_oneof![any::<u64>(), 0..20_000u64, Just(u64::MAX)]), 1..6),
    ) {
        let mut bytes = WHOLE.clone();
        for (part, word, value) in changes.into_iter().filter(|change| (change.0, change.1) != (0, 1)) {
            let start = part.checked_sub(1).map_or(0, |chunk| HEADER + chunk * CHUNK);
            bytes[start + word * 8..][..8].copy_from_slice(&value.to_le_bytes());
        }
        read(&bytes);
    }

    #[test]
    fn any_records_at_all_do_no_harm(
        records in prop::collection::vec((0..34u8, any::<bool>(), prop::collection::vec(prop_oneof![0..4u8, any::<u8>(), Just(255)], 2..40)), 0..300),
    ) {
        let mut body = Vec::new();
        for (kind, has_text, mut numbers) in records {
            numbers.push(1);
            body.extend([kind | u8::from(has_text) << 7, numbers.len() as u8].into_iter().chain(numbers));
            body.extend([3, 0, b'a', 0, 255].into_iter().filter(|_| has_text));
        }
        let mut bytes = WHOLE.clone();
        for chunk in [0, 2].map(|chunk| HEADER + chunk * CHUNK) {
            // Without a checksum, as a process that is killed leaves a chunk.
            bytes[chunk + 16..][..16].copy_from_slice(&(body.len() as u128).to_le_bytes());
            bytes[chunk + 32..][..body.len()].copy_from_slice(&body);
        }
        read(&bytes);
    }
}

#[test]
fn a_chunk_of_zeros_and_a_lost_header_are_reported_and_the_rest_is_kept() {
    let mut bytes = WHOLE.clone();
    bytes[..HEADER].fill(0);
    assert_eq!(read(&bytes), ((1..=MARKS).collect(), vec![Fault::Header]));
    let mut bytes = WHOLE.clone();
    bytes[HEADER + 2 * CHUNK..][..CHUNK].fill(0);
    let (times, faults) = read(&bytes);
    assert_eq!((times[0], times[times.len() - 1], faults), (1, MARKS, vec![Fault::Chunk]));
}

#[test]
fn a_newer_version_is_refused_by_its_number_and_so_is_what_is_no_capture() {
    let mut bytes = WHOLE.clone();
    bytes[8] = 2;
    let (folder, path) = folder_with(&bytes);
    let refusal = || Capture::open(folder.path()).unwrap_err().to_string();
    assert!(refusal().contains("has version 2 of the capture format"), "{}", refusal());
    assert!(matches!(Capture::open(&path), Err(Error::NotACapture(_))));
    fs::remove_file(path).unwrap();
    assert!(refusal().contains("is not a capture"), "{}", refusal());
    fs::write(folder.path().join("wavetap-capture"), "wavetap capture 3\n").unwrap();
    assert!(refusal().contains("has version 3"), "{}", refusal());
}

#[test]
fn later_kinds_and_later_fields_are_skipped_and_reported() {
    #[derive(Clone, Copy)]
    struct Later<const KIND: u8>;

    impl<const KIND: u8> Record for Later<KIND> {
        const KIND: u8 = KIND;
        type Fields = [u64; 20];

        fn fields(self) -> [u64; 20] {
            [9; 20]
        }

        fn from_fields(_: &[u64; 20]) -> Self {
            Self
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let process = builder(folder.path());
    let mut lane = process.writer().lane(7);
    lane.push_text(10, 1, Later::<100>, b"text");
    lane.push_text(20, 2, Later::<{ record::Mark::KIND }>, b"mark");
    lane.push_text(30, 3, record::Mark {}, b"next");
    let process = only_process(folder.path());
    let [Event::Marker(mark), Event::Marker(next)] = events(&process)[..] else { panic!() };
    assert_eq!((next.start_ns, next.correlation, process.text(next.text)), (30, 3, &b"next"[..]));
    assert_eq!((mark.start_ns, mark.correlation, process.text(mark.text)), (20, 2, &b"mark"[..]));
    let found: Vec<_> = process.damage.iter().map(|damage| (damage.fault.clone(), damage.count)).collect();
    assert_eq!(found, [(Fault::UnknownKind, 1), (Fault::UnknownField, 1)]);
    assert!(process.damage[0].to_string().ends_with("need a newer wavetap: 1 skipped"));
}
