//! Runs `faults/work.hip` under a fault, untraced and traced, and does the accounts.

use std::path::PathBuf;

use wavetap_tests::{Outcome, Program, Run, Runtime, stage};
use wavetap_trace::Capture;

/// The words that give a command its own mounts, whoever the user is.
pub const OWN_MOUNTS: [&str; 3] = ["unshare", "--map-root-user", "--mount"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    Capture,
    Tool,
    Roctracer,
}

#[derive(Clone, Debug, Default)]
pub struct Fault {
    /// What a shell does before the command. The capture goes to `disk/capture`.
    pub before: &'static str,
    /// For the program and its injector.
    pub variables: Vec<(&'static str, &'static str)>,
    /// For `wavetap run`.
    pub flags: &'static [&'static str],
}

impl Fault {
    pub fn before(script: &'static str) -> Self {
        Self { before: script, ..Self::default() }
    }

    pub fn at_start(what: &'static str) -> Self {
        Self::default().and("REFUSE_AT_START", what)
    }

    pub fn midway(what: &'static str) -> Self {
        Self::default().and("MIDWAY", what)
    }

    pub fn then(self, script: &'static str) -> Self {
        self.and("MIDWAY_SCRIPT", script)
    }

    pub fn with_only_marks(self) -> Self {
        self.and("ONLY_MARKS", "1")
    }

    fn and(mut self, name: &'static str, value: &'static str) -> Self {
        self.variables.push((name, value));
        self
    }

    /// Makes the untraced run.
    pub fn on(self, runtime: Runtime) -> Trial {
        println!("{self:?}");
        let untraced = self.run(runtime, None);
        Trial { fault: self, runtime, untraced }
    }

    fn run(&self, runtime: Runtime, client: Option<Client>) -> Outcome {
        // The disk may be a mount that ends with the shell.
        let script = format!(
            r#"set -e; mkdir disk; {}
            set +e; "$@"; status=$?; cp -r disk kept; exit $status"#,
            self.before
        );
        let mut run = match format!("{self:?}").contains("mount") {
            true => Run::new(OWN_MOUNTS[0]).args(&OWN_MOUNTS[1..]).arg("sh"),
            false => Run::new("sh"),
        };
        run = run.args(["-c", &script, "sh"]);
        if client == Some(Client::Capture) {
            run = run.arg(stage().wavetap()).args(["run", "-o", "disk/capture"]).args(self.flags).arg("--");
        }
        let program = Program::new("faults/work.hip").link(stage().lib("librocprofiler-sdk-roctx.so"));
        run.args(["sh", "-c", r#"LD_PRELOAD="$0:$LD_PRELOAD:$CLIENT" exec env "$@""#])
            .arg(injector())
            .args(self.variables.iter().map(|(name, value)| format!("{name}={value}")))
            .arg(program.build(runtime))
            .env("CLIENT", client.and_then(Client::library).unwrap_or_default())
            .finish()
    }
}

pub fn injector() -> PathBuf {
    Program::new("faults/injector.c").library()
}

impl Client {
    fn library(self) -> Option<PathBuf> {
        let source = Program::new("faults/client.c");
        match self {
            Self::Capture => None,
            Self::Tool => Some(source.link_sdk().library()),
            Self::Roctracer => {
                Some(source.flag("-DROCTRACER").link(stage().lib("libroctracer64.so")).library())
            }
        }
    }
}

pub struct Trial {
    fault: Fault,
    runtime: Runtime,
    pub untraced: Outcome,
}

impl Trial {
    /// The program must print what it printed untraced, and end in the same way.
    #[track_caller]
    pub fn under(&self, client: Client) -> Traced {
        let (untraced, outcome) = (&self.untraced, self.fault.run(self.runtime, Some(client)));
        let seen = |it: &Outcome| {
            let own =
                it.stderr.lines().filter(|line| !line.starts_with("wavetap: ") && !line.starts_with("  "));
            (it.status.code(), it.stdout.clone(), own.map(String::from).collect::<Vec<_>>())
        };
        assert_eq!(seen(&outcome), seen(untraced), "{outcome}\n{untraced}");
        Traced { client, outcome }
    }
}

pub struct Traced {
    client: Client,
    pub outcome: Outcome,
}

/// Whether a line is one of those that give numbers, and no cause.
fn is_a_count(line: &str) -> bool {
    let after_number = line.trim_start_matches(|first: char| first.is_ascii_digit());
    [" kernel dispatch", " un"].iter().any(|what| after_number.starts_with(what))
        || line.starts_with("the trace is incomplete; ")
        || line.ends_with("events for want of a file")
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split([' ', ';', '\n']).filter_map(|word| word.parse().ok())
}

impl Traced {
    /// Each of these is in one line, and there is no other line but for counts.
    #[track_caller]
    pub fn says(self, causes: &[&str]) -> Self {
        let lines: Vec<_> = self.outcome.reports().into_iter().filter(|line| !is_a_count(line)).collect();
        let is_said_once = |cause: &&str| lines.iter().filter(|line| line.contains(cause)).count() == 1;
        assert!(
            lines.len() == causes.len() && causes.iter().all(is_said_once),
            "{causes:?}\n{}",
            self.outcome
        );
        self
    }

    fn made(&self) -> u64 {
        assert_eq!(self.outcome.status.code(), Some(3), "{}", self.outcome);
        let [calls, launches, marks, sum] = numbers(&self.outcome.stdout).collect::<Vec<_>>()[..] else {
            panic!("{}", self.outcome)
        };
        assert_eq!(sum, launches);
        match self.client {
            Client::Capture => launches + calls + marks,
            Client::Tool => launches + marks,
            Client::Roctracer => launches + calls,
        }
    }

    pub fn capture(&self) -> Capture {
        Capture::open(self.outcome.dir().join("kept/capture")).unwrap()
    }

    pub fn delivered(&self) -> u64 {
        match self.client {
            Client::Capture => self.capture().event_count(),
            _ => self.outcome.file("delivered").parse().unwrap(),
        }
    }

    /// As the user is told. A record that is untimed or unfinished has been delivered.
    pub fn lost(&self) -> u64 {
        let in_line = |line: &str| match line.split_once(": ") {
            _ if line.starts_with("the trace is incomplete; ") => {
                line.split("; ").filter(|part| !part.contains("did not time")).flat_map(numbers).sum()
            }
            Some((what, _)) if what.contains(" untraced ") || what.contains(" unwritten ") => {
                numbers(what).sum()
            }
            _ if line.ends_with("for want of a file") || line.contains("later events lost") => {
                numbers(line).last().unwrap()
            }
            _ => 0,
        };
        self.outcome.reports().into_iter().map(in_line).sum()
    }

    /// Some records are lost, and exactly those are reported.
    #[track_caller]
    pub fn counts_its_losses(self) -> Self {
        assert!(self.lost() > 0, "{}", self.outcome);
        self.adds_up()
    }

    #[track_caller]
    pub fn adds_up(self) -> Self {
        assert_eq!(self.delivered() + self.lost(), self.made(), "{}", self.outcome);
        self
    }

    #[track_caller]
    pub fn loses_nothing(self) {
        assert_eq!((self.delivered(), self.lost()), (self.made(), 0), "{}", self.outcome);
    }
}
