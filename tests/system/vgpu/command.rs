//! The command's flags, and the driver as a program with no runtime sees it.

use wavetap_tests::{Program, Run, Runtime, stage};

use super::numbers;

fn vgpu(words: &[&str]) -> Run {
    Run::on_host(stage().wavetap()).arg("vgpu").args(words)
}

#[test]
fn the_command_ends_as_its_program_does() {
    assert_eq!(vgpu(&["--", "sh", "-c", "exit 7"]).finish().status.code(), Some(7));
    let missing = vgpu(&["--", "./missing"]).finish();
    assert_eq!(missing.status.code(), Some(127));
    assert!(missing.reports()[0].starts_with("cannot run ./missing: No such file"), "{missing}");
}

#[test]
fn a_bad_flag_is_refused_with_what_was_expected() {
    let cases = [
        ("--gpus", "17", "a whole number from 1 to 16"),
        ("--drift-ppm", "fast", "a number from -100000 to 100000"),
        ("--kernel-ns", "-1", "a whole number from 0 to"),
        ("--kernel-ns", "=5", "part of a kernel's name"),
        ("--rendezvous", "meet=0", "a whole number from 1 to"),
        ("--truth", "no/folder/truth.csv", "cannot write the truth file no/folder/truth.csv: No such file"),
    ];
    for (flag, value, expected) in cases {
        let outcome = vgpu(&[flag, value, "--", "echo", "ran"]).finish();
        assert_eq!((outcome.status.code(), outcome.stdout.as_str()), (Some(2), ""), "{outcome}");
        assert!(outcome.stderr.contains(expected), "{outcome}");
    }
}

#[test]
fn a_bad_variable_is_named_by_the_command_and_by_the_library() {
    let reason = "WAVETAP_VGPU_GPUS=many: expected a whole number from 1 to 16";
    let command = vgpu(&["--", "true"]).env("WAVETAP_VGPU_GPUS", "many").finish();
    assert_eq!((command.status.code(), command.reports()), (Some(2), vec![reason]));

    let cat = Run::on_host("cat").arg("/sys/class/kfd/kfd/topology/generation_id");
    let library = cat.preload(stage().lib("libwavetap_vgpu.so")).env("WAVETAP_VGPU_GPUS", "many").finish();
    assert_eq!(library.status.code(), Some(1));
    assert_eq!(library.reports(), [format!("no virtual GPU: {reason}")]);
}

#[test]
fn the_topology_is_under_both_paths_and_the_cpu_has_the_gpus_properties_as_zeros() {
    for root in ["/sys/devices/virtual/kfd/kfd/topology", "/sys/class/kfd/kfd/topology"] {
        let read =
            |node| vgpu(&["--gpus=3", "--", "cat", &format!("{root}/nodes/{node}/properties")]).finish();
        let (cpu, gpu) = (read(0).stdout.clone(), read(3).stdout.clone());
        let names =
            |text: &str| Vec::from_iter(text.lines().map(|line| line.split(' ').next().unwrap().to_owned()));
        assert_eq!(names(&cpu), names(&gpu));
        assert!(
            cpu.contains("\nwave_front_size 0\n") && gpu.contains("\nwave_front_size 64\n"),
            "{cpu}{gpu}"
        );
        assert!(read(4).stderr.contains("No such file"));
    }
}

#[test]
fn the_topology_can_be_looked_for_before_it_is_opened() {
    let holds = |test: &str, path: &str| {
        let script = format!("test {test} /sys/class/kfd/kfd/topology{path}");
        vgpu(&["--gpus=1", "--", "bash", "-c", &script]).finish().status.success()
    };
    for folder in ["", "/nodes/", "/nodes/1", "/nodes/1/io_links"] {
        assert!(holds("-d", folder), "{folder}");
    }
    assert!(holds("-f", "/nodes/1/properties") && holds("-s", "/nodes/1/properties"));
    assert!(!holds("-e", "/nodes/2") && !holds("-e", "nodes"));
}

#[test]
fn each_numbered_folder_of_the_topology_can_be_listed() {
    for (folder, entries) in
        [("", "0 1 2 3"), ("/0/io_links", "0 1 2"), ("/1/mem_banks", "0"), ("/1/p2p_links", "")]
    {
        let script =
            format!("shopt -s nullglob; set -- /sys/class/kfd/kfd/topology/nodes{folder}/*; echo ${{@##*/}}");
        let listed = vgpu(&["--gpus=3", "--", "bash", "-c", &script]).succeed();
        assert_eq!(listed.stdout.trim(), entries, "{folder}");
    }
}

#[test]
fn a_clock_sample_takes_microseconds_and_reads_each_gpus_own_counter_somewhere_inside() {
    let program = Program::new("vgpu/clock.c").build(Runtime::Rocm5_2);
    let flags = ["--gpus=3", "--drift-ppm", "-150.25", "--offset-ns", "-1000000", "--"];
    let samples = numbers(&vgpu(&flags).arg(program).succeed());
    assert_eq!(samples.len(), 1500);

    let (mut early, mut late) = (0, 0);
    for [gpu, before, tick, host, after] in samples {
        let gpu_ns = i128::from(tick) * 10 + 1_000_000 - i128::from(gpu) * 1_000_000_000_000;
        let read_at = (gpu_ns * 100_000_000 / (100_000_000 - 15_025)) as u64;
        // The tick is rounded down by up to 10 ns.
        assert!(before <= read_at + 12 && read_at <= host + 2, "read at {read_at}, outside {before}..{host}");
        assert!(
            before + 2000 <= host && host <= after,
            "the host's clock was read at {host}, in {before}..{after}"
        );
        early += u32::from(read_at + 3000 < host);
        late += u32::from(read_at > before + 3000);
    }
    assert!(early > 300 && late > 300, "{early} were read well before the end, {late} well after the start");
}
