//! One set: a new process for each variant, which take their rounds in turn.

use std::iter;

use crate::catalogue::{Benchmark, Metric, UNTRACED, Variant};
use crate::worker::{self, Round, Worker};

/// ROCr 7.2's intercept queue can corrupt the heap after some 60,000 dispatches in one process, so
/// more samples must come from more sets.
const ROUNDS: usize = 31;

/// The rounds of each variant.
pub struct Set(pub Vec<(Variant, Vec<Round>)>);

impl Set {
    /// The median of the variant's rounds, in nanoseconds for each call.
    pub fn cost(&self, variant: Variant, metric: Metric) -> f64 {
        let (_, rounds) = self.0.iter().find(|entry| entry.0 == variant).expect("a target's variant is run");
        let pick = |round: &Round| match metric {
            Metric::Time => round.time_ns,
            Metric::Cpu => round.cpu_ns,
        };
        Spread::of(rounds.iter().map(pick)).median
    }

    pub fn has(&self, variant: Variant) -> bool {
        self.0.iter().any(|entry| entry.0 == variant)
    }

    pub fn ratio(&self, variant: Variant, other: Variant, metric: Metric) -> f64 {
        self.cost(variant, metric) / self.cost(other, metric)
    }

    pub fn added(&self, variant: Variant, metric: Metric) -> f64 {
        self.cost(variant, metric) - self.cost(UNTRACED, metric)
    }
}

pub fn one_set(benchmark: &Benchmark) -> Result<Set, String> {
    let variants: Vec<_> =
        iter::once(UNTRACED).chain(benchmark.variants.iter().copied()).filter(worker::can_run).collect();
    let work = |variant: Variant| variant.work.unwrap_or(benchmark.work);
    let workers = variants.iter().map(|&variant| Worker::start(work(variant), variant));
    let mut workers = workers.collect::<Result<Vec<_>, _>>()?;
    let mut rounds = vec![Vec::new(); workers.len()];
    for round in 0..ROUNDS {
        let mut order: Vec<_> = (0..workers.len()).collect();
        // No variant always follows the same other one.
        if round % 2 == 1 {
            order[1..].reverse();
        }
        for index in order {
            rounds[index].push(workers[index].round(work(variants[index]))?);
        }
    }
    workers.into_iter().try_for_each(Worker::finish)?;
    Ok(Set(variants.into_iter().zip(rounds).collect()))
}

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub median: f64,
    pub lowest: f64,
    pub highest: f64,
}

impl Spread {
    /// `values` must not be empty.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = values.collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
        Self { median, lowest: sorted[0], highest: sorted[last] }
    }
}
