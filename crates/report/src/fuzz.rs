//! Any capture that opens, and any bytes as a saved report.

use wavetap_fuzz::{Shape, capture, fuzz};
use wavetap_trace::Capture;

use crate::diff::{Diff, Profile, Rules, Section};
use crate::{CallRow, FORMAT, Page, Report, Times, VERSION};

fn compare(before: &Profile, after: &Profile) -> Option<bool> {
    let fail_on = vec![Section::Kernels, Section::Calls];
    let diff =
        Diff::new(before, after, Rules { threshold: 0.1, min_time_ns: 1, ignore_counts: false, fail_on })
            .ok()?;
    assert!(!diff.text(10).to_string().is_empty() && diff.json().starts_with('{'));
    Some(diff.failed)
}

#[test]
fn any_capture_has_a_report_and_a_page_and_is_no_slower_than_itself() {
    fuzz(capture::SHAPE, 300, &[capture::sample()], |input| {
        let Ok(capture) = Capture::open(capture::write(input)) else { return false };
        // So few, that some are merged.
        let report = Page::new(&capture, 12, &mut |_, _| {}).unwrap().report;
        assert_eq!(report.events, capture.event_count());
        assert!(!report.text(10).to_string().is_empty());
        let saved = Profile::from_json(report.json().as_bytes()).unwrap();
        compare(&saved, &report.into()).inspect(|failed| assert!(!failed)).is_some()
    });
}

#[test]
fn any_saved_report_is_compared_or_refused() {
    let time = Times { count: 2, total_ns: 4000, mean_ns: 2000, deviation_ns: 30, ..Times::default() };
    let calls = ["hipFree", "hipMemcpy"].map(|name| CallRow { name: name.into(), time }).into();
    let sample =
        Report { format: FORMAT, version: VERSION, calls, warnings: vec!["a".into()], ..Report::default() }
            .json();
    let whole = Profile::from_json(sample.as_bytes()).unwrap();
    fuzz(Shape::Text, 1500, &[sample], |input| {
        Profile::from_json(input).is_ok_and(|it| compare(&whole, &it).and(compare(&it, &whole)).is_some())
    });
}
