//! The truth file: one CSV row for each packet and copy, with its true times.
//!
//! Rows gather in a buffer. Whoever is about to tell the application of a completion flushes
//! first, so a waiter always finds its row. Several processes may append to one file.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::path::Path;

use wavetap_preload::report;

use crate::clock::Clock;
use crate::gpu::Gpu;

const HEADER: &str =
    "kind,pid,gpu,queue,index,header,signal,detail,start_ns,end_ns,start_tick,end_tick,instructions,name\n";

#[derive(Debug)]
pub struct TruthFile {
    file: File,
    pid: u32,
}

impl TruthFile {
    /// Called in the application, whose pid the rows carry.
    pub fn open(path: &Path) -> io::Result<Self> {
        let open = || {
            let mut file = OpenOptions::new().append(true).create(true).open(path)?;
            // The lock keeps two processes from both finding the file empty.
            flock(&file, libc::LOCK_EX);
            if file.metadata()?.len() == 0 {
                file.write_all(HEADER.as_bytes())?;
            }
            flock(&file, libc::LOCK_UN);
            Ok(Self { file, pid: std::process::id() })
        };
        open().map_err(|cause: io::Error| {
            io::Error::other(format!("cannot write the truth file {}: {cause}", path.display()))
        })
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }
}

#[allow(unsafe_code)]
fn flock(file: &File, operation: libc::c_int) {
    // SAFETY: the descriptor is open.
    while unsafe { libc::flock(file.as_raw_fd(), operation) } != 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
}

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub kind: &'static str,
    pub gpu: Gpu,
    pub queue: u64,
    pub index: u64,
    pub header: u16,
    pub signal: u64,
    pub detail: u64,
    pub start_ns: u64,
    pub end_ns: u64,
    pub instructions: u64,
    pub name: &'a str,
}

#[derive(Debug)]
pub struct Truth {
    file: Option<&'static TruthFile>,
    clock: Clock,
    rows: Vec<u8>,
}

impl Truth {
    pub fn new(file: Option<&'static TruthFile>, clock: Clock) -> Self {
        Self { file, clock, rows: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, row: Row<'_>) {
        let Some(&TruthFile { pid, .. }) = self.file else { return };
        let Row { kind, gpu, queue, index, header, signal, detail, start_ns, end_ns, instructions, name } =
            row;
        let [start_tick, end_tick] = [start_ns, end_ns].map(|ns| self.clock.tick(gpu, ns));
        let (gpu, rows) = (gpu.index(), &mut self.rows);
        let _ = write!(rows, "{kind},{pid},{gpu},{queue},{index},{header},{signal},{detail},");
        let _ = write!(rows, "{start_ns},{end_ns},{start_tick},{end_tick},{instructions},");
        let _ = match name.contains([',', '"', '\n', '\r']) {
            true => writeln!(rows, "\"{}\"", name.replace('"', "\"\"")),
            false => writeln!(rows, "{name}"),
        };
    }

    pub fn flush(&mut self) {
        let Some(mut file) = self.file.map(|truth| &truth.file).filter(|_| !self.rows.is_empty()) else {
            return;
        };
        if let Err(cause) = file.write_all(&self.rows) {
            // The error's own text would come from libc, which takes locks.
            report!("the virtual GPU's truth file ends here, as a write failed: {}", cause.kind());
            self.file = None;
        }
        self.rows.clear();
    }
}
