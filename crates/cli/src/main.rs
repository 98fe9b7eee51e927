//! The `wavetap` command: arguments and printing.

mod error;
mod install;
mod launch;
mod run;
mod vgpu;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Traces AMD GPU programs.
#[derive(Debug, Parser)]
#[command(name = "wavetap", version)]
struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Trace a command, print a summary of its kernels, and exit as it did
    Run(run::Arguments),
    /// Run a command on the virtual GPU, untraced
    Vgpu(vgpu::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().action {
        Action::Run(arguments) => run::run(arguments),
        Action::Vgpu(arguments) => vgpu::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("wavetap: {error}");
        error.exit_code()
    })
}
