//! A process's file as lanes of records, without what is damaged.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::codec::{Deltas, Raw};
use crate::layout::*;
use crate::record::{self, Record};
use crate::{Damage, Fault, sys};

/// Texts end here, however many records they are spread over.
const LONGEST_TEXT: usize = 16 << 20;
const TOO_LONG: Fault = Fault::Limit("16 MiB for one text: the rest of it is left out");

/// The damage of one file, with one entry for each kind of fault.
#[derive(Debug)]
pub(super) struct Faults {
    file: PathBuf,
    pub found: Vec<Damage>,
}

impl Faults {
    pub fn new(file: &Path) -> Self {
        Self { file: file.to_owned(), found: Vec::new() }
    }

    #[cold]
    pub fn add(&mut self, offset: u64, fault: Fault) {
        self.add_many(offset, fault, 1);
    }

    fn add_many(&mut self, offset: u64, fault: Fault, count: u64) {
        match self.found.iter_mut().find(|damage| damage.fault == fault) {
            Some(damage) => (damage.count, damage.offset) = (damage.count + count, damage.offset.min(offset)),
            None => self.found.push(Damage { file: self.file.clone(), offset, fault, count }),
        }
    }
}

/// A chunk as it was when the file was opened. What is written later is not read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chunk {
    offset: u64,
    owner: u64,
    place: u64,
    seal: u64,
    used: u32,
    /// Less than `used` where the file is cut.
    present: u32,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    header: Vec<u8>,
    pub lanes: BTreeMap<u32, Vec<Chunk>>,
}

impl Index {
    pub fn header(&self, which: Word) -> u64 {
        word(&self.header, which as usize)
    }

    pub fn read(file: &File, faults: &mut Faults) -> io::Result<Self> {
        let mut index = Self { header: vec![0; 256], lanes: BTreeMap::new() };
        let whole = file.read_exact_at(&mut index.header, 0).is_ok();
        if !whole || index.header(Word::Magic) != FILE_MAGIC {
            faults.add(0, Fault::Header);
            index.header.clear();
        }
        if index.header(Word::Version) > VERSION {
            return Ok(index);
        }
        // Taken after the header was read, the length covers every chunk that the header counts.
        let (length, counted) = (file.metadata()?.len(), index.header(Word::Chunks));
        let mut cut = length < HEADER_BYTES as u64;
        let mut numbers = 0..;
        while let Some(number) = numbers.next() {
            let offset = chunk_offset(number);
            let mut header = [0; CHUNK_HEADER_BYTES];
            let Some(room) = length.checked_sub(offset + CHUNK_HEADER_BYTES as u64) else {
                cut |= number < counted;
                break;
            };
            file.read_exact_at(&mut header, offset)?;
            if header == [0; CHUNK_HEADER_BYTES] {
                // A sparse file may go on like this for terabytes.
                let data = sys::next_data(file, offset).unwrap_or(length).clamp(offset, length);
                numbers.start += ((data - offset) / CHUNK_BYTES as u64).saturating_sub(1);
                if number < counted {
                    faults.add_many(offset, Fault::Chunk, numbers.start.min(counted) - number);
                }
                continue;
            }
            let [owner, place, used, seal] =
                [ChunkWord::Owner, ChunkWord::Place, ChunkWord::Used, ChunkWord::Seal]
                    .map(|which| word(&header, which as usize));
            if used == 0 && seal == 0 && (number >= counted || halves(owner).0 == CHUNK_MAGIC) {
                continue;
            }
            if halves(owner).0 != CHUNK_MAGIC || used > CHUNK_ROOM as u64 || u64::from(halves(seal).0) > used
            {
                faults.add(offset, Fault::Chunk);
                continue;
            }
            cut |= room < used;
            let chunk =
                Chunk { offset, owner, place, seal, used: used as u32, present: used.min(room) as u32 };
            index.lanes.entry(halves(place).0).or_default().push(chunk);
        }
        if cut && !index.header.is_empty() {
            faults.add(length, Fault::Cut);
        }
        index.lanes.values_mut().for_each(|chunks| chunks.sort_by_key(|chunk| halves(chunk.place).1));
        Ok(index)
    }

    /// For a file that is being written. A lane that went on to a new chunk while the index was
    /// made would have a hole, so it ends with the chunk that was open.
    pub fn end_at_open_chunks(&mut self) {
        for chunks in self.lanes.values_mut() {
            if let Some(open) = chunks.iter().position(|chunk| chunk.seal == 0) {
                chunks.truncate(open + 1);
            }
        }
    }

    /// Copies the file of a flight recorder that is running, so that every reading finds the same.
    #[allow(clippy::disallowed_methods, reason = "only the command reads captures")]
    pub fn freeze(&mut self, file: &File) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).mode(0o600).custom_flags(libc::O_TMPFILE);
        let (copy, mut bytes) = (options.open(std::env::temp_dir())?, [0; CHUNK_BYTES]);
        for chunk in self.lanes.values().flatten() {
            let bytes = &mut bytes[..CHUNK_HEADER_BYTES + chunk.present as usize];
            file.read_exact_at(bytes, chunk.offset)?;
            copy.write_all_at(bytes, chunk.offset)?;
        }
        let is_unchanged = |chunk: &Chunk| {
            let mut header = [0; CHUNK_HEADER_BYTES];
            let read = file.read_exact_at(&mut header, chunk.offset);
            read.is_ok() && word(&header, ChunkWord::Place as usize) == chunk.place
        };
        self.lanes.values_mut().for_each(|chunks| chunks.retain(is_unchanged));
        // What was written over in the meantime is counted there by now.
        file.read_exact_at(&mut self.header, 0)?;
        Ok(copy)
    }
}

/// Reads one lane's records in the order in which they were written.
pub(super) struct Cursor<'a> {
    chunks: &'a [Chunk],
    chunk: Option<&'a Chunk>,
    bytes: Vec<u8>,
    at: usize,
    deltas: Box<Deltas>,
    /// The current record, its text and its thread.
    pub raw: Raw,
    pub text: Vec<u8>,
    pub thread: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(chunks: &'a [Chunk]) -> Self {
        let (bytes, text) = Default::default();
        Self {
            chunks,
            chunk: None,
            bytes,
            at: 0,
            deltas: Box::default(),
            raw: Raw::default(),
            text,
            thread: 0,
        }
    }

    /// Moves to the next record, if there is one.
    #[inline]
    pub fn advance(&mut self, file: &File, faults: &mut Faults) -> bool {
        self.text.clear();
        loop {
            if self.at >= self.bytes.len() {
                if !self.load(file, faults) {
                    return false;
                }
                continue;
            }
            let Some((text, length)) = self.deltas.decode(&self.bytes[self.at..], &mut self.raw) else {
                if let Some(chunk) = self.chunk.filter(|chunk| chunk.present == chunk.used) {
                    faults.add(chunk.offset + (CHUNK_HEADER_BYTES + self.at) as u64, Fault::Record);
                }
                self.bytes.clear();
                self.text.clear();
                continue;
            };
            self.at += length;
            if self.raw.has_more && record::FIELD_COUNTS[usize::from(self.raw.kind)] != u8::MAX {
                faults.add(self.offset(), Fault::UnknownField);
            }
            if !text.is_empty() {
                let room = LONGEST_TEXT - self.text.len();
                self.text.extend(&text[..text.len().min(room)]);
                if text.len() > room && self.raw.kind != record::More::KIND {
                    faults.add(self.offset(), TOO_LONG);
                }
            }
            match self.raw.kind {
                record::More::KIND => {}
                record::Switch::KIND => self.thread = self.raw.id as u32,
                _ => return true,
            }
        }
    }

    /// Where the current record's chunk is.
    pub fn offset(&self) -> u64 {
        self.chunk.map_or(0, |chunk| chunk.offset)
    }

    #[cold]
    fn load(&mut self, file: &File, faults: &mut Faults) -> bool {
        let Some(chunk) = self.chunks.split_off_first() else {
            self.bytes = Vec::new();
            return false;
        };
        (self.chunk, self.at, self.thread) = (Some(chunk), 0, halves(chunk.owner).1);
        *self.deltas = Deltas::default();
        if let Err(fault) = self.fill(file, chunk) {
            faults.add(chunk.offset, fault);
            self.bytes.clear();
            self.text.clear();
        }
        true
    }

    fn fill(&mut self, file: &File, chunk: &Chunk) -> Result<(), Fault> {
        let unreadable = |cause: io::Error| Fault::Unreadable(cause.to_string());
        self.bytes.resize(chunk.present as usize, 0);
        file.read_exact_at(&mut self.bytes, chunk.offset + CHUNK_HEADER_BYTES as u64).map_err(unreadable)?;
        // A process that died left its last chunks without a checksum, and a cut leaves too little to check.
        let sealed = self.bytes.get(..halves(chunk.seal).0 as usize).filter(|_| chunk.seal != 0);
        let whole = sealed.is_none_or(|sealed| seal(chunk.owner, chunk.place, sealed) == chunk.seal);
        if whole { Ok(()) } else { Err(Fault::Chunk) }
    }
}
