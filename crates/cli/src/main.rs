//! The `wavetap` command: arguments and printing.

mod attach;
mod clock_check;
mod diff;
mod doctor;
mod error;
mod export;
mod install;
mod lanes;
mod launch;
mod manual;
mod report;
mod rocprofv3;
mod run;
mod vgpu;
mod waves;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Write a capture as CSV, JSON, a Perfetto trace, a rocpd database or Parquet
    Export(export::Arguments),
    /// Trace a running process that was started by `wavetap run --standby`
    Attach(attach::Arguments),
    /// Say where a capture's time went, and what to do about it
    Report(report::Arguments),
    /// Show what got slower between two runs, and exit with 1 if anything did
    Diff(diff::Arguments),
    /// Put a log of kernels on the host's clock from causality alone, and say how well that went
    ClockCheck(clock_check::Arguments),
    /// Log each instruction of a GPU function as one lane sees it, or compare two such logs
    Lanes(lanes::Arguments),
    /// Show where the waves of a running or hung process are, and leave it running
    Waves(waves::Arguments),
    /// Run a command on the virtual GPU, untraced
    Vgpu(Box<vgpu::Arguments>),
    /// Say which runtime would be traced and how, what would get in the way, and the fix
    Doctor(doctor::Arguments),
    /// Write the man pages and the completions for bash, zsh and fish
    Manual(manual::Arguments),
}

/// The commands that this program is.
fn commands() -> [clap::Command; 2] {
    [Arguments::command(), wavetap_rocprofv3::command()]
}

fn main() -> ExitCode {
    if rocprofv3::is_our_name() {
        return rocprofv3::main();
    }
    let outcome = match Arguments::parse().action {
        Action::Run(arguments) => run::run(arguments),
        Action::Export(arguments) => export::run(arguments),
        Action::Attach(arguments) => attach::run(arguments),
        Action::Report(arguments) => report::run(arguments),
        Action::Diff(arguments) => diff::run(arguments),
        Action::ClockCheck(arguments) => clock_check::run(arguments),
        Action::Lanes(arguments) => lanes::run(arguments),
        Action::Waves(arguments) => waves::run(arguments),
        Action::Vgpu(arguments) => vgpu::run(*arguments),
        Action::Doctor(arguments) => doctor::run(arguments),
        Action::Manual(arguments) => manual::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        error::say(&error);
        error.exit_code()
    })
}
