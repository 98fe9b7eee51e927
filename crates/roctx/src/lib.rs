//! `librocprofiler-sdk-roctx.so.1`: marks, ranges and names that a program adds to its own trace.
//!
//! Each export calls a slot of one of three `tables`. The slots start as the functions of `plain`,
//! which only count; the SDK wraps them once `first_use` has offered it the tables. Nothing here takes
//! a lock or has a destructor, so every call is safe in a forked child and in a thread that is ending.

mod first_use;
mod plain;
mod tables;

wavetap_preload::reserve_memory!(1 MiB);
