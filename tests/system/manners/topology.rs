//! The topology that the tracer reads disagrees with the runtime.

use wavetap_tests::{Program, Runtime, on_each_runtime};
use wavetap_trace::Event;

use super::{processes, wavetap_run};

on_each_runtime!(simulated: one_line_names_the_cause_and_each_kernel_keeps_its_gpu);

fn one_line_names_the_cause_and_each_kernel_keeps_its_gpu(runtime: Runtime) {
    let program = Program::new("export/devices.hip").build(runtime);
    let hider = Program::new("manners/hide_topology.c").library();
    for (hidden, errno, agents, cause) in [
        ("nodes/", libc::ENOENT, "3 of", "No such file"),
        ("nodes/", libc::EACCES, "3 of", "Permission denied"),
        ("nodes/2/", libc::ENOENT, "1 of", "does not list them"),
    ] {
        // It must come before the device's own library.
        let run = wavetap_run()
            .args(["sh", "-c", r#"LD_PRELOAD="$0:$LD_PRELOAD" exec "$1""#])
            .args([&hider, &program]);
        let outcome = run.env("HIDDEN", hidden).env("HIDDEN_ERRNO", errno.to_string()).gpus(2).succeed();
        let [line, _summary] = outcome.reports()[..] else { panic!("{outcome}") };
        assert!(line.starts_with(agents) && line.contains(cause), "{outcome}");

        let process = processes(&outcome).pop().unwrap();
        let facts = |event| match event {
            Event::Dispatch(it) if it.outcome.time().is_some() => {
                let name = String::from_utf8_lossy(&process.kernel(it.kernel).name);
                Some(format!("{name} on {}", process.agent(it.agent).hip_device?))
            }
            _ => None,
        };
        let mut kernels: Vec<_> = process.events().unwrap().filter_map(facts).collect();
        kernels.retain(|kernel| kernel.starts_with("device_"));
        kernels.sort();
        let expected =
            ["device_0_a.kd on 0", "device_0_b.kd on 0", "device_1_a.kd on 1", "device_1_b.kd on 1"];
        assert_eq!(kernels, expected, "{outcome}");
    }
}
