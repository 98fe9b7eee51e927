//! What the capture tool writes inside a traced process, and the command reads.
//!
//! The format is private to one build of wavetap, and its files live only as long as the run.

mod folder;
mod totals;

pub use folder::{FOLDER_VARIABLE, TotalsFile, read_folder};
pub use totals::{Kernel, Losses, Totals};
