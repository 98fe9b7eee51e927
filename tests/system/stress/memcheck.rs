//! Runs the traced program under valgrind's memcheck.

use std::ffi::OsString;
use std::time::Duration;
use std::{env, fs};

use wavetap_tests::{Outcome, Run, Runtime, build_tool, repo};

use super::plan::Plan;

pub const VARIABLE: &str = "WAVETAP_TEST_STRESS_MEMCHECK";
const LOG: &str = "memcheck.";

pub fn is_wanted() -> bool {
    env::var_os(VARIABLE).is_some_and(|value| !value.is_empty() && value != "0")
}

pub fn launcher(runtime: Runtime) -> Vec<OsString> {
    let get_symbols = Run::on_host(repo().join("scripts/get-loader-symbols")).arg(runtime.name());
    get_symbols.limit(Duration::from_secs(600)).succeed();
    let suppressions = repo().join("tests/system/stress/memcheck.supp");
    let (log, suppressions) =
        (format!("--log-file={LOG}%p"), format!("--suppressions={}", suppressions.display()));
    let flags = ["--fair-sched=yes", "--leak-check=no", "--num-callers=30", "--gen-suppressions=all"];
    let valgrind = build_tool("valgrind");
    let words = [&valgrind, "--quiet", "--error-markers=ERROR", &log, &suppressions];
    words.into_iter().chain(flags).map(Into::into).collect()
}

/// Fails on any error in any process of the run.
pub fn check(plan: &Plan, outcome: &Outcome) {
    let names = fs::read_dir(outcome.dir())
        .unwrap()
        .filter_map(|entry| entry.unwrap().file_name().into_string().ok());
    let logs: Vec<_> = names.filter(|name| name.starts_with(LOG)).map(|name| outcome.file(&name)).collect();
    assert_eq!(!logs.is_empty(), plan.memcheck, "{outcome}");
    for log in logs {
        assert!(!log.lines().any(|line| line.ends_with("== ERROR")), "{log}\n{outcome}");
    }
}
