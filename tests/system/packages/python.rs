//! The Python package, laid out as in the wheel but over the stage. Its cases are in `tests/packages`.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;
use wavetap_tests::{Program, Run, Runtime, repo, stage};

use super::script;

fn site() -> TempDir {
    let site = tempfile::tempdir().unwrap();
    let package = site.path().join("wavetap");
    fs::create_dir(&package).unwrap();
    for source in fs::read_dir(repo().join("python/wavetap")).unwrap().map(Result::unwrap) {
        symlink(source.path(), package.join(source.file_name())).unwrap();
    }
    symlink(stage().prefix(), package.join("_prefix")).unwrap();
    site
}

fn pass(run: Run, cases: &str) {
    let (site, python) = (site(), script("get-readers").succeed().stdout.trim_end().to_owned());
    let run = run.args([&python, "-B", "-W", "error"]).arg(repo().join("tests/packages").join(cases));
    let outcome = run.env("PYTHONPATH", site.path()).succeed();
    assert!(outcome.stderr.contains("\nOK\n") && !outcome.stderr.contains("Exception ignored"), "{outcome}");
}

#[test]
fn decorated_code_behaves_as_it_did_whether_traced_or_not() {
    pass(Run::on_host("env"), "test_decorators.py");
    pass(Run::on_host(stage().wavetap()).args(["run", "--"]), "test_decorators.py");
}

#[test]
fn ranges_and_kernels_reach_a_data_frame() {
    let kernels = Program::new("packages/launch.hip").link_flag("-shared").build(Runtime::Rocm6_3);
    pass(Run::on_host("env").env("KERNELS", kernels), "test_captures.py");
}

#[test]
fn the_package_changes_nothing_in_a_process_that_did_not_ask() {
    pass(Run::on_host("env"), "test_manners.py");
}
