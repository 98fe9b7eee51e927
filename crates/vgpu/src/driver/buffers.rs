//! The process's GPU buffers. The runtime picks a buffer's address, which is also its handle.

use std::collections::BTreeMap;

use wavetap_vgpu_settings::MAX_GPUS;

use super::abi::{Allocate, memory_flag};
use super::system::{Backing, Pages};
use crate::Errno;
use crate::device::Mapping;
use crate::gpu::{Gpu, GpuSet, VRAM_BYTES};

const PAGE_BYTES: u64 = 4096;
pub const ADDRESS_LIMIT: u64 = 1 << 47;

/// Where a GPU's doorbells lie in the backing file. libhsakmt 5.2 rings an unmapped address if
/// the pages of two GPUs are adjacent.
pub fn doorbell_page(gpu_index: usize) -> u64 {
    (gpu_index as u64) << 32
}

#[derive(Debug)]
struct Buffer {
    mapping: Mapping,
    vram_of: Option<Gpu>,
    /// None if the memory is the application's own.
    _pages: Option<Pages>,
}

#[derive(Debug)]
pub struct Buffers {
    by_address: BTreeMap<u64, Buffer>,
    next_offset: u64,
    vram_used: [u64; MAX_GPUS],
}

impl Buffers {
    pub fn new() -> Self {
        Self { by_address: BTreeMap::new(), next_offset: doorbell_page(MAX_GPUS), vram_used: [0; MAX_GPUS] }
    }

    pub fn free_vram(&self, gpu: Gpu) -> u64 {
        VRAM_BYTES - self.vram_used[gpu.index()]
    }

    pub fn allocate(&mut self, backing: &Backing, gpu: Gpu, request: &mut Allocate) -> Result<(), Errno> {
        let Allocate { address, bytes, flags, .. } = *request;
        if address == 0 || bytes == 0 || address.saturating_add(bytes) > ADDRESS_LIMIT {
            return Err(Errno(libc::EINVAL));
        }
        let bytes = bytes.next_multiple_of(PAGE_BYTES);
        let below_end = self.by_address.range(..address + bytes).next_back();
        if below_end.is_some_and(|(_, buffer)| buffer.mapping.end() > address) {
            return Err(Errno(libc::EADDRINUSE));
        }
        let vram_of = (flags & memory_flag::VRAM != 0).then_some(gpu);
        if (vram_of.is_some() && bytes > self.free_vram(gpu)) || self.next_offset + bytes > Backing::BYTES {
            return Err(Errno(libc::ENOMEM));
        }

        // With the application's own memory, `mmap_offset` brings its CPU address in.
        let mut pages = None;
        if flags & memory_flag::USERPTR == 0 {
            pages = Some(backing.map(self.next_offset, bytes)?);
            request.mmap_offset = self.next_offset;
            self.next_offset += bytes;
        }
        let host = pages.as_ref().map_or(request.mmap_offset as usize, Pages::address);
        let writable = flags & memory_flag::WRITABLE != 0;
        let mapping = Mapping { address, bytes, host, writable, gpus: GpuSet::default() };
        self.by_address.insert(address, Buffer { mapping, vram_of, _pages: pages });
        if vram_of.is_some() {
            self.vram_used[gpu.index()] += bytes;
        }
        request.handle = address;
        Ok(())
    }

    pub fn mapping(&mut self, handle: u64) -> Result<&mut Mapping, Errno> {
        self.by_address.get_mut(&handle).map(|buffer| &mut buffer.mapping).ok_or(Errno(libc::EINVAL))
    }

    /// The device must no longer have the buffer in its page table.
    pub fn free(&mut self, handle: u64) {
        if let Some(Buffer { mapping, vram_of: Some(gpu), .. }) = self.by_address.remove(&handle) {
            self.vram_used[gpu.index()] -= mapping.bytes;
        }
    }
}
