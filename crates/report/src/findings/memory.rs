//! Pageable copies, tiny copies, and memory that is freed only to be allocated again.
//!
//! Such a call costs the part of its time in which no kernel ran. The rest is hidden, or is a wait
//! for work that had to be done anyway. Threads that are in such calls at once pay once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wavetap_trace::{Call, HostMemory};

use super::Work;
use super::evidence::Evidence;
use crate::FindingKind;
use crate::analysis::busy::Busy;
use crate::names::NameId;
use crate::role::CallRole;

pub const TINY_BYTES: u64 = 64_000;
const FEWEST_TINY: u64 = 32;
const FEWEST_ROUNDS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Pageable,
    Tiny,
    Allocate,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    end_ns: u64,
    start_ns: u64,
    kernel_ns_at_start: u64,
    class: Class,
    name: NameId,
    bytes: u64,
}

#[derive(Debug, Default)]
pub struct Memory {
    kernels: Busy,
    open: BinaryHeap<Reverse<Open>>,
    /// For each class, the time up to which it has been paid for.
    paid_until_ns: [u64; 4],
    pageable: Evidence,
    tiny: Evidence,
    reallocated: Evidence,
    /// Frees that no allocation has followed yet. They cost nothing unless one does.
    frees: Evidence,
    /// How many more frees there have been than allocations after them.
    returned: u64,
    rounds: u64,
}

impl Memory {
    pub fn kernel(&mut self, work: &Work<'_>) {
        self.kernels.add(work.start_ns, work.end_ns);
    }

    pub fn call(&mut self, call: &Call, end_ns: u64, name: NameId, role: CallRole) {
        let class = match role {
            CallRole::Copy { .. } if (1..TINY_BYTES).contains(&call.bytes) => Class::Tiny,
            CallRole::Copy { .. } if call.host_memory == HostMemory::Pageable => Class::Pageable,
            CallRole::Allocate => Class::Allocate,
            CallRole::Free => Class::Free,
            _ => return,
        };
        if call.result == 0 {
            let Call { start_ns, bytes, .. } = *call;
            let kernel_ns_at_start = self.kernels.before(start_ns);
            self.open.push(Reverse(Open { end_ns, start_ns, kernel_ns_at_start, class, name, bytes }));
        }
    }

    pub fn advance(&mut self, now_ns: u64) {
        while let Some(&Reverse(call)) = self.open.peek().filter(|call| call.0.end_ns <= now_ns) {
            self.open.pop();
            self.returns(call);
        }
    }

    fn returns(&mut self, call: Open) {
        let Open { start_ns, end_ns, .. } = call;
        let hidden_ns = self.kernels.before(end_ns).saturating_sub(call.kernel_ns_at_start);
        let paid_until_ns = std::mem::replace(&mut self.paid_until_ns[call.class as usize], end_ns);
        let cost_ns = (end_ns - start_ns).saturating_sub(hidden_ns).min(end_ns.saturating_sub(paid_until_ns));
        let evidence = match call.class {
            Class::Pageable => &mut self.pageable,
            Class::Tiny => &mut self.tiny,
            Class::Free => {
                self.returned += 1;
                &mut self.frees
            }
            Class::Allocate if self.returned == 0 => return,
            Class::Allocate => {
                let mut frees = std::mem::take(&mut self.frees);
                (self.rounds, self.returned) = (self.rounds + frees.count.min(1), self.returned - 1);
                (frees.count, frees.amount) = (0, 0);
                self.reallocated.absorb(frees);
                &mut self.reallocated
            }
        };
        evidence.add(1, call.bytes, cost_ns, (start_ns, end_ns));
        evidence.causes.add(call.name, cost_ns);
    }

    pub fn finish(mut self) -> [(FindingKind, Evidence); 3] {
        self.advance(u64::MAX);
        let many_tiny = self.tiny.count >= FEWEST_TINY;
        [
            (FindingKind::PageableCopies, self.pageable),
            (FindingKind::TinyCopies, self.tiny.only_if(many_tiny)),
            (FindingKind::AllocationInLoop, self.reallocated.only_if(self.rounds >= FEWEST_ROUNDS)),
        ]
    }
}
