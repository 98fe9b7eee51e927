//! Stops, inspects and steps the waves of another process, through KFD's debug interface.
//!
//! The caller must be the process's ptrace tracer, or the process itself. The process may exit at any
//! moment: its lists are then empty, settings succeed, and its ids become unknown.
//!
//! ```no_run
//! use wavetap_debug::{Process, Register};
//!
//! # fn main() -> wavetap_debug::Result<()> {
//! # let pid = 1;
//! let mut process = Process::attach(pid, ())?;
//! // Queues stay suspended from their first use on, so no wave ends while we look.
//! process.set_forward_progress(false)?;
//! for wave in process.waves()? {
//!     process.stop(wave)?;
//!     println!("{wave:?} is at {:#x}", process.register(wave, Register::Pc)?);
//! }
//! // This lets them all run again.
//! process.detach()
//! # }
//! ```

mod driver;
mod error;
pub mod gfx90a;
mod host;
mod id;
mod process;
mod target;
#[cfg(test)]
mod tests;

pub use error::{Error, Object, Result};
pub use gfx90a::{AddressClass, AddressSpace, Flow, Register, RegisterClass, Scope};
pub use host::{Host, Level};
pub use id::{
    AgentId, BreakpointId, CodeObjectId, DispatchId, DisplacedStepId, EventId, QueueId, WatchpointId, WaveId,
    WorkgroupId,
};
pub use process::Process;
pub use process::agents::{Agent, Violation};
pub use process::code_objects::{BreakpointAction, CodeObject};
pub use process::dispatches::{Dispatch, Workgroup};
pub use process::events::Event;
pub use process::memory::{Address, CodeBreakpoint};
pub use process::queues::{Queue, QueueKind};
pub use process::runtime::RuntimeState;
pub use process::watchpoints::{WatchKind, WatchSharing, Watchpoint};
pub use process::waves::{Exceptions, StopReasons, Wave, WaveState};
