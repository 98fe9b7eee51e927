//! Captures: their format, the writer that runs inside a traced process, and the reader.
//!
//! ```
//! use wavetap_trace::{Builder, Capture, Dispatch, Event, GpuTime, Identity, Kernel, Outcome};
//!
//! let folder = tempfile::tempdir()?;
//! let mut process = Builder::new(folder.path(), &Identity { pid: 7, ..Identity::default() })?;
//! let kernel = process.kernel(Kernel { name: b"saxpy.kd".to_vec(), ..Kernel::default() });
//! let outcome = Outcome::Timed(GpuTime { start_ns: 100, end_ns: 350, error_ns: 5 });
//! process.add(Event::Dispatch(Dispatch { kernel, outcome, ..Dispatch::default() }));
//! process.finish();
//!
//! let capture = Capture::open(folder.path())?;
//! let process = &capture.processes[0];
//! let Some(Event::Dispatch(dispatch)) = process.events()?.next() else { panic!() };
//! assert_eq!((&process.kernel(dispatch.kernel).name[..], dispatch.outcome), (&b"saxpy.kd"[..], outcome));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod attach;
mod builder;
mod codec;
mod error;
pub mod folder;
#[cfg(test)]
mod fuzz;
mod job;
mod layout;
mod model;
mod read;
pub mod record;
pub mod selection;
pub mod settings;
mod sys;
pub mod truncation;
pub mod write;

pub use builder::Builder;
pub use error::{Damage, Error, Fault};
pub use job::Job;
pub use layout::VERSION;
pub use model::*;
pub use read::{Alignment, Capture, Events, Process};
pub use wavetap_clock::Sample;
