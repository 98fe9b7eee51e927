//! `libwavetap_hip.so`: preloaded, it gives dispatch tables to a HIP that is built without them.
//!
//! It exports HIP's functions, each a jump through a `table`. A table's first call finds HIP's own
//! functions (`targets`) and offers the table to the register library (`offer`), as AMD's builds
//! do. Until then no code of this library runs. `docs/hip.md` has its limits.

mod exports;
mod names;
mod offer;
mod table;
mod targets;

wavetap_preload::reserve_memory!(1 MiB);
