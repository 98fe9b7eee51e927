//! What the listener is told, and what it is asked.

use std::io;

use smallvec::SmallVec;
use wavetap_clock::Interval;

use crate::CodeObject;

/// Words of the listener's own, which travel with a dispatch from its enqueue to its completion.
pub type Note = SmallVec<[u64; 6]>;

#[derive(Clone, Debug, Default)]
pub struct Dispatch {
    /// The listener's own id for the GPU.
    pub agent: u64,
    /// Queues count from 1 in the order in which they were first seen.
    pub queue: u64,
    /// 0 for a kernel that is in no known code object.
    pub kernel: u64,
    pub thread: u32,
    pub private_segment_size: u32,
    pub group_segment_size: u32,
    pub workgroup: [u16; 3],
    /// In work-items.
    pub grid: [u32; 3],
    /// Set on completion, unless the GPU gave no usable ticks.
    pub time: Option<Interval>,
    pub note: Note,
}

/// Whose thread an enqueue is announced on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submitter {
    /// The one that reserved the packet's slot, at its doorbell.
    ThisThread,
    /// Another one: the packet's own thread has not rung for it.
    OtherThread,
}

/// How much the listener wants to know of dispatches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    None,
    /// It may want them at any moment, so the signals of packets in flight must be known.
    Later,
    Now,
}

/// What the runtime says of an agent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AgentFacts {
    pub is_gpu: bool,
    pub name: String,
    pub product_name: String,
    pub node: u32,
    pub pci_domain: u32,
    pub pci_location: u32,
    pub compute_units: u32,
    pub wavefront_size: u32,
    /// The driver's id of the GPU. Older runtimes don't tell.
    pub driver_id: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AgentIdentity {
    pub id: u64,
    pub driver_id: Option<u32>,
}

/// Running totals of what could not be recorded in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub unfinished_dispatches: u64,
    pub untimed_dispatches: u64,
    pub untraced_dispatches: u64,
    pub untraced_queues: u64,
}

/// Only [`completed`](Self::completed) and [`abandoned`](Self::abandoned) are called under a lock.
/// They must not run tool code, block, or call back into this crate.
pub trait Listener: Sync {
    /// Names each of the runtime's agents, in order.
    fn identify(&self, agents: &[AgentFacts]) -> Vec<AgentIdentity>;

    /// Starts a thread for this crate.
    fn spawn(&self, name: &str, body: fn()) -> io::Result<()>;

    /// Called before any of its kernels can be dispatched.
    fn code_object_loaded(&self, object: &'static CodeObject);

    /// Called after its kernels' finished dispatches have been reported.
    fn code_object_unloading(&self, object: &'static CodeObject);

    /// A dispatch is about to reach the GPU. If the answer is yes, exactly one call of
    /// `completed` or `abandoned` will name it.
    fn enqueue(&self, dispatch: &mut Dispatch, submitter: Submitter) -> bool;

    /// The calling thread has handed traced dispatches to the GPU, and may be slowed down here.
    fn pace(&self);

    /// Dispatches that have finished, in order of completion.
    fn completed(&self, dispatches: &mut dyn Iterator<Item = &Dispatch>);

    /// A dispatch whose end will never be known.
    fn abandoned(&self, dispatch: &Dispatch);
}
