//! A process's events. Each is queued, then reported, then marked processed.

use std::collections::{BTreeSet, VecDeque};
use std::os::fd::BorrowedFd;

use super::unless_exited;
use crate::driver::{Notifier, Raised, raised};
use crate::id::Table;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    WaveStop(WaveId),
    /// A step ended without a stop of its own: the wave ended, or was stopped before it took the step.
    WaveCommandTerminated(WaveId),
    /// The host thread that changed them waits until this is processed, so set breakpoints first.
    CodeObjectsUpdated,
    BreakpointResume {
        breakpoint: BreakpointId,
        thread: u64,
    },
    /// A runtime that starts or ends under the debugger waits until this is processed.
    Runtime(RuntimeState),
}

struct Entry {
    event: Event,
    is_reported: bool,
    /// Queued when this one is processed.
    sequel: Option<Event>,
}

pub(super) struct Events {
    pub pipe: Notifier,
    unprocessed: Table<EventId, Entry>,
    unreported: VecDeque<EventId>,
}

impl Events {
    pub fn new() -> Result<Self> {
        Ok(Self { pipe: Notifier::new()?, unprocessed: Table::default(), unreported: VecDeque::new() })
    }

    pub fn push(&mut self, event: Event) -> EventId {
        self.add(Entry { event, is_reported: false, sequel: None })
    }

    pub fn push_with_sequel(&mut self, event: Event, sequel: Event) {
        self.add(Entry { event, is_reported: false, sequel: Some(sequel) });
    }

    fn add(&mut self, entry: Entry) -> EventId {
        let id = self.unprocessed.add(entry);
        self.unreported.push_back(id);
        self.pipe.wake();
        id
    }

    pub fn replace(&mut self, id: EventId, event: Event) {
        self.unprocessed.entry(id).and_modify(|entry| entry.event = event);
    }

    pub fn withdraw(&mut self, id: EventId) {
        self.unprocessed.remove(&id);
        self.unreported.retain(|&other| other != id);
    }

    pub fn is_processed(&self, id: EventId) -> bool {
        !self.unprocessed.contains_key(&id)
    }

    pub fn is_reported(&self, id: EventId) -> bool {
        self.unprocessed.get(&id).is_none_or(|entry| entry.is_reported)
    }
}

impl<H: Host> Process<H> {
    /// Becomes readable when there may be an event. Empty it, then take events until there are none.
    /// The process's exit does not wake it.
    pub fn notifier(&self) -> BorrowedFd<'_> {
        self.events.pipe.reader()
    }

    /// The oldest event that isn't reported yet. Pass its id to [`Self::event_processed`] when done.
    pub fn next_event(&mut self) -> Result<Option<(EventId, Event)>> {
        if self.events.unreported.is_empty() {
            unless_exited(self.operation(Self::drain_driver))?;
        }
        let Some(id) = self.events.unreported.pop_front() else { return Ok(None) };
        let entry = self.events.unprocessed.find_mut(id)?;
        entry.is_reported = true;
        Ok(Some((id, entry.event)))
    }

    /// An event that is reported and not yet processed.
    pub fn event(&self, id: EventId) -> Result<Event> {
        let entry = self.events.unprocessed.find(id)?;
        entry.is_reported.then_some(entry.event).ok_or(Error::Unknown(Object::Event))
    }

    pub fn event_processed(&mut self, id: EventId) -> Result<()> {
        self.event(id)?;
        let sequel = self.events.unprocessed.remove(&id).and_then(|entry| entry.sequel);
        if self.runtime.awaited.take_if(|awaited| *awaited == id).is_some() {
            unless_exited(
                self.operation(|process| process.target.driver()?.pass_to_runtime(Raised::RUNTIME)),
            )?;
        }
        if let Some(sequel) = sequel {
            self.events.push(sequel);
            // The debugger has just written its breakpoints into the new code.
            self.flush_instruction_caches()?;
        }
        Ok(())
    }

    /// Suspends each queue that raised something, which queues its waves' events, until nothing is new.
    fn drain_driver(&mut self) -> Result<()> {
        let mut violated = BTreeSet::new();
        loop {
            let (mut sources, mut clear) = (Vec::new(), raised::WAVE);
            while let Some(new) = self.target.driver()?.next_raised(clear)? {
                // A violation can be asked about only until it is cleared, so it is fetched twice.
                if new.mask & raised::DEVICE_MEMORY_VIOLATION != 0 {
                    if clear == raised::WAVE {
                        self.note_violation(new.gpu_id)?;
                    }
                    clear ^= raised::DEVICE_MEMORY_VIOLATION;
                }
                if new.mask & raised::RUNTIME == 0 {
                    sources.extend(Some(new).filter(|new| !sources.contains(new)));
                    continue;
                }
                let info = self.target.driver()?.take_runtime_info()?;
                self.runtime_changed(info, true)?;
            }
            if sources.is_empty() {
                break;
            }
            let is_known =
                |new: &Raised| new.mask & !raised::WAVE == 0 && self.queue_with(new.queue_id).is_some();
            if !sources.iter().all(is_known) {
                self.update_queues()?;
            }
            let mut queues = Vec::new();
            for new in sources {
                match self.supported_agent(new.gpu_id) {
                    // Nobody here will look at it, and the runtime would wait for its waves for ever.
                    None => {
                        self.target.driver()?.pass_to_runtime(Raised { mask: new.mask & PASSED_ON, ..new })?
                    }
                    Some(agent) if new.mask & raised::DEVICE_MEMORY_VIOLATION != 0 => {
                        violated.insert(agent);
                        queues.extend(self.queues.ids_where(|queue| queue.agent == agent));
                    }
                    Some(_) => queues.extend(self.queue_with(new.queue_id)),
                }
            }
            for id in &queues {
                self.queues.find_mut(*id)?.has_raised = true;
            }
            self.suspend(&queues)?;
        }
        self.settle_violations(&violated)
    }

    fn note_violation(&mut self, gpu_id: u32) -> Result<()> {
        if let Some(agent) = self.supported_agent(gpu_id) {
            self.agents.find_mut(agent)?.violation = self.target.driver()?.violation(gpu_id);
        }
        Ok(())
    }

    /// A GPU's memory violation is held while a stopped wave accounts for it. A new one that none does,
    /// such as a copy engine's, goes to the runtime.
    fn settle_violations(&mut self, violated: &BTreeSet<AgentId>) -> Result<()> {
        for (id, agent) in self.agents.iter_mut() {
            let is_new = violated.contains(id);
            let is_cause =
                |wave: &Wave| wave.agent == *id && wave.reasons.contains(StopReasons::MEMORY_VIOLATION);
            agent.holds_violation = (is_new || agent.holds_violation) && self.waves.values().any(is_cause);
            if is_new && !agent.holds_violation {
                let mask = raised::DEVICE_MEMORY_VIOLATION;
                self.target.driver()?.pass_to_runtime(Raised {
                    mask,
                    gpu_id: agent.gpu_id(),
                    queue_id: Raised::NOBODY,
                })?;
            }
        }
        Ok(())
    }
}

const PASSED_ON: u64 = raised::WAVE | raised::DEVICE_MEMORY_VIOLATION;
