//! A Perfetto trace, with a track for each thread, stream and queue.

mod gpu;
mod host;
mod lanes;
mod packets;
mod ranges;
mod wire;

use std::collections::{HashMap, HashSet};

use wavetap_trace::{Call, Event, MarkerKind, StackId};

use self::gpu::Gpus;
use self::host::Host;
use self::packets::{Category, Key, NameId, Packets, Slice, Track};
use crate::error::Result;
use crate::files::Files;
use crate::source::{self, Job, Name, Source};
use crate::{Domain, Note, Output, Stacks, kinds, names};

pub fn write(job: &Job, output: &Output, files: &mut Files) -> Result {
    let mut packets = Packets::new(files.create(output.path("results.pftrace"))?);
    let mut ids = Ids::default();
    let mut first_ns = None;
    for &index in &output.processes {
        let source = job.source(index)?;
        first_ns.get_or_insert(source.start_ns());
        draw(&mut Canvas::new(&mut packets, &source, &mut ids))?;
    }
    add_notes(&mut packets, None, first_ns.unwrap_or(0), &job.notes);
    packets.finish()
}

fn draw(canvas: &mut Canvas) -> Result {
    let source = canvas.source;
    let (mut host, mut gpus) = (Host::new(canvas), Gpus::default());
    source.each(|event, kind| {
        match (event, source::gpu_work(event)) {
            (_, Some(work)) => {
                let flow = host.arrow(canvas, work.0);
                gpus.add(canvas, event, kind, work, flow);
            }
            (Event::Allocation(_) | Event::Scratch(_), _) => host.add_memory(canvas, event, kind),
            (Event::Marker(marker), _) if marker.kind == MarkerKind::Nested => {
                gpus.ranges.push(marker);
                host.add(canvas, event, kind);
            }
            _ => host.add(canvas, event, kind),
        }
        canvas.packets.file.drain_if_full()
    })?;
    gpus.finish(canvas);
    add_notes(canvas.packets, Some(canvas.process), source.end_ns(), &source.notes());
    add_notes(canvas.packets, Some(canvas.process), source.start_ns(), clock_shift(source).as_slice());
    host.finish(canvas)
}

/// The other formats have this in their table of processes.
fn clock_shift(source: &Source) -> Option<Note> {
    let description = match source.shift_error_ns {
        Some(0) if source.shift_ns == 0 => return None,
        Some(error_ns) => {
            format!("times are shifted by {} ± {error_ns} ns onto the first host's clock", source.shift_ns)
        }
        None => "times could not be put on the first host's clock, for want of an anchor".to_owned(),
    };
    Some(Note { kind: "clock_shift", count: 1, description })
}

fn add_notes(packets: &mut Packets, parent: Option<Track>, start_ns: u64, notes: &[Note]) {
    for note in notes {
        let (track, name) =
            (packets.track(parent, &format!("Note: {}", note.kind)), packets.name(&note.description));
        let slice = Slice { track, category: Category::Note, name, start_ns, end_ns: None };
        packets.slice(slice, |details| _ = details.text(Key::Kind, note.kind).number(Key::Count, note.count));
    }
}

/// Perfetto takes equal ids for one process or thread, and two hosts may well use the same.
#[derive(Default)]
struct Ids {
    taken: HashSet<u32>,
    spares: u32,
}

impl Ids {
    /// Above any that Linux gives.
    const FIRST_SPARE: u32 = 10_000_000;

    fn claim(&mut self, id: u32) -> u32 {
        if (1..Self::FIRST_SPARE).contains(&id) && self.taken.insert(id) {
            return id;
        }
        self.spares += 1;
        Self::FIRST_SPARE + self.spares
    }
}

/// The trace, while one process is drawn on it.
struct Canvas<'c> {
    packets: &'c mut Packets,
    source: &'c Source<'c>,
    process: Track,
    shows_markers: bool,
    ids: &'c mut Ids,
    pid: u32,
    shown_functions: Vec<bool>,
    functions: Vec<NameId>,
    kernels: Vec<NameId>,
    texts: Vec<NameId>,
    stacks: Stacks<'c>,
    stack_texts: Vec<NameId>,
    operations: HashMap<Name, NameId>,
}

impl<'c> Canvas<'c> {
    fn new(packets: &'c mut Packets, source: &'c Source, ids: &'c mut Ids) -> Self {
        let (process, domains) = (source.process, &source.options.domains);
        let identity = &process.identity;
        let rank = identity.rank.map(|rank| format!("rank {rank}, ")).unwrap_or_default();
        let name =
            format!("{} ({rank}{}, pid {})", names::text(identity.program()), identity.host, source.pid);
        let pid = ids.claim(source.pid);
        let is_shown = |table| kinds::of_table(table).domain.is_none_or(|domain| domains.contains(&domain));
        Self {
            process: packets.process(pid, &name),
            shows_markers: domains.contains(&Domain::Marker),
            shown_functions: process.functions().iter().map(|function| is_shown(function.domain)).collect(),
            functions: vec![NameId::default(); process.functions().len()],
            kernels: vec![NameId::default(); process.kernels().len()],
            texts: vec![NameId::default(); process.text_count()],
            stacks: Stacks::new(process),
            stack_texts: vec![NameId::default(); process.stack_count()],
            operations: HashMap::new(),
            packets,
            source,
            ids,
            pid,
        }
    }

    fn stack(&mut self, stack: StackId) -> NameId {
        let id = &mut self.stack_texts[stack.index()];
        if *id == NameId::default() {
            *id = self.packets.value(&self.stacks.text(stack));
        }
        *id
    }

    fn shows(&self, call: &Call) -> bool {
        self.shown_functions[call.function.index()]
    }

    /// What has no end is drawn up to the last that is known of its process.
    #[inline]
    fn extent(&self, event: &Event) -> (u64, u64) {
        let start_ns = event.start_ns();
        (start_ns, event.end_ns().unwrap_or_else(|| self.source.end_ns()).max(start_ns))
    }

    #[inline]
    fn name(&mut self, name: Name) -> NameId {
        let id = match name {
            Name::Function(id) => &mut self.functions[id.index()],
            Name::Kernel(id) => &mut self.kernels[id.index()],
            Name::Text(id) => &mut self.texts[id.index()],
            Name::Operation(..) => self.operations.entry(name).or_default(),
        };
        if *id == NameId::default() {
            *id = self.packets.name(&self.source.spell(name));
        }
        *id
    }

    fn thread(&mut self, id: u32) -> Track {
        let tid = if id == self.source.pid { self.pid } else { self.ids.claim(id) };
        let name = self.source.thread_name(id).unwrap_or("thread".into());
        let name = if tid == id { name } else { format!("{name} (tid {id})").into() };
        self.packets.thread(self.pid, tid, &name)
    }
}
