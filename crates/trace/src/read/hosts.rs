//! Puts the hosts of a capture on one clock, by their anchors.

use std::collections::HashMap;

use super::Process;

/// How a process's times become those of the host that booted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    /// What to add. A host has one shift, so that its processes keep their exact order.
    pub shift_ns: u64,
    /// How far the shift may be off, if the hosts' wall clocks agree. `None` if an anchor is lacking.
    pub error_ns: Option<u64>,
}

/// When a host booted, by its wall clock.
#[derive(Clone, Copy)]
struct Booted {
    time_ns: i128,
    /// Covers each of its anchors, so it grows if the wall clock was set meanwhile.
    error_ns: u64,
}

/// One for each process, in the same order.
pub(super) fn align(processes: &[Process]) -> Vec<Alignment> {
    let mut hosts = HashMap::new();
    for process in processes {
        for anchor in process.anchors() {
            let time_ns = i128::from(anchor.realtime_ns) - i128::from(anchor.boottime_ns);
            let host = hosts.entry(process.identity.boot()).or_insert(Booted { time_ns, error_ns: 0 });
            let moved_ns = u64::try_from(time_ns.abs_diff(host.time_ns)).unwrap_or(u64::MAX);
            host.error_ns = host.error_ns.max(moved_ns.saturating_add(anchor.error_ns));
        }
    }
    let first = hosts.iter().min_by_key(|&(boot, host)| (host.time_ns, boot));
    let is_one_host = processes.windows(2).all(|pair| pair[0].identity.boot() == pair[1].identity.boot());
    let align = |process: &Process| match first.zip(hosts.get(&process.identity.boot())) {
        None => Alignment { shift_ns: 0, error_ns: is_one_host.then_some(0) },
        Some(((boot, _), _)) if *boot == process.identity.boot() => {
            Alignment { shift_ns: 0, error_ns: Some(0) }
        }
        Some(((_, first), own)) => Alignment {
            shift_ns: u64::try_from(own.time_ns - first.time_ns).unwrap_or(u64::MAX),
            error_ns: Some(own.error_ns.saturating_add(first.error_ns)),
        },
    };
    processes.iter().map(align).collect()
}
