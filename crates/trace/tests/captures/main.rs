//! The writer and the reader, on real files.

mod damage;
mod events;
mod manual;
mod refit;
mod sample;

use std::path::Path;

use proptest::prelude::ProptestConfig;
use wavetap_trace::{Builder, Capture, Event, Identity, Process};

/// `PROPTEST_CASES` asks for a longer search.
#[allow(clippy::disallowed_methods, reason = "it is a test")]
fn cases() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(32, |cases| cases.parse().unwrap());
    ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() }
}

fn builder(folder: &Path) -> Builder {
    Builder::new(folder, &Identity { pid: 7, host: "node".into(), ..Identity::default() }).unwrap()
}

fn only_process(folder: &Path) -> Process {
    let [process] = Capture::open(folder).unwrap().processes.try_into().unwrap();
    process
}

fn events(process: &Process) -> Vec<Event> {
    let events: Vec<_> = process.events().unwrap().collect();
    assert!(events.is_sorted_by_key(Event::start_ns));
    assert_eq!(events.len() as u64, process.counts.events());
    events
}
