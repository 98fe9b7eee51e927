//! One run of the command: its flags, with groups resolved and values parsed.

use std::time::Duration;

use regex::bytes::{Regex, RegexBuilder};

use crate::flags::{FLAGS, Support, Takes};
use crate::values::{Value, Values};

/// Compiled. A group's pattern only has to choose among the domains' names.
const LARGEST_PATTERN: usize = 64 << 10;

const RUNTIME: &[&str] = &[
    "kernel-trace",
    "memory-copy-trace",
    "memory-allocation-trace",
    "scratch-memory-trace",
    "marker-trace",
    "rccl-trace",
    "rocdecode-trace",
    "rocjpeg-trace",
];

/// A switch that is not given follows the first of its groups that is on or off.
const GROUPS: [(&str, &[&str]); 7] = [
    ("hip-trace", &["hip-runtime-trace", "hip-compiler-trace"]),
    ("hsa-trace", &["hsa-core-trace", "hsa-amd-trace", "hsa-image-trace", "hsa-finalizer-trace"]),
    ("kokkos-trace", &["marker-trace", "kernel-rename"]),
    ("sys-trace", &["hip-trace", "hsa-trace"]),
    ("sys-trace", RUNTIME),
    ("runtime-trace", &["hip-runtime-trace"]),
    ("runtime-trace", RUNTIME),
];

/// Wait for `delay` and record for `length`, `repeat` times; 0 is for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub delay: Duration,
    pub length: Duration,
    pub repeat: u64,
}

#[derive(Debug)]
pub struct Job {
    values: Values,
    pub periods: Vec<Period>,
    pub summary_groups: Vec<Regex>,
    pub minimum_bytes: u64,
}

impl Job {
    pub(crate) fn new(values: Values, warnings: &mut Vec<String>) -> Result<Self, String> {
        let mut job = Self { values, periods: Vec::new(), summary_groups: Vec::new(), minimum_bytes: 0 };
        let unit_ns = job.unit_ns("collection-period-unit").unwrap_or(1e9);
        job.periods = job.parse("collection-period", |word| period(word, unit_ns))?;
        job.summary_groups = job.parse("summary-groups", |word| {
            let regex = RegexBuilder::new(word).unicode(false).size_limit(LARGEST_PATTERN).build();
            regex.map_err(|fault| fault.to_string().lines().last().unwrap_or_default().replace("error: ", ""))
        })?;
        let kilobytes = job.parse("minimum-output-data", |word| {
            let count = word.trim().parse::<f64>().ok().filter(|count| (0.0..1e15).contains(count));
            count.ok_or_else(|| "it must be a number of KB".into())
        })?;
        job.minimum_bytes = kilobytes.first().map_or(0, |count| (count * 1024.0) as u64);
        job.check(warnings)?;
        Ok(job)
    }

    /// Whether a switch is on, by itself or through a group.
    pub fn is_on(&self, name: &str) -> bool {
        self.state(name) == Some(true)
    }

    fn state(&self, name: &str) -> Option<bool> {
        self.value(name).map(|value| !value.is_off()).or_else(|| {
            let groups = GROUPS.iter().filter(|(_, members)| members.contains(&name));
            // `-s false` says nothing against `-r`.
            let is_wide = |group: &str| ["sys-trace", "runtime-trace", "kokkos-trace"].contains(&group);
            groups.filter_map(|(group, _)| self.state(group).filter(|&on| on || !is_wide(group))).next()
        })
    }

    pub fn words(&self, name: &str) -> &[String] {
        self.value(name).map_or(&[], |value| &value.words)
    }

    pub fn word(&self, name: &str) -> Option<&str> {
        self.words(name).first().map(String::as_str).filter(|word| !word.is_empty())
    }

    /// The nanoseconds in the unit that a flag names.
    pub fn unit_ns(&self, name: &str) -> Option<f64> {
        let units =
            [("hour", 36e11), ("min", 6e10), ("sec", 1e9), ("msec", 1e6), ("usec", 1e3), ("nsec", 1.0)];
        units.into_iter().find(|(unit, _)| self.word(name) == Some(unit)).map(|(_, ns)| ns)
    }

    pub fn formats(&self) -> Vec<&str> {
        match self.words("output-format") {
            [] => vec!["rocpd"],
            words => words.iter().map(String::as_str).collect(),
        }
    }

    pub fn wants_summary(&self) -> bool {
        self.is_on("summary") || self.is_on("summary-per-domain") || !self.summary_groups.is_empty()
    }

    /// An input file that gives this job again.
    pub fn to_json(&self) -> String {
        let quote = |word: &String| {
            let escape = |c: char| match c {
                '"' | '\\' | '\0'..' ' => format!("\\u{:04x}", u32::from(c)),
                _ => c.into(),
            };
            format!("\"{}\"", word.chars().map(escape).collect::<String>())
        };
        let entry = |value: &Value| {
            let text = match value.flag.takes {
                Takes::Switch => value.words[0].clone(),
                Takes::One(_) | Takes::OneOf(_) => quote(&value.words[0]),
                _ => format!("[{}]", value.words.iter().map(quote).collect::<Vec<_>>().join(", ")),
            };
            format!("\n  \"{}\": {text}", value.flag.name.replace('-', "_"))
        };
        format!("{{\"jobs\": [{{{}\n}}]}}\n", self.values.values().map(entry).collect::<Vec<_>>().join(","))
    }

    fn value(&self, name: &str) -> Option<&Value> {
        debug_assert!(FLAGS.iter().any(|flag| flag.name == name), "there is no --{name}");
        self.values.get(name)
    }

    fn parse<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
        let Some(value) = self.value(name) else { return Ok(Vec::new()) };
        if value.words.is_empty() {
            return Err(format!("{} needs a value", value.origin));
        }
        let parse =
            |word: &String| parse(word).map_err(|fault| format!("{}: {word:?}: {fault}", value.origin));
        value.words.iter().map(parse).collect()
    }

    fn check(&self, warnings: &mut Vec<String>) -> Result<(), String> {
        let asked = |name: &str| self.value(name).filter(|value| !value.is_off());
        let is_domain =
            |name: &str| name.ends_with("-trace") && GROUPS.iter().all(|(group, _)| *group != name);
        if !FLAGS.iter().any(|flag| is_domain(flag.name) && self.is_on(flag.name)) {
            const FIX: &str = "add a tracing flag, such as --kernel-trace";
            match ["stats", "summary", "summary-per-domain", "summary-groups"].into_iter().find_map(asked) {
                Some(value) => return Err(format!("{} has nothing to count: {FIX}", value.origin)),
                None => warnings.push(format!("nothing will be traced: {FIX}")),
            }
        }
        if self.periods.iter().rev().skip(1).any(|period| period.repeat == 0) {
            let origin = &self.values["collection-period"].origin;
            return Err(format!("{origin}: only the last window can repeat for ever"));
        }

        let has = |formats: &[&str]| self.formats().iter().any(|format| formats.contains(format));
        let summary = "it needs --summary, --summary-per-domain or --summary-groups";
        let idle = [
            ("summary-output-file", !self.wants_summary(), summary),
            ("summary-units", !self.wants_summary(), summary),
            ("collection-period-unit", self.periods.is_empty(), "it needs --collection-period"),
            ("stats", !has(&["csv", "json"]), "it needs --output-format csv or json"),
            ("truncate-kernels", self.is_on("mangled-kernels"), "--mangled-kernels keeps names as they are"),
        ];
        let idle = idle.into_iter().filter(|row| row.1).map(|(name, _, reason)| (name, reason));
        let needless = FLAGS.iter().filter(|flag| flag.support == Support::Needless);
        for (name, reason) in idle.chain(needless.map(|flag| (flag.name, flag.help))) {
            warnings.extend(asked(name).map(|value| format!("{} has no effect: {reason}", value.origin)));
        }
        Ok(())
    }
}

fn period(word: &str, unit_ns: f64) -> Result<Period, String> {
    let time = |text: &str| {
        let ns = text.trim().parse::<f64>().ok()? * unit_ns;
        (0.0..1e18).contains(&ns).then(|| Duration::from_nanos(ns.round() as u64))
    };
    let parsed = || match word.split(':').collect::<Vec<_>>()[..] {
        [delay, length, repeat] => {
            Some(Period { delay: time(delay)?, length: time(length)?, repeat: repeat.trim().parse().ok()? })
        }
        _ => None,
    };
    let fix = "write DELAY:LENGTH:REPEAT with a LENGTH above 0, such as 5:1:3";
    parsed().filter(|period| !period.length.is_zero()).ok_or_else(|| fix.into())
}
