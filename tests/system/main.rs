//! Whole-system tests, one module for each topic. `docs/testing.md` says how to run them.

mod harness;
mod libraries;
mod markers;
mod register;
mod run;
mod scripts;
mod tracer;
mod unprovided;
mod vgpu;
