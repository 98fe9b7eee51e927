//! Calls, memory events and what goes with them, as a C tool sees them: `programs/api/logger.c`.

mod correlation;
mod guide;
mod hsa_calls;
mod late_tools;
mod libraries;
mod log;
mod memory;
mod names;
mod rust_tool;
mod services;
