//! One live process of a variant, which runs a round when it is asked to (`programs/worker.h`).
//!
//! # Safety
//! A worker leads a process group of its own, which is signalled only while the worker is unreaped.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

use tempfile::{NamedTempFile, TempDir};
use wavetap_tests::{Device, Program as Source, Run, Runtime, code_object, stage};
use wavetap_trace::{Capture, Event, Process};

use crate::catalogue::{Program, Tracer, Variant, Work};
use crate::idle;
use crate::lttng::{self, Session};

/// The other SDK's library, where `--peer` names one.
pub static PEER: OnceLock<PathBuf> = OnceLock::new();

pub fn can_run(variant: &Variant) -> bool {
    !matches!(variant.tracer, Tracer::Peer(_)) || PEER.get().is_some()
}

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// For each call.
    pub time_ns: f64,
    pub cpu_ns: f64,
    pub peak_memory_kb: u64,
}

pub struct Worker {
    variant: Variant,
    child: Child,
    answers: Receiver<String>,
    stderr: NamedTempFile,
    /// Its warm-up bursts included.
    calls_made: u64,
    session: Option<Session>,
    capture: Option<TempDir>,
}

impl Worker {
    /// Starts the process and warms it up.
    pub fn start(work: Work, variant: Variant) -> Result<Self, String> {
        let stderr = NamedTempFile::new().map_err(|cause| cause.to_string())?;
        let session = (variant.tracer == Tracer::Lttng).then(Session::start).transpose()?;
        let capture = (variant.tracer == Tracer::Capture).then(TempDir::new).transpose();
        let capture = capture.map_err(|cause| cause.to_string())?;
        let mut command = command(work, variant.tracer, capture.as_ref(), &[]);
        if let Some(session) = &session {
            command = session.traced(&command);
        }
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(stderr.reopen().map_err(|cause| cause.to_string())?);
        let mut child = command.spawn().map_err(|cause| format!("{command:?}: {cause}"))?;

        let lines = BufReader::new(child.stdout.take().expect("a pipe was asked for")).lines();
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut worker = Self { variant, child, answers, stderr, calls_made: 0, session, capture };
        worker.round(work).map(|_| worker)
    }

    /// Between rounds the process is stopped, so that neither its threads nor its simulated device
    /// run in another variant's round. An error makes the run void.
    pub fn round(&mut self, work: Work) -> Result<Round, String> {
        self.signal(libc::SIGCONT);
        let request = format!("{} {} {}\n", work.name, work.bursts, work.calls_per_burst);
        // A worker that is gone shows in the lack of an answer.
        let _ = self.child.stdin.as_mut().expect("a pipe was asked for").write_all(request.as_bytes());
        let answer = self.answers.recv_timeout(PATIENCE);
        self.signal(libc::SIGSTOP);
        self.calls_made += (work.bursts + 1) * work.calls_per_burst;

        let round = match answer {
            Ok(line) if work == idle::SLEEP => judge(&line, work.bursts * work.calls_per_burst, 0),
            Ok(line) => judge(&line, work.bursts * work.calls_per_burst, self.variant.records_per_call),
            Err(RecvTimeoutError::Timeout) => Err("the worker hung".to_owned()),
            Err(RecvTimeoutError::Disconnected) => Err("the worker died".to_owned()),
        };
        round.map_err(|cause| {
            let said = fs::read_to_string(self.stderr.path()).unwrap_or_default();
            format!("{}: {cause}\n{said}", self.variant.label).trim_end().to_owned()
        })
    }

    /// Ends the process. An error makes the run void.
    pub fn finish(mut self) -> Result<(), String> {
        let (session, events) = (self.session.take(), 2 * self.calls_made);
        let (capture, launches) = (self.capture.take(), self.calls_made);
        drop(self);
        capture.map_or(Ok(()), |folder| check_capture(&folder, launches))?;
        session.map_or(Ok(()), |session| session.finish(events))
    }

    fn signal(&self, signal: libc::c_int) {
        // SAFETY: the worker is reaped only in `drop`, so the group is still the one that we made.
        unsafe { libc::killpg(self.child.id() as libc::pid_t, signal) };
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL);
        let _ = self.child.wait();
    }
}

/// Every launch must be there, with its call and its times.
fn check_capture(folder: &TempDir, launches: u64) -> Result<(), String> {
    let capture = Capture::open(folder).map_err(|cause| cause.to_string())?;
    let is_whole = |event: &Event| matches!(event, Event::Dispatch(it) if it.origin.call.is_some() && it.outcome.time().is_some());
    let count =
        |process: &Process| process.events().map_or(0, |events| events.filter(is_whole).count() as u64);
    match capture.processes.iter().map(count).sum::<u64>() {
        whole if whole >= launches => Ok(()),
        whole => Err(format!("the capture has {whole} whole launches of {launches}")),
    }
}

/// `launcher` is put between the tracer's command and the worker.
pub fn command(work: Work, tracer: Tracer, capture: Option<&TempDir>, launcher: &[OsString]) -> Command {
    let start = |program: PathBuf| {
        let mut words: Vec<OsString> = match capture {
            Some(folder) => {
                vec![stage().wavetap().into(), "run".into(), "-o".into(), folder.path().into(), "--".into()]
            }
            None if tracer == Tracer::Standby => {
                vec![stage().wavetap().into(), "run".into(), "--standby".into(), "--".into()]
            }
            None => Vec::new(),
        };
        words.extend(launcher.iter().cloned().chain([program.into()]));
        Run::new(&words[0]).args(&words[1..])
    };
    let path = |name| format!("../bench/programs/{name}");
    let mut run = match work.program {
        Program::Hip => start(Source::new(path("hip_worker.hip")).build(Runtime::Rocm7)),
        Program::Hsa | Program::Marker => start(Source::new(path("hsa_worker.c")).build(Runtime::Rocm7))
            .arg(code_object(&path("empty_kernel.cl"))),
    };
    let with_shim = |run: Run| run.preload(stage().lib("libwavetap_hip.so"));
    let with_tool = |run: Run, mode| {
        run.preload(Source::new(path("tool.c")).link_sdk().library()).env("BENCH_TOOL", mode)
    };
    run = match tracer {
        Tracer::None | Tracer::Capture | Tracer::Standby => run,
        Tracer::Tool(mode) => with_tool(run, mode),
        Tracer::Shim => with_shim(run),
        Tracer::ToolBehindShim(mode) => with_tool(with_shim(run), mode),
        Tracer::Peer(mode) => {
            let peer = PEER.get().expect("the variant is run only with a peer");
            let built = |name| Source::new(path(name)).link(peer).library();
            let run = run.preload(built("tool.c")).env("BENCH_TOOL", mode).env("BENCH_LATE_RECORDS", "1");
            run.env("HSA_TOOLS_LIB", built("hand_over.c"))
        }
        Tracer::InterceptQueue => run.preload(Source::new(path("intercept_queue.c")).library()),
        Tracer::Lttng => {
            let wrapper = Source::new(path("lttng_pair.c"))
                .flag(format!("-DTRACES_{}", format!("{:?}", work.program).to_uppercase()));
            run.preload(lttng::link(wrapper).library())
        }
    };
    if work.program == Program::Marker {
        run = run.preload(stage().lib("librocprofiler-sdk-roctx.so"));
    }
    if Device::current() != Device::Hardware {
        run = run.gpus(1).no_execute().kernel_ns(0);
    }
    let mut command = run.command();
    command.env("VKFD_SPIN_NS", if work.waits { "200000" } else { "0" });
    if work.waits {
        // The virtual GPU sleeps between polls, for as little as the timer slack that it inherits allows.
        let tighten = || {
            // SAFETY: this request takes only a number.
            unsafe { libc::prctl(libc::PR_SET_TIMERSLACK, 1 as libc::c_ulong) };
            Ok(())
        };
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        unsafe { command.pre_exec(tighten) };
    }
    command
}

fn judge(answer: &str, calls: u64, records_per_call: u64) -> Result<Round, String> {
    let numbers: Result<Vec<u64>, _> = answer.split(' ').map(str::parse).collect();
    let Ok(&[time_ns, cpu_ns, records, filled, peak_memory_kb]) = numbers.as_deref() else {
        return Err(format!("the worker answered '{answer}'"));
    };
    if filled != 0 {
        return Err("a queue may have filled, so the device's speed was measured".to_owned());
    }
    if records != calls * records_per_call {
        return Err(format!("{records} timed records arrived, not {}", calls * records_per_call));
    }
    Ok(Round { time_ns: time_ns as f64 / calls as f64, cpu_ns: cpu_ns as f64 / calls as f64, peak_memory_kb })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_or_a_wrong_number_of_records_makes_a_round_void() {
        assert_eq!(judge("5000 7000 10 0 1", 10, 1).unwrap().time_ns, 500.0);
        assert!(judge("5000 7000 10 1 1", 10, 1).unwrap_err().contains("filled"));
        assert_eq!(judge("5000 7000 9 0 1", 10, 1).unwrap_err(), "9 timed records arrived, not 10");
        assert_eq!(judge("5000 7000 10 0 1", 10, 0).unwrap_err(), "10 timed records arrived, not 0");
    }
}
