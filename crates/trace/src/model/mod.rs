//! What a capture says, as its readers see it.

mod event;
mod process;

pub use event::*;
pub use process::*;
