//! A capture as every format sees it: filtered, named, and on one clock.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::mpsc;
use std::thread;

use wavetap_trace::{
    AgentId, AgentKind, Alignment, Capture, Dispatch, Event, FunctionId, KernelId, MemoryCopy, Named, Origin,
    Outcome, Process, TextId,
};

use crate::error::{Error, Result};
use crate::kinds::{self, Group, Kind};
use crate::notes::{self, Note};
use crate::{AgentIndex, Options, names};

/// One export.
pub struct Job<'a> {
    pub options: &'a Options,
    /// Those that belong to no process.
    pub notes: Vec<Note>,
    capture: &'a Capture,
    alignments: Vec<Alignment>,
    progress: &'a dyn Fn(u64),
}

impl<'a> Job<'a> {
    /// `progress` is told now and then how many more events have been read.
    pub fn new(capture: &'a Capture, options: &'a Options, progress: &'a dyn Fn(u64)) -> Self {
        let (notes, alignments) = (notes::of_capture(capture), capture.alignments());
        Self { options, notes, capture, alignments, progress }
    }

    pub fn source(&self, index: usize) -> Result<Source<'a>> {
        let process = self.capture.processes.get(index).ok_or(Error::NoSuchProcess(index))?;
        let Alignment { shift_ns, error_ns: shift_error_ns } = self.alignments[index];
        let kernel_names = vec![OnceCell::new(); process.kernels().len()];
        let (options, progress) = (self.options, self.progress);
        Ok(Source {
            options,
            process,
            pid: process.identity.pid,
            shift_ns,
            shift_error_ns,
            progress,
            kernel_names,
            labels: process.labels().iter().map(|it| ((it.of, it.id), &it.name[..])).collect(),
            thread_names: process.threads().iter().map(|it| (it.id, &it.name[..])).collect(),
        })
    }
}

/// What an event is called, before that is made into text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Function(FunctionId),
    Kernel(KernelId),
    Text(TextId),
    Operation(Group, u32),
}

/// One process.
pub struct Source<'a> {
    pub options: &'a Options,
    pub process: &'a Process,
    pub pid: u32,
    pub shift_ns: u64,
    pub shift_error_ns: Option<u64>,
    progress: &'a dyn Fn(u64),
    /// A framework loads far more kernels than it runs, and demangling is slow.
    kernel_names: Vec<OnceCell<String>>,
    /// The last name that each was given.
    labels: HashMap<(Named, u64), &'a [u8]>,
    thread_names: HashMap<u32, &'a [u8]>,
}

impl Source<'_> {
    /// Visits the events of the chosen domains, in the order of their starts. Another thread reads ahead,
    /// because decoding them takes as long as the fastest format takes to write them.
    pub fn each(&self, mut visit: impl FnMut(&Event, &'static Kind) -> Result) -> Result {
        const BATCH: usize = 1 << 10;
        let chosen = self.options.domains.iter().fold(0_u32, |set, &domain| set | 1 << domain as u32);
        let (mut events, shift_ns) = (self.process.events().map_err(Error::Capture)?, self.shift_ns);
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(16);
            let read = move || {
                loop {
                    let mut batch = Vec::with_capacity(BATCH);
                    batch.extend(events.by_ref().take(BATCH));
                    if shift_ns != 0 {
                        batch.iter_mut().for_each(|event| shift(event, shift_ns));
                    }
                    if batch.is_empty() || sender.send(batch).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new().spawn_scoped(scope, read).map_err(Error::Thread)?;
            for batch in batches {
                for event in &batch {
                    let kind = kinds::of(event, self.process);
                    if kind.domain.is_none_or(|domain| chosen & 1 << domain as u32 != 0) {
                        visit(event, kind)?;
                    }
                }
                (self.progress)(batch.len() as u64);
            }
            Ok(())
        })
    }

    pub fn start_ns(&self) -> u64 {
        self.process.identity.start_ns.saturating_add(self.shift_ns)
    }

    pub fn end_ns(&self) -> u64 {
        self.process.end_ns.saturating_add(self.shift_ns)
    }

    pub fn notes(&self) -> Vec<Note> {
        notes::notes(self.process, &self.options.domains)
    }

    /// As `/proc/sys/kernel/random/boot_id` had it.
    pub fn boot_id(&self) -> Option<String> {
        self.process.identity.boot_id.map(names::uuid)
    }

    pub fn command(&self) -> Vec<Cow<'_, str>> {
        self.process.identity.command.iter().map(|word| names::text(word)).collect()
    }

    #[inline]
    pub fn name_of(&self, event: &Event) -> Name {
        let operation = |group| Name::Operation(group, kinds::operation(event, self.process));
        match event {
            Event::Call(call) => Name::Function(call.function),
            Event::Marker(marker) => Name::Text(marker.text),
            Event::Dispatch(dispatch) => match dispatch.origin.range {
                Some(range) if self.options.rename_kernels => Name::Text(range.text),
                _ => Name::Kernel(dispatch.kernel),
            },
            Event::Copy(_) => operation(Group::Copy),
            Event::Allocation(_) => operation(Group::Allocation),
            Event::Scratch(_) => operation(Group::Scratch),
        }
    }

    pub fn spell(&self, name: Name) -> Cow<'_, str> {
        match name {
            Name::Function(id) => self.process.function(id).name.as_str().into(),
            Name::Text(id) => names::text(self.process.text(id)),
            Name::Kernel(id) => self.kernel_names[id.index()]
                .get_or_init(|| names::kernel(&self.process.kernel(id).name, self.options.kernel_names))
                .as_str()
                .into(),
            Name::Operation(group, number) => kinds::operations(group)[number as usize].into(),
        }
    }

    pub fn name(&self, event: &Event) -> Cow<'_, str> {
        self.spell(self.name_of(event))
    }

    /// The name that the program gave through roctx.
    pub fn label(&self, of: Named, id: u64) -> Option<Cow<'_, str>> {
        Some(names::text(self.labels.get(&(of, id))?))
    }

    pub fn agent_label(&self, id: AgentId) -> Option<Cow<'_, str>> {
        let agent = self.process.agent(id);
        let as_device = || self.label(Named::HipDevice, agent.hip_device?.into());
        self.label(Named::Agent, agent.handle).or_else(as_device)
    }

    pub fn thread_name(&self, id: u32) -> Option<Cow<'_, str>> {
        Some(names::text(self.thread_names.get(&id)?)).filter(|name| !name.is_empty())
    }

    /// What CSV files call each agent.
    pub fn agent_names(&self) -> Vec<String> {
        let name = |agent: &wavetap_trace::Agent| match self.options.agent_index {
            AgentIndex::Absolute => format!("Agent {}", agent.node),
            AgentIndex::Relative => format!("Agent {}", agent.logical_node),
            AgentIndex::TypeRelative => format!("{} {}", agent_type(agent.kind), agent.index),
        };
        self.process.agents().iter().map(name).collect()
    }

    /// The agent that an event is shown on. For a copy, that is its GPU, and the destination if it has two.
    pub fn agent_of(&self, event: &Event) -> Option<AgentId> {
        match event {
            Event::Dispatch(dispatch) => Some(dispatch.agent),
            Event::Copy(copy) if self.process.agent(copy.destination).kind == AgentKind::Gpu => {
                Some(copy.destination)
            }
            Event::Copy(copy) => Some(copy.source),
            Event::Allocation(allocation) => allocation.agent,
            Event::Scratch(scratch) => Some(scratch.agent),
            Event::Call(_) | Event::Marker(_) => None,
        }
    }
}

pub fn agent_type(kind: AgentKind) -> &'static str {
    match kind {
        AgentKind::Cpu => "CPU",
        AgentKind::Gpu => "GPU",
        AgentKind::Unknown => "UNK",
    }
}

/// The origin and outcome of a dispatch or a copy.
pub fn gpu_work(event: &Event) -> Option<(&Origin, Outcome)> {
    match event {
        Event::Dispatch(Dispatch { origin, outcome, .. })
        | Event::Copy(MemoryCopy { origin, outcome, .. }) => Some((origin, *outcome)),
        _ => None,
    }
}

pub fn error_ns(event: &Event) -> Option<u64> {
    Some(gpu_work(event)?.1.time()?.error_ns)
}

pub fn queue_of(event: &Event) -> Option<u64> {
    match event {
        Event::Dispatch(dispatch) => Some(dispatch.queue),
        Event::Scratch(scratch) => Some(scratch.queue),
        _ => None,
    }
}

/// The number of a call's stack in [`crate::Stacks::rows`].
pub fn stack_of(event: &Event) -> Option<u32> {
    if let Event::Call(call) = event { call.stack.map(|stack| stack.0) } else { None }
}

pub fn stream_of(event: &Event) -> Option<u32> {
    gpu_work(event).map(|(origin, _)| origin.stream)
}

pub fn thread_and_correlation(event: &Event) -> (u32, u64) {
    match event {
        Event::Call(it) => (it.thread, it.correlation),
        Event::Marker(it) => (it.thread, it.correlation),
        Event::Dispatch(it) => (it.origin.thread, it.origin.correlation),
        Event::Copy(it) => (it.origin.thread, it.origin.correlation),
        Event::Allocation(it) => (it.thread, it.correlation),
        Event::Scratch(it) => (it.thread, it.correlation),
    }
}

fn shift(event: &mut Event, by: u64) {
    let move_all = |start: &mut u64, end: Option<&mut u64>| {
        [Some(start), end].into_iter().flatten().for_each(|time| *time = time.saturating_add(by));
    };
    match event {
        Event::Call(it) => move_all(&mut it.start_ns, it.end_ns.as_mut()),
        Event::Marker(it) => move_all(&mut it.start_ns, it.end_ns.as_mut()),
        Event::Allocation(it) => move_all(&mut it.start_ns, it.end_ns.as_mut()),
        Event::Scratch(it) => move_all(&mut it.start_ns, it.end_ns.as_mut()),
        Event::Dispatch(Dispatch { origin, outcome, .. })
        | Event::Copy(MemoryCopy { origin, outcome, .. }) => {
            move_all(&mut origin.enqueue_ns, None);
            if let Some(call) = &mut origin.call {
                move_all(&mut call.start_ns, call.end_ns.as_mut());
            }
            if let Outcome::Timed(time) = outcome {
                move_all(&mut time.start_ns, Some(&mut time.end_ns));
            }
        }
    }
}
