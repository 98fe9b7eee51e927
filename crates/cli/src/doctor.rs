//! `wavetap doctor`: which runtime, which way in, what would get in the way, and the fix.
//!
//! The user's program is read and never run. The runtime is started only in a child process.

mod binary;
mod child;
mod findings;
mod machine;
mod probe;
mod program;
mod runtime;
mod variables;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;

use crate::error::Error;
use findings::Findings;
use runtime::Runtime;

#[derive(Debug, Args)]
pub struct Arguments {
    /// Check for a run on the virtual GPU, in place of the machine's own
    #[arg(long)]
    virtual_gpu: bool,
    /// A program, script or library to check, with the runtime that it would load. It is not run
    #[arg(value_name = "PROGRAM", value_hint = clap::ValueHint::CommandName)]
    program: Option<OsString>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    if let Some(status) = child::serve() {
        return Ok(status);
    }
    let mut findings = Findings::default();
    let installed = machine::check_install(&mut findings);
    let has_gpu = machine::check_device(arguments.virtual_gpu, &mut findings);
    variables::check(&|name| std::env::var_os(name), &mut findings);
    let program = arguments.program.map(|name| program::examine(&name, &mut findings)).transpose()?;

    if let Some(runtime) = Runtime::find(program.unwrap_or_default(), &mut findings) {
        runtime.describe(&mut findings);
        if installed {
            probe::run(&runtime, !has_gpu, &mut findings);
        }
    }
    // A reader that stops early must not change the exit status.
    let _ = write!(io::stdout(), "{findings}");
    Ok(ExitCode::from(u8::from(findings.problems() > 0)))
}
