//! A process's queues: finding them, and suspending and resuming them.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

use super::dispatches::PACKET_SIZE;
use super::stepping::Buffers;
use super::unless_exited;
use crate::driver::{QUEUE_FAILED, QUEUE_INVALID, QueueEntry, raised};
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    /// The only kind that has waves.
    Aql,
    Pm4,
    Sdma,
    SdmaXgmi,
    Unknown,
}

#[derive(Debug)]
pub struct Queue {
    pub agent: AgentId,
    pub kind: QueueKind,
    /// Whether an exception of its waves has come to this debugger. Earlier ones went to the runtime.
    pub has_raised: bool,
    pub(super) entry: QueueEntry,
    pub(super) is_suspended: bool,
    pub(super) buffers: Buffers,
}

impl Queue {
    /// The driver's id for it, which a later queue may get too.
    pub fn driver_id(&self) -> u32 {
        self.entry.queue_id
    }

    /// The addresses of its packets.
    pub fn ring(&self) -> Range<u64> {
        self.entry.ring..self.entry.ring + u64::from(self.entry.ring_size)
    }
}

impl<H: Host> Process<H> {
    pub fn queues(&mut self) -> Result<Vec<QueueId>> {
        unless_exited(self.operation(Self::update_queues))?;
        Ok(self.queues.ids())
    }

    pub fn queue(&self, id: QueueId) -> Result<&Queue> {
        self.queues.find(id)
    }

    /// The ids of an AQL queue's packets from its read index to its write index, and their bytes.
    /// Writers may have reserved more slots than the ring has; its packets then repeat.
    pub fn packets(&mut self, id: QueueId) -> Result<(Range<u64>, Vec<u8>)> {
        if self.queue(id)?.kind != QueueKind::Aql {
            return Err(Error::NotSupported("listing the packets of this kind of queue"));
        }
        self.operation(|process| {
            process.suspend(&[id])?;
            let entry = process.queue(id)?.entry;
            let ids = process.packet_ids(&entry)?;
            let size = u64::from(entry.ring_size);
            if ids.end < ids.start || ids.end - ids.start > size {
                return Err(Error::Corrupt("the read and write indices are far apart"));
            }
            let mut ring = vec![0; size as usize];
            process.target.read(entry.ring, &mut ring)?;
            let skipped = ids.start.wrapping_mul(PACKET_SIZE).checked_rem(size).unwrap_or(0);
            ring.rotate_left(skipped as usize);
            let bytes =
                ring.into_iter().cycle().take(((ids.end - ids.start) * PACKET_SIZE) as usize).collect();
            Ok((ids, bytes))
        })
    }

    /// Makes every wave see code that was written since its queue was last suspended.
    pub fn flush_instruction_caches(&mut self) -> Result<()> {
        self.refresh()
    }

    /// Brings the queues, dispatches, workgroups and waves up to date.
    pub(super) fn refresh(&mut self) -> Result<()> {
        unless_exited(self.operation(Self::suspend_all))
    }

    pub(super) fn packet_ids(&mut self, queue: &QueueEntry) -> Result<Range<u64>> {
        Ok(self.target.u64(queue.read_index)?..self.target.u64(queue.write_index)?)
    }

    pub(super) fn queue_with(&self, driver_id: u32) -> Option<QueueId> {
        self.queues.first_where(|queue| queue.driver_id() == driver_id)
    }

    pub(super) fn update_queues(&mut self) -> Result<()> {
        if !self.is_loaded() {
            return self.notice_silent_runtime();
        }
        let mut count = self.queues.len();
        loop {
            let mut entries = vec![QueueEntry::default(); count + 16];
            count = self.target.driver()?.queues(&mut entries)?;
            // Even a partial answer counts, as it alone says which of its queues are new.
            let listed: BTreeSet<_> =
                entries.iter().take(count).filter_map(|entry| self.note_queue(entry)).collect();
            if count <= entries.len() {
                let gone = self.queues.ids().into_iter().filter(|id| !listed.contains(id));
                gone.for_each(|id| self.forget_queue(id));
                return Ok(());
            }
        }
    }

    fn note_queue(&mut self, entry: &QueueEntry) -> Option<QueueId> {
        match self.queue_with(entry.queue_id) {
            Some(known) if entry.raised & raised::NEW_QUEUE == 0 => return Some(known),
            Some(predecessor) => self.forget_queue(predecessor),
            None => {}
        }
        let kinds = [QueueKind::Pm4, QueueKind::Sdma, QueueKind::Aql, QueueKind::SdmaXgmi];
        Some(self.queues.add(Queue {
            agent: self.supported_agent(entry.gpu_id)?,
            kind: kinds.get(entry.kind as usize).copied().unwrap_or(QueueKind::Unknown),
            has_raised: false,
            entry: *entry,
            is_suspended: false,
            buffers: Buffers::default(),
        }))
    }

    fn forget_queue(&mut self, id: QueueId) {
        self.forget_waves_of(id);
        self.dispatches.retain(|_, dispatch| dispatch.queue != id);
        self.queues.remove(&id);
    }

    pub(super) fn forget_queues(&mut self) {
        self.queues.ids().into_iter().for_each(|id| self.forget_queue(id));
    }

    pub(super) fn suspend_all(&mut self) -> Result<()> {
        self.update_queues()?;
        self.suspend(&self.queues.ids())
    }

    /// Suspends those that run, and reads their waves. Any of them may turn out to be gone.
    pub(super) fn suspend(&mut self, ids: &[QueueId]) -> Result<()> {
        let runs = |id: &QueueId| self.queues.get(id).is_some_and(|queue| !queue.is_suspended);
        let running: BTreeSet<_> = ids.iter().copied().filter(runs).collect();
        let running = Vec::from_iter(running);
        let mut result = self.tell_driver(&running, true);
        for id in running {
            if self.queues.get(&id).is_some_and(|queue| queue.is_suspended && queue.kind == QueueKind::Aql) {
                let scan = self.scan(id);
                // The waves' old places in the save area are no longer theirs.
                if scan.is_err() {
                    self.forget_waves_of(id);
                }
                result = result.and(scan);
            }
        }
        result
    }

    /// Resumes every suspended queue, unless progress is held or nothing in the queue could move.
    pub(super) fn resume_queues(&mut self) -> Result<()> {
        if self.settings.holds_queues || !self.queues.values().any(|queue| queue.is_suspended) {
            return Ok(());
        }
        if !self.settings.halts_new_waves {
            return self.resume_where(|_| true);
        }
        let mut movable: BTreeSet<_> =
            self.queues.ids_where(|queue| queue.kind != QueueKind::Aql).into_iter().collect();
        movable.extend(
            self.waves.values().filter(|wave| wave.state != WaveState::Stopped).map(|wave| wave.queue),
        );
        self.resume_where(|id| movable.contains(&id))
    }

    pub(super) fn resume_where(&mut self, wanted: impl Fn(QueueId) -> bool) -> Result<()> {
        let mut ids = self.queues.ids_where(|queue| queue.is_suspended);
        ids.retain(|&id| wanted(id));
        let written = self.write_back(|queue| ids.contains(&queue));
        written.and(self.tell_driver(&ids, false))
    }

    /// Writes what was changed of the waves of suspended queues into their save areas.
    pub(super) fn write_back(&mut self, wanted: impl Fn(QueueId) -> bool) -> Result<()> {
        let mut result = Ok(());
        for wave in self.waves.values_mut().filter(|wave| wanted(wave.queue) && wave.control != wave.saved) {
            result = result.and(self.target.write(wave.record.control(), &wave.control.bytes()));
            wave.saved = wave.control;
        }
        result
    }

    fn tell_driver(&mut self, ids: &[QueueId], suspend: bool) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let mut answers: Vec<_> = ids.iter().map(|id| self.queues[id].driver_id()).collect();
        let driver = self.target.driver()?;
        let action = match suspend {
            true => driver.suspend(&mut answers).map(|()| "suspend a queue")?,
            false => driver.resume(&mut answers).map(|()| "resume a queue")?,
        };
        let mut result = Ok(());
        for (&id, answer) in ids.iter().zip(answers) {
            if answer & QUEUE_INVALID != 0 {
                self.forget_queue(id);
            } else if answer & QUEUE_FAILED != 0 {
                result = Err(Error::System { action, source: io::Error::other("the GPU did not respond") });
            } else {
                self.queues.find_mut(id)?.is_suspended = suspend;
            }
        }
        result
    }
}
