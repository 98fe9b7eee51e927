//! The process's GPU buffers. The runtime picks a buffer's address, or gives it none. As in KFD,
//! addresses may clash until the buffers are mapped.

use std::collections::BTreeMap;
use std::sync::Arc;

use wavetap_vgpu_settings::MAX_GPUS;

use super::abi::{Allocate, memory_flag};
use super::backing::{Backing, PAGE_BYTES, Storage};
use crate::Errno;
use crate::device::Mapping;
use crate::gpu::{ADDRESS_LIMIT, Gpu, GpuSet, VRAM_BYTES};

/// Where a GPU's doorbells lie in the backing file. libhsakmt 5.2 rings an unmapped address if
/// the pages of two GPUs are adjacent.
pub fn doorbell_page(gpu_index: usize) -> u64 {
    (gpu_index as u64) << 32
}

fn check_range(address: u64, bytes: u64) -> Result<(), Errno> {
    let fits = address.is_multiple_of(PAGE_BYTES) && address.saturating_add(bytes) <= ADDRESS_LIMIT;
    if fits { Ok(()) } else { Err(Errno(libc::EINVAL)) }
}

/// Memory that this process has allocated.
#[derive(Debug)]
pub struct Allocation {
    storage: Storage,
    gpu: Gpu,
    flags: u32,
}

impl Allocation {
    fn vram_bytes(&self) -> u64 {
        if self.flags & memory_flag::VRAM == 0 { 0 } else { self.storage.bytes() }
    }
}

#[derive(Debug)]
pub enum Source {
    /// The application's own memory.
    Lent,
    Own(Allocation),
    /// Imported through KFD. `owes_view`: the CPU is to see it at its address, and does not yet.
    Imported {
        storage: Storage,
        owes_view: bool,
    },
    /// Part of a buffer that libdrm has imported.
    Bound(Arc<Storage>),
}

#[derive(Debug)]
pub struct Buffer {
    pub mapping: Mapping,
    pub source: Source,
}

#[derive(Debug)]
pub struct Buffers {
    by_handle: BTreeMap<u64, Buffer>,
    /// The handles of the buffers that some GPU can reach, by address.
    mapped: BTreeMap<u64, u64>,
    /// Freed, but perhaps still imported, here or in another process.
    lingering: Vec<Allocation>,
    next_offset: u64,
    last_handle: u64,
    vram_used: [u64; MAX_GPUS],
}

impl Buffers {
    pub fn new() -> Self {
        Self {
            by_handle: BTreeMap::new(),
            mapped: BTreeMap::new(),
            lingering: Vec::new(),
            next_offset: doorbell_page(MAX_GPUS),
            last_handle: 0,
            vram_used: [0; MAX_GPUS],
        }
    }

    pub fn free_vram(&mut self, backing: &Backing, gpu: Gpu) -> u64 {
        self.discard_unused(backing);
        VRAM_BYTES - self.vram_used[gpu.index()]
    }

    pub fn allocate(&mut self, backing: &Backing, gpu: Gpu, request: &mut Allocate) -> Result<(), Errno> {
        let Allocate { address, bytes, flags, .. } = *request;
        let is_lent = flags & memory_flag::USERPTR != 0;
        if bytes == 0 || bytes > ADDRESS_LIMIT || (is_lent && address == 0) {
            return Err(Errno(libc::EINVAL));
        }
        let bytes = bytes.next_multiple_of(PAGE_BYTES);
        check_range(address, bytes)?;
        let next_offset = self.next_offset + PAGE_BYTES + bytes;
        if (flags & memory_flag::VRAM != 0 && bytes > self.free_vram(backing, gpu))
            || next_offset > Backing::BYTES
        {
            return Err(Errno(libc::ENOMEM));
        }

        // With the application's own memory, `mmap_offset` brings its CPU address in.
        let (host, source) = if is_lent {
            (request.mmap_offset as usize, Source::Lent)
        } else {
            let allocation = Allocation { storage: backing.take(self.next_offset, bytes)?, gpu, flags };
            request.mmap_offset = self.next_offset + PAGE_BYTES;
            self.next_offset = next_offset;
            self.vram_used[gpu.index()] += allocation.vram_bytes();
            (allocation.storage.host(), Source::Own(allocation))
        };
        let writable = flags & memory_flag::WRITABLE != 0;
        request.handle = self.insert(address, bytes, host, writable, source);
        Ok(())
    }

    /// Gives imported memory a handle, and an address unless that is 0.
    pub fn adopt(&mut self, address: u64, bytes: u64, host: usize, source: Source) -> Result<u64, Errno> {
        check_range(address, bytes)?;
        Ok(self.insert(address, bytes, host, true, source))
    }

    fn insert(&mut self, address: u64, bytes: u64, host: usize, writable: bool, source: Source) -> u64 {
        let is_lent = matches!(source, Source::Lent);
        let mapping = Mapping { address, bytes, host, writable, is_lent, gpus: GpuSet::default() };
        self.last_handle += 1;
        self.by_handle.insert(self.last_handle, Buffer { mapping, source });
        self.last_handle
    }

    /// The handle of a mapped buffer that overlaps the range.
    pub fn mapped_in(&self, address: u64, bytes: u64) -> Option<u64> {
        let (_, &below) = self.mapped.range(..address.saturating_add(bytes)).next_back()?;
        (self.by_handle[&below].mapping.end() > address).then_some(below)
    }

    /// Lets some GPUs reach a buffer, or stops them. `tell` takes a change to the device.
    pub fn set_access(
        &mut self,
        handle: u64,
        gpus: impl IntoIterator<Item = Gpu>,
        allowed: bool,
        tell: impl FnOnce(Mapping) -> Result<(), Errno>,
    ) -> Result<(), Errno> {
        let old = self.get(handle)?.mapping;
        let mut new = old;
        gpus.into_iter().for_each(|gpu| new.gpus.set(gpu, allowed));
        if new.gpus == old.gpus {
            return Ok(());
        }
        if new.address == 0 || self.mapped_in(new.address, new.bytes).is_some_and(|other| other != handle) {
            return Err(Errno(libc::EINVAL));
        }
        tell(new)?;
        self.get(handle)?.mapping = new;
        if new.gpus.is_empty() {
            self.mapped.remove(&new.address);
        } else {
            self.mapped.insert(new.address, handle);
        }
        Ok(())
    }

    pub fn get(&mut self, handle: u64) -> Result<&mut Buffer, Errno> {
        self.by_handle.get_mut(&handle).ok_or(Errno(libc::EINVAL))
    }

    /// Makes a buffer ready for importers.
    pub fn share(&mut self, handle: u64) -> Result<&Storage, Errno> {
        match &self.get(handle)?.source {
            Source::Own(Allocation { storage, gpu, flags }) => {
                storage.describe(gpu.id(), *flags);
                Ok(storage)
            }
            Source::Imported { storage, .. } => Ok(storage),
            Source::Lent | Source::Bound(_) => Err(Errno(libc::EPERM)),
        }
    }

    /// The device must no longer have the buffer in its page table.
    pub fn free(&mut self, backing: &Backing, handle: u64) {
        if let Some(Buffer { source: Source::Own(allocation), .. }) = self.by_handle.remove(&handle) {
            self.lingering.push(allocation);
        }
        self.discard_unused(backing);
    }

    fn discard_unused(&mut self, backing: &Backing) {
        self.lingering.retain(|allocation| {
            let is_gone = backing.discard(&allocation.storage);
            if is_gone {
                self.vram_used[allocation.gpu.index()] -= allocation.vram_bytes();
            }
            !is_gone
        });
    }
}
