//! Where things are in a process's file. `docs/capture-format.md` describes the same.

/// The version of the format that this build writes, and the latest that it reads.
pub const VERSION: u64 = 1;

pub(crate) const EXTENSION: &str = "wavetap";
pub(crate) const FILE_MAGIC: u64 = u64::from_le_bytes(*b"wavetap\0");
pub(crate) const HEADER_BYTES: usize = 4096;

/// The file's header is these little-endian 64-bit words, and then zeros.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Magic,
    Version,
    Pid,
    /// How many chunks have been given a header.
    Chunks,
    /// When the recording was closed in order, or 0.
    FinishedNs,
    /// `EXITED` plus the exit code, `SIGNALLED` plus the signal, or 0.
    Status,
    UntracedDispatches,
    UntracedQueues,
    UnwrittenEvents,
    /// The `errno` that stopped the file from growing, or 0.
    StopCause,
    OverwrittenEvents,
    /// No record later than this was written over.
    HorizonNs,
    /// What was left out on purpose: 1 by a time window, 2 by a pause, 4 by a kernel filter, 8 by an attach.
    LeftOut,
    /// What a flight recorder keeps, or 0.
    LastBytes,
    /// The bits of what was traced, or 0 if that is unknown.
    Traced,
}

/// No time is later, so that sums of two fit a word.
pub(crate) const LATEST_NS: u64 = i64::MAX as u64;

pub(crate) const EXITED: u64 = 0x100;
pub(crate) const SIGNALLED: u64 = 0x200;

pub(crate) const CHUNK_BYTES: usize = 16 << 10;
pub(crate) const CHUNK_HEADER_BYTES: usize = 32;
pub(crate) const CHUNK_ROOM: usize = CHUNK_BYTES - CHUNK_HEADER_BYTES;
pub(crate) const CHUNK_MAGIC: u32 = u32::from_le_bytes(*b"chnk");

/// A chunk's header is these words. Each changes at one stroke, so a kill leaves none half-written.
#[derive(Clone, Copy)]
pub(crate) enum ChunkWord {
    /// `CHUNK_MAGIC`, and above it the thread that wrote the first record.
    Owner,
    /// The lane, and above it the chunk's number in the lane.
    Place,
    /// How many bytes of whole records follow the header.
    Used,
    /// How many of those the checksum covers, and above it the checksum.
    Seal,
}

/// The lane of everything that events refer to. The flight recorder never writes over it.
pub(crate) const DEFINITIONS: u32 = 0;
/// The lane of the counters' samples.
pub(crate) const SAMPLES: u32 = u32::MAX;

pub(crate) fn chunk_offset(index: u64) -> u64 {
    HEADER_BYTES as u64 + index * CHUNK_BYTES as u64
}

pub(crate) fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

pub(crate) fn halves(word: u64) -> (u32, u32) {
    (word as u32, (word >> 32) as u32)
}

/// The word at `index`, or 0 past the end.
pub(crate) fn word(bytes: &[u8], index: usize) -> u64 {
    bytes.get(index * 8..).and_then(<[u8]>::first_chunk).map_or(0, |word| u64::from_le_bytes(*word))
}

/// The `Seal` word for these records.
pub(crate) fn seal(owner: u64, place: u64, records: &[u8]) -> u64 {
    let mix = |sum: u64, word: u64| (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (words, rest) = records.as_chunks::<8>();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    let words = words.iter().chain([&last]).map(|word| u64::from_le_bytes(*word));
    pair(records.len() as u32, halves(words.fold(mix(mix(0, owner), place), mix)).1)
}
