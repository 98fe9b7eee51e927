//! Tracing tools in safe Rust. A tool speaks only the rocprofiler-sdk C ABI, so it runs on any
//! library that serves it.
//!
//! ```no_run
//! use wavetap_tool::{Buffer, BufferOptions, Record, RecordKind, Result, Setup, Tool};
//!
//! struct Printer(Buffer);
//!
//! impl Tool for Printer {
//!     const NAME: &std::ffi::CStr = c"printer";
//!
//!     fn initialize(setup: &Setup) -> Result<Self> {
//!         let context = setup.context()?;
//!         let buffer = setup.buffer(context, BufferOptions::default(), |records| {
//!             for record in records {
//!                 if let Record::Dispatch(record) = record {
//!                     eprintln!("{:?} ran {:?}", record.dispatch.kernel, record.dispatch.time);
//!                 }
//!             }
//!         })?;
//!         setup.trace_records(context, RecordKind::Dispatch, buffer)?;
//!         context.start()?;
//!         Ok(Self(buffer))
//!     }
//!
//!     fn finalize(&self) -> Result<()> {
//!         self.0.flush()
//!     }
//! }
//!
//! wavetap_tool::export_tool!(Printer);
//! ```
//!
//! Build it as a `cdylib`; no SDK is needed for that. The result depends on
//! `librocprofiler-sdk.so.1`, so `LD_PRELOAD=libprinter.so ./app` brings the SDK along if the
//! loader can find it. To have it found beside the tool, add this line to the tool's `build.rs`:
//!
//! ```no_run
//! println!("cargo::rustc-cdylib-link-arg=-Wl,-rpath,$ORIGIN");
//! ```
//!
//! A panic in a tool ends the one callback that it happened in, and the program goes on. That needs
//! `panic = "unwind"`, which is cargo's default. An allocation that fails would end the program, unless
//! the tool has set memory aside with [`reserve_memory!`].

#[cfg(not(panic = "unwind"))]
compile_error!("build a tool with panic = \"unwind\", or its panics would end the traced program");

mod agent;
mod bound;
mod buffer;
mod call;
mod callback;
mod context;
mod dispatch;
mod error;
mod foreign;
mod kind;
mod losses;
mod memory;
mod request;
mod runtime;
mod setup;
mod tool;

pub use agent::{Agent, AgentId, AgentKind, agents, agents_in_full};
pub use bound::error_bound_ns;
pub use buffer::{Buffer, BufferOptions, DispatchRecord, Record, Records, Retirement, WhenFull};
pub use call::{Argument, Call, CallRecord};
pub use callback::{CodeObject, CodeObjectId, Event, KernelSymbol, Payload, Phase};
pub use context::{Context, Correlation, ThreadId};
pub use dispatch::{Dispatch, Interval, KernelId, QueueId};
pub use error::{Error, Result};
pub use kind::{Api, EventKind, RecordKind};
pub use losses::{Losses, losses};
pub use memory::{Allocation, AllocationAction, AllocationRecord, CopyRecord, Direction, MemoryCopy};
pub use memory::{Scratch, ScratchAction, ScratchRecord};
pub use request::IdRequest;
pub use runtime::{Library, RuntimeStart, RuntimeStartRecord, Stream, StreamAction, StreamId};
pub use setup::Setup;
pub use tool::Tool;
#[doc(hidden)]
pub use tool::configure;
pub use wavetap_preload::reserve_memory;
