//! Watchpoints. Each takes a slot on every supported GPU, and waves trap on them only while any is set.

use super::unless_exited;
use crate::gfx90a::control::WATCH;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchKind {
    Load,
    StoreAndAtomic,
    Atomic,
    All,
}

/// Whether other processes use up the same slots. Ordered from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchSharing {
    Unsupported,
    Shared,
    Unshared,
}

#[derive(Debug)]
pub struct Watchpoint {
    /// The range that is really watched: aligned, and a power of two in size.
    pub address: u64,
    pub size: u64,
    pub kind: WatchKind,
    /// Each GPU's id with the slot taken there. Empty while no runtime is up.
    pub(super) slots: Vec<(u32, u32)>,
}

impl<H: Host> Process<H> {
    pub fn watchpoint_count(&self) -> usize {
        self.least(Agent::watch_slots).unwrap_or(0)
    }

    pub fn watchpoint_sharing(&self) -> WatchSharing {
        self.least(Agent::watch_sharing).unwrap_or(WatchSharing::Unsupported)
    }

    pub fn watchpoint(&self, id: WatchpointId) -> Result<&Watchpoint> {
        self.watchpoints.find(id)
    }

    /// Watches the smallest range that the GPUs can and that holds the one given. If there is none,
    /// it watches the start; see [`Self::watchpoint`].
    pub fn set_watchpoint(&mut self, address: u64, size: u64, kind: WatchKind) -> Result<WatchpointId> {
        self.refuse_if_frozen()?;
        if self.watchpoint_sharing() == WatchSharing::Unsupported && !self.has_exited() {
            return Err(Error::NotSupported("watchpoints"));
        }
        let last = address.saturating_add(size.checked_sub(1).ok_or(Error::EmptyWatchpoint)?);
        if self.watchpoints.len() >= self.watchpoint_count() && !self.has_exited() {
            return Err(Error::NoWatchpointSlot);
        }
        let fewest = self.supported_agents().map(|agent| agent.watch_bits().0).max().unwrap_or(0);
        let most = self.least(|agent| agent.watch_bits().1).unwrap_or(63);
        let varying = |last: u64| u64::BITS - (address ^ last).leading_zeros();
        let size = 1 << varying(last.min(address | ((1 << most) - 1))).max(fewest);

        let id = self.watchpoints.add(Watchpoint {
            address: address & !(size - 1),
            size,
            kind,
            slots: Vec::new(),
        });
        let is_first = self.watchpoints.len() == 1;
        let result = self.operation(|process| {
            let armed = process
                .take_slots(id)
                .and_then(|()| if is_first { process.trap_on_watch(true) } else { Ok(()) });
            if !matches!(armed, Ok(()) | Err(Error::Exited)) {
                // The first failure is the one to report.
                let _ = process.drop_watchpoint(id);
            }
            armed
        });
        unless_exited(result).map(|()| id)
    }

    pub fn remove_watchpoint(&mut self, id: WatchpointId) -> Result<()> {
        self.watchpoint(id)?;
        self.refuse_if_frozen()?;
        unless_exited(self.operation(|process| process.drop_watchpoint(id)))
    }

    /// Those that a stopped wave has hit and that are still set.
    pub fn watchpoints_hit(&self, id: WaveId) -> Result<Vec<WatchpointId>> {
        let wave = self.stopped_wave(id)?;
        let gpu_id = self.agent(wave.agent)?.gpu_id();
        let slots = wave.control.watch_slots_hit().filter(|_| wave.reasons.contains(StopReasons::WATCHPOINT));
        Ok(slots
            .filter_map(|slot| self.watchpoints.first_where(|set| set.slots.contains(&(gpu_id, slot))))
            .collect())
    }

    /// Sets those that waited for the runtime. One for which there is no slot stays idle.
    pub(super) fn arm_watchpoints(&mut self) -> Result<()> {
        for id in self.watchpoints.ids() {
            match self.take_slots(id) {
                Err(error @ Error::NoWatchpointSlot) => {
                    self.target.warn(&format!("watchpoint {} is idle: {error}", id.0))
                }
                result => result?,
            }
        }
        if self.watchpoints.is_empty() { Ok(()) } else { self.trap_on_watch(true) }
    }

    pub(super) fn remove_all_watchpoints(&mut self) -> Result<()> {
        let results: Vec<_> = self.watchpoints.ids().into_iter().map(|id| self.drop_watchpoint(id)).collect();
        results.into_iter().collect()
    }

    fn take_slots(&mut self, id: WatchpointId) -> Result<()> {
        let gpus: Vec<_> = self.supported_agents().filter(|_| self.is_loaded()).map(Agent::gpu_id).collect();
        let Watchpoint { address, size, kind, slots } = self.watchpoints.find_mut(id)?;
        for gpu_id in gpus {
            slots.push((gpu_id, self.target.driver()?.set_watch(gpu_id, *address, *size, *kind)?));
        }
        Ok(())
    }

    fn drop_watchpoint(&mut self, id: WatchpointId) -> Result<()> {
        let slots = self.watchpoints.remove(&id).map(|watchpoint| watchpoint.slots).unwrap_or_default();
        let driver = self.target.driver()?;
        let results: Vec<_> =
            slots.into_iter().map(|(gpu_id, slot)| driver.clear_watch(gpu_id, slot)).collect();
        let last = if self.watchpoints.is_empty() { self.trap_on_watch(false) } else { Ok(()) };
        results.into_iter().chain([last]).collect()
    }

    fn trap_on_watch(&mut self, on: bool) -> Result<()> {
        if self.is_loaded() {
            self.target.driver()?.watch_in_new_waves(on)?;
            self.suspend_all()?;
            self.waves.values_mut().for_each(|wave| wave.control.set(WATCH, on));
        }
        Ok(())
    }
}
