//! Reads the waves of a queue that has just been suspended, and finds out what each did meanwhile.
//!
//! A wave moves in the save area from one suspension to the next, so it carries its id in `ttmp4:5`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::waves::Visibility;
use crate::gfx90a::control::{Control, Launch, word};
use crate::gfx90a::save_area::{Header, Record};
use crate::*;

impl<H: Host> Process<H> {
    pub(super) fn scan(&mut self, queue: QueueId) -> Result<()> {
        let entry = self.queue(queue)?.entry;
        let mut words = [0; 4];
        self.target.words(entry.save_area, &mut words)?;
        let header = Header::new(entry.save_area, entry.save_area_size, words)?;
        let mut stack = vec![0; header.stack_words];
        self.target.words(header.stack, &mut stack)?;
        let packets = self.packet_ids(&entry)?;

        // Only these are matched, so an id that an earlier debugger left in a wave means nothing.
        let mut unseen: BTreeSet<_> = self.waves.ids_where(|wave| wave.queue == queue).into_iter().collect();
        let mut groups = BTreeSet::new();
        for records in header.records(&stack)?.chunk_by(|_, next| !next.starts_group()) {
            let mut members = Vec::with_capacity(records.len());
            for &record in records {
                let mut control = Control::default();
                self.target.words(record.control(), &mut control.0)?;
                members.push((record, control, unseen.take(&WaveId(control.pair(word::WAVE_ID)))));
            }
            let mut group =
                members.iter().find_map(|member| member.2).map(|known| self.waves[&known].workgroup);
            for (record, control, known) in members {
                let id = match known {
                    Some(id) => self.update_wave(id, record, control).map(|()| id)?,
                    None => self.add_wave(queue, &packets, group, record, control)?,
                };
                group = Some(self.waves[&id].workgroup);
            }
            if let Some(group) = group {
                self.workgroups.find_mut(group)?.local_memory = records[0].local_memory();
                groups.insert(group);
            }
        }
        unseen.into_iter().for_each(|id| self.forget_wave(id));
        self.workgroups.retain(|id, group| group.queue != queue || groups.contains(id));
        let in_use: BTreeSet<_> = groups.iter().filter_map(|id| self.workgroups[id].dispatch).collect();
        self.dispatches
            .retain(|id, old| old.queue != queue || old.packet_id >= packets.start || in_use.contains(id));
        Ok(())
    }

    fn add_wave(
        &mut self,
        queue: QueueId,
        packets: &Range<u64>,
        group: Option<WorkgroupId>,
        record: Record,
        saved: Control,
    ) -> Result<WaveId> {
        let agent = self.queue(queue)?.agent;
        let was_set_up = self.runtime.sets_up_waves || self.agent(agent)?.always_sets_up_waves();
        let mut control = saved;
        let launch = control.adopt(was_set_up, self.runtime.r_version);
        let workgroup = match group {
            Some(group) => group,
            None => self.add_workgroup(queue, packets, launch)?,
        };
        let &Workgroup { dispatch, coordinates, .. } = self.workgroup(workgroup)?;
        let id = self.waves.add(Wave {
            queue,
            agent,
            workgroup,
            dispatch,
            coordinates,
            place_in_group: launch.map(|launch| launch.place),
            state: WaveState::Running,
            visibility: Visibility::Visible,
            reasons: StopReasons::empty(),
            stop_event: None,
            is_stop_requested: false,
            stays_stopped: false,
            stepped_from: 0,
            displaced_step: None,
            record,
            control,
            saved,
        });
        let entry = dispatch.map(|dispatch| self.dispatches[&dispatch].kernel_entry);
        let wave = self.waves.find_mut(id)?;
        wave.control.set_pair(word::WAVE_ID, id.0);
        if !control.is_stopped() && control.is_halted() && Some(control.pc()) == entry {
            wave.visibility = Visibility::HeldAtLaunch;
            wave.control.set_halted(false);
            self.halt(id)?;
        } else {
            self.notice_stop(id)?;
        }
        Ok(id)
    }

    fn add_workgroup(
        &mut self,
        queue: QueueId,
        packets: &Range<u64>,
        launch: Option<Launch>,
    ) -> Result<WorkgroupId> {
        let dispatch = match launch {
            Some(launch) => self.dispatch_in(queue, packets, launch.packet_index.into())?,
            None => None,
        };
        let (agent, coordinates) = (self.queue(queue)?.agent, launch.map(|launch| launch.group));
        Ok(self.workgroups.add(Workgroup { queue, agent, dispatch, coordinates, local_memory: (0, 0) }))
    }

    fn update_wave(&mut self, id: WaveId, record: Record, control: Control) -> Result<()> {
        let wave = self.waves.find_mut(id)?;
        (wave.record, wave.control, wave.saved) = (record, control, control);
        self.notice_stop(id)
    }

    /// Queues an event if the trap handler has stopped the wave since it was last seen.
    fn notice_stop(&mut self, id: WaveId) -> Result<()> {
        let &Wave { state, control, stepped_from, .. } = self.waves.find(id)?;
        if state == WaveState::Stopped || !control.is_stopped() {
            return Ok(());
        }
        let mut reasons = control.reasons();
        if state == WaveState::Stepping && control.pc() != stepped_from {
            reasons |= StopReasons::SINGLE_STEP;
        } else if state == WaveState::Stepping && reasons.is_empty() {
            // Being suspended can end a step before its instruction has run.
            if self
                .instruction_at(stepped_from)
                .is_ok_and(|next| gfx90a::flow(&next, stepped_from).falls_through())
            {
                self.waves.find_mut(id)?.control.resume(true);
                return Ok(());
            }
            reasons = StopReasons::SINGLE_STEP;
        }
        self.report_stop(id, reasons)
    }

    pub(super) fn report_stop(&mut self, id: WaveId, reasons: StopReasons) -> Result<()> {
        let wave = self.waves.find_mut(id)?;
        (wave.state, wave.reasons) = (WaveState::Stopped, reasons);
        if wave.visibility == Visibility::Visible && !reasons.is_empty() {
            wave.stop_event = Some(self.events.push(Event::WaveStop(id)));
        }
        Ok(())
    }

    fn forget_wave(&mut self, id: WaveId) {
        self.end_displaced_step(id);
        if self.waves.remove(&id).is_some_and(|wave| wave.state == WaveState::Stepping) {
            self.events.push(Event::WaveCommandTerminated(id));
        }
    }

    pub(super) fn forget_waves_of(&mut self, queue: QueueId) {
        self.waves.ids_where(|wave| wave.queue == queue).into_iter().for_each(|id| self.forget_wave(id));
        self.workgroups.retain(|_, group| group.queue != queue);
    }
}
