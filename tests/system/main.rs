//! Whole-system tests, one module for each topic. `docs/testing.md` says how to run them.

mod api;
mod doctor;
mod harness;
mod hip;
mod libraries;
mod markers;
mod register;
mod roctracer;
mod run;
mod scripts;
mod tracer;
mod unprovided;
mod vgpu;
