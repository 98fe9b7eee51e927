//! A Python wheel that brings HIP, HSA, AMD's register library, an SDK, roctracer and roctx along,
//! under other file names, and finds them by its own RPATH.

use std::fs;
use std::path::{Path, PathBuf};

use wavetap_tests::{Program, Runtime, stage};
use wavetap_trace::Event;

use super::{launches, traced, whole};

const RUNTIME: Runtime = Runtime::Rocm7;
const SDK: &str = "librocprofiler-sdk.so.1";
const REGISTER: &str = "librocprofiler-register.so.0";

#[derive(Clone, Copy)]
enum Names {
    /// `libx.so.1` is `libx.so`, and keeps its SONAME, as in PyTorch's own wheels.
    Unversioned,
    /// `libx.so.1` is `libx-a.so`, in its SONAME too, as auditwheel has it.
    Hashed,
}

impl Names {
    /// It is never longer, so it fits in a string table in the other's place.
    fn of(self, soname: &str) -> String {
        let stem = soname.split(".so").next().unwrap();
        match self {
            Self::Unversioned => format!("{stem}.so"),
            Self::Hashed => format!("{stem}-a.so"),
        }
    }
}

/// Copies the libraries into `folder`, and makes them ask for each other by their new names.
fn bundle(folder: &Path, names: Names, libraries: &[(&str, PathBuf)]) {
    for (own, file) in libraries {
        let mut bytes = fs::read(file).unwrap();
        let elf = goblin::elf::Elf::parse(&bytes).unwrap();
        let renames_itself = matches!(names, Names::Hashed);
        let used = elf.libraries.iter().copied().chain(elf.soname.filter(|_| renames_itself));
        let bundled = used.filter(|name| libraries.iter().any(|library| library.0 == *name));
        let edits: Vec<_> =
            bundled.map(|name| (name.as_ptr().addr() - bytes.as_ptr().addr(), names.of(name))).collect();
        for (offset, name) in edits {
            bytes[offset..][..=name.len()].copy_from_slice(format!("{name}\0").as_bytes());
        }
        fs::write(folder.join(names.of(own)), bytes).unwrap();
    }
}

fn the_wheel_is_traced(names: Names, sdk: PathBuf) {
    let mut libraries = vec![(SDK, sdk)];
    libraries.extend(["libamdhip64.so.7", "libhsa-runtime64.so.1", REGISTER].map(|it| (it, RUNTIME.lib(it))));
    let ours = ["libroctracer64.so.4", "libroctx64.so.4", "librocprofiler-sdk-roctx.so.1"];
    libraries.extend(ours.map(|it| (it, stage().lib(it))));
    // AMD's own ROCr gives its table to the register library. This does so for the one that we have.
    let bridge = Program::new("tracer/register_bridge.c").link_flag("-Wl,-soname,libbridge.so.1").library();
    libraries.push(("libbridge.so.1", bridge));
    let framework = Program::new("control/framework.hip")
        .link_flag("-shared")
        .link_flag("-Wl,-rpath,$ORIGIN,--no-as-needed");
    let framework = libraries.iter().fold(framework, |it, library| it.link_flag(library.1.to_str().unwrap()));
    libraries.push(("libframework.so.1", framework.build(RUNTIME)));
    let wheel = tempfile::tempdir().unwrap();
    bundle(wheel.path(), names, &libraries);
    let inside = |soname| wheel.path().join(names.of(soname));
    let interpreter = Program::new("control/interpreter.c").link_flag("-Wl,--as-needed").build(RUNTIME);

    // With markers, our own register library is loaded and stands in front of the wheel's.
    for (flags, register) in [(&[][..], stage().lib(REGISTER)), (&["--skip=marker"], inside(REGISTER))] {
        let run = traced(flags).arg(&interpreter).arg(inside("libframework.so.1"));
        let outcome = run.env("HSA_TOOLS_LIB", inside("libbridge.so.1")).succeed();
        for (soname, _) in &libraries {
            assert!(
                outcome.stdout.lines().any(|file| Path::new(file) == inside(soname)),
                "{soname}\n{outcome}"
            );
        }
        assert_eq!(outcome.stdout.matches("/libamdhip64").count(), 1, "{outcome}");
        let log = outcome.file("events.log");
        assert!(
            log.contains(&format!("library={} ", register.display())) && log.contains("status=0"),
            "{log}"
        );
        assert_eq!(outcome.reports().len(), 1, "{outcome}");

        let process = whole(outcome.dir().join("capture"));
        assert_eq!(launches(&process), [1, 2, 3], "{outcome}");
        let mut launch_calls = 0;
        for event in process.events().unwrap() {
            match event {
                Event::Call(call) => {
                    launch_calls += u32::from(process.function(call.function).name == "hipLaunchKernel")
                }
                Event::Dispatch(it) if process.kernel(it.kernel).name == b"layer.kd" => {
                    assert!(
                        it.origin.call.is_some() && it.origin.range.is_some() == flags.is_empty(),
                        "{it:?}"
                    );
                }
                _ => {}
            }
        }
        assert_eq!(launch_calls, 3, "{outcome}");
    }
}

#[test]
fn a_wheel_with_unversioned_libraries_and_another_sdk_is_traced_and_that_sdk_never_starts() {
    let foreign = Program::new("control/foreign_sdk.c").link_flag(format!("-Wl,-soname,{SDK}")).library();
    the_wheel_is_traced(Names::Unversioned, foreign);
}

#[test]
fn a_wheel_with_renamed_libraries_and_a_copy_of_our_sdk_is_traced_once() {
    the_wheel_is_traced(Names::Hashed, stage().lib(SDK));
}
