//! The ring behaves as a bounded queue.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavetap_ring::{Full, Reader, Writer, with_capacity};

fn push(writer: &mut Writer, record: &[u64]) -> Result<(), Full> {
    writer.try_write(record.len(), |words| words.copy_from_slice(record))
}

fn take(reader: &mut Reader, count: usize) -> Vec<Vec<u64>> {
    let mut records = reader.unread();
    let taken = records.by_ref().take(count).map(<[u64]>::to_vec).collect();
    reader.release(records.mark());
    taken
}

#[derive(Clone, Debug)]
enum Step {
    Write(Vec<u64>),
    Take(usize),
}

fn step() -> impl Strategy<Value = Step> {
    // Small numbers and all ones are what a header holds.
    let word = prop_oneof![0..8u64, Just(u64::MAX), any::<u64>()];
    prop_oneof![2 => prop::collection::vec(word, 0..20).prop_map(Step::Write), 1 => (0..6usize).prop_map(Step::Take)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn it_matches_a_queue_and_refuses_only_when_nearly_full(
        words in 0..100usize,
        steps in prop::collection::vec(step(), 0..200),
    ) {
        let (mut writer, mut reader) = with_capacity(words).unwrap();
        let mut queue = VecDeque::<Vec<u64>>::new();
        for step in steps {
            match step {
                Step::Write(record) if push(&mut writer, &record).is_ok() => queue.push_back(record),
                Step::Write(record) => {
                    let sizes = || queue.iter().chain([&record]).map(|record| record.len() + 1);
                    // The words skipped at the end are fewer than the record that skipped them.
                    prop_assert!(sizes().sum::<usize>() + sizes().max().unwrap() > writer.capacity());
                }
                Step::Take(count) => {
                    let expected: Vec<_> = queue.drain(..count.min(queue.len())).collect();
                    prop_assert_eq!(take(&mut reader, count), expected);
                }
            }
            prop_assert!(reader.unread().eq(queue.iter().map(Vec::as_slice)));
        }
    }
}

#[test]
fn the_longest_promised_record_fits_an_empty_ring_at_every_offset() {
    for offset in 0..32 {
        let (mut writer, mut reader) = with_capacity(16).unwrap();
        for _ in 0..offset {
            push(&mut writer, &[]).unwrap();
            take(&mut reader, 1);
        }
        push(&mut writer, &[9; 7]).unwrap();
        assert_eq!(take(&mut reader, 2), [[9; 7]]);
    }
}

#[test]
fn a_full_ring_keeps_its_oldest_records() {
    let (mut writer, mut reader) = with_capacity(7).unwrap();
    assert_eq!(writer.capacity(), 8);
    assert_eq!((0..6).filter(|&n| push(&mut writer, &[n]) == Err(Full)).count(), 2);
    assert_eq!(take(&mut reader, 6), [[0], [1], [2], [3]]);
}

#[test]
fn impossible_sizes_are_refused() {
    assert!([usize::MAX, 1 << 62, 1 << 58].into_iter().all(|words| with_capacity(words).is_none()));
    let (mut writer, _reader) = with_capacity(8).unwrap();
    assert_eq!([8, usize::MAX].map(|words| writer.try_write(words, |_| unreachable!())), [Err(Full); 2]);
}

#[test]
fn a_stale_or_foreign_position_frees_nothing() {
    let (mut other_writer, other_reader) = with_capacity(16).unwrap();
    push(&mut other_writer, &[0; 4]).unwrap();
    let mut others = other_reader.unread();
    others.next();

    let (mut writer, mut reader) = with_capacity(16).unwrap();
    let stale = reader.unread().mark();
    (1..=3).for_each(|n| push(&mut writer, &[n]).unwrap());
    take(&mut reader, 1);
    reader.release(stale);
    reader.release(others.mark());
    assert_eq!(take(&mut reader, 3), [[2], [3]]);
}

#[test]
fn a_record_whose_filling_panics_is_not_added() {
    let (mut writer, mut reader) = with_capacity(8).unwrap();
    push(&mut writer, &[1; 5]).unwrap();
    take(&mut reader, 1);
    assert!(catch_unwind(AssertUnwindSafe(|| writer.try_write(3, |_| panic!("in fill")))).is_err());
    assert_eq!(reader.unread().count(), 0);
    push(&mut writer, &[2]).unwrap();
    assert_eq!(take(&mut reader, 2), [[2]]);
}

#[test]
fn a_reader_on_another_thread_gets_every_record_and_then_sees_the_end() {
    let record = |n: u64| vec![n; n as usize % 9];
    let (mut writer, mut reader) = with_capacity(4096).unwrap();
    let writing = std::thread::spawn(move || {
        for n in 0..100_000 {
            while push(&mut writer, &record(n)).is_err() {
                std::thread::yield_now();
            }
        }
    });
    let mut read = Vec::new();
    while !reader.is_finished() {
        read.extend(take(&mut reader, usize::MAX));
        std::thread::yield_now();
    }
    writing.join().unwrap();
    assert!(read.into_iter().eq((0..100_000).map(record)));
}
