//! An LTTng session daemon of our own, which records one worker to files.
//!
//! LTTng's programs and every traced process look for the machine's own daemon at fixed paths. So all run
//! under bubblewrap, with no network and with those paths in a scratch folder.
//!
//! # Safety
//! The daemon leads a process group of its own, which is signalled only while it is unreaped.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use wavetap_tests::{Program, repo};

const MULTIARCH: &str = "x86_64-linux-gnu";
const PATIENCE: Duration = Duration::from_secs(30);

/// LTTng is installed at first use.
fn prefix() -> &'static Path {
    static PREFIX: OnceLock<PathBuf> = OnceLock::new();
    PREFIX.get_or_init(|| {
        let folder = output(Command::new(repo().join("scripts/get-lttng")).stderr(Stdio::inherit()));
        folder.unwrap_or_else(|cause| panic!("{cause}")).trim_end().into()
    })
}

fn libraries() -> PathBuf {
    prefix().join("lib").join(MULTIARCH)
}

/// Builds `source` against LTTng-UST.
pub fn link(source: Program) -> Program {
    let headers = prefix().join("include").join(MULTIARCH);
    // An RPATH, unlike a RUNPATH, also serves LTTng's own dependencies.
    let source = source.flag(format!("-isystem{}", headers.display())).link_flag("-Wl,--disable-new-dtags");
    source.link(libraries().join("liblttng-ust.so"))
}

pub struct Session {
    daemon: Child,
    folder: TempDir,
}

impl Session {
    pub fn start() -> Result<Self, String> {
        let text = |cause: std::io::Error| cause.to_string();
        let folder = tempfile::Builder::new().prefix("wavetap-lttng-").tempdir().map_err(text)?;
        ["run", "shm"].iter().try_for_each(|name| fs::create_dir(folder.path().join(name))).map_err(text)?;
        let log = folder.path().join("log");
        let mut daemon = program(folder.path(), "lttng-sessiond");
        daemon
            .arg("--no-kernel")
            .arg("--consumerd64-path")
            .arg(libraries().join("lttng/libexec/lttng-consumerd"));
        daemon.process_group(0).stdout(Stdio::null()).stderr(File::create(&log).map_err(text)?);
        let daemon = daemon.spawn().map_err(|cause| format!("LTTng needs bubblewrap (bwrap): {cause}"))?;
        let session = Self { daemon, folder };

        let deadline = Instant::now() + PATIENCE;
        while let Err(cause) = session.control("list") {
            if Instant::now() > deadline {
                return Err(format!("{cause}\n{}", fs::read_to_string(log).unwrap_or_default()));
            }
            thread::sleep(Duration::from_millis(20));
        }
        session.control("create bench --output trace")?;
        // As with our tool's buffer, half a MiB is handed over at a time. There is room for far more.
        session.control("enable-channel --userspace --subbuf-size 512k --num-subbuf 32 calls")?;
        session.control("enable-event --userspace --channel calls bench:*")?;
        session.control("start").map(|_| session)
    }

    /// `command`, where this daemon and no other can see it.
    pub fn traced(&self, command: &Command) -> Command {
        let mut traced = confined(self.folder.path());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => traced.env(name, value),
                None => traced.env_remove(name),
            };
        }
        traced.env("LTTNG_UST_REGISTER_TIMEOUT", PATIENCE.as_millis().to_string());
        traced.arg(command.get_program()).args(command.get_args());
        traced
    }

    /// Requires that the trace on disk has just this many events.
    pub fn finish(self, events: u64) -> Result<(), String> {
        self.control("destroy")?;
        let mut reader = program(self.folder.path(), "babeltrace2");
        reader
            .arg("--omit-system-plugin-path")
            .arg("--plugin-path")
            .arg(libraries().join("babeltrace2/plugins"));
        judge(&output(reader.args(["trace", "--component=sink.utils.counter", "--params=step=+0"]))?, events)
    }

    fn control(&self, words: &str) -> Result<String, String> {
        output(program(self.folder.path(), "lttng").arg("--no-sessiond").args(words.split(' ')))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the daemon is reaped only below, so the group is still the one that we made.
        unsafe { libc::killpg(self.daemon.id() as libc::pid_t, libc::SIGKILL) };
        let _ = self.daemon.wait();
    }
}

fn confined(folder: &Path) -> Command {
    let run = fs::canonicalize("/var/run").unwrap_or("/run".into());
    let mut command = Command::new("bwrap");
    command.args(["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", "--tmpfs"]).arg(&run);
    command.arg("--bind").arg(folder.join("run")).arg(run.join("lttng"));
    command.arg("--bind").arg(folder.join("shm")).arg("/dev/shm");
    command.arg("--").env("LTTNG_HOME", folder);
    command
}

/// One of LTTng's programs.
fn program(folder: &Path, name: &str) -> Command {
    let mut command = confined(folder);
    command.args(["env".into(), format!("LD_LIBRARY_PATH={}", libraries().display())]);
    command.arg(prefix().join("bin").join(name)).current_dir(folder).stdin(Stdio::null());
    command.env("LTTNG_SESSION_CONFIG_XSD_PATH", prefix().join("share/xml/lttng"));
    command
}

fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|cause| format!("{command:?}: {cause}"))?;
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() { Ok(stdout) } else { Err(format!("{command:?} failed: {stderr}")) }
}

/// `counts` has a line such as `12 Event messages` for each kind of message in the trace.
fn judge(counts: &str, events: u64) -> Result<(), String> {
    let count = |kind: &str| {
        let mut lines = counts.lines().filter_map(|line| line.trim().split_once(' '));
        lines.find(|(_, name)| name.starts_with(kind)).and_then(|(count, _)| count.parse::<u64>().ok())
    };
    match (count("Event message"), count("Discarded event message")) {
        (Some(found), Some(0)) if found == events => Ok(()),
        (Some(found), Some(0)) => Err(format!("LTTng recorded {found} events, not {events}")),
        (Some(_), Some(_)) => Err("LTTng discarded events".to_owned()),
        _ => Err(format!("babeltrace2 answered '{counts}'")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_discarded_or_missing_event_makes_a_set_void() {
        let counts =
            |events, discards| format!("  {events} Event messages\n  {discards} Discarded event messages\n");
        assert_eq!(judge(&counts(8, 0), 8), Ok(()));
        assert_eq!(judge(&counts(7, 0), 8).unwrap_err(), "LTTng recorded 7 events, not 8");
        assert_eq!(judge(&counts(8, 1), 8).unwrap_err(), "LTTng discarded events");
        assert!(judge("", 0).is_err());
    }
}
