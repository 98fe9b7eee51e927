//! A comparison for a terminal.

use std::fmt;

use super::{Change, Diff, Section, Side, Verdict};
use crate::table::{Cell, Table, Unit};
use crate::text::{json, write_warnings};
use crate::units::{self, counted};

impl Section {
    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Kernels => "kernels",
            Self::Copies => "copies",
            Self::Ranges => "ranges",
            Self::Calls => "calls",
        }
    }
}

impl Change {
    fn row(&self, ignore_counts: bool) -> Vec<Cell> {
        let pair = |show: fn(Side) -> String| {
            let [before, after] = [self.before, self.after].map(|side| side.map_or("-".into(), show));
            if before == after { before } else { format!("{before} → {after}") }
        };
        let measure = |side: Side| if ignore_counts { side.mean_ns } else { side.total_ns } as f64;
        let ratio = self.before.zip(self.after).map(|(before, after)| measure(after) / measure(before));
        let moved =
            ratio.filter(|ratio| ratio.is_finite()).map(|ratio| format!("{:+.1}%", 100.0 * (ratio - 1.0)));
        let cells = [
            if self.fails { "FAILS" } else { "" }.to_owned(),
            moved.unwrap_or_else(|| "-".into()),
            pair(|side| units::time(side.total_ns)),
            pair(|side| units::time(side.mean_ns)),
            pair(|side| units::count(side.count)),
            self.section.plural().to_owned(),
            self.name.clone().unwrap_or_else(|| format!("(all {})", self.section.plural())),
        ];
        cells.map(Cell::Text).into()
    }
}

impl Diff {
    pub fn json(&self) -> String {
        json(self)
    }

    /// The comparison in words, with at most `rows` rows for each verdict besides those that fail.
    pub fn text(&self, rows: usize) -> impl fmt::Display {
        Text { diff: self, rows }
    }
}

struct Text<'a> {
    diff: &'a Diff,
    rows: usize,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diff { rules, changes, warnings, .. } = self.diff;
        let number = |wanted: &dyn Fn(&Change) -> bool| changes.iter().filter(|it| wanted(it)).count() as u64;
        let sections = rules.fail_on.iter().map(|section| section.plural()).collect::<Vec<_>>().join(" or ");
        let limits =
            format!("more than {} and {}", units::percent(rules.threshold), units::time(rules.min_time_ns));
        match number(&|change| change.fails) {
            0 if self.diff.incomplete => {
                writeln!(
                    out,
                    "Incomplete: no {sections} got slower by {limits}, but a run broke off or lost work."
                )?;
            }
            0 => writeln!(out, "Passed: no {sections} got slower by {limits}.")?,
            rows => writeln!(
                out,
                "Failed: {} of {sections} got slower by {limits}.",
                counted(rows, "row", "rows")
            )?,
        }
        write_warnings(out, warnings)?;

        let mut columns =
            ["", "change", "total", "mean", "count", "among", "name"].map(|label| (label, Unit::Text));
        columns[1].1 = Unit::Share;
        for (verdict, title) in [
            (Verdict::Slower, "Slower"),
            (Verdict::MoreOften, "More often"),
            (Verdict::New, "New"),
            (Verdict::Faster, "Faster"),
            (Verdict::LessOften, "Less often"),
            (Verdict::Gone, "Gone"),
        ] {
            let mut found: Vec<_> = changes.iter().filter(|change| change.verdict == verdict).collect();
            found.sort_by_key(|change| !change.fails);
            let most = self.rows.max(found.partition_point(|change| change.fails));
            if !found.is_empty() {
                let rows = found.iter().map(|change| change.row(rules.ignore_counts));
                write!(out, "\n{}", Table::new(title, &columns, rows).first(most))?;
            }
        }
        let [same, noise] = [Verdict::Same, Verdict::Noise].map(|it| number(&|change| change.verdict == it));
        writeln!(out, "\n{} unchanged, and {} within the noise.", units::count(same), units::count(noise))
    }
}
