//! Durations by name, as rocprofv3 sums them up. Only complete records count.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use wavetap_trace::Event;

use crate::kinds::Group;
use crate::source::{Name, Source};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistic {
    pub name: String,
    pub calls: u64,
    pub total_ns: u64,
    pub min_ns: u64,
    pub max_ns: u64,
    pub(crate) squares: u128,
}

impl Statistic {
    pub fn mean_ns(&self) -> f64 {
        self.total_ns as f64 / self.calls.max(1) as f64
    }

    /// The sample's standard deviation.
    pub fn deviation_ns(&self) -> f64 {
        if self.calls < 2 {
            return 0.0;
        }
        // In integers as far as they go: a difference of two large floats would be noise.
        let (calls, square) = (u128::from(self.calls), u128::from(self.total_ns).pow(2));
        let spread =
            self.squares.saturating_sub(square / calls) as f64 - (square % calls) as f64 / calls as f64;
        (spread.max(0.0) / (calls - 1) as f64).sqrt()
    }

    /// Adds another's durations, and keeps its own name.
    pub fn merge(&mut self, other: &Self) {
        if other.calls > 0 {
            self.min_ns = if self.calls == 0 { other.min_ns } else { self.min_ns.min(other.min_ns) };
            self.max_ns = self.max_ns.max(other.max_ns);
            self.calls += other.calls;
            self.total_ns = self.total_ns.saturating_add(other.total_ns);
            self.squares = self.squares.saturating_add(other.squares);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DomainStatistics {
    /// `KERNEL_DISPATCH`, `HIP_API` and so on.
    pub domain: &'static str,
    /// Named as the domain.
    pub total: Statistic,
    /// The largest total first.
    pub rows: Vec<Statistic>,
}

#[derive(Default)]
pub(crate) struct Tally {
    process: HashMap<(Group, Name), Statistic>,
    groups: BTreeMap<Group, Vec<Statistic>>,
}

impl Tally {
    pub fn add(&mut self, source: &Source, event: &Event, group: Group) {
        if let Some(end_ns) = event.end_ns() {
            let ns = end_ns.saturating_sub(event.start_ns());
            let squares = u128::from(ns).pow(2);
            let one =
                Statistic { name: String::new(), calls: 1, total_ns: ns, min_ns: ns, max_ns: ns, squares };
            self.process.entry((group, source.name_of(event))).or_default().merge(&one);
        }
    }

    /// Call it after each process, whose ids mean nothing to the next.
    pub fn close(&mut self, source: &Source) {
        for ((group, name), row) in std::mem::take(&mut self.process) {
            self.groups.entry(group).or_default().push(Statistic { name: source.spell(name).into(), ..row });
        }
    }

    /// The largest total first.
    pub fn finish(self) -> Vec<(Group, DomainStatistics)> {
        let sum_up = |(group, mut rows): (Group, Vec<Statistic>)| {
            let mut total = Statistic { name: group.name().to_owned(), ..Statistic::default() };
            rows.iter().for_each(|row| total.merge(row));
            rows.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            rows.dedup_by(|row, kept| (row.name == kept.name).then(|| kept.merge(row)).is_some());
            rows.sort_unstable_by(|a, b| b.total_ns.cmp(&a.total_ns).then_with(|| a.name.cmp(&b.name)));
            (group, DomainStatistics { domain: group.name(), total, rows })
        };
        let mut domains: Vec<_> = self.groups.into_iter().map(sum_up).collect();
        domains.sort_by_key(|(_, domain)| Reverse(domain.total.total_ns));
        domains
    }
}
