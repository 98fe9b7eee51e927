//! The ring's own source under loom, which tries every interleaving and every stale load that the
//! memory model allows.
#![allow(unsafe_code)]

#[allow(dead_code)]
#[path = "../src/ring.rs"]
mod ring;

use loom::{sync, thread};

/// Storage in which loom sees every access to every word.
mod storage {
    use std::cell::Cell;
    use std::ops::Range;
    use std::slice;

    #[derive(Debug)]
    pub struct Storage {
        words: Vec<Cell<u64>>,
        watchers: Vec<loom::cell::UnsafeCell<()>>,
    }

    impl Storage {
        pub fn new(length: usize) -> Option<Self> {
            let watchers = (0..length).map(|_| loom::cell::UnsafeCell::new(())).collect();
            Some(Self { words: vec![Cell::new(0); length], watchers })
        }

        pub unsafe fn read(&self, range: Range<usize>) -> &[u64] {
            self.watchers[range.clone()].iter().for_each(|word| word.with(|_| ()));
            let words = &self.words[range];
            // SAFETY: a `Cell<u64>` is laid out as a `u64`, and the ring lets nobody write these.
            unsafe { slice::from_raw_parts(words.as_ptr().cast(), words.len()) }
        }

        pub unsafe fn write(&self, range: Range<usize>, fill: impl FnOnce(&mut [u64])) {
            self.watchers[range.clone()].iter().for_each(|word| word.with_mut(|_| ()));
            let mut values: Vec<u64> = self.words[range.clone()].iter().map(Cell::get).collect();
            fill(&mut values);
            self.words[range].iter().zip(values).for_each(|(word, value)| word.set(value));
        }
    }
}

fn drain(reader: &mut ring::Reader, into: &mut Vec<Vec<u64>>) {
    let mut records = reader.unread();
    into.extend(records.by_ref().map(<[u64]>::to_vec));
    reader.release(records.mark());
}

/// Offers a record of each length once, and gives those that were taken.
fn offer(mut writer: ring::Writer, lengths: &[usize]) -> Vec<Vec<u64>> {
    let mut records: Vec<_> = lengths.iter().zip(1..).map(|(&length, n)| vec![n; length]).collect();
    records.retain(|record| writer.try_write(record.len(), |words| words.copy_from_slice(record)).is_ok());
    records
}

#[test]
fn records_arrive_whole_and_in_order_while_their_words_are_reused() {
    // The first ends records exactly at the end of the storage; the second has to skip it.
    for lengths in [&[3, 3, 3, 3], &[2, 2, 2, 3]] {
        loom::model(move || {
            let (writer, mut reader) = ring::with_capacity(8).unwrap();
            let writing = thread::spawn(move || offer(writer, lengths));
            let mut read = Vec::new();
            (0..3).for_each(|_| drain(&mut reader, &mut read));
            let written = writing.join().unwrap();
            drain(&mut reader, &mut read);
            assert_eq!(read, written);
        });
    }
}

#[test]
fn a_finished_ring_has_delivered_its_last_record() {
    loom::model(|| {
        let (writer, mut reader) = ring::with_capacity(8).unwrap();
        let writing = thread::spawn(move || offer(writer, &[1, 2]));
        let mut read = Vec::new();
        drain(&mut reader, &mut read);
        let finished = reader.is_finished();
        let written = writing.join().unwrap();
        assert!(!finished || read == written);
    });
}
