//! A process, and the things that its events refer to. Names are the program's bytes, in no
//! particular encoding.

use std::ops::AddAssign;

use super::event::coded;

/// Who a process is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub pid: u32,
    pub parent: u32,
    pub host: String,
    /// The kernel's random name for this boot of the host. Host names repeat, and containers have their own.
    pub boot_id: Option<u128>,
    /// The version of the wavetap that recorded it.
    pub recorder: String,
    /// Its MPI or Slurm rank.
    pub rank: Option<u32>,
    /// How many ranks its job has.
    pub ranks: Option<u32>,
    pub command: Vec<Vec<u8>>,
    /// When its capture began.
    pub start_ns: u64,
}

/// One boot of one host. Processes that have the same share a clock.
pub type Boot<'a> = (&'a str, Option<u128>);

impl Identity {
    pub fn boot(&self) -> Boot<'_> {
        (&self.host, self.boot_id)
    }

    /// The last part of the program's path.
    pub fn program(&self) -> &[u8] {
        self.command.first().and_then(|path| path.rsplit(|&byte| byte == b'/').next()).unwrap_or_default()
    }
}

/// One moment on both of a host's clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Anchor {
    pub boottime_ns: u64,
    pub realtime_ns: u64,
    pub error_ns: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// It was still being recorded when the capture was opened.
    Running,
    /// Its recording was closed in order, as at `exit`.
    Finished,
    /// A signal, `_exit` or `exec` ended it.
    #[default]
    Abrupt,
}

/// What a process's parent was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Code(u8),
    Signal(u8),
}

/// What a process's capture lacks. Unfinished and untimed work is not here: it has its events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    /// Passed to the GPU without a record.
    pub untraced_dispatches: u64,
    /// Queues whose packets can't be seen.
    pub untraced_queues: u64,
    /// Events that came once the file could grow no more.
    pub unwritten_events: u64,
    /// Events that the flight recorder wrote over.
    pub overwritten_events: u64,
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        self.untraced_dispatches = self.untraced_dispatches.saturating_add(other.untraced_dispatches);
        self.untraced_queues = self.untraced_queues.saturating_add(other.untraced_queues);
        self.unwritten_events = self.unwritten_events.saturating_add(other.unwritten_events);
        self.overwritten_events = self.overwritten_events.saturating_add(other.overwritten_events);
    }
}

/// How many events a process has. Each total includes those that are unfinished or untimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub calls: u64,
    pub markers: u64,
    pub dispatches: u64,
    pub copies: u64,
    pub allocations: u64,
    pub scratch: u64,
    pub unfinished_calls: u64,
    pub unfinished_dispatches: u64,
    pub unfinished_copies: u64,
    pub untimed_dispatches: u64,
    pub untimed_copies: u64,
}

impl Counts {
    pub fn events(&self) -> u64 {
        self.calls + self.markers + self.dispatches + self.copies + self.allocations + self.scratch
    }
}

coded!(AgentKind { Unknown, Cpu = 1, Gpu = 2, });

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agent {
    /// The SDK's handle.
    pub handle: u64,
    pub kind: AgentKind,
    /// Its node in the kernel driver's topology.
    pub node: u32,
    pub logical_node: u32,
    /// Its number among the agents of its kind.
    pub index: u32,
    /// What `hipSetDevice` calls it, if HIP may use it.
    pub hip_device: Option<u32>,
    pub name: String,
    pub vendor_name: String,
    pub product_name: String,
    pub model_name: String,
    /// The numbers of `rocprofiler_agent_v0_t`, under its fields' names; `grid_max_dim_x` and so on
    /// for its dimensions.
    pub properties: Vec<(String, u64)>,
}

impl Agent {
    pub fn property(&self, name: &str) -> Option<u64> {
        self.properties.iter().find(|property| property.0 == name).map(|property| property.1)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thread {
    pub id: u32,
    /// From roctx, or else from the system when the thread was first recorded.
    pub name: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodeObject {
    pub id: u64,
    /// Its agent's `handle`.
    pub agent_handle: u64,
    pub uri: Vec<u8>,
    pub load_base: u64,
    pub load_size: u64,
    pub load_delta: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kernel {
    /// The SDK's id. One symbol has another on each GPU.
    pub id: u64,
    pub code_object: u64,
    /// The symbol as the code object has it, mangled and ending in `.kd`. Empty if it is unknown.
    pub name: Vec<u8>,
    pub object: u64,
    pub kernarg_segment_bytes: u32,
    pub kernarg_alignment: u32,
    pub group_segment_bytes: u32,
    pub private_segment_bytes: u32,
    pub sgprs: u32,
    pub vgprs: u32,
    pub accum_vgprs: u32,
}

coded!(
    /// The table that a function is in.
    Domain {
        Unknown,
        HipRuntime = 1,
        HipCompiler = 2,
        HsaCore = 3,
        HsaAmdExt = 4,
        HsaImageExt = 5,
        HsaFinalizeExt = 6,
        /// `roctxProfilerPause` and `roctxProfilerResume`.
        MarkerControl = 7,
        MarkerName = 8,
        Rccl = 9,
        RocDecode = 10,
        RocJpeg = 11,
    }
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    pub domain: Domain,
    /// The SDK's number for it within its domain.
    pub operation: u32,
    pub name: String,
}

/// Host code that was mapped into the process, for naming the addresses of a stack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub path: Vec<u8>,
    pub start: u64,
    pub end: u64,
    /// What was added to the file's own addresses.
    pub bias: u64,
    pub build_id: Vec<u8>,
}

coded!(
    /// What roctx can give a name to, beside a thread.
    Named { Unknown, Stream = 1, HipDevice = 2, Agent = 3, }
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub of: Named,
    /// The stream's number, the HIP device's number or the agent's handle.
    pub id: u64,
    pub name: Vec<u8>,
}
