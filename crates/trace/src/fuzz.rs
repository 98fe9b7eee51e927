//! Any bytes as a capture, as settings and as a message of an attach.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use wavetap_fuzz::{Shape, capture, fuzz};

use crate::attach::{self, Request};
use crate::settings::Settings;
use crate::{Capture, Job};

#[test]
fn the_sample_capture_is_whole() {
    wavetap_fuzz::capped(|| {
        let capture = Capture::open(capture::write(&capture::sample())).unwrap();
        assert_eq!((capture.damage().next(), capture.processes.len(), capture.event_count()), (None, 2, 22));
    });
}

#[test]
fn any_capture_gives_the_events_that_it_counts_in_the_order_of_their_starts() {
    fuzz(capture::SHAPE, 1000, &[capture::sample()], |input| {
        let Ok(capture) = Capture::open(capture::write(input)) else { return false };
        for process in &capture.processes {
            let events: Vec<_> = process.events().unwrap().collect();
            assert_eq!(events.len() as u64, process.counts.events());
            assert!(events.is_sorted_by_key(|event| event.start_ns()));
            for event in events {
                assert!(
                    (event.start_ns()..=process.end_ns).contains(&event.end_ns().unwrap_or(process.end_ns))
                );
            }
        }
        assert_eq!(capture.alignments().len(), capture.processes.len());
        capture.event_count() > 0
    });
}

#[test]
fn any_variables_give_settings_that_can_be_passed_on() {
    let sample = "WAVETAP_CAPTURE_FOLDER=/a\nWAVETAP_CAPTURE_LAUNCH=7\nWAVETAP_CAPTURE_TRACED=15\n\
                  WAVETAP_CAPTURE_LAST=65536\nWAVETAP_CAPTURE_PERIODS=1:2:3,0:5:0\nWAVETAP_CAPTURE_EPOCH=9\n\
                  WAVETAP_CAPTURE_INCLUDE=gemm\nSLURM_JOB_ID=9\nSLURM_PROCID=1\nRANK=3\nWORLD_SIZE=4\n";
    fuzz(Shape::Text, 1500, &[sample], |input| {
        let variable = |name: &str| {
            let mut lines = input.split(|&byte| byte == b'\n');
            let value = lines.find_map(|line| line.strip_prefix(name.as_bytes())?.strip_prefix(b"="));
            value.map(|value| OsStr::from_bytes(value).to_owned())
        };
        Job::from_variables(|name| variable(name)?.into_string().ok());
        let Some(settings) = Settings::from_variables(variable) else { return false };
        for elapsed_ns in [0, 9, 1 << 40, u64::MAX] {
            assert!(settings.selection.window_at(elapsed_ns).1.is_none_or(|change| change > elapsed_ns));
        }
        let passed = settings.variables();
        let find = |name: &str| passed.iter().find(|pair| pair.0 == name).map(|pair| pair.1.clone());
        assert_eq!(Settings::from_variables(find), Some(settings));
        true
    });
}

#[test]
fn any_message_gives_a_request_for_an_absolute_path_or_none() {
    fuzz(Shape::Text, 3000, &["65536 /a b\0"], |input| {
        let request = attach::receive(input).ok().and_then(|message| Request::decode(&message));
        request
            .inspect(|it| {
                assert!(it.folder.is_absolute() && Request::decode(&it.encode()).as_ref() == Some(it))
            })
            .is_some()
    });
}
