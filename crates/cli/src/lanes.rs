//! `wavetap lanes`: traces one lane through a function, or compares two such traces.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand, value_parser};
use wavetap_inspect::diff::{Comparison, Trace};
use wavetap_inspect::lanes::{self, Request, Selection, Symbol, Tally};

use crate::error::Error;
use crate::launch::Launch;
use crate::run::child::{self, Signals};
use crate::vgpu;

#[derive(Debug, Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// A GPU function: its name, mangled or not, or else a regular expression; or an address after 0x
    #[arg(required = true)]
    symbol: Option<Symbol>,
    /// The lane, 0 to 63
    #[arg(required = true, allow_negative_numbers = true, value_parser = value_parser!(u8).range(..64))]
    lane: Option<u8>,
    /// Where the trace is written
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// The first byte offset in the function that is traced
    #[arg(default_value_t = 0, allow_negative_numbers = true, value_parser = offset)]
    min: u64,
    /// The last one; 0 stands for the function's end
    #[arg(default_value_t = 0, allow_negative_numbers = true, value_parser = offset)]
    max: u64,
    /// Trace only this dispatch, as `# wave` lines number it
    #[arg(long, value_name = "N")]
    dispatch: Option<u64>,
    /// Trace only this workgroup
    #[arg(long, visible_alias = "workgroup", value_name = "X[,Y[,Z]]", value_parser = coordinates)]
    group: Option<[u32; 3]>,
    /// Trace only this wave of each workgroup, 0 to 15
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..16))]
    wave: Option<u32>,
    /// Run the command on the virtual GPU, in place of the machine's own
    #[arg(long)]
    virtual_gpu: bool,
    /// The program and its arguments
    #[arg(value_name = "CMD", required = true, last = true)]
    command: Vec<OsString>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Show the first instruction at which two traces differ, and exit with 1 if there is one
    Diff {
        /// The first trace
        a: PathBuf,
        /// The second trace
        b: PathBuf,
        /// Also compare addresses, which differ from run to run
        #[arg(long)]
        exact: bool,
    },
}

fn offset(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "give a byte offset in decimal; the command goes after --")
}

fn coordinates(text: &str) -> Result<[u32; 3], &'static str> {
    match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(given) if given.len() <= 3 => Ok([0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(0))),
        _ => Err("give up to three numbers, such as 4 or 4,1,0"),
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    if let Some(Action::Diff { a, b, exact }) = &arguments.action {
        return diff([a, b], *exact);
    }
    let Arguments { symbol: Some(symbol), lane: Some(lane), file: Some(file), min, max, .. } = arguments
    else {
        unreachable!("they are required");
    };
    if max != 0 && max < min {
        return Err(Error::new(format!("MAX is {max}, which is less than MIN, {min}")));
    }
    if arguments.virtual_gpu {
        vgpu::Device::default().attach_to_us()?;
    }
    let waves = Selection { dispatch: arguments.dispatch, group: arguments.group, place: arguments.wave };
    let request = Request { symbol, lane, file, offsets: min..=if max == 0 { u64::MAX } else { max }, waves };
    let mut command = Launch::new(&arguments.command)?.into_command();
    let signals = Signals::hold();
    let (ending, tally) =
        signals.debug(&mut command, true, |command, relay| lanes::trace(&request, command, relay))?;
    signals.release();

    let failure = ending.trouble.map(|trouble| trouble.to_string()).or(tally.not_found.clone());
    if let Some(remark) = failure.clone().or_else(|| why_empty(&tally, lane)) {
        let _ = writeln!(io::stderr(), "wavetap: {remark}");
    }
    // The command's own failure says more than ours.
    Ok(if failure.is_some() && ending.status.success() {
        ExitCode::from(2)
    } else {
        child::end_like(ending.status)
    })
}

fn why_empty(tally: &Tally, lane: u8) -> Option<String> {
    let functions = Vec::from_iter(tally.functions.iter().map(String::as_str)).join(", ");
    let cause = match tally.passed_over {
        _ if tally.lines > 0 => return None,
        _ if !tally.has_instructions => format!("no instruction of {functions} starts from MIN to MAX"),
        Some(wave) if !tally.has_waves => {
            format!("no selected wave came to {functions}; one that did is {wave}")
        }
        _ if tally.has_waves => format!("lane {lane} ran no instruction of {functions} from MIN to MAX"),
        _ => format!("no wave came to the traced part of {functions}"),
    };
    Some(format!("the trace is empty: {cause}"))
}

fn diff(paths: [&Path; 2], is_exact: bool) -> Result<ExitCode, Error> {
    let names = paths.map(|path| path.display().to_string());
    let refuse = |side: usize, cause: String| Error::new(format!("{}: {cause}", names[side]));
    let [a, b] = [0, 1].map(|side| {
        wavetap_limits::LANE_TRACE.read(paths[side]).map_err(|cause| refuse(side, cause.to_string()))
    });
    let bytes = [a?, b?];
    let texts = bytes.each_ref().map(|bytes| encoding_rs::UTF_8.decode(bytes).0);
    let [a, b] = [0, 1].map(|side| Trace::parse(&texts[side]).map_err(|cause| refuse(side, cause)));
    let comparison = Comparison::new([&names[0], &names[1]], [&a?, &b?], is_exact);
    crate::report::print(comparison.to_string())?;
    Ok(ExitCode::from(u8::from(!comparison.is_equal())))
}
