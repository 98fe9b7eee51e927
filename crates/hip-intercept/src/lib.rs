//! HIP as it is found in a process, and its calls as its own callback tells of them, translated to
//! the SDK's ids and layouts. This crate knows no tool.

mod callback;
mod calls;
mod image;
mod inner;
mod library;
mod workers;

pub use callback::{Callback, Needs};
pub use calls::{InTable, enter_table};
pub use image::Import;
pub use library::Hip;
use wavetap_calls::{Api, Data};
pub use workers::{on_worker_thread, replays_packets, uses_worker_threads};

/// A piece of work that a call puts on a stream. A fill counts as a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Kernel,
    Copy,
}

/// It is called on HIP's threads and the program's, and never under a lock of this crate.
pub trait Listener: Sync {
    /// HIP has started, and is about to serve a call.
    fn runs(&self);

    /// From this call on, HIP may crash while it has a callback. It may come more than once.
    fn callback_is_unsafe(&self);

    /// A thread has one call at a time. The data lasts until [`exit`](Self::exit), and never has a result.
    fn enter(&self, api: Api, operation: u32, data: Data);

    fn exit(&self, api: Api, operation: u32, data: Data);

    /// A number for the call that this thread begins. HIP keeps it with each of the call's commands,
    /// and writes it into their dispatch packets.
    fn ticket(&self) -> u64;

    /// The call that this thread is in has made a command.
    fn command_made(&self, command: Command);

    fn command_done(&self, command: Command, ticket: u64);
}
