//! What a program's waves are doing: [`lanes`] traces one lane through a function, [`diff`] compares
//! two such traces, [`waves`] lists where a running program's waves are, and [`fault`] explains a fault.
//!
//! The GPU is reached only through `wavetap_debug`, and the host's threads through ptrace.

mod code;
pub mod diff;
mod error;
pub mod fault;
mod host;
pub mod lanes;
mod packet;
mod session;
mod wave;
pub mod waves;

pub use code::{Location, SourceLine};
pub use error::Error;
pub use session::{Ending, Supervisor};
pub use wave::WaveName;

/// `count` of `thing`, in the plural where that is due.
fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
