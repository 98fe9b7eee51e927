use wavetap_report::diff::Verdict::{self, *};
use wavetap_report::diff::{Diff, Profile, Rules, Section};

use crate::scene::*;

fn rules() -> Rules {
    Rules { threshold: 0.1, min_time_ns: 100 * US, ignore_counts: false, fail_on: vec![Section::Kernels] }
}

/// A run of kernels, each with its count and duration.
fn run(kernels: &[(&str, u64, u64)]) -> Profile {
    report(|app| kernels.iter().for_each(|&(name, count, ns)| app.repeat(count, |app| app.launch(name, ns))))
        .into()
}

fn verdict(diff: &Diff, name: Option<&str>) -> Verdict {
    let is_it =
        |it: &&wavetap_report::diff::Change| it.section == Section::Kernels && it.name.as_deref() == name;
    diff.changes.iter().find(is_it).unwrap().verdict
}

#[test]
fn each_change_of_count_and_duration_has_its_verdict() {
    for ((count, ns), expected, ignoring_counts) in [
        ((20, 110 * US), Same, Same),
        ((20, 111 * US), Slower, Slower),
        ((20, 80 * US), Faster, Faster),
        ((30, 100 * US), MoreOften, Same),
        ((10, 100 * US), LessOften, Same),
        ((10, 200 * US), Same, Slower),
        ((30, 200 * US), Slower, Slower),
    ] {
        let (before, after) = (run(&[("k", 20, 100 * US)]), run(&[("k", count, ns)]));
        for (ignore_counts, expected) in [(false, expected), (true, ignoring_counts)] {
            let diff = Diff::new(&before, &after, Rules { ignore_counts, ..rules() }).unwrap();
            assert_eq!(verdict(&diff, Some("k")), expected, "{count} of {ns} ns, {ignore_counts}");
            assert_eq!(diff.failed, matches!(expected, Slower | MoreOften));
        }
    }
}

#[test]
fn a_change_too_small_in_all_or_within_the_scatter_does_not_fail() {
    let diff = |before, after| Diff::new(&run(before), &run(after), rules()).unwrap();
    assert!(!diff(&[("k", 9, 10 * US)], &[("k", 9, 20 * US)]).failed);
    assert!(diff(&[("k", 10, 10 * US)], &[("k", 10, 20 * US)]).failed);

    let one_outlier = diff(&[("k", 50, 100 * US)], &[("k", 49, 100 * US), ("k", 1, 9 * MS)]);
    assert_eq!((verdict(&one_outlier, Some("k")), one_outlier.failed), (Noise, false));
    assert!(diff(&[("k", 50, 100 * US)], &[("k", 30, 100 * US), ("k", 20, 500 * US)]).failed);
}

#[test]
fn a_renamed_kernel_fails_only_if_the_sum_of_all_grew() {
    for (ns, sum) in [(MS, Same), (2 * MS, Slower)] {
        let diff = Diff::new(&run(&[("old", 5, MS)]), &run(&[("new", 5, ns)]), rules()).unwrap();
        assert_eq!([Some("old"), Some("new"), None].map(|name| verdict(&diff, name)), [Gone, New, sum]);
        assert_eq!(diff.failed, sum == Slower);
    }
}

#[test]
fn only_the_chosen_sections_fail_and_the_text_says_which_rows_do() {
    let [before, after] =
        [MS, 2 * MS].map(|ns| report(|app| app.range("step", ns, |app| app.launch("k", US))).into());
    let passed = Diff::new(&before, &after, rules()).unwrap().text(10).to_string();
    assert!(passed.starts_with("Passed") && passed.contains("step") && !passed.contains("FAILS"), "{passed}");
    let failed = Diff::new(&before, &after, Rules { fail_on: vec![Section::Ranges], ..rules() }).unwrap();
    let row = "FAILS  +100.0%  1.00 ms → 2.00 ms  1.00 ms → 2.00 ms  1      ranges  step";
    assert!(failed.text(10).to_string().contains(row), "{}", failed.text(10));
}

#[test]
fn a_run_with_nothing_to_compare_is_an_error_and_not_a_pass() {
    let error = Diff::new(&run(&[("k", 1, MS)]), &run(&[]), rules()).unwrap_err();
    assert_eq!(error, "the second run has no kernels to compare");
}

#[test]
fn a_saved_report_compares_as_its_capture_does_and_other_files_are_refused() {
    let report = report(|app| (1..50).for_each(|us| app.launch("k", us * US)));
    let (json, other) = (report.json(), run(&[("k", 49, MS)]));
    let saved = Profile::from_json(json.as_bytes()).unwrap();
    assert_eq!(Diff::new(&saved, &other, rules()), Diff::new(&report.into(), &other, rules()));

    let newer = json.replace("\"version\": 1", "\"version\": 2");
    let damaged = json.replace("\"kernels\"", "\"lost\"");
    for (json, cause) in
        [("[]", "neither"), (&json[..99], "neither"), (&newer, "version 2"), (&damaged, "damaged")]
    {
        assert!(Profile::from_json(json.as_bytes()).unwrap_err().contains(cause), "{cause}");
    }
}
