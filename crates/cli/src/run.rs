//! `wavetap run`: traces a command, and prints a summary of its kernels.

pub mod child;
mod fault;
mod selection;
mod session;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wavetap_trace::Job;
use wavetap_trace::settings::{Settings, Traced};

use crate::error::{Error, say, tell};
use crate::launch::Launch;
use crate::vgpu;
pub use selection::length;
pub use session::Session;
pub use summary::{Summary, why_no_kernels};

/// Less would leave a few threads no room to take turns in.
const SMALLEST_RECORDER: u64 = 64 << 10;

#[derive(Debug, Args)]
pub struct Arguments {
    /// Keep the capture in this folder, for `export`, `report` and `diff`
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Also trace these, beside kernel, copy, marker and hip
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = traced())]
    trace: Vec<Traced>,
    /// Leave these out of the trace
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = traced())]
    skip: Vec<Traced>,
    /// Keep only the latest events of each process, in this much room, such as 64M
    #[arg(long, value_name = "SIZE", value_parser = size)]
    last: Option<u64>,
    /// Let all runs with this name share one folder. The ranks of an MPI, Slurm or torchrun job need none
    #[arg(long, value_name = "NAME", requires = "output")]
    job: Option<String>,
    #[command(flatten)]
    selection: selection::Arguments,
    /// Record the host's call stack at each launch, for the exports
    #[arg(long)]
    stacks: bool,
    /// Explain a GPU fault: its kernel, source line, lane, address and launch. Implies --stacks
    #[arg(long, conflicts_with = "standby")]
    on_fault: bool,
    /// Record nothing, but let `wavetap attach` start and stop tracing later
    #[arg(long, conflicts_with_all = ["output", "last", "job"])]
    standby: bool,
    /// Let the command outlive a truncation of its capture's files, by handling SIGBUS where it does not
    #[arg(long, conflicts_with = "standby")]
    catch_sigbus: bool,
    /// Run the command on the virtual GPU, in place of the machine's own
    #[arg(long)]
    virtual_gpu: bool,
    /// The program and its arguments
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

fn traced() -> impl TypedValueParser<Value = Traced> {
    let named =
        |name: String| Traced::NAMES.into_iter().find(|row| row.0 == name).map_or(Traced::NONE, |row| row.1);
    PossibleValuesParser::new(Traced::NAMES.map(|row| row.0)).map(named)
}

/// A number of bytes, with K, M, G or T for a power of 1024.
pub fn size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == unit);
    match (number.trim().parse::<f64>().ok().filter(|number| number.is_finite()), power) {
        (Some(number), Some(power)) => Some((number * 1024f64.powi(power as i32)) as u64)
            .filter(|&bytes| bytes >= SMALLEST_RECORDER)
            .ok_or_else(|| format!("the least is {}K", SMALLEST_RECORDER >> 10)),
        _ => Err("give a size such as 512K, 64M or 1.5G".into()),
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let union = |sets: &[Traced]| sets.iter().fold(Traced::NONE, |all, &set| all | set);
    let traced = (Traced::DEFAULT | union(&arguments.trace)).without(union(&arguments.skip));
    if traced == Traced::NONE {
        return Err(Error::new("--skip leaves nothing to trace"));
    }
    if arguments.stacks && !traced.has(Traced::HIP_RUNTIME) {
        return Err(Error::new("--stacks belong to HIP's calls, which --skip leaves out"));
    }
    if arguments.selection.filters() && !traced.has(Traced::KERNEL) {
        return Err(Error::new("there are no kernels to filter: --skip leaves them all out"));
    }
    let stacks = arguments.stacks || arguments.on_fault && traced.has(Traced::HIP_RUNTIME);
    let selection = arguments.selection.selection().map_err(Error::new)?;
    if arguments.virtual_gpu && arguments.on_fault {
        vgpu::Device::default().attach_to_us()?;
    }
    let untraced = || {
        let mut launch = Launch::new(&arguments.command)?;
        if arguments.virtual_gpu {
            vgpu::Device::default().attach(&mut launch)?;
        }
        Ok(launch)
    };
    // A full or read-only disk is no reason to keep the command from running.
    let go_on_or_fail = |error: Error| {
        if !error.is_unwritable {
            return Err(error);
        }
        say(format!("the command runs untraced: {error}"));
        Err(session::become_command(untraced()?))
    };
    let launch = untraced()?;
    if arguments.standby {
        let settings = Settings { traced, selection, stacks, standby: true, ..Settings::new(PathBuf::new()) };
        return session::stand_by(&settings, launch);
    }
    let job = arguments.job.map(|name| Job { name, ..Job::default() }).or_else(Job::of_this_process);
    let mut session = match Session::begin(arguments.output.as_deref(), job.as_ref()) {
        Ok(session) => session,
        Err(error) => return go_on_or_fail(error),
    };
    session.settings.catch_sigbus = arguments.catch_sigbus;
    session.settings.traced = traced;
    session.settings.last_bytes = arguments.last;
    (session.settings.selection, session.settings.stacks) = (selection, stacks);
    let ran = match arguments.on_fault {
        true => session.run_by(launch, |command| fault::watch(&session, command)),
        false => session.run(launch),
    };
    let status = match ran {
        Ok(status) => status,
        Err(error) if error.is_unwritable => {
            session.give_up();
            return go_on_or_fail(error);
        }
        Err(error) => return Err(error),
    };

    let text = match session.capture().and_then(|capture| Summary::new(&capture)) {
        Ok(summary) => summary.to_string(),
        Err(cause) => format!("wavetap: the trace is lost: {cause}\n"),
    };
    Ok(session.end(status, || tell(&text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_takes_the_usual_units_and_nothing_else() {
        let good = ["65536", "64k", "1.5M", "2GiB", "1 MB"].map(|text| size(text).unwrap());
        assert_eq!(good, [1 << 16, 1 << 16, 3 << 19, 2 << 30, 1 << 20]);
        for bad in ["", "M", "-1G", "10", "1X", "inf", "1e9"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
