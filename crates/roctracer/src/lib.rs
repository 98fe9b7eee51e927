//! `libroctracer64`: roctracer's interface, served by a tool of the SDK's.
//!
//! ```text
//! exports ─► switches ─► session ─► the SDK's contexts
//!                                     ├─ callbacks ─► calls, events ─► the client's callbacks
//!                                     └─ one buffer ─► records ─► pool ─► the client's buffer callbacks
//! ```
//!
//! The SDK's contexts are fixed once made, and a client changes its mind at any time. So there is
//! one context for each source, which runs while anything wants it. As a call or a launch happens,
//! its pool is written into its external correlation id, and so travels with its record.

mod calls;
mod domain;
mod error;
mod events;
mod exports;
mod external;
mod fork;
mod gpu;
mod names;
mod pool;
mod records;
mod sdk;
mod session;
mod switches;

wavetap_preload::reserve_memory!(16 MiB);
