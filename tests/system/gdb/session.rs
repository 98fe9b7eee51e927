//! Whole sessions, in a GDB that was built with AMD GPU support.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use wavetap_tests::{Outcome, Program, Run, Runtime, code_object, repo, stage};

const LIMIT: Duration = Duration::from_secs(900);

/// `lanes/work.hip` and the steps that it is to take.
fn work(steps: &str) -> Vec<String> {
    let program = Program::new("lanes/work.hip").flag("-g").build(Runtime::Rocm7);
    [program.to_str().unwrap()].into_iter().chain(steps.split(' ')).map(Into::into).collect()
}

/// Gives GDB the commands in turn. The program's output goes to the file `output`.
fn gdb(steps: &str, commands: &[&str]) -> Outcome {
    let path = env::var_os("WAVETAP_TEST_GDB").expect("WAVETAP_TEST_GDB names a GDB with AMD GPU support");
    assert!(Path::new(&path).is_file(), "WAVETAP_TEST_GDB: no such file: {}", path.to_string_lossy());
    let set_up = [
        "python print(open('/proc/self/maps').read(), file=open('maps', 'w'), flush=True)".to_owned(),
        "unset environment LD_LIBRARY_PATH".to_owned(),
        "set breakpoint pending on".to_owned(),
        format!("set args {steps} >output"),
        format!("source {}", super::scripts().join("amdgpu_trace.py").display()),
    ];
    let commands = set_up.iter().map(String::as_str).chain(commands.iter().copied());
    let outcome = Run::new(path)
        .env("LD_LIBRARY_PATH", stage().prefix().join("lib"))
        .args(["-nx", "-batch"])
        .args(commands.flat_map(|command| ["-ex", command]))
        .arg(&work(steps)[0])
        .limit(LIMIT)
        .succeed();
    let ours = fs::canonicalize(stage().lib("librocm-dbgapi.so.0")).unwrap();
    assert!(outcome.file("maps").contains(ours.to_str().unwrap()), "GDB has not loaded our library");
    assert!(!outcome.stderr.contains("Python Exception"), "{outcome}");
    outcome
}

fn source(script: &str) -> String {
    format!("source {}", repo().join("tests/programs/gdb").join(script).display())
}

#[track_caller]
fn expect_unchanged_results(outcome: &Outcome, steps: &str) {
    let words = work(steps);
    assert!(outcome.stdout.contains("exited normally"), "{outcome}");
    assert_eq!(outcome.file("output"), Run::new(&words[0]).args(&words[1..]).succeed().stdout);
}

/// Each wave's instructions, without their values.
fn paths(trace: &str) -> BTreeMap<&str, Vec<String>> {
    let (mut wave, mut paths) = ("", BTreeMap::<_, Vec<_>>::new());
    for line in trace.lines() {
        if let Some(name) = line.strip_prefix("# wave ") {
            wave = name;
        } else if !line.starts_with("# source ") {
            let shape = line.split("=0x").map(|it| it.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
            paths.entry(wave).or_default().push(shape.collect());
        }
    }
    paths
}

/// `arguments` are the command's. Only addresses may differ from what `wavetap lanes` writes.
#[track_caller]
fn expect_as_in_lanes(outcome: &Outcome, arguments: &str, steps: &str) {
    let file = arguments.split(' ').nth(2).unwrap();
    let lanes = Run::new(stage().wavetap()).arg("lanes").args(arguments.split(' ')).arg("--");
    let lanes = lanes.args(work(steps)).limit(LIMIT).finish();
    let [ours, theirs] = [outcome, &lanes].map(|run| run.file(file));
    assert!(!theirs.is_empty(), "{lanes}");
    assert_eq!(paths(&ours), paths(&theirs), "{arguments}");
    let files = [outcome, &lanes].map(|run| run.dir().join(file));
    Run::on_host(stage().wavetap()).args(["lanes", "diff"]).args(files).succeed();
}

/// Makes all the traces in one run, which `before` starts if it has commands.
fn trace(steps: &str, before: &[&str], traces: &[&str]) {
    let commands: Vec<_> = traces.iter().map(|arguments| format!("amdgpu_trace {arguments}")).collect();
    let last = if before.is_empty() { "run" } else { "continue" };
    let commands = before.iter().copied().chain(commands.iter().map(String::as_str)).chain([last]);
    let outcome = gdb(steps, &Vec::from_iter(commands));
    expect_unchanged_results(&outcome, steps);
    traces.iter().for_each(|arguments| expect_as_in_lanes(&outcome, arguments, steps));
}

mod vgpu_only {
    use super::*;

    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn gdb_stops_in_a_kernel_lists_waves_reads_registers_steps_and_continues() {
        let visit = source("visit.py");
        let commands =
            ["break sequences::collatz", "run", "info threads", "info registers", &visit, "continue"];
        let outcome = gdb("collatz", &commands);
        expect_unchanged_results(&outcome, "collatz");
        assert!(outcome.stdout.contains("hit Breakpoint 1"), "{outcome}");
        let is_listed = |line: &str| line.starts_with('*') && line.contains("AMDGPU Wave");
        assert!(outcome.stdout.lines().any(is_listed), "{outcome}");

        let seen: Vec<_> = outcome.stdout.lines().filter_map(|line| line.strip_prefix("seen ")).collect();
        let [thread, exec, before, stepped, after] = seen[..] else { panic!("{outcome}") };
        let group = (0..2).find(|group| thread.contains(&format!("({group},0,0)/0"))).expect(thread);
        let inputs = (0..64).map(|lane| 3 + (64 * group + lane) % 23);
        let odd: Vec<_> = inputs.enumerate().filter(|(_, input)| input % 2 == 1).collect();
        assert_eq!(exec, format!("exec {}", odd.iter().map(|(lane, _)| 1u64 << lane).sum::<u64>()));
        assert_eq!(stepped, "stepped 8");
        let [before, after] = [before, after].map(|line| {
            Vec::from_iter(line.split([' ', ',', '[', ']']).filter_map(|word| word.parse::<i32>().ok()))
        });
        let mut expected = before.clone();
        for (lane, input) in odd {
            assert_eq!(before[lane], input, "lane {lane}");
            expected[lane] ^= 0x1000;
        }
        assert_eq!(after, expected);
    }

    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn gdb_attaches_to_a_hung_kernel_and_leaves_it_running() {
        let outcome = gdb("hang", &[&source("attach.py")]);
        let waves: Vec<_> = outcome.stdout.lines().filter(|line| line.contains(" AMDGPU Wave ")).collect();
        for name in (0..8).map(|wave| format!("({},0,0)/{} ", wave / 4, wave % 4)) {
            assert_eq!(waves.iter().filter(|line| line.contains(&name)).count(), 1, "{name}\n{outcome}");
        }
        let is_frame = |line: &str| line.starts_with('#') && line.contains(" stuck (");
        assert!(outcome.stdout.lines().any(is_frame), "{outcome}");
        let results: String = (0..256).map(|item| format!(" {item}")).collect();
        assert_eq!(outcome.file("output"), format!("hang:{results}\n"));
    }

    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn a_divergent_kernels_traces_are_those_of_wavetap_lanes() {
        let traces = [0, 31, 32, 63].map(|lane| format!("sequences::collatz {lane} lane{lane}"));
        trace("collatz", &[], &traces.each_ref().map(String::as_str));
    }

    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn calls_barriers_parts_and_every_kind_of_register_are_traced_as_by_wavetap_lanes() {
        let traces = [
            "work 5 equal",
            "^work$|conv2 40 calls",
            "face 63 part 8 24",
            "registers 33 registers",
            "reduce 1 barriers --group 1",
        ];
        trace("work work2 face registers reduce", &[], &traces);
    }

    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn code_is_traced_that_was_loaded_before_or_is_loaded_again_later() {
        let late = code_object("lanes/late.cl");
        let steps = format!("work2 face {0} {0}", late.display());
        trace(&steps, &["tbreak fflush", "run"], &["face 1 before", "stage 0 later"]);
    }

    /// The faulting dispatch starts as the one before ends, which is while GDB steps that one's last wave.
    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn a_fault_stops_gdb_and_ends_the_waves_trace() {
        let outcome = gdb("fault", &["amdgpu_trace stray 37 trace --group 1 --wave 1", "run"]);
        assert!(outcome.stdout.contains("received signal SIGSEGV"), "{outcome}");
        let (trace, address) = (outcome.file("trace"), outcome.file("output"));
        let address = u64::from_str_radix(address.trim().trim_start_matches("0x"), 16).unwrap();
        let store = trace.lines().rfind(|line| line.contains("global_store_dword")).unwrap();
        assert!(store.contains(&format!("={:#x},", address as u32)), "{store}, {address:#x}");
        assert!(trace.ends_with("# fault memory violation\n"), "{trace}");
    }

    #[test]
    #[ignore = "by hand: needs WAVETAP_TEST_GDB"]
    fn bad_arguments_leave_the_file_alone_and_a_symbol_that_never_matched_is_reported() {
        let commands =
            ["amdgpu_trace face 64 bad", "amdgpu_trace face", "amdgpu_trace nothing 0 none", "run"];
        let outcome = gdb("face", &commands);
        assert_eq!(outcome.stderr.matches("\nusage: amdgpu_trace SYMBOL").count(), 2, "{outcome}");
        assert!(!outcome.dir().join("bad").exists());
        assert!(outcome.stderr.contains("that the program loaded matches `nothing`"), "{outcome}");
        expect_unchanged_results(&outcome, "face");
    }
}
