//! Any capture that opens, and any bytes as a library that its stacks lead into.

use std::fs;
use std::os::unix::ffi::OsStrExt;

use wavetap_fuzz::{Shape, capture, fuzz, scratch};
use wavetap_trace::{Capture, Module};

use crate::stacks::binary;
use crate::{Format, Options, export};

fn any_capture_is_exported(formats: &[Format], runs: u64) {
    fuzz(capture::SHAPE, runs, &[capture::sample()], |input| {
        let folder = capture::write(input);
        let Ok(capture) = Capture::open(&folder) else { return false };
        let options = Options { formats: formats.into(), ..Options::new(folder.join("out")) };
        for file in export(&capture, &options, &mut |_, _| {}).unwrap() {
            if file.extension().is_some_and(|extension| extension == "json") {
                serde_json::from_slice::<serde_json::Value>(&fs::read(file).unwrap()).unwrap();
            }
        }
        capture.event_count() > 0
    });
}

#[test]
fn any_capture_becomes_csv_json_and_perfetto() {
    any_capture_is_exported(&[Format::Csv, Format::Json, Format::Perfetto], 80);
}

#[test]
fn any_capture_becomes_sqlite_and_parquet() {
    any_capture_is_exported(&[Format::Sqlite, Format::Parquet], 25);
}

#[test]
fn any_library_gives_frames_or_is_passed_over() {
    let sample = wavetap_fuzz::elf();
    let addresses: Vec<_> = (0..1024).step_by(4).collect();
    fuzz(Shape::Binary, 500, &[sample], |input| {
        let path = scratch().join("library");
        fs::write(&path, input).unwrap();
        let (path, build_id) = (path.as_os_str().as_bytes().into(), (1..=8).collect());
        binary::look_up(&Module { path, build_id, ..Module::default() }, &addresses).is_some_and(|found| {
            assert!(found.len() == addresses.len() && found.iter().all(|frames| !frames.is_empty()));
            found.iter().any(|frames| frames.len() > 1 && frames[0].line.is_some())
        })
    });
}
