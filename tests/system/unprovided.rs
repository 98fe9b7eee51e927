//! What wavetap does not provide still answers, so that clients go on.

use wavetap_tests::{Program, Run, Runtime, stage};

mod any_device {
    use super::*;

    #[test]
    fn a_tool_that_asks_for_the_chips_features_gets_clear_answers_and_still_traces() {
        let tool = Program::new("unprovided/tool.c").link_sdk().library();
        let program = Program::new("unprovided/kernel.hip").link(tool).build(Runtime::Rocm7);
        assert_eq!(Run::new(program).succeed().stdout, "1\n");
    }
}

#[test]
fn the_sdk_hides_no_other_ompt_tool() {
    let program = Program::new("unprovided/ompt.c").link_sdk();
    let tool = Program::new("unprovided/ompt.c").flag("-DTOOL").library();
    let started = |program: Program| Run::on_host(program.build(Runtime::Rocm5_2)).succeed().stdout.clone();
    assert_eq!(started(program.clone()), "none\n");
    assert_eq!(started(program.link(tool)), "started\n");
}

#[test]
fn rocpd_answers_queries_and_says_that_it_has_no_schema() {
    let program = Program::new("unprovided/rocpd.c").link(stage().lib("librocprofiler-sdk-rocpd.so"));
    let outcome = Run::on_host(program.build(Runtime::Rocm5_2)).succeed();
    assert_eq!(outcome.stdout, "wavetap does not provide rocpd's SQL schemas\n");
}

#[test]
fn a_client_that_names_the_attach_library_loads() {
    // A library of that name is needed only for the link, and is not there at run time.
    let name = "librocprofiler-sdk-attach.so.1";
    let stand_in = Program::new("unprovided/ompt.c").flag("-DTOOL").link_flag(format!("-Wl,-soname,{name}"));
    let program = Program::new("unprovided/ompt.c").link_sdk().link(stand_in.library());
    assert_eq!(Run::on_host(program.build(Runtime::Rocm5_2)).succeed().stdout, "none\n");
}
