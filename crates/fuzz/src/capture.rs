//! Captures as rows of numbers, so that damage lands on a record's fields and gets past the framing.
//!
//! A row is a record's kind, time and id, its fields, and then its text. A kind that is [`HEADER`],
//! [`PATCH`] or [`CUT`] changes the file itself, and [`PROCESS`] starts another. The files are laid out as
//! `docs/capture-format.md` says, without checksums, as a process that is killed leaves them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::{Shape, scratch};

pub const SHAPE: Shape = Shape::Rows(WORDS);
const FIELDS: usize = 14;
const WORDS: usize = 3 + FIELDS + 4;
const HEADER_BYTES: usize = 4096;
const CHUNK_BYTES: usize = 16 << 10;

/// The header's word `time` is `id`.
const HEADER: u64 = 120;
/// The word at `time` in chunk number `fields[0]` is `id`.
const PATCH: u64 = 121;
/// The file loses its last `time` bytes.
const CUT: u64 = 122;
const PROCESS: u64 = 3;

struct Row {
    kind: u64,
    time: u64,
    id: u64,
    fields: [u64; FIELDS],
    text: Vec<u8>,
}

/// Two ranks on two hosts, with every kind of record and enough waste for a report to find.
pub fn sample() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut row = |kind: u64, time: u64, id: u64, fields: &[u64], text: &[u8]| {
        let start = bytes.len();
        bytes.extend([kind, time, id].iter().chain(fields).flat_map(|word| word.to_le_bytes()));
        bytes.resize(start + 8 * (3 + FIELDS), 0);
        bytes.extend(text);
        bytes.resize(start + 8 * WORDS, 0);
    };
    const MS: u64 = 1_000_000;
    for (rank, host) in [(1, &b"a\0/bin/app\0-x"[..]), (2, b"b\0app")] {
        row(PROCESS, MS, 7, &[6, rank, 2], host);
        row(4, MS, 0, &[1_700_000_000 * 1000 * MS + rank * MS, 20], b"");
        row(13, 0, 0, &[1, rank], b"0.1.0");
        row(5, 0, 1, &[1, 0, 0, 0, 0], b"cpu\0CPU");
        row(5, 0, 2, &[2, 1, 1, 0, 1], b"gfx90a\0AMD\0MI210\0aldebaran");
        row(9, 0, 1, &[1, 0x7000, 24, 8, 512, 16, 32, 64, 4], b"_ZN2ns5scaleILi3EEEvPf.kd");
        row(10, 0, 1, &[1, 5], b"hipLaunchKernel");
        row(10, 0, 2, &[1, 6], b"hipDeviceSynchronize");
        row(14, 0, 2, &[100 * MS], b"");
        for time in [2 * MS, 6 * MS, 10 * MS, 14 * MS, 60 * MS] {
            row(15, time, time / 10, &[2000, 2], b"");
        }
        for (id, time) in [(1, 3 * MS), (2, 7 * MS)] {
            row(16, time, 10 + id, &[1, 3], &0x1234_u64.to_le_bytes());
            row(20, time + 100, id, &[10 + id, 1, 2, 4, 3, 128, 64, 1, 1, 1, 1, 1024, 16], b"");
            row(24, time + 900, 10 + id, &[], b"");
            row(16, time + 1000, 20 + id, &[2], b"");
            row(28, time + 50_000, id, &[40_000, 900, 0, (time + 50_000) / 10, 4000, 9000, 3], b"");
            row(24, time + 2 * MS, 20 + id, &[], b"");
        }
        row(HEADER, 4, 70 * MS, &[], b"");
    }
    row(6, 0, 2, &[104], b"cu_count");
    row(7, 0, 7, &[], b"main");
    row(8, 0, 1, &[2, 4096, 99, 8], b"file:///app");
    row(9, 0, 2, &[1], b"__amd_rocclr_copyBuffer.kd");
    row(10, 0, 3, &[1, 7], b"hipMemcpy");
    row(10, 0, 4, &[1, 8], b"hipMalloc");
    row(11, 0, 0x1000, &[0x3000, 0x800], b"/no/such/app\0id");
    row(12, 0, 3, &[1], b"side");
    row(18, 11 * MS, 30, &[], b"step");
    row(19, 11 * MS, 31, &[], b"free");
    row(16, 12 * MS, 32, &[3, 3, 0, 64, 2, 1], b"");
    row(21, 12 * MS + 10, 1, &[32, 2, 1, 2, 64, 3], b"");
    row(20, 12 * MS + 20, 3, &[32, 2, 2, 4, 3, 64, 64], b"");
    row(29, 12 * MS + 9000, 1, &[5000, 900, 0, (12 * MS + 9000) / 10, 500, 9000, 1, 2], b"");
    row(28, 12 * MS + 20_000, 3, &[5000, 900], b"");
    row(24, 15 * MS, 32, &[1], b"");
    row(26, 16 * MS, 30, &[], b"");
    row(2, 16 * MS, 8, &[], b"");
    row(16, 17 * MS, 33, &[4, 0, 0, 4096], b"");
    row(22, 17 * MS, 1, &[33, 1], b"");
    row(30, 19 * MS, 1, &[0x7f00_0000_0000, 4096, 2], b"");
    row(24, 20 * MS, 33, &[], b"");
    row(23, 21 * MS, 1, &[34, 1, 2, 4, 2], b"");
    row(31, 22 * MS, 1, &[8192], b"");
    row(1, 23 * MS, 0, &[], b"a long ");
    row(17, 23 * MS, 35, &[], b"mark");
    row(27, 24 * MS, 31, &[], b"");
    row(20, 25 * MS, 4, &[36, 1, 2, 4, 0, 64, 64], b"");
    [(5, 0x100), (6, 1), (11, 1)].into_iter().for_each(|(word, value)| row(HEADER, word, value, &[], b""));
    row(PATCH, 3, 0, &[1], b"");
    row(CUT, 1, 0, &[], b"");
    bytes
}

/// Writes the rows as a capture, in place of the last one, and gives its folder.
pub fn write(input: &[u8]) -> PathBuf {
    let row = |bytes: &[u8; 8 * WORDS]| {
        let word = |at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        let text = &bytes[8 * (3 + FIELDS)..];
        let length = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        // A call's text is whole addresses.
        let text = text[..if word(0) == 16 { length.next_multiple_of(8) } else { length }].to_vec();
        Row {
            kind: word(0),
            time: word(1),
            id: word(2),
            fields: std::array::from_fn(|at| word(3 + at)),
            text,
        }
    };
    let rows: Vec<_> = input.as_chunks().0.iter().map(row).collect();
    let folder = scratch().join("capture");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    for (number, rows) in rows.chunk_by(|_, next| next.kind != PROCESS).take(4).enumerate() {
        fs::write(folder.join(format!("{number}.wavetap")), file(rows)).unwrap();
    }
    folder
}

fn file(rows: &[Row]) -> Vec<u8> {
    let mut lanes = BTreeMap::<u32, Lane>::new();
    for row in rows.iter().filter(|row| ![HEADER, PATCH, CUT].contains(&row.kind)) {
        // A kind that is damaged may take its record into any lane.
        let lane = match row.kind {
            3..=14 => 0,
            15 => u32::MAX,
            28 | 29 => 2,
            kind => [1, 0, 2, u32::MAX][(kind >> 7) as usize % 4],
        };
        lanes.entry(lane).or_default().add(row);
    }
    let set = |bytes: &mut [u8], at: usize, word: u64| {
        let _ = bytes.get_mut(at..at + 8).map(|place| place.copy_from_slice(&word.to_le_bytes()));
    };
    let mut bytes =
        [u64::from_le_bytes(*b"wavetap\0"), 1, 7, lanes.len() as u64].map(u64::to_le_bytes).concat();
    for (number, (lane, Lane { records, .. })) in lanes.into_iter().enumerate() {
        let records = &records[..records.len().min(CHUNK_BYTES - 32)];
        let owner = 7 << 32 | u64::from(u32::from_le_bytes(*b"chnk"));
        bytes.resize(HEADER_BYTES + number * CHUNK_BYTES, 0);
        bytes.extend([owner, lane.into(), records.len() as u64, 0].map(u64::to_le_bytes).concat());
        bytes.extend(records.iter().chain(&[0]));
    }
    for Row { kind, time, id, fields, .. } in rows {
        let chunk = HEADER_BYTES + fields[0] as usize % 4 * CHUNK_BYTES;
        match *kind {
            HEADER => set(&mut bytes, *time as usize % 16 * 8, *id),
            PATCH => set(&mut bytes, chunk + *time as usize % 64 * 8, *id),
            CUT => bytes.truncate(bytes.len().saturating_sub(*time as usize)),
            _ => {}
        }
    }
    bytes
}

#[derive(Default)]
struct Lane {
    records: Vec<u8>,
    time: u64,
    tick: u64,
    ids: BTreeMap<u8, u64>,
}

impl Lane {
    fn add(&mut self, row: &Row) {
        let step = |last: &mut u64, next: u64| {
            let step = next.wrapping_sub(std::mem::replace(last, next)) as i64;
            ((step << 1) ^ (step >> 63)) as u64
        };
        let (kind, mut fields) = (row.kind as u8 & 0x7f, row.fields);
        if let 28 | 29 = kind {
            fields[3] = step(&mut self.tick, fields[3]);
        }
        let head = [step(&mut self.time, row.time), step(self.ids.entry(kind).or_default(), row.id)];
        let used = fields.iter().rposition(|&field| field != 0).map_or(0, |last| last + 1);
        let mut numbers = Vec::new();
        for mut number in head.into_iter().chain(fields.into_iter().take(used)) {
            while number >= 0x80 {
                numbers.push(number as u8 | 0x80);
                number >>= 7;
            }
            numbers.push(number as u8);
        }
        self.records.extend([kind | 0x80, numbers.len() as u8].into_iter().chain(numbers));
        self.records.extend((row.text.len() as u16).to_le_bytes().iter().chain(&row.text));
    }
}
