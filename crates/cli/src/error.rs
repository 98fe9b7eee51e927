//! Why the command gave up, and the status that it then exits with.

use std::ffi::OsStr;
use std::io::Write;
use std::process::ExitCode;
use std::{fmt, io};

/// Writes to standard error. One that is closed, full or at its size limit changes no exit status.
pub fn tell(text: &str) {
    let write = || io::stderr().write_all(text.as_bytes()).err()?.raw_os_error();
    wavetap_preload::log::without_write_signals(write);
}

/// One line in our name.
pub fn say(line: impl fmt::Display) {
    tell(&format!("wavetap: {line}\n"));
}

#[derive(Debug)]
pub struct Error {
    message: String,
    status: u8,
    /// The machine lets no capture be written, though nothing is wrong with the arguments.
    pub is_unwritable: bool,
}

impl Error {
    /// A fault of the arguments or of the install. The status is that of a usage error.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 2, is_unwritable: false }
    }

    /// A capture's folder could not be made or claimed.
    pub fn of_folder(message: impl Into<String>, cause: &io::Error) -> Self {
        Self { is_unwritable: wavetap_trace::Error::is_refusal_to_write(cause), ..Self::new(message) }
    }

    /// A program that did not start. The status is a shell's: 127 if it is missing, else 126.
    pub fn cannot_run(program: &OsStr, cause: &io::Error) -> Self {
        let status = if cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 };
        Self { status, ..Self::new(format!("cannot run {}: {cause}", program.display())) }
    }

    pub fn exit_code(&self) -> ExitCode {
        self.status.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
