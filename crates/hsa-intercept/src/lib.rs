//! Watches the HSA runtime: its queues, copies, signals and code objects. It knows no tool; all
//! that it sees goes to one [`Listener`].
//!
//! The way of a dispatch:
//!
//! 1. The program reserves a slot. The queue's real write index stays where it is (`queue`).
//! 2. At the doorbell the packet is read, gets a signal if it has none (`submit`, `follow`), and is
//!    published.
//! 3. A wait, a flush or the timer finds it finished, turns its ticks into host time and tells the
//!    listener (`harvest`).

mod agents;
mod aql;
mod code_object;
mod copy;
mod events;
mod flight;
mod follow;
mod gpu_clock;
mod harvest;
mod hooks;
mod mailbox;

mod queue;
mod queues;
mod runtime;
mod session;
mod signal;
mod submit;
mod table;
mod timer;
mod watch;

pub use agents::owner_of_pool;
pub use code_object::{CodeObject, Kernel, Storage, code_objects};
pub use events::{
    AgentFacts, AgentIdentity, Dispatch, Interest, Job, Listener, Losses, MemoryCopy, Note, Scratch,
    ScratchAction, Submitter, Timing, Work,
};
pub use harvest::{drain, harvest, harvest_for_flush, timestamp_error_ns, write_off};
pub use runtime::runtime_version;
pub use session::{
    Attached, attach, is_attached, is_forked_child, losses, set_interest, set_listener, start_harvesting,
};
pub use table::{
    ApiTable, Part, Search, before_old_runtime_starts, runtime_is_constructed, runtime_needs_variable, search,
};
pub use wavetap_clock::{Interval, Sample};
