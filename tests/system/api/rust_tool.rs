//! The Rust interface gives what the C one does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use wavetap_tests::{Program, Run, Runtime, repo, stage};

use super::log::*;

fn with_twin(run: Run) -> Run {
    static TOOL: OnceLock<PathBuf> = OnceLock::new();
    let tool = TOOL.get_or_init(|| {
        let (package, built) =
            (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-tool"));
        let (source, interface) =
            (repo().join("tests/programs/api/rust_tool.rs"), repo().join("crates/tool"));
        let manifest = format!(
            "workspace = {{}}\n\
             package = {{ name = 'twin', edition = '2024' }}\n\
             lib = {{ path = {source:?}, crate-type = ['cdylib'] }}\n\
             dependencies = {{ wavetap-tool = {{ path = {interface:?} }} }}\n"
        );
        fs::write(package.path().join("Cargo.toml"), manifest).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--offline", "--target-dir"]).arg(&built).current_dir(&package);
        let output = cargo.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        built.join("debug/libtwin.so")
    });
    run.preload(tool).env("LD_LIBRARY_PATH", stage().prefix().join("lib"))
}

/// Requires that each of the twin's lines has the logger's value for every key that both write.
#[track_caller]
fn assert_agree(trace: &Trace, name: &str) {
    const KEYS: &str = "thread id external ancestor op result size.value ptr.value from to source destination bytes \
                        start end agent address queue version instance time";
    let [c, rust] = ["first", "rust"].map(|tool| {
        let mut events = trace.events(name);
        events.retain(|event| event.is("tool", tool));
        let is_call = |event: &Event| {
            event.get("kind").map_or(event.get("op").is_some(), |kind| kind.ends_with("_API"))
        };
        let phase = |event: &Event| event.get("phase").map(str::to_lowercase);
        // What different threads wrote comes in either order.
        events.sort_by_key(|event| {
            (event.number("id"), phase(event), is_call(event), event.get("thread").is_some())
        });
        events
    });
    assert_eq!(c.len(), rust.len(), "\n{}", trace.traced);
    for (c, rust) in c.into_iter().zip(rust) {
        let shared: Vec<_> = KEYS.split(' ').filter(|key| c.get(key).and(rust.get(key)).is_some()).collect();
        assert!(shared.len() >= 2, "{c:?}\n{rust:?}");
        assert_same(&shared, c, rust);
    }
}

mod simulated {
    use super::*;

    #[test]
    fn a_rust_tool_gets_the_calls_and_memory_events_that_a_c_tool_gets() {
        let kinds = [
            "HSA_AMD_EXT_API",
            "MEMORY_COPY",
            "MEMORY_ALLOCATION",
            "SCRATCH_MEMORY",
            "RUNTIME_INITIALIZATION",
        ];
        let options = both(&kinds)
            + " tables records:CORRELATION_ID_RETIREMENT request:HSA_AMD_EXT_API request:MEMORY_COPY";
        for (scenario, last) in [
            (
                "copies",
                ["HostToDevice", "DeviceToDevice", "DeviceToHost", "HostToHost", "HostToDevice"].as_slice(),
            ),
            ("allocations", &["Allocate", "Free", "Free", "Free", "AllocateVirtual", "FreeVirtual"]),
            ("scratch", &["Hsa", "Allocate", "Free", "Reclaim"]),
        ] {
            let run = hsa(Runtime::Rocm7, "memory", scenario).gpus(2);
            let trace = Trace::compare(run, |run| with_twin(with_logger(run, "first", &options)));
            assert_agree(&trace, "callback");
            assert_agree(&trace, "record");
            let mut records = Told::new(&trace, "rust").records;
            records.sort_by_key(|record| record.number("id"));
            let kinds: Vec<_> = records.iter().filter_map(|record| record.get("what")).collect();
            assert!(kinds.ends_with(last), "{kinds:?}");
        }
    }
}

mod any_device {
    use super::*;

    #[test]
    fn a_rust_tool_gets_markers_streams_recorded_arguments_and_clear_refusals() {
        let program = Program::new("api/marked.hip").link(stage().lib("librocprofiler-sdk-roctx.so"));
        let trace = Trace::compare(Run::new(program.build(Runtime::Rocm7)), |run| {
            with_twin(run).preload(stage().lib("libwavetap_hip.so")).env("TWIN_HIP", "1")
        });
        let told = Told::new(&trace, "rust");
        let (markers, streams): (Vec<&Event>, Vec<_>) =
            told.callbacks.iter().partition(|event| event.get("op").is_some());
        let marker =
            |event: &Event| ["op", "message", "result"].map(|key| event.get(key).unwrap_or("-")).join(" ");
        assert_eq!(
            markers.into_iter().map(marker).collect::<Vec<_>>(),
            ["roctxRangePushA work -", "roctxRangePushA work 0", "roctxRangePop - -", "roctxRangePop - 0"]
        );
        let mut actions = texts(streams.clone(), "what");
        actions.dedup();
        assert_eq!(actions, ["Create", "Use", "Destroy"]);
        assert!(
            streams.iter().all(|event| event.is("handle", trace.event("made").text("stream"))),
            "{streams:?}"
        );

        let [record] = told.records[..] else { panic!("{:?}", told.records) };
        assert_eq!(
            ["op", "deviceId.text", "result"].map(|key| record.text(key)),
            ["hipSetDevice", "-2", "101"]
        );
        assert_eq!(record.number("deviceId.value") as i64, -2);
        assert_eq!(
            trace.traced.stderr.lines().filter_map(|line| line.strip_prefix("refused: ")).collect::<Vec<_>>(),
            [
                "Call(HsaAmdExt) has no operation called 'hipMalloc'",
                "this service does not exist for CallWithArguments(HsaCore)",
                "this service does not exist for Stream",
            ]
        );
    }
}
