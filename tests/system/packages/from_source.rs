//! What `tests/packages/from-source` has built, once the build is out of reach.

use std::env;
use std::path::PathBuf;

use super::{assert_does_the_main_job, assert_serves_a_tools_build, prefix_of, shell};

fn built(name: &str) -> PathBuf {
    let folder = env::var_os("WAVETAP_TEST_FROM_SOURCE").expect("run `scripts/test --from-source`");
    PathBuf::from(folder).join(name)
}

#[test]
#[ignore = "needs a whole build: scripts/test --from-source"]
fn pip_installs_from_a_git_url() {
    assert_does_the_main_job(&built("venv/bin/wavetap"), &prefix_of(&built("venv/bin/python")));
}

#[test]
#[ignore = "needs a whole build: scripts/test --from-source"]
fn an_offline_build_works_after_it_is_moved() {
    let prefix = built("moved");
    assert_does_the_main_job(&prefix.join("bin/wavetap"), &prefix);
    assert_serves_a_tools_build(&prefix.join("bin/wavetap"), &prefix);

    // A binary also holds its sources' names, for the message of a panic.
    let search = r#"
        grep -rIlE '/from-source/|/staging' "$1" || [[ $? == 1 ]]
        find "$1" -lname '/*'
        readelf --dynamic "$1"/lib/*.so* "$1"/bin/* | grep -E 'NEEDED|PATH' | grep -v '\[[^/]*\]$' || [[ $? == 1 ]]"#;
    assert_eq!(shell(search).arg(&prefix).succeed().stdout, "");
}
