//! A kernel or copy names the call, the thread and the device that it came from.

use std::collections::HashSet;

use wavetap_tests::{Runtime, on_each_runtime};

use super::ways::*;

on_each_runtime!(any_device:
    every_kind_of_launch_gives_its_call_and_thread,
    work_from_worker_threads_gives_its_call_or_none,
);
on_each_runtime!(simulated: a_masked_device_is_the_one_that_ran_the_kernel);

/// In the order of their tags, with the number of dispatches of each.
const LAUNCHES: [(&str, usize); 7] = [
    ("hipLaunchKernel", 1),
    ("hipExtLaunchKernel", 1),
    ("hipModuleLaunchKernel", 1),
    ("hipExtModuleLaunchKernel", 1),
    ("hipLaunchCooperativeKernel", 1),
    ("hipGraphLaunch", 2),
    ("hipGraphLaunch", 2),
];

#[track_caller]
fn assert_attributed(trace: &Trace, must_retire: bool) {
    for base in [10, 20] {
        let thread = only(trace, "launcher", "base", base).number("tid");
        let check = |work: &Event, name| {
            let call = cause(trace, work);
            assert_eq!((call.text("call"), call.number("tid")), (name, thread));
            let retired = trace.events("retired").into_iter().find(|event| event.is("id", work.text("id")));
            assert!(retired.map_or(!must_retire, |retired| work.at < retired.at), "{work:?}: {retired:?}");
            work.number("id")
        };
        for (tag, (name, count)) in (base + 1..).zip(LAUNCHES) {
            let kernels: Vec<_> =
                kernels(trace).into_iter().filter(|kernel| kernel.number("tag") == tag).collect();
            let calls: HashSet<_> = kernels.iter().map(|kernel| check(kernel, name)).collect();
            assert_eq!((kernels.len(), calls.len()), (count, count), "{name}");
        }
        check(only(trace, "copy", "bytes", LARGE + base), "hipMemcpyAsync");
    }
}

fn every_kind_of_launch_gives_its_call_and_thread(runtime: Runtime) {
    for way in BOTH {
        assert_attributed(&way.trace(scenario(runtime, "launches"), "retire hsa"), true);
    }
}

fn work_from_worker_threads_gives_its_call_or_none(runtime: Runtime) {
    for (way, options) in [(Way::Shim, "retire hsa"), (Way::Callback, "retire")] {
        let trace = way.trace(scenario(runtime, "launches").env("AMD_DIRECT_DISPATCH", "0"), options);
        if runtime == Runtime::Rocm5_2 {
            // Its packets do not name their call.
            let calls: HashSet<_> = trace.events("enter").iter().map(|call| call.number("id")).collect();
            let ids: HashSet<_> = kernels(&trace).iter().map(|kernel| kernel.number("id")).collect();
            assert!(ids.len() == 18 && !ids.contains(&0) && ids.is_disjoint(&calls), "{ids:?}");
        } else {
            // HIP may keep finished commands to itself until the stream has more work.
            assert_attributed(&trace, false);
        }
    }
}

fn a_masked_device_is_the_one_that_ran_the_kernel(runtime: Runtime) {
    const HIP: &str = "HIP_VISIBLE_DEVICES";
    const ROCR: &str = "ROCR_VISIBLE_DEVICES";
    let cases = [
        (&[(HIP, "3,1")][..], [3, 1]),
        (&[(ROCR, "2,0")], [2, 0]),
        (&[(ROCR, "2,0,3"), (HIP, "2,0")], [3, 2]),
    ];
    for ((masks, gpus), way) in cases.into_iter().flat_map(|case| BOTH.map(|way| (case, way))) {
        let run = scenario(runtime, "each_device").gpus(4).with_truth();
        let trace = way.trace(masks.iter().fold(run, |run, (name, list)| run.env(name, list)), "");
        let truth = trace.traced.truth().into_iter().filter(|row| row.name == "tagged.kd");
        assert_eq!(truth.map(|row| row.gpu.into()).collect::<Vec<u64>>(), gpus);
        for (number, gpu) in gpus.into_iter().enumerate() {
            let kernel = kernels(&trace)[number];
            let agent = only(&trace, "agent", "id", kernel.number("agent"));
            assert_eq!((agent.number("gpu"), cause(&trace, kernel).text("call")), (gpu, "hipLaunchKernel"));
            assert_eq!(agent.text("bus"), only(&trace, "device", "number", number).text("bus"));
        }
        let visible = trace.events("agent").into_iter().filter(|agent| agent.is("in_hip", "1"));
        assert_eq!(
            visible.map(|agent| agent.number("gpu")).collect::<HashSet<_>>(),
            gpus.into(),
            "{masks:?}"
        );
    }
}
