//! The flags that choose which part of a run is recorded.

use std::time::{Duration, SystemTime};

use clap::Args;
use regex::bytes::RegexBuilder;
use wavetap_trace::selection::{Period, Selection};

#[derive(Debug, Args)]
#[group(id = "selection")]
pub struct Arguments {
    /// Record nothing for this long after the command starts, such as 30, 1.5s, 200ms or 2min
    #[arg(long, value_name = "SECONDS", value_parser = time, conflicts_with = "standby")]
    delay: Option<Duration>,
    /// Record for this long. The command runs on afterwards
    #[arg(long, value_name = "SECONDS", value_parser = length, conflicts_with = "standby")]
    duration: Option<Duration>,
    /// Go through the delay and the duration this many times; 0 is for ever
    #[arg(long, value_name = "N", requires_all = ["delay", "duration"])]
    repeat: Option<u64>,
    /// Record nothing until the program calls roctxProfilerResume
    #[arg(long)]
    start_paused: bool,
    /// Record only kernels whose demangled name has a match of this. It may be given again
    #[arg(long, value_name = "REGEX", value_parser = pattern)]
    include_kernels: Vec<String>,
    /// Leave out kernels whose demangled name has a match of this. It may be given again
    #[arg(long, value_name = "REGEX", value_parser = pattern)]
    exclude_kernels: Vec<String>,
}

impl Arguments {
    pub fn filters(&self) -> bool {
        !self.include_kernels.is_empty() || !self.exclude_kernels.is_empty()
    }

    /// Its window counts from now.
    pub fn selection(&self) -> Result<Selection, String> {
        let nanoseconds = |time: Duration| time.as_nanos() as u64;
        let period = Period {
            delay_ns: self.delay.map_or(0, nanoseconds),
            length_ns: self.duration.map_or(u64::MAX, nanoseconds),
            repeat: self.repeat.unwrap_or(1),
        };
        Ok(Selection {
            periods: self.delay.or(self.duration).map(|_| period).into_iter().collect(),
            epoch_ns: SystemTime::UNIX_EPOCH.elapsed().map_or(0, nanoseconds),
            paused: self.start_paused,
            include: any_of(&self.include_kernels).map_err(|cause| format!("--include-kernels: {cause}"))?,
            exclude: any_of(&self.exclude_kernels).map_err(|cause| format!("--exclude-kernels: {cause}"))?,
        })
    }
}

/// Seconds, unless a unit follows.
fn time(text: &str) -> Result<Duration, String> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let units =
        [("", 1.0), ("s", 1.0), ("us", 1e-6), ("ms", 1e-3), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let unit = units.into_iter().find(|unit| unit.0 == &text.trim()[number.len()..]);
    let seconds = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| number * unit.1);
    let seconds = seconds.filter(|seconds| (0.0..1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "give a time such as 30, 1.5s, 200ms or 2min".into())
}

/// A time that isn't zero.
pub fn length(text: &str) -> Result<Duration, String> {
    Some(time(text)?).filter(|time| !time.is_zero()).ok_or_else(|| "that would record nothing".into())
}

fn compile(pattern: &str) -> Result<(), String> {
    // It reaches the program in a variable, and Linux starts none with one of twice this size.
    if pattern.len() > 64 << 10 {
        return Err("that is longer than the limit of 64 KiB".into());
    }
    let regex = RegexBuilder::new(pattern).unicode(false).build();
    regex
        .map(drop)
        .map_err(|fault| fault.to_string().lines().last().unwrap_or_default().replace("error: ", ""))
}

/// What is fine in each of several patterns, such as the name of a group, may not be in all together.
fn any_of(patterns: &[String]) -> Result<Option<String>, String> {
    let joined = (!patterns.is_empty()).then(|| patterns.join("|"));
    joined
        .as_deref()
        .map(compile)
        .transpose()
        .map_err(|cause| format!("with all patterns joined, {cause}"))?;
    Ok(joined)
}

/// Gives it as a group, so that several can be joined.
fn pattern(text: &str) -> Result<String, String> {
    let group = format!("(?:{text})");
    for pattern in [text, &group] {
        compile(pattern).map_err(|cause| {
            format!("{cause}; put \\ before each of ( ) [ ] * + that is part of the name")
        })?;
    }
    if text.is_empty() { Err("an empty pattern matches every kernel".into()) } else { Ok(group) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_in_seconds_unless_it_has_a_unit() {
        let good = ["30", "1.5s", "200ms", " 2 min", "0", "1e-3"].map(|text| time(text).unwrap().as_millis());
        assert_eq!(good, [30_000, 1500, 200, 120_000, 0, 1]);
        for bad in ["", "s", "-1", "1d", "inf", "nan", "1e30", "1,5"] {
            assert!(time(bad).is_err(), "{bad}");
        }
        assert!(length("0").is_err());
    }

    #[test]
    fn a_bad_pattern_is_refused_with_its_cause() {
        assert!(pattern("saxpy(float").unwrap_err().starts_with("unclosed group"));
        assert!(pattern("a)(b").is_err() && pattern("").is_err());
        assert_eq!(pattern(r"(?i)gemm\w+").unwrap(), r"(?:(?i)gemm\w+)");
    }

    #[test]
    fn patterns_that_cannot_be_joined_are_refused_before_the_program_starts() {
        let twice = |text: &str| any_of(&[text; 2].map(|text| pattern(text).unwrap())).unwrap_err();
        assert!(twice("(?<n>a)").contains("duplicate capture group name"));
        assert!(twice(&"a".repeat(40_000)).ends_with("the limit of 64 KiB"));
    }
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, fuzz};

    use super::*;

    #[test]
    fn any_time_or_pattern_is_refused_or_can_be_used() {
        fuzz(Shape::Text, 400, &["1.5s", " 2 min", r"(?i)^gemm\w{2}|[a-c]+<3>$"], |bytes| {
            let text = String::from_utf8_lossy(bytes);
            let is_time = time(&text).inspect(|time| assert!(u64::try_from(time.as_nanos()).is_ok())).is_ok();
            is_time
                | pattern(&text).inspect(|group| assert!(any_of(std::slice::from_ref(group)).is_ok())).is_ok()
        });
    }
}
