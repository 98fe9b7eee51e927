//! Durations, summed exactly and ranked to within 1/128 of their value.

use crate::Times;

/// Each power of two is split into 2^6 buckets, and a bucket answers with its middle.
const FINE_BITS: u32 = 6;
const COUNT_BITS: u32 = 52;

#[derive(Clone, Debug, Default)]
pub struct Histogram {
    count: u64,
    total: u64,
    min: u64,
    max: u64,
    /// Squares are taken of the distance from the first value, so that rounding spares a small spread.
    first: u64,
    squares: f64,
    /// The buckets in use, in order. Each word is a bucket's number above its count.
    buckets: Vec<u64>,
}

fn bucket(value: u64) -> u64 {
    let shift = (value | 1).ilog2().saturating_sub(FINE_BITS);
    (u64::from(shift) << FINE_BITS) + (value >> shift)
}

fn middle(bucket: u64) -> u64 {
    let shift = (bucket >> FINE_BITS).saturating_sub(1);
    ((bucket - (shift << FINE_BITS)) << shift) + (1 << shift) / 2
}

impl Histogram {
    pub fn add(&mut self, value: u64) {
        if self.count == 0 {
            (self.first, self.min) = (value, value);
        }
        self.count += 1;
        self.total = self.total.saturating_add(value);
        (self.min, self.max) = (self.min.min(value), self.max.max(value));
        self.squares += (value.abs_diff(self.first) as f64).powi(2);
        let bucket = bucket(value);
        match self.buckets.binary_search_by_key(&bucket, |word| word >> COUNT_BITS) {
            Ok(place) => self.buckets[place] += 1,
            Err(place) => self.buckets.insert(place, bucket << COUNT_BITS | 1),
        }
    }

    /// The least value that `percent` of all values do not exceed.
    fn percentile(&self, percent: u64) -> u64 {
        let (rank, mut seen) = ((self.count * percent).div_ceil(100), 0);
        if rank == self.count {
            return self.max;
        }
        let found = self.buckets.iter().find(|&word| {
            seen += word & ((1 << COUNT_BITS) - 1);
            seen >= rank
        });
        found.map_or(self.max, |word| middle(word >> COUNT_BITS).clamp(self.min, self.max))
    }

    pub fn times(&self) -> Option<Times> {
        let count = self.count as f64;
        let offset = (i128::from(self.total) - i128::from(self.first) * i128::from(self.count)) as f64;
        let variance = (self.squares - offset * offset / count).max(0.0) / (count - 1.0).max(1.0);
        Some(Times {
            count: self.count,
            total_ns: self.total,
            mean_ns: self.total.checked_div(self.count)?,
            deviation_ns: variance.sqrt().round() as u64,
            min_ns: self.min,
            p50_ns: self.percentile(50),
            p90_ns: self.percentile(90),
            p99_ns: self.percentile(99),
            max_ns: self.max,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn times(values: &[u64]) -> Times {
        let mut histogram = Histogram::default();
        values.iter().for_each(|&value| histogram.add(value));
        histogram.times().unwrap()
    }

    proptest! {
        #[test]
        fn a_percentile_is_within_one_128th_of_the_truth(
            mut values in prop::collection::vec((any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift), 1..300)
        ) {
            let times = times(&values);
            values.sort_unstable();
            for (percent, found) in [(50, times.p50_ns), (90, times.p90_ns), (99, times.p99_ns)] {
                let truth = values[(values.len() * percent).div_ceil(100) - 1];
                prop_assert!(found.abs_diff(truth) <= truth / 128, "p{percent}: {found} for {truth}");
            }
        }
    }

    #[test]
    fn a_small_spread_of_large_values_is_not_rounded_away() {
        let times = times(&[1, 3, 5].map(|ns| 1_000_000_000_000 + ns));
        assert_eq!((times.mean_ns, times.deviation_ns), (1_000_000_000_003, 2));
    }
}
