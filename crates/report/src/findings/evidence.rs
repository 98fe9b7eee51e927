//! What a detector has seen.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::Stretch;
use crate::analysis::Place;
use crate::names::NameId;

/// Time, by the name that it is put down to.
#[derive(Debug, Default)]
pub struct Blame(FxHashMap<NameId, u64>);

impl Blame {
    pub fn add(&mut self, name: NameId, ns: u64) {
        if ns > 0 {
            let sum = self.0.entry(name).or_default();
            *sum = sum.saturating_add(ns);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (NameId, u64)> {
        self.0.iter().map(|(&name, &ns)| (name, ns))
    }

    pub fn absorb(&mut self, other: &Self) {
        other.iter().for_each(|(name, ns)| self.add(name, ns));
    }

    pub fn clear(&mut self) {
        // Clearing takes as long as the table is large, and happens for every kernel.
        if self.0.capacity() > 64 { self.0 = FxHashMap::default() } else { self.0.clear() }
    }

    pub fn total_ns(&self) -> u64 {
        self.0.values().fold(0, |sum, &ns| sum.saturating_add(ns))
    }

    pub fn dearest(&self, most: usize) -> Vec<(NameId, u64)> {
        let mut all: Vec<_> = self.iter().collect();
        all.sort_unstable_by_key(|&(name, ns)| (Reverse(ns), name));
        all.truncate(most);
        all
    }
}

#[derive(Debug, Default)]
pub struct Evidence {
    pub count: u64,
    pub cost_ns: u64,
    pub causes: Blame,
    /// The ranges that the host was in.
    pub ranges: Blame,
    /// The bytes copied or allocated, or the nanoseconds that kernels ran or that were discounted.
    pub amount: u64,
    pub example: Stretch,
    example_cost_ns: u64,
}

impl Evidence {
    pub fn add(&mut self, count: u64, amount: u64, cost_ns: u64, (start_ns, end_ns): (u64, u64)) {
        let example = Stretch { process: 0, start_ns, end_ns };
        self.absorb(Self { count, amount, cost_ns, example, example_cost_ns: cost_ns, ..Self::default() });
    }

    pub fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.amount = self.amount.saturating_add(other.amount);
        self.cost_ns = self.cost_ns.saturating_add(other.cost_ns);
        self.causes.absorb(&other.causes);
        self.ranges.absorb(&other.ranges);
        if other.example_cost_ns > self.example_cost_ns {
            (self.example, self.example_cost_ns) = (other.example, other.example_cost_ns);
        }
    }

    /// Takes out the time that another finding puts down to the same names.
    pub fn discount(&mut self, other: &Blame) {
        for (name, other_ns) in other.iter() {
            let Some(own_ns) = self.causes.0.get_mut(&name) else { continue };
            let shared_ns = other_ns.min(*own_ns).min(self.cost_ns);
            *own_ns -= shared_ns;
            (self.cost_ns, self.amount) = (self.cost_ns - shared_ns, self.amount + shared_ns);
        }
    }

    pub fn only_if(self, counts: bool) -> Self {
        if counts { self } else { Self::default() }
    }

    /// Turns the example's times into moments of the report.
    pub fn placed(self, place: Place) -> Self {
        let (start_ns, end_ns) = (place.moment(self.example.start_ns), place.moment(self.example.end_ns));
        Self { example: Stretch { process: place.process, start_ns, end_ns }, ..self }
    }
}
