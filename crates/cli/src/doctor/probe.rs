//! Starts the runtime under `wavetap run`, in a child that may crash or hang, and judges the result.
//!
//! # Safety
//! The only process that is signalled is the group of a child that has not been reaped.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use wavetap_trace::{Capture, Event};

use super::child::{HIP_VARIABLE, HSA_VARIABLE};
use super::findings::Findings;
use super::runtime::Runtime;
use super::variables::VISIBILITY;

const SUBJECT: &str = "probe";
const PATIENCE: Duration = Duration::from_secs(60);

pub fn run(runtime: &Runtime, add_virtual_gpu: bool, findings: &mut Findings) {
    if let Err(cause) = try_run(runtime, add_virtual_gpu, findings) {
        findings.problem(
            SUBJECT,
            format!("cannot start the probe: {cause}"),
            "check TMPDIR and the limits on processes",
        );
    }
}

fn try_run(runtime: &Runtime, add_virtual_gpu: bool, findings: &mut Findings) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let [answers, errors, capture] = ["answers", "errors", "capture"].map(|name| folder.path().join(name));
    let mut command = command(runtime, add_virtual_gpu, &capture)?;
    let status = finish(command.stdout(File::create(&answers)?).stderr(File::create(&errors)?))?;

    let [answers, errors] = [answers, errors].map(|path| fs::read(path).unwrap_or_default());
    let (answers, errors) = (String::from_utf8_lossy(&answers), String::from_utf8_lossy(&errors));
    let answers = |name: &'static str| answers.lines().filter_map(move |line| line.strip_prefix(name));
    let failure = match status {
        None => Some(format!("no answer in {} s", PATIENCE.as_secs())),
        Some(status) if status.success() => answers("error ").next().map(String::from),
        Some(status) => Some(format!(
            "{status}; {}",
            errors.lines().find(|line| line.contains(char::is_alphabetic)).unwrap_or("it printed nothing")
        )),
    };
    let place = if add_virtual_gpu { " on the virtual GPU" } else { "" };
    if let Some(failure) = failure {
        let fix = "mend what is listed above; if `rocminfo` fails too, the fault is in ROCm or the driver";
        findings.problem(SUBJECT, format!("the runtime does not start{place}: {failure}"), fix);
        return Ok(());
    }

    let gpus: Vec<_> = answers("gpu ").collect();
    if gpus.is_empty() || answers("hip_devices ").next() == Some("0") {
        let hiding: Vec<_> = VISIBILITY.into_iter().filter(|name| env::var_os(name).is_some()).collect();
        let fix = match hiding.is_empty() {
            true => "use a ROCm that supports this GPU".into(),
            false => format!("correct or unset {}", hiding.join(" and ")),
        };
        findings.problem(
            SUBJECT,
            format!("{} finds no GPU", if gpus.is_empty() { "HSA" } else { "HIP" }),
            fix,
        );
    } else {
        findings.fine(SUBJECT, format!("the runtime starts{place}, and finds {}", gpus.join(", ")));
        check_trace(runtime, &capture, findings);
    }
    Ok(())
}

/// The ways in are read from the files. This shows that they work.
fn check_trace(runtime: &Runtime, capture: &Path, findings: &mut Findings) {
    let processes = Capture::open(capture).map(|capture| capture.processes).unwrap_or_default();
    let has = |name: &str| {
        processes.iter().any(|process| {
            let mut events = process.events().into_iter().flatten();
            events.any(
                |event| matches!(event, Event::Call(call) if process.function(call.function).name == name),
            )
        })
    };
    let mut wanted = vec![("HSA", "hsa_iterate_agents")];
    wanted.extend(runtime.hip.is_some().then_some(("HIP", "hipGetDeviceCount")));
    let missing: Vec<_> = wanted.iter().filter(|(_, call)| !has(call)).map(|(api, _)| *api).collect();
    if missing.is_empty() {
        let all: Vec<_> = wanted.iter().map(|(api, _)| *api).collect();
        findings.fine(SUBJECT, format!("a trace of it holds its calls to {}", all.join(" and ")));
    } else {
        let fix = "mend what is listed above; with WAVETAP_VERBOSE=2, `wavetap run` says what it hooks";
        findings.problem(SUBJECT, format!("a trace of it lacks its calls to {}", missing.join(" and ")), fix);
    }
}

/// The probe takes the program's loader and libraries: a runtime may need a newer glibc than ours.
fn command(runtime: &Runtime, add_virtual_gpu: bool, capture: &Path) -> io::Result<Command> {
    let mut folders: Vec<&Path> = Vec::new();
    for folder in [&runtime.hsa].into_iter().chain(&runtime.libraries).filter_map(|path| path.parent()) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    let this = env::current_exe()?;
    // An install whose path has a space is preloaded by name.
    let ours = this.with_file_name("../lib");
    let search_path: OsString =
        env::join_paths(folders.into_iter().chain([&*ours])).map_err(io::Error::other)?;

    let mut command = Command::new(&this);
    command
        .args(["run", "--trace=hsa-core", "--output"])
        .arg(capture)
        .args(add_virtual_gpu.then_some("--virtual-gpu"))
        .arg("--");
    command.arg(&runtime.loader).arg("--library-path").arg(search_path).arg(&this).arg("doctor");
    command.env(HSA_VARIABLE, &runtime.hsa).envs(runtime.hip.iter().map(|hip| (HIP_VARIABLE, hip)));
    // Under a preloaded sanitizer, what the runtime never frees would fail the probe.
    command.env("LSAN_OPTIONS", "detect_leaks=0");
    // These would write the user's files.
    for name in ["ROCP_TOOL_LIBRARIES", "HSA_TOOLS_LIB", wavetap_vgpu_settings::variable::TRUTH] {
        command.env_remove(name);
    }
    Ok(command)
}

/// `None` if the command had to be killed.
fn finish(command: &mut Command) -> io::Result<Option<ExitStatus>> {
    let mut child = command.stdin(Stdio::null()).process_group(0).spawn()?;
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(10));
    }
    // SAFETY: the child has not been reaped, so the group is still its own. It is not waited for,
    // because a process that is stuck in the driver may never end.
    unsafe { libc::kill(-(child.id() as libc::pid_t), libc::SIGKILL) };
    Ok(None)
}
