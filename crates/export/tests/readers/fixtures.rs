//! Made-up captures. `checks.py` has what their exports must hold.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use wavetap_trace::*;

const NAMES: [&[u8]; 6] = [
    b"say \"hi\", twice",
    b"two\nlines",
    b"=cmd()|' /C calc'!A0",
    b"<img src=x onerror=a()>",
    b"bad\xff\xfe",
    b"42",
];
const CPU: AgentId = AgentId(0);
const GPUS: [AgentId; 2] = [AgentId(1), AgentId(2)];
const SCALE: KernelId = KernelId(0);

/// Process 10 of a host that has a CPU and two GPUs, and that booted `rank` milliseconds late.
pub fn process(folder: &Path, host: &str, rank: u32) -> Builder {
    let command = vec![b"/bin/app".to_vec(), b"\xff".to_vec()];
    let identity = Identity { pid: 10, host: host.into(), rank: Some(rank), command, ..Identity::default() };
    let mut process = Builder::new(folder, &identity).unwrap();
    let realtime_ns = 1_800_000_000_000_000_000 + u64::from(rank) * 1_000_000;
    process.writer().anchor(Anchor { boottime_ns: 100, realtime_ns, error_ns: 1 });
    process.agent(Agent { kind: AgentKind::Cpu, ..Agent::default() });
    for index in 0..2 {
        process.agent(Agent {
            kind: AgentKind::Gpu,
            node: 2 + index,
            logical_node: 1 + index,
            index,
            hip_device: Some(1 - index),
            name: "gfx90a".into(),
            properties: vec![("cu_count".into(), 104), ("grid_max_dim_x".into(), 9)],
            ..Agent::default()
        });
    }
    let object = CodeObject { id: 1, agent_handle: 2, uri: b"file:///app".to_vec(), ..CodeObject::default() };
    process.writer().code_object(&object);
    process.kernel(Kernel {
        name: b"_ZN2ns5scaleILi3EEEvPf.kd".to_vec(),
        code_object: 1,
        group_segment_bytes: 513,
        vgprs: 32,
        accum_vgprs: 4,
        sgprs: 24,
        ..Kernel::default()
    });
    process
}

pub fn timed(start_ns: u64, end_ns: u64, error_ns: u64) -> Outcome {
    Outcome::Timed(GpuTime { start_ns, end_ns, error_ns })
}

pub fn dispatch(correlation: u64, enqueue_ns: u64, outcome: Outcome) -> Dispatch {
    Dispatch {
        kernel: SCALE,
        agent: GPUS[0],
        queue: 7,
        origin: Origin { correlation, enqueue_ns, stream: 1, ..Origin::default() },
        outcome,
        grid: [256, 4, 3],
        workgroup: [64, 2, 1],
        private_segment_bytes: 16,
        group_segment_bytes: 640,
        ..Dispatch::default()
    }
}

pub fn call(process: &mut Builder, domain: Domain, name: &str, start_ns: u64, end_ns: Option<u64>) -> Call {
    Call { function: process.function(domain, name), start_ns, end_ns, ..Call::default() }
}

pub fn marker(process: &mut Builder, kind: MarkerKind, text: &[u8], start_ns: u64, end_ns: Option<u64>) {
    let text = process.text(text);
    process.add(Event::Marker(Marker { kind, text, start_ns, end_ns, ..Marker::default() }));
}

/// Two hosts: `a` has a record of every kind, and `b` hung and was killed, and its file is damaged.
pub fn cluster(folder: &Path) {
    healthy(process(folder, "a", 0));
    hung(process(folder, "b", 1));
}

fn healthy(mut process: Builder) {
    let it = &mut process;
    it.writer().thread(10, b"main");
    it.writer().label(Named::Stream, 1, b"compute");
    marker(it, MarkerKind::Nested, b"outer", 1000, Some(2000));
    marker(it, MarkerKind::Nested, b"inner", 1100, Some(1160));
    let graph = call(it, Domain::HipRuntime, "hipGraphLaunch", 1100, Some(1150));
    let graph = it.add(Event::Call(graph));
    let signal = call(it, Domain::HsaCore, "hsa_signal_create", 1100, Some(1110));
    it.add(Event::Call(Call { ancestor: graph, ..signal }));
    it.add(Event::Dispatch(dispatch(graph, 1120, timed(1200, 1500, 11))));
    // The device says that this one began before the last had ended.
    it.add(Event::Dispatch(dispatch(graph, 1121, timed(1497, 1600, 12))));
    let mut other = Dispatch { agent: GPUS[1], queue: 8, ..dispatch(graph, 1122, timed(1250, 1300, 14)) };
    other.origin.stream = 2;
    it.add(Event::Dispatch(other));
    let launch = call(it, Domain::HipRuntime, "hipLaunchKernel", 1160, Some(1170));
    let launch = it.add(Event::Call(launch));
    it.add(Event::Dispatch(dispatch(launch, 1165, timed(1700, 1900, 13))));
    marker(it, MarkerKind::Free, b"free", 1900, Some(2050));

    let (direction, bytes) = (Direction::HostToDevice, 4096);
    let copy = call(it, Domain::HipRuntime, "hipMemcpyAsync", 2000, Some(2100));
    let correlation = it.add(Event::Call(Call { direction, bytes, host_memory: HostMemory::Pinned, ..copy }));
    let origin = Origin { correlation, stream: 1, enqueue_ns: 2010, ..Origin::default() };
    let outcome = timed(2200, 2300, 21);
    it.add(Event::Copy(MemoryCopy { direction, source: CPU, destination: GPUS[0], bytes, origin, outcome }));
    for (action, agent, bytes, start_ns) in
        [(AllocationAction::Allocate, Some(GPUS[0]), bytes, 2400), (AllocationAction::Free, None, 0, 2420)]
    {
        let (address, end_ns) = (0x7f00_0000_1000, Some(start_ns + 10));
        it.add(Event::Allocation(Allocation {
            action,
            agent,
            address,
            bytes,
            start_ns,
            end_ns,
            ..Allocation::default()
        }));
    }
    it.add(Event::Scratch(Scratch {
        action: ScratchAction::Allocate,
        agent: GPUS[0],
        queue: 7,
        flags: 1,
        bytes: 8192,
        start_ns: 2500,
        end_ns: Some(2510),
        ..Scratch::default()
    }));
    marker(it, MarkerKind::Nested, b"crossing", 2050, Some(2150));

    for (name, start_ns) in NAMES.into_iter().zip((5000..).step_by(10)) {
        marker(it, MarkerKind::Mark, name, start_ns, Some(start_ns));
        let kernel = it.kernel(Kernel { name: [name, b".kd"].concat(), ..Kernel::default() });
        it.add(Event::Dispatch(Dispatch { kernel, ..dispatch(0, 0, timed(start_ns, start_ns + 5, 1)) }));
    }
    process.finish();
}

fn hung(mut process: Builder) {
    let it = &mut process;
    it.writer().set_untraced(3, 1);
    it.writer().leave_out(selection::LeftOut { pause: true, ..Default::default() });
    let mut finished = Dispatch { queue: 1, ..dispatch(0, 0, timed(500, 600, 15)) };
    finished.origin.stream = 0;
    it.add(Event::Dispatch(finished));
    marker(it, MarkerKind::Nested, b"never closed", 650, None);
    let kernel = it.kernel(Kernel { name: b"stuck.kd".to_vec(), ..Kernel::default() });
    for (enqueue_ns, outcome) in
        [(700, Outcome::Untimed), (710, Outcome::Unfinished), (720, Outcome::Unfinished)]
    {
        it.add(Event::Dispatch(Dispatch { kernel, ..dispatch(0, enqueue_ns, outcome) }));
    }
    let wait = call(it, Domain::HipRuntime, "hipDeviceSynchronize", 800, None);
    it.add(Event::Call(wait));

    let path = it.writer().path().to_owned();
    drop(process);
    let file = File::options().write(true).open(path).unwrap();
    file.write_all_at(&[0x5a; 16 << 10], file.metadata().unwrap().len()).unwrap();
}

/// A process that traced only HIP's calls and kernels. Its second launch has a stack of two frames.
pub fn with_stacks(folder: &Path) {
    let traced = settings::Traced::KERNEL | settings::Traced::HIP_RUNTIME;
    let settings = settings::Settings { traced, ..settings::Settings::new(folder.to_owned()) };
    let (boot_id, recorder) = (Some(0x0123_4567_89ab_cdef_0011_2233_4455_6677), "9.8.7".into());
    let identity = Identity { pid: 10, host: "a".into(), boot_id, recorder, ..Identity::default() };
    let mut process = Builder::with_settings(&settings, &identity).unwrap();
    let path = b"/gone/app".to_vec();
    process.writer().module(&Module { path, start: 0x1000, end: 0x2000, bias: 0x1000, build_id: vec![1] });
    let stack = process.stack(&[0x1235, 0x9000]);
    let launch = call(&mut process, Domain::HipRuntime, "hipLaunchKernel", 10, Some(20));
    process.add(Event::Call(launch));
    process.add(Event::Call(Call { start_ns: 30, end_ns: Some(40), stack: Some(stack), ..launch }));
    process.finish();
}
