//! Null pointers, stale handles, values out of range and absurd sizes, given to our libraries and through them.

mod declarations;
mod entry_points;
mod rules;
mod traced_calls;
