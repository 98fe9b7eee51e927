//! What changed between two runs, name by name.
//!
//! A change counts when it passes three tests: it is a large enough share, a long enough time, and
//! more than the scatter within the two runs explains.

mod profile;
mod text;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::profile::Profile;
use crate::Times;

pub const FORMAT: &str = "wavetap-diff";
pub const VERSION: u32 = 1;
/// How many standard errors apart two means must be.
const SIGMAS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Kernels,
    Copies,
    Ranges,
    Calls,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rules {
    /// The least change that counts, as a share of the time before.
    pub threshold: f64,
    /// The least change in total time that counts.
    pub min_time_ns: u64,
    /// Compare means alone, for runs of different lengths.
    pub ignore_counts: bool,
    /// The sections in which getting slower fails the comparison.
    pub fail_on: Vec<Section>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Each one takes longer. Of a section's sum: it takes longer.
    Slower,
    /// They take longer in all, because there are more of them.
    MoreOften,
    New,
    Faster,
    LessOften,
    Gone,
    /// It moved by enough, but the scatter explains that.
    Noise,
    Same,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Side {
    pub count: u64,
    pub total_ns: u64,
    pub mean_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub section: Section,
    /// `None` for the sum of the section.
    pub name: Option<String>,
    pub verdict: Verdict,
    pub fails: bool,
    pub before: Option<Side>,
    pub after: Option<Side>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    pub format: &'static str,
    pub version: u32,
    pub rules: Rules,
    pub failed: bool,
    /// Either run is, so what was compared may not be the same work.
    pub incomplete: bool,
    pub warnings: Vec<String>,
    /// Every name of either run: by verdict, and then by how far its total moved.
    pub changes: Vec<Change>,
}

/// Some durations: how many, their sum, and the variance of that sum.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    side: Side,
    variance: f64,
}

impl Sample {
    fn plus(self, times: &Times) -> Self {
        let count = self.side.count.saturating_add(times.count);
        let total_ns = self.side.total_ns.saturating_add(times.total_ns);
        Self {
            side: Side { count, total_ns, mean_ns: total_ns / count.max(1) },
            variance: self.variance + times.count as f64 * (times.deviation_ns as f64).powi(2),
        }
    }

    /// Its total and that total's variance, had it had `count` members.
    fn scaled_to(self, count: u64) -> (f64, f64) {
        let factor = count as f64 / self.side.count.max(1) as f64;
        (self.side.total_ns as f64 * factor, self.variance * factor * factor)
    }
}

impl Rules {
    /// Compares two totals, each with its variance.
    fn compare(&self, before: (f64, f64), after: (f64, f64)) -> Verdict {
        let moved = (after.0 - before.0).abs();
        if moved <= self.threshold * before.0 || moved < self.min_time_ns as f64 {
            Verdict::Same
        } else if moved <= SIGMAS * (before.1 + after.1).sqrt() {
            Verdict::Noise
        } else if after.0 > before.0 {
            Verdict::Slower
        } else {
            Verdict::Faster
        }
    }

    fn of_totals(&self, before: Sample, after: Sample) -> Verdict {
        self.compare(before.scaled_to(before.side.count), after.scaled_to(after.side.count))
    }

    fn of_name(&self, before: Option<Sample>, after: Option<Sample>) -> Verdict {
        let (Some(before), Some(after)) = (before, after) else {
            return if before.is_none() { Verdict::New } else { Verdict::Gone };
        };
        let count = after.side.count;
        let each = self.compare(before.scaled_to(count), after.scaled_to(count));
        if self.ignore_counts || before.side.count == count {
            return each;
        }
        // Half as many launches of twice the size are no slower, so the total decides.
        match self.of_totals(before, after) {
            Verdict::Slower if each != Verdict::Slower && count > before.side.count => Verdict::MoreOften,
            Verdict::Faster if each != Verdict::Faster && count < before.side.count => Verdict::LessOften,
            verdict => verdict,
        }
    }
}

impl Diff {
    /// Fails where a pass would mean nothing: when a run has none of what may fail the comparison.
    pub fn new(before: &Profile, after: &Profile, rules: Rules) -> Result<Self, String> {
        for (which, profile) in [("first", before), ("second", after)] {
            if rules.fail_on.iter().all(|&section| profile.section(section).is_empty()) {
                let sections: Vec<_> = rules.fail_on.iter().map(|section| section.plural()).collect();
                return Err(format!("the {which} run has no {} to compare", sections.join(" or ")));
            }
        }
        let mut changes = Vec::new();
        for section in [Section::Kernels, Section::Copies, Section::Ranges, Section::Calls] {
            let mut names: BTreeMap<&str, [Option<Sample>; 2]> = BTreeMap::new();
            let mut sums = [Sample::default(); 2];
            for (run, profile) in [before, after].into_iter().enumerate() {
                for row in profile.section(section) {
                    let sample = &mut names.entry(&row.name).or_default()[run];
                    *sample = Some(sample.unwrap_or_default().plus(&row.time));
                    sums[run] = sums[run].plus(&row.time);
                }
            }
            let change = |name: Option<&str>, verdict, samples: [Option<Sample>; 2]| {
                let [before, after] = samples.map(|sample| Some(sample?.side));
                let fails = verdict <= Verdict::MoreOften && rules.fail_on.contains(&section);
                Change { section, name: name.map(String::from), verdict, fails, before, after }
            };
            // The sum catches what is new or renamed. Calls and ranges nest, so theirs would mean nothing.
            if section <= Section::Copies && !rules.ignore_counts && !names.is_empty() {
                changes.push(change(None, rules.of_totals(sums[0], sums[1]), sums.map(Some)));
            }
            changes.extend(
                names.into_iter().map(|(name, it)| change(Some(name), rules.of_name(it[0], it[1]), it)),
            );
        }
        changes.sort_by_key(|change| (change.verdict, std::cmp::Reverse(change.moved_ns().unsigned_abs())));
        let warnings = [("first", before), ("second", after)].into_iter().flat_map(|(which, profile)| {
            profile.warnings.iter().map(move |warning| format!("{which} run: {warning}"))
        });
        let failed = changes.iter().any(|change| change.fails);
        let incomplete = before.incomplete || after.incomplete;
        Ok(Self {
            format: FORMAT,
            version: VERSION,
            rules,
            failed,
            incomplete,
            warnings: warnings.collect(),
            changes,
        })
    }
}

impl Change {
    fn moved_ns(&self) -> i128 {
        let total = |side: Option<Side>| i128::from(side.unwrap_or_default().total_ns);
        total(self.after) - total(self.before)
    }
}
