//! The events of a process. All times are nanoseconds of its host's `CLOCK_BOOTTIME`.

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

handles! {
    /// A place in its process's `agents`.
    AgentId
    /// A place in its process's `kernels`.
    KernelId
    /// A place in its process's `functions`.
    FunctionId
    /// A marker's text, for `Process::text`. Equal texts of a process have equal ids, from 0 up.
    TextId
    /// A host call stack, for `Process::stack`. Equal stacks of a process have equal ids, from 0 up.
    StackId
}

/// An enumeration whose numbers are part of the format. A number from a later version reads as the
/// first variant.
macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $first:ident, $($(#[$note:meta])* $variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            #[default]
            $first = 0,
            $($(#[$note])* $variant = $code,)*
        }

        impl $name {
            pub(crate) fn from_code(code: u64) -> Self {
                match code {
                    $($code => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}
pub(crate) use coded;

coded!(Direction { Unknown, HostToHost = 1, HostToDevice = 2, DeviceToHost = 3, DeviceToDevice = 4, });
coded!(
    /// The host's side of a copy.
    HostMemory { Unknown, Pageable = 1, Pinned = 2, }
);
coded!(AllocationAction { Unknown, Allocate = 1, Free = 2, AllocateVirtual = 3, FreeVirtual = 4, });
coded!(ScratchAction { Unknown, Allocate = 1, Free = 2, Reclaim = 3, });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Call(Call),
    Marker(Marker),
    Dispatch(Dispatch),
    Copy(MemoryCopy),
    Allocation(Allocation),
    Scratch(Scratch),
}

impl Event {
    /// What events are ordered by. For GPU work without times, it is the time of the enqueue.
    #[inline]
    pub fn start_ns(&self) -> u64 {
        match self {
            Self::Call(Call { start_ns, .. })
            | Self::Marker(Marker { start_ns, .. })
            | Self::Allocation(Allocation { start_ns, .. })
            | Self::Scratch(Scratch { start_ns, .. }) => *start_ns,
            Self::Dispatch(Dispatch { origin, outcome, .. })
            | Self::Copy(MemoryCopy { origin, outcome, .. }) => {
                outcome.time().map_or(origin.enqueue_ns, |time| time.start_ns)
            }
        }
    }

    /// `None` for what was in flight, and for GPU work without times.
    #[inline]
    pub fn end_ns(&self) -> Option<u64> {
        match self {
            Self::Call(Call { end_ns, .. })
            | Self::Marker(Marker { end_ns, .. })
            | Self::Allocation(Allocation { end_ns, .. })
            | Self::Scratch(Scratch { end_ns, .. }) => *end_ns,
            Self::Dispatch(Dispatch { outcome, .. }) | Self::Copy(MemoryCopy { outcome, .. }) => {
                outcome.time().map(|time| time.end_ns)
            }
        }
    }

    /// Whether the capture has its beginning and not its end.
    #[inline]
    pub fn in_flight(&self) -> bool {
        match self {
            Self::Dispatch(Dispatch { outcome, .. }) | Self::Copy(MemoryCopy { outcome, .. }) => {
                *outcome == Outcome::Unfinished
            }
            _ => self.end_ns().is_none(),
        }
    }
}

/// A call of a runtime's function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Call {
    pub function: FunctionId,
    pub thread: u32,
    pub correlation: u64,
    /// The traced call that this one was made from, or 0.
    pub ancestor: u64,
    pub start_ns: u64,
    /// `None` if it never returned.
    pub end_ns: Option<u64>,
    /// The `hipError_t` of a HIP call that returns one, and otherwise 0.
    pub result: u32,
    /// The HIP stream that it names. The default stream, and none, are 0.
    pub stream: u32,
    /// What a HIP copy, memset or allocation asked for, and otherwise 0.
    pub bytes: u64,
    pub direction: Direction,
    pub host_memory: HostMemory,
    pub stack: Option<StackId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MarkerKind {
    /// An instant: it ends where it starts.
    #[default]
    Mark,
    /// Pushed and popped, so it nests within its thread.
    Nested,
    /// Started and stopped, maybe by two threads. It may overlap any other.
    Free,
}

/// A roctx mark or range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marker {
    pub kind: MarkerKind,
    pub text: TextId,
    pub thread: u32,
    pub correlation: u64,
    pub start_ns: u64,
    /// `None` if the range was never closed.
    pub end_ns: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuTime {
    pub start_ns: u64,
    pub end_ns: u64,
    /// How far either time may be from the truth.
    pub error_ns: u64,
}

/// What became of work that was given to a GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// It was never seen to finish.
    #[default]
    Unfinished,
    /// It finished, but the GPU gave no times.
    Untimed,
    Timed(GpuTime),
}

impl Outcome {
    pub fn time(self) -> Option<GpuTime> {
        match self {
            Self::Timed(time) => Some(time),
            Self::Unfinished | Self::Untimed => None,
        }
    }
}

/// Where GPU work came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub thread: u32,
    pub correlation: u64,
    /// Its HIP stream. The default stream, and none, are 0.
    pub stream: u32,
    /// Never later than the work's start.
    pub enqueue_ns: u64,
    /// The call with the same correlation id, if it was traced. The reader joins it.
    pub call: Option<Call>,
    /// The innermost nested range that was open on the thread. The reader joins it.
    pub range: Option<RangeRef>,
}

/// Names a nested range that came earlier among the events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RangeRef {
    pub text: TextId,
    pub correlation: u64,
}

/// One run of a kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dispatch {
    pub id: u64,
    pub kernel: KernelId,
    pub agent: AgentId,
    pub queue: u64,
    pub origin: Origin,
    pub outcome: Outcome,
    /// In work-items.
    pub grid: [u32; 3],
    pub workgroup: [u32; 3],
    pub private_segment_bytes: u32,
    pub group_segment_bytes: u32,
}

/// A copy by a DMA engine. One that HIP makes with a kernel is a dispatch, whose call has its direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryCopy {
    pub direction: Direction,
    pub source: AgentId,
    pub destination: AgentId,
    pub bytes: u64,
    pub origin: Origin,
    pub outcome: Outcome,
}

/// Memory taken from HSA, or given back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    pub action: AllocationAction,
    pub agent: Option<AgentId>,
    pub thread: u32,
    pub correlation: u64,
    pub address: u64,
    pub bytes: u64,
    pub start_ns: u64,
    pub end_ns: Option<u64>,
}

/// A change in the memory that a queue's kernels spill to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scratch {
    pub action: ScratchAction,
    pub agent: AgentId,
    pub queue: u64,
    pub thread: u32,
    pub correlation: u64,
    pub flags: u32,
    pub bytes: u64,
    pub start_ns: u64,
    pub end_ns: Option<u64>,
}
