//! A benchmark's table. A ratio or a difference is taken within each set, and then its median.

use crate::catalogue::{Benchmark, Limit, Metric, Target, UNTRACED};
use crate::measure::{Set, Spread};

pub fn table(benchmark: &Benchmark, sets: &[Set]) -> String {
    let spread = |figure: &dyn Fn(&Set) -> f64| Spread::of(sets.iter().map(figure));
    let decimals = usize::from(spread(&|set| set.cost(UNTRACED, Metric::Time)).median < 50.0);
    let mut rows =
        vec![["", "ns", "", "ratio", "", "added ns", "CPU ns", "", "added CPU ns"].map(String::from)];
    for &variant in [UNTRACED].iter().chain(benchmark.variants).filter(|&&variant| sets[0].has(variant)) {
        let [time, cpu] = [Metric::Time, Metric::Cpu].map(|metric| spread(&|set| set.cost(variant, metric)));
        let ratio = spread(&|set| set.ratio(variant, UNTRACED, Metric::Time));
        let added = |metric| format!("{:.decimals$}", spread(&|set| set.added(variant, metric)).median);
        let compared = |text: String| if variant == UNTRACED { String::new() } else { text };
        rows.push([
            variant.label.to_owned(),
            format!("{:.decimals$}", time.median),
            range(time, decimals),
            compared(format!("{:.2}", ratio.median)),
            compared(range(ratio, 2)),
            compared(added(Metric::Time)),
            format!("{:.decimals$}", cpu.median),
            range(cpu, decimals),
            compared(added(Metric::Cpu)),
        ]);
    }
    let mut lines = aligned(&rows);
    let has_baseline =
        |target: &&Target| !matches!(target.2, Limit::PartOfAdded(_, other) if !sets[0].has(other));
    lines.extend(benchmark.targets.iter().filter(has_baseline).map(|&target| target_line(target, sets)));
    lines.join("\n")
}

fn target_line(Target(variant, metric, limit): Target, sets: &[Set]) -> String {
    let quantity = match metric {
        Metric::Time => "time",
        Metric::Cpu => "CPU time",
    };
    let (goal, most) = match limit {
        Limit::Times(most, other) => (format!("{quantity} at most {most:.2} times {}", other.label), most),
        Limit::PartOfAdded(parts, other) => (
            format!("adds at most 1/{parts} of the {quantity} that {} adds", other.label),
            1.0 / parts as f64,
        ),
        Limit::Added { ns, percent } => {
            let untraced = Spread::of(sets.iter().map(|set| set.cost(UNTRACED, metric))).median;
            let most = ns.max(untraced * percent / 100.0);
            (format!("adds at most {most:.1} ns of {quantity}"), most)
        }
    };
    let figure = Spread::of(sets.iter().map(|set| match limit {
        Limit::Times(_, other) => set.ratio(variant, other, metric),
        Limit::Added { .. } => set.added(variant, metric),
        // A baseline that adds nothing can't be beaten, whatever the signs.
        Limit::PartOfAdded(_, other) if set.added(other, metric) <= 0.0 => f64::INFINITY,
        Limit::PartOfAdded(_, other) => set.added(variant, metric) / set.added(other, metric),
    }));
    let verdict = verdict(figure.median <= most);
    format!("  {verdict}  {}: {goal}: {:.3} {}", variant.label, figure.median, range(figure, 3))
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met   " } else { "MISSED" }
}

fn range(spread: Spread, decimals: usize) -> String {
    format!("({:.decimals$} to {:.decimals$})", spread.lowest, spread.highest)
}

/// The first column to the left, the others to the right.
pub fn aligned<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let cell = |(column, text): (usize, &String)| match column {
        0 => format!("  {text:<0$}", width(0)),
        _ => format!("  {text:>0$}", width(column)),
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::{TRACED, Variant};
    use crate::worker::Round;

    const OTHER: Variant = Variant { label: "other", ..TRACED };

    fn line(limit: Limit, sets: &[[f64; 3]]) -> String {
        let rounds = |time_ns| vec![Round { time_ns, cpu_ns: 0.0, peak_memory_kb: 0 }];
        let set =
            |times: &[f64; 3]| Set([UNTRACED, TRACED, OTHER].into_iter().zip(times.map(rounds)).collect());
        target_line(Target(TRACED, Metric::Time, limit), &sets.iter().map(set).collect::<Vec<_>>())
    }

    #[test]
    fn a_target_is_judged_by_the_median_of_the_sets_own_ratios() {
        let sets = [[100.0, 110.0, 200.0], [200.0, 260.0, 400.0], [10.0, 14.0, 30.0]];
        assert_eq!(
            line(Limit::Times(1.25, UNTRACED), &sets),
            "  MISSED  traced: time at most 1.25 times untraced: 1.300 (1.100 to 1.400)"
        );
        assert_eq!(
            line(Limit::PartOfAdded(4, OTHER), &sets),
            "  met     traced: adds at most 1/4 of the time that other adds: 0.200 (0.100 to 0.300)"
        );
    }

    #[test]
    fn an_addition_may_be_the_larger_of_its_two_limits() {
        let verdict = |untraced: f64, added: f64| {
            line(Limit::Added { ns: 2.0, percent: 3.0 }, &[[untraced, untraced + added, 0.0]])
        };
        assert!(verdict(10.0, 1.9).contains("met     traced: adds at most 2.0 ns of time: 1.900"));
        assert!(verdict(100.0, 2.9).contains("met") && verdict(100.0, 3.1).contains("MISSED"));
        assert!(verdict(10.0, 2.1).contains("MISSED"));
    }

    #[test]
    fn a_baseline_that_adds_nothing_is_never_beaten() {
        assert!(line(Limit::PartOfAdded(4, OTHER), &[[100.0, 150.0, 90.0]]).contains("MISSED"));
    }
}
