//! A wait-free ring for one writer and one reader. A record is any number of `u64` words, and is
//! contiguous in memory. A full ring keeps its oldest records; the caller counts the refused ones.
//!
//! ```
//! let (mut writer, mut reader) = wavetap_ring::with_capacity(1024).unwrap();
//! writer.try_write(2, |words| words.copy_from_slice(&[7, 8])).unwrap();
//! drop(writer);
//!
//! let mut records = reader.unread();
//! assert_eq!(records.next(), Some(&[7, 8][..]));
//! reader.release(records.mark());
//! assert!(reader.is_finished());
//! ```

mod ring;
mod storage;

// The model checker compiles `ring.rs` against its own `sync` and `storage`.
use std::sync;

pub use ring::{Full, Position, Reader, Records, Writer, with_capacity};
