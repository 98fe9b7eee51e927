//! A process that has more privileges than whoever started it obeys none of their variables.

mod vgpu_only {
    use std::collections::BTreeSet;
    use std::path::PathBuf;

    use wavetap_tests::{Outcome, Program, Run, Runtime, stage};

    const SDK: &str = "librocprofiler-sdk.so.1";
    const ROCTX: &str = "librocprofiler-sdk-roctx.so.1";

    /// The runtimes obey these in any process, and none names a file.
    const OF_THE_RUNTIMES: [&str; 6] = [
        "ROCR_VISIBLE_DEVICES",
        "HIP_VISIBLE_DEVICES",
        "CUDA_VISIBLE_DEVICES",
        "GPU_DEVICE_ORDINAL",
        "AMD_DIRECT_DISPATCH",
        "HSA_REV_COPY_DIR",
    ];

    fn telltale(variable: &str) -> PathBuf {
        Program::new("faults/telltale.c").flag(format!("-DNAME=\"{variable}\"")).library()
    }

    /// The program links the virtual GPU, since a secure process preloads nothing.
    fn load(secure: bool, libraries: &[String], variables: &[&str]) -> Outcome {
        let ours = format!("-DOURS=\"{}/\"", stage().prefix().join("lib").display());
        let program = Program::new("faults/loader.hip").flag(ours).link_flag("-rdynamic");
        let mut run = Run::on_host("env");
        if secure {
            run = run.arg(Program::new("faults/privileged.c").build(Runtime::Rocm5_2));
        }
        run = run.arg(program.link(stage().lib("libwavetap_vgpu.so")).build(Runtime::Rocm7));
        run = variables.iter().fold(run, |run, name| run.env(name, telltale(name)));
        let run = run.env("WAVETAP_CAPTURE_FOLDER", ".").env("WAVETAP_VGPU_TRUTH", "truth");
        let outcome = run.args(libraries.iter().map(|name| stage().lib(name))).succeed();
        assert_eq!(words(&outcome, "secure "), [if secure { "1" } else { "0" }].into(), "{outcome}");
        outcome
    }

    fn words<'a>(outcome: &'a Outcome, start: &str) -> BTreeSet<&'a str> {
        outcome.stdout.lines().filter_map(|line| line.strip_prefix(start)).collect()
    }

    /// The kinds of files that the process has made.
    fn files(outcome: &Outcome) -> BTreeSet<String> {
        let names =
            outcome.dir().read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
        let endings = names.map(|name| name.rsplit('.').next().unwrap().to_owned());
        endings.filter(|name| !["stdout", "stderr", "privileged"].contains(&name.as_str())).collect()
    }

    /// What an ordinary process does shows that each variable would be obeyed.
    #[track_caller]
    fn check(libraries: &[String], variables: &[&str], made: &[&str]) {
        let ordinary = load(false, libraries, variables);
        assert_eq!(words(&ordinary, "loaded "), variables.iter().copied().collect(), "{ordinary}");
        assert!(
            files(&ordinary).iter().eq(made) && words(&ordinary, "asked ").contains("WAVETAP_VGPU_TRUTH")
        );

        let secure = load(true, libraries, variables);
        assert_eq!((words(&secure, "loaded "), files(&secure)), Default::default(), "{secure}");
        let asked = words(&secure, "asked ");
        assert!(asked.is_subset(&OF_THE_RUNTIMES.into()), "{asked:?}");
    }

    #[test]
    fn with_every_library_loaded_it_loads_and_writes_nothing_that_a_variable_names() {
        let mut libraries: Vec<_> = (stage().prefix().join("lib").read_dir().unwrap().map(Result::unwrap))
            .filter(|entry| entry.file_type().unwrap().is_file())
            .map(|entry| entry.file_name().into_string().unwrap())
            .collect();
        libraries.sort_by_key(|name| (name != SDK, name.clone()));
        assert!(libraries.len() >= 12, "{libraries:?}");
        check(&libraries, &["ROCP_TOOL_LIBRARIES", "HSA_TOOLS_LIB"], &["truth", "wavetap"]);
    }

    #[test]
    fn the_register_library_loads_no_sdk_and_no_tool_that_a_variable_names() {
        check(&[ROCTX.into()], &["ROCPROFILER_REGISTER_LIBRARY"], &["truth"]);
        check(&["libwavetap_hip.so".into()], &["ROCP_TOOL_LIBRARIES"], &["truth"]);
    }
}
