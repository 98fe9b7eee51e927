//! Why the command gave up, and the status that it then exits with.

use std::ffi::OsStr;
use std::process::ExitCode;
use std::{fmt, io};

#[derive(Debug)]
pub struct Error {
    message: String,
    status: u8,
}

impl Error {
    /// A fault of the arguments or of the install. The status is that of a usage error.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 2 }
    }

    /// A program that did not start. The status is a shell's: 127 if it is missing, else 126.
    pub fn cannot_run(program: &OsStr, cause: &io::Error) -> Self {
        let status = if cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 };
        Self { message: format!("cannot run {}: {cause}", program.display()), status }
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
