//! How far into its ring a queue may read.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

/// What a register holds between two rings. No packet has this index.
const SILENT: u64 = u64::MAX;

#[derive(Debug)]
pub struct Doorbell {
    /// `None` for a queue that needs no ringing.
    register: Option<&'static AtomicU64>,
    write_index: u64,
}

impl Doorbell {
    pub fn new(register: Option<&'static AtomicU64>) -> Self {
        register.inspect(|register| register.store(SILENT, SeqCst));
        Self { register, write_index: 0 }
    }

    /// The write index, as `load` gave it after the last ring.
    pub fn write_index<E>(&mut self, load: impl FnOnce() -> Result<u64, E>) -> Result<u64, E> {
        if self.register.is_none_or(|register| register.swap(SILENT, SeqCst) != SILENT) {
            self.write_index = load()?;
        }
        Ok(self.write_index)
    }
}
