//! The SDK's agents are the runtimes', on every kind of machine and under every list of devices.

use wavetap_tests::{Program, Run, Runtime, on_each_runtime};

const ROCR: &str = "ROCR_VISIBLE_DEVICES";
const HIP: &str = "HIP_VISIBLE_DEVICES";
const CUDA: &str = "CUDA_VISIBLE_DEVICES";

on_each_runtime!(any_device: the_agents_are_the_runtimes);
on_each_runtime!(vgpu_only:
    rocrs_list_is_read_as_rocr_reads_it,
    hips_list_is_read_as_hip_reads_it,
    gpus_that_a_container_withholds_or_the_runtime_does_not_know_take_no_number,
);

fn without_hip(runtime: Runtime) -> Run {
    Run::new(Program::new("tracer/agents.c").link_sdk().build(runtime)).no_execute()
}

fn with_hip(runtime: Runtime) -> Run {
    without_hip(runtime).arg(format!("libamdhip64.so.{}", &runtime.name()[..1]))
}

/// What follows each of these words in the output of the program, which has checked the SDK against
/// the runtimes. A GPU is `BUS.FUNCTION`, and the first is on bus 1.
#[track_caller]
fn lines<const N: usize>(run: Run, words: [&str; N]) -> [String; N] {
    let outcome = run.succeed();
    assert_eq!(outcome.reports(), [""; 0], "{outcome}");
    words.map(|word| {
        outcome.stdout.lines().find_map(|line| line.strip_prefix(word)).unwrap().trim().to_owned()
    })
}

fn the_agents_are_the_runtimes(runtime: Runtime) {
    let [hsa, hip] = lines(with_hip(runtime), ["hsa", "hip"]);
    assert!(!hip.is_empty() && hip.split(' ').all(|gpu| hsa.contains(gpu)), "{hsa}, {hip}");
}

fn rocrs_list_is_read_as_rocr_reads_it(runtime: Runtime) {
    for (list, gpus) in [
        ("", ""),
        (" 2 , 0,", "1.0 3.0"),
        ("1,1,2", "2.0"),
        ("1,9,2", "2.0"),
        ("0,-1,2", "1.0"),
        ("0x3,+1,00,2x", "1.0 2.0 4.0"),
        ("gpu-00000000005EED02,0", "1.0 3.0"),
        ("1,GPU-00000000005eed0,0", "2.0"),
    ] {
        let [foreseen, _] = lines(without_hip(runtime).gpus(4).env(ROCR, list), ["foreseen", "hsa"]);
        assert_eq!(foreseen, gpus, "{list}");
    }
    let changed_after_the_first_query = without_hip(runtime).gpus(4).env(ROCR, "0").env("LATER_LIST", "3,1");
    assert_eq!(lines(changed_after_the_first_query, ["foreseen", "hsa"]), ["1.0", "4.0 2.0"]);
}

fn hips_list_is_read_as_hip_reads_it(runtime: Runtime) {
    let is_old = runtime == Runtime::Rocm5_2;
    let cases: [(&[_], _); 6] = [
        (&[(HIP, "2,2,0, 1")], "3.0 1.0"),
        (&[(HIP, ""), (CUDA, "1")], if is_old { "2.0" } else { "" }),
        (&[(CUDA, "1,02")], "2.0"),
        (&[("GPU_DEVICE_ORDINAL", "1")], "1.0 2.0 3.0"),
        (&[(ROCR, "2,0"), (HIP, "1,0")], "1.0 3.0"),
        (&[(HIP, "GPU-00000000005eed02,GPU-0,gpu-00000000005eed01")], "3.0 1.0"),
    ];
    // HIP 5.2 knows no UUIDs, which the last case has.
    for (variables, gpus) in &cases[..cases.len() - usize::from(is_old)] {
        let run = variables.iter().fold(with_hip(runtime).gpus(3), |run, (name, list)| run.env(name, list));
        assert_eq!(lines(run, ["hip"]), [*gpus], "{variables:?}");
    }
}

fn gpus_that_a_container_withholds_or_the_runtime_does_not_know_take_no_number(runtime: Runtime) {
    let run =
        with_hip(runtime).gpus(6).vgpu_flags(["--forbidden=0", "--no-render-node=1", "--unsupported=3"]);
    // Only the runtime can tell that it does not know a GPU, which still has a place in its list.
    let run = run.env(ROCR, "3,1,0").env(HIP, "1");
    assert_eq!(lines(run, ["foreseen", "hsa", "hip"]), ["3.0 4.0 6.0", "6.0 3.0", "3.0"]);
}

mod vgpu_only {
    use super::*;

    #[test]
    fn the_partitions_of_a_card_are_told_apart() {
        let run =
            with_hip(Runtime::Rocm7).gpus(16).vgpu_flags(["--chip=gfx942", "--partitions=8", "--sockets=2"]);
        // They share a UUID, so that names none of them.
        let run = run.env(ROCR, "9,2,GPU-00000000005eed00,0");
        assert_eq!(lines(run, ["foreseen", "hsa", "hip", "cpus"]), ["1.2 2.1", "2.1 1.2", "2.1 1.2", "2"]);
    }

    #[test]
    fn a_neural_processor_is_not_taken_for_a_cpu() {
        let run = with_hip(Runtime::Rocm7).gpus(1).vgpu_flags(["--chip=gfx1100", "--npu"]);
        assert_eq!(lines(run, ["hip", "cpus", "others"]), ["1.0", "1", "1"]);
    }
}
