//! Which kernel a dispatch runs, and how long the settings make it last.
//!
//! Its waves are [`compute`](super::compute)'s. When kernels don't execute, the runtimes' own copy
//! and fill kernels are imitated here.

mod blit;
mod symbols;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use wavetap_preload::time::now_ns;
use wavetap_vgpu_settings::Settings;

use self::blit::Blit;
use super::memory::{Fault, Memory};
use super::packet::Packet;
use crate::gpu::Gpu;
use crate::random;

pub const ARGUMENTS: &str = "the kernel's argument block";

/// The symbol of a kernel's descriptor.
pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug)]
pub struct Dispatch<'a> {
    pub packet: &'a Packet,
    pub queue: u64,
    pub index: u64,
    pub start_ns: u64,
}

/// A dispatch that has started.
#[derive(Debug)]
pub struct Run {
    end_ns: u64,
    /// A rendezvous, and how many arrivals it needs before this dispatch may end.
    awaits: Option<(usize, u64)>,
}

impl Run {
    /// Its waves took until then.
    pub fn last_until(&mut self, end_ns: u64) {
        self.end_ns = self.end_ns.max(end_ns);
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Running,
    /// Its work is done, and it completes at this host time.
    EndsAt(u64),
}

#[derive(Debug)]
struct Kernel {
    name: Option<Name>,
    blit: Option<Blit>,
    duration_ns: u64,
    rendezvous: Option<usize>,
    stuck_rule: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Rendezvous {
    arrivals: u64,
    last_arrival_ns: u64,
    /// When the latest group became complete.
    released_ns: u64,
}

/// By kernel object.
type Known = BTreeMap<(u64, Gpu), Kernel>;

#[derive(Debug)]
pub struct Kernels {
    settings: &'static Settings,
    known: Known,
    rendezvous: Vec<Rendezvous>,
    /// The launches that each rule for stuck queues has counted.
    launches: Vec<u64>,
}

impl Kernels {
    pub fn new(settings: &'static Settings) -> Self {
        Self {
            settings,
            known: BTreeMap::new(),
            rendezvous: vec![Rendezvous::default(); settings.rendezvous.len()],
            launches: vec![0; settings.stuck.len()],
        }
    }

    /// The code at these addresses may have changed. Says whether a known kernel was there.
    pub fn forget_code(&mut self, addresses: Range<u64>) -> bool {
        let known = self.known.len();
        self.known.retain(|(object, _), _| !addresses.contains(object));
        self.known.len() < known
    }

    /// Counts a launch, and says whether it is one that never starts.
    pub fn sticks(&mut self, packet: &Packet, memory: Memory<'_>) -> Result<bool, Fault> {
        if self.launches.is_empty() {
            return Ok(false);
        }
        Ok(Kernel::find(&mut self.known, packet, memory, self.settings)?.stuck_rule.is_some_and(|rule| {
            self.launches[rule] += 1;
            self.launches[rule] == self.settings.stuck[rule].value
        }))
    }

    pub fn launch(
        &mut self,
        dispatch: Dispatch<'_>,
        memory: Memory<'_>,
    ) -> Result<(Option<Name>, Run), Fault> {
        let Dispatch { packet, queue, index, start_ns } = dispatch;
        let kernel = Kernel::find(&mut self.known, packet, memory, self.settings)?;
        // A kernel that takes no arguments may be given none.
        if packet.kernarg() != 0 {
            memory.span(packet.kernarg(), ARGUMENTS)?.load32(0)?;
        }

        let mut end_ns = start_ns + kernel.duration_ns;
        if !packet.has_barrier_bit() {
            end_ns += random::below(
                kernel.duration_ns / 2 + self.settings.reorder_ns,
                self.settings.seed,
                [queue, index],
            );
        }
        if let Some(blit) = kernel.blit {
            blit.imitate(packet, memory)?;
            end_ns = end_ns.max(now_ns());
        }
        let awaits = kernel
            .rendezvous
            .map(|rule| (rule, self.rendezvous[rule].arrive(start_ns, self.settings.rendezvous[rule].value)));
        Ok((kernel.name.clone(), Run { end_ns, awaits }))
    }

    /// It is called, once the dispatch's waves have ended, until its end is known.
    pub fn progress(&self, run: &Run) -> Progress {
        match run.awaits.map(|(rule, needed)| (self.rendezvous[rule], needed)) {
            None => Progress::EndsAt(run.end_ns),
            Some((group, needed)) if group.arrivals >= needed => {
                Progress::EndsAt(run.end_ns.max(group.released_ns))
            }
            Some(_) => Progress::Running,
        }
    }
}

impl Kernel {
    fn find<'a>(
        known: &'a mut Known,
        packet: &Packet,
        memory: Memory<'_>,
        settings: &Settings,
    ) -> Result<&'a Self, Fault> {
        Ok(match known.entry((packet.kernel_object(), memory.gpu)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Self::identify(packet.kernel_object(), memory, settings)?),
        })
    }

    fn identify(object: u64, memory: Memory<'_>, settings: &Settings) -> Result<Self, Fault> {
        let symbol = symbols::find(object, memory)?;
        let name = symbol.as_ref().map_or("", |symbol| &symbol.name);
        Ok(Self {
            blit: Blit::recognise(symbol.as_ref()).filter(|_| settings.no_execute),
            duration_ns: settings.duration_of(name),
            rendezvous: settings.rendezvous_of(name),
            stuck_rule: settings.stuck_rule_of(name),
            name: symbol.map(|symbol| symbol.name),
        })
    }
}

impl Rendezvous {
    /// Returns the number of arrivals at which the newcomer's group is complete.
    fn arrive(&mut self, start_ns: u64, group_size: u64) -> u64 {
        self.arrivals += 1;
        self.last_arrival_ns = self.last_arrival_ns.max(start_ns);
        let needed = self.arrivals.next_multiple_of(group_size);
        if needed == self.arrivals {
            self.released_ns = self.last_arrival_ns;
        }
        needed
    }
}
