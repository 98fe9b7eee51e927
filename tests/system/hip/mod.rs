//! HIP's calls, streams and host functions, through the shim's tables and through HIP's own callback.
//!
//! Every traced run is also made untraced, and must print and exit the same.

mod attribution;
mod calls;
mod loading;
mod streams;
mod ways;
