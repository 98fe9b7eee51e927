//! Makes GPU times again from their ticks, now that the samples after them are known too.

use std::fs::File;

use wavetap_clock::{Estimate, Fit, Hindsight, Interval, Sample, Span, Ties};

use super::build::End;
use super::file::{Cursor, Faults, Index};
use super::tables::Tables;
use crate::Fault;
use crate::layout::{LATEST_NS, SAMPLES};
use crate::model::*;
use crate::record::{self, Record};

/// Each counter takes memory to fit. A process has as many as it has agents.
const MOST_COUNTERS: usize = 256;
const TOO_MANY_COUNTERS: Fault =
    Fault::Limit("256 counters with samples: the others' work keeps its live times");

/// The fit of each counter, by its agent's handle.
#[derive(Debug, Default)]
pub(super) struct Fits(Vec<(u64, Fit)>);

impl Fits {
    pub fn read(file: &File, index: &Index, tables: &Tables, faults: &mut Faults) -> Self {
        let mut counters: Vec<(u64, Hindsight)> = Vec::new();
        let mut cursor = Cursor::new(index.lanes.get(&SAMPLES).map_or(&[], Vec::as_slice));
        while cursor.advance(file, faults) {
            if cursor.raw.kind != record::Sample::KIND {
                faults.add(cursor.offset(), Fault::UnknownKind);
                continue;
            }
            let record::Sample { width_ns, counter } = cursor.raw.get();
            if counters.len() < MOST_COUNTERS && counters.iter().all(|known| known.0 != counter) {
                let nominal_hz = tables.counters.iter().find(|known| known.0 == counter).map(|known| known.1);
                counters.push((counter, Hindsight::new(nominal_hz)));
            }
            let (before_ns, tick) = (cursor.raw.time, cursor.raw.id);
            match counters.iter_mut().find(|known| known.0 == counter) {
                Some((_, hindsight)) => {
                    hindsight.add(Sample { before_ns, tick, after_ns: before_ns.saturating_add(width_ns) })
                }
                None => faults.add(cursor.offset(), TOO_MANY_COUNTERS),
            }
        }
        Self(counters.into_iter().map(|(counter, hindsight)| (counter, hindsight.finish())).collect())
    }

    /// `None` for what has no ticks to go by, and so stays as it was written.
    #[inline]
    pub fn estimate(&self, event: &Event, end: &End, tables: &Tables) -> Option<(Estimate, Ties)> {
        let record: record::TransferEnd = end.get();
        let (origin, outcome, counter, queue) = match event {
            Event::Dispatch(it) => {
                (&it.origin, it.outcome, tables.agents.rows[it.agent.index()].handle, Some(it.queue))
            }
            Event::Copy(it) => (&it.origin, it.outcome, record.counter, None),
            _ => return None,
        };
        let GpuTime { start_ns, end_ns, error_ns } = outcome.time().filter(|_| record.end_tick != 0)?;
        let live = Interval { start_ns, end_ns, error_ns };
        let span = Span {
            enqueue_ns: origin.enqueue_ns,
            start_tick: record.end_tick.wrapping_sub(record.ticks),
            end_tick: record.end_tick,
            seen_ns: end_ns.saturating_add(record.unseen_ns).min(LATEST_NS),
        };
        let fit = self.0.iter().find(|fit| fit.0 == counter);
        let estimate = fit.and_then(|fit| fit.1.estimate(&span, Some(live)));
        // A counter's copies are ordered like a queue of their own, and no queue has this number.
        let queue = Some((queue.unwrap_or(!counter), [start_ns, end_ns]));
        let ties = Ties {
            clock: counter,
            queue,
            may_have_waited: record.signals & record::MAY_HAVE_WAITED != 0,
            may_be_awaited: record.signals & record::MAY_BE_AWAITED != 0,
        };
        Some((estimate.unwrap_or_else(|| Estimate::unchanged(&span, live)), ties))
    }
}
