//! Whole-system tests, one module for each topic. `docs/testing.md` says how to run them.

mod harness;
mod register;
mod run;
mod scripts;
mod tracer;
mod vgpu;
