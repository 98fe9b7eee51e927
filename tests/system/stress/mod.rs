//! Seeded stress on the harsh virtual GPU. Each seed is run untraced, under a tool, under `wavetap run`
//! and under a roctracer client: the results must be the same, and every kernel and copy accounted for.

mod accounts;
mod forgeries;
mod heard;
mod memcheck;
mod plan;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::panic::catch_unwind;
use std::time::Instant;
use std::{env, iter, thread};

use wavetap_tests::{Outcome, Runtime, on_each_runtime};

use self::accounts::Accounts;
use self::plan::{Ending, Plan, Tracer};
use crate::tracer::trace::Event;

on_each_runtime!(vgpu_only: results_are_the_untraced_ones_and_all_work_is_accounted_for);

const SEED: &str = "WAVETAP_TEST_STRESS_SEED";
const SECONDS: &str = "WAVETAP_TEST_STRESS_SECONDS";
/// A long run goes on after a failure.
const MOST_FAILURES: usize = 5;

fn setting(name: &str) -> Option<u64> {
    let text = env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} is not a whole number: {text}")))
}

fn seeds(runtime: Runtime) -> Box<dyn Iterator<Item = u64>> {
    match (setting(SEED), setting(SECONDS)) {
        (None, None) => Box::new(Plan::usual_seeds(runtime).into_iter()),
        (Some(seed), None) => Box::new(iter::once(seed)),
        (seed, Some(seconds)) => {
            let first = seed.unwrap_or(RandomState::new().hash_one(()) >> 24);
            let started = Instant::now();
            Box::new(
                (first..).take_while(move |&seed| seed == first || started.elapsed().as_secs() < seconds),
            )
        }
    }
}

fn results_are_the_untraced_ones_and_all_work_is_accounted_for(runtime: Runtime) {
    let (mut tried, mut jobs, mut failed) = (Vec::new(), 0, Vec::new());
    for seed in seeds(runtime) {
        let plan = Plan::new(runtime, seed);
        tried.push(seed);
        match catch_unwind(|| check(&plan)) {
            Ok(accounted) => jobs += accounted,
            Err(_) => failed.push(format!("{plan:?}\nrepeat it with: {}", command_for(&plan))),
        }
        if failed.len() == MOST_FAILURES {
            break;
        }
    }
    println!("{} seeds from {}, with {jobs} traced kernels and copies", tried.len(), tried[0]);
    assert!(failed.is_empty(), "{} of {} seeds failed:\n{}", failed.len(), tried.len(), failed.join("\n"));
}

fn command_for(plan: &Plan) -> String {
    let memcheck = if plan.memcheck { format!("{}=1 ", memcheck::VARIABLE) } else { String::new() };
    format!("{memcheck}{SEED}={} scripts/test {}", plan.seed, thread::current().name().unwrap_or("stress::"))
}

/// Returns how many kernels and copies were accounted for.
fn check(plan: &Plan) -> usize {
    let untraced = plan.run(Tracer::None);
    // The programs' own checks exit with 99.
    assert!(untraced.status.code().is_some_and(|code| code < 3), "untraced: {}\n{untraced}", untraced.status);
    let expected = results(&Event::read_all(&untraced));
    assert!(!expected.is_empty(), "{untraced}");

    let mut jobs = 0;
    for tracer in [Tracer::Tool, Tracer::Capture, Tracer::Roctracer] {
        let traced = plan.run(tracer);
        let events = Event::read_all(&traced);
        assert_eq!(traced.status, untraced.status, "\n{traced}");
        assert_eq!(results(&events), expected, "\n{traced}");
        // `wavetap run` prints its summary there too.
        let mut news = &complaints(&traced) - &complaints(&untraced);
        news.retain(|line| tracer != Tracer::Capture || line.starts_with("Warning"));
        // HIP leaks the signals of streams that are left at exit, and their number varies.
        news.retain(|line| {
            !(plan.is_hip && plan.ending != Ending::Orderly && line.ends_with("Signals leaked."))
        });
        assert!(news.is_empty(), "{news:?}\n{traced}");
        memcheck::check(plan, &traced);
        jobs += check_each_process(plan, tracer, &traced, &events);
    }
    jobs
}

fn check_each_process(plan: &Plan, tracer: Tracer, traced: &Outcome, events: &[Event]) -> usize {
    let check_process = |process: &Event| {
        let pid = process.number("pid") as u32;
        let own: Vec<_> = events.iter().filter(|event| event.is("pid", process.text("pid"))).collect();
        let accounts = Accounts::new(plan, tracer, traced, pid, &own);
        match tracer {
            Tracer::Capture => heard::check_capture(&accounts, heard::read_capture(traced, pid)),
            Tracer::Roctracer => heard::check_client(&accounts, &own),
            _ => heard::check_tool(&accounts, &own),
        }
        accounts.total()
    };
    events.iter().filter(|event| event.name == "process").map(check_process).sum()
}

/// What the runtimes print, such as their warning of leaked signals.
fn complaints(outcome: &Outcome) -> BTreeSet<&str> {
    outcome.stderr.lines().filter(|line| !line.starts_with("wavetap: ")).collect()
}

/// A digest of all that each worker of each life of each process has computed.
fn results(events: &[Event]) -> Vec<(u64, u64)> {
    let worked = events.iter().filter(|event| event.name == "worked");
    let mut results: Vec<_> = worked.map(|event| (event.number("worker"), event.number("digest"))).collect();
    results.sort_unstable();
    results
}
