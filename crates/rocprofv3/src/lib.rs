//! What a `rocprofv3` command line asks for: its flags, input files and file names. Nothing here
//! runs or traces anything.
//!
//! ```
//! let words = ["rocprofv3", "-s", "--hsa-trace", "false", "--", "./app"];
//! let matches = wavetap_rocprofv3::command().get_matches_from(words);
//! let request = wavetap_rocprofv3::Request::new(&matches, &[]).unwrap();
//! assert!(request.jobs[0].is_on("kernel-trace") && !request.jobs[0].is_on("hsa-core-trace"));
//! ```

mod flags;
#[cfg(test)]
mod fuzz;
mod input;
mod job;
mod names;
mod request;
mod values;

pub use flags::command;
pub use job::{Job, Period};
pub use names::{Keys, expand};
pub use request::Request;
