//! How large each file that the command reads whole may be, and reading one no further.
//! `docs/limits.md` lists these and the limits on what is in them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fmt, thread};

/// The most bytes that something may have. It prints as "the limit of 1 MiB for an input file".
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub bytes: u64,
    what: &'static str,
}

pub const INPUT_FILE: Limit = Limit { bytes: 1 << 20, what: "an input file" };
pub const CLOCK_LOG: Limit = Limit { bytes: 256 << 20, what: "a log of kernels" };
pub const SAVED_REPORT: Limit = Limit { bytes: 256 << 20, what: "a saved report" };
pub const LANE_TRACE: Limit = Limit { bytes: 2 << 30, what: "a lane trace" };
pub const CODE_OBJECT: Limit = Limit { bytes: 2 << 30, what: "a code object" };
pub const PROGRAM: Limit = Limit { bytes: 8 << 30, what: "a program or a library" };
/// That it has no end shows only once this much of it is in memory.
const STREAM: Limit = Limit { bytes: 128 << 20, what: "a pipe or a device" };
const WAIT_FOR_A_WRITER: Duration = Duration::from_secs(2);

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, unit) =
            if self.bytes >= 1 << 30 { (self.bytes >> 30, "GiB") } else { (self.bytes >> 20, "MiB") };
        write!(out, "the limit of {count} {unit} for {}", self.what)
    }
}

impl Limit {
    pub fn admit(self, bytes: u64) -> io::Result<()> {
        if bytes > self.bytes {
            return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {self}")));
        }
        Ok(())
    }

    /// All of a file, a pipe or a device. A file that is too large is refused unread.
    pub fn read(self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let file = open(path.as_ref())?;
        let facts = file.metadata()?;
        let limit = if facts.is_file() || self.bytes < STREAM.bytes { self } else { STREAM };
        limit.admit(facts.len())?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(facts.len() as usize)?;
        (&file).take(limit.bytes).read_to_end(&mut bytes)?;
        // A terminal that has ended must not be asked again.
        if bytes.len() as u64 == limit.bytes {
            limit.admit(limit.bytes + io::copy(&mut file.take(1), &mut io::sink())?)?;
        }
        Ok(bytes)
    }
}

/// Opening a named pipe waits until something opens its other end, which may be never.
fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.file_type().is_fifo() {
        return File::open(path);
    }
    let ((sender, opened), path) = (mpsc::channel(), path.to_owned());
    thread::Builder::new().spawn(move || sender.send(File::open(path)))?;
    opened.recv_timeout(WAIT_FOR_A_WRITER).unwrap_or_else(|_| {
        let seconds = WAIT_FOR_A_WRITER.as_secs();
        let cause = format!("it is a pipe that nothing opened for writing within the limit of {seconds} s");
        Err(io::Error::new(ErrorKind::TimedOut, cause))
    })
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    use super::*;

    #[test]
    fn a_pipe_is_read_up_to_the_limit_and_refused_one_byte_past_it() {
        let read = |length| {
            let (reader, mut writer) = io::pipe().unwrap();
            thread::spawn(move || writer.write_all(&vec![7; length]));
            let read = INPUT_FILE.read(format!("/proc/self/fd/{}", reader.as_raw_fd()));
            read.map(|bytes| bytes.len()).map_err(|cause| cause.to_string())
        };
        assert_eq!(read(1 << 20), Ok(1 << 20));
        assert_eq!(
            read((1 << 20) + 1).unwrap_err(),
            "it is larger than the limit of 1 MiB for an input file"
        );
    }
}
