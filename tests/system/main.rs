//! Whole-system tests, one module for each topic. `docs/testing.md` says how to run them.

mod api;
mod capture;
mod control;
mod debug;
mod doctor;
mod export;
mod gdb;
mod harness;
mod hip;
mod isa;
mod lanes;
mod libraries;
mod markers;
mod packages;
mod register;
mod report;
mod rocprofv3;
mod roctracer;
mod run;
mod scripts;
mod tracer;
mod unprovided;
mod vgpu;
