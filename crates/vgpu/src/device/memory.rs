//! The GPUs' page table. Every access of the device goes through it, by GPU address.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use crate::debug::message::Stretch;
use crate::gpu::{Gpu, GpuSet};
use crate::host::access::{Lent, Operation};

/// A copy or a fill passes through a buffer of this size, which stays in the cache.
const CHUNK_BYTES: u64 = 32 << 10;

/// A buffer, and the GPUs that can reach it.
#[derive(Clone, Copy, Debug)]
pub struct Mapping {
    pub address: u64,
    pub bytes: u64,
    /// Where the device finds it. The driver keeps that valid while `gpus` is not empty.
    pub host: usize,
    pub writable: bool,
    /// It is the application's own memory.
    pub is_lent: bool,
    pub gpus: GpuSet,
}

impl Mapping {
    pub fn end(&self) -> u64 {
        self.address + self.bytes
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    NoBuffer,
    OtherGpu,
    ReadOnly,
    HostUnmapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub address: u64,
    pub problem: Problem,
    /// What was being accessed.
    pub what: &'static str,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problem = match self.problem {
            Problem::NoBuffer => "is not mapped to any GPU",
            Problem::OtherGpu => "is not mapped to this GPU, only to others",
            Problem::ReadOnly => "is read-only",
            Problem::HostUnmapped => "is host memory that the program has unmapped or protected",
        };
        write!(out, "{} at {:#x} {problem}", self.what, self.address)
    }
}

#[derive(Debug, Default)]
pub struct PageTable {
    buffers: BTreeMap<u64, Mapping>,
    /// Lent buffers again, at their CPU addresses, where hardware with HMM finds them too. These
    /// may overlap each other, so their key is the buffer's own address.
    aliases: BTreeMap<u64, Mapping>,
}

impl PageTable {
    pub fn set(&mut self, mapping: Mapping) {
        if mapping.gpus.is_empty() {
            self.buffers.remove(&mapping.address);
            self.aliases.remove(&mapping.address);
            return;
        }
        self.buffers.insert(mapping.address, mapping);
        if mapping.is_lent && mapping.host as u64 != mapping.address {
            self.aliases.insert(mapping.address, Mapping { address: mapping.host as u64, ..mapping });
        }
    }

    /// The buffer that holds `address`, or else the gap between buffers, which leads to itself.
    pub fn stretch(&self, address: u64) -> Stretch {
        match self.buffers.range(..=address).next_back().map(|(_, buffer)| buffer) {
            Some(buffer) if address < buffer.end() => {
                Stretch { start: buffer.address, end: buffer.end(), host: buffer.host as u64 }
            }
            below => {
                let start = below.map_or(0, Mapping::end);
                let end = self.buffers.range(address..).next().map_or(u64::MAX, |(&next, _)| next);
                Stretch { start, end, host: start }
            }
        }
    }

    pub fn seen_by(&self, gpu: Gpu) -> Memory<'_> {
        Memory { table: self, gpu }
    }
}

/// Memory as one GPU sees it.
#[derive(Clone, Copy, Debug)]
pub struct Memory<'a> {
    table: &'a PageTable,
    pub gpu: Gpu,
}

impl<'a> Memory<'a> {
    pub fn mapping(self, address: u64, what: &'static str) -> Result<&'a Mapping, Fault> {
        let below = self.table.buffers.range(..=address).next_back().map(|(_, mapping)| mapping);
        match below.filter(|mapping| address < mapping.end()) {
            Some(mapping) if mapping.gpus.contains(self.gpu) => Ok(mapping),
            Some(_) => Err(Fault { address, problem: Problem::OtherGpu, what }),
            None => {
                let holds = |alias: &&Mapping| {
                    (alias.address..alias.end()).contains(&address) && alias.gpus.contains(self.gpu)
                };
                self.table.aliases.values().find(holds).ok_or(Fault {
                    address,
                    problem: Problem::NoBuffer,
                    what,
                })
            }
        }
    }

    pub fn is_another_gpus(self, address: u64) -> bool {
        self.mapping(address, "").is_err_and(|fault| fault.problem == Problem::OtherGpu)
    }

    /// The GPU address of a byte that the device finds at `host`.
    pub fn address_of(self, host: usize) -> Option<u64> {
        let mut offsets =
            self.table.buffers.values().map(|buffer| (buffer, host.wrapping_sub(buffer.host) as u64));
        offsets
            .find(|(buffer, offset)| *offset < buffer.bytes)
            .map(|(buffer, offset)| buffer.address + offset)
    }

    /// Translates once for all that lies between `address` and the end of its buffer.
    #[allow(unsafe_code)]
    pub fn span(self, address: u64, what: &'static str) -> Result<Span<'a>, Fault> {
        let mapping = self.mapping(address, what)?;
        let host = mapping.host.wrapping_add((address - mapping.address) as usize);
        // SAFETY: the range is the rest of a buffer, and the span borrows the table that maps it.
        let lent = unsafe { Lent::new(host, (mapping.end() - address) as usize) };
        Ok(Span { lent, address, writable: mapping.writable, what, table: PhantomData })
    }

    /// Calls `each` with the pieces of a range that may cross buffers: a span, how far into the
    /// range it starts, and how many of its bytes belong to the range.
    fn pieces(
        self,
        (address, bytes): (u64, u64),
        what: &'static str,
        mut each: impl FnMut(Span<'a>, u64, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut done = 0;
        while done < bytes {
            let span = self.span(address + done, what)?;
            let length = span.len().min(bytes - done).min(CHUNK_BYTES);
            each(span, done, length as usize)?;
            done += length;
        }
        Ok(())
    }

    pub fn read(self, address: u64, into: &mut [u8], what: &'static str) -> Result<(), Fault> {
        self.pieces((address, into.len() as u64), what, |span, done, length| {
            span.read(0, &mut into[done as usize..][..length])
        })
    }

    pub fn write(self, address: u64, from: &[u8], what: &'static str) -> Result<(), Fault> {
        self.pieces((address, from.len() as u64), what, |span, done, length| {
            span.store(0, Operation::Write(&from[done as usize..][..length]))
        })
    }

    pub fn copy(self, to: u64, from: u64, bytes: u64) -> Result<(), Fault> {
        let mut chunk = vec![0; bytes.min(CHUNK_BYTES) as usize];
        self.pieces((to, bytes), "a copy's target", |span, done, length| {
            self.read(from.wrapping_add(done), &mut chunk[..length], "a copy's source")?;
            span.store(0, Operation::Write(&chunk[..length]))
        })
    }

    pub fn fill(self, to: u64, bytes: u64, pattern: &[u8]) -> Result<(), Fault> {
        if pattern.is_empty() {
            return Ok(());
        }
        let repeated = pattern.repeat(bytes.min(CHUNK_BYTES) as usize / pattern.len() + 2);
        self.pieces((to, bytes), "a fill's target", |span, done, length| {
            span.store(0, Operation::Write(&repeated[done as usize % pattern.len()..][..length]))
        })
    }
}

/// Translated memory, accessed by offset.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    lent: Lent,
    address: u64,
    writable: bool,
    what: &'static str,
    table: PhantomData<&'a PageTable>,
}

impl Span<'_> {
    pub fn len(self) -> u64 {
        self.lent.len() as u64
    }

    fn fault(self, offset: u64, bytes: usize) -> Fault {
        let (offset, problem) = match offset + bytes as u64 > self.len() {
            true => (offset.max(self.len()), Problem::NoBuffer),
            false => (offset, Problem::HostUnmapped),
        };
        Fault { address: self.address + offset, problem, what: self.what }
    }

    #[inline]
    fn apply(self, offset: u64, operation: Operation<'_>) -> Result<u64, Fault> {
        self.lent.apply(offset as usize, operation).ok_or_else(|| self.fault(offset, operation.bytes()))
    }

    pub fn load32(self, offset: u64) -> Result<u32, Fault> {
        self.apply(offset, Operation::Load32).map(|value| value as u32)
    }

    pub fn load64(self, offset: u64) -> Result<u64, Fault> {
        self.apply(offset, Operation::Load64)
    }

    pub fn read(self, offset: u64, into: &mut [u8]) -> Result<(), Fault> {
        self.lent.read(offset as usize, into).ok_or_else(|| self.fault(offset, into.len()))
    }

    #[inline]
    pub fn store(self, offset: u64, operation: Operation<'_>) -> Result<(), Fault> {
        if !self.writable {
            return Err(Fault {
                address: self.address + offset,
                problem: Problem::ReadOnly,
                what: self.what,
            });
        }
        self.apply(offset, operation).map(drop)
    }
}
