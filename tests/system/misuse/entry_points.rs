//! Every function that a library exports, with one bad argument at a time, in each state of a process.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use goblin::elf::{Elf, section_header::SHN_UNDEF};
use wavetap_tests::{Outcome, Program, Run, Runtime, code_object, repo, stage};

use super::declarations::Declarations;
use super::rules::Rules;
use crate::libraries::{installed, text_under};

/// As in `cases.h`.
const ANYTHING: i64 = i64::MAX;

/// Each library's test, its rules, and the headers that declare its functions.
macro_rules! libraries {
    ($($test:ident: $check:ident($library:literal, $rules:literal, $headers:expr);)*) => {
        const TESTED: &[&str] = &[$($library),*];

        mod simulated {
            $(#[test]
            fn $test() {
                super::$check($library, &super::build($library, $rules, &$headers));
            })*
        }
    };
}

libraries! {
    the_sdk: in_a_traced_process("librocprofiler-sdk.so.1", "sdk", ["rocprofiler-sdk", "wavetap"]);
    register: in_a_traced_process("librocprofiler-register.so.0", "register", ["rocprofiler-register"]);
    rocpd: in_a_traced_process("librocprofiler-sdk-rocpd.so.1", "rocpd", ["rocprofiler-sdk-rocpd"]);
    roctx: in_a_traced_process("librocprofiler-sdk-roctx.so.1", "roctx", ["rocprofiler-sdk-roctx"]);
    roctx64: in_a_traced_process("libroctx64.so.4", "roctx64", ["roctracer/roctx.h"]);
    roctracer: in_a_traced_process("libroctracer64.so.4", "roctracer", ["roctracer"]);
    kokkos: in_a_traced_process("libwavetap_kokkos.so", "kokkos", []);
    the_capture: in_a_traced_process("libwavetap_capture.so", "tool", ["rocprofiler-sdk/registration.h"]);
    the_example: in_a_traced_process("libtool_example.so", "tool", ["rocprofiler-sdk/registration.h"]);
}

/// Its exports have their cases in `traced_calls`.
pub const SHIM: &str = "libwavetap_hip.so";
const DEVICE: &str = "libwavetap_vgpu.so";
const DBGAPI: &str = "librocm-dbgapi.so.0";

#[test]
fn every_installed_library_has_rules() {
    let is_covered = |name: &str| TESTED.contains(&name) || [SHIM, DEVICE, DBGAPI].contains(&name);
    let missing: Vec<_> = installed().into_iter().filter(|name| !is_covered(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

pub fn exported_functions(library: &str) -> BTreeSet<String> {
    let bytes = fs::read(stage().lib(library)).unwrap();
    let elf = Elf::parse(&bytes).unwrap();
    let defined =
        elf.dynsyms.iter().filter(|symbol| symbol.is_function() && symbol.st_shndx != SHN_UNDEF as usize);
    defined.map(|symbol| elf.dynstrtab[symbol.st_name].to_owned()).collect()
}

fn build(library: &str, rules: &str, headers: &[&str]) -> PathBuf {
    let read = |name: &str| fs::read_to_string(repo().join("tests/programs/misuse").join(name));
    let own_header = read(&format!("{rules}.h")).unwrap_or_default();
    let rules = Rules::parse(&read(&format!("{rules}.rules")).unwrap(), &read("common.rules").unwrap());
    let headers: String =
        headers.iter().map(|path| text_under(&stage().prefix().join("include").join(path))).collect();
    let declared = Declarations::new(&[&*rules.preamble, &own_header, &headers].concat());
    let declaration =
        |name: String| declared.function(&name).unwrap_or_else(|| panic!("{name} is not declared"));
    let functions: Vec<_> = exported_functions(library).into_iter().map(declaration).collect();

    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("cases.c");
    fs::write(&source, rules.program(&functions, &declared)).unwrap();
    // Bad values are of the wrong types on purpose.
    let program = ["-O0", "-g0", "-w", "-Wno-int-conversion", "-Wno-incompatible-pointer-types"]
        .into_iter()
        .fold(Program::new(source), Program::flag);
    if [DBGAPI, DEVICE].contains(&library) { program } else { program.link_sdk() }.build(Runtime::Rocm7)
}

/// The run must have reached these states.
#[track_caller]
fn judge(library: &str, outcome: &Outcome, states: &[&str]) {
    assert!(!outcome.stderr.contains("panicked"), "{outcome}");
    let (mut faults, mut called) = (Vec::new(), BTreeSet::new());
    for line in outcome.stdout.lines().filter_map(|line| line.strip_prefix("case\t")) {
        let [state, function, argument, is_status, numbers @ ..] = &line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let numbers: Vec<i64> = numbers.iter().map_while(|number| number.parse().ok()).collect();
        let [valid, expected, got] = numbers[..] else {
            faults.push(format!("{state}: {function}({argument}) never returned"));
            continue;
        };
        // Where the state refuses a valid call too, either refusal is right.
        let is_refused_anyway = *is_status == "true" && valid != 0 && got == valid;
        if got != expected && expected != ANYTHING && !is_refused_anyway {
            faults.push(format!("{state}: {function}({argument}) gave {got}, not {expected}"));
        }
        called.insert((*state, *function));
    }
    assert!(faults.is_empty(), "{}\n{}", faults.join("\n"), outcome.stderr);
    assert!(outcome.status.success(), "{outcome}");
    for function in exported_functions(library) {
        // Before the start, a call that would bring it about is left out.
        assert!(
            states == ["before"] || called.iter().any(|call| call.1 == function),
            "{function} was never called"
        );
    }
    assert!(called.iter().map(|call| call.0).collect::<BTreeSet<_>>() == states.iter().copied().collect());
}

fn in_a_traced_process(library: &str, program: &Path) {
    let run = Run::new(program).arg(stage().lib(library)).arg(code_object("tracer/kernels.cl")).no_execute();
    judge(library, &run.clone().arg("before").finish(), &["before"]);
    judge(
        library,
        &run.arg("traced").finish(),
        &["initialiser", "running", "callback", "forked", "finaliser", "finalised"],
    );
}

mod vgpu_only {
    use super::*;

    #[test]
    fn the_device() {
        let run = Run::new(build(DEVICE, "device", &[])).arg(stage().lib(DEVICE));
        judge(DEVICE, &run.arg(code_object("tracer/kernels.cl")).finish(), &["running"]);
    }

    #[test]
    fn dbgapi() {
        let program = build(DBGAPI, "dbgapi", &["amd-dbgapi"]);
        let library = stage().lib(DBGAPI);
        let run = Run::new(program).arg(library).arg(Program::new("debug/target.hip").build(Runtime::Rocm7));
        let outcome = run.arg(code_object("debug/module.cl")).finish();
        judge(DBGAPI, &outcome, &["before", "initialised", "attached", "forked", "detached", "finalised"]);
        // One target was left alone.
        let sums: Vec<_> = outcome.stdout.lines().filter(|line| line.starts_with("sum ")).collect();
        assert!(sums.len() == 2 && sums[0] == sums[1], "{sums:?}");
    }
}
