//! The first instruction at which two lane traces differ.
//!
//! Waves interleave differently in each run, so each is compared with its counterpart alone. Packet ids
//! depend on all else that a queue was given, so dispatches are paired by their order.

mod addresses;
mod parse;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::{WaveName, counted};
use addresses::{Addresses, pair_up};
use parse::Line;
pub use parse::Trace;

/// It prints as the report for the user.
#[derive(Debug)]
pub struct Comparison<'t> {
    names: [&'t str; 2],
    first: Option<Difference<'t>>,
    waves: usize,
    differing_waves: usize,
    equal_lines: usize,
    /// Those of the equal lines that differ in addresses.
    relocated_lines: usize,
}

#[derive(Debug)]
struct Difference<'t> {
    wave: WaveName,
    /// How many of the wave's lines come before.
    index: usize,
    /// `None` where the wave has no more.
    lines: [Option<Line<'t>>; 2],
    before: Option<Line<'t>>,
    what: String,
}

/// A dispatch's place among those of its trace, and a wave without its dispatch.
type Rank = (usize, WaveName);

fn ranked<'a, 't>(trace: &'a Trace<'t>, is_alone: bool) -> BTreeMap<Rank, (WaveName, &'a [Line<'t>])> {
    let (mut dispatches, mut waves) = (BTreeSet::new(), BTreeMap::new());
    for (&(queue, name), lines) in &trace.0 {
        dispatches.insert((queue, name.dispatch));
        let within = if is_alone { WaveName::default() } else { WaveName { dispatch: 0, ..name } };
        waves.insert((dispatches.len(), within), (name, &lines[..]));
    }
    waves
}

impl<'t> Comparison<'t> {
    /// `names` are the files'. With `is_exact`, addresses count as any other value.
    pub fn new(names: [&'t str; 2], traces: [&Trace<'t>; 2], is_exact: bool) -> Self {
        // Two traces of one wave each are meant to be compared, whichever waves those are.
        let is_alone = traces.iter().all(|trace| trace.0.len() == 1);
        let [a, b] = traces.map(|trace| ranked(trace, is_alone));
        let ranks = BTreeSet::from_iter(a.keys().chain(b.keys()));
        let mut this = Self {
            names,
            first: None,
            waves: ranks.len(),
            differing_waves: 0,
            equal_lines: 0,
            relocated_lines: 0,
        };
        let mut differences = Vec::new();
        for rank in ranks {
            let waves = [a.get(rank), b.get(rank)];
            let name = waves[0].or(waves[1]).map(|wave| wave.0).unwrap_or_default();
            let lines = waves.map(|wave| wave.map_or(&[][..], |wave| wave.1));
            differences.extend(this.compare(name, lines, is_exact).map(|difference| (rank.0, difference)));
        }
        this.differing_waves = differences.len();
        // One wave's wrong value reaches the others through memory, so the earliest is the likeliest cause.
        this.first =
            differences.into_iter().min_by_key(|(dispatch, it)| (*dispatch, it.index)).map(|it| it.1);
        this
    }

    pub fn is_equal(&self) -> bool {
        self.first.is_none()
    }

    fn compare(
        &mut self,
        wave: WaveName,
        [a, b]: [&[Line<'t>]; 2],
        is_exact: bool,
    ) -> Option<Difference<'t>> {
        let mut addresses = (!is_exact).then(|| Addresses::new(a, b));
        (0..a.len().max(b.len())).find_map(|index| {
            let lines = [a.get(index).copied(), b.get(index).copied()];
            let what = match lines {
                [Some(a), Some(b)] => self.compare_lines(&a, &b, addresses.as_mut())?,
                [a, _] if index == 0 => {
                    format!("the wave is only in {}", self.names[usize::from(a.is_none())])
                }
                [a, _] => format!("the wave's lines end in {}", self.names[usize::from(a.is_some())]),
            };
            Some(Difference { wave, index, lines, before: index.checked_sub(1).map(|index| a[index]), what })
        })
    }

    fn compare_lines(
        &mut self,
        a: &Line<'t>,
        b: &Line<'t>,
        addresses: Option<&mut Addresses<'t>>,
    ) -> Option<String> {
        if a.place != b.place {
            return Some("the lane takes different paths".into());
        }
        if a.instruction != b.instruction {
            return Some("the code differs".into());
        }
        if !a.values().map(|it| it.0).eq(b.values().map(|it| it.0)) {
            return Some("the instruction has results in only one, as after a fault".into());
        }
        let named = pair_up(a, b);
        let differing: Vec<_> = named.iter().copied().filter(|it| it.values[0] != it.values[1]).collect();
        let is_relocated = !differing.is_empty();
        let unexplained = addresses.map_or(differing, |it| it.unexplained(a.instruction, &named));
        if unexplained.is_empty() {
            self.equal_lines += 1;
            self.relocated_lines += usize::from(is_relocated);
            return None;
        }
        let each = unexplained
            .iter()
            .map(|it| format!("{} is {:#x} against {:#x}", it.name, it.values[0], it.values[1]));
        Some(each.collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Difference { wave, index, lines, before, what }) = &self.first else {
            write!(
                out,
                "no difference in {} of {}",
                counted(self.equal_lines, "instruction"),
                counted(self.waves, "wave")
            )?;
            return match self.relocated_lines {
                0 => writeln!(out),
                count => writeln!(out, ", but for addresses in {count} (--exact compares those too)"),
            };
        };
        writeln!(out, "wave {wave} differs at its instruction {}: {what}", index + 1)?;
        if let Some(source) = lines.iter().flatten().find_map(|line| line.source) {
            writeln!(out, "  at {source}")?;
        }
        if let Some(line) = before {
            writeln!(out, "  {}:{}: {}", self.names[0], line.number, line.text)?;
        }
        for ((mark, name), line) in ['<', '>'].into_iter().zip(self.names).zip(lines) {
            line.iter().try_for_each(|line| writeln!(out, "{mark} {name}:{}: {}", line.number, line.text))?;
        }
        writeln!(out, "{} of {} with a difference", self.differing_waves, counted(self.waves, "wave"))
    }
}
