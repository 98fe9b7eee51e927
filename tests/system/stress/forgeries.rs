//! The accounts have no room for one record too few or too many.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wavetap_tests::{Needs, Runtime};

use super::accounts::Accounts;
use super::heard;
use super::plan::{Ending, First, Plan, Tracer};
use crate::tracer::trace::Event;

/// Makes a run that ends with work in flight, and gives `test` the first process's part.
fn with_run(tracer: Tracer, test: impl Fn(&Accounts, &[&Event], u32)) {
    Needs::vgpu_only().declare();
    let plan = Plan::new(Runtime::Rocm7, 2);
    assert_eq!((plan.ending, plan.first, plan.callbacks), (Ending::InFlight, First::Lossless, true));
    let outcome = plan.run(tracer);
    let events = Event::read_all(&outcome);
    let pid = events[0].number("pid");
    let own: Vec<_> = events.iter().filter(|event| event.number("pid") == pid).collect();
    test(&Accounts::new(&plan, tracer, &outcome, pid as u32, &own), &own, pid as u32);
}

/// `check` must pass `records`, and fail without the one at `place` or with it twice.
#[track_caller]
fn require_strict<T: Clone>(records: &[T], place: usize, check: impl Fn(Vec<T>)) {
    check(records.to_vec());
    for copies in [0, 2] {
        let mut forged = records.to_vec();
        forged.splice(place..=place, vec![records[place].clone(); copies]);
        let passed = catch_unwind(AssertUnwindSafe(|| check(forged))).is_ok();
        assert!(!passed, "{copies} copies of record {place} went unnoticed");
    }
}

fn forge_events(tracer: Tracer, listeners: &[&str], check: fn(&Accounts, &[&Event])) {
    with_run(tracer, |accounts, events, _| {
        for who in listeners {
            let is_heard = |event: &&Event| event.is("by", who);
            for place in [events.iter().position(is_heard), events.iter().rposition(is_heard)] {
                require_strict(events, place.unwrap(), |events| check(accounts, &events));
            }
        }
    });
}

mod vgpu_only {
    use super::*;

    #[test]
    fn a_tools_missing_or_repeated_record_fails_the_check() {
        forge_events(Tracer::Tool, &["first", "callback"], heard::check_tool);
    }

    #[test]
    fn a_roctracer_clients_missing_or_repeated_record_fails_the_check() {
        forge_events(Tracer::Roctracer, &["pool"], heard::check_client);
    }

    #[test]
    fn a_captures_missing_or_repeated_record_fails_the_check() {
        with_run(Tracer::Capture, |accounts, _, pid| {
            let captured = heard::read_capture(accounts.outcome, pid);
            for place in [0, captured.finished.len() - 1] {
                require_strict(&captured.finished, place, |finished| {
                    let mut forged = captured.clone();
                    forged.finished = finished;
                    heard::check_capture(accounts, forged);
                });
            }
        });
    }
}
