//! Order and nesting on a device whose ticks overlap and whose clock drifts.

use wavetap_tests::{Run, Runtime, on_each_runtime, repo, stage};

use super::{calls, dispatches, only_process, traced, work};

on_each_runtime!(vgpu_only: kernels_lie_between_their_launch_and_their_wait_and_never_overlap);

const EARLY_NS: u64 = 70;
const KERNELS: usize = 200;

fn kernels_lie_between_their_launch_and_their_wait_and_never_overlap(runtime: Runtime) {
    let drift_ppm = if runtime == Runtime::Rocm6_3 { -200 } else { 200 };
    let run =
        traced().arg(work(runtime)).args(["steps", &KERNELS.to_string()]).no_execute().kernel_ns(500_000);
    let outcome =
        run.drift_ppm(drift_ppm).vgpu_flags([format!("--early-start-ns={EARLY_NS}")]).with_truth().succeed();
    let process = only_process(&outcome);
    let mut truth = outcome.truth();
    truth.retain(|row| row.name == "step.kd");
    assert!(truth.windows(2).any(|pair| pair[1].start_ns - EARLY_NS < pair[0].end_ns), "no ticks overlap");

    let mut kernels = dispatches(&process, "step");
    kernels.sort_by_key(|it| it.id);
    let times: Vec<_> = kernels.iter().map(|it| it.outcome.time().unwrap()).collect();
    let (launches, waits) = (calls(&process, "hipLaunchKernel"), calls(&process, "hipDeviceSynchronize"));
    assert_eq!([times.len(), truth.len(), launches.len()], [KERNELS; 3]);
    for ((time, row), launch) in times.iter().zip(&truth).zip(&launches) {
        let order = [launch.start_ns, time.start_ns, time.end_ns, waits[0].end_ns.unwrap()];
        // The device's word on the start is all that there is to go by.
        let start_error = time.start_ns.abs_diff(row.start_ns - EARLY_NS);
        let error =
            start_error.min(time.start_ns.abs_diff(row.start_ns)).max(time.end_ns.abs_diff(row.end_ns));
        assert!(order.is_sorted() && error <= time.error_ns, "{order:?}\n{time:?}\n{row:?}");
    }
    assert!(times.windows(2).all(|pair| pair[0].end_ns <= pair[1].start_ns), "{times:?}");

    if runtime == Runtime::Rocm7 {
        assert_eq!(slices_in_perfetto(&outcome.dir().join("capture")), KERNELS);
    }
}

/// The reader fails on a kernel that is nested in another.
fn slices_in_perfetto(capture: &std::path::Path) -> usize {
    let export = Run::on_host(stage().wavetap()).arg("export").arg(capture);
    let exported = export.args(["--format", "csv,json,perfetto,sqlite,parquet", "-o", "out"]).succeed();
    let python = Run::on_host(repo().join("scripts/get-readers")).limit(std::time::Duration::from_secs(900));
    let readers = Run::on_host(python.succeed().stdout.trim_end());
    let read =
        readers.arg(repo().join("crates/export/tests/readers/readers.py")).arg(exported.dir().join("out"));
    read.succeed().stdout.lines().filter(|line| line.starts_with("perfetto\tstep\t")).count()
}
