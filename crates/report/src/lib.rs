//! Where a capture's time went, what to do about it, and what changed between two captures.
//!
//! ```no_run
//! use wavetap_report::Report;
//!
//! let capture = wavetap_trace::Capture::open("capture")?;
//! let report = Report::new(&capture, &mut |_done, _total| {})?;
//! for finding in &report.findings {
//!     println!("{}: {} ns. {}", finding.title, finding.cost_ns, finding.fix);
//! }
//! # Ok::<(), wavetap_trace::Error>(())
//! ```
//!
//! A capture is read once, in the order of time, and nothing that is kept grows with its length.

mod analysis;
pub mod diff;
mod findings;
#[cfg(test)]
mod fuzz;
mod histogram;
mod html;
mod names;
mod role;
mod shape;
mod table;
mod tables;
mod text;
mod timeline;
mod units;

pub use html::Page;
pub use shape::*;

/// Told now and then how many events have been read, and how many there are.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);
