//! Time and peak memory of the commands that read a capture, on a made-up one and on one ten times its size.
#![allow(unsafe_code)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wavetap_tests::stage;
use wavetap_trace::*;

use crate::report::{aligned, verdict};

pub const NAME: &str = "export";
pub const TITLE: &str = "the whole command, on captures of 1 and 10 million records";

const RECORDS: [u64; 2] = [1_000_000, 10_000_000];
const MOST_MEGABYTES: f64 = 500.0;
/// Of the time for each record, from the small capture to the large one.
const MOST_GROWTH: f64 = 1.5;
const LEAST_PERFETTO_RATE: f64 = 2e6;

/// The arguments of `wavetap`, which runs in a folder that holds `capture`.
const COMMANDS: [(&str, &str); 6] = [
    ("perfetto", "export capture --format perfetto -o out"),
    ("csv", "export capture --format csv -o out"),
    ("json", "export capture --format json -o out"),
    ("sqlite", "export capture --format sqlite -o out"),
    ("parquet", "export capture --format parquet -o out"),
    ("report", "report capture"),
];

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

pub fn table() -> Result<String, String> {
    let (small, large) = (costs(RECORDS[0])?, costs(RECORDS[1])?);
    let header = ["", "1M: s", "10M: s", "10M: CPU s", "growth", "records/s", "1M: MB", "10M: MB"];
    let mut rows = vec![header.map(str::to_owned)];
    let (mut worst_growth, mut worst_megabytes) = (0_f64, 0_f64);
    for ((label, _), (small, large)) in COMMANDS.iter().zip(small.iter().zip(&large)) {
        let growth = (large.seconds / RECORDS[1] as f64) / (small.seconds / RECORDS[0] as f64);
        (worst_growth, worst_megabytes) = (worst_growth.max(growth), worst_megabytes.max(large.megabytes));
        rows.push([
            (*label).to_owned(),
            format!("{:.2}", small.seconds),
            format!("{:.2}", large.seconds),
            format!("{:.2}", large.cpu_seconds),
            format!("{growth:.2}x"),
            format!("{:.2}M", RECORDS[1] as f64 / large.seconds / 1e6),
            format!("{:.0}", small.megabytes),
            format!("{:.0}", large.megabytes),
        ]);
    }
    let rate = RECORDS[1] as f64 / large[0].seconds;
    let targets = [
        (
            worst_growth <= MOST_GROWTH,
            format!("time a record grows at most {MOST_GROWTH}x: {worst_growth:.2}"),
        ),
        (worst_megabytes < MOST_MEGABYTES, format!("under {MOST_MEGABYTES} MB: {worst_megabytes:.0}")),
        (
            rate >= LEAST_PERFETTO_RATE,
            format!("perfetto: {LEAST_PERFETTO_RATE} records/s or more: {rate:.0}"),
        ),
    ];
    let mut lines = aligned(&rows);
    lines.extend(targets.map(|(is_met, text)| format!("  {}  {text}", verdict(is_met))));
    Ok(lines.join("\n"))
}

fn costs(records: u64) -> Result<Vec<Cost>, String> {
    let folder = tempfile::tempdir().map_err(|cause| cause.to_string())?;
    make(&folder.path().join("capture"), records).map_err(|cause| cause.to_string())?;
    COMMANDS.iter().map(|(_, words)| measure(folder.path(), words)).collect()
}

/// A training loop on four streams. Each step of 20 records is a range, 8 launches and a copy with their
/// GPU work, and a wait.
fn make(folder: &Path, records: u64) -> Result<(), Error> {
    let mut process =
        Builder::new(folder, &Identity { pid: 100, host: "bench".into(), ..Identity::default() })?;
    let cpu = process.agent(Agent { kind: AgentKind::Cpu, ..Agent::default() });
    let gpu = process.agent(Agent { kind: AgentKind::Gpu, node: 1, hip_device: Some(0), ..Agent::default() });
    process.count_ticks(gpu);
    let symbol = |number| format!("_ZN5model6layers9transformILi{number}EEEvPKfPfm.kd").into_bytes();
    let kernels: Vec<_> =
        (0..200).map(|at| process.kernel(Kernel { name: symbol(at), ..Kernel::default() })).collect();
    let texts: Vec<_> = (0..50).map(|number| process.text(format!("layer {number}"))).collect();
    let [launch, copy, wait] = ["hipLaunchKernel", "hipMemcpyAsync", "hipStreamSynchronize"]
        .map(|name| process.function(Domain::HipRuntime, name));

    for step in 0..records / 20 {
        let (base, stream) = (3_600_000_000_000 + step * 100_000, 1 + step as u32 % 4);
        let call = |function, start_ns, ns| {
            Event::Call(Call { function, stream, start_ns, end_ns: Some(start_ns + ns), ..Call::default() })
        };
        let (kind, text, end_ns) =
            (MarkerKind::Nested, texts[step as usize % texts.len()], Some(base + 99_000));
        process.add(Event::Marker(Marker { kind, text, start_ns: base, end_ns, ..Marker::default() }));
        for at in 0..9 {
            let (now, jitter) = (base + 1_000 + at * 4_000, (step * 7919 + at * 104_729) % 1_000);
            let correlation = process.add(call(if at < 8 { launch } else { copy }, now, 2_000 + jitter));
            let origin = Origin { correlation, stream, enqueue_ns: now + 1_500, ..Origin::default() };
            let start_ns = base + 9_000 + at * 9_000;
            let outcome =
                Outcome::Timed(GpuTime { start_ns, end_ns: start_ns + 7_000 + jitter, error_ns: 900 });
            process.add(if at < 8 {
                let kernel = kernels[(step * 8 + at) as usize % kernels.len()];
                let (queue, grid, workgroup) = (stream.into(), [1 << 20, 1, 1], [256, 1, 1]);
                let rest = Dispatch::default();
                Event::Dispatch(Dispatch {
                    kernel,
                    agent: gpu,
                    queue,
                    origin,
                    outcome,
                    grid,
                    workgroup,
                    ..rest
                })
            } else {
                let (direction, bytes) = (Direction::DeviceToHost, 1 << 20);
                Event::Copy(MemoryCopy { direction, source: gpu, destination: cpu, bytes, origin, outcome })
            });
        }
        process.add(call(wait, base + 40_000, 55_000));
    }
    process.finish();
    Ok(())
}

fn measure(folder: &Path, words: &str) -> Result<Cost, String> {
    let errors = fs::File::create(folder.join("stderr")).map_err(|cause| cause.to_string())?;
    let mut command = Command::new(stage().wavetap());
    command.args(words.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(errors);
    let start = Instant::now();
    let pid = command.spawn().map_err(|cause| cause.to_string())?.id().cast_signed();
    // SAFETY: `rusage` is all integers, so zeros are a value of it.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live locals.
    let waited = unsafe { libc::wait4(pid, &mut status, 0, &mut usage) };
    let seconds = start.elapsed().as_secs_f64();
    if waited != pid || status != 0 {
        let errors = fs::read_to_string(folder.join("stderr")).unwrap_or_default();
        return Err(format!("wavetap {words} failed: {errors}"));
    }
    // A command that only prints has made none.
    let _ = fs::remove_dir_all(folder.join("out"));
    let cpu_seconds =
        [usage.ru_utime, usage.ru_stime].iter().map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6).sum();
    Ok(Cost { seconds, cpu_seconds, megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6 })
}
