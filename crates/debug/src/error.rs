//! Why a call failed.

use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// `/dev/kfd` could not be opened.
    NoDriver(io::Error),
    /// The driver's interface, as major and minor version, has no debug call that we know.
    DriverVersion(u32, u32),
    /// Another debugger has the process.
    AlreadyDebugged,
    /// The caller is neither the process's ptrace tracer nor the process itself.
    NotTracer,
    /// A system call failed for a reason that has no variant of its own.
    System {
        action: &'static str,
        source: io::Error,
    },
    Exited,
    /// What the GPU saved of a queue's waves does not add up.
    Corrupt(&'static str),
    /// The GPU lacks the named feature.
    NotSupported(&'static str),
    /// The named kind of object is gone, or never existed.
    Unknown(Object),
    WaveStopped,
    WaveNotStopped,
    StopOutstanding,
    /// The wave's stop event isn't processed yet.
    WaveNotResumable,
    DisplacedStepActive,
    /// A wave in a displaced step can only be stepped.
    DisplacedStepNeedsSingleStep,
    /// The displaced step is another wave's.
    ForeignDisplacedStep,
    NoDisplacedStepBuffer,
    IllegalInstruction,
    EmptyWatchpoint,
    NoWatchpointSlot,
    /// The wave's kernel was not given the register.
    RegisterAbsent,
    /// The bytes asked for lie outside the register.
    RegisterRange,
    /// The address means nothing without a wave.
    WaveNeeded,
    /// The lane is missing or above 63.
    InvalidLane,
    /// No memory is at this address.
    MemoryAccess(u64),
    /// The other address space doesn't reach that location.
    NoConversion,
    Frozen,
    AlreadyFrozen,
    NotFrozen,
    /// Freezing needs both forward progress and wave creation to be stopped.
    CannotFreeze,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Agent,
    Breakpoint,
    CodeObject,
    Dispatch,
    DisplacedStep,
    Event,
    Queue,
    Watchpoint,
    Wave,
    Workgroup,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoDriver(source) => return write!(f, "cannot open /dev/kfd: {source}"),
            Self::DriverVersion(major, minor) => {
                return write!(f, "debugging needs KFD 1.13 or a later 1.x, and this is {major}.{minor}");
            }
            Self::System { action, source } => return write!(f, "cannot {action}: {source}"),
            Self::Corrupt(what) => return write!(f, "a queue's saved waves are corrupt: {what}"),
            Self::NotSupported(feature) => return write!(f, "the GPU does not support {feature}"),
            Self::Unknown(object) => return write!(f, "the {object:?} id names nothing that still exists"),
            Self::MemoryAccess(address) => return write!(f, "no memory is at {address:#x}"),
            Self::AlreadyDebugged => "another debugger has the process's GPUs",
            Self::NotTracer => "the process must be traced with ptrace first",
            Self::Exited => "the process has exited",
            Self::WaveStopped => "the wave is stopped already",
            Self::WaveNotStopped => "the wave is not stopped",
            Self::StopOutstanding => "the wave was asked to stop already",
            Self::WaveNotResumable => "the wave's stop event is not processed yet",
            Self::DisplacedStepActive => "the wave is in a displaced step",
            Self::DisplacedStepNeedsSingleStep => "a wave in a displaced step can only be stepped",
            Self::ForeignDisplacedStep => "the displaced step is not this wave's",
            Self::NoDisplacedStepBuffer => "the queue has no room for another displaced instruction",
            Self::IllegalInstruction => "the bytes are no instruction that can be used here",
            Self::EmptyWatchpoint => "a watchpoint needs at least one byte",
            Self::NoWatchpointSlot => "every watchpoint slot is taken",
            Self::RegisterAbsent => "the wave does not have this register",
            Self::RegisterRange => "the bytes lie outside the register",
            Self::WaveNeeded => "the address needs a wave",
            Self::InvalidLane => "the address needs a lane from 0 to 63",
            Self::NoConversion => "the other address space does not reach this location",
            Self::Frozen => "the process is frozen",
            Self::AlreadyFrozen => "the process is frozen already",
            Self::NotFrozen => "the process is not frozen",
            Self::CannotFreeze => "forward progress and wave creation must be stopped first",
        })
    }
}

impl std::error::Error for Error {}
