//! Writing one process's file. A record is in the file once the call that writes it has returned.

mod chunk;
mod lane;
mod store;

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::{Arc, Mutex, PoisonError};

pub use lane::Lane;
use store::Store;
use wavetap_clock::Sample;

use crate::layout::{DEFINITIONS, SAMPLES, Word};
use crate::model::*;
use crate::record::{self, Record};
use crate::selection::LeftOut;
use crate::settings::Settings;

/// A forked child has none of its memory, and must neither use nor drop it or its lanes.
pub struct Writer {
    store: Arc<Store>,
    definitions: Mutex<Lane>,
    /// With the counters that have been defined.
    samples: Mutex<(Lane, Vec<u64>)>,
}

fn one_more(number: Option<u32>) -> u64 {
    number.map_or(0, |number| u64::from(number) + 1)
}

impl Writer {
    pub fn create(settings: &Settings, identity: &Identity) -> io::Result<Self> {
        let store = Arc::new(Store::create(settings, &identity.host, identity.pid)?);
        let lane = |id| Lane::new(Arc::clone(&store), id, 0);
        let (definitions, samples) = (Mutex::new(lane(DEFINITIONS)), Mutex::new((lane(SAMPLES), Vec::new())));
        let writer = Self { definitions, samples, store };
        let words = identity.command.iter().map(Vec::as_slice);
        let text = [identity.host.as_bytes()].into_iter().chain(words).collect::<Vec<_>>().join(&0);
        let (parent, ranks) = (identity.parent.into(), identity.ranks.unwrap_or(0).into());
        let process = record::Process { parent, rank: one_more(identity.rank), ranks };
        writer.define(identity.start_ns, identity.pid.into(), process, &text);
        let boot = identity.boot_id.unwrap_or(0);
        let recorder = record::Recorder { boot_high: (boot >> 64) as u64, boot_low: boot as u64 };
        writer.define(0, 0, recorder, identity.recorder.as_bytes());
        Ok(writer)
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    pub fn lane(&self, thread: u32) -> Lane {
        Lane::new(Arc::clone(&self.store), self.store.lanes.fetch_add(1, Relaxed), thread)
    }

    fn define(&self, time: u64, id: u64, record: impl Record, text: &[u8]) {
        self.definitions.lock().unwrap_or_else(PoisonError::into_inner).push_text(time, id, record, text);
    }

    pub fn anchor(&self, Anchor { boottime_ns, realtime_ns, error_ns }: Anchor) {
        self.define(boottime_ns, 0, record::Anchor { realtime_ns, error_ns }, &[]);
    }

    /// A reading of the counter of the agent with this handle. `nominal_hz` is its rate, or 0.
    pub fn sample(&self, counter: u64, nominal_hz: u64, Sample { before_ns, tick, after_ns }: Sample) {
        let (lane, defined) = &mut *self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        if !defined.contains(&counter) {
            defined.push(counter);
            self.define(0, counter, record::Counter { nominal_hz }, &[]);
        }
        lane.push(before_ns, tick, record::Sample { width_ns: after_ns.saturating_sub(before_ns), counter });
    }

    pub fn agent(&self, agent: &Agent) {
        let record = record::Agent {
            kind: agent.kind as u64,
            node: agent.node.into(),
            logical_node: agent.logical_node.into(),
            index: agent.index.into(),
            hip_device: one_more(agent.hip_device),
        };
        let names = [&agent.name, &agent.vendor_name, &agent.product_name, &agent.model_name];
        self.define(0, agent.handle, record, &names.map(String::as_bytes).join(&0));
        for (name, value) in &agent.properties {
            self.define(0, agent.handle, record::Property { value: *value }, name.as_bytes());
        }
    }

    pub fn thread(&self, id: u32, name: &[u8]) {
        self.define(0, id.into(), record::Thread {}, name);
    }

    pub fn code_object(&self, object: &CodeObject) {
        let CodeObject { id, agent_handle: agent, load_base, load_size, load_delta, ref uri } = *object;
        self.define(
            0,
            id,
            record::CodeObject { agent, load_base, load_size, load_delta: load_delta as u64 },
            uri,
        );
    }

    pub fn kernel(&self, kernel: &Kernel) {
        let record = record::Kernel {
            code_object: kernel.code_object,
            object: kernel.object,
            kernarg_segment_bytes: kernel.kernarg_segment_bytes.into(),
            kernarg_alignment: kernel.kernarg_alignment.into(),
            group_segment_bytes: kernel.group_segment_bytes.into(),
            private_segment_bytes: kernel.private_segment_bytes.into(),
            sgprs: kernel.sgprs.into(),
            vgprs: kernel.vgprs.into(),
            accum_vgprs: kernel.accum_vgprs.into(),
        };
        self.define(0, kernel.id, record, &kernel.name);
    }

    /// `id` is what the records of its calls have as their `function`.
    pub fn function(&self, id: u64, domain: Domain, operation: u32, name: &[u8]) {
        self.define(0, id, record::Function { domain: domain as u64, operation: operation.into() }, name);
    }

    pub fn module(&self, module: &Module) {
        let text = [&module.path[..], &module.build_id].join(&0);
        self.define(0, module.start, record::Module { end: module.end, bias: module.bias }, &text);
    }

    pub fn label(&self, of: Named, id: u64, name: &[u8]) {
        self.define(0, id, record::Label { of: of as u64 }, name);
    }

    /// States the running totals of what the SDK could not trace.
    pub fn set_untraced(&self, dispatches: u64, queues: u64) {
        self.store.word(Word::UntracedDispatches).store(dispatches, Relaxed);
        self.store.word(Word::UntracedQueues).store(queues, Relaxed);
    }

    /// Adds to those totals at once, so that they outlive a process that never gets to state them.
    pub fn count_untraced(&self, dispatches: u64, queues: u64) {
        self.store.word(Word::UntracedDispatches).fetch_add(dispatches, Relaxed);
        self.store.word(Word::UntracedQueues).fetch_add(queues, Relaxed);
    }

    /// Counts events that could not be given to a lane.
    pub fn count_unwritten(&self, events: u64) {
        self.store.word(Word::UnwrittenEvents).fetch_add(events, Relaxed);
    }

    /// Adds to the reasons for which the file lacks some work on purpose.
    pub fn leave_out(&self, reasons: LeftOut) {
        self.store.word(Word::LeftOut).fetch_or(reasons.word(), Relaxed);
    }

    /// As [`Self::finish`], for a process that lives on: the file never changes again, and is let go.
    pub fn release(&self, now_ns: u64) {
        self.store.release_after(|| self.finish(now_ns));
        let empty = |id| Lane::new(Arc::clone(&self.store), id, 0);
        *self.definitions.lock().unwrap_or_else(PoisonError::into_inner) = empty(DEFINITIONS);
        self.samples.lock().unwrap_or_else(PoisonError::into_inner).0 = empty(SAMPLES);
    }

    /// If the file has been removed, renamed or truncated, how many events were counted as unwritten.
    /// No reader of the folder will find that count.
    pub fn unwritten_if_displaced(&self) -> Option<u64> {
        (!self.store.check_in_place()).then(|| self.store.word(Word::UnwrittenEvents).load(Relaxed))
    }

    /// Says that the recording ended in order. Other threads may still be writing.
    pub fn finish(&self, now_ns: u64) {
        self.store.close();
        self.store.word(Word::FinishedNs).store(now_ns.max(1), Release);
    }
}
