//! The SDK, used as a tool's author would use it: in C, against the installed headers.
//!
//! Every traced run is also made untraced, and must print and exit the same.

mod agents;
mod buffers;
mod callback_exits;
mod callbacks;
mod contexts;
mod hardware;
mod harmless;
mod hazards;
mod life_cycle;
mod queues;
mod scale;
mod sdk_calls;
mod signals;
mod timing;
pub mod trace;
mod ways_in;
