//! The trace's file.
//!
//! Waves are stepped side by side, so each gathers its lines and they are written in runs. Every write
//! is of whole lines.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use wavetap_debug::WaveId;
use wavetap_isa::Register;

use crate::error::{Error, Result};
use crate::{SourceLine, WaveName};

/// A wave's lines that are not written yet.
#[derive(Debug)]
pub struct Run {
    wave: WaveId,
    /// Counted from 1, in the order in which queues come to the function.
    queue: usize,
    name: WaveName,
    text: String,
    source: Option<SourceLine>,
}

impl Run {
    pub fn new(wave: WaveId, queue: usize, name: WaveName) -> Self {
        Self { wave, queue, name, text: String::new(), source: None }
    }

    pub fn instruction(
        &mut self,
        source: Option<&SourceLine>,
        text: &str,
        values: &[(Register, Option<u64>)],
    ) {
        if let Some(source) = source.filter(|&source| self.source.as_ref() != Some(source)) {
            self.comment("source", &source.to_string());
            self.source = Some(source.clone());
        }
        self.text += text;
        let known = values.iter().filter_map(|&(register, value)| Some((register, value?)));
        for (place, (register, value)) in known.enumerate() {
            let _ = write!(self.text, "{} {register}={value:#x}", if place == 0 { ':' } else { ',' });
        }
        self.text.push('\n');
    }

    pub fn comment(&mut self, kind: &str, text: &str) {
        let _ = writeln!(self.text, "# {kind} {text}");
    }

    pub fn is_long(&self) -> bool {
        self.text.len() >= 32 << 10
    }
}

#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: Option<File>,
    /// The bytes in the file, and the wave and queue of its last line.
    size: u64,
    wave: Option<WaveId>,
    queue: usize,
    /// The `# source` line that holds there, or nothing.
    source: String,
    failure: Option<io::Error>,
}

impl Output {
    /// Leaves the file alone.
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            file: None,
            size: 0,
            wave: None,
            queue: 1,
            source: String::new(),
            failure: None,
        }
    }

    pub fn create(&mut self) -> Result<()> {
        self.file = Some(File::create(&self.path).map_err(|cause| Error::Write(self.path.clone(), cause))?);
        Ok(())
    }

    /// Forgets what is written, and says whether the file could: a pipe can't.
    pub fn start_over(&mut self) -> bool {
        let emptied = |file: &mut File| file.set_len(0).and_then(|()| file.rewind()).is_ok();
        let is_empty = self.size == 0 || self.file.as_mut().is_some_and(emptied);
        if is_empty {
            (self.size, self.wave, self.queue) = (0, None, 1);
        }
        is_empty
    }

    /// After a failure, which [`Self::check`] tells of, nothing more is written.
    pub fn write(&mut self, run: &mut Run) {
        let lines = std::mem::take(&mut run.text);
        let Some(file) = self.file.as_mut().filter(|_| !lines.is_empty()) else { return };
        let mut text = String::new();
        if std::mem::replace(&mut self.queue, run.queue) != run.queue {
            let _ = writeln!(text, "# queue {}", run.queue);
        }
        if self.wave.replace(run.wave) != Some(run.wave) {
            let _ = writeln!(text, "# wave {}", run.name);
            self.source.clear();
        }
        // Where a wave's lines are cut depends on timing, which must not show.
        for line in lines.split_inclusive('\n') {
            if !line.starts_with("# source ") || std::mem::replace(&mut self.source, line.into()) != line {
                text += line;
            }
        }
        // Another wave may come between, so the next run names its source line again.
        run.source = None;
        match file.write_all(text.as_bytes()) {
            Ok(()) => self.size += text.len() as u64,
            Err(cause) => {
                // A full disk may have taken half a line.
                let _ = file.set_len(self.size);
                (self.file, self.failure) = (None, Some(cause));
            }
        }
    }

    pub fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), |cause| Err(Error::Write(self.path.clone(), cause)))
    }
}
