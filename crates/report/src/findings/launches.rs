//! Stretches in which the GPU finishes kernels faster than the host launches them.

use super::evidence::{Blame, Evidence};
use super::{BRIEF_NS, Work};

const SHORTEST_STRETCH: u64 = 16;

/// Brief kernels, launched one briefly after the other with no wait between.
#[derive(Debug, Default)]
struct Run {
    count: u64,
    first_enqueue_ns: u64,
    last_enqueue_ns: u64,
    end_ns: u64,
    kernel_ns: u64,
    idle_ns: u64,
    /// The idle time, by the kernel that ended it.
    causes: Blame,
}

#[derive(Debug, Default)]
pub struct Launches {
    run: Run,
    evidence: Evidence,
}

impl Launches {
    /// Says whether the kernel continues a run.
    pub fn kernel(&mut self, work: &Work<'_>, gap_ns: u64, follows_wait: bool) -> bool {
        let (enqueue_ns, duration_ns) = (work.origin.enqueue_ns, work.end_ns - work.start_ns);
        let fits = duration_ns < BRIEF_NS && !work.from_graph;
        let is_prompt = enqueue_ns.saturating_sub(self.run.last_enqueue_ns) < BRIEF_NS;
        let continues = self.run.count > 0 && fits && is_prompt && !follows_wait;
        if continues {
            self.run.idle_ns += gap_ns;
            self.run.causes.add(work.name, gap_ns);
        } else {
            self.close();
            self.run.first_enqueue_ns = enqueue_ns;
        }
        if fits {
            let run = &mut self.run;
            (run.count, run.kernel_ns) = (run.count + 1, run.kernel_ns + duration_ns);
            (run.last_enqueue_ns, run.end_ns) = (run.last_enqueue_ns.max(enqueue_ns), work.end_ns);
        }
        continues
    }

    fn close(&mut self) {
        let run = std::mem::take(&mut self.run);
        // Faster launches can save no more than the launches took.
        let cost_ns = run.idle_ns.min(run.last_enqueue_ns.saturating_sub(run.first_enqueue_ns));
        if run.count >= SHORTEST_STRETCH && cost_ns >= run.kernel_ns {
            self.evidence.add(run.count, run.kernel_ns, cost_ns, (run.first_enqueue_ns, run.end_ns));
            for (name, ns) in run.causes.iter() {
                let part = u128::from(ns) * u128::from(cost_ns) / u128::from(run.idle_ns);
                self.evidence.causes.add(name, part as u64);
            }
        }
    }

    pub fn finish(mut self) -> Evidence {
        self.close();
        self.evidence
    }
}
