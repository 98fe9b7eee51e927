//! Waits between two launches, after which the host took nothing from the GPU.

use rustc_hash::FxHashMap;
use wavetap_trace::Call;

use super::evidence::Evidence;
use super::{BRIEF_NS, Work};
use crate::names::NameId;
use crate::role::CallRole;

const FEWEST: u64 = 8;

/// What a thread did between its last launch and a kernel's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follows {
    NoWait,
    Wait,
    NeedlessWait,
}

#[derive(Clone, Copy, Debug)]
struct Wait {
    name: NameId,
    start_ns: u64,
    end_ns: u64,
}

/// What a thread has done since its last launch.
#[derive(Debug, Default)]
struct Since {
    launched: bool,
    wait: Option<Wait>,
    blocked: bool,
    /// It copied, freed or timed something, for which a wait may be needed.
    has_reason: bool,
}

#[derive(Debug, Default)]
struct Thread {
    since: Since,
    /// Its latest launch that followed a block: the correlation id, and the wait if it was needless.
    resumed: Option<(u64, Option<Wait>)>,
}

#[derive(Debug, Default)]
pub struct Waits {
    threads: FxHashMap<u32, Thread>,
    evidence: Evidence,
}

impl Waits {
    pub fn call(&mut self, call: &Call, end_ns: u64, name: NameId, role: CallRole) {
        let Thread { since, resumed } = self.threads.entry(call.thread).or_default();
        match role {
            CallRole::Launch | CallRole::GraphLaunch => {
                if since.blocked {
                    let at_once = |wait: &Wait| call.start_ns.saturating_sub(wait.end_ns) < BRIEF_NS;
                    let needless = since.wait.filter(at_once).filter(|_| since.launched && !since.has_reason);
                    *resumed = Some((call.correlation, needless));
                }
                *since = Since { launched: true, ..Since::default() };
            }
            CallRole::Wait => {
                since.wait.get_or_insert(Wait { name, start_ns: call.start_ns, end_ns });
                since.blocked = true;
            }
            CallRole::Copy { blocks: true } | CallRole::Free => {
                (since.blocked, since.has_reason) = (true, true)
            }
            CallRole::Copy { blocks: false } | CallRole::Timing => since.has_reason = true,
            _ => {}
        }
    }

    pub fn kernel(&mut self, work: &Work<'_>, gap_ns: u64) -> Follows {
        let thread = self.threads.get_mut(&work.origin.thread);
        match thread.and_then(|thread| thread.resumed.take_if(|launch| launch.0 == work.origin.correlation)) {
            None => Follows::NoWait,
            Some((_, None)) => Follows::Wait,
            Some((_, Some(wait))) => {
                self.evidence.add(1, 0, gap_ns, (wait.start_ns, work.end_ns));
                self.evidence.causes.add(wait.name, gap_ns);
                Follows::NeedlessWait
            }
        }
    }

    pub fn finish(self) -> Evidence {
        let is_habit = self.evidence.count >= FEWEST;
        self.evidence.only_if(is_habit)
    }
}
