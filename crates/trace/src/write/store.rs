//! A process's file: its header, and the chunks that it hands to lanes.
//!
//! No descriptor stays open, because the program may close any. The file is opened by name each
//! time that it grows.

use std::collections::VecDeque;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::chunk::{Chunk, OpenChunk};
use crate::folder::create_process_file;
use crate::layout::*;
use crate::settings::Settings;
use crate::sys::{self, Mapping};

/// The file grows by an eighth at a time, within these numbers of chunks.
const GROWTH: (u64, u64) = (4, 64);

/// A chunk that its lane has filled.
#[derive(Debug)]
pub(super) struct Full {
    pub chunk: Chunk,
    pub events: u64,
    pub latest_ns: u64,
}

#[derive(Debug, Default)]
struct State {
    /// How many chunks the file has room for, and those of them that no lane has had yet.
    reserved: u64,
    spare: VecDeque<Chunk>,
    open: Vec<Chunk>,
    /// The oldest first. Only a flight recorder keeps them.
    full: VecDeque<Full>,
    /// How many chunks of events there are.
    of_events: u64,
    /// The header and the chunks are no longer the file's.
    released: bool,
}

#[derive(Debug)]
pub(super) struct Store {
    path: PathBuf,
    inode: u64,
    header: Mapping,
    /// How many chunks of events a flight recorder keeps.
    limit: Option<u64>,
    /// Set once no more chunks are handed out.
    closed: AtomicBool,
    pub lanes: AtomicU32,
    state: Mutex<State>,
}

impl Store {
    pub fn create(settings: &Settings, host: &str, pid: u32) -> io::Result<Self> {
        let (path, file) = create_process_file(settings, host, pid)?;
        sys::hold(&file);
        let header = Mapping::reserve(&file, 0, HEADER_BYTES).inspect_err(|_| {
            // As when it can't be created.
            let _ = if settings.standby { fs::remove_file(&path) } else { file.set_len(0) };
        })?;
        let store = Self {
            inode: file.metadata()?.ino(),
            header,
            limit: settings.last_bytes.map(|bytes| bytes / CHUNK_BYTES as u64),
            closed: AtomicBool::new(false),
            lanes: AtomicU32::new(DEFINITIONS + 1),
            state: Mutex::default(),
            path,
        };
        store.word(Word::Version).store(VERSION, Relaxed);
        store.word(Word::Pid).store(pid.into(), Relaxed);
        store.word(Word::LastBytes).store(settings.last_bytes.unwrap_or(0), Relaxed);
        store.word(Word::Traced).store(settings.traced.word(), Relaxed);
        store.word(Word::Magic).store(FILE_MAGIC, Release);
        Ok(store)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn word(&self, which: Word) -> &AtomicU64 {
        self.header.word(which as usize * 8)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes back a lane's chunk, and gives it the next.
    pub fn exchange(&self, full: Option<Full>, lane: u32, number: u32, thread: u32) -> Option<OpenChunk> {
        if let Some(full) = &full {
            full.chunk.seal();
        }
        if self.is_closed() {
            return None;
        }
        let mut state = self.state();
        if self.is_closed() {
            return None;
        }
        let recycles = lane != DEFINITIONS && self.limit.is_some();
        if let Some(full) = full {
            state.open.retain(|open| !open.is(&full.chunk));
            state.full.extend(recycles.then_some(full));
        }
        let at_limit = recycles && Some(state.of_events) >= self.limit;
        let open = if let Some(oldest) = at_limit.then(|| state.full.pop_front()).flatten() {
            self.word(Word::HorizonNs).fetch_max(oldest.latest_ns, Release);
            self.word(Word::OverwrittenEvents).fetch_add(oldest.events, Release);
            oldest.chunk.open(lane, number, thread)
        } else {
            let open =
                self.fresh(&mut state).inspect_err(|cause| self.stop(cause)).ok()?.open(lane, number, thread);
            state.of_events += u64::from(lane != DEFINITIONS);
            self.word(Word::Chunks).fetch_add(1, Release);
            open
        };
        state.open.push(open.chunk.clone());
        Some(open)
    }

    fn stop(&self, cause: &io::Error) {
        self.word(Word::StopCause).store(cause.raw_os_error().unwrap_or(libc::EIO) as u64, Relaxed);
        self.closed.store(true, Relaxed);
    }

    fn reopen(&self) -> io::Result<File> {
        let file =
            OpenOptions::new().read(true).write(true).custom_flags(libc::O_NOFOLLOW).open(&self.path)?;
        let file = sys::above_standard_streams(file);
        if self.is_whole(&file.metadata()?) {
            Ok(file)
        } else {
            Err(io::Error::from_raw_os_error(libc::ESTALE))
        }
    }

    fn is_whole(&self, file: &Metadata) -> bool {
        file.ino() == self.inode && file.len() >= chunk_offset(self.word(Word::Chunks).load(Relaxed))
    }

    /// Whether the file is still under its name, and whole. If it has gone, an empty one says so.
    pub fn check_in_place(&self) -> bool {
        let _no_growth = self.state();
        match fs::symlink_metadata(&self.path) {
            Ok(file) => self.is_whole(&file),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                let _ = sys::create_empty(&self.path);
                false
            }
            // The process may have become another user.
            Err(_) => true,
        }
    }

    fn fresh(&self, state: &mut State) -> io::Result<Chunk> {
        loop {
            if let Some(chunk) = state.spare.pop_front() {
                return Ok(chunk);
            }
            let (file, offset) = (self.reopen()?, chunk_offset(state.reserved));
            let reserve =
                |count| Ok::<_, io::Error>((count, Mapping::reserve(&file, offset, count * CHUNK_BYTES)?));
            let wanted = (state.reserved / 8).clamp(GROWTH.0, GROWTH.1);
            let allowed = self.limit.map_or(wanted, |limit| limit.saturating_sub(state.of_events).max(1));
            let (count, mapping) = reserve(wanted.min(allowed) as usize).or_else(|_| reserve(1))?;
            drop(file);
            mapping.populate(0, count * CHUNK_BYTES);
            let mapping = Arc::new(mapping);
            state.spare.extend((0..count).map(|place| Chunk::new(Arc::clone(&mapping), place * CHUNK_BYTES)));
            state.reserved += count as u64;
        }
    }

    /// Runs `finish`, and then lets go of the file. An idle lane would else keep a part of it mapped,
    /// and with that all its room on the disk, however long ago it was deleted.
    pub fn release_after(&self, finish: impl FnOnce()) {
        self.closed.store(true, Relaxed);
        let held: Vec<_> = self.state().open.iter().map(Chunk::mapping).collect();
        finish();
        self.state().released = true;
        held.iter().map(Arc::as_ref).chain([&self.header]).for_each(Mapping::let_go_of_file);
    }

    /// Seals the open chunks and gives back the spare ones. Lanes may still fill what they hold.
    pub fn close(&self) {
        let mut state = self.state();
        if state.released {
            return;
        }
        self.closed.store(true, Relaxed);
        state.open.drain(..).for_each(|chunk| chunk.seal());
        state.full.clear();
        state.spare.clear();
        // A file that stays longer is still valid.
        let _ =
            self.reopen().and_then(|file| file.set_len(chunk_offset(self.word(Word::Chunks).load(Relaxed))));
    }
}
