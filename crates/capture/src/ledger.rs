//! One process's running totals, and their file.
//!
//! The file is written at the start, so that the command learns of a process that dies; now and
//! then as records arrive, so that most of a long run survives such a death; and at exit.

use std::collections::HashMap;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, process};

use wavetap_tool::{Error, KernelId, Record, Records, Result};
use wavetap_trace::TotalsFile;
use wavetap_trace::totals::{Kernel, Losses, Totals};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Ledger {
    folder: PathBuf,
    file: TotalsFile,
    program: Vec<u8>,
    /// One entry for each name, so that code which is loaded again and again takes no more room.
    kernels: Vec<Kernel>,
    by_name: HashMap<Vec<u8>, usize>,
    by_id: HashMap<KernelId, usize>,
    next_save: Instant,
}

impl Ledger {
    pub fn open(folder: &Path) -> Result<Self> {
        let ledger = Self {
            folder: folder.to_owned(),
            file: TotalsFile::create(folder, process::id()).map_err(|cause| unwritable(folder, &cause))?,
            program: fs::read("/proc/self/comm").unwrap_or_default().trim_ascii_end().to_vec(),
            // The first entry is for kernels that were never named.
            kernels: vec![Kernel::default()],
            by_name: HashMap::new(),
            by_id: HashMap::new(),
            next_save: Instant::now(),
        };
        ledger.save(&ledger.totals())?;
        Ok(ledger)
    }

    pub fn name(&mut self, id: KernelId, name: &CStr) {
        let place = self.by_name.entry(name.to_bytes().to_vec()).or_insert_with_key(|symbol| {
            self.kernels.push(Kernel { symbol: symbol.clone(), ..Kernel::default() });
            self.kernels.len() - 1
        });
        self.by_id.insert(id, *place);
    }

    pub fn add(&mut self, records: Records<'_>) {
        for record in records {
            let Record::Dispatch(record) = record else { continue };
            let kernel = &mut self.kernels[self.by_id.get(&record.dispatch.kernel).copied().unwrap_or(0)];
            kernel.count += 1;
            if let Some(time) = record.dispatch.time {
                kernel.timed += 1;
                kernel.total_ns = kernel.total_ns.saturating_add(time.duration_ns());
            }
        }
        if Instant::now() >= self.next_save {
            // A failure that lasts is reported at exit.
            let _ = self.save(&self.totals());
            self.next_save = Instant::now() + SAVE_INTERVAL;
        }
    }

    pub fn close(&self, losses: Option<wavetap_tool::Losses>) -> Result<()> {
        let losses = losses.map(|lost| Losses {
            unfinished_dispatches: lost.unfinished_dispatches,
            untraced_dispatches: lost.untraced_dispatches,
            untraced_queues: lost.untraced_queues,
            dropped_records: lost.dropped_records,
        });
        self.save(&Totals { complete: true, losses, ..self.totals() })
    }

    fn totals(&self) -> Totals {
        let kernels = self.kernels.iter().filter(|kernel| kernel.count > 0).cloned().collect();
        Totals { pid: process::id(), program: self.program.clone(), complete: false, losses: None, kernels }
    }

    fn save(&self, totals: &Totals) -> Result<()> {
        self.file.save(totals).map_err(|cause| unwritable(&self.folder, &cause))
    }
}

fn unwritable(folder: &Path, cause: &io::Error) -> Error {
    Error::tool(format!("process {} cannot write to {}: {cause}", process::id(), folder.display()))
}
