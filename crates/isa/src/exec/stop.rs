//! Why a wave stopped running.

use std::fmt;

/// Unless a variant says otherwise, the instruction is done and `pc` is past it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The wave is over.
    End,
    /// It waits for the rest of its workgroup.
    Barrier,
    /// It ran as many instructions as it was allowed to.
    Budget,
    /// It polls for something, so others should run. The pause that it asked for is in GPU cycles.
    Sleep { cycles: u32 },
    /// `s_sendmsg`, whose payload is in `m0`.
    Message { id: u16 },
    /// STATUS.HALT is set outside the trap handler. The wave does nothing until that is cleared.
    Halt,
    /// `s_trap`. `pc` is that of the instruction itself.
    Trap { id: u8 },
    /// MODE.DEBUG is set, and one instruction has run.
    SingleStep,
    /// The instruction touched a watched address. TRAPSTS has the watch's bit.
    Watch,
    /// An operation on one of the 64 counters that a dispatch's workgroups share.
    Gws { operation: Gws, resource: u8, value: u32 },
    /// `pc` is that of the instruction, and TRAPSTS has the cause. No other register has changed, but
    /// lanes before the faulting one may have written memory.
    Fault(Box<Fault>),
}

/// An operation of the global wave sync unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gws {
    /// Sets the counter to the value.
    Init,
    /// Waits until value + 1 waves have arrived.
    Barrier,
    /// Adds one to the semaphore.
    Signal,
    /// Adds the value to the semaphore.
    SignalMany,
    /// Waits until it can take one from the semaphore.
    Wait,
    /// Lets every waiting wave go.
    ReleaseAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Fetch,
    Read,
    Write,
    Atomic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The GPU has no memory at the address.
    Unmapped(Access),
    ReadOnly,
    /// The address is outside the GPU's address space, or beyond the LDS or scratch that it names.
    Aperture(Access),
    /// An atomic operation's address isn't a multiple of its size.
    Misaligned,
    /// The words are no instruction, or none that this wave may run.
    Illegal,
    /// The hardware has the instruction, but the interpreter doesn't.
    Unimplemented,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The address that was accessed, or `pc` if none was.
    pub address: u64,
    /// The lowest lane that faulted, for a vector access.
    pub lane: Option<u8>,
    pub pc: u64,
    /// The instruction as it is printed; empty if it couldn't be fetched.
    pub instruction: String,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Access::Fetch => "instruction fetch",
            Access::Read => "read",
            Access::Write => "write",
            Access::Atomic => "atomic access",
        })
    }
}

/// Leaves out `pc`, which the device can put in terms of a kernel.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = self.address;
        match self.kind {
            FaultKind::Unmapped(access) => write!(f, "{access} at unmapped address {address:#x}"),
            FaultKind::ReadOnly => write!(f, "write to read-only address {address:#x}"),
            FaultKind::Aperture(access) => write!(f, "{access} at out-of-range address {address:#x}"),
            FaultKind::Misaligned => write!(f, "atomic access at misaligned address {address:#x}"),
            FaultKind::Illegal => write!(f, "illegal instruction"),
            FaultKind::Unimplemented => write!(f, "unimplemented instruction"),
        }?;
        if let Some(lane) = self.lane {
            write!(f, " by lane {lane}")?;
        }
        if !self.instruction.is_empty() {
            write!(f, " in `{}`", self.instruction)?;
        }
        Ok(())
    }
}
