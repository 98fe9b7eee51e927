//! Where the waves of a running program are.
//!
//! Its threads are never stopped. Its queues are suspended for the length of the look, and its waves
//! are stopped and released within that, so no wave ever runs with a change of ours in it.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::thread;

use wavetap_debug::{
    AgentId, DispatchId, Event, Process, QueueId, QueueKind, Register, RuntimeState, StopReasons, WaveId,
};

use crate::code::{self, Location, SourceLine};
use crate::error::{Error, Result, unless_gone};
use crate::host::{HostSide, Task};
use crate::packet::{self, Packet};
use crate::session::Gpu;
use crate::wave::{self, triple};
use crate::{WaveName, counted};

/// How many waves of an instruction, and waiting packets of a queue, are named unless all are asked for.
const MOST_NAMED: usize = 3;

/// The listing for the user, and what went wrong on the way to it.
#[derive(Debug)]
pub struct Look {
    pub text: String,
    pub warnings: Vec<String>,
}

/// A signal that ends the caller meanwhile leaves the process running too.
pub fn look(pid: u32, names_all: bool) -> Result<Look> {
    let process = Task(pid).leader().ok_or(Error::NoSuchProcess(pid))?;
    // Detaching needs a stopped tracee, and a stop would interrupt its system call. A tracer that ends
    // lets go without one.
    let tracer = thread::spawn(move || {
        process.trace(0)?;
        let mut gpu = Process::attach(process.0, HostSide::new(process, false))?;
        let text = describe(process, &mut gpu, names_all);
        let warnings = std::mem::take(&mut gpu.host_mut().warnings);
        let has_exited = gpu.has_exited();
        gpu.detach()?;
        if has_exited { Err(Error::Exited(process.0)) } else { Ok(Look { text: text?, warnings }) }
    });
    match tracer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
        Err(error) if error.is_disappearance() || !process.is_alive() => Err(Error::Exited(process.0)),
        Err(error) if error.is_for_lack_of_a_driver() && !process.has_runtime() => Err(Error::NoGpuUsed),
        result => result,
    }
}

#[derive(Clone, Copy)]
struct Seen {
    name: Option<WaveName>,
    pc: u64,
    fault: Option<&'static str>,
}

/// A dispatch is unknown if its waves are.
type Waves = BTreeMap<(QueueId, Option<DispatchId>), Vec<Seen>>;

fn describe(process: Task, gpu: &mut Gpu, names_all: bool) -> Result<String> {
    gpu.set_forward_progress(false)?;
    match gpu.runtime_state() {
        RuntimeState::Loaded => {}
        RuntimeState::Unloaded if process.has_runtime() => return Err(Error::SilentRuntime),
        RuntimeState::Unloaded => return Err(Error::NoGpuUsed),
        RuntimeState::Restricted => {
            return Err(Error::Restricted(gpu.host_mut().warnings.pop().unwrap_or_default()));
        }
    }
    let waves = see_waves(gpu)?;
    let backlogs = backlogs(gpu, &waves, names_all)?;
    let entries = waves.keys().filter_map(|&(_, dispatch)| Some(gpu.dispatch(dispatch?).ok()?.kernel_entry));
    let mut addresses: Vec<_> = entries.chain(waves.values().flatten().map(|wave| wave.pc)).collect();
    addresses.extend(backlogs.values().flat_map(|backlog| &backlog.waveless).filter_map(|packet| packet.2));
    let places = code::locate(gpu, addresses)?;
    let count = waves.values().map(Vec::len).sum();
    let text = format!("process {}: {}\n", process.0, counted(count, "wave"));
    let mut listing = Listing { gpu, waves, backlogs, places, names_all, text };
    for (index, agent) in listing.gpu.agents()?.into_iter().enumerate() {
        listing.agent(index, agent)?;
    }
    Ok(listing.text)
}

fn see_waves(gpu: &mut Gpu) -> Result<Waves> {
    // Each with whether it is known to have been stopped before we came.
    let mut stopped = Vec::new();
    for wave in gpu.waves()? {
        match gpu.stop(wave) {
            Err(wavetap_debug::Error::WaveStopped) => stopped.push((wave, true)),
            result => unless_gone(result.map_err(Error::from))?,
        }
    }
    while let Some((id, event)) = gpu.next_event()? {
        gpu.event_processed(id)?;
        if let Event::WaveStop(wave) = event {
            stopped.push((wave, false));
        }
    }
    let mut waves = Waves::new();
    for (wave, was_stopped) in stopped {
        unless_gone(see_wave(gpu, wave, was_stopped, &mut waves))?;
    }
    Ok(waves)
}

fn see_wave(gpu: &mut Gpu, wave: WaveId, was_stopped: bool, waves: &mut Waves) -> Result<()> {
    let ((queue, dispatch), reasons) =
        (gpu.wave(wave).map(|it| (it.queue, it.dispatch))?, gpu.stop_reasons(wave)?);
    let was_stopped = was_stopped || !(reasons.is_empty() || gpu.queue(queue)?.has_raised);
    let exceptions = wave::exceptions(reasons);
    let fault = match exceptions.is_empty() || reasons.contains(StopReasons::BREAKPOINT) {
        true if was_stopped => Some("left stopped by a debugger"),
        _ => (!exceptions.is_empty()).then(|| wave::describe(exceptions)),
    };
    let seen = Seen { name: WaveName::of(gpu, wave), pc: gpu.register(wave, Register::Pc)?, fault };
    waves.entry((queue, dispatch)).or_default().push(seen);
    // A fault that came to us must still reach the runtime, and an earlier one must not do so twice.
    Ok(if was_stopped { gpu.leave_stopped(wave) } else { gpu.resume_with(wave, false, exceptions) }?)
}

/// A compute queue's packets.
#[derive(Default)]
struct Backlog {
    count: usize,
    /// The first that have no wave, each with its id and its kernel's address.
    waveless: Vec<(u64, Packet, Option<u64>)>,
}

fn backlogs(gpu: &mut Gpu, waves: &Waves, names_all: bool) -> Result<BTreeMap<QueueId, Backlog>> {
    let running: Vec<_> =
        waves.keys().filter_map(|&(queue, it)| Some((queue, gpu.dispatch(it?).ok()?.packet_id))).collect();
    let mut backlogs = BTreeMap::new();
    for queue in gpu.queues()? {
        if gpu.queue(queue)?.kind == QueueKind::Aql {
            let packets = packet::in_queue(gpu, queue)?;
            let waveless = packets.iter().filter(|&&(id, _)| !running.contains(&(queue, id)));
            let shown = waveless.take(if names_all { usize::MAX } else { MOST_NAMED });
            let waveless = shown.map(|&(id, packet)| (id, packet, packet.entry(gpu))).collect();
            backlogs.insert(queue, Backlog { count: packets.len(), waveless });
        }
    }
    Ok(backlogs)
}

struct Listing<'g> {
    gpu: &'g mut Gpu,
    waves: Waves,
    backlogs: BTreeMap<QueueId, Backlog>,
    places: BTreeMap<u64, Location>,
    names_all: bool,
    text: String,
}

impl Listing<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        let _ = writeln!(self.text, "{:1$}{text}", "", 2 * depth);
    }

    fn agent(&mut self, index: usize, id: AgentId) -> Result<()> {
        let agent = self.gpu.agent(id)?;
        let kind = if agent.is_supported() { "gfx90a" } else { "which cannot be debugged" };
        let slot = agent.pci_slot();
        let heading = format!(
            "GPU {index}: {}, {kind}, at {:02x}:{:02x}.{}",
            agent.name(),
            slot >> 8,
            slot >> 3 & 31,
            slot & 7
        );
        self.line(0, &heading);
        for queue in self.gpu.queues()? {
            if self.gpu.queue(queue)?.agent == id {
                unless_gone(self.queue(queue))?;
            }
        }
        Ok(())
    }

    fn queue(&mut self, id: QueueId) -> Result<()> {
        let (number, kind) = self.gpu.queue(id).map(|queue| (queue.driver_id(), queue.kind))?;
        let backlog = self.backlogs.remove(&id).unwrap_or_default();
        let state = match kind {
            QueueKind::Aql if backlog.count == 0 => "compute, idle".into(),
            QueueKind::Aql => format!("compute, {}", counted(backlog.count, "packet")),
            QueueKind::Sdma | QueueKind::SdmaXgmi => "copies".into(),
            QueueKind::Pm4 | QueueKind::Unknown => "commands".into(),
        };
        self.line(1, &format!("queue {number}: {state}"));
        let keys: Vec<_> = self.waves.keys().copied().filter(|&(queue, _)| queue == id).collect();
        for key in keys {
            let waves = self.waves.remove(&key).unwrap_or_default();
            self.dispatch(key.1, waves)?;
        }
        for (id, packet, entry) in backlog.waveless {
            let text = match (packet, entry) {
                (_, Some(entry)) => format!("dispatch {id}: {}: no waves", self.kernel(entry)),
                (Packet::Barrier, _) => format!("packet {id}: a barrier"),
                _ => format!("packet {id}: of another kind"),
            };
            self.line(2, &text);
        }
        Ok(())
    }

    fn kernel(&self, entry: u64) -> String {
        let place = &self.places[&entry];
        place.function.as_ref().map_or(place.to_string(), |(name, _)| name.clone())
    }

    fn dispatch(&mut self, id: Option<DispatchId>, mut waves: Vec<Seen>) -> Result<()> {
        let heading = match id.map(|id| self.gpu.dispatch(id)).transpose()? {
            Some(it) => {
                let kernel = self.kernel(it.kernel_entry);
                let (grid, group) = (triple(it.grid_size), triple(it.workgroup_size));
                format!("dispatch {}: {kernel}, grid {grid}, workgroup {group}", it.packet_id)
            }
            None => "unknown dispatches (start the program with HSA_ENABLE_DEBUG=1 to see them)".into(),
        };
        self.line(2, &format!("{heading}: {}", counted(waves.len(), "wave")));
        waves.sort_by_key(|wave| (wave.pc, wave.fault, wave.name));
        let mut by_line = BTreeMap::<(Option<SourceLine>, Option<String>), Vec<Seen>>::new();
        for wave in waves {
            let place = &self.places[&wave.pc];
            let function = place.function.as_ref().map(|(name, _)| name.clone());
            by_line.entry((place.source.clone(), function)).or_default().push(wave);
        }
        for ((source, function), waves) in by_line {
            let function = function.map(|name| format!(" in {name}")).unwrap_or_default();
            let source = source.map_or(", with no source line".into(), |line| format!(" at {line}"));
            self.line(3, &format!("{}{function}{source}", counted(waves.len(), "wave")));
            waves
                .chunk_by(|a, b| (a.pc, a.fault) == (b.pc, b.fault))
                .for_each(|waves| self.instruction(waves));
        }
        Ok(())
    }

    /// `waves` are all at one.
    fn instruction(&mut self, waves: &[Seen]) {
        let Seen { pc, fault, .. } = waves[0];
        let mut text = self.places[&pc].to_string();
        text.extend(self.gpu.instruction_at(pc).ok().map(|next| format!(": {next}")));
        text.extend(fault.map(|fault| format!(" ({fault})")));
        let shown = if self.names_all { waves.len() } else { MOST_NAMED };
        let mut names: Vec<_> =
            waves.iter().filter_map(|wave| wave.name).take(shown).map(|it| it.short()).collect();
        match waves.len() - names.len() {
            0 => {}
            rest if names.is_empty() => names.push(counted(rest, "wave")),
            rest => names.push(format!("{rest} more")),
        }
        self.line(4, &format!("{text}: {}", names.join("; ")));
    }
}
