//! The samples, read by the manual alone and with none of the reader's code.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use wavetap_trace::record::KINDS;

fn word(bytes: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(*bytes[8 * index..].first_chunk().unwrap())
}

fn checksum(chunk: &[u8], length: usize) -> u64 {
    let mut bytes = [&chunk[..16], &chunk[32..32 + length]].concat();
    bytes.resize(bytes.len() / 8 * 8 + 8, 0);
    let mix =
        |sum: u64, index| (sum.rotate_left(29) ^ word(&bytes, index)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..bytes.len() / 8).fold(0, mix) >> 32
}

/// Each record's lane and kind, and how many fields it has.
fn records(file: &[u8]) -> Vec<(u32, u8, usize)> {
    assert_eq!((&file[..8], word(file, 1)), (&b"wavetap\0"[..], 1));
    let mut found = Vec::new();
    for chunk in file[4096..].chunks(16_384).take(word(file, 3) as usize) {
        let length = word(chunk, 2) as usize;
        assert_eq!(&chunk[..4], b"chnk");
        assert_eq!(word(chunk, 3), checksum(chunk, length) << 32 | length as u64);
        let mut bytes = &chunk[32..32 + length];
        while let [kind, length, rest @ ..] = bytes {
            let (numbers, rest) = rest.split_at((*length).into());
            let count = numbers.iter().filter(|&&byte| byte < 128).count();
            found.push((word(chunk, 1) as u32, kind % 128, count - 2));
            bytes = match rest {
                [low, high, rest @ ..] if *kind >= 128 => &rest[u16::from_le_bytes([*low, *high]).into()..],
                _ => rest,
            };
        }
    }
    found
}

#[test]
fn the_samples_of_version_1_hold_every_kind_of_record_in_its_lane() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let files = ["version-1", "version-1-ticks"].map(|name| fs::read_dir(samples.join(name)).unwrap());
    let mut kinds = BTreeSet::new();
    for path in files.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "wavetap") {
            continue;
        }
        for (lane, kind, fields) in records(&fs::read(path).unwrap()) {
            let (_, name, known) = KINDS.iter().find(|known| known.0 == kind).unwrap();
            let is_in_its_lane = match kind {
                1 | 2 => true,
                3..=14 => lane == 0,
                15 => lane == u32::MAX,
                _ => lane != 0 && lane != u32::MAX,
            };
            assert!(is_in_its_lane && fields <= known.len(), "{name} in lane {lane} with {fields} fields");
            kinds.insert(kind);
        }
    }
    assert_eq!(kinds, (1..=31).filter(|&kind| kind != 25).collect());
}
