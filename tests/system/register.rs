//! The register library, under a program that plays the runtimes and an SDK that prints its calls.
//!
//! Results are printed as the ABI's numbers: 0 success, 1 no tools, 2 deadlock, 3 bad table length,
//! 4 unsupported API, 5 invalid address, 6 SDK error, 7 excess instances, 8 invalid argument,
//! 9 no attachment.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wavetap_tests::{Outcome, Program, Run, Runtime, on_each_runtime, stage};

const REGISTER: &str = "librocprofiler-register.so.0";
const SDK: &str = "librocprofiler-sdk.so.1";
const FORCE_LOAD: &str = "ROCPROFILER_REGISTER_FORCE_LOAD";
const LIBRARY: &str = "ROCPROFILER_REGISTER_LIBRARY";
const SECURE: &str = "ROCPROFILER_REGISTER_SECURE";

const TRACED: [&str; 3] = ["own loaded", "own got hip#0 v60400 x1", "hip: 0 id 8"];
const UNTRACED: [&str; 1] = ["hip: 1 id 8"];

/// It has no search path of its own, on which the real SDK would be found.
fn driver() -> Program {
    Program::new("register/driver.c").link_flag(stage().lib(REGISTER).display().to_string())
}

fn sdk(tag: &str) -> PathBuf {
    let program = Program::new("register/sdk.c").flag(format!("-DTAG=\"{tag}\""));
    program.link_flag(format!("-Wl,-soname,{SDK}")).library()
}

fn library() -> PathBuf {
    Program::new("register/library.c").library()
}

fn tool() -> PathBuf {
    Program::new("register/library.c").flag("-DTOOL").library()
}

/// A folder with a copy of the register library, so that the test chooses what is beside it.
struct Install(TempDir);

impl Install {
    fn without_sdk() -> Self {
        let install = Self(TempDir::new().unwrap());
        install.add(&stage().lib(REGISTER), REGISTER);
        install
    }

    fn new() -> Self {
        let install = Self::without_sdk();
        install.add(&sdk("own"), SDK);
        install
    }

    fn add(&self, file: &Path, name: &str) -> String {
        let copy = self.0.path().join(name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, &copy).unwrap();
        copy.display().to_string()
    }

    fn run(&self, words: &[&str]) -> Run {
        self.run_program(driver().build(Runtime::Rocm5_2)).args(words)
    }

    fn run_program(&self, program: PathBuf) -> Run {
        Run::on_host(program).preload(self.0.path().join(REGISTER))
    }

    fn run_traced(&self, words: &[&str]) -> Run {
        self.run(words).env(FORCE_LOAD, "1")
    }
}

fn lines(outcome: &Outcome) -> Vec<&str> {
    outcome.stdout.lines().collect()
}

/// The run prints exactly `expected`, and nothing on stderr.
#[track_caller]
fn expect(run: Run, expected: &[&str]) {
    let outcome = run.succeed();
    assert_eq!((lines(&outcome), &*outcome.stderr), (expected.to_vec(), ""));
}

/// The run prints exactly `expected`, and one report that holds all of `mentions`.
#[track_caller]
fn expect_report(run: Run, expected: &[&str], mentions: &[&str]) {
    let outcome = run.succeed();
    assert_eq!(lines(&outcome), expected);
    let [report] = outcome.reports()[..] else { panic!("not one report\n{outcome}") };
    assert!(mentions.iter().all(|mention| report.contains(mention)), "{report}");
}

#[test]
fn it_exports_its_abi_alone_and_needs_only_the_c_libraries() {
    let read = |flag| {
        Run::on_host("readelf").args(["-W", flag]).arg(stage().lib(REGISTER)).env("LC_ALL", "C").succeed()
    };
    let (symbols, dynamic) = (read("--dyn-syms"), read("--dynamic"));
    let defined = symbols.stdout.lines().filter(|line| line.contains("DEFAULT") && !line.contains(" UND"));
    let exports: BTreeSet<_> =
        defined.filter_map(|line| line.split(' ').next_back()).map(String::from).collect();
    let abi = [
        "attach",
        "detach",
        "error_string",
        "invoke_all_registrations",
        "invoke_nonpropagated_registrations",
        "iterate_registration_info",
        "library_api_table",
    ];
    assert_eq!(exports, abi.map(|name| format!("rocprofiler_register_{name}")).into());

    let tagged = |tag| {
        dynamic
            .stdout
            .lines()
            .filter(move |line| line.contains(tag))
            .filter_map(|line| line.split(['[', ']']).nth(1))
    };
    assert!(tagged("(SONAME)").eq([REGISTER]));
    let needed: BTreeSet<_> = tagged("(NEEDED)").filter(|name| !name.starts_with("ld-linux")).collect();
    assert_eq!(needed, ["libc.so.6", "libgcc_s.so.1"].into());
}

#[test]
fn it_stays_loaded_when_it_is_closed() {
    let program = Program::new("register/unload.c").build(Runtime::Rocm5_2);
    expect(Run::on_host(&program).arg(stage().lib(REGISTER)), &["kept"]);
    expect(Run::on_host(&program).arg(library()), &["unloaded"]);
}

#[test]
fn with_no_tool_it_loads_nothing_starts_no_thread_and_leaves_no_trace() {
    let install = Install::new();
    let run = install.run(&["dlerror", "register:hip", "dlerror", "invoke-all", "threads"]);
    let expected = ["dlerror: clear", "hip: 1 id 8", "dlerror: clear", "invoke-all: 0", "threads: 1"];
    expect(run.clone(), &expected);
    expect(run.env("ROCP_TOOL_LIBRARIES", " : :").env(LIBRARY, ""), &expected);
}

#[test]
fn a_tool_is_found_by_each_variable_and_by_its_symbol() {
    let install = Install::new();
    let run = install.run(&["register:hip"]);
    expect(run.clone().env("ROCP_TOOL_LIBRARIES", tool()), &TRACED);
    expect(run.clone().env(FORCE_LOAD, "yes"), &TRACED);
    expect(run.clone().env(LIBRARY, SDK), &TRACED);
    expect(run.preload(tool()), &TRACED);
    expect(install.run(&[&format!("open-globally:{}", tool().display()), "register:hip"]), &TRACED);
    expect(install.run(&[&format!("open:{}", tool().display()), "register:hip"]), &UNTRACED);
}

#[test]
fn a_program_that_is_its_own_tool_needs_no_linker_flag() {
    let program = driver().flag("-DTOOL").build(Runtime::Rocm5_2);
    expect(Install::new().run_program(program).arg("register:hip"), &TRACED);
}

#[test]
fn the_sdk_is_loaded_before_main_for_runtimes_that_never_register() {
    expect(
        Install::new().run(&["threads"]).env("ROCP_TOOL_LIBRARIES", tool()),
        &["own loaded", "threads: 1"],
    );
}

#[test]
fn it_can_be_switched_off() {
    let install = Install::new();
    let run = install.run_traced(&["register:hip", "invoke-all", "list"]).preload(tool());
    expect(run.env("ROCPROFILER_REGISTER_ENABLED", "0"), &["hip: 1 id 99", "invoke-all: 0", "list: 0"]);
    expect(install.run(&["register:hip"]).env("ROCP_TOOL_LIBRARIES", tool()).env(FORCE_LOAD, "0"), &UNTRACED);
}

#[test]
fn verbose_names_the_sdk_and_a_bad_level_gets_one_line() {
    let install = Install::new();
    let run = |level| install.run_traced(&["register:hip"]).env("ROCPROFILER_REGISTER_VERBOSE", level);
    expect(run("0"), &TRACED);
    expect_report(run("loud"), &TRACED, &["ROCPROFILER_REGISTER_VERBOSE=loud"]);
    let outcome = run("2").succeed();
    assert_eq!(lines(&outcome), TRACED);
    assert!(outcome.reports().iter().any(|line| line.ends_with(SDK)), "{outcome}");
}

#[test]
fn the_sdk_is_the_loaded_one_or_the_chosen_one_or_our_own_or_the_search_paths() {
    let (install, bare) = (Install::new(), Install::without_sdk());
    let other = install.add(&sdk("other"), "other/librocprofiler-sdk.so");
    let search_path = install.0.path().join("other");
    let by_other = ["other loaded", "other got hip#0 v60400 x1", "hip: 0 id 8"];

    let run = install.run_traced(&["register:hip"]);
    expect(run.clone().env("LD_LIBRARY_PATH", &search_path), &TRACED);
    expect(bare.run_traced(&["register:hip"]).env("LD_LIBRARY_PATH", &search_path), &by_other);
    expect(run.clone().env(LIBRARY, &other), &by_other);
    expect(run.env(LIBRARY, install.0.path().join(SDK)).preload(&other), &by_other);
    let force = format!("setenv:{FORCE_LOAD}=1");
    expect(install.run(&[&format!("open:{other}"), &force, "register:hip"]), &by_other);
}

#[test]
fn our_own_sdk_is_found_after_the_program_changes_its_folder() {
    let install = Install::new();
    let start = format!(r#"cd "$0" && LD_PRELOAD=./{REGISTER} exec "$@""#);
    let run =
        Run::on_host("sh").args(["-c", &start]).arg(install.0.path()).arg(driver().build(Runtime::Rocm5_2));
    expect(run.args(["chdir:/", &format!("setenv:{FORCE_LOAD}=1"), "register:hip"]), &TRACED);
}

#[test]
fn an_sdk_that_does_not_load_gets_one_line_and_the_program_goes_on() {
    let install = Install::new();
    let text = install.add(Path::new("/proc/self/status"), "text.so");
    let no_entry = install.add(&library(), "libother.so");
    for (file, cause) in [
        ("/nowhere/libnone.so", "No such file"),
        (&text, "invalid ELF header"),
        (&no_entry, "rocprofiler_set_api_table"),
    ] {
        let run = install.run(&["register:hip", "register:hsa"]).env(LIBRARY, file);
        expect_report(run, &["hip: 6 id 8", "hsa: 6 id 0"], &[file, cause]);
    }
}

#[test]
fn bad_arguments_get_their_codes_and_use_up_no_instance() {
    expect(
        Install::new().run(&["bad-arguments", "attach", "detach", "register:hip"]),
        &[
            "no tables: 3",
            "absurd count: 3",
            "unknown name: 4",
            "null name: 8",
            "null array: 8",
            "null table: 8",
            "null id: 8",
            "null callback: 8",
            "attach: 9",
            "detach: 9",
            "hip: 1 id 8",
        ],
    );
}

#[test]
fn each_result_has_its_own_text_and_unknown_ones_share_one() {
    let install = Install::new();
    let outcome = install.run(&[]).args((-1..=11).map(|code| format!("describe:{code}"))).succeed();
    let texts = lines(&outcome);
    assert_eq!(texts.iter().collect::<BTreeSet<_>>().len(), 11);
    assert_eq!([texts[1], texts[11], texts[12]], ["Success", texts[0], texts[0]]);
}

#[test]
fn registrations_are_listed_in_order_until_the_callback_stops() {
    let install = Install::new();
    let outcome = install.run(&["register:roctx", "register:hsa", "list", "list:roctx"]).succeed();
    let (roctx, hsa) = ("listed roctx v60400 x3", "listed hsa v60400 x1");
    assert_eq!(lines(&outcome)[2..], [roctx, hsa, "list: 0", roctx, "list: 0"]);
}

#[test]
fn racing_threads_take_turns_and_share_out_exactly_eight_instances_of_each_api() {
    let outcome = Install::new().run_traced(&["race"]).succeed();
    let after = |prefix| outcome.stdout.lines().filter_map(move |line| line.strip_prefix(prefix));
    let mut ids: Vec<u64> = after("raced: 0 id ").map(|id| id.parse().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter(0..56), "{outcome}");
    assert_eq!(after("raced: 7 id 99").count(), 14);
    assert_eq!((after("own got ").count(), after("own got ").collect::<BTreeSet<_>>().len()), (56, 56));
    assert!(after("overlaps: ").eq(["0"]));
}

#[test]
fn an_sdk_that_comes_late_gets_the_earlier_tables_and_the_later_ones() {
    let open = format!("open:{}", sdk("late").display());
    let (roctx, hip) = ("late got roctx#0 v60400 x3", "late got hip#0 v60400 x1");
    expect(
        Install::new().run(&[
            "register:roctx",
            &open,
            "invoke-new",
            "register:hip",
            "invoke-new",
            "invoke-all",
        ]),
        &[
            "roctx: 1 id 16",
            "late loaded",
            roctx,
            "invoke-new: 0",
            hip,
            "hip: 0 id 8",
            "invoke-new: 0",
            roctx,
            hip,
            "invoke-all: 0",
        ],
    );
}

#[test]
fn a_table_that_the_sdk_refused_is_offered_again() {
    let got = "own got hip#0 v60400 x1";
    let install = Install::new();
    let run = install.run_traced(&["refuse", "register:hip", "invoke-new", "invoke-new"]);
    expect(run, &["own loaded", got, "hip: 6 id 8", got, "invoke-new: 0", "invoke-new: 0"]);
}

#[test]
fn the_tables_of_a_closed_library_are_not_replayed() {
    let install = Install::new();
    let (open, force) = (format!("open:{}", library().display()), format!("setenv:{FORCE_LOAD}=1"));
    let run =
        install.run(&[&open, "table:table", "register:hsa", "register:hip", &force, "close", "invoke-all"]);
    expect(run, &["hsa: 1 id 0", "hip: 1 id 8", "own loaded", "own got hip#0 v60400 x1", "invoke-all: 0"]);
}

#[test]
fn a_registration_from_inside_the_sdk_gets_the_deadlock_code_and_is_handed_over_afterwards() {
    expect(
        Install::new().run_traced(&["inside:register:hsa", "register:hip"]),
        &["own loaded", "own got hip#0 v60400 x1", "hsa: 2 id 0", "own got hsa#0 v60400 x1", "hip: 0 id 8"],
    );
}

#[test]
fn a_replay_from_inside_the_sdk_happens_afterwards_and_repeats_no_table() {
    let install = Install::new();
    let run = install.run(&[
        "register:hsa",
        &format!("setenv:{FORCE_LOAD}=1"),
        "inside:invoke-new",
        "register:hip",
    ]);
    let (hip, hsa) = ("own got hip#0 v60400 x1", "own got hsa#0 v60400 x1");
    expect(run, &["hsa: 1 id 0", "own loaded", hip, "invoke-new: 2", hsa, "hip: 0 id 8"]);
}

#[test]
fn a_tool_that_waits_for_a_registering_thread_does_not_hang_the_program() {
    expect_report(
        Install::new().run_traced(&["inside:thread:register:hsa", "register:hip"]),
        &["own loaded", "own got hip#0 v60400 x1", "hsa: 2 id 0", "own got hsa#0 v60400 x1", "hip: 0 id 8"],
        &["tools have been starting"],
    );
}

#[test]
fn a_child_forked_while_another_thread_registers_can_register() {
    expect(
        Install::new().run_traced(&["inside:thread:child:register:hsa", "register:hip"]),
        &["own loaded", "own got hip#0 v60400 x1", "own got hsa#0 v60400 x1", "hsa: 0 id 0", "hip: 0 id 8"],
    );
}

on_each_runtime!(any_device: secure_mode_accepts_the_real_runtimes_code_under_its_own_name_only);

fn secure_mode_accepts_the_real_runtimes_code_under_its_own_name_only(runtime: Runtime) {
    let version = fs::read_to_string(runtime.dir().join("version")).unwrap();
    let hip = runtime.lib(&format!("libamdhip64.so.{}", version.split('.').next().unwrap()));
    let hsa = runtime.lib("libhsa-runtime64.so.1");
    let install = Install::new();
    let run = (install.run_program(driver().build(runtime)).env(SECURE, "1"))
        .args([&format!("open:{}", hsa.display()), "import:hsa_init", "register:hsa", "register:hip"])
        .args([&format!("open:{}", hip.display()), "import:hipInit", "register:hip", "register:hip_compiler"])
        .arg("register:hsa");
    expect(run, &["hsa: 1 id 0", "hip: 5 id 99", "hip: 1 id 8", "hip_compiler: 1 id 24", "hsa: 5 id 99"]);
}

#[test]
fn secure_mode_accepts_both_roctx_libraries() {
    let install = Install::new();
    for name in ["libroctx64.so.4", "librocprofiler-sdk-roctx.so.1"] {
        let open = format!("open:{}", install.add(&library(), name));
        expect(
            install.run(&[&open, "import:import", "register:roctx"]).env(SECURE, "1"),
            &["roctx: 1 id 16"],
        );
    }
}

#[test]
fn secure_mode_refuses_all_but_code_of_the_rightly_named_library() {
    let install = Install::new();
    let right = format!("open:{}", install.add(&library(), "libamdhip64.so.6"));
    let look_alike = install.add(&library(), "evil-libamdhip64.so.6");
    let link = install.0.path().join("libamdhip64.so.7");
    std::os::unix::fs::symlink(&look_alike, &link).unwrap();
    let run = |words: &[&str]| install.run_traced(words).arg("register:hip");

    expect(run(&[&right, "import:import"]).env(SECURE, "1"), &TRACED);
    for words in [
        &[][..],
        &["import-wild"],
        &["import-own"],
        &[&right, "import:table"],
        &[&format!("open:{look_alike}"), "import:import"],
        &[&format!("open:{}", link.display()), "import:import"],
    ] {
        expect(run(words).env(SECURE, "1"), &["own loaded", "hip: 5 id 99"]);
        expect(run(words), &TRACED);
    }
}
