//! One run of a program on the chosen device.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, fmt, thread};

use tempfile::TempDir;

use crate::{Device, Needs, TruthRow, stage, watchdog};

const TRUTH_FILE: &str = "truth.log";

/// The caller's variables that would change what a test sees.
const CLEARED_PREFIXES: [&str; 7] =
    ["LD_PRELOAD", "LD_LIBRARY_PATH", "HSA_TOOLS_", "ROCP_", "ROCPROFILER_", "WAVETAP_VGPU_", "VKFD_"];

/// A command, the device's settings and a time limit. Each run starts in a new, empty folder.
#[derive(Clone, Debug)]
pub struct Run {
    words: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    preloads: Vec<PathBuf>,
    /// `None` runs the command as it is.
    device: Option<Device>,
    vgpu_flags: Vec<String>,
    vkfd_env: Vec<(&'static str, String)>,
    limit: Duration,
}

impl Run {
    /// Runs `program` on the device that the test run has chosen.
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self { device: Some(Device::current()), ..Self::on_host(program) }
    }

    /// Runs `program` with no device set up for it.
    pub fn on_host(program: impl AsRef<OsStr>) -> Self {
        Self {
            words: vec![program.as_ref().into()],
            env: Vec::new(),
            preloads: Vec::new(),
            device: None,
            vgpu_flags: Vec::new(),
            vkfd_env: Vec::new(),
            limit: Duration::from_secs(120),
        }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.words.extend(args.into_iter().map(|arg| arg.as_ref().into()));
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.into(), value.as_ref().into()));
        self
    }

    /// Preloads a library into the program, after the device's own.
    pub fn preload(mut self, library: impl Into<PathBuf>) -> Self {
        self.preloads.push(library.into());
        self
    }

    /// Sets the time after which the run counts as hung.
    pub fn limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    pub fn gpus(self, count: u32) -> Self {
        self.setting("--gpus", count, "VKFD_GPUS", count)
    }

    /// Sets how long every kernel takes.
    pub fn kernel_ns(self, ns: u64) -> Self {
        self.setting("--kernel-ns", ns, "VKFD_KERNEL_NS", ns)
    }

    /// Kernels take their set time and compute nothing. Any other simulated device is always so, and
    /// hardware never is: for a test on any device, this only saves time.
    pub fn no_execute(mut self) -> Self {
        self.vgpu_flags.push("--no-execute".into());
        self
    }

    /// Sets how many threads run waves.
    pub fn workers(self, count: u32) -> Self {
        self.vgpu_flags([format!("--workers={count}")])
    }

    pub fn drift_ppm(self, ppm: i32) -> Self {
        self.setting("--drift-ppm", ppm, "VKFD_DRIFT_PPM", ppm)
    }

    pub fn offset_ns(self, ns: u64) -> Self {
        // That variable counts ticks of 10 ns.
        self.setting("--offset-ns", ns, "VKFD_CLOCK_OFFSET", ns / 10)
    }

    /// Keeps the device's log, for [`Outcome::truth`].
    pub fn with_truth(self) -> Self {
        self.setting("--truth", TRUTH_FILE, "VKFD_LOG", TRUTH_FILE)
    }

    /// Adds any other flags of `wavetap vgpu`.
    pub fn vgpu_flags(mut self, flags: impl IntoIterator<Item = impl ToString>) -> Self {
        Needs::VirtualGpu.require("a flag of `wavetap vgpu`");
        self.vgpu_flags.extend(flags.into_iter().map(|flag| flag.to_string()));
        self
    }

    fn setting(
        mut self,
        flag: &str,
        value: impl ToString,
        variable: &'static str,
        same: impl ToString,
    ) -> Self {
        Needs::Simulated.require(flag);
        self.vgpu_flags.push(format!("{flag}={}", value.to_string()));
        self.vkfd_env.push((variable, same.to_string()));
        self
    }

    /// Runs to the end, whatever the exit status. A hang fails the test.
    #[track_caller]
    pub fn finish(&self) -> Outcome {
        let folder = tempfile::Builder::new().prefix("wavetap-test-").tempdir().expect("a scratch folder");
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        let create = |path| File::create(path).expect("a file in the scratch folder");
        let mut command = self.command();
        command.current_dir(&folder).stdin(Stdio::null()).stdout(create(&stdout)).stderr(create(&stderr));
        let (pid, status) =
            watchdog::run(&mut command, self.limit).unwrap_or_else(|error| panic!("{command:?}: {error}"));

        let text = |path| String::from_utf8_lossy(&fs::read(path).expect("the run's output")).into_owned();
        let outcome = Outcome {
            pid,
            status: status.unwrap_or_default(),
            stdout: text(stdout),
            stderr: text(stderr),
            command: shell_line(&command),
            has_vkfd_log: matches!(self.device, Some(Device::Preloaded(_))),
            folder,
        };
        assert!(status.is_some(), "hung, and was killed after {:?}\n{outcome}", self.limit);
        outcome
    }

    /// As [`Self::finish`], and the exit status must be 0.
    #[track_caller]
    pub fn succeed(&self) -> Outcome {
        let outcome = self.finish();
        assert!(outcome.status.success(), "{}\n{outcome}", outcome.status);
        outcome
    }

    /// The command alone, for a caller that talks to the program and watches over it itself.
    pub fn command(&self) -> Command {
        let mut words: Vec<OsString> = Vec::new();
        let mut preloads = self.preloads.clone();
        let mut env = self.env.clone();
        match &self.device {
            Some(Device::Virtual) => {
                words.extend([stage().wavetap().into(), "vgpu".into()]);
                words.extend(self.vgpu_flags.iter().map(Into::into));
                words.push("--".into());
            }
            Some(Device::Preloaded(library)) => {
                preloads.insert(0, library.clone());
                // Long enough to see a short kernel out, and too short to starve the other tests.
                env.push(("VKFD_SPIN_NS".into(), "10000".into()));
                env.extend(self.vkfd_env.iter().map(|(name, value)| (name.into(), value.into())));
            }
            Some(Device::Hardware) | None => {}
        }
        if !preloads.is_empty() {
            // Only the program gets them, not the command that sets up its device.
            words.extend(
                ["sh", "-c", r#"LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD:}$0" exec "$@""#].map(Into::into),
            );
            words.push(env::join_paths(preloads).expect("no colon in a library's path"));
        }
        words.extend(self.words.iter().cloned());

        let mut command = Command::new(&words[0]);
        for (name, _) in env::vars_os() {
            if CLEARED_PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.args(&words[1..]).envs(env);
        command
    }
}

/// The command as it would be typed.
fn shell_line(command: &Command) -> String {
    let quote = |word: &OsStr| match word.to_string_lossy() {
        word if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/.,:=_-".contains(c)) => {
            word.into()
        }
        word => format!("'{}'", word.replace('\'', r"'\''")),
    };
    let env =
        command.get_envs().filter_map(|(name, value)| Some(format!("{}={}", quote(name), quote(value?))));
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(quote);
    env.chain(words).collect::<Vec<_>>().join(" ")
}

/// A finished run. It prints as its command and output, and a test that fails shows its command.
#[derive(Debug)]
pub struct Outcome {
    pub pid: u32,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    command: String,
    has_vkfd_log: bool,
    folder: TempDir,
}

impl Outcome {
    /// The folder that the program ran in. It is removed when this is dropped.
    pub fn dir(&self) -> &Path {
        self.folder.path()
    }

    /// A text file that the program left in its folder.
    #[track_caller]
    pub fn file(&self, name: &str) -> String {
        match fs::read_to_string(self.dir().join(name)) {
            Ok(text) => text,
            Err(error) => panic!("{name}: {error}\n{self}"),
        }
    }

    /// The device's log, in the order written. Needs [`Run::with_truth`].
    #[track_caller]
    pub fn truth(&self) -> Vec<TruthRow> {
        let text = self.file(TRUTH_FILE);
        if self.has_vkfd_log { TruthRow::parse_vkfd(&text) } else { TruthRow::parse_csv(&text) }
    }

    /// The lines that wavetap wrote to stderr, without their prefix.
    pub fn reports(&self) -> Vec<&str> {
        self.stderr.lines().filter_map(|line| line.strip_prefix("wavetap: ")).collect()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LINES: usize = 40;
        writeln!(f, "command: {}", self.command)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            let left_out = text.lines().count().saturating_sub(LINES);
            text.lines().skip(left_out).try_for_each(|line| writeln!(f, "{name}| {line}"))?;
        }
        Ok(())
    }
}

impl Drop for Outcome {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("the failed test ran: {}", self.command);
        }
    }
}
