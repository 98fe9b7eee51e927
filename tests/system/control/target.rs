//! Live processes that a test talks to: a program, and the commands that attach to it.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use wavetap_tests::{Outcome, Run, stage};

const PATIENCE: Duration = Duration::from_secs(90);

/// It is killed when dropped.
pub struct Live {
    child: Child,
    lines: Receiver<String>,
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    lines
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn standby(wavetap: impl AsRef<OsStr>) -> Run {
    Run::new(wavetap).args(["run", "--standby", "--"])
}

fn attach(pid: u32, folder: &Path) -> Run {
    Run::on_host(stage().wavetap()).args(["attach", &pid.to_string(), "-o"]).arg(folder)
}

/// An attach that must fail with these words, and leave no capture.
#[track_caller]
pub fn assert_refused(pid: u32, words: &[&str]) {
    let outcome = attach(pid, Path::new("capture")).finish();
    assert_eq!(outcome.status.code(), Some(2), "{outcome}");
    assert!(words.iter().all(|words| outcome.stderr.contains(words)), "{outcome}");
    assert!(wavetap_trace::Capture::open(outcome.dir().join("capture")).is_err());
}

impl Live {
    pub fn start(run: Run) -> Self {
        let mut child = run.command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: lines(child.stdout.take().unwrap()), child }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    #[track_caller]
    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("another line")
    }

    pub fn tell(&mut self, word: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{word}").unwrap();
    }

    /// Returns once it has done them.
    #[track_caller]
    pub fn obey(&mut self, words: &str) {
        for word in words.split(' ') {
            self.tell(word);
            assert_eq!(self.line(), "done");
        }
    }

    /// Returns once the recording has begun.
    #[track_caller]
    pub fn attach(&self, folder: &Path) -> Self {
        Self::attach_to(self.pid(), folder)
    }

    #[track_caller]
    pub fn attach_to(pid: u32, folder: &Path) -> Self {
        let mut child = attach(pid, folder).command().stderr(Stdio::piped()).spawn().unwrap();
        let attached = Self { lines: lines(child.stderr.take().unwrap()), child };
        assert_eq!(attached.line(), format!("wavetap: tracing process {pid}; Ctrl-C stops"));
        attached
    }

    pub fn attach_briefly(&self) -> Outcome {
        attach(self.pid(), Path::new("capture")).args(["--duration", "50ms"]).succeed()
    }

    pub fn signal(&mut self, signal: libc::c_int) {
        assert_eq!(self.child.try_wait().unwrap(), None);
        // SAFETY: it is our child and has not been reaped, so the id is still its own.
        unsafe { libc::kill(self.pid() as libc::pid_t, signal) };
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        eventually("the process ended", || self.child.try_wait().unwrap())
    }

    /// Closes its input, requires the status 0, and gives the rest of what it said.
    #[track_caller]
    pub fn succeed(mut self) -> String {
        drop(self.child.stdin.take());
        let (status, said) = (self.wait(), self.lines.iter().collect::<Vec<_>>().join("\n"));
        assert!(status.success(), "{status}\n{said}");
        said
    }

    #[track_caller]
    pub fn interrupt(mut self) -> String {
        self.signal(libc::SIGINT);
        self.succeed()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
