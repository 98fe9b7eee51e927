//! From a command line and its input file to jobs.

use std::fs;
use std::path::Path;
use std::time::Duration;

use wavetap_rocprofv3::{Period, Request, command};

fn with_variables(flags: &str, variables: &[(&str, &str)]) -> Result<Request, String> {
    let words = ["rocprofv3"].into_iter().chain(flags.split_whitespace());
    let matches = command().try_get_matches_from(words).map_err(|error| error.to_string())?;
    let variables: Vec<_> = variables.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Request::new(&matches, &variables)
}

fn request(flags: &str) -> Result<Request, String> {
    with_variables(&format!("{flags} -- app"), &[])
}

fn with_file(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Result<Request, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    let place = format!("{}/", folder.path().display());
    request(&format!("-i {place}{name} {flags}")).map_err(|fault| fault.replace(&place, ""))
}

#[test]
fn a_switch_beats_its_group_and_a_narrow_group_a_wide_one() {
    let names =
        ["kernel-trace", "hip-runtime-trace", "hip-compiler-trace", "hsa-core-trace", "hsa-amd-trace"];
    for (flags, expected) in [
        ("-s", "11111"),
        ("-r", "11000"),
        ("-s --hsa-trace false", "11100"),
        ("-s --hsa-trace=OFF --hsa-amd-trace --kernel-trace 0", "01101"),
        ("-r -s no", "11000"),
        ("--hip-trace", "01100"),
        ("--kernel-trace no --kernel-trace", "10000"),
    ] {
        let job = &request(flags).unwrap().jobs[0];
        assert_eq!(
            String::from_iter(names.map(|name| if job.is_on(name) { '1' } else { '0' })),
            expected,
            "{flags}"
        );
    }
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_default() {
    assert_eq!(request("-s").unwrap().jobs[0].formats(), ["rocpd"]);
    let variables = [("ROCPROF_OUTPUT_PATH", "a"), ("ROCPROF_OUTPUT_FILE_NAME", "b"), ("ROCPROF_STATS", "1")];
    let request = with_variables("-s -o c -f JSON csv -- app -o x --", &variables).unwrap();
    let job = &request.jobs[0];
    assert_eq!((job.word("output-directory"), job.word("output-file")), (Some("a"), Some("c")));
    assert_eq!(job.formats(), ["csv", "json"]);
    assert_eq!(request.command, ["app", "-o", "x", "--"]);
    assert_eq!(request.warnings, ["ROCPROF_STATS has no effect: use the flag for it"]);
}

#[test]
fn what_cannot_be_done_is_an_error_that_names_the_flag() {
    for (flags, expected) in [
        ("--pmc SQ_WAVES GRBM_COUNT", "--pmc is refused: wavetap traces, and reads no hardware counters"),
        ("-s --pc-sampling-unit time", "--pc-sampling-unit is refused"),
        ("--att", "--advanced-thread-trace is refused"),
        ("-s -f csv otf2", "--output-format is refused: wavetap writes no OTF2"),
        ("-s --perfetto-backend system", "--perfetto-backend is refused"),
        ("--stats", "--stats has nothing to count"),
        ("-s -P 1:2", "--collection-period: \"1:2\": write DELAY:LENGTH:REPEAT"),
        ("-s -P 1:1:0 1:1:1", "--collection-period: only the last window"),
        ("-s --summary-groups (", "--summary-groups: \"(\": unclosed group"),
        ("-s --minimum-output-data 1k", "--minimum-output-data: \"1k\""),
        ("-i /no/such.json", "cannot read /no/such.json"),
    ] {
        let fault = request(flags).unwrap_err();
        assert!(fault.starts_with(expected), "{flags}: {fault}");
    }
    assert!(with_variables("-L", &[]).unwrap_err().starts_with("--list-avail is refused"));
    assert!(with_variables("--kernel-trace ./app", &[]).unwrap_err().contains("goes after `--`"));
    assert!(request("-s --att false").is_ok());
}

#[test]
fn a_flag_that_will_do_nothing_draws_a_warning() {
    for flag in
        ["--kernel-include-regex a", "--perfetto-buffer-size 9", "--rocm-root /a", "-u sec", "--stats"]
    {
        let warnings = request(&format!("-s {flag}")).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains("has no effect"), "{flag}: {warnings:?}");
    }
    assert!(request("-f csv").unwrap().warnings[0].starts_with("nothing will be traced"));
    assert_eq!(request("-s -S -u sec --stats -f csv").unwrap().warnings, [""; 0]);
}

#[test]
fn every_way_to_save_the_input_file_gives_the_same_jobs() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs")).unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(files.len() > 10);
    for path in files {
        let name = path.file_name().unwrap().to_str().unwrap();
        let request = with_file(name, fs::read(&path).unwrap(), "").unwrap_or_else(|fault| panic!("{fault}"));
        let [first, second] = &request.jobs[..] else { panic!("{name}: {request:?}") };
        assert!(first.is_on("kernel-trace") && !first.is_on("hip-runtime-trace"), "{name}");
        assert_eq!(
            (first.formats(), first.word("output-file")),
            (vec!["csv", "json"], Some("résumé_%pid%")),
            "{name}"
        );
        assert!(second.is_on("hip-runtime-trace") && !second.is_on("hip-compiler-trace"), "{name}");
        let period = Period { delay: Duration::from_secs(1), length: Duration::from_secs(2), repeat: 3 };
        assert_eq!(
            (second.formats(), &second.periods[..], second.minimum_bytes),
            (vec!["pftrace"], &[period][..], 16384)
        );
        assert_eq!(request.warnings, [""; 0], "{name}");
    }
}

#[test]
fn a_file_that_is_wrong_or_ambiguous_gets_its_line_and_a_fix() {
    for (name, content, place, fix) in [
        ("a.yaml", &b"jobs:\n- kernel_trase: true"[..], 2, "write kernel_trace"),
        ("a.yaml", b"jobs:\n- sys_trace: 1\n  stats: maybe", 3, "neither true nor false"),
        ("a.yaml", b"jobs:\n- stats: 1\n  stats: 0", 3, "differs from a.yaml:2"),
        ("a.yaml", b"jobs:\n- sys_trace: 1\nstats: 1", 3, "outside any job"),
        ("a.yaml", b"jobs:\n- output_file: %pid%", 2, "quote a value"),
        ("a.yaml", b"jobs:\n- output_file: caf\xe9", 2, "save the file as UTF-8"),
        ("a.yaml", "jobs:\n- output_file: “a”".as_bytes(), 2, "use straight ones"),
        ("a.yaml", b"jobs: [{}]\n---\njobs: [{}]", 3, "one list"),
        ("a.yaml", b"jobs:\n- sys_trace: 1\n- pmc: [SQ_WAVES]", 3, "pmc is refused"),
        ("a.yaml", b"", 1, "must hold `jobs`"),
        ("a.json", b"{\"jobs\": [\n{\"stats\": True}]}", 2, "write true"),
        ("a.json", b"{\"jobs\": [\n\n{\"output_file\": \"a\\x\"}]}", 3, "backslash"),
        ("a.json", b"{\"jobs\": []}", 1, "must hold `jobs`"),
        ("a.txt", b"# counters\npmc: SQ_WAVES", 2, "pmc is refused"),
    ] {
        let fault = with_file(name, content, "").unwrap_err();
        assert!(fault.starts_with(&format!("{name}:{place}: ")) && fault.contains(fix), "{fault}");
    }
}

#[test]
fn a_file_that_nests_or_multiplies_past_a_limit_is_refused_by_that_limit() {
    let chain = |count, link: &str| {
        let anchors =
            (1..count).map(|n| format!("a{n}: &a{n} {}\n", link.replace('@', &format!("*a{}", n - 1))));
        "a0: &a0 x\n".to_owned() + &anchors.collect::<String>()
    };
    let job = |key: &str, value: String| format!("jobs:\n- {key}: {value}");
    wavetap_fuzz::capped(|| {
        for (name, content, limit) in [
            ("a.yaml", chain(30, "[@, @, @]"), "limit of 100000 keys and values"),
            ("a.yaml", chain(99, "[@]"), "limit of 32 levels"),
            (
                "a.yaml",
                format!("a: &a {}\nb: [{}]", "x".repeat(1 << 16), "*a,".repeat(20_000)),
                "limit of 4 MiB of text",
            ),
            ("a.yaml", "[".repeat(100_000), "limit of 32 levels"),
            ("a.yaml", "- ".repeat(100_000), "limit of 32 levels"),
            ("a.json", "[".repeat(100_000), "limit is 512 levels"),
            ("a.json", format!("{{\"jobs\": [{}]}}", "{},".repeat(1001)), "limit of 1000 jobs"),
            ("a.json", " ".repeat((1 << 20) + 1), "limit of 1 MiB"),
            ("a.yaml", job("output_file", "a".repeat(70_000)), "limit of 64 KiB"),
            ("a.yaml", job("summary_groups", format!("[{}]", "a,".repeat(257))), "limit of 256 groups"),
            ("a.yaml", job("summary_groups", "(a{999}){999}".into()), "limit of 65536 bytes"),
        ] {
            let fault = with_file(name, content, "").unwrap_err();
            assert!(fault.contains(name) && fault.contains(limit), "{limit}: {fault}");
        }
    });
}

#[test]
fn the_command_line_adds_to_every_job_and_may_not_contradict_one() {
    let file = "jobs:\n- &all {output_format: [json, CSV], sys_trace: yes}\n- {<<: *all, output_file: 007}";
    let jobs = with_file("a.yml", file, "--stats -f csv json").unwrap().jobs;
    assert!(jobs.iter().all(|job| job.is_on("stats") && job.is_on("kernel-trace")));
    assert_eq!(jobs[1].word("output-file"), Some("007"));
    let fault = with_file("a.yml", file, "-o b").unwrap_err();
    assert_eq!(fault, "a.yml:3: output_file is 007, but --output-file is b: remove one");
}

#[test]
fn the_written_settings_are_an_input_file_for_the_same_job() {
    let job = &request("-s -f csv json -o a\"b\\c -P 1:2:0").unwrap().jobs[0];
    let again = &with_file("a.json", job.to_json(), "").unwrap().jobs[0];
    assert_eq!((again.to_json(), again.word("output-file")), (job.to_json(), Some("a\"b\\c")));
}
