//! The command line, the input file and the variables, merged into jobs.

use std::ffi::OsString;

use clap::ArgMatches;

use crate::flags::{COMMAND, FLAGS, Support, Takes};
use crate::input;
use crate::job::Job;
use crate::values::{Value, Values};

/// The variables that stand in for a flag that is not given.
const DEFAULTS: [(&str, &str); 4] = [
    ("ROCPROF_OUTPUT_PATH", "output-directory"),
    ("ROCPROF_OUTPUT_FILE_NAME", "output-file"),
    ("ROCPROF_OUTPUT_FORMAT", "output-format"),
    ("ROCPROF_PRELOAD", "preload"),
];
const READ_ELSEWHERE: [&str; 3] = ["ROCPROF_DATE_FORMAT", "ROCPROF_TIME_FORMAT", "ROCPROF_TMPDIR"];
/// Each is compiled, and kept for as long as the command runs.
const MOST_GROUPS: usize = 256;
const NEEDS_COMMAND: &str = "the program goes after `--`, as in `rocprofv3 --kernel-trace -- ./app`";

#[derive(Debug)]
pub struct Request {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Each runs the command once.
    pub jobs: Vec<Job>,
    /// What was given and will have no effect.
    pub warnings: Vec<String>,
}

impl Request {
    /// Checks every job, so that a fault in the last shows before the first has run.
    pub fn new(matches: &ArgMatches, variables: &[(String, String)]) -> Result<Self, String> {
        let command: Vec<OsString> = matches.get_many(COMMAND).into_iter().flatten().cloned().collect();
        let mut given = Values::new();
        for flag in FLAGS {
            let Some(words) = matches.get_many::<String>(flag.name) else { continue };
            // A switch takes a program that follows it for its value.
            let lost = command.is_empty() && flag.takes == Takes::Switch && flag.support == Support::Works;
            let value = Value::new(flag, words.cloned().collect(), format!("--{}", flag.name));
            given.insert(
                flag.name,
                value.map_err(|it| if lost { format!("{it}; {NEEDS_COMMAND}") } else { it })?,
            );
        }

        let mut warnings = Vec::new();
        let from_file = match given.remove("input") {
            Some(path) => input::jobs(&path.words[0], &read(&path.words[0])?, &mut warnings)?,
            None => vec![Values::new()],
        };
        let defaults = defaults(variables, &mut warnings)?;
        let (mut jobs, mut groups) = (Vec::new(), 0);
        for values in from_file {
            let mut all = defaults.clone();
            all.extend(merge(values, &given)?);
            if let Some(Value { words, origin, .. }) = all.get("summary-groups") {
                groups += words.len();
                if groups > MOST_GROUPS {
                    return Err(format!(
                        "{origin} is past the limit of {MOST_GROUPS} groups in all jobs together"
                    ));
                }
            }
            jobs.push(Job::new(all, &mut warnings)?);
        }
        if command.is_empty() {
            return Err(format!("there is nothing to run: {NEEDS_COMMAND}"));
        }
        let mut seen = std::collections::BTreeSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Self { command, jobs, warnings })
    }
}

fn read(path: &str) -> Result<Vec<u8>, String> {
    wavetap_limits::INPUT_FILE.read(path).map_err(|cause| format!("cannot read {path}: {cause}"))
}

fn defaults(variables: &[(String, String)], warnings: &mut Vec<String>) -> Result<Values, String> {
    let mut values = Values::new();
    for (name, text) in
        variables.iter().filter(|(name, text)| name.starts_with("ROCPROF_") && !text.is_empty())
    {
        let stands_for = DEFAULTS.iter().find(|(variable, _)| variable == name);
        if let Some(flag) = stands_for.and_then(|(_, name)| FLAGS.iter().find(|flag| flag.name == *name)) {
            values.insert(flag.name, Value::new(flag, vec![text.clone()], name.clone())?);
        } else if !READ_ELSEWHERE.contains(&name.as_str()) {
            warnings.push(format!("{name} has no effect: use the flag for it"));
        }
    }
    Ok(values)
}

fn merge(mut from_file: Values, given: &Values) -> Result<Values, String> {
    for (name, value) in given {
        if let Some(other) = from_file.insert(name, value.clone()).filter(|other| other.words != value.words)
        {
            let (here, there) = (other.words.join(" "), value.words.join(" "));
            return Err(format!("{} is {here}, but {} is {there}: remove one", other.origin, value.origin));
        }
    }
    Ok(from_file)
}
