//! The harness itself: a check that can't fail would make every other test worthless.

use std::time::Duration;

use wavetap_tests::Run;

#[test]
#[should_panic(expected = "stdout| stuck")]
fn a_hung_program_fails_its_test_with_its_output() {
    Run::on_host("sh").args(["-c", "echo stuck; sleep 600"]).limit(Duration::from_secs(3)).finish();
}

#[test]
#[should_panic(expected = "exit status: 3")]
fn a_failed_program_fails_its_test() {
    Run::on_host("sh").args(["-c", "exit 3"]).succeed();
}
