//! A capture of each released version must open for ever. `tests/samples` has one of each.

use std::path::{Path, PathBuf};

use wavetap_trace::*;

use crate::{events, only_process};

fn sample(version: u64) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/version-{version}"))
}

fn identity() -> Identity {
    let command = vec![b"/opt/app".to_vec(), Vec::new(), b"\xff".to_vec()];
    Identity {
        pid: 7,
        parent: 6,
        host: "node".into(),
        boot_id: Some(0x0123_4567_89ab_cdef_fedc_ba98_7654_3210),
        recorder: "0.1.0".into(),
        rank: Some(0),
        ranks: Some(2),
        command,
        start_ns: 5,
    }
}

fn agents() -> [Agent; 2] {
    let gpu = Agent {
        handle: 12,
        kind: AgentKind::Gpu,
        node: 3,
        logical_node: 2,
        index: 1,
        hip_device: Some(0),
        name: "gfx90a".into(),
        vendor_name: "AMD".into(),
        product_name: "MI210".into(),
        model_name: "aldebaran".into(),
        properties: vec![("cu_count".into(), 104)],
    };
    [Agent { handle: 11, kind: AgentKind::Cpu, ..Agent::default() }, gpu]
}

fn kernel() -> Kernel {
    Kernel {
        id: 9,
        code_object: 1,
        name: [&b"_Z"[..], &[b'k'; 5000], b".kd"].concat(),
        object: 0x7000,
        kernarg_segment_bytes: 24,
        kernarg_alignment: 8,
        group_segment_bytes: 512,
        private_segment_bytes: 16,
        sgprs: 32,
        vgprs: 64,
        accum_vgprs: 4,
    }
}

fn code_object() -> CodeObject {
    CodeObject {
        id: 1,
        agent_handle: 12,
        uri: b"file:///app".into(),
        load_base: 4096,
        load_size: 99,
        load_delta: -8,
    }
}

fn module() -> Module {
    Module { path: b"/opt/app".into(), start: 0x1000, end: 0x3000, bias: 0x800, build_id: vec![1, 0, 2] }
}

const ANCHOR: Anchor = Anchor { boottime_ns: 5, realtime_ns: 1_700_000_000_000_000_000, error_ns: 20 };

/// Every kind of event, with a different value in each field.
fn history() -> Vec<Event> {
    let marker = |kind, text, correlation, start_ns, end_ns| {
        Event::Marker(Marker { kind, text: TextId(text), thread: 7, correlation, start_ns, end_ns })
    };
    let call = Call {
        function: FunctionId(0),
        thread: 7,
        correlation: 2,
        ancestor: 1,
        start_ns: 20,
        end_ns: Some(30),
        result: 1,
        stream: 3,
        bytes: 1 << 40,
        direction: Direction::HostToDevice,
        host_memory: HostMemory::Pinned,
        stack: Some(StackId(0)),
    };
    let range = Some(RangeRef { text: TextId(0), correlation: 1 });
    let origin = Origin { thread: 7, correlation: 2, stream: 3, enqueue_ns: 25, call: Some(call), range };
    let timed = |start_ns, end_ns| Outcome::Timed(GpuTime { start_ns, end_ns, error_ns: 2 });
    let dispatch = Dispatch {
        id: 1,
        kernel: KernelId(0),
        agent: AgentId(1),
        queue: 4,
        origin,
        outcome: timed(40, 50),
        grid: [128, 6, 4],
        workgroup: [64, 3, 2],
        private_segment_bytes: 16,
        group_segment_bytes: 1024,
    };
    let (source, destination, direction) = (AgentId(0), AgentId(1), Direction::HostToDevice);
    vec![
        marker(MarkerKind::Nested, 0, 1, 10, Some(60)),
        Event::Call(call),
        Event::Dispatch(Dispatch { id: 2, outcome: Outcome::Untimed, ..dispatch }),
        Event::Dispatch(Dispatch { id: 3, outcome: Outcome::Unfinished, ..dispatch }),
        Event::Copy(MemoryCopy { direction, source, destination, bytes: 77, origin, outcome: timed(31, 39) }),
        Event::Dispatch(dispatch),
        marker(MarkerKind::Mark, 1, 3, 70, Some(70)),
        marker(MarkerKind::Free, 0, 4, 71, Some(99)),
        Event::Allocation(Allocation {
            action: AllocationAction::AllocateVirtual,
            agent: Some(AgentId(1)),
            thread: 8,
            correlation: 5,
            address: 0x7f00_0000_0000,
            bytes: 4096,
            start_ns: 80,
            end_ns: Some(81),
        }),
        Event::Scratch(Scratch {
            action: ScratchAction::Reclaim,
            agent: AgentId(1),
            queue: 4,
            thread: 8,
            correlation: 6,
            flags: 2,
            bytes: 8192,
            start_ns: 82,
            end_ns: Some(83),
        }),
        Event::Call(Call { thread: 8, correlation: 7, start_ns: 90, ..Call::default() }),
    ]
}

fn write(folder: &Path) {
    let mut process = Builder::new(folder, &identity()).unwrap();
    agents().into_iter().for_each(|agent| _ = process.agent(agent));
    process.kernel(kernel());
    process.function(Domain::HipRuntime, "hipMemcpy");
    ["range", "mark"].into_iter().for_each(|text| _ = process.text(text));
    process.stack(&[0x1234, 0x2345]);
    let writer = process.writer();
    writer.anchor(ANCHOR);
    writer.thread(7, b"main");
    writer.code_object(&code_object());
    writer.module(&module());
    writer.label(Named::Stream, 3, b"side");
    writer.set_untraced(1, 2);
    writer.count_unwritten(3);
    history().into_iter().for_each(|event| _ = process.add(event));
    process.finish();
}

fn check(folder: &Path) {
    let process = only_process(folder);
    assert_eq!(events(&process), history());
    assert_eq!((&process.identity, process.ending, process.end_ns), (&identity(), Ending::Finished, 99));
    assert_eq!((process.agents(), process.kernels()), (&agents()[..], &[kernel()][..]));
    assert_eq!((process.code_objects(), process.modules()), (&[code_object()][..], &[module()][..]));
    assert_eq!(
        process.functions(),
        [Function { domain: Domain::HipRuntime, operation: 0, name: "hipMemcpy".into() }]
    );
    assert_eq!(
        process.threads(),
        [Thread { id: 7, name: b"main".into() }, Thread { id: 8, name: Vec::new() }]
    );
    assert_eq!(process.labels(), [Label { of: Named::Stream, id: 3, name: b"side".into() }]);
    assert_eq!([0, 1].map(|text| process.text(TextId(text))), [&b"range"[..], b"mark"]);
    assert!(process.stack(StackId(0)).eq([0x1234, 0x2345]));
    let losses =
        Losses { untraced_dispatches: 1, untraced_queues: 2, unwritten_events: 3, overwritten_events: 0 };
    assert_eq!((process.anchors(), process.losses, &process.damage[..]), (&[ANCHOR][..], losses, &[][..]));
}

#[test]
fn every_field_comes_back_as_it_was_written() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path());
    check(folder.path());
}

#[test]
fn the_sample_of_every_version_opens() {
    (1..=VERSION).for_each(|version| check(&sample(version)));
}

#[test]
#[ignore = "run it once for a new version of the format"]
fn write_the_sample_of_this_version() {
    assert!(!sample(VERSION).exists(), "a released sample never changes");
    write(&sample(VERSION));
}

#[test]
fn the_manual_lists_every_record_with_its_fields_in_order() {
    let manual = include_str!("../../../../docs/capture-format.md");
    for (code, name, fields) in record::KINDS {
        let row = format!("| {code} | {name} | {} |", fields.join(", "));
        assert!(manual.contains(&row.replace("|  |", "| |")), "{row}");
    }
}
