//! `wavetap waves`: shows where a running program's waves are.

use std::process::ExitCode;

use clap::Args;
use wavetap_inspect::{Error as Cause, waves};

use crate::error::{Error, say};
use crate::vgpu;

#[derive(Debug, Args)]
pub struct Arguments {
    /// The process, which goes on running
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i32::MAX.into()))]
    pid: u32,
    /// Name every wave and waiting packet, not only the first three of each group
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    if vgpu::is_under(arguments.pid) {
        vgpu::Device::default().attach_to_us()?;
    }
    let pid = arguments.pid;
    match waves::look(pid, arguments.all) {
        Ok(look) => {
            look.warnings.iter().for_each(say);
            crate::report::print(look.text).map(|()| ExitCode::SUCCESS)
        }
        Err(cause @ (Cause::NoSuchProcess(_) | Cause::Exited(_) | Cause::NoGpuUsed)) => {
            say(cause);
            Ok(ExitCode::FAILURE)
        }
        Err(cause) => Err(Error::new(cause.to_string())),
    }
}
