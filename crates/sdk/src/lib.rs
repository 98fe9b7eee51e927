//! `librocprofiler-sdk.so.1`: the only holder of tracing state in a process.
//!
//! `exports` is the C interface and only converts. `life` finds, starts and ends tools. A tool makes
//! `context`s, which subscribe to kinds of events; the sources (`call`, `dispatch`, …) send each
//! event to the running contexts, as a callback or as a record in a `buffer`.

mod agent;
mod allocation;
mod arguments;
mod audience;
mod buffer;
mod call;
mod clocks;
mod code_object;
mod context;
mod copy;
mod correlation;
mod counting;
mod deferred;
mod discovery;
mod dispatch;
mod exit;
mod exports;
mod external;
mod foreign;
mod handles;
mod hip;
mod hsa;
mod initialization;
mod intercept;
mod job;
mod kinds;
mod life;
mod losses;
mod marker;
mod neighbours;
mod operations;
mod presence;
mod scratch;
mod status;
mod step;
mod tables;
mod threads;

wavetap_preload::reserve_memory!(32 MiB);
