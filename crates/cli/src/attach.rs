//! `wavetap attach`: traces a running process for a while. The process does the work itself, so
//! nothing is injected into it, and nothing of it is stopped.

mod interrupt;
mod target;

use std::io::{self, ErrorKind, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use wavetap_trace::attach::{self, Request};
use wavetap_trace::{Capture, folder};

use crate::error::Error;
use crate::run::{self, Summary};
use interrupt::Interrupts;
use target::Target;

/// How long the process may take over an answer.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, Args)]
pub struct Arguments {
    /// A process of a command that was started by `wavetap run --standby`
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pid: u32,
    /// Keep the capture in this folder, for `export`, `report` and `diff`
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Stop after this long, such as 10, 1.5s or 2min. Without it, trace until Ctrl-C or the process's end
    #[arg(long, value_name = "SECONDS", value_parser = run::length)]
    duration: Option<Duration>,
    /// Keep only the latest events, in this much room, such as 64M
    #[arg(long, value_name = "SIZE", value_parser = run::size)]
    last: Option<u64>,
}

pub fn run(Arguments { pid, output, duration, last }: Arguments) -> Result<ExitCode, Error> {
    let refused = |cause| Error::new(format!("cannot attach to process {pid}: {cause}"));
    let folder =
        path::absolute(&output).map_err(|cause| Error::new(format!("{}: {cause}", output.display())))?;
    let target = Target::find(pid).map_err(refused)?;
    let socket = target.connect().map_err(refused)?;
    greet(&socket, &target).map_err(refused)?;

    folder::claim(&folder, None).map_err(|cause| Error::new(cause.to_string()))?;
    let interrupts =
        start(&socket, &Request { folder: folder.clone(), last_bytes: last }).map_err(|cause| {
            folder::release(&folder, None);
            refused(cause)
        })?;
    // The capture is worth having even if nobody reads these lines.
    let say = |text: &str| _ = io::stderr().write_all(text.as_bytes());
    say(&format!("wavetap: tracing process {pid}; Ctrl-C stops\n"));
    interrupts.wait(&socket, duration);

    let _ = socket.shutdown(Shutdown::Write);
    let ended = match attach::receive(&socket) {
        Ok(_) => false,
        Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
            say(&format!(
                "wavetap: process {pid} does not answer; it will close the capture when it runs again\n"
            ));
            false
        }
        Err(_) => true,
    };
    let lost = |cause| Error::new(format!("the trace is lost: {cause}"));
    let capture = Capture::open(&folder).map_err(lost)?;
    if ended && capture.event_count() == 0 {
        return Err(refused(ENDED.into()));
    }
    if ended {
        say(&format!("wavetap: process {pid} ended during the attach\n"));
    }
    say(&Summary::new(&capture).map_err(lost)?.to_string());
    Ok(ExitCode::SUCCESS)
}

const ENDED: &str =
    "it ended before anything was recorded; trace it from its start with `wavetap run -o DIR -- CMD`";

fn explain(cause: io::Error) -> String {
    match cause.kind() {
        ErrorKind::WouldBlock => "it does not answer; if it is stopped or in a debugger, let it run".into(),
        ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => ENDED.into(),
        _ => cause.to_string(),
    }
}

fn greet(socket: &UnixStream, target: &Target) -> Result<(), String> {
    socket.set_read_timeout(Some(PATIENCE)).map_err(explain)?;
    let (theirs, ours) = (attach::receive(socket).map_err(explain)?, attach::greeting());
    if theirs == ours.as_bytes() {
        return Ok(());
    }
    let command = target.install().map_or("that install's wavetap".into(), |prefix| {
        format!("the wavetap that was in {}", prefix.join("bin").display())
    });
    Err(format!(
        "it has another version of wavetap ({}; this one has {ours}); attach with {command}, or restart it under \
         this one",
        theirs.escape_ascii()
    ))
}

fn start(socket: &UnixStream, request: &Request) -> Result<Interrupts, String> {
    attach::send(socket, &request.encode()).map_err(explain)?;
    match attach::receive(socket).map_err(explain)? {
        answer if answer == attach::STARTED => Interrupts::hold().map_err(explain),
        refusal => Err(String::from_utf8_lossy(&refusal).replace(char::is_control, " ")),
    }
}
