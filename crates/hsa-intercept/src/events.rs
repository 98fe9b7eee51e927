//! What the listener is told, and what it is asked.

use std::io;

use wavetap_clock::{Interval, Sample};

use crate::CodeObject;

/// Words of the listener's own, which travel with a job from its enqueue to its completion.
/// They are those of an earlier job until the listener writes them.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Note {
    pub words: [u64; 4],
    /// The rows after the first are in `more`.
    pub row_count: usize,
    pub first_row: [u64; 3],
    pub more: Vec<[u64; 3]>,
}

/// Something that the program has given to the GPU.
#[derive(Clone, Debug, Default)]
pub struct Job {
    pub work: Work,
    pub thread: u32,
    /// No later than the job reaches the GPU. A listener that takes long may read the clock again.
    pub enqueue_ns: u64,
    /// Set on completion, unless the GPU gave no usable ticks.
    pub time: Option<Interval>,
    pub note: Note,
    /// Set along with `time`.
    pub timing: Timing,
}

/// What a job's time was made from, which is enough to make it again from a better fit.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub start_tick: u64,
    pub end_tick: u64,
    /// When it was seen to be finished.
    pub seen_ns: u64,
    /// The listener's id of the agent whose counter gave the ticks.
    pub counter: u64,
    /// It is a copy, or follows a packet that is no dispatch, so it may have waited for a signal.
    pub may_have_waited: bool,
    /// Work elsewhere may have waited for its end, and for no later dispatch of its queue.
    pub may_be_awaited: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    Dispatch(Dispatch),
    Copy(MemoryCopy),
}

impl Default for Work {
    fn default() -> Self {
        Self::Dispatch(Dispatch::default())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Dispatch {
    /// The listener's own id for the GPU.
    pub agent: u64,
    /// Queues count from 1 in the order in which they were first seen.
    pub queue: u64,
    /// 0 for a kernel that is in no known code object.
    pub kernel: u64,
    pub private_segment_size: u32,
    pub group_segment_size: u32,
    pub workgroup: [u16; 3],
    /// In work-items.
    pub grid: [u32; 3],
    /// The packet's last reserved word, in which HIP names the call that it stems from.
    pub mark: u64,
}

/// One of the runtime's asynchronous copies. Agents are the listener's own ids.
#[derive(Clone, Copy, Debug)]
pub struct MemoryCopy {
    pub source: u64,
    pub target: u64,
    pub source_agent: u64,
    pub target_agent: u64,
    pub bytes: u64,
    pub from_gpu: bool,
    pub to_gpu: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScratchAction {
    Allocate,
    Free,
    Reclaim,
}

/// The runtime begins or ends a change to a queue's scratch memory. Both come on one thread.
#[derive(Clone, Copy, Debug)]
pub struct Scratch {
    pub action: ScratchAction,
    pub begins: bool,
    /// As `hsa_amd_tool_event_kind_t`.
    pub kind: u32,
    pub agent: u64,
    /// 0 for a queue of the runtime's own.
    pub queue: u64,
    pub flags: u32,
    /// The index of the packet that needs an allocation. Its end also gives the bytes and wave slots.
    pub details: [u64; 3],
}

/// Whose thread an enqueue is announced on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submitter {
    /// The one that reserved the packet's slot, at its doorbell.
    ThisThread,
    /// Another one: the packet's own thread has not rung for it.
    OtherThread,
}

/// How much the listener wants to know of dispatches, or of copies.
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

/// Running totals of what could not be recorded in full. Copies count as dispatches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub unfinished_dispatches: u64,
    pub untimed_dispatches: u64,
    pub untraced_dispatches: u64,
    pub untraced_queues: u64,
}

/// Only [`completed`](Self::completed), [`abandoned`](Self::abandoned) and [`sampled`](Self::sampled) are
/// called under a lock. They must not run tool code, block, or call back into this crate.
pub trait Listener: Sync {
    /// Names each of the runtime's agents, in order.
    fn identify(&self, agents: &[AgentFacts]) -> Vec<AgentIdentity>;

    /// Starts a thread for this crate.
    fn spawn(&self, name: &str, body: fn()) -> io::Result<()>;

    /// Called before any of its kernels can be dispatched.
    fn code_object_loaded(&self, object: &'static CodeObject);

    /// Called after its kernels' finished dispatches have been reported.
    fn code_object_unloading(&self, object: &'static CodeObject);

    /// A job is about to reach the GPU. If the answer is yes, exactly one call of
    /// `completed` or `abandoned` will name it.
    fn enqueue(&self, job: &mut Job, submitter: Submitter) -> bool;

    /// The calling thread has handed traced jobs to the GPU, and may be slowed down here.
    fn pace(&self);

    /// Jobs that have finished, in order of completion.
    fn completed(&self, jobs: &mut dyn Iterator<Item = &Job>);

    /// A job whose end will never be known.
    fn abandoned(&self, job: &Job);

    /// The runtime has refused a job. `abandoned` follows.
    fn refused(&self, job: &Job);

    fn scratch(&self, event: &Scratch);

    /// A reading of an agent's counter that is worth keeping for a refit.
    fn sampled(&self, agent: u64, nominal_hz: Option<u64>, sample: Sample);

    /// So many more dispatches and queues have been counted as untraced. It must not call the runtime.
    fn untraced(&self, dispatches: u64, queues: u64);
}
